"""The slots' tables as bitsets, propagated by a compiled search."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property

from crossword_cp.fill.improving import LEAST_GAIN, Task, improve
from crossword_cp.fill.mirror import halves
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.native.engine import Engine
from crossword_cp.native.first_solution import find_first, has_solution
from crossword_cp.native.guide import Guide
from crossword_cp.native.model import Model
from crossword_cp.solvers.run import Run

GREED_FOR_BEST, CUT_FOR_BEST = 6.0, 0.25
CONFLICTS_PER_EFFORT = 150


def solutions(tables: SlotTables, run: Run) -> Iterator[Choice]:
    engine = encode(tables, run.seed)

    def report(dead_ends: int) -> None:
        run.note = f"{dead_ends:,} dead ends" if dead_ends else ""
        run.tick()

    if (first := find_first(engine, run.seed, report)) is None:
        return
    run.note = ""
    yield first
    # A new walk that meets the first fill first goes on among its neighbours, where fills are many.
    (engine.follow if run.wanted is None else engine.begin)(())
    engine.aim_at(first)
    engine.next_solution(run.tick)
    while engine.next_solution(run.tick):
        yield engine.rows()


def count(tables: SlotTables, run: Run) -> int:
    engine, total, done = encode(tables, run.seed), 0, 0
    parts = halves(tables, engine) if has_solution(engine, run.tick) else []
    weights = sum(multiplier for _, multiplier in parts)

    def report() -> None:
        run.count = total + multiplier * engine.solutions
        run.share = (done + multiplier * (1 - engine.share_left())) / weights
        run.tick()

    for path, multiplier in parts:
        engine.follow(path)
        engine.count_the_rest(report)
        total, done = total + multiplier * engine.solutions, done + multiplier
    return total


def improvements(task: Task, run: Run) -> Iterator[Choice | float]:
    return improve(task, run, _BranchAndBound)


class _Walk:
    def __init__(self, engine: Engine, run: Run) -> None:
        self._engine, self._run = engine, run

    @property
    def exhausted(self) -> bool:
        return self._engine.exhausted

    def better_than(self, total: float, effort: int) -> Choice | None:
        # Among huge scores, a smaller gain would be lost in the rounding of their sum.
        gain = max(LEAST_GAIN, len(self._engine.sizes) * math.ulp(total))
        self._engine.require_total(total + gain)
        found = self._engine.next_solution(self._run.tick, CONFLICTS_PER_EFFORT * effort)
        return self._engine.rows() if found else None


class _BranchAndBound(_Walk):
    def __init__(self, tables: SlotTables, run: Run) -> None:
        super().__init__(encode(tables, run.seed), run)
        self.bound = -math.inf if self._engine.exhausted else self._engine.best_total()
        self._engine.restart(GREED_FOR_BEST)

    def part(self, choice: Choice, region: Collection[int]) -> _Walk:
        kept = set(range(len(choice))).difference(region)
        self._guided.begin_with_rows((slot, choice[slot]) for slot in sorted(kept))
        self._guided.shake()
        return _Walk(self._guided, self._run)

    @cached_property
    def _guided(self) -> Engine:
        guide = Guide(self._engine.model, GREED_FOR_BEST, CUT_FOR_BEST, self._run.tick)
        engine = Engine(self._engine.model, self._run.seed, guide)
        engine.weigh(GREED_FOR_BEST)
        return engine


def encode(tables: SlotTables, seed: int) -> Engine:
    model = Model(
        alphabet=tables.alphabet,
        slots=[(slot.shelf, slot.allowed) for slot in tables.slots],
        crossings=[(at[0], at[1]) for at in tables.crossings.values() if len(at) == 2],
        distinct={tables.slots[group[0]].shelf for group in tables.rivals},
    )
    return Engine(model, seed)
