"""The .xd format, which is text."""

from crossword_cp.formats.puzzles.xd.reader import has_grid, read
from crossword_cp.formats.puzzles.xd.writer import write

__all__ = ["has_grid", "read", "write"]
