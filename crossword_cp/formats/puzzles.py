"""Read grids and clue lists from files."""

from crossword_cp.formats.files import Source, read_text, source_name
from crossword_cp.formats.grid_text import parse_grid
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.numbering import Numbering


def read_grid(path: Source, *, dot_is_block: bool = False, keep_accents: bool = False) -> Grid:
    """The grid in a file; `-` is standard input."""
    return parse_grid(
        read_text(path),
        name=source_name(path),
        dot_is_block=dot_is_block,
        keep_accents=keep_accents,
    )


def read_clues(path: Source) -> Numbering:
    """The clue numbers in a file; `-` is standard input."""
    from crossword_cp.formats.clue_text import parse_clues

    return parse_clues(read_text(path), name=source_name(path))
