"""A brief search for high totals in one area of a grid, by the compiled kernels.

Branch and bound settles a small area at once. If it does not, a beam takes over, since it finds
solutions that are too rare for a depth-first search to meet.
"""

from collections.abc import Iterator
from random import Random

from crossword_cp.fill.encodings.bitset.beam import Beam, FailureCounts
from crossword_cp.fill.encodings.bitset.engine import Engine
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.run import Run

_LEAST_GAIN = 0.01


def climb(tables: SlotTables, total: float, run: Run) -> Iterator[Choice]:
    """Yield ever better solutions that score more than `total`. It proves nothing."""
    engine, charged = Engine(tables, run), 0
    parameters = engine.parameters
    beam: Beam | None = None

    def tick() -> None:
        nonlocal charged
        done = engine.work + (beam.work if beam else 0)
        work, charged = done - charged, done
        run.spend(work / parameters.work_per_effort)
        run.tick()

    # The model divides an inverse temperature by the spread of its scores.
    spread = max(table.spread for table in engine.model.tables) or 1.0
    inverse_temperature = Random(run.seed).choice(parameters.climbing_weights) * spread
    engine.restart(inverse_temperature)
    engine.require_total(total + _LEAST_GAIN)
    while engine.next_solution(tick, parameters.conflicts_before_a_beam - engine.conflicts):
        total = tables.total(rows := engine.rows())
        yield rows
        engine.require_total(total + _LEAST_GAIN)
    if not engine.exhausted:
        failures = FailureCounts(engine.model, run.seed)
        beam = Beam(engine.model, failures, inverse_temperature, parameters.scoring_threshold, tick)
        for rows in beam.solutions(parameters.climbing_width, tick):
            if tables.total(rows) >= total + _LEAST_GAIN:
                total = tables.total(rows)
                yield rows
    tick()
