"""Find the set of theme entries, out of a pool, that gives the best grid.

The technique is successive halving. Every set gets a brief trial. The better half go on to a longer
trial with another seed, and so on, until only as many are left as were asked for.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from crossword_cp.construct.design import Design, DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Exhausted
from crossword_cp.construct.generate import DesignSearch, count_in, search_over
from crossword_cp.construct.theme.sets import sets_that_pair, with_pool
from crossword_cp.construct.trials import rank, trial
from crossword_cp.errors import note
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Recorder

SECONDS_FOR_A_POOL = 60.0

_FIRST_STEPS, _FEWEST_ROUNDS = 2, 4
# A round ends once it has used this share of the time that was left, if it has found a grid.
_SHARE_OF_A_ROUND = 0.45


@dataclass
class _Contender:
    """One set of entries, and its best grid so far."""

    design: Design
    best: DesignedGrid | None = None


def search_the_pool(
    problem: DesignProblem, pool: Sequence[str], pick: int, run: Run, fillable: bool
) -> DesignSearch:
    """Search for a grid for each of the best `run.wanted` sets, and yield the best first."""
    if run.timeout is None:
        run = replace(run, timeout=SECONDS_FOR_A_POOL)
    design, words = with_pool(problem.design, pool)
    words = [word for word in words if word not in problem.banned]
    problem = replace(problem, design=design)
    sets = sets_that_pair(design, words, pick, Random(run.seed))
    reason = f"no set of {pick} entries that pairs has a grid with all that is asked"
    recorder = Recorder("annealing", run, lambda: reason)
    race = _Race(problem, sets.designs, run)

    def best_first() -> Generator[DesignedGrid]:
        stop: BaseException | None = None
        try:
            race.run_to_the_end()
        except (OutOfTime, KeyboardInterrupt) as error:
            stop = error
        grids = race.grids()[: run.wanted]
        if grids:
            more = "" if sets.is_complete else " or more"
            note(f"tried {len(race.tried)} of the {len(sets.designs)}{more} sets that pair")
        for number, designed in enumerate(grids, 1):
            uses = f"grid {number} uses {', '.join(designed.proposal.placement.theme)}"
            for remark in (uses, *designed.remarks):
                note(remark)
            count_in(designed, run)
            yield designed
        if stop and len(grids) < (run.wanted or 1):
            raise stop
        if not grids and not sets.is_complete:
            recorder.findings.reason = "the sets that were tried have no grid; try another seed"
            raise OutOfTime
        recorder.complete = not grids

    return search_over(best_first(), problem, recorder, fillable)


class _Race:
    """The rounds of trials."""

    def __init__(self, problem: DesignProblem, designs: list[Design], run: Run) -> None:
        self._problem, self._run = problem, run
        self._contenders = [_Contender(design) for design in designs]
        """The sets that are not proved to have no grid."""
        self.tried: set[tuple[str, ...]] = set()

    def grids(self) -> list[DesignedGrid]:
        """List each set's best grid, the best first."""
        return sorted((each.best for each in self._contenders if each.best), key=rank)

    def run_to_the_end(self) -> None:
        wanted, places = self._run.wanted or 1, len(self._contenders)
        for number in count():
            entered = self._round(number, self._contenders[:places])
            # Sets with no grid come last, and keep their order.
            self._contenders.sort(key=lambda each: (0, *rank(each.best)) if each.best else (1,))
            if len(self.grids()) < min(wanted, len(self._contenders)):
                continue
            if not self._contenders or (entered <= wanted and number + 1 >= _FEWEST_ROUNDS):
                return
            places = max(wanted, entered // 2)

    def _round(self, number: int, contenders: list[_Contender]) -> int:
        """Try each contender while the round's time lasts, and count those that were tried."""
        run, wanted = self._run, self._run.wanted or 1
        end = run.seconds + _SHARE_OF_A_ROUND * run.remaining
        for place, contender in enumerate(contenders):
            run.tick()
            if run.seconds > end and min(place, len(self.grids())) >= wanted:
                return place
            self._try(contender, number)
        return len(contenders)

    def _try(self, contender: _Contender, round_number: int) -> None:
        self.tried.add(tuple(contender.design.theme))
        problem = replace(self._problem, design=contender.design)
        # With no `wanted`, the designer does not wait out the clock for a better pattern.
        run = replace(self._run, seed=self._run.seed + round_number, wanted=None)
        try:
            found = trial(problem, run, _FIRST_STEPS << round_number, bool(self.grids()))
        except Exhausted:
            self._contenders.remove(contender)
            return
        if found and (contender.best is None or rank(found) < rank(contender.best)):
            contender.best = found
