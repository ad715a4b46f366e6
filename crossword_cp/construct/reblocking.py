"""Move blocks near an entry that a polish cannot otherwise be rid of, and refill round them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from crossword_cp.construct.blocks.moving import BlockMover
from crossword_cp.fill.optimise.refilling import Refill, Refiller, slots_meeting
from crossword_cp.fill.problem import FillProblem
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, Slot
from crossword_cp.solvers.run import Run

_AREAS = (22, 35, 50, 75)
"""How many cells may be erased round one site."""
_WIDTH_OF_A_SITE = 3
_TRIES_AT_AN_IMAGE = 4
_GREED, _MOST_GAIN_COUNTED = 0.5, 6.0
"""A move is drawn in proportion to this power of how many times it multiplies the sound fills."""
_EFFORT_OF_LISTING_MOVES = 3e-3
_LOSS_ALLOWED = 8.0
"""The values of single words miss much of what a move gains, so its refills may lose this much."""


class _Mended(NamedTuple):
    """One site, refilled."""

    refill: Refill
    area: set[Cell]
    replaced: list[Slot]
    """The slots of the grid before the move whose entries it has taken the place of."""


class Reblocking:
    """The `BlockSearch` of one polish.

    Symmetry makes a move change the blocks at several *sites*. The one beside the culprit is
    refilled first. Its images may then lose as much as it has gained.
    """

    def __init__(self, problem: FillProblem, fill: Grid, voids: Iterable[Cell] = ()) -> None:
        self._mover = BlockMover(problem, fill, voids)
        self._weighed: dict[tuple[Grid, Slot], tuple[list[Grid], list[float]]] = {}

    def __call__(self, refiller: Refiller, grid: Grid, culprit: Slot, run: Run) -> Grid | None:
        if (moved := self._draw_move(refiller, grid, culprit, run)) is None:
            return None
        old_slots = {slot.cells for slot in grid.slots}
        broken = [slot for slot in moved.slots if slot.cells not in old_slots]
        flipped = set(grid.white_cells()).symmetric_difference(moved.white_cells())
        old_values = {slot: refiller.value(grid.entry(slot)) for slot in grid.slots}
        spare, tries = _LOSS_ALLOWED, 1
        while broken:
            live = sorted(cell for cell in flipped if any(_touches(cell, s) for s in broken))
            nearest = min(live, key=lambda cell: min(math.dist(cell, c) for c in culprit.cells))
            site = {cell for cell in live if math.dist(cell, nearest) < _WIDTH_OF_A_SITE}
            found = []
            for _ in range(tries):
                if mended := _mend(refiller, moved, site, broken, old_values, spare, run):
                    found.append(mended)
                    if mended.refill.lead >= spare:
                        break
            if not found:
                return None
            best = max(found, key=lambda mended: mended.refill.lead)
            (moved, spare), tries = best.refill, _TRIES_AT_AN_IMAGE
            broken = [slot for slot in broken if best.area.isdisjoint(slot.cells)]
            old_values = {s: value for s, value in old_values.items() if s not in best.replaced}
        return moved

    def _draw_move(self, refiller: Refiller, grid: Grid, slot: Slot, run: Run) -> Grid | None:
        """Draw a move near a slot, or none if they all make the grid much harder to fill."""
        if (grid, slot) not in self._weighed:
            run.spend(_EFFORT_OF_LISTING_MOVES)
            old = {each.cells for each in grid.slots}
            moves, weights = self._mover(grid, slot), []
            for moved in moves:
                new = {each.cells for each in moved.slots}
                gain = refiller.log_fills(sorted(new - old)) - refiller.log_fills(sorted(old - new))
                weights.append(math.exp(_GREED * min(gain, _MOST_GAIN_COUNTED)))
            self._weighed[grid, slot] = moves, weights
        moves, weights = self._weighed[grid, slot]
        if sum(weights) <= refiller.random.random():
            return None
        return refiller.random.choices(moves, weights)[0]


def _mend(
    refiller: Refiller,
    moved: Grid,
    site: set[Cell],
    broken: list[Slot],
    old_values: dict[Slot, float],
    spare: float,
    run: Run,
) -> _Mended | None:
    """Refill round one site, losing no more than `spare` of what the old entries were worth."""
    area = refiller.area_near(moved, site, refiller.random.choice(_AREAS))
    for slot in broken:
        if area.isdisjoint(slot.cells) and any(_touches(cell, slot) for cell in site):
            if refiller.fixed >= set(slot.cells):
                return None
            area.update(set(slot.cells) - refiller.fixed)
    while empty := _empty_cells(moved, area) - area:
        if not empty.isdisjoint(refiller.fixed):
            return None
        area |= empty
    replaced = [slot for slot in old_values if not (area | site).isdisjoint(slot.cells)]
    refills = refiller.refills(moved, area, sum(map(old_values.__getitem__, replaced)) - spare, run)
    return _Mended(refills[0], area, replaced) if refills else None


def _touches(cell: Cell, slot: Slot) -> bool:
    """Whether a cell lies in a slot, or just before or after it."""
    (top, left), (bottom, right) = slot.cells[0], slot.cells[-1]
    ends = [(top, left - 1), (top, right + 1)]
    if slot.direction == "D":
        ends = [(top - 1, left), (bottom + 1, left)]
    return cell in slot.cells or cell in ends


def _empty_cells(grid: Grid, area: set[Cell]) -> set[Cell]:
    """The empty cells of the slots that meet an area."""
    return {c for slot in slots_meeting(grid, area) for c in slot.cells if grid[c] == EMPTY}
