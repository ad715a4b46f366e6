"""Find one solution quickly, and a well-scored one where that is cheap; or prove there is none."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import count
from operator import neg
from typing import TYPE_CHECKING

from crossword_cp.native.engine import Engine, Tick

if TYPE_CHECKING:
    from crossword_cp.native.gambling import Gambler

Report = Callable[[int], None]
"""Told the dead ends met so far, every few milliseconds. It may raise to stop the search."""

# The best-scored share of each table that a first attempt may use, and its conflicts.
_FUSSY_ATTEMPTS = ((0.25, 80), (0.5, 150), (0.5, 150), (0.7, 150))
_FUSSY_GREED = 3.0
_GREED_BY_RESTART = (3.0, 1.5, 0.7, 0.3, 0.0)
_FIRST_RESTART, _RESTART_GROWTH = 200, 1.2
_RESTARTS_BEFORE_GAMBLING = 3


def find_first(engine: Engine, seed: int, report: Report) -> list[int] | None:
    """Complete search takes turns with gambles. Only the former can answer None."""
    gambler: Gambler | None = None

    def tick() -> None:
        report(engine.conflicts + (gambler.conflicts if gambler else 0))

    for share, conflicts in _FUSSY_ATTEMPTS:
        if ends := _ends_of_best_rows(engine, share):
            engine.begin(ends=ends)
            engine.restart(_FUSSY_GREED)
            if engine.next_solution(tick, conflicts):
                return engine.rows()
    engine.begin()
    for restart in count():
        if _walk_again(engine, restart, tick):
            return engine.rows()
        if engine.exhausted:
            break
        if gambler is None and restart >= _RESTARTS_BEFORE_GAMBLING - 1:
            from crossword_cp.native import gambling

            gambler = gambling.Gambler(engine.model, seed)
        while gambler and gambler.is_due(engine.work):
            if (rows := gambler.gamble(tick)) is not None:
                return rows
    return None


def has_solution(engine: Engine, tick: Tick) -> bool:
    """By complete search alone, for a caller that has to walk over everything in any case."""
    for restart in count():
        if _walk_again(engine, restart, tick):
            return True
        if engine.exhausted:
            break
    return False


def _walk_again(engine: Engine, restart: int, tick: Tick) -> bool:
    engine.restart(_GREED_BY_RESTART[min(restart, len(_GREED_BY_RESTART) - 1)])
    return engine.next_solution(tick, int(_FIRST_RESTART * _RESTART_GROWTH**restart))


def _ends_of_best_rows(engine: Engine, share: float) -> list[tuple[int, int]]:
    """Slots that something has already narrowed need all the rows that they have."""
    ends = []
    for slot, (scores, rows) in enumerate(zip(engine.model.scores, engine.sizes, strict=True)):
        if 2 * rows > len(scores):
            end = bisect_right(scores, -scores[int(share * len(scores))], key=neg)
            if end < len(scores):
                ends.append((slot, end))
    return ends
