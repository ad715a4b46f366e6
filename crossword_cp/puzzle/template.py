"""The marks that only the template of a new grid has."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import Cell, Grid

_SHORTEST_REPLACED = 3


class GridWithWhites(Grid):
    """A grid in which some empty cells are marked to stay white, should it serve as a template."""

    kept_white: frozenset[Cell]

    def __init__(self, grid: Grid, kept_white: Iterable[Cell]) -> None:
        super().__init__(
            grid.cells,
            bars_right=grid.bars_right,
            bars_below=grid.bars_below,
            wild=grid.wild,
            paths=grid.paths,
            replaced=grid.replaced,
        )
        object.__setattr__(self, "kept_white", frozenset(kept_white))


def with_stretches_replaced(template: Grid, path: tuple[Cell, ...]) -> Grid:
    """Add a path that replaces a run wherever it goes straight for three cells or more.

    The template need not have those runs yet. A design puts blocks at their ends.
    """
    runs = {run for run in _straight_stretches(path) if len(run) >= _SHORTEST_REPLACED}
    if not runs:
        raise InputError(
            f"the path never follows a row or a column for {_SHORTEST_REPLACED} cells, "
            "so it can replace no run"
        )
    if path in runs:
        raise InputError("the path reads straight Across or Down, so it is an ordinary entry")
    paths = dict.fromkeys([*template.paths, path])
    return Grid(template.cells, paths=paths, replaced=template.replaced | runs)


def _straight_stretches(path: tuple[Cell, ...]) -> Iterator[tuple[Cell, ...]]:
    """Yield each stretch of neighbours in one row or column, from the left or from the top."""

    def step(move: tuple[Cell, Cell]) -> tuple[int, int]:
        (row, column), (next_row, next_column) = move
        return next_row - row, next_column - column

    for (down, across), moves in groupby(pairwise(path), step):
        if abs(down) + abs(across) == 1:
            yield tuple(sorted({cell for move in moves for cell in move}))
