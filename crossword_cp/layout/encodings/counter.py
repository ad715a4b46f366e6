"""The order-encoded counter of `sat` without its implied counts, to show what they are worth."""

from collections.abc import Iterator
from functools import partial

from crossword_cp.layout.encodings import sat
from crossword_cp.layout.encodings.known import require_known
from crossword_cp.layout.encodings.lazy_rules import layouts_of
from crossword_cp.layout.encodings.windows import count_windows
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import Formula


def solutions(problem: LayoutProblem, run: Run) -> Iterator[Pattern]:
    return layouts_of(*encode(problem), problem, run)


def encode(problem: LayoutProblem) -> tuple[Formula, list[int]]:
    """white[cell] is true for a letter square; reached[i][k] once i cells hold k numbers."""
    formula, is_at = Formula(), None
    white, starts = sat.grid_rules(formula, problem)
    if numbering := problem.numbering:
        windows = count_windows(problem, numbering, mirror=False)
        reached = sat.counter(formula, windows, numbering.last)
        sat.require_numbering(formula, reached, starts, numbering)
        is_at = partial(sat.number_is_at, formula, reached)
    require_known(formula, white, problem, is_at)
    return formula, white
