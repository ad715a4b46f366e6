"""Find, count and check fills."""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property

from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.reasons import evident_reason
from crossword_cp.fill.tables import SlotTables, tabulate
from crossword_cp.puzzle.grid import Grid
from crossword_cp.search import Ledger, Search, Summary
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import OutOfTime, Run


class Filler:
    """One problem, one encoding and one run."""

    def __init__(self, problem: FillProblem, encoding: str, run: Run) -> None:
        self.problem = problem
        self.encoding = choose(encoding, ENCODINGS)
        self.run = run
        self.ledger = Ledger(self.encoding.name, run, self._why_impossible)

    @cached_property
    def tables(self) -> SlotTables:
        return tabulate(self.problem)

    @cached_property
    def _evident_reason(self) -> str | None:
        return evident_reason(self.problem, self.tables)

    def search(self) -> Search:
        limit = self.run.wanted
        return Search(self.ledger, self.ledger.listing(self.fills(), limit), limit)

    def count(self) -> Summary:
        return self.ledger.count(
            lambda: 0 if self._evident_reason else self.encoding.count(self.tables, self.run)
        )

    def fills(self) -> Generator[Grid]:
        if self._evident_reason:
            return
        checker = FillChecker(self.problem)
        with closing(self.encoding.solutions(self.tables, self.run)) as choices:
            for choice in choices:
                fill = self.tables.decode(choice, self.problem.grid)
                if faults := checker.faults(fill):
                    raise RuntimeError(f"{self.encoding.name} gave a wrong fill: {faults[0]}")
                yield fill

    def _why_impossible(self) -> str:
        if self._evident_reason:
            return self._evident_reason
        if not self.problem.allow_repeats and self._quickly_fills(allow_repeats=True):
            return "every fill uses some word twice; --allow-repeats permits that"
        return "every slot has words that fit it, but no choice of them agrees at every crossing"

    def _quickly_fills(self, allow_repeats: bool) -> bool:
        brief = self.run.aside(min(max(self.run.seconds, 0.2), 1.0))
        with suppress(OutOfTime, MemoryError):
            relaxed = tabulate(replace(self.problem, allow_repeats=allow_repeats))
            return bool(list(self.encoding.solutions(relaxed, brief)))
        return False
