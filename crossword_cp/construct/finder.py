"""Choose the search for a layout problem, which may ask for a fill as well."""

from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.solvers.run import Run


def finder_for(
    problem: LayoutProblem, encoding: str, run: Run, needs_all: bool = False
) -> LayoutFinder:
    if problem.words is None:
        return LayoutFinder(problem, encoding, run, needs_all)
    from crossword_cp.construct.whole_puzzle import PuzzleFinder

    return PuzzleFinder(problem, encoding, run, needs_all)
