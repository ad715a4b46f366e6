"""New grids as a search: several that differ, or ever better ones."""

from collections.abc import Callable, Generator
from contextlib import closing

from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.filling import Brief, Made
from crossword_cp.construct.improving import PULL, Improver
from crossword_cp.construct.other_jobs import OtherJobs
from crossword_cp.construct.remarks import note_compromises, trouble, uncrossable, why_impossible
from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Ledger, Search

SECONDS_FOR_EACH, SECONDS_FOR_BEST = 120.0, 30.0
"""If there is no time limit: a design may have no fill, and yet no proof of that."""

Present = Callable[[Made], Grid]


def generated(brief: Brief, run: Run, present: Present = lambda made: made.grid) -> Search:
    designer, ledger = _start(brief, run, 0.0)
    has_no_limit = run.timeout is None

    def grids() -> Generator[Grid]:
        if uncrossable(brief):
            ledger.complete = True
            return
        with closing(designer), closing(OtherJobs(brief, run, False)) as others:
            while run.count != run.wanted:
                run.timeout = run.seconds + SECONDS_FOR_EACH if has_no_limit else run.timeout
                try:
                    made = _next(designer, others, ledger)
                except Exhausted:
                    # A filled pattern may have further fills, which share entries with this one.
                    ledger.complete = brief.words is None or not run.count
                    return
                designer.accept(made)
                note_compromises(designer, made)
                grid = present(made)
                run.count += 1
                yield grid

    return Search(ledger, grids(), run.wanted)


def ever_better(brief: Brief, run: Run, present: Present = lambda made: made.grid) -> Search:
    """The summary counts one grid, the last. Its `score` is that grid's mean."""
    if brief.words is None:
        raise InputError("only a filled grid can be improved, so it needs words")
    designer, ledger = _start(brief, run, PULL)
    improver = Improver(designer, run)
    run.timeout = SECONDS_FOR_BEST if run.timeout is None else run.timeout

    def grids() -> Generator[Grid]:
        if uncrossable(brief):
            ledger.complete = True
            return
        with closing(designer), closing(OtherJobs(brief, run, True)) as others:
            try:
                for made in improver.turns():
                    news = others.grids([improver.best] if improver.best else [])
                    is_better = list(map(improver.offer, news))
                    if improver.best and (made or any(is_better)):
                        run.count, ledger.findings.score = 1, round(improver.best.mean_score, 2)
                        yield present(improver.best)
                    run.tick()
            except Exhausted:
                ledger.complete = True
            except OutOfTime:
                if not improver.best:
                    ledger.findings.reason = trouble(designer)
                    raise
                note_compromises(designer, improver.best)

    return Search(ledger, grids(), None)


def _start(brief: Brief, run: Run, pull: float) -> tuple[Designer, Ledger]:
    designer = Designer(brief, run, pull)
    return designer, Ledger(
        "annealing", run, lambda: uncrossable(brief) or why_impossible(designer)
    )


def _next(designer: Designer, others: OtherJobs, ledger: Ledger) -> Made:
    """A grid that an editor would object to is better than none, when the search has to stop."""
    try:
        while True:
            made = (
                next(filter(designer.is_new, others.grids(designer.made)), None) or designer.step()
            )
            if made:
                return made
            ledger.run.tick()
    except (OutOfTime, KeyboardInterrupt) as stop:
        is_last = ledger.run.count + 1 == ledger.run.wanted
        if designer.held and (is_last or isinstance(stop, OutOfTime)):
            made, designer.held = designer.held, None
            return made
        ledger.findings.reason = trouble(designer)
        raise
