"""What is known about a layout."""

from dataclasses import KW_ONLY, dataclass

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import require_size
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.symmetry import Symmetry, needs_square, symmetry_named

Pattern = str
"""A solution as encodings give it: `#` or `.` for each cell, in reading order."""


@dataclass(frozen=True)
class LayoutProblem:
    """Place the blocks of a grid. Without a numbering, every valid grid is a solution."""

    height: int
    width: int
    numbering: Numbering | None = None
    _: KW_ONLY
    symmetry: Symmetry | str = Symmetry.ROTATIONAL
    start: int | None = None
    """The column of square 1, counted from 1."""
    allow_blank_edges: bool = False
    min_length: int = 3

    def __post_init__(self) -> None:
        require_size(self.height, self.width)
        object.__setattr__(self, "symmetry", symmetry_named(self.symmetry))
        if needs_square(self.symmetry) and self.height != self.width:
            raise InputError(
                f"{self.symmetry} symmetry needs a square grid, not {self.height}x{self.width}"
            )
        if self.start is not None and not 1 <= self.start <= self.width:
            raise InputError(f"--start is a column from 1 to {self.width}, not {self.start}")

    @property
    def cells(self) -> int:
        return self.height * self.width
