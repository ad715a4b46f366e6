"""Let a caller that wants more of a layout than its blocks cut the search short."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.solvers.run import Run

Veto = Callable[[Pattern], int | None]
"""After how many cells a pattern is of no use, however it goes on; None if it may be of use."""


class Vetoing(ABC):
    """For a subclass of `LayoutProblem`. The veto is built wherever the encoding runs."""

    @abstractmethod
    def veto(self, run: Run) -> Veto: ...


def veto_of(problem: LayoutProblem, run: Run) -> Veto | None:
    return problem.veto(run) if isinstance(problem, Vetoing) else None
