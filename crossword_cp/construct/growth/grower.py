"""Grow part of a grid again, with its blocks and its letters both free."""

from collections.abc import Collection, Set
from itertools import islice, product
from random import Random

from crossword_cp.construct.growth.beam import grown
from crossword_cp.construct.growth.vocabulary import Vocabulary
from crossword_cp.construct.growth.window import View, Window
from crossword_cp.fill.optimise.refilling import slots_meeting
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.solvers.run import Run

_ROUNDS = 4
"""How often each line passes its messages before a beam."""
_GRIDS_GIVEN, _REPAIRS = 3, 2
_FIRST_BLOCK_WEIGHT = 0.03


class Grower:
    """Grows areas of the grids of one search. It proves nothing, and its results need checking."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        symmetry: str,
        most_blocks: int,
        kept_white: Collection[Cell],
        random: Random,
    ) -> None:
        self._vocabulary, self._symmetry, self._most_blocks = vocabulary, symmetry, most_blocks
        self._kept_white, self._random = kept_white, random
        self._block_weight = _FIRST_BLOCK_WEIGHT

    def regrown(self, grid: Grid, area: Set[Cell], size: int, run: Run) -> list[Grid]:
        """Give a few grids with new contents in an area, the best first.

        The beams keep `size` partial grids. If one meets a dead end, what lies round that is
        erased and grown from another side. The second repair erases more than the first.
        """
        found = self._grow(grid, area, size, run)
        for reach in range(1, _REPAIRS + 1):
            if not found or not (again := _empty_cells(found[0], area)):
                break
            for _ in range(reach):
                slots = slots_meeting(found[0], again)
                again.update(cell for slot in slots for cell in slot.cells if cell in area)
            found = self._grow(found[0], again, size, run) or found
        return [each for each in found if not _empty_cells(each, area)]

    def _grow(self, grid: Grid, area: Set[Cell], size: int, run: Run) -> list[Grid]:
        loose = self._loose_cells(grid, area)
        erased = grid.with_cells({c: EMPTY for c in area if c in loose or grid[c] != BLOCK})
        spare = max(self._most_blocks - sum(row.count(BLOCK) for row in erased.cells), 0)
        view = self._any_view(grid)
        window = Window(self._vocabulary, erased, loose, view, spare, self._block_weight)
        with self._vocabulary.without(map(erased.entry, erased.slots)):
            if not window.propagate(_ROUNDS, run):
                return []
            # Windows need much the same weight, so the next begins near this one's.
            self._block_weight = (self._block_weight * window.block_weight) ** 0.5
            found = grown(window, self._symmetry, size, self._random, run)
            return list(islice(found, _GRIDS_GIVEN))

    def _loose_cells(self, grid: Grid, area: Set[Cell]) -> set[Cell]:
        """Give the cells of the area that may take either colour."""
        size = grid.height, grid.width
        free = {cell for cell in area if cell not in self._kept_white}
        for r, c in set(product(*map(range, size))).difference(grid.white_cells(), free):
            free -= {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        return {cell for cell in free if orbit(self._symmetry, cell, *size) <= free}

    def _any_view(self, grid: Grid) -> View:
        rows = [[(r, c) for c in range(grid.width)] for r in range(grid.height)]
        lines = self._random.choice([rows, [list(column) for column in zip(*rows, strict=True)]])
        down, along = self._random.choices((1, -1), k=2)
        return [line[::along] for line in lines[::down]]


def _empty_cells(grid: Grid, area: Set[Cell]) -> set[Cell]:
    return {cell for cell in area if grid[cell] == EMPTY}
