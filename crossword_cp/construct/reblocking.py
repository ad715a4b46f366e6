"""Polish a grid whose blocks may move: plan other blocks, fill them, and polish the result.

It keeps the best few drafts with different blocks. Each round takes one, and either polishes it
further or plans a part of it again. A plan is paid for each slot of the first draft that it leaves
alone, at a price that is drawn anew each time, so that some plans are bold and others timid.
"""

from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import replace

from crossword_cp.construct.blocks.planning import Planning, PlanSettings
from crossword_cp.construct.blocks.taste import Taste
from crossword_cp.fill.analysis.shape import has_symmetry, is_in_one_piece
from crossword_cp.fill.optimise.completing import completed
from crossword_cp.fill.optimise.polish import Draft, Polisher
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.puzzle.style import DAILY_AREA, GUESSED_STYLES, GridStyle
from crossword_cp.puzzle.symmetry import Symmetry, implied
from crossword_cp.solvers.run import OutOfEffort, Run

MOST_BLOCKS_ADDED = 4

_PLAN = PlanSettings(
    steps_per_cell=250,
    hot=4.0,
    detour=3,
    cold=0.7,
    worth_of_looks=0.25,
    price_of_a_shortfall=1.3,
    price_of_a_forced_word=1.3,
)
_SCORE_BIAS = 0.75
_PRICES_OF_A_SLOT = (0.05, 0.15, 0.3, 0.5)
_SHARES_REPLANNED = (0.2, 0.35, 0.5, 1, 1)
_COSTS_OF_A_FAULT, _NOISE = (25, 70), 2.0
_MARGINS = (10, 25, 40)
_DRAFTS_KEPT, _MEAN_RANK = 8, 2.0
_EFFORT_OF_A_FIRST_POLISH, _EFFORT_OF_A_GLANCE, _EFFORT_OF_A_POLISH = 1.0, 0.12, 0.25
_MOST_LAG, _SHARE_OF_PLANS = 30.0, 0.9
"""A new draft is polished further if, after a glance, it is at most this far behind its parent."""
_MOST_THREES, _MOST_IDLE_ROUNDS, _KEPT_LAG = 22, 1000, 25


class Reblocking:
    """Keeps the symmetry and the style that the first draft has. The `voids` stay blocks."""

    def __init__(self, polisher: Polisher, fill: Grid, voids: Iterable[Cell] = ()) -> None:
        self._polisher, self._refiller, self._voids = polisher, polisher.refiller, set(voids)
        self._random, self._first, self._style = polisher.refiller.random, fill, style_of(fill)
        self._taste, self._breaches = _taste_for(fill, self._style), _breaches(fill, self._style)
        self._planning = Planning(self._refiller, fullest_symmetry(fill), _SCORE_BIAS)
        self._drafts: list[Draft] = []
        self._times_planned = Counter[frozenset[Cell]]()

    def improvements(self, effort: float, run: Run) -> Generator[Grid]:
        """Yield ever better grids, until the effort is spent or they have long stopped coming."""
        polisher, run, idle_rounds = self._polisher, run.aside(effort=effort), 0
        yield from self._polished(polisher.best.grid, _EFFORT_OF_A_FIRST_POLISH)
        with suppress(OutOfEffort):
            while polisher.best.verdict.blame and idle_rounds < _MOST_IDLE_ROUNDS:
                idle_rounds += 1
                for better in self._round(run):
                    idle_rounds = 0
                    yield better

    def _round(self, run: Run) -> Generator[Grid]:
        rank = int(self._random.expovariate(1 / _MEAN_RANK)) % len(self._drafts)
        parent = self._drafts[rank]
        run.spend(0)
        if self._random.random() > _SHARE_OF_PLANS:
            yield from self._polished(parent.grid, _EFFORT_OF_A_POLISH)
        elif moved := self._with_other_blocks(parent, run):
            yield from self._polished(moved, _EFFORT_OF_A_GLANCE)
            if self._polisher.present.cost < parent.cost + _MOST_LAG:
                yield from self._polished(self._polisher.present.grid, _EFFORT_OF_A_POLISH)

    def _polished(self, start: Grid, effort: float) -> Generator[Grid]:
        """Polish a grid, and keep the result if it is among the best."""
        yield from self._polisher.improvements(effort, start)
        by_blocks: dict[frozenset[Cell], Draft] = {}
        for draft in sorted([*self._drafts, self._polisher.present], key=lambda each: each.cost):
            by_blocks.setdefault(frozenset(draft.grid.white_cells()), draft)
        drafts = list(by_blocks.values())[:_DRAFTS_KEPT]
        self._drafts = [draft for draft in drafts if draft.cost < drafts[0].cost + _KEPT_LAG]

    def _with_other_blocks(self, parent: Draft, run: Run) -> Grid | None:
        """Plan the blocks round a blamed entry, and refill only round those that have moved."""
        grid, refiller, random = parent.grid, self._refiller, self._random
        blame = parent.verdict.blame or dict.fromkeys(grid.slots, 1.0)
        centre = random.choice(random.choices(list(blame), list(blame.values()))[0].cells)
        window = self._planning.window(centre, random.choice(_SHARES_REPLANNED), random)
        white, price = set(grid.white_cells()), random.choice(_PRICES_OF_A_SLOT)
        worths = {slot.cells: 0.0 for slot in grid.slots}
        worths |= dict.fromkeys(self._polisher.kept_slots(grid), price)
        inside = refiller.moved_to(refiller.problem, refiller.fixed | (white - window))
        fault = random.uniform(*_COSTS_OF_A_FAULT)
        taste = replace(self._taste, fault=fault, objection=fault, noise=random.uniform(0, _NOISE))
        plan = self._planning.planned(
            inside, grid, taste, _PLAN, run, untouched=self._voids, worths=worths
        )
        blocks = frozenset(plan.white_cells())
        if blocks == white or not self._keeps_the_style(plan):
            return None
        # Plans often recur, and to fill one takes far longer than to make it.
        self._times_planned[blocks] += 1
        if random.random() * self._times_planned[blocks] > 1:
            return None
        letters = {cell: grid[cell] for cell in white if plan[cell] == EMPTY}
        moved = completed(refiller, plan.with_cells(letters), random.choice(_MARGINS), run)
        return moved if moved and not self._polisher.faults_of(moved) else None

    def _keeps_the_style(self, plan: Grid) -> bool:
        """The planner only counts faults, so it might trade one that the draft had for another."""
        return (
            _breaches(plan, self._style) <= self._breaches
            and len(plan.slots) <= self._taste.entries[1]
            and len(self._first.white_cells()) - len(plan.white_cells()) <= MOST_BLOCKS_ADDED
        )


def _taste_for(fill: Grid, style: GridStyle) -> Taste:
    """Give limits that a draft keeps: the usual ones, or its own where they are looser."""
    area = fill.height * fill.width
    threes = sum(len(slot.cells) == 3 for slot in fill.slots)
    return Taste(
        entries=(0, max(len(fill.slots), style.usual_most_entries(fill.height, fill.width))),
        blocks=(0, area - len(fill.white_cells()) + MOST_BLOCKS_ADDED),
        most_cheaters=area,
        stack=(0, 0),
        usual_entries=(0, area),
        usual_blocks=(0, area),
        most_threes=max(threes + MOST_BLOCKS_ADDED, round(_MOST_THREES * area / DAILY_AREA)),
        longest_across=None,
        objects_to_necks=False,
        long_entries=0,
        min_length=style.min_length,
        checks_every_cell=style.checks_every_cell,
        rounds_down=style.rounds_down,
        cheater=0.3,
        neck=3.0,
    )


def fullest_symmetry(grid: Grid) -> Symmetry:
    """The symmetry that implies all of those that the blocks have."""
    found = [symmetry for symmetry in Symmetry if has_symmetry(grid, symmetry)]
    return max(found, key=lambda symmetry: len(implied(symmetry)))


def style_of(grid: Grid) -> GridStyle:
    """The style whose rules the grid breaks least."""
    return min(GUESSED_STYLES, key=lambda style: len(_breaches(grid, style)))


def _breaches(grid: Grid, style: GridStyle) -> set[object]:
    """Each place where the blocks break a rule. A move may keep these, but add none."""
    found: set[object] = {slot.cells for slot in style.short_slots(grid)}
    found.update(style.unchecked_cells(grid))
    if not style.checks_every_cell:
        found.update(slot.cells for slot in style.badly_checked_slots(grid))
    for direction, lines in (("row", grid.cells), ("column", zip(*grid.cells, strict=True))):
        found.update((direction, at) for at, line in enumerate(lines) if set(line) == {BLOCK})
    if not is_in_one_piece(grid):
        found.add("in pieces")
    return found
