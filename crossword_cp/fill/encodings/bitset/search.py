"""The slots' tables as bitsets, propagated by a compiled search."""

import itertools
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator
from functools import partial
from operator import neg
from typing import TYPE_CHECKING

from crossword_cp.fill.abilities import Improvement, KeepProof, Probe, Sample, Task
from crossword_cp.fill.encodings.bitset.engine import Engine, Path, Statistics, Tick
from crossword_cp.fill.encodings.bitset.transpose import halves, transposition
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.run import Run

if TYPE_CHECKING:
    from crossword_cp.fill.encodings.bitset.beam import Portfolio


def solutions(
    tables: SlotTables, run: Run, keep_proof: KeepProof | None = None
) -> Generator[Choice]:
    engine = Engine(tables, run, proving=keep_proof is not None)
    charged, of_others = 0, Statistics()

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

    def tick(done: float, portion: float) -> None:
        record()
        if run.wanted is None:
            run.progress.share = done + portion * (1 - engine.share_left())
        run.tick()

    try:
        if (first := _find_first(engine, run.seed, report)) is not None:
            run.progress.note = ""
            record()
            yield first
            yield from _the_others(tables, engine, first, run.wanted is None, tick)
        if keep_proof:
            keep_proof(engine.steps())
    finally:
        record()


def _find_first(
    engine: Engine, seed: int, report: Callable[[Statistics], None]
) -> list[int] | None:
    """Return the rows of a solution, or None once the complete search has shown there is none.

    Score-restricted probes come first. Then geometric restarts take turns with beams.
    """
    parameters, restarts = engine.parameters, 0
    portfolio: Portfolio | None = None

    def tick() -> None:
        others = portfolio.statistics if portfolio else Statistics()
        report(engine.statistics.plus(others)._replace(restarts=restarts))

    for share, conflicts in parameters.probes:
        if ends := _ends_of_best_rows(engine, share):
            engine.begin(ends=ends)
            engine.restart(parameters.probe_inverse_temperature)
            if engine.next_solution(tick, conflicts):
                return engine.rows()
    engine.begin()
    for restarts in _undecided_restarts(engine, tick):
        if portfolio is None and restarts >= parameters.restarts_before_beams:
            from crossword_cp.fill.encodings.bitset import beam

            portfolio = beam.Portfolio(engine.model, seed)
        # A short search's estimate of what it has left says little.
        is_near_proof = (
            restarts >= parameters.restarts_before_proof
            and engine.share_left() < parameters.left_near_proof
        )
        while portfolio and portfolio.is_due(engine.work, is_near_proof):
            if (rows := portfolio.search(tick)) is not None:
                return rows
    return engine.rows() if engine.solutions else None


def _undecided_restarts(engine: Engine, tick: Tick) -> Iterator[int]:
    """Restart until the problem is settled. After each that fails, yield how many have."""
    parameters = engine.parameters
    schedule = parameters.restart_inverse_temperatures
    conflicts = parameters.first_restart
    for restart in itertools.count():
        engine.restart(schedule[min(restart, len(schedule) - 1)])
        if engine.next_solution(tick, int(conflicts)) or engine.exhausted:
            return
        is_early = restart < parameters.quick_restarts
        conflicts *= parameters.restart_growth if is_early else parameters.late_restart_growth
        yield restart + 1


def _ends_of_best_rows(engine: Engine, share: float) -> list[tuple[int, int]]:
    """Return where each slot's best rows end. A slot that is already narrowed keeps them all."""
    ends = []
    for slot, (scores, rows) in enumerate(zip(engine.model.scores, engine.sizes, strict=True)):
        if 2 * rows > len(scores):
            end = bisect_right(scores, -scores[int(share * len(scores))], key=neg)
            if end < len(scores):
                ends.append((slot, end))
    return ends


def _the_others(
    tables: SlotTables,
    engine: Engine,
    first: Choice,
    are_all_wanted: bool,
    report: Callable[[float, float], None],
) -> Iterator[Choice]:
    """Yield every fill but the first. The search starts at that one, since fills lie together.

    `report` is told the share of the search in the parts that are done, and in the current part.
    """
    # A proof has no step that stands for a transposed search.
    mirror = transposition(tables) if are_all_wanted and engine.proof_log is None else None
    start, parts = mirror.halves_from(first, engine) if mirror else (first, [((), 1)])
    done, weights = 0, sum(multiplier for _, multiplier in parts)
    for number, (path, multiplier) in enumerate(parts):
        tick = partial(report, done / weights, multiplier / weights)
        done += multiplier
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


def count(tables: SlotTables, run: Run, keep_proof: KeepProof | None = None) -> int:
    """Count by a search that the sizes of the slots lead, which is quickest in an open grid.

    Restarts are quicker to find a corner that has no fill, so until a fill is known it takes turns
    with a second engine, the *scout*, which restarts.
    """
    engine, scout = (Engine(tables, run, proving=keep_proof is not None) for _ in range(2))
    parameters = engine.parameters

    def tick() -> None:
        run.progress.statistics.update(engine.statistics.plus(scout.statistics)._asdict())
        run.tick()

    def finish(finisher: Engine, total: int) -> int:
        run.progress.statistics.update(engine.statistics.plus(scout.statistics)._asdict())
        if keep_proof:
            keep_proof(finisher.steps())
        return total

    restarts = _undecided_restarts(scout, tick)

    def is_refuted_within(work: float) -> bool:
        while scout.work < work and next(restarts, None):
            pass
        return scout.exhausted and not scout.solutions

    if is_refuted_within(scout.work + parameters.head_start_of_restarts):
        return finish(scout, 0)
    parts: list[tuple[Path, int]] = [((), 1)] if keep_proof else halves(tables, engine)
    total, done, weights = 0, 0, sum(multiplier for _, multiplier in parts)
    for path, multiplier in parts:
        engine.follow(path)
        while not engine.exhausted:
            run.progress.count = so_far = total + multiplier * engine.solutions
            run.progress.share = share = (done + multiplier * (1 - engine.share_left())) / weights
            tick()
            expected_work = engine.work / max(share, parameters.least_share_counted)
            if not so_far and is_refuted_within(parameters.restart_share * expected_work):
                return finish(scout, 0)
            engine.count_within(parameters.work_between_ticks)
        total, done = total + multiplier * engine.solutions, done + multiplier
    return finish(engine, total)


def samples(tables: SlotTables, run: Run) -> Iterator[Sample]:
    from crossword_cp.fill.encodings.bitset import sampling

    return sampling.samples(tables, run)


def improvements(task: Task, run: Run) -> Iterator[Improvement]:
    from crossword_cp.fill.encodings.bitset.maximiser import BitsetMaximiser
    from crossword_cp.fill.optimise.lns import improve

    return improve(task, run, BitsetMaximiser)


def climb(tables: SlotTables, total: float, run: Run) -> Iterator[Choice]:
    from crossword_cp.fill.encodings.bitset.climbing import climb

    return climb(tables, total, run)


def live_rows(tables: SlotTables, slot: int, run: Run) -> list[int]:
    return Engine(tables, run).live_rows(slot)


def probe(tables: SlotTables, conflicts: int, run: Run) -> Probe:
    engine = Engine(tables, run)
    is_refuted = not engine.next_solution(run.tick, conflicts) and engine.exhausted
    return Probe(is_refuted, engine.times_emptied())


def pausing_search(tables: SlotTables, proving: bool = False) -> Engine:
    return Engine(tables, Run(), proving)


def counted_parts(tables: SlotTables) -> list[tuple[Path, int]]:
    return halves(tables, pausing_search(tables))
