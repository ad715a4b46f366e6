"""Race other seeds against a lone search for a first solution."""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from crossword_cp.parallel.cubes import SearchSpace
from crossword_cp.solvers.run import OutOfTime, Run

SEED_STRIDE = 1_000_003
"""Searches add small numbers to their seeds, so the jobs' seeds lie far apart."""
_SHORTEST_ATTEMPT, _LONGEST_ATTEMPT = 30.0, 600.0


class _Attempt(NamedTuple):
    found: list[Any]
    are_all: bool


class Race:
    """Other jobs that search the whole problem with other seeds, until any has a solution."""

    def __init__(self, space: SearchSpace, run: Run, given: set[Any]) -> None:
        self._space, self._run = space, run
        self._seeds = count(run.seed + SEED_STRIDE, SEED_STRIDE)
        self._winner = _Attempt([], are_all=False)
        self._pool = None if given else space.pool(run)

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.close()

    def have_overtaken(self, found_alone: int) -> bool:
        """Keep the other jobs busy, and say whether one has settled the problem first."""
        run, pool = self._run, self._pool
        if found_alone or not pool:
            self.close()
            return False
        try:
            for attempt in pool.results():
                if attempt.found or attempt.are_all:
                    self._winner = attempt
                    return True
            while pool.has_spare_job:
                seconds = min(max(run.seconds, _SHORTEST_ATTEMPT), _LONGEST_ATTEMPT)
                pool.submit(_attempt, next(self._seeds), run.wanted, seconds)
        except MemoryError:
            # There may still be room for the lone search.
            self.close()
        return False

    def solutions(self) -> Generator[Any]:
        yield from self._winner.found
        self.close()
        if not self._winner.are_all:
            with closing(self._space.solutions((), self._run.aside(wanted=None))) as others:
                yield from (each for each in others if each not in self._winner.found)


def _attempt(space: SearchSpace, seed: int, wanted: int, seconds: float, run: Run) -> _Attempt:
    """Search with one seed. A second solution only tests uniqueness, so it gets less time."""
    run = replace(run, seed=seed, wanted=wanted, timeout=run.seconds + seconds)
    found = []
    with suppress(OutOfTime), closing(space.solutions((), run)) as solutions:
        for solution in solutions:
            found.append(solution)
            if len(found) == wanted:
                break
            run.stop_within(min(run.seconds, 1.0))
        else:
            return _Attempt(found, are_all=True)
    return _Attempt(found, are_all=False)
