"""The search for new grids, with its defaults: several grids that differ, or ever better ones."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace

from crossword_cp.construct import remarks
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.improving import SCORE_BIAS, GridImprover
from crossword_cp.construct.other_jobs import OtherJobs
from crossword_cp.errors import InputError, Parameter, note
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.words import WordList
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Recorder, Search

SIDE = 15
BUNDLED_FLOOR = 50.0
"""With no `min_score`, the bundled list's words under this are a last resort."""
SECONDS_FOR_EACH, SECONDS_FOR_BEST = 120.0, 30.0
"""The time limits if none is given: a design may have no fill, and yet no proof of that."""


def default_size(template: Grid | None = None) -> tuple[int, int]:
    return (template.height, template.width) if template else (SIDE, SIDE)


class DesignSearch(Search):
    """A search for new grids. `designed` has the figures and remarks of each one so far."""

    designed: list[DesignedGrid]


def generate(
    problem: DesignProblem,
    run: Run,
    best: bool = False,
    present: Callable[[DesignedGrid], Grid] = lambda designed: designed.grid,
) -> DesignSearch:
    """Search for `run.wanted` grids that differ, and yield what `present` makes of each.

    With `best` or preferred words it yields ever better grids instead. The summary then counts one
    grid, the last, and its `score` is that grid's mean.
    """
    if best := best or problem.preferred is not None:
        if problem.words is None:
            raise InputError("only a filled grid can be improved, so it needs words")
        if run.wanted is not None:
            raise InputError("one grid is being improved, so there is no ", Parameter("limit"))
        run = replace(run, timeout=SECONDS_FOR_BEST if run.timeout is None else run.timeout)
    problems = [problem]
    if problem.min_score is None and problem.words is not None and _is_bundled(problem.words):
        problems.insert(0, replace(problem, min_score=BUNDLED_FLOOR))
    search_with, score_bias = (_ever_better, SCORE_BIAS) if best else (_different, 0.0)
    designer = Designer(problems.pop(0), run, score_bias)
    recorder = Recorder("annealing", run, lambda: remarks.why_impossible(designer))
    shown: list[DesignedGrid] = []

    def grids() -> Generator[Grid]:
        nonlocal designer
        extra: tuple[str, ...] = ()
        while True:
            recorder.complete = bool(remarks.impossible_at_sight(designer.problem))
            if not recorder.complete:
                with closing(designer), closing(search_with(designer, recorder, extra)) as found:
                    for designed in found:
                        shown.append(designed)
                        yield present(designed)
            if shown or not problems:
                return
            # The floor is not the user's rule, so it must not make a design impossible.
            designer = Designer(problems.pop(), run, score_bias)
            extra = (f"no grid has a fill without words that score under {BUNDLED_FLOOR:g}",)

    search = DesignSearch(recorder, grids(), run.wanted)
    search.designed = shown
    return search


def _is_bundled(words: WordList) -> bool:
    """Whether the words include the bundled list, which alone has an earlier edition."""
    return words._read_earlier is not None


def _different(
    designer: Designer, recorder: Recorder, extra: tuple[str, ...]
) -> Generator[DesignedGrid]:
    """Yield grids that differ, each with its remarks after the `extra` ones."""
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
            designed = replace(designed, remarks=(*extra, *remarks.about(designed, designer, run)))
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


def _ever_better(
    designer: Designer, recorder: Recorder, extra: tuple[str, ...]
) -> Generator[DesignedGrid]:
    """Yield each grid that beats the last, until time is up. Only the last's remarks are noted."""
    run, shown, said = recorder.run, None, extra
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
                    said = (*extra, *remarks.about(shown, designer, run))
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
