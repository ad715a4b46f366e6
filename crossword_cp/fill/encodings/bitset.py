"""The slots' tables as bitsets, propagated by a compiled search."""

import math
from collections.abc import Iterator
from itertools import count as counter

from crossword_cp.fill.improving import LEAST_GAIN, Task, improve
from crossword_cp.fill.mirror import halves
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.native.engine import Engine
from crossword_cp.solvers.run import Run

FIRST_RESTART = 200  # conflicts
RESTART_GROWTH = 1.1
GREED_BY_ATTEMPT = (3.0, 1.5, 0.7, 0.3, 0.0)
GREED_FOR_BEST = 5.0
CONFLICTS_PER_EFFORT = 150


def solutions(tables: SlotTables, run: Run) -> Iterator[Choice]:
    engine = encode(tables, run.seed)
    found = _find_first(engine, run)
    while found:
        yield engine.rows()
        found = engine.next_solution(run.tick)


def count(tables: SlotTables, run: Run) -> int:
    engine, total = encode(tables, run.seed), 0

    def report() -> None:
        run.count = total + multiplier * engine.solutions
        run.tick()

    for path, multiplier in halves(tables, engine) if _find_first(engine, run) else ():
        engine.follow(path)
        engine.count_the_rest(report)
        total += multiplier * engine.solutions
    return total


def improvements(task: Task, run: Run) -> Iterator[Choice | float]:
    return improve(task, run, _BranchAndBound)


class _BranchAndBound:
    def __init__(self, tables: SlotTables, run: Run) -> None:
        self._engine, self._run = encode(tables, run.seed + run.count), run
        self.bound = -math.inf if self._engine.exhausted else self._engine.best_total()
        self._engine.restart(GREED_FOR_BEST)

    @property
    def exhausted(self) -> bool:
        return self._engine.exhausted

    def better_than(self, total: float, effort: int) -> Choice | None:
        self._engine.require_total(total + LEAST_GAIN)
        found = self._engine.next_solution(self._run.tick, CONFLICTS_PER_EFFORT * effort)
        return self._engine.rows() if found else None


def encode(tables: SlotTables, seed: int) -> Engine:
    return Engine(
        alphabet=tables.alphabet,
        slots=[(slot.shelf, slot.allowed) for slot in tables.slots],
        crossings=[(at[0], at[1]) for at in tables.crossings.values() if len(at) == 2],
        distinct={tables.slots[group[0]].shelf for group in tables.rivals},
        seed=seed,
    )


def _find_first(engine: Engine, run: Run) -> bool:
    """Restart, ever less often and caring less for scores, until a fill is found.

    There is no restart after that, so the same walk goes on to meet every other fill once.
    """
    for attempt in counter():
        engine.restart(GREED_BY_ATTEMPT[min(attempt, len(GREED_BY_ATTEMPT) - 1)])
        if engine.next_solution(run.tick, int(FIRST_RESTART * RESTART_GROWTH**attempt)):
            return True
        if engine.exhausted:
            break
        run.note = f"{engine.conflicts:,} dead ends"
    return False
