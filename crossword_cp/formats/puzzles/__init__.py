"""Grids and whole puzzles as files, one module for each format."""
