"""All the layouts of a problem at once, for questions about the whole set."""

from collections.abc import Iterable
from os.path import commonprefix
from typing import Protocol

from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.puzzle.grid import BLOCK
from crossword_cp.solvers.run import Run


class Ranking(Protocol):
    """All the layouts, numbered, so that any can be drawn."""

    total: int

    def pattern(self, rank: int) -> Pattern:
        """Give the layout at this place, counted from 0, in some fixed order."""


class SolutionSet(Ranking, Protocol):
    """A ranking that also knows what the layouts have in common."""

    def odds(self) -> list[float]:
        """Give each cell's share of layouts with a block there. It is 0 or 1 only if certain."""

    def choices(self, pattern: Pattern) -> set[int]:
        """Find the cells at which some other layout first differs from this one."""


class Surveys(Protocol):
    """An encoding that holds all the layouts at once, without listing them."""

    def solution_set(self, problem: LayoutProblem, run: Run) -> SolutionSet: ...

    def ranking(self, problem: LayoutProblem, run: Run) -> Ranking:
        """Give only a ranking, which may reach larger problems."""

    def tally(self, problem: LayoutProblem, by: str | None, run: Run) -> dict[int, int]:
        """Count the layouts with each number of `entries` or `blocks`. With None, all are at 0."""

    def has_layers(self, problem: LayoutProblem) -> bool:
        """Whether `tally` itself uses the run's cluster and checkpoint, and needs no cubes."""


class ListedSet:
    """A `SolutionSet` made by listing every layout, for an encoding that can do no better."""

    def __init__(self, patterns: Iterable[Pattern], run: Run) -> None:
        self._patterns = []
        for pattern in patterns:
            self._patterns.append(pattern)
            run.progress.note = f"{len(self._patterns):,} layouts listed"
            run.tick()
        self._patterns.sort()
        self.total = len(self._patterns)

    def pattern(self, rank: int) -> Pattern:
        return self._patterns[rank]

    def odds(self) -> list[float]:
        text, cells = "".join(self._patterns), len(self._patterns[0])
        return [text[cell::cells].count(BLOCK) / self.total for cell in range(cells)]

    def choices(self, pattern: Pattern) -> set[int]:
        return {len(commonprefix([pattern, other])) for other in self._patterns if other != pattern}
