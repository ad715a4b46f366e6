"""How a search ended, and what it says of the grid that it found."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from crossword_cp.errors import Message


class Status(StrEnum):
    SOLVED = "solved"
    IMPOSSIBLE = "impossible"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out-of-memory"
    INTERRUPTED = "interrupted"


_STOPPED = {
    Status.TIMEOUT: "timed out",
    Status.OUT_OF_MEMORY: "ran out of memory",
    Status.INTERRUPTED: "interrupted",
}


@dataclass(frozen=True)
class ScoredEntry:
    """The word in a slot, and its score in the list."""

    slot: str
    word: str
    score: float

    def __str__(self) -> str:
        return f"{self.slot} {self.word} {self.score:g}"


@dataclass(frozen=True)
class Change:
    """A slot whose entry was replaced, and the new entry's score."""

    slot: str
    old: str
    new: str
    score: float

    def __str__(self) -> str:
        return f"{self.slot} {self.old} -> {self.new} {self.score:g}"


@dataclass(frozen=True)
class Objection:
    """An entry that an editor would send back, and why."""

    slot: str
    word: str
    reason: str

    def __str__(self) -> str:
        return f"{self.slot} {self.word} {self.reason}"


@dataclass(frozen=True)
class ShapeCount:
    """The layouts of one size, symmetry and style. There may be more unless it is `complete`."""

    size: str
    symmetry: str
    style: str
    count: int
    complete: bool


@dataclass(frozen=True, kw_only=True)
class Summary:
    """How a search ended. The fields after `seconds` are None where they do not apply."""

    status: Status
    count: int
    """The solutions found."""
    complete: bool
    """Whether `count` is proved to be all there are."""
    encoding: str
    seconds: float
    reason: str | None = None
    """What is known of why there is no solution, or of what would help the search."""
    unique: bool | None = None
    """Whether a first layout is the only one; None if that was not asked, or not settled."""
    counts: tuple[ShapeCount, ...] | None = None
    """After a count over several sizes or symmetries: the count under each."""
    by: dict[int, int] | None = None
    """After a complete count by entries or by blocks: the layouts with each number of them."""
    score: float | None = None
    """After a search for the best fill: the sum of the scores of the entries that it filled."""
    bound: float | None = None
    """No fill scores more than this."""
    optimal: bool | None = None
    """Whether the fill is proved to be the best."""
    mean_score: float | None = None
    """After a search for one fill: the mean score of the entries that were not typed."""
    weakest: tuple[ScoredEntry, ...] | None = None
    """The three lowest of those entries."""
    objections: tuple[Objection, ...] | None = None
    """The entries that the search tried to avoid, and could not."""
    preferred: tuple[str, ...] | None = None
    """The preferred words that are in the fill."""
    left_out: tuple[str, ...] | None = None
    """After a search for a new grid: the preferred words that are not in it."""
    alternatives: tuple[tuple[Change, ...], ...] | None = None
    """After a reworking: what each fill changes."""
    entries: int | None = None
    """After a search for one new grid: its entries, its blocks and its entries of three letters."""
    blocks: int | None = None
    threes: int | None = None
    cost: float | None = None
    """What the search for a new grid lowers: the editor's cost of its fill and its shape."""
    weak: tuple[Objection, ...] | None = None
    """Each entry of a new grid that is less than sound, with its reason, worst first."""

    def __str__(self) -> str:
        return str(self.verdict())

    def verdict(self, noun: str = "solution") -> Message:
        """The outcome in words, such as `2 fills, and there are no others`."""
        found = plural(self.count, noun)
        if self.status == Status.IMPOSSIBLE:
            return Message("impossible: ", self.reason or f"there is no {noun}")
        if self.status == Status.SOLVED:
            return Message(found, ", and there are no others" if self.complete else "")
        if self.score is not None:
            text = f"{_STOPPED[self.status]}; this is the best {noun} so far"
        elif self.count:
            text = f"{_STOPPED[self.status]} with {found} so far; there may be more"
        else:
            text = f"{_STOPPED[self.status]} with no {noun} yet; there may still be one"
        return Message(text, "; ", self.reason) if self.reason else Message(text)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the `summary` of the search that it stopped.

    `partial` is the function's usual result as far as it had come, if that is of any use.
    """

    def __init__(self, summary: Summary, partial: Any = None) -> None:
        super().__init__(summary, partial)
        self.summary, self.partial = summary, partial


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
