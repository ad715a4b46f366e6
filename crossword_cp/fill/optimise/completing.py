"""Finish a plan: fill its gaps, and give up as few of its entries as that takes."""

import math
from collections.abc import Iterable

from crossword_cp.fill.optimise.refilling import Refiller, slots_meeting
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, Slot
from crossword_cp.solvers.run import Run

_MOST_ENTRIES_GIVEN_UP = 12
_VALUE_OF_A_CELL_NEARER = 5.0
_ANY_TOTAL = -1e6


def completed(refiller: Refiller, plan: Grid, margin: int, run: Run) -> Grid | None:
    """Fill a grid's empty cells and replace its runs that are no words, if that is easy.

    Each gap is refilled with `margin` further cells round it.
    """
    # No search or checker looks at a slot that is wholly locked, so a plan may not make one.
    old_slots = {slot.cells for slot in refiller.problem.grid.slots}
    if any(refiller.fixed >= set(s.cells) for s in plan.slots if s.cells not in old_slots):
        return None
    wrong = (slot for slot in _whole_slots(plan) if refiller.value(plan.entry(slot)) == -math.inf)
    grid, given_up, unfilled = _erased(refiller, plan, wrong), 0, set[Cell]()
    while gaps := _gaps(refiller, grid):
        # An entry that was given up must be refilled with the gap that it was in the way of.
        gap = _widened(grid, unfilled & gaps or {min(gaps)}, gaps)
        area = _widened(grid, refiller.area_near(grid, gap, len(gap) + margin), gaps)
        if refills := refiller.refills(grid, area, _ANY_TOTAL, run):
            grid = refills[0].grid
            continue
        entry = _entry_in_the_way(refiller, grid, refiller.bottleneck(grid, area, run))
        if not entry or given_up == _MOST_ENTRIES_GIVEN_UP:
            return None
        grid, given_up = _erased(refiller, grid, [entry]), given_up + 1
        unfilled = gap | set(entry.cells)
    return grid


def _entry_in_the_way(refiller: Refiller, grid: Grid, bottleneck: Slot) -> Slot | None:
    """Choose a whole entry that is near a slot and of little value."""

    def reluctance(slot: Slot) -> float:
        distance = min(math.dist(one, other) for one in slot.cells for other in bottleneck.cells)
        return _VALUE_OF_A_CELL_NEARER * distance + refiller.value(grid.entry(slot))

    loose = (slot for slot in _whole_slots(grid) if not refiller.fixed >= set(slot.cells))
    return min(loose, key=reluctance, default=None)


def _whole_slots(grid: Grid) -> list[Slot]:
    return [slot for slot in grid.slots if EMPTY not in grid.entry(slot)]


def _erased(refiller: Refiller, grid: Grid, slots: Iterable[Slot]) -> Grid:
    cells = {cell for slot in slots for cell in slot.cells} - set(refiller.fixed)
    return grid.with_cells(dict.fromkeys(cells, EMPTY))


def _gaps(refiller: Refiller, grid: Grid) -> set[Cell]:
    return {cell for cell in grid.white_cells() if grid[cell] == EMPTY} - set(refiller.fixed)


def _widened(grid: Grid, area: set[Cell], gaps: set[Cell]) -> set[Cell]:
    """Add empty cells to an area until the slots that meet it have none outside it."""
    while more := {cell for slot in slots_meeting(grid, area) for cell in slot.cells} & gaps - area:
        area = area | more
    return area
