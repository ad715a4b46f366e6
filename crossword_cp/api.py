"""The functions of the public interface, which mirror the commands."""

from collections.abc import Callable

from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.layout.checker import blocks_of, layout_faults
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import Grid
from crossword_cp.search import Search, Summary
from crossword_cp.solvers.run import Progress, Run

Problem = FillProblem | LayoutProblem
OnProgress = Callable[[Progress], None] | None


def solve(
    problem: Problem,
    *,
    limit: int | None = None,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    jobs: int = 1,
    on_progress: OnProgress = None,
) -> Search:
    """Yield the problem's solutions one by one, each checked, up to `limit` of them."""
    run = Run(wanted=limit, timeout=timeout, seed=seed, jobs=jobs, on_progress=on_progress)
    return _solver(problem, encoding, run).search()


def count(
    problem: Problem,
    *,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    jobs: int = 1,
    on_progress: OnProgress = None,
) -> Summary:
    """Count the solutions. The count is all of them only if the summary is `complete`."""
    run = Run(timeout=timeout, seed=seed, jobs=jobs, on_progress=on_progress)
    return _solver(problem, encoding, run).count()


def check(problem: Problem, grid: Grid) -> list[str]:
    """Every way in which `grid` is not a solution of the problem; none, if it is one."""
    if isinstance(problem, FillProblem):
        return FillChecker(problem).faults(grid)
    return layout_faults(problem, blocks_of(grid))


def _solver(problem: Problem, encoding: str, run: Run) -> Filler | LayoutFinder:
    if isinstance(problem, FillProblem):
        return Filler(problem, encoding, run)
    if isinstance(problem, LayoutProblem):
        return LayoutFinder(problem, encoding, run)
    raise TypeError(f"expected a FillProblem or a LayoutProblem, not {type(problem).__name__}")
