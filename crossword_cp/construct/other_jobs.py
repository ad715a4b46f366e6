"""Let other cores, or a cluster, design with other seeds while this process goes on."""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count

from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.filling import Brief, Made
from crossword_cp.construct.improving import PULL, Improver
from crossword_cp.parallel import head_start
from crossword_cp.parallel.choose_pool import open_pool
from crossword_cp.parallel.pool import Pool
from crossword_cp.parallel.race import SEED_STRIDE
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import OutOfTime, Run

_DESIGNING = Encoding("annealing", __name__)
_LONGEST_TURN, _SHORTEST_TURN_AT_BEST, _SECONDS_TO_HAND_IN = 120.0, 4.0, 0.7


class OtherJobs:
    def __init__(self, brief: Brief, run: Run, are_improving: bool) -> None:
        self._brief, self._run, self._are_improving = brief, run, are_improving
        self._seeds = count(run.seed + SEED_STRIDE, SEED_STRIDE)
        self._pool: Pool | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def grids(self, earlier: list[Made]) -> Generator[Made]:
        """What has come in since last time. Idle jobs set out to beat, or to avoid, `earlier`."""
        run = self._run
        if not run.is_spread or run.seconds < head_start.SECONDS:
            return
        pool = self._pool = self._pool or open_pool(self._brief, run, _DESIGNING)
        yield from filter(None, pool.results())
        turn = (
            max(run.seconds / 4, _SHORTEST_TURN_AT_BEST) if self._are_improving else _LONGEST_TURN
        )
        seconds = min(turn, run.remaining - 2 * _SECONDS_TO_HAND_IN)
        while seconds > 0 and pool.busy < pool.width - (0 if run.cluster else 1):
            pool.submit(_turn, next(self._seeds), seconds, list(earlier), self._are_improving)


def _turn(
    brief: Brief, seed: int, seconds: float, earlier: list[Made], is_improving: bool, run: Run
) -> Made | None:
    run = replace(run, seed=seed, timeout=run.seconds + seconds)
    with closing(Designer(brief, run, PULL * is_improving)) as designer:
        improver = Improver(designer, run)
        with suppress(OutOfTime, Exhausted):
            for made in earlier:
                (improver.offer if is_improving else designer.accept)(made)
            for _ in improver.turns() if is_improving else ():
                run.tick()
            while not (new := designer.step()):
                run.tick()
            return new
        return improver.best
