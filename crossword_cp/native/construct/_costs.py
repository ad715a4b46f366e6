# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""A pattern's cost, in three parts. Each is slower to work out, and most moves need only the first.

A *fault* breaks a rule. An *objection* is what an editor would send the grid back for.
"""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from crossword_cp.native.construct._lines import Lines
from crossword_cp.native.construct._shape import Geometry

ENTRIES, THREES, LONG, FAULTS, OBJECTIONS, COST, LOG_MASS = range(7)
# One block makes a stack so much easier to fill that a single fault would not keep it out.
FAULTS_OF_A_BLOCK_IN_THE_STACK = 2


class Assessment(NamedTuple):
    faults: int
    excesses: int
    """How far the shape goes beyond what is usual, as in too many blocks or threes."""
    cost: float
    """What the faults, the objections and the looks cost together."""
    risk: float
    """How hard the pattern is likely to be to fill. It is weighed against the cost."""


class Costs:
    def __init__(
        self,
        lines: Lines,
        is_open: bytes,
        of_white: Sequence[float],
        taste: Any,
        risk_weight: float,
    ) -> None:
        """`of_white` is what each cell costs for being white. `taste` has weights and limits."""
        self.lines, self.shape = lines, Geometry(lines, is_open)
        self.of_white, self.risk_weight = of_white, risk_weight
        self.blocks, self.of_cells = self.lines.height * self.lines.width, 0.0
        for cell in range(len(self.of_white)):
            self.blocks -= self.lines.white[cell]
            self.of_cells += self.lines.white[cell] * self.of_white[cell]
        self.fewest_entries, self.most_entries = taste.entries
        self.fewest_blocks, self.most_blocks = taste.blocks
        self.most_cheaters = taste.most_cheaters
        self.stack_rows, self.stack_length = taste.stack
        self.fewest_usual_entries, self.most_usual_entries = taste.usual_entries
        self.fewest_usual_blocks, self.most_usual_blocks = taste.usual_blocks
        self.most_threes, self.long_entries = taste.most_threes, taste.long_entries
        self.is_lattice, self.rounds_down = not taste.checks_every_cell, taste.rounds_down
        self.objects_to_necks = taste.objects_to_necks
        self.fault, self.objection, self.unusual = taste.fault, taste.objection, taste.unusual
        self.block, self.cheater, self.clump = taste.block, taste.cheater, taste.clump
        self.wall, self.neck, self.lack_of_long = taste.wall, taste.neck, taste.lack_of_long
        self.freedom, self.tightness = taste.freedom, taste.tightness
        self.wanted_log_mass, self.window = taste.wanted_log_mass, taste.window
        self.faults = self.objections = self.risk = 0.0

    def assessment(self) -> Assessment:
        # Each adds to the tallies of the one before, and C orders only whole statements.
        total = self.of_lines()
        total += self.of_shape()
        total += self.of_links()
        cost = total - self.risk_weight * self.risk
        return Assessment(ceil(self.faults), ceil(self.objections), cost, self.risk)

    def flip(self, cell: int) -> None:
        """Turn a cell from white to block or back. The caller must rescan its two lines."""
        change = 1 - 2 * self.lines.white[cell]
        self.lines.flip(cell)
        self.blocks -= change
        self.of_cells += change * self.of_white[cell]

    def of_lines(self) -> float:
        """The first part is the cost of the slots, and of the counts of entries and blocks."""
        entries, blocks = self.lines.totals[ENTRIES], self.blocks
        self.faults = self.lines.totals[FAULTS]
        self.faults += max(self.fewest_entries - entries, entries - self.most_entries, 0.0) / 2
        self.faults += max(self.fewest_blocks - blocks, blocks - self.most_blocks, 0.0) / 2
        self.objections = self.lines.totals[OBJECTIONS]
        self.objections += max(entries - self.most_usual_entries, 0.0) / 2
        self.objections += max(blocks - self.most_usual_blocks, 0.0) / 2
        self.objections += max(self.lines.totals[THREES] - self.most_threes, 0.0) / 2
        unusual = max(self.fewest_usual_entries - entries, 0.0)
        unusual += max(self.fewest_usual_blocks - blocks, 0.0)
        self.risk = -self.freedom * self.lines.totals[LOG_MASS]
        return (
            self.fault * self.faults
            + self.objection * self.objections
            + self.unusual * unusual
            + self.block * blocks
            + self.lack_of_long * max(self.long_entries - self.lines.totals[LONG], 0.0)
            + self.lines.totals[COST]
            + self.of_cells
            + self.risk_weight * self.risk
        )

    def of_shape(self) -> float:
        """The second part is the cost of how the blocks lie, and of regions that fill badly."""
        self.shape.count_blocks()
        cost = self.cheater * self.shape.cheaters + self.clump * self.shape.clumps
        cost += self.wall * self.shape.walls
        faults = max(self.shape.cheaters - self.most_cheaters, 0.0) / 2
        if self.stack_rows:
            faults += FAULTS_OF_A_BLOCK_IN_THE_STACK * self.shape.fewest_blocks_in(
                self.stack_rows, self.stack_length
            )
        if self.is_lattice:
            faults += self.shape.badly_checked(self.rounds_down)
        self.faults += faults
        cost += self.fault * faults
        if self.is_lattice or not self.tightness:
            return cost
        self.lines.share_out()
        risk = self.tightness * self.shape.shortfall(self.wanted_log_mass, self.window)
        self.risk += risk
        return cost + self.risk_weight * risk

    def of_links(self) -> float:
        """The third part is the cost of white cells that are cut off, or hang by one cell."""
        self.shape.explore()
        faults = 3 + self.shape.strays / 64.0 if self.shape.strays else 0.0
        self.faults += faults
        self.objections += self.shape.necks if self.objects_to_necks else 0
        return self.fault * faults + self.neck * self.shape.necks
