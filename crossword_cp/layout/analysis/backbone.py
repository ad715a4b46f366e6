"""The cells that are the same in every layout, by SAT. It runs in a child process."""

from collections.abc import Iterator
from importlib import import_module

from crossword_cp.layout.encodings.connectivity import Cuts
from crossword_cp.layout.problem import UNKNOWN, LayoutProblem, Pattern
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import loaded, model_within


def backbone(module: str, problem: LayoutProblem, run: Run) -> Iterator[tuple[str, Pattern | None]]:
    """Ever more of the first cells, as `#`, `.` or `?`; each time with any new layout.

    A cell needs a search only if no layout so far has shown it both ways. Nothing is yielded if
    there is no layout. The module is that of an encoding that builds a formula.
    """
    formula, white = import_module(module).encode(problem)
    shown, cuts = sorted(set(white)), Cuts(problem, white)

    def pattern(true: set[int]) -> Pattern:
        return "".join(EMPTY if variable in true else BLOCK for variable in white)

    with loaded(formula, run) as solver:
        if (first := model_within(solver, [], shown, run, cuts)) is None:
            return
        yield "", pattern(first)
        marks, doubtful = "", set[int]()
        for variable in white:
            literal, other = variable if variable in first else -variable, None
            if variable not in doubtful:
                other = model_within(solver, [-literal], shown, run, cuts)
                if other is None:
                    solver.add_clause([literal])
                else:
                    doubtful |= other ^ first
            marks += UNKNOWN if variable in doubtful else EMPTY if literal > 0 else BLOCK
            yield marks, None if other is None else pattern(other)
