"""The slots' tables as bitsets, propagated by a compiled search."""

from collections.abc import Iterator

from crossword_cp.fill.improving import Task, improve
from crossword_cp.fill.mirror import halves
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.native.engine import Engine
from crossword_cp.native.first_solution import find_first, has_solution
from crossword_cp.native.model import Model
from crossword_cp.solvers.run import Run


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
    from crossword_cp.fill.encodings.bitset_maximiser import BitsetMaximiser

    def maximiser(tables: SlotTables, run: Run) -> BitsetMaximiser:
        return BitsetMaximiser(encode(tables, run.seed), tables, run)

    return improve(task, run, maximiser)


def encode(tables: SlotTables, seed: int) -> Engine:
    model = Model(
        alphabet=tables.alphabet,
        slots=[(slot.shelf, slot.allowed) for slot in tables.slots],
        crossings=[(at[0], at[1]) for at in tables.crossings.values() if len(at) == 2],
        distinct={tables.slots[group[0]].shelf for group in tables.rivals},
    )
    return Engine(model, seed)
