"""Polish a fill: lower the editor's verdict by refilling round the entries that it blames.

It is a local search, and proves nothing. Each step erases the cells near one blamed entry, refills
them, and keeps the result if it is better even after the price of what it changed. An entry that
resists is given ever larger areas, and in the end is left. Steps are budgeted in effort, so a seed
gives one result.
"""

import math
from collections import Counter
from collections.abc import Generator, Set
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.editing import Editor, Verdict
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.optimise.changing import (
    Prices,
    fixed_cells,
    price_paid,
    verdict_on,
    whole_entries,
)
from crossword_cp.fill.optimise.refilling import Cells, Refiller, slots_meeting, surcharge
from crossword_cp.fill.problem import FillProblem, SlotRule
from crossword_cp.lexicon.merit import COSTS, Merit
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, Slot
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import OutOfEffort, Run

EFFORT = 7.0
"""The effort that a polish of a 15x15 takes at most."""
EFFORT_WITH_BLOCKS = 25.0
"""With blocks to move, there is far more to try."""

_AREAS = (8, 20, 35, 55, 80, 120)
"""How many cells are erased round an entry, in its first attempt and each later one."""
_ROUNDS = 14
"""How often a dull entry goes through those sizes before it is left. A worse one gets more."""
_PRICE_OF_A_BLOCK, _PRICE_OF_AN_UNUSUAL_BLOCK = 0.1, 0.5
_SHARE_OF_RESTORING = 0.2
_LEAST_SHARE_KEPT, _PRICE_OF_REWRITING = 0.42, 12.0
"""A polish is not a new fill. Each decent entry that it loses past this share costs that much."""
_BLAME_FOR_A_BROKEN_RULE = 4 * COSTS[Merit.BAD]
_LEAST_GAIN = 0.02
_BESIDE, _FAILURES_IF_FAR = ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)), 30
_EFFORT_OF_A_STEP, _EFFORT_OF_JUDGING_A_SLOT = 3e-4, 1e-5


class Draft(NamedTuple):
    """A grid, and how it stands."""

    grid: Grid
    verdict: Verdict
    cost: float
    """The verdict's cost, the surcharge on weak entries, and the price of all that has changed."""
    kept: int
    """How many of the first fill's decent entries it has."""


class Polisher:
    """Improves one fill of a problem, whose grid holds the locked letters.

    `problem.words` is the user's own list, and `editor` judges by it. If the fill breaks the
    problem's rules, to break fewer comes before any verdict.
    """

    def __init__(
        self,
        problem: FillProblem,
        fill: Grid,
        editor: Editor,
        run: Run,
        *,
        encoding: str = "auto",
        prices: Prices | None = None,
        usual_blocks: float = math.inf,
    ) -> None:
        self._usual_blocks = usual_blocks
        self._problem, self._first, self._editor, self._run = problem, fill, editor, run
        self._prices = prices or {}
        self._fixed = fixed_cells(problem, fill)
        entries = whole_entries(fill)
        # The constructor chose these, so to be unlisted is a weakness but breaks no rule.
        self._unlisted = {
            cells: word for cells, word in entries.items() if word not in problem.words
        }
        self._forbidden = self._forbidden_entries(fill)
        self.refiller = Refiller(
            problem,
            editor,
            choose(encoding, ENCODINGS),
            fixed=self._fixed,
            staying={c: word for c, word in entries.items() if (c, word) not in self._forbidden},
            bonuses={word: price for (_, word), price in self._prices.items()},
            seed=run.seed,
        )
        # The entries that have a price, and that the editor or their list thinks well of.
        self._decent = {
            (cells, word)
            for cells, word in self._prices
            if not self._fixed.issuperset(cells)
            and (editor.weakness(word).merit == Merit.SOUND or not surcharge(word, problem.words))
        }
        self.thrift = 0.0
        """A step must gain this much more for each decent entry that it loses."""
        self._failures: Counter[tuple[Cells, str]] = Counter()
        self.best = self.present = self.judged(fill)
        """Steps go on from the `present` draft. With `thrift` or `go_on_from`, it may cost more."""
        self.faults = self.faults_of(fill)
        """The ways in which the best grid breaks the problem's rules."""
        self._most_cost = math.inf if self.faults else self.best.verdict.cost

    def improvements(self, effort: float = EFFORT) -> Generator[Grid]:
        """Yield ever better grids, until the effort is spent or every blamed entry is left."""
        run = self._run.aside(effort=effort)
        with suppress(OutOfEffort):
            while culprit := self._next_culprit():
                self._run.tick()
                run.spend(_EFFORT_OF_A_STEP)
                if self._take_best_of(self._attempt(culprit, run), run):
                    yield self.best.grid

    def go_on_from(self, grid: Grid, changed: Set[Cell]) -> bool:
        """Take up another grid, which must keep the rules, and say whether it is the best so far.

        Its blocks may differ. Its entries away from the `changed` cells are tried last.
        """
        near = {(r + down, c + right) for r, c in changed for down, right in _BESIDE}
        far = (slot for slot in grid.slots if near.isdisjoint(slot.cells))
        self._failures = Counter({(s.cells, grid.entry(s)): _FAILURES_IF_FAR for s in far})
        return self._go_to(self.judged(grid), self.faults)

    def standing(self, draft: Draft) -> float:
        """The key by which a step compares drafts. The least is the best."""
        return draft.cost - self.thrift * draft.kept

    def kept_slots(self, grid: Grid) -> list[Cells]:
        """The slots in which a grid still has the first fill's decent entries."""
        return [entry[0] for entry in whole_entries(grid).items() if entry in self._decent]

    def forbidden_slots(self) -> list[str]:
        """The names of the slots of the first fill whose entries the rules forbid."""
        first = self._first
        return [s.name for s in first.slots if (s.cells, first.entry(s)) in self._forbidden]

    def problem_for(self, grid: Grid) -> FillProblem:
        """The problem as it would be with this grid's blocks, and with the unlisted entries."""
        problem = self._problem
        given = {s.cells: problem.rules.get(s.name, SlotRule()) for s in problem.grid.slots}
        free = set(grid.white_cells()) - self._fixed
        rules, chosen = {}, []
        for slot in slots_meeting(grid, free):
            rule = given.get(slot.cells, SlotRule())
            if slot.cells in self._unlisted and rule.words is None:
                rule = replace(rule, extra=[*rule.extra, self._unlisted[slot.cells]])
            if rule != SlotRule():
                rules[slot.name] = rule
            chosen.append(slot.name)
        locked = grid.with_cells(dict.fromkeys(free, EMPTY))
        return replace(problem, grid=locked, rules=rules, slots=chosen)

    def _next_culprit(self) -> Slot | None:
        """Choose the entry that has had the fewest attempts for the blame that it bears."""
        grid, blame = self.present.grid, dict(self.present.verdict.blame)
        for entry in self.present.verdict.weak:
            blame[entry.slot] += surcharge(entry.word, self._problem.words)
        for slot in grid.slots if self.faults else ():
            # A fault such as a missing letter is no entry's own, so any of them may have to go.
            is_forbidden = (slot.cells, grid.entry(slot)) in self._forbidden
            blame[slot] = blame.get(slot, 0) + (_BLAME_FOR_A_BROKEN_RULE if is_forbidden else 0.1)
        urgency = {}
        for slot, share in blame.items():
            failures = self._failures[slot.cells, grid.entry(slot)]
            has_hope = failures < _ROUNDS * len(_AREAS) * math.sqrt(share)
            if has_hope and not self._fixed.issuperset(slot.cells):
                urgency[slot] = math.sqrt(share) / (1 + failures)
        return max(urgency, key=urgency.__getitem__, default=None)

    def _attempt(self, culprit: Slot, run: Run) -> list[Grid]:
        """Take one step of some kind, and give the grids that it finds."""
        grid, refiller = self.present.grid, self.refiller
        if refiller.random.random() < _SHARE_OF_RESTORING and (lost := self._lost_slots()):
            size = refiller.random.choice(_AREAS[:3])
            return self._refills_round(refiller.random.choice(lost), size, run, must_go=False)
        entry = culprit.cells, grid.entry(culprit)
        failures = self._failures[entry]
        self._failures[entry] += 1
        return self._refills_round(culprit, _AREAS[failures % len(_AREAS)], run, must_go=True)

    def _lost_slots(self) -> list[Slot]:
        """The slots that had an entry with a price. A smaller change may give it back."""
        grid = self.present.grid
        entries = {cells: word for (cells, word), price in self._prices.items() if price}
        return [s for s in grid.slots if entries.get(s.cells, grid.entry(s)) != grid.entry(s)]

    def _refills_round(self, slot: Slot, size: int, run: Run, must_go: bool) -> list[Grid]:
        grid, refiller = self.present.grid, self.refiller
        centre = refiller.random.choice([cell for cell in slot.cells if cell not in self._fixed])
        area = refiller.area_near(grid, [centre], size)
        to_beat = sum(refiller.value(grid.entry(each)) for each in slots_meeting(grid, area))
        if self.faults:
            to_beat = -math.inf
        elif must_go:
            # An entry may cost more than its value says, by what it shares with other entries.
            shared = (each for each in self.present.verdict.objections if each.kind != "glue")
            to_beat -= sum(each.cost for each in shared if slot in each.slots)
        shunned = [grid.entry(slot)] if must_go else []
        return [refill.grid for refill in refiller.refills(grid, area, to_beat, run, shunned)]

    def _take_best_of(self, grids: list[Grid], run: Run) -> bool:
        """Go on from the best of these, if it is better, and say whether it is the best so far."""
        run.spend(_EFFORT_OF_JUDGING_A_SLOT * sum(len(grid.slots) for grid in grids))
        for draft in sorted(map(self.judged, grids), key=self.standing):
            is_cheaper = self.standing(draft) < self.standing(self.present) - _LEAST_GAIN
            is_bearable = draft.verdict.cost <= max(self._most_cost, self.present.verdict.cost)
            if (is_cheaper or self.faults) and is_bearable:
                faults = self.faults_of(draft.grid)
                if len(faults) < len(self.faults) or (is_cheaper and faults == self.faults):
                    return self._go_to(draft, faults)
        return False

    def _go_to(self, draft: Draft, faults: list[str]) -> bool:
        """Make a draft the present one, and say whether it is the best so far."""
        self.present = draft
        is_cheaper = draft.cost < self.best.cost - _LEAST_GAIN
        if faults != self.faults or (is_cheaper and draft.verdict.cost <= self._most_cost):
            self.best, self.faults = draft, faults
        return self.best is draft

    def judged(self, grid: Grid) -> Draft:
        verdict = verdict_on(self._problem, self._editor, grid)
        cost = verdict.cost + price_paid(self._prices, grid)
        cost += sum(surcharge(entry.word, self._problem.words) for entry in verdict.weak)
        kept = len(self.kept_slots(grid))
        cost += _PRICE_OF_REWRITING * max(0, _LEAST_SHARE_KEPT * len(self._decent) - kept)
        moved = set(grid.white_cells()).symmetric_difference(self._first.white_cells())
        cost += _PRICE_OF_AN_UNUSUAL_BLOCK * max(0, verdict.blocks - self._usual_blocks)
        return Draft(grid, verdict, cost + _PRICE_OF_A_BLOCK * len(moved), kept)

    def faults_of(self, grid: Grid) -> list[str]:
        return FillChecker(self.problem_for(grid)).faults(grid)

    def _forbidden_entries(self, fill: Grid) -> set[tuple[Cells, str]]:
        """The entries that the rules for their own slots forbid."""
        problem = self.problem_for(fill)
        checker = FillChecker(problem)
        return {
            (slot.cells, fill.entry(slot))
            for slot in fill.slots
            if slot.name in (problem.slots or ())
            and checker.word_fault(fill.entry(slot), problem.rules.get(slot.name, SlotRule()))
        }
