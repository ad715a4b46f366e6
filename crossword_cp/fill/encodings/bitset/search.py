"""The slots' tables as bitsets, propagated by a compiled search."""

from collections.abc import Iterator

from crossword_cp.fill.abilities import Improvement, Probe, Task
from crossword_cp.fill.encodings.bitset.engine import Engine, Path
from crossword_cp.fill.encodings.bitset.model import Model
from crossword_cp.fill.encodings.bitset.parameters import Parameters, parameters_of
from crossword_cp.fill.encodings.bitset.restarts import find_first, has_solution
from crossword_cp.fill.encodings.bitset.statistics import Statistics
from crossword_cp.fill.encodings.bitset.transpose import halves
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.run import Run


def solutions(tables: SlotTables, run: Run) -> Iterator[Choice]:
    engine, charged = engine_for(tables, run), 0

    def report(statistics: Statistics) -> None:
        nonlocal charged
        work, charged = statistics.work - charged, statistics.work
        run.statistics.update(statistics._asdict())
        run.note = f"{statistics.conflicts:,} dead ends" if statistics.conflicts else ""
        run.spend(work / engine.parameters.work_per_effort)
        run.tick()

    if (first := find_first(engine, run.seed, report)) is None:
        return
    run.note = ""
    yield first
    # A search that meets the first fill first goes on among its neighbours, where fills are many.
    (engine.follow if run.wanted is None else engine.begin)(())
    engine.hint_phases(first)
    engine.next_solution(run.tick)
    while engine.next_solution(run.tick):
        yield engine.rows()


def count(tables: SlotTables, run: Run) -> int:
    engine, total, done = engine_for(tables, run), 0, 0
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


def improvements(task: Task, run: Run) -> Iterator[Improvement]:
    from crossword_cp.fill.encodings.bitset.maximiser import BitsetMaximiser
    from crossword_cp.fill.optimise.lns import improve

    def maximiser(tables: SlotTables, run: Run) -> BitsetMaximiser:
        return BitsetMaximiser(engine_for(tables, run), tables, run)

    return improve(task, run, maximiser)


def live_rows(tables: SlotTables, slot: int, run: Run) -> list[int]:
    return engine_for(tables, run).live_rows(slot)


def probe(tables: SlotTables, conflicts: int, run: Run) -> Probe:
    engine = engine_for(tables, run)
    is_refuted = not engine.next_solution(run.tick, conflicts) and engine.exhausted
    return Probe(is_refuted, engine.times_emptied())


def pausing_search(tables: SlotTables) -> Engine:
    return engine_for(tables, Run())


def counted_parts(tables: SlotTables) -> list[tuple[Path, int]]:
    return halves(tables, pausing_search(tables))


def engine_for(tables: SlotTables, run: Run) -> Engine:
    return Engine(model_of(tables, parameters_of(run)), run.seed)


def model_of(tables: SlotTables, parameters: Parameters) -> Model:
    return Model(
        alphabet=tables.alphabet,
        slots=[(slot.word_table, slot.allowed) for slot in tables.slots],
        crossings=[(at[0], at[1]) for at in tables.crossings.values() if len(at) == 2],
        distinct={tables.slots[group[0]].word_table for group in tables.all_different},
        parameters=parameters,
    )
