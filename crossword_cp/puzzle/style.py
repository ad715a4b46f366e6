"""A grid style: which patterns of blocks a tradition allows, and which it thinks usual."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from crossword_cp.puzzle.grid import Cell, Grid, Slot


class GridStyle(NamedTuple):
    name: str
    min_length: int
    checks_every_cell: bool
    """Whether every white cell must lie in both an Across and a Down slot."""
    most_entries: Mapping[tuple[int, int], int]
    """What editors usually accept at the standard sizes."""
    most_blocks: float
    """The same, as a share of the area."""

    def short_slots(self, grid: Grid) -> list[Slot]:
        return [slot for slot in grid.slots if len(slot.cells) < self.min_length]

    def unchecked_cells(self, grid: Grid) -> list[Cell]:
        """Those that this style does not allow."""
        slots = Counter(cell for slot in grid.slots for cell in slot.cells)
        return [cell for cell in grid.white_cells() if slots[cell] < 1 + self.checks_every_cell]


AMERICAN = GridStyle("american", 3, True, {(15, 15): 78, (21, 21): 140}, 0.19)
