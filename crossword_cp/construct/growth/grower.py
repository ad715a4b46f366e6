"""Grow part of a grid again, with its blocks and its letters both free."""

from collections.abc import Collection, Iterator, Mapping, Set
from dataclasses import replace
from itertools import islice, product
from random import Random

from crossword_cp.construct.growth.beam import grown
from crossword_cp.construct.growth.vocabulary import Vocabulary
from crossword_cp.construct.growth.window import Limits, View, Weights, Window
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.puzzle.symmetry import Symmetry, orbit
from crossword_cp.solvers.run import Run

_ROUNDS = 3
"""How often each line passes its messages before a beam."""
_PATTERNS_COMPLETED, _TRIES = 2, 3


class Grower:
    """Grows areas of the grids of one search. It proves nothing, and its results need checking.

    With a symmetry, the beam would meet blocks that it had placed but could not foresee. So it
    stops once all the colours are decided, and another beam completes each of its best patterns.
    """

    def __init__(
        self, vocabulary: Vocabulary, limits: Limits, weights: Weights, random: Random
    ) -> None:
        self._vocabulary, self._limits, self._random = vocabulary, limits, random
        self._most, self._weights = weights, replace(weights)
        self.favoured: Mapping[Cell, Mapping[str, float]] = {}

    def regrown(
        self, grid: Grid, area: Set[Cell], settled: Collection[Cell], width: int, run: Run
    ) -> Iterator[Grid]:
        """Yield some grids with new contents in the area and, if blocks may move, in its images.

        The `settled` cells keep their colours. The beams keep `width` partial grids.
        """
        erased = grid.with_cells({c: EMPTY for c in area if c not in settled or grid[c] != BLOCK})
        loose = self._loose_cells(erased, area, settled)
        erased = erased.with_cells({c: BLOCK for c in area - loose if grid[c] == BLOCK})
        for first in self._grow(erased, loose, width, run):
            if (whole := self._completed(first, erased, loose, width, run)) is not None:
                yield whole
            if not self._has_images(loose):
                return

    def _completed(
        self, grid: Grid, erased: Grid, loose: Set[Cell], width: int, run: Run
    ) -> Grid | None:
        """Finish a partial grid. After each dead end, erase more of what lies round it."""
        if self._has_images(loose):
            loose = set()
        for tries in range(_TRIES + 1):
            again = {cell for cell in grid.white_cells() if grid[cell] == EMPTY}
            if not again or tries == _TRIES:
                break
            for _ in range(1 + (tries + 1) // 2):
                slots = [slot for slot in grid.slots if not again.isdisjoint(slot.cells)]
                again.update(c for slot in slots for c in slot.cells if erased[c] == EMPTY)
            rest = grid.with_cells(dict.fromkeys(again, EMPTY))
            still_loose = self._loose_cells(rest, again & loose, ())
            grid = next(self._grow(rest, still_loose, width, run), rest)
        return None if again else grid

    def _has_images(self, loose: Set[Cell]) -> bool:
        return bool(loose) and self._limits.symmetry != Symmetry.NONE

    def _grow(self, grid: Grid, loose: Set[Cell], width: int, run: Run) -> Iterator[Grid]:
        view, cells = self._view_for(grid, loose)
        window = Window(self._vocabulary, self._limits, grid, loose, view, self.favoured)
        try:
            if not window.propagate(_ROUNDS, self._weights, self._most, run):
                return iter(())
            salt = self._random.getrandbits(60)
            found = grown(window, self._weights, cells, width, salt, run)
            return iter(list(islice(found, _PATTERNS_COMPLETED)))
        finally:
            window.restore()

    def _loose_cells(self, grid: Grid, area: Set[Cell], settled: Collection[Cell]) -> set[Cell]:
        """Give the cells of the area that may take either colour."""
        style, size = self._limits.style, (grid.height, grid.width)
        free = {cell for cell in area if cell not in settled}
        if not style.blocks_may_touch:
            white = set(grid.white_cells())
            blocks = (cell for cell in product(*map(range, size)) if cell not in white)
            for r, c in blocks:
                free -= {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        return {cell for cell in free if orbit(self._limits.symmetry, cell, *size) <= free}

    def _view_for(self, grid: Grid, loose: Set[Cell]) -> tuple[View, int]:
        """Choose a view in which the colours are decided soonest, and count the cells till then."""
        size = grid.height, grid.width
        rows = [[(r, c) for c in range(grid.width)] for r in range(grid.height)]
        columns = [list(column) for column in zip(*rows, strict=True)]
        views = [
            [line[::along] for line in lines[::down]]
            for lines, down, along in product((rows, columns), (1, -1), (1, -1))
        ]
        rings = {frozenset(orbit(self._limits.symmetry, cell, *size)) for cell in loose}

        def cells_needed(view: View) -> int:
            order = [cell for line in view for cell in line if grid[cell] == EMPTY]
            if not self._has_images(loose):
                return len(order)
            place = {cell: at for at, cell in enumerate(order, 1)}
            return max(min(map(place.__getitem__, ring)) for ring in rings)

        self._random.shuffle(views)
        return min(((view, cells_needed(view)) for view in views), key=lambda both: both[1])
