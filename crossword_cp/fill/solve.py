"""Find and count fills."""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from crossword_cp.errors import Message, Parameter, joined
from crossword_cp.fill.abilities import Splits
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.choices import choices_of, count_of
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem, score_of
from crossword_cp.fill.reasons import evident_reason
from crossword_cp.fill.side_rules import SideRules
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.fill.tabulate import spaces, tabulate
from crossword_cp.parallel import head_start
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.pairs import letters_of
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Recorder, Search
from crossword_cp.solvers.summary import ScoredEntry, Summary

if TYPE_CHECKING:
    from crossword_cp.parallel.cubes import SearchSpace

# The rules that a reason may blame, each with the value that lifts it.
RULES_OFF = {
    "required": (),
    "pangram": False,
    "max_shared": None,
    "no_shared_roots": False,
    "screen": False,
}
_WEAKEST_SHOWN = 3


class Filler:
    """The searches for one problem's fills, by one encoding, within the limits of one run."""

    def __init__(self, problem: FillProblem, encoding: str, run: Run) -> None:
        if run.checkpoint:
            from crossword_cp.fill.cubes import as_checkpointed

            def fingerprint(other: FillProblem) -> str:
                return Filler(other, encoding, Run())._space().fingerprint()

            problem = as_checkpointed(problem, run.checkpoint, fingerprint)
        self.problem = problem
        self.encoding = choose(encoding, ENCODINGS)
        self.run = run
        self.side_rules = SideRules(problem)
        self.recorder = Recorder(self.encoding.name, run, self.why_impossible)

    @cached_property
    def tables(self) -> SlotTables:
        return tabulate(self.problem, self.run.tick)

    @cached_property
    def _checker(self) -> FillChecker:
        return FillChecker(self.problem)

    @property
    def can_pause(self) -> bool:
        """Whether the search can stop anywhere and name the parts that it has not been through."""
        return self.encoding.can(Splits) and not self.side_rules

    def search(self, fills: Generator[Grid] | None = None) -> Search:
        limit = self.run.wanted
        fills = fills or self._checking(self.spread_choices(self.run))
        describe = partial(quality, self.problem)
        return Search(self.recorder, self.recorder.listing(fills, limit), limit, describe)

    def count(self) -> Summary:
        def count() -> int:
            alone = partial(count_of, self.tables, self.encoding, self.side_rules)
            if not self.run.is_spread:
                return alone(self.run)
            return head_start.count(alone, self._space, self.run, in_threads=self.can_pause)

        return self.recorder.count(count)

    def fills(self) -> Generator[Grid]:
        yield from self._checking(self.choices(self.tables, self.run))

    def spread_choices(self, run: Run) -> Generator[Choice]:
        """The problem's solutions, found by all of the run's jobs."""
        tables = self.tables

        def alone(own: Run) -> Generator[Choice]:
            with closing(self.choices(tables, own)) as choices:
                yield from map(tuple, choices)

        if run.is_spread:
            yield from head_start.solutions(alone, self._space, run, racing=run.wanted == 1)
        else:
            yield from self.choices(tables, run)

    def choices(self, tables: SlotTables, run: Run) -> Generator[Choice]:
        """The solutions of the problem's tables, or of narrower ones."""
        return choices_of(tables, self.encoding, self.side_rules, run)

    def first(self, tables: SlotTables, seconds: float, seed: int = 0) -> list[Choice] | None:
        """One solution or, if there is none, no solutions; None if time did not settle it."""
        brief = self.run.aside(seconds, reseed=seed)
        with suppress(OutOfTime), closing(self.choices(tables, brief)) as choices:
            choice = next(choices, None)
            return [] if choice is None else [choice]
        return None

    def checked(self, choice: Choice) -> Grid:
        return self._verified(self.tables.decode(choice, self.problem.grid))

    def _verified(self, fill: Grid) -> Grid:
        if faults := self._checker.faults(fill):
            raise RuntimeError(f"{self.encoding.name} gave a wrong fill: {faults[0]}")
        return fill

    def _checking(self, choices: Generator[Choice]) -> Generator[Grid]:
        with closing(choices):
            yield from map(self.checked, islice(choices, 1))
            yield from map(self._verified, map(self.tables.decoder(self.problem.grid), choices))

    def _space(self) -> "SearchSpace":
        from crossword_cp.fill.cubes import NarrowedFills, PausedFills

        space = PausedFills if self.can_pause else NarrowedFills
        return space(self.problem, self.tables, self.encoding, self.side_rules)

    def why_impossible(self) -> str:
        """It blames a rule only if there is a fill without it."""
        problem = self.problem
        evident = evident_reason(problem, self.tables)
        if evident and not all(slot.allowed for slot in self.tables.slots):
            return evident
        if not problem.allow_repeats and self._fills(allow_repeats=True):
            cause = evident or "every fill uses some word twice"
            return Message(cause, "; ", Parameter("allow_repeats"), " permits that")
        if evident:
            return evident
        crossings = (
            "every slot has words that fit it, but no choice of them agrees at every crossing"
        )
        rules = {name: off for name, off in RULES_OFF.items() if getattr(problem, name)}
        if not rules or (without_any := self._fills(**rules)) is False:
            return crossings
        if without_any is None:
            return "no choice of words both agrees at every crossing and keeps the rules"
        # A rule may be to blame alone, or only together with the others.
        alone = [
            name for name, off in rules.items() if len(rules) > 1 and self._fills(**{name: off})
        ]
        blamed = joined(" and ", map(Parameter, alone or rules))
        return Message("no fill keeps the rules set by ", blamed)

    def _fills(self, **changes: Any) -> bool | None:
        """Whether a brief search fills the problem after these changes; None if it cannot tell."""
        changed = Filler(replace(self.problem, **changes), self.encoding.name, self.run)
        with suppress(MemoryError):
            found = changed.first(changed.tables, min(max(self.run.seconds / 10, 0.2), 1.0))
            return None if found is None else bool(found)
        return None


def scores(problem: FillProblem, fill: Grid) -> tuple[ScoredEntry, ...]:
    """The entries that `fill` adds to the problem's grid, each with its score."""
    letters = letters_of(fill)
    entries = (
        (space.name, "".join([letters.get(cell, EMPTY) for cell in space.cells]))
        for space in spaces(problem.grid)
        if space.name and EMPTY in space.pattern
    )
    return tuple(
        ScoredEntry(name, word, score_of(problem, word))
        for name, word in entries
        if EMPTY not in word
    )


def quality(problem: FillProblem, fill: Grid) -> dict[str, Any]:
    """Typed entries are left out, since they are not the search's doing."""
    if not (entries := scores(problem, fill)):
        return {}
    preferred = problem.preferred
    return {
        "mean_score": round(sum(entry.score for entry in entries) / len(entries), 2),
        "weakest": tuple(sorted(entries, key=lambda entry: entry.score)[:_WEAKEST_SHOWN]),
        "preferred": preferred and tuple(each.word for each in entries if each.word in preferred),
    }
