"""Sweep the grid from the top, merging the partial layouts that the rest cannot tell apart.

The technique is frontier-based search, as described at https://github.com/junkawahara/frontier.
"""

from collections.abc import Iterator
from dataclasses import replace

from crossword_cp.errors import Message, Parameter, joined
from crossword_cp.layout.encodings.frontier.diagram import LayoutDiagram
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.veto import veto_of
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.memory import TooLarge
from crossword_cp.solvers.run import Run


def solutions(problem: LayoutProblem, run: Run) -> Iterator[Pattern]:
    return solution_set(problem, run).patterns(veto_of(problem, run))


def count(problem: LayoutProblem, run: Run) -> int:
    if problem.numbering or problem.start or problem.has_hints:
        return solution_set(problem, run).total
    from crossword_cp.layout.encodings.frontier import transfer

    try:
        if transfer.can_count(problem):
            return transfer.count(problem, run)
        # On its side it has as many layouts, and a left-right mirror halves the frontier.
        if problem.symmetry == Symmetry.UP_DOWN and problem.height < 2 * problem.width:
            height, width, symmetry = problem.width, problem.height, Symmetry.LEFT_RIGHT
            problem = replace(problem, height=height, width=width, symmetry=symmetry)
        return LayoutDiagram(problem, run).total
    except MemoryError:
        raise TooLarge(_advice(problem)) from None


def solution_set(problem: LayoutProblem, run: Run) -> LayoutDiagram:
    try:
        return LayoutDiagram(problem, run)
    except MemoryError:
        raise TooLarge(_advice(problem)) from None


def _advice(problem: LayoutProblem) -> str:
    hints = [
        "the clue numbers" if not problem.numbering else "entry lengths (the strongest hint)",
        "a symmetry" if problem.symmetry == Symmetry.NONE else "",
        Parameter("start") if not problem.start else "",
        "some drawn rows",
    ]
    return Message(
        "the diagram of all layouts is too large; it would shrink with ",
        joined(", ", filter(None, hints)),
        "; ",
        Parameter("encoding", "sat"),
        " finds layouts without one",
    )
