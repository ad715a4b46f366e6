"""The order-encoded counter of `sat` without its implied counts, to show what they are worth."""

from collections.abc import Iterator

from crossword_cp.layout.encodings import sat
from crossword_cp.layout.encodings.lazy_rules import layouts_of
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import Formula


def solutions(problem: LayoutProblem, run: Run) -> Iterator[Pattern]:
    return layouts_of(*encode(problem), problem, run)


def encode(problem: LayoutProblem) -> tuple[Formula, list[int]]:
    """white[cell] is true for a letter square; reached[i][k] once i cells hold k numbers."""
    return sat.encode(problem, counts=None)
