"""Raise a fill's score on several jobs.

One search runs undisturbed, as a single job would, since a proof needs all of its time in one
piece. The other jobs take turns from the best fill so far, each with a new seed.
"""

from collections.abc import Generator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import count
from queue import SimpleQueue
from typing import NamedTuple

from crossword_cp.fill.abilities import Better, Bound, Improvement, Task
from crossword_cp.fill.optimise.lns import LEAST_GAIN
from crossword_cp.fill.tables import Choice
from crossword_cp.parallel import head_start
from crossword_cp.parallel.choose_pool import open_pool
from crossword_cp.parallel.pool import Pool, Threads
from crossword_cp.parallel.race import SEED_STRIDE
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import OutOfTime, Run

_SHORTEST_TURN, _SHORTEST_TURN_WITH_A_SOLVER, _LONGEST_TURN = 1.0, 4.0, 30.0
_SECONDS_TO_HAND_IN = 0.5
_SECONDS_BETWEEN_LOOKS = 0.02


class _Turn(NamedTuple):
    best: Choice
    is_optimal: bool


def improvements(encoding: Encoding, task: Task, run: Run) -> Generator[Improvement]:
    """Yield bounds and ever better fills, as an encoding does, until the last is proved best."""
    news: SimpleQueue[Improvement] = SimpleQueue()
    seeds = count(run.seed + SEED_STRIDE, SEED_STRIDE)
    best, started, total = task.start, run.seconds, task.tables.total
    shortest = _SHORTEST_TURN_WITH_A_SOLVER if encoding.isolated else _SHORTEST_TURN
    with ExitStack() as stack:
        # Tables cache what they work out, which must not happen while they are being pickled.
        own = task._replace(tables=replace(task.tables))
        steady = stack.enter_context(closing(Threads((encoding, own), 1)))
        steady.submit(_steadily, run.seed, news)
        others: Pool | None = None
        is_short_of_memory = False
        while True:
            is_proved = bool(steady.results(wait=_SECONDS_BETWEEN_LOOKS))
            turns: list[_Turn] = []
            try:
                turns = others.results() if others else []
            except MemoryError:
                # There may still be room for the undisturbed search.
                is_short_of_memory = True
            arrived = [news.get() for _ in range(news.qsize())]
            for item in arrived + [Better(turn.best) for turn in turns]:
                if isinstance(item, Bound):
                    yield item
                elif total(item.choice) > total(best) + LEAST_GAIN:
                    best = item.choice
                    yield item
            if is_proved or any(turn.is_optimal for turn in turns):
                return
            run.tick()
            spent = run.seconds - started
            is_too_late = run.remaining < 2 * _SECONDS_TO_HAND_IN
            if spent < head_start.SECONDS or is_too_late or is_short_of_memory:
                continue
            if not others:
                others = stack.enter_context(closing(open_pool((encoding, task), run, encoding)))
            seconds = min(max(spent / 8, shortest), _LONGEST_TURN)
            while others.has_spare_job:
                in_time = min(seconds, run.remaining - _SECONDS_TO_HAND_IN)
                others.submit(_turn, best, next(seeds), in_time)


def _steadily(
    shared: tuple[Encoding, Task], seed: int, news: SimpleQueue[Improvement], run: Run
) -> None:
    encoding, task = shared
    for item in encoding.call("improvements", task, replace(run, seed=seed)):
        news.put(item)


def _turn(
    shared: tuple[Encoding, Task], best: Choice, seed: int, seconds: float, run: Run
) -> _Turn:
    encoding, task = shared
    turn = replace(run.aside(seconds, wanted=None), seed=seed)
    with suppress(OutOfTime):
        for item in encoding.call("improvements", task._replace(start=best), turn):
            best = item.choice if isinstance(item, Better) else best
        return _Turn(best, is_optimal=True)
    return _Turn(best, is_optimal=False)
