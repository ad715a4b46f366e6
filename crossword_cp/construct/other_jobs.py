"""Let other cores, or a cluster, design with other seeds while this process goes on."""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count

from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.improving import SCORE_BIAS, GridImprover
from crossword_cp.parallel import head_start
from crossword_cp.parallel.choose_pool import open_pool
from crossword_cp.parallel.pool import Pool
from crossword_cp.parallel.race import SEED_STRIDE
from crossword_cp.solvers.run import OutOfTime, Run

_LONGEST_TURN, _SHORTEST_TURN_AT_BEST, _SECONDS_TO_HAND_IN = 120.0, 4.0, 0.7


class OtherJobs:
    def __init__(self, problem: DesignProblem, run: Run, are_improving: bool) -> None:
        self._problem, self._run, self._are_improving = problem, run, are_improving
        self._seeds = count(run.seed + SEED_STRIDE, SEED_STRIDE)
        self._pool: Pool | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def grids(self, earlier: list[DesignedGrid]) -> Generator[DesignedGrid]:
        """Yield the grids that have come in, and set idle jobs to beat, or to avoid, `earlier`."""
        run = self._run
        if not run.is_spread or run.seconds < head_start.SECONDS:
            return
        pool = self._pool = self._pool or open_pool(self._problem, run)
        yield from filter(None, pool.results())
        if self._are_improving:
            task, turn = _improve, max(run.seconds / 4, _SHORTEST_TURN_AT_BEST)
        else:
            task, turn = _design, _LONGEST_TURN
        seconds = min(turn, run.remaining - 2 * _SECONDS_TO_HAND_IN)
        while seconds > 0 and pool.busy < pool.width - (0 if run.cluster else 1):
            pool.submit(task, next(self._seeds), seconds, list(earlier))


def _design(
    problem: DesignProblem, seed: int, seconds: float, earlier: list[DesignedGrid], run: Run
) -> DesignedGrid | None:
    run = replace(run, seed=seed, timeout=run.seconds + seconds)
    with closing(Designer(problem, run)) as designer, suppress(OutOfTime, Exhausted):
        for designed in earlier:
            designer.accept(designed)
        while not (new := designer.step()):
            run.tick()
        return new
    return designer.release()


def _improve(
    problem: DesignProblem, seed: int, seconds: float, earlier: list[DesignedGrid], run: Run
) -> DesignedGrid | None:
    run = replace(run, seed=seed, timeout=run.seconds + seconds)
    with closing(Designer(problem, run, SCORE_BIAS)) as designer:
        improver = GridImprover(designer, run)
        with suppress(OutOfTime, Exhausted):
            for designed in earlier:
                improver.offer(designed)
            while True:
                improver.step()
                run.tick()
    return improver.best
