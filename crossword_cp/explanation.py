"""The answer to "why not?", for both kinds of problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from crossword_cp.puzzle.grid import Cell
from crossword_cp.search import Summary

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
