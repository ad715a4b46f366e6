"""Polish a grid whose blocks may move: plan other blocks, fill them, and polish the result.

It keeps the best few drafts with different blocks. Most rounds take one and plan a part of it
again. A plan is paid for each entry of the first draft that it leaves alone, at a price that is
drawn anew each time, so that some plans are bold and others timid.

A polish may lose only so many of the first draft's entries, and a lost one seldom comes back. So
the search begins thriftily, with the changes that gain most for each entry lost.
"""

from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import replace

from crossword_cp.construct.blocks.limits import BlockLimits
from crossword_cp.construct.blocks.planning import Cooling, Planning, PlanSettings
from crossword_cp.fill.optimise.completing import completed
from crossword_cp.fill.optimise.polish import Draft, Polisher
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.solvers.run import OutOfEffort, Run

_PLAN = PlanSettings(
    worth_of_looks=0.25,
    price_of_a_shortfall=1.3,
    price_of_a_forced_word=1.3,
    detour=3,
)
_COOLING = Cooling(steps_per_cell=180, hot=4.0, cold=0.7)
_SCORE_BIAS = 0.65
_PRICES_OF_A_SLOT = (0.05, 0.15, 0.3, 0.5)
_COSTS_OF_A_FAULT, _MOST_NOISE = (25, 70), 1.2
_SHARES_REPLANNED = (0.25, 0.35, 0.5, 1, 1)
"""How much of a grid is planned again, before its images are added."""
_MARGINS = (15, 40, 60)
_SHARE_OF_PLANS, _SHARE_OF_UNTRIED_PATTERNS = 0.9, 0.7
_EFFORT_OF_A_FIRST_POLISH, _EFFORT_OF_A_GLANCE, _EFFORT_OF_A_POLISH = 1.0, 0.08, 0.18
"""A new draft is polished for a glance, and further only if it is then near the best."""
_EFFORT_OF_TRYING_A_PART = 1e-3
_FIRST_THRIFT, _SHARE_WITHOUT_THRIFT = 1.5, 0.3
"""Thrift falls steadily, and is 0 once only this share of the effort is left."""
_MOST_LAG = 20.0
"""A draft that costs this much more than the best is given up."""
_DRAFTS_KEPT, _MEAN_RANK = 8, 2.0


class Reblocking:
    """Goes on from a polisher's best grid, within the limits of `fill`. The `voids` stay blocks."""

    def __init__(self, polisher: Polisher, fill: Grid, voids: Iterable[Cell] = ()) -> None:
        self._polisher, self._refiller, self._voids = polisher, polisher.refiller, set(voids)
        self._random, self._limits = polisher.refiller.random, BlockLimits(fill)
        self._planning = Planning(self._refiller, self._limits.symmetry, _SCORE_BIAS)
        self._most_idle_rounds = fill.height * fill.width
        self._drafts: list[Draft] = []
        """The best with different blocks, the best first."""
        self._tried: set[bytes] = set()

    def improvements(self, effort: float, run: Run) -> Generator[Grid]:
        """Yield ever better grids, until the effort is spent or they have long stopped coming."""
        polisher, run, idle_rounds = self._polisher, run.aside(effort=effort), 0
        polisher.thrift = _FIRST_THRIFT
        yield from self._polished(_EFFORT_OF_A_FIRST_POLISH, run)
        with suppress(OutOfEffort):
            while polisher.best.verdict.blame:
                left = min(run.effort_left / effort, 1 - idle_rounds / self._most_idle_rounds)
                if left <= 0:
                    return
                thrifty = max(0, left - _SHARE_WITHOUT_THRIFT) / (1 - _SHARE_WITHOUT_THRIFT)
                polisher.thrift, idle_rounds = _FIRST_THRIFT * thrifty, idle_rounds + 1
                for better in self._round(run):
                    idle_rounds = 0
                    yield better

    def _round(self, run: Run) -> Generator[Grid]:
        polisher, rank = self._polisher, int(self._random.expovariate(1 / _MEAN_RANK))
        parent = self._drafts[rank % len(self._drafts)]
        if self._random.random() > _SHARE_OF_PLANS:
            polisher.go_on_from(parent.grid, set(parent.grid.white_cells()))
            yield from self._polished(_EFFORT_OF_A_POLISH, run)
        elif new := self._with_other_blocks(parent, run):
            if polisher.go_on_from(new, _changed_cells(parent.grid, new)):
                yield new
            yield from self._polished(_EFFORT_OF_A_GLANCE, run)
            if self._is_in_the_running(polisher.present):
                yield from self._polished(_EFFORT_OF_A_POLISH, run)
            yield from self._crossed(polisher.present, run)

    def _polished(self, effort: float, run: Run) -> Generator[Grid]:
        yield from self._polisher.improvements(min(effort, run.effort_left))
        self._keep(self._polisher.present)

    def _keep(self, new: Draft) -> None:
        self._drafts = sorted([*self._drafts, new], key=self._polisher.standing)
        by_blocks: dict[bytes, Draft] = {}
        for draft in filter(self._is_in_the_running, self._drafts):
            by_blocks.setdefault(self._planning.mask(draft.grid), draft)
        self._drafts = list(by_blocks.values())[:_DRAFTS_KEPT]

    def _is_in_the_running(self, draft: Draft) -> bool:
        standing = self._polisher.standing
        return standing(draft) < standing(self._drafts[0]) + _MOST_LAG

    def _crossed(self, new: Draft, run: Run) -> Generator[Grid]:
        """Give a new draft and its best rival the parts of each other that improve them.

        This is partition crossover. A plan that fails as a whole has often mended one corner.
        """
        polisher, standing = self._polisher, self._polisher.standing
        rival = next((draft for draft in self._drafts if draft is not new), new)
        parts = _separate_changes(rival.grid, new.grid, self._limits.symmetry)
        for mixed, other in ((rival, new), (new, rival)):
            for part in parts:
                run.spend(_EFFORT_OF_TRYING_A_PART)
                draft = polisher.judged(mixed.grid.with_cells({c: other.grid[c] for c in part}))
                if standing(draft) < standing(mixed) and self._is_lawful(draft.grid):
                    mixed = draft
            if standing(mixed) < min(standing(rival), standing(new)):
                self._keep(mixed)
                if polisher.go_on_from(mixed.grid, set()):
                    yield mixed.grid

    def _is_lawful(self, grid: Grid) -> bool:
        return self._limits.allow(grid) and not self._polisher.faults_of(grid)

    def _with_other_blocks(self, parent: Draft, run: Run) -> Grid | None:
        """Plan other blocks, and refill only round those that have moved."""
        grid, plan = parent.grid, self._plan_from(parent, run)
        self._tried.add(mask := self._planning.mask(plan))
        if mask == self._planning.mask(grid) or not self._limits.allow(plan):
            return None
        start = plan.with_cells({c: grid[c] for c in grid.white_cells() if plan[c] == EMPTY})
        moved = completed(self._refiller, start, self._random.choice(_MARGINS), run)
        return moved if moved and not self._polisher.faults_of(moved) else None

    def _plan_from(self, parent: Draft, run: Run) -> Grid:
        """Plan the part of a draft that lies round a blamed entry."""
        grid, refiller, random = parent.grid, self._refiller, self._random
        blame = parent.verdict.blame or dict.fromkeys(grid.slots, 1.0)
        centre = random.choice(random.choices(list(blame), list(blame.values()))[0].cells)
        window = self._planning.window(centre, random.choice(_SHARES_REPLANNED), random)
        outside = set(grid.white_cells()) - window
        inside = refiller.moved_to(refiller.problem, refiller.fixed | outside)
        worths = {slot.cells: 0.0 for slot in grid.slots}
        worths |= dict.fromkeys(self._polisher.kept_slots(grid), random.choice(_PRICES_OF_A_SLOT))
        fault, noise = random.uniform(*_COSTS_OF_A_FAULT), random.uniform(0, _MOST_NOISE)
        taste = replace(self._limits.taste, fault=fault, objection=fault, noise=noise)
        tabu = {self._planning.mask(grid)}
        if random.random() < _SHARE_OF_UNTRIED_PATTERNS:
            tabu |= self._tried
        walk = self._planning.walk(
            inside, grid, taste, _PLAN, run, untouched=self._voids, worths=worths
        )
        return walk(_COOLING, tabu).grid


def _changed_cells(one: Grid, other: Grid) -> set[Cell]:
    return {cell for cell in (*one.white_cells(), *other.white_cells()) if one[cell] != other[cell]}


def _separate_changes(one: Grid, other: Grid, symmetry: str) -> list[set[Cell]]:
    """Divide the cells in which two grids differ into parts that share no slot and no orbit."""
    size, whites = (one.height, one.width), [set(grid.white_cells()) for grid in (one, other)]
    changed = _changed_cells(one, other)
    ties = [changed.intersection(slot.cells) for slot in (*one.slots, *other.slots)]
    ties += [orbit(symmetry, cell, *size) for cell in whites[0] ^ whites[1]]
    parts: list[set[Cell]] = []
    for tie in filter(None, ties):
        apart = [part for part in parts if part.isdisjoint(tie)]
        parts = [*apart, tie.union(*(part for part in parts if part not in apart))]
    return parts
