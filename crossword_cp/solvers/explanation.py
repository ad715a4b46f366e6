"""The answer to "why not?", for both kinds of problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from crossword_cp.errors import Message, Parameter
from crossword_cp.puzzle.grid import Cell
from crossword_cp.solvers.search import Summary

Member = TypeVar("Member")


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Why a problem has no solution. If it has one, the status is `solved`."""

    summary: Summary
    conflict: tuple[str, ...] = ()
    """Parts of the problem that cannot all hold."""
    minimal: bool = False
    """Whether they are proved to hold once any one of them is dropped."""
    remedies: tuple[str, ...] = ()
    """Single changes, each verified by finding a solution."""
    trouble: tuple[str, ...] = ()
    """After a time-out, the slots where the search failed most."""
    cells: frozenset[Cell] = frozenset()
    """The cells of the conflict, or of the trouble."""


class Premise:
    """A part of a problem. As with a `Remedy`, `str` words it for the command line and the API."""


class Remedy:
    """A change to a problem."""


@dataclass(frozen=True)
class ChangeSetting(Remedy):
    setting: Parameter
    value: str = ""

    def __str__(self) -> str:
        return Parameter(self.setting.name, self.value or True)


@dataclass(frozen=True)
class DropSetting(Remedy):
    setting: Parameter
    value: str = ""

    def __str__(self) -> str:
        return Message("drop ", Parameter(self.setting.name, self.value or None))


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """An `Explanation` whose conflict and remedies are values, for a front end to word or apply."""

    summary: Summary
    conflict: Sequence[Premise] = ()
    minimal: bool = False
    remedies: Sequence[Remedy] = ()
    trouble: tuple[str, ...] = ()
    cells: frozenset[Cell] = frozenset()

    def worded(self) -> Explanation:
        return Explanation(
            summary=self.summary,
            conflict=tuple(map(str, self.conflict)),
            minimal=self.minimal,
            remedies=tuple(map(str, self.remedies)),
            trouble=self.trouble,
            cells=self.cells,
        )


def shrink(members: list[Member], conflicts: Callable[[Sequence[Member]], bool | None]) -> bool:
    """Drop from `members` all that the conflict can spare, in runs and then one at a time.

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
