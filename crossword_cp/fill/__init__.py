"""Filling a grid with words."""
