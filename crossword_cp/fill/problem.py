"""What the user asks of a fill."""

import math
from dataclasses import KW_ONLY, dataclass

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.words import WordList


@dataclass(frozen=True)
class FillProblem:
    """Put a listed word in every slot of `grid`, keeping the letters that are typed in it."""

    grid: Grid
    words: WordList
    _: KW_ONLY
    min_score: float | None = None
    allow_repeats: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid) or not isinstance(self.words, WordList):
            raise TypeError("a FillProblem takes a Grid and a WordList")
        if self.min_score is not None and math.isnan(self.min_score):
            raise InputError("--min-score must be a number")
