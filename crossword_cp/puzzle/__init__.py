"""Frozen puzzle data: no solver and no input or output."""
