"""The answer to "why not?", for both kinds of problem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from crossword_cp.errors import Message, Parameter, joined
from crossword_cp.puzzle.grid import Cell
from crossword_cp.solvers.summary import Summary

Member = TypeVar("Member")
AnyProblem = TypeVar("AnyProblem", bound=Any)


class Premise:
    """A part of a problem that a conflict can hold. `str` says what it is."""


@dataclass(frozen=True)
class Remedy:
    """A change to a problem. `str` words it, and `apply` makes it."""

    text: str
    changes: Mapping[str, Any] = field(repr=False, hash=False)
    """The problem's arguments that change, and their new values."""

    def __str__(self) -> str:
        return self.text

    def apply(self, problem: AnyProblem) -> AnyProblem:
        return replace(problem, **self.changes)


def setting(**changes: Any) -> Remedy:
    """The remedy of giving some parameters these values."""
    return Remedy(joined(" ", (Parameter(*each) for each in changes.items())), changes)


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Why a problem has no solution. If it has one, the status is `solved`."""

    summary: Summary
    conflict: tuple[Premise, ...] = ()
    """Parts of the problem that cannot all hold."""
    minimal: bool = False
    """Whether they are proved to hold once any one of them is dropped."""
    remedies: tuple[Remedy, ...] = ()
    """Single changes, each verified by finding a solution."""
    cut_short: bool = False
    """Whether time ran out before every change had been tried."""
    trouble: tuple[str, ...] = ()
    """After a time-out, the slots where the search failed most."""
    cells: frozenset[Cell] = frozenset()
    """The cells of the conflict, or of the trouble."""
    assumed: Mapping[str, str] = field(default_factory=dict, hash=False)
    """For a layout: the `size`, `symmetry` and `style` under which there is none."""

    def __str__(self) -> str:
        return str(joined("\n", [self.summary.verdict(), *self.details()]))

    def details(self) -> list[str]:
        """The lines that follow the verdict."""
        fewer = ", but any fewer can" if self.minimal else ""
        sections: dict[str, Sequence[object]] = {
            "each of these changes works:": self.remedies,
            f"these cannot all hold{fewer}:": self.conflict,
            "the search failed most often in:": self.trouble,
        }
        lines: list[str] = []
        for heading, items in sections.items():
            if items:
                lines += [heading, *(Message("  ", str(item)) for item in items)]
        return lines


def shrink(members: list[Member], conflicts: Callable[[Sequence[Member]], bool | None]) -> bool:
    """Drop from `members` all that the conflict can spare, in halves and then one at a time.

    It works in place, so that a time-out keeps the progress. `conflicts` may answer None for
    "not settled"; the result is whether the members left are proved to be needed.
    """
    size = len(members)
    while True:
        size, proved, at = max(1, min(size, len(members)) // 2), True, len(members)
        while at > 0:
            start = max(0, at - size)
            verdict = conflicts(members[:start] + members[at:])
            if verdict:
                del members[start:at]
            proved &= verdict is not None
            at = start
        if size == 1:
            return proved
