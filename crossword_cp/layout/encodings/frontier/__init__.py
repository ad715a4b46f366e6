"""Sweep the grid from the top, merging the partial layouts that the rest cannot tell apart.

The technique is frontier-based search, as described at https://github.com/junkawahara/frontier.
A sweep goes cell by cell (`diagram`), or where the rules allow it, row by row (`transfer` for
American grids, and `lattice` for British ones).
"""

from collections.abc import Iterator
from contextlib import contextmanager

from crossword_cp.errors import Message, Parameter, joined
from crossword_cp.layout.encodings.frontier.diagram import LayoutDiagram, tally_by_cells
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.solution_set import Ranking
from crossword_cp.layout.veto import veto_of
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.memory import TooLarge
from crossword_cp.solvers.run import Run

_TOO_LARGE = "the diagram of all layouts is too large"


def solutions(problem: LayoutProblem, run: Run) -> Iterator[Pattern]:
    return solution_set(problem, run).patterns(veto_of(problem, run))


def count(problem: LayoutProblem, run: Run) -> int:
    return sum(tally(problem, None, run).values())


def tally(problem: LayoutProblem, by: str | None, run: Run) -> dict[int, int]:
    with _advice_on_memory(problem):
        if not has_layers(problem):
            return tally_by_cells(problem, by, run)
        from crossword_cp.layout.encodings.frontier.lattice import LatticeSweep
        from crossword_cp.layout.encodings.frontier.transfer import RowSweep
        from crossword_cp.parallel.layers import count_in_layers

        if problem.grid_style.checks_every_cell:
            return count_in_layers(RowSweep(problem, by), run)
        return count_in_layers(LatticeSweep(problem, by, run), run)


def has_layers(problem: LayoutProblem) -> bool:
    # A diagramless never goes by rows, and so is spared loading that code.
    if problem.numbering:
        return False
    from crossword_cp.layout.encodings.frontier import lattice, transfer

    return transfer.can_count(problem) or lattice.can_count(problem)


def solution_set(problem: LayoutProblem, run: Run) -> LayoutDiagram:
    with _advice_on_memory(problem):
        return LayoutDiagram(problem, run)


def ranking(problem: LayoutProblem, run: Run) -> Ranking:
    if not (problem.grid_style.checks_every_cell and has_layers(problem)):
        return solution_set(problem, run)
    from crossword_cp.layout.encodings.frontier.row_ranking import RowRanking

    with _advice_on_memory(problem):
        return RowRanking(problem, run)


@contextmanager
def _advice_on_memory(problem: LayoutProblem) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        hints = [
            "the clue numbers" if not problem.numbering else "entry lengths (the strongest hint)",
            "a symmetry" if problem.symmetry == Symmetry.NONE else "",
            Parameter("start") if not problem.start else "",
            "some drawn rows",
        ]
        advice = Message(
            error.args[0] if isinstance(error, TooLarge) else _TOO_LARGE,
            "; it would shrink with ",
            joined(", ", filter(None, hints)),
            "; ",
            Parameter("encoding", "sat"),
            " finds layouts without one",
        )
        raise TooLarge(advice) from None
