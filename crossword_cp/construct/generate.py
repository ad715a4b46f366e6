"""The search for new grids, with its defaults: several grids that differ, or ever better ones."""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from crossword_cp.construct import remarks
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.improving import SCORE_BIAS, GridImprover
from crossword_cp.construct.other_jobs import OtherJobs
from crossword_cp.errors import InputError, Parameter, note
from crossword_cp.fill.avoiding import Editor, ever_looser
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Recorder, Search
from crossword_cp.solvers.summary import Objection

SECONDS_FOR_EACH, SECONDS_FOR_BEST = 120.0, 30.0
"""The time limits if none is given: a design may have no fill, and yet no proof of that."""


class DesignSearch(Search):
    """A search for new grids. `designed` has the figures and remarks of each one so far."""

    problem: DesignProblem
    designed: list[DesignedGrid]


class _GivenUp(Exception):
    """The search has had its share of the time under a preferred floor, and has found nothing."""


def search_for_grids(
    problem: DesignProblem, run: Run, best: bool = False, fillable: bool = False
) -> DesignSearch:
    """Search for `run.wanted` grids that differ or, with `best` or preferred words, ever better.

    In the second case the summary counts one grid, the last, and its `score` is that grid's mean.
    """
    if best := best or problem.preferred is not None:
        if problem.words is None:
            raise InputError("only a filled grid can be improved, so it needs words")
        if run.wanted is not None:
            raise InputError("one grid is being improved, so there is no ", Parameter("limit"))
        run = replace(run, timeout=SECONDS_FOR_BEST if run.timeout is None else run.timeout)
    search_with, score_bias = (_ever_better, SCORE_BIAS) if best else (_different, 0.0)
    shown: list[DesignedGrid] = []
    looser = ever_looser(problem, problem.words) if problem.words else [problem]
    whole_time = SECONDS_FOR_EACH if run.timeout is None else run.timeout

    def give_up_late() -> None:
        """Too high a floor can make every pattern hard to fill, with no proof of that."""
        has_floor = designer.problem.min_score != problem.min_score
        if has_floor and not shown and not designer.held and run.seconds > whole_time / 2:
            raise _GivenUp

    def start() -> Designer:
        return Designer(looser.pop(0), replace(run, watch=give_up_late), score_bias)

    designer: Designer = start()

    def grids() -> Generator[Grid]:
        """A preference is not the user's rule, so it is lifted if it stands in the way."""
        nonlocal designer
        while True:
            recorder.complete = bool(remarks.impossible_at_sight(designer.problem))
            if not recorder.complete:
                found = search_with(designer, recorder)
                with closing(designer), closing(found), suppress(_GivenUp):
                    for designed in found:
                        shown.append(designed)
                        yield designed.pattern if fillable else designed.grid
            if shown or not looser:
                return
            designer = start()

    def describe(_: Grid) -> dict[str, Any]:
        return shown[-1].figures() | {"objections": _objections(problem, shown[-1])}

    recorder = Recorder("annealing", run, lambda: remarks.why_impossible(designer))
    search = DesignSearch(recorder, grids(), run.wanted, describe)
    search.problem, search.designed = problem, shown
    return search


def _objections(problem: DesignProblem, designed: DesignedGrid) -> tuple[Objection, ...] | None:
    if problem.words is None:
        return None
    return Editor(problem.fill_of(designed.pattern)).objections(designed.grid) or None


def _different(designer: Designer, recorder: Recorder) -> Generator[DesignedGrid]:
    """Yield grids that differ, each with its remarks."""
    problem, run = designer.problem, recorder.run
    with closing(OtherJobs(problem, run, are_improving=False)) as others:
        while run.progress.count != run.wanted:
            if run.timeout is None:
                run.stop_within(SECONDS_FOR_EACH)
            try:
                designed = _next_grid(designer, others, recorder)
            except Exhausted:
                # A filled pattern may have other fills, and a theme may have looser placements.
                has_shown_all = problem.words is None and not designer.looser_arrangements
                recorder.complete = has_shown_all or not run.progress.count
                return
            designer.accept(designed)
            designed = replace(designed, remarks=tuple(remarks.about(designed, designer, run)))
            for remark in designed.remarks:
                note(remark)
            run.progress.count += 1
            yield designed


def _next_grid(designer: Designer, others: OtherJobs, recorder: Recorder) -> DesignedGrid:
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


def _ever_better(designer: Designer, recorder: Recorder) -> Generator[DesignedGrid]:
    """Yield each grid that beats the last, until time is up. Only the last's remarks are noted."""
    run, shown = recorder.run, None
    said: tuple[str, ...] = ()
    improver = GridImprover(designer, run)
    with closing(OtherJobs(designer.problem, run, are_improving=True)) as others:
        try:
            while True:
                improver.step()
                for designed in others.grids([shown] if shown else []):
                    improver.offer(designed)
                if improver.best and improver.best is not shown:
                    shown, run.progress.count = improver.best, 1
                    recorder.findings.score = round(shown.mean_score or 0.0, 2)
                    said = tuple(remarks.about(shown, designer, run))
                    yield replace(shown, remarks=said)
                run.tick()
        except Exhausted:
            recorder.complete = True
        except OutOfTime:
            if not shown:
                recorder.findings.reason = remarks.what_failed(designer)
                raise
            for remark in said:
                note(remark)
