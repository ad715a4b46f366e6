"""Page through all the layouts in a fixed order, with their count and their odds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from crossword_cp.layout.analysis.survey import Odds, Replay, odds_of, replay_of
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.summary import Summary

_SECONDS_FOR_A_QUICK_COUNT = 4.0
_LAYOUTS_WHILE_COUNTING = 6


@dataclass(frozen=True, kw_only=True)
class Gallery:
    """Some layouts. Unless the summary is `complete` they are any few, with no odds or choices."""

    summary: Summary | None = None
    first: int = 0
    """The place of the first of them among all the layouts."""
    layouts: tuple[Replay, ...] = ()
    odds: Odds = ()

    def __str__(self) -> str:
        return "\n\n".join(str(each.grid) for each in self.layouts) or str(self.summary)


def galleries(
    problem: LayoutProblem, first: int, limit: int, encoding: str, run: Run
) -> Iterator[Gallery]:
    """Try a quick count. If that fails, yield a few layouts from SAT, then count at leisure."""
    quick = run.aside(min(_SECONDS_FOR_A_QUICK_COUNT, run.remaining / 3))
    counted = _counted(problem, encoding, first, limit, quick)
    if counted.summary and counted.summary.complete:
        yield counted
        return
    some = Gallery()
    brief = run.aside(run.remaining / 2, wanted=_LAYOUTS_WHILE_COUNTING)
    for grid in (search := LayoutFinder(problem, "sat", brief).search()):
        yield (some := Gallery(layouts=(*some.layouts, Replay(grid, None))))
    # What SAT has just listed in full, it can list again; the diagram might never finish.
    if encoding == "auto" and search.summary.complete:
        encoding = "sat"
    counted = _counted(problem, encoding, first, limit, run.aside())
    assert counted.summary
    if counted.summary.complete:
        yield counted
    else:
        yield replace(some, summary=replace(counted.summary, count=len(some.layouts)))


def _counted(problem: LayoutProblem, encoding: str, first: int, limit: int, run: Run) -> Gallery:
    finder, gallery = LayoutFinder(problem, encoding, run, needs_all=True), Gallery()
    with finder.recorder.recording():
        every = finder.solution_set()
        if every.total:
            start = min(max(first, 0), every.total - 1)
            ranks = range(start, min(start + limit, every.total))
            layouts = tuple(replay_of(finder, every, rank) for rank in ranks)
            gallery = Gallery(first=start, layouts=layouts, odds=odds_of(every, problem))
        run.progress.count, finder.recorder.complete = every.total, True
    return replace(gallery, summary=finder.recorder.result())
