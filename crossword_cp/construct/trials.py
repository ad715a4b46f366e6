"""What the searches share that try many designs briefly, and keep the best of their grids."""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from crossword_cp.construct import remarks
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.generate import SECONDS_FOR_EACH, DesignSearch
from crossword_cp.errors import note
from crossword_cp.fill.avoiding import FlawFinder, ever_looser
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Recorder

# With no grid after these shares of the time, one more preference is lifted.
_TIMES_TO_LOOSEN = (0.5, 0.8, 0.9)


def rank(designed: DesignedGrid) -> tuple[float, ...]:
    """Give the key by which grids are compared. The best grid has the lowest."""
    blocks = designed.proposal.assessment
    return blocks.objections, -designed.preferred_letters, -(designed.mean_score or 0), blocks.cost


def trial(problem: DesignProblem, run: Run, steps: int, has_grid: bool) -> DesignedGrid | None:
    """Give the designer this many steps, and return its grid with the remarks on it.

    The preferences count as rules, unless they are proved to allow no grid, or the search is late
    and `has_grid` is false. It raises `Exhausted` if the user's own rules allow none.
    """
    ever_fewer_rules = ever_looser(problem, problem.words) if problem.words else [problem]
    allowed = SECONDS_FOR_EACH if run.timeout is None else run.timeout
    lifted = 0 if has_grid else sum(run.seconds > share * allowed for share in _TIMES_TO_LOOSEN)
    for rules in ever_fewer_rules[lifted:] or [problem]:
        if not remarks.impossible_at_sight(rules):
            with closing(Designer(rules, run)) as designer, suppress(Exhausted):
                return _grid_within(steps, designer, run)
    raise Exhausted


def _grid_within(steps: int, designer: Designer, run: Run) -> DesignedGrid | None:
    designed = None
    # If time runs out, the held grid is kept, and the caller's next tick raises.
    with suppress(OutOfTime):
        for _ in range(steps):
            if designed := designer.step():
                break
            run.tick()
    if designed := designed or designer.release():
        return replace(designed, remarks=tuple(remarks.about(designed, designer, run)))
    return None


def search_over(
    found: Generator[DesignedGrid], problem: DesignProblem, recorder: Recorder, fillable: bool
) -> DesignSearch:
    """Present grids as `search_for_grids` does. `found` keeps the run's count up to date."""
    run = recorder.run
    shown: list[DesignedGrid] = []

    def grids() -> Generator[Grid]:
        with closing(found):
            for designed in found:
                shown.append(designed)
                # A summary has the objections to one grid only, so a batch's are noted.
                if run.progress.count == len(shown) and run.wanted not in (1, None):
                    for objection in figures(designed.grid)["objections"] or ():
                        note(f"in grid {len(shown)}, {objection}")
                yield designed.pattern if fillable else designed.grid

    def figures(_: Grid) -> dict[str, Any]:
        latest, objections = shown[-1], None
        if problem.words is not None:
            objections = FlawFinder(problem.fill_of(latest.pattern)).objections(latest.grid)
        return latest.figures() | {"objections": objections or None}

    search = DesignSearch(recorder, grids(), run.wanted, figures)
    search.problem, search.designed = problem, shown
    return search
