"""The slots' tables as bitsets, propagated by a compiled search."""

from collections.abc import Iterator

from crossword_cp.fill.abilities import Improvement, Probe, Task
from crossword_cp.fill.encodings.bitset.engine import Engine, Path, Statistics, Tick
from crossword_cp.fill.encodings.bitset.model import Model
from crossword_cp.fill.encodings.bitset.parameters import Parameters, parameters_of
from crossword_cp.fill.encodings.bitset.restarts import find_first, has_solution
from crossword_cp.fill.encodings.bitset.transpose import halves, transposition
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.run import Run


def solutions(tables: SlotTables, run: Run) -> Iterator[Choice]:
    engine, charged, of_others = engine_for(tables, run), 0, Statistics()

    def report(statistics: Statistics) -> None:
        nonlocal charged, of_others
        of_others = statistics.minus(engine.statistics)
        work = statistics.work - charged
        charged = statistics.work
        run.progress.statistics.update(statistics._asdict())
        run.progress.note = f"{statistics.conflicts:,} dead ends" if statistics.conflicts else ""
        run.spend(work / engine.parameters.work_per_effort)
        run.tick()

    def record() -> None:
        run.progress.statistics.update(engine.statistics.plus(of_others)._asdict())

    def tick() -> None:
        record()
        run.tick()

    try:
        if (first := find_first(engine, run.seed, report)) is not None:
            run.progress.note = ""
            record()
            yield first
            yield from _the_others(tables, engine, first, run.wanted is None, tick)
    finally:
        record()


def _the_others(
    tables: SlotTables, engine: Engine, first: Choice, are_all_wanted: bool, tick: Tick
) -> Iterator[Choice]:
    """Yield every fill but the first. The search starts at that one, since fills lie together."""
    mirror = transposition(tables) if are_all_wanted else None
    start, parts = mirror.halves_from(first, engine) if mirror else (first, [((), 1)])
    for number, (path, multiplier) in enumerate(parts):
        if are_all_wanted:
            engine.follow(path)
        else:
            engine.begin(path)
        if number == 0:
            engine.hint_phases(start)
            engine.next_solution(tick)
        if mirror is None or multiplier == 1:
            yield from engine.the_rest(tick)
            continue
        if number == 0:
            yield mirror.image(first)
        for choice in engine.the_rest(tick):
            yield choice
            yield mirror.image(choice)


def count(tables: SlotTables, run: Run) -> int:
    engine, total, done = engine_for(tables, run), 0, 0

    def tick() -> None:
        run.progress.statistics.update(engine.statistics._asdict())
        run.tick()

    def report() -> None:
        run.progress.count = total + multiplier * engine.solutions
        run.progress.share = (done + multiplier * (1 - engine.share_left())) / weights
        tick()

    parts = halves(tables, engine) if has_solution(engine, tick) else []
    weights = sum(multiplier for _, multiplier in parts)
    for path, multiplier in parts:
        engine.follow(path)
        engine.count_the_rest(report)
        total, done = total + multiplier * engine.solutions, done + multiplier
    run.progress.statistics.update(engine.statistics._asdict())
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
