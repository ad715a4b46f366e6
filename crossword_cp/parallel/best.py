"""Raise a fill's score on several jobs.

One search runs undisturbed, as a single job would, since a proof needs all of its time in one
piece. The other jobs take turns from the best fill so far, each with a new seed.
"""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import count
from queue import SimpleQueue
from typing import NamedTuple

from crossword_cp.fill.improving import LEAST_GAIN, Task
from crossword_cp.fill.tables import Choice
from crossword_cp.parallel import head_start
from crossword_cp.parallel.pool import Pool, Threads, open_pool
from crossword_cp.parallel.race import SEED_STRIDE
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import OutOfTime, Run

_SHORTEST_TURN, _SHORTEST_TURN_WITH_A_SOLVER, _LONGEST_TURN = 1.0, 4.0, 30.0
_SECONDS_TO_HAND_IN = 0.5
_SECONDS_BETWEEN_LOOKS = 0.02


class _Turn(NamedTuple):
    best: Choice
    is_optimal: bool


def improvements(encoding: Encoding, task: Task, run: Run) -> Generator[Choice | float]:
    """As an encoding's own: bounds and ever better fills, ending once the last is proved best."""
    news: SimpleQueue[Choice | float] = SimpleQueue()
    seeds = count(run.seed + SEED_STRIDE, SEED_STRIDE)
    best, started, total = task.start, run.seconds, task.tables.total
    shortest = _SHORTEST_TURN_WITH_A_SOLVER if encoding.isolated else _SHORTEST_TURN
    with ExitStack() as stack:
        steady = stack.enter_context(closing(Threads((encoding, task), 1)))
        steady.submit(_steadily, run.seed, news)
        others: Pool | None = None
        while True:
            is_proved = bool(steady.results(wait=_SECONDS_BETWEEN_LOOKS))
            turns: list[_Turn] = others.results() if others else []
            for item in [*(news.get() for _ in range(news.qsize())), *(t.best for t in turns)]:
                if isinstance(item, float | int):
                    yield item
                elif total(item) > total(best) + LEAST_GAIN:
                    yield (best := item)
            if is_proved or any(turn.is_optimal for turn in turns):
                return
            run.tick()
            spent = run.seconds - started
            if spent < head_start.SECONDS or run.remaining < 2 * _SECONDS_TO_HAND_IN:
                continue
            if not others:
                others = stack.enter_context(closing(open_pool((encoding, task), run, True)))
            turn = _turn if run.cluster or encoding.isolated else _turn_in_a_child
            seconds = min(max(spent / 8, shortest), _LONGEST_TURN)
            while others.busy < others.width - (0 if run.cluster else 1):
                in_time = min(seconds, run.remaining - _SECONDS_TO_HAND_IN)
                others.submit(turn, best, next(seeds), in_time)


def _steadily(
    shared: tuple[Encoding, Task], seed: int, news: SimpleQueue[Choice | float], run: Run
) -> None:
    encoding, task = shared
    run.seed = seed
    for item in encoding.call("improvements", task, run):
        news.put(item)


def _turn(
    shared: tuple[Encoding, Task], best: Choice, seed: int, seconds: float, run: Run
) -> _Turn:
    encoding, task = shared
    brief = replace(run.aside(seconds, wanted=None), seed=seed)
    with suppress(OutOfTime, MemoryError):
        for item in encoding.call("improvements", replace(task, start=best), brief):
            best = best if isinstance(item, float | int) else item
        return _Turn(best, is_optimal=True)
    return _Turn(best, is_optimal=False)


def _turn_in_a_child(
    shared: tuple[Encoding, Task], best: Choice, seed: int, seconds: float, run: Run
) -> _Turn:
    """Much of the work between regions is Python, which threads would have to take turns at."""
    from crossword_cp.solvers.isolation import isolated

    turn = _Turn(best, is_optimal=False)
    with suppress(MemoryError):
        (turn,) = isolated(_one_turn, (shared, best, seed, seconds), run)
    return turn


def _one_turn(
    shared: tuple[Encoding, Task], best: Choice, seed: int, seconds: float, run: Run
) -> Iterator[_Turn]:
    yield _turn(shared, best, seed, seconds, run)
