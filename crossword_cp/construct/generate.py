"""The search for new grids, with its defaults: several grids that differ, or ever better ones."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from itertools import count, islice
from typing import TYPE_CHECKING

from crossword_cp.construct import remarks
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.improving import SHORTEST_SEASON, GridImprover, Improver
from crossword_cp.errors import InputError, note
from crossword_cp.native import is_compiled
from crossword_cp.parallel import head_start
from crossword_cp.parallel.choose_pool import open_pool
from crossword_cp.parallel.pool import Pool
from crossword_cp.parallel.race import SEED_STRIDE
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Recorder, Search

if TYPE_CHECKING:
    from crossword_cp.construct.growth.search import GrowthSearch

SECONDS_FOR_EACH = 120.0
"""The time limit if none is given: a design may have no fill, and yet no proof of that."""

_LONGEST_TURN, _SHORTEST_TURN_AT_BEST, _SECONDS_TO_HAND_IN = 120.0, 10.0, 0.7
"""A job sets up afresh for each turn, which takes a second or two."""
_TURNS_AT_BEST = 4
"""A job that improves a grid reports after this part of the time so far."""


class DesignSearch(Search):
    """A search for new grids. `designed` has the figures and remarks of each one so far."""

    problem: DesignProblem
    designed: list[DesignedGrid]


def search_for_grids(
    problem: DesignProblem, run: Run, best: bool = False, fillable: bool = False
) -> DesignSearch:
    """Search for `run.wanted` grids that differ or, with `best`, ever better ones.

    In the second case the summary counts one grid, the last, and its `score` is that grid's mean.
    """
    # The searches are made at once, so that a theme that cannot pair is refused at once.
    if problem.design.is_grown:
        reason = "no legal pattern of blocks has all that is asked"
        recorder = Recorder("sat" if problem.words is None else "growth", run, lambda: reason)
        return search_over(_grown_grids(problem, recorder, best), problem, recorder, fillable)
    designer = Designer(problem, run)
    recorder = Recorder("annealing", run, lambda: remarks.why_impossible(designer))

    def grids() -> Generator[DesignedGrid]:
        allow_time_for_a_grid(run)
        recorder.complete = bool(remarks.impossible_at_sight(problem))
        with closing(designer):
            if recorder.complete:
                return
            if best:
                yield from _ever_better(_improver(designer, run), recorder)
            else:
                yield from _distinct_grids(designer, recorder)

    return search_over(grids(), problem, recorder, fillable)


def search_over(
    found: Generator[DesignedGrid], problem: DesignProblem, recorder: Recorder, fillable: bool
) -> DesignSearch:
    """Present designed grids as a search. `found` keeps the run's count up to date."""
    shown: list[DesignedGrid] = []

    def grids() -> Generator[Grid]:
        with closing(found):
            for designed in found:
                shown.append(designed)
                yield designed.pattern if fillable else designed.grid

    search = DesignSearch(recorder, grids(), recorder.run.wanted, lambda _: shown[-1].figures())
    search.problem, search.designed = problem, shown
    return search


def count_in(designed: DesignedGrid, run: Run) -> None:
    """Count one of a batch. A summary has the objections to one grid only, so these are noted."""
    run.progress.count += 1
    if run.wanted != 1:
        for objection in designed.objections:
            note(f"in grid {run.progress.count}, {objection}")


def _improver(designer: Designer, run: Run) -> Improver:
    if designer.problem.preferred is None:
        return GridImprover(designer, run)
    from crossword_cp.construct.packing import Packer

    return Packer(designer, run)


def _growth_search(problem: DesignProblem, run: Run, age: float = 0.0) -> "GrowthSearch":
    if not is_compiled():
        style = problem.design.style
        raise InputError(f"a {style} grid needs the compiled search, and this install lacks it")
    from crossword_cp.construct.growth.search import GrowthSearch

    return GrowthSearch(problem, run, age)


def _grown_grids(problem: DesignProblem, recorder: Recorder, best: bool) -> Generator[DesignedGrid]:
    """Yield the grids of a style that is grown. Only the search for bare patterns can end."""
    from crossword_cp.construct.growth.bare import empty_grids, has_a_pattern

    run, design = recorder.run, problem.design
    allow_time_for_a_grid(run)
    if problem.words is None:
        grids = empty_grids(design, run)
    elif not has_a_pattern(design, run):
        grids = iter(())
    elif best:
        yield from _ever_better(_growth_search(problem, run), recorder)
        return
    else:
        grids = _new_grids(_growth_search(problem, run), recorder)
    for designed in islice(grids, run.wanted):
        count_in(designed, run)
        yield designed
        allow_time_for_a_grid(run)
    recorder.complete = run.progress.count != run.wanted


def _new_grids(search: "GrowthSearch", recorder: Recorder) -> Iterator[DesignedGrid]:
    given: set[Grid] = set()
    try:
        while True:
            if (designed := search.new_grid()).grid not in given:
                given.add(designed.grid)
                yield designed
    except OutOfTime:
        recorder.findings.reason = search.what_failed()
        raise


def allow_time_for_a_grid(run: Run) -> None:
    if run.timeout is None:
        run.stop_within(SECONDS_FOR_EACH)


def _distinct_grids(designer: Designer, recorder: Recorder) -> Generator[DesignedGrid]:
    """Yield grids that differ, each with its remarks."""
    problem, run = designer.problem, recorder.run
    with closing(_OtherJobs(problem, run, are_improving=False)) as others:
        while run.progress.count != run.wanted:
            try:
                designed = _next_grid(designer, others, recorder)
            except Exhausted:
                # A filled pattern may have other fills, and a theme may have looser placements.
                has_shown_all = problem.words is None and not designer.looser_plans
                recorder.complete = has_shown_all or not run.progress.count
                return
            designer.accept(designed)
            designed = replace(designed, remarks=tuple(remarks.about(designed, designer, run)))
            for remark in designed.remarks:
                note(remark)
            count_in(designed, run)
            yield designed
            allow_time_for_a_grid(run)


def _next_grid(designer: Designer, others: "_OtherJobs", recorder: Recorder) -> DesignedGrid:
    """Step until there is a grid. If the search has to stop, the held grid is better than none."""
    run = recorder.run
    try:
        while True:
            for designed in others.grids(designer.batch.grids):
                if designer.batch.admits(designed):
                    designer.hold_the_better(designed)
            if ready := designer.step():
                return ready
            run.tick()
    except (OutOfTime, KeyboardInterrupt) as stop:
        is_last = run.progress.count + 1 == run.wanted
        if (is_last or isinstance(stop, OutOfTime)) and (held := designer.release()):
            return held
        recorder.findings.reason = remarks.what_failed(designer)
        raise


def _ever_better(
    improver: "Improver | GrowthSearch", recorder: Recorder
) -> Generator[DesignedGrid]:
    """Yield each grid that beats the last, until time is up. Only the last's remarks are noted."""
    run = recorder.run
    shown: DesignedGrid | None = None

    def news() -> Iterator[DesignedGrid]:
        nonlocal shown
        for designed in others.grids([shown] if shown else []):
            improver.offer(designed)
        if improver.best and improver.best is not shown:
            shown, run.progress.count = improver.best, 1
            recorder.findings.score = round(shown.mean_score or 0.0, 2)
            yield replace(shown, remarks=improver.remarks_on(shown))

    with closing(_OtherJobs(improver.problem, run, are_improving=True)) as others:
        try:
            while True:
                improver.step()
                yield from news()
                run.tick()
        except Exhausted:
            recorder.complete = True
        except OutOfTime:
            # Other jobs hand in their last grids while a long step is under way here.
            yield from news()
            if not shown:
                recorder.findings.reason = improver.what_failed()
                raise
            for remark in improver.remarks_on(shown):
                note(remark)


class _OtherJobs:
    """Other cores, or a cluster, which design with other seeds if the search lasts."""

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
        task: Callable[..., DesignedGrid | None]
        if self._are_improving:
            task = partial(_improve, age=run.seconds)
            turn = max(run.seconds / _TURNS_AT_BEST, _SHORTEST_TURN_AT_BEST)
            if self._problem.preferred is not None and not self._problem.design.is_grown:
                turn = max(run.seconds, SHORTEST_SEASON)
        else:
            task, turn = _design, _LONGEST_TURN
        seconds = min(turn, run.remaining - 2 * _SECONDS_TO_HAND_IN)
        while seconds > 0 and pool.has_spare_job:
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
    problem: DesignProblem,
    seed: int,
    seconds: float,
    earlier: list[DesignedGrid],
    run: Run,
    age: float,
) -> DesignedGrid | None:
    """Take a turn in a search that has lasted `age` seconds."""
    run = replace(run, seed=seed, timeout=run.seconds + seconds)
    with ExitStack() as stack:
        improver: Improver | GrowthSearch
        if problem.design.is_grown:
            improver = _growth_search(problem, run, age)
        else:
            improver = _improver(stack.enter_context(closing(Designer(problem, run))), run)
        with suppress(OutOfTime, Exhausted):
            for designed in earlier:
                improver.offer(designed)
            while True:
                improver.step()
                run.tick()
    return improver.best
