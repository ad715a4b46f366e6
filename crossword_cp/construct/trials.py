"""What the searches share that try many designs briefly, and keep the best of their grids."""

from contextlib import closing, suppress
from dataclasses import replace

from crossword_cp.construct import remarks
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.generate import SECONDS_FOR_EACH
from crossword_cp.solvers.run import OutOfTime, Run

# With no grid after these shares of the time, one more floor is skipped.
_TIMES_TO_LOOSEN = (0.5, 0.8, 0.9)


def rank(designed: DesignedGrid) -> tuple[float, ...]:
    """Give the key by which grids are compared. The best grid has the lowest."""
    return *designed.standing, designed.proposal.assessment.cost


def trial(problem: DesignProblem, run: Run, steps: int, has_grid: bool) -> DesignedGrid | None:
    """Give the designer this many steps, and return its grid with the remarks on it.

    It starts on a lower floor if the search is late and `has_grid` is false. It raises `Exhausted`
    if the user's own rules allow no grid.
    """
    if remarks.impossible_at_sight(problem):
        raise Exhausted
    allowed = SECONDS_FOR_EACH if run.timeout is None else run.timeout
    skipped = 0 if has_grid else sum(run.seconds > share * allowed for share in _TIMES_TO_LOOSEN)
    with closing(Designer(problem, run, skipped)) as designer:
        return _grid_within(steps, designer, run)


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
