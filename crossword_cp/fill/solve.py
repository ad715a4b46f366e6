"""Find and count fills."""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property

from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.reasons import evident_reason, short_of_words
from crossword_cp.fill.side_rules import SideRules
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.fill.tabulate import tabulate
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
        self.side_rules = SideRules(problem)
        self.ledger = Ledger(self.encoding.name, run, self._why_impossible)

    @cached_property
    def tables(self) -> SlotTables:
        return tabulate(self.problem)

    @cached_property
    def _checker(self) -> FillChecker:
        return FillChecker(self.problem)

    def search(self, fills: Generator[Grid] | None = None) -> Search:
        limit = self.run.wanted
        return Search(self.ledger, self.ledger.listing(fills or self.fills(), limit), limit)

    def count(self) -> Summary:
        def count() -> int:
            if self.side_rules or evident_reason(self.problem, self.tables):
                for _ in self.choices(self.tables, self.run):
                    self.run.count += 1
                return self.run.count
            return self.encoding.count(self.tables, self.run)

        return self.ledger.count(count)

    def fills(self) -> Generator[Grid]:
        with closing(self.choices(self.tables, self.run)) as choices:
            yield from map(self.checked, choices)

    def choices(self, tables: SlotTables, run: Run) -> Generator[Choice]:
        """The solutions of the problem's tables, or of narrower ones."""
        if not all(slot.allowed for slot in tables.slots) or short_of_words(tables):
            return
        if self.side_rules:
            yield from self.side_rules.solutions(tables, self.encoding, run)
        else:
            yield from self.encoding.solutions(tables, run)

    def first(self, tables: SlotTables, seconds: float, seed: int = 0) -> list[Choice] | None:
        """One solution or, if there is none, no solutions; None if time did not settle it."""
        brief = self.run.aside(seconds)
        brief.seed += seed
        with suppress(OutOfTime), closing(self.choices(tables, brief)) as choices:
            choice = next(choices, None)
            return [] if choice is None else [choice]
        return None

    def checked(self, choice: Choice) -> Grid:
        fill = self.tables.decode(choice, self.problem.grid)
        if faults := self._checker.faults(fill):
            raise RuntimeError(f"{self.encoding.name} gave a wrong fill: {faults[0]}")
        return fill

    def _why_impossible(self) -> str:
        if reason := evident_reason(self.problem, self.tables):
            return reason
        seconds = min(max(self.run.seconds, 0.2), 1.0)
        with suppress(MemoryError):
            relaxed = replace(self.problem, allow_repeats=True)
            if not self.problem.allow_repeats and self.first(tabulate(relaxed), seconds):
                return "every fill uses some word twice; --allow-repeats permits that"
        if self.side_rules:
            return "no fill keeps the rules set by --require, --pangram and --max-shared"
        return "every slot has words that fit it, but no choice of them agrees at every crossing"
