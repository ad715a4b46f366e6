"""Let a caller that wants more of a layout than its blocks cut the search short."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.solvers.run import Run

Veto = Callable[[Pattern], int | None]
"""Gives n if no layout that starts with the pattern's first n cells is wanted, and else None."""


class Vetoing(ABC):
    """A mix-in for a `LayoutProblem` that has a veto, which is built where the encoding runs."""

    @abstractmethod
    def veto(self, run: Run) -> Veto: ...


def veto_of(problem: LayoutProblem, run: Run) -> Veto | None:
    return problem.veto(run) if isinstance(problem, Vetoing) else None
