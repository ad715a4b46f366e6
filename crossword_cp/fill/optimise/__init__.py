"""Fills that are better than the first: the best, and the most varied."""
