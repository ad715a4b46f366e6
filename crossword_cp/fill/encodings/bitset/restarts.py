"""Find one solution quickly, and a well-scored one where that is cheap; or prove there is none.

Score-restricted probes come first. Then geometric restarts take turns with a portfolio of beams.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import count
from operator import neg
from typing import TYPE_CHECKING

from crossword_cp.fill.encodings.bitset.engine import Engine, Statistics, Tick

if TYPE_CHECKING:
    from crossword_cp.fill.encodings.bitset.portfolio import Portfolio

Report = Callable[[Statistics], None]
"""Called every few milliseconds. It may raise to stop the search."""


def find_first(engine: Engine, seed: int, report: Report) -> list[int] | None:
    """Return the rows of a solution, or None once the complete search has shown there is none."""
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
            from crossword_cp.fill.encodings.bitset import portfolio as beams

            portfolio = beams.Portfolio(engine.model, seed)
        # A short search's estimate of what it has left says little.
        is_near_proof = (
            restarts >= parameters.restarts_before_proof
            and engine.share_left() < parameters.left_near_proof
        )
        while portfolio and portfolio.is_due(engine.work, is_near_proof):
            if (rows := portfolio.search(tick)) is not None:
                return rows
    return engine.rows() if engine.solutions else None


def has_solution(engine: Engine, tick: Tick) -> bool:
    """Decide by complete search alone, for a caller that must go through everything anyway."""
    for _ in _undecided_restarts(engine, tick):
        pass
    return engine.solutions > 0


def _undecided_restarts(engine: Engine, tick: Tick) -> Iterator[int]:
    """Restart until the problem is settled. After each that fails, yield how many have."""
    parameters = engine.parameters
    schedule = parameters.restart_inverse_temperatures
    conflicts = parameters.first_restart
    for restart in count():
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
