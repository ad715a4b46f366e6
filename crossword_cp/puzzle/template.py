"""The marks that only the template of a new grid has."""

from collections.abc import Iterable

from crossword_cp.puzzle.grid import Cell, Grid


class GridWithWhites(Grid):
    """A grid in which some empty cells are marked to stay white, should it serve as a template."""

    kept_white: frozenset[Cell]

    def __init__(self, grid: Grid, kept_white: Iterable[Cell]) -> None:
        super().__init__(
            grid.cells, bars_right=grid.bars_right, bars_below=grid.bars_below, wild=grid.wild
        )
        object.__setattr__(self, "kept_white", frozenset(kept_white))
