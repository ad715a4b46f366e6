"""Find and count layouts."""

from collections.abc import Generator
from contextlib import closing

from crossword_cp.layout.checker import layout_faults
from crossword_cp.layout.encodings import ENCODINGS
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.reasons import why_no_layout
from crossword_cp.puzzle.grid import Grid
from crossword_cp.search import Ledger, Search, Summary
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import Run


class LayoutFinder:
    """One problem, one encoding and one run."""

    def __init__(self, problem: LayoutProblem, encoding: str, run: Run) -> None:
        self.problem = problem
        self.encoding = choose(encoding, ENCODINGS)
        self.run = run
        self.ledger = Ledger(self.encoding.name, run, lambda: why_no_layout(problem))

    def search(self) -> Search:
        limit = self.run.wanted
        if limit == 1:
            self.run.wanted = 2
            return Search(self.ledger, self.ledger.first_and_whether_unique(self._layouts()), limit)
        return Search(self.ledger, self.ledger.listing(self._layouts(), limit), limit)

    def count(self) -> Summary:
        return self.ledger.count(lambda: self.encoding.count(self.problem, self.run))

    def _layouts(self) -> Generator[Grid]:
        with closing(self.encoding.solutions(self.problem, self.run)) as patterns:
            yield from map(self._checked, patterns)

    def _checked(self, pattern: Pattern) -> Grid:
        width = self.problem.width
        rows = [pattern[start : start + width] for start in range(0, len(pattern), width)]
        if faults := layout_faults(self.problem, rows):
            raise RuntimeError(f"{self.encoding.name} gave a wrong layout: {faults[0]}")
        return Grid(rows)
