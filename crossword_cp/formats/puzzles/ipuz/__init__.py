"""The .ipuz format, which is JSON."""

from crossword_cp.formats.puzzles.ipuz.reader import read
from crossword_cp.formats.puzzles.ipuz.writer import write

__all__ = ["read", "write"]
