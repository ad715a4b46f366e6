"""New grids as a search: several that differ, or ever better ones."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace

from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.filling import Brief, Made
from crossword_cp.construct.improving import PULL, Improver
from crossword_cp.construct.other_jobs import OtherJobs
from crossword_cp.construct.remarks import note_compromises, trouble, uncrossable, why_impossible
from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Recorder, Search

SECONDS_FOR_EACH, SECONDS_FOR_BEST = 120.0, 30.0
"""If there is no time limit: a design may have no fill, and yet no proof of that."""

Present = Callable[[Made], Grid]


def generated(brief: Brief, run: Run, present: Present = lambda made: made.grid) -> Search:
    designer, recorder = _start(brief, run, 0.0)
    has_no_limit = run.timeout is None

    def grids() -> Generator[Grid]:
        if uncrossable(brief):
            recorder.complete = True
            return
        with closing(designer), closing(OtherJobs(brief, run, False)) as others:
            while run.progress.count != run.wanted:
                if has_no_limit:
                    run.stop_within(SECONDS_FOR_EACH)
                try:
                    made = _next(designer, others, recorder)
                except Exhausted:
                    # A filled pattern may have further fills, which share entries with this one.
                    recorder.complete = brief.words is None or not run.progress.count
                    return
                designer.accept(made)
                note_compromises(designer, made)
                grid = present(made)
                run.progress.count += 1
                yield grid

    return Search(recorder, grids(), run.wanted)


def ever_better(brief: Brief, run: Run, present: Present = lambda made: made.grid) -> Search:
    """The summary counts one grid, the last. Its `score` is that grid's mean."""
    if brief.words is None:
        raise InputError("only a filled grid can be improved, so it needs words")
    if run.timeout is None:
        run = replace(run, timeout=SECONDS_FOR_BEST)
    designer, recorder = _start(brief, run, PULL)
    improver = Improver(designer, run)

    def grids() -> Generator[Grid]:
        if uncrossable(brief):
            recorder.complete = True
            return
        with closing(designer), closing(OtherJobs(brief, run, True)) as others:
            try:
                for made in improver.turns():
                    news = others.grids([improver.best] if improver.best else [])
                    is_better = list(map(improver.offer, news))
                    if improver.best and (made or any(is_better)):
                        run.progress.count, recorder.findings.score = (
                            1,
                            round(improver.best.mean_score, 2),
                        )
                        yield present(improver.best)
                    run.tick()
            except Exhausted:
                recorder.complete = True
            except OutOfTime:
                if not improver.best:
                    recorder.findings.reason = trouble(designer)
                    raise
                note_compromises(designer, improver.best)

    return Search(recorder, grids(), None)


def _start(brief: Brief, run: Run, pull: float) -> tuple[Designer, Recorder]:
    designer = Designer(brief, run, pull)
    return designer, Recorder(
        "annealing", run, lambda: uncrossable(brief) or why_impossible(designer)
    )


def _next(designer: Designer, others: OtherJobs, recorder: Recorder) -> Made:
    """A grid that an editor would object to is better than none, when the search has to stop."""
    try:
        while True:
            made = (
                next(filter(designer.is_new, others.grids(designer.made)), None) or designer.step()
            )
            if made:
                return made
            recorder.run.tick()
    except (OutOfTime, KeyboardInterrupt) as stop:
        is_last = recorder.run.progress.count + 1 == recorder.run.wanted
        if designer.held and (is_last or isinstance(stop, OutOfTime)):
            made, designer.held = designer.held, None
            return made
        recorder.findings.reason = trouble(designer)
        raise
