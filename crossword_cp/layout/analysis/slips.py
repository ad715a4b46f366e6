"""Name a mistyped clue number: one that was changed, left out, added, or put in the wrong list."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import DIRECTION_NAMES, Direction, parse_slot_name
from crossword_cp.puzzle.numbering import Numbering, NumberingError, numbering_fault
from crossword_cp.solvers.explanation import Remedy
from crossword_cp.solvers.run import Run

ClueNumber = tuple[int, Direction]
Lists = dict[Direction, list[int]]
_Known = TypeVar("_Known")

# The costs of each kind of slip, on the scale of the costs of shapes.
_RETYPED, _OMITTED, _EXTRA, _IN_THE_WRONG_LIST = 4.0, 5.0, 5.5, 6.0


@dataclass(frozen=True)
class CorrectNumber(Remedy):
    """The remedy for one mistyped clue number."""

    typed: ClueNumber | None
    """None if the clue was left out."""
    meant: ClueNumber | None
    """None if there is no such clue; the same as `typed` if it only stands in the wrong place."""

    @property
    def numbering(self) -> Numbering:
        """The corrected lists, with the lengths and answers under their corrected names."""
        numbering: Numbering = self.changes["numbering"]
        return numbering

    @property
    def cost(self) -> float:
        """How unlikely the slip is. A number that is far out is rarer, unless its digits agree."""
        if not self.typed or not self.meant:
            return _EXTRA if self.typed else _OMITTED
        (typed, way), (meant, meant_way) = self.typed, self.meant
        if way != meant_way:
            return _IN_THE_WRONG_LIST
        distance = 0 if set(str(typed)) == set(str(meant)) else abs(typed - meant)
        return _RETYPED + min(distance, 8) / 10


def slips(clues: Numbering | NumberingError, run: Run) -> list[CorrectNumber]:
    """List every single change that gives rising lists with no gap."""
    found: dict[tuple[tuple[int, ...], ...], CorrectNumber] = {}
    for typed, meant, lists in _edits({"A": list(clues.across), "D": list(clues.down)}):
        run.tick()
        key = tuple(lists["A"]), tuple(lists["D"])
        if key not in found and key != (clues.across, clues.down) and not numbering_fault(*key):
            with suppress(InputError):
                changes = {"numbering": _renamed(clues, lists, typed, meant)}
                found[key] = CorrectNumber(_worded(typed, meant), changes, typed, meant)
    return list(found.values())


def _worded(typed: ClueNumber | None, meant: ClueNumber | None) -> str:
    old, new = (clue and f"{clue[0]} {DIRECTION_NAMES[clue[1]]}" for clue in (typed, meant))
    if typed is None:
        return f"{new} is missing"
    if meant is None:
        return f"{old} should be left out"
    if typed == meant:
        return f"{old} is out of order"
    return f"{old} should be {meant[0] if typed[1] == meant[1] else new}"


def _edits(lists: Lists) -> Iterator[tuple[ClueNumber | None, ClueNumber | None, Lists]]:
    # No number can lie past the count of all the clues, however large a mistyped one is.
    beyond = len(lists["A"]) + len(lists["D"]) + 2
    ways: tuple[tuple[Direction, Direction], ...] = (("A", "D"), ("D", "A"))
    for way, other in ways:
        numbers = lists[way]
        padded = [0, *numbers, beyond]
        for at, number in enumerate(numbers):
            rest, clue = numbers[:at] + numbers[at + 1 :], (number, way)
            for new in range(padded[at] + 1, min(padded[at + 2], beyond)):
                yield clue, (new, way), lists | {way: [*rest[:at], new, *rest[at:]]}
            yield clue, None, lists | {way: rest}
            yield clue, (number, other), {way: rest, other: sorted([*lists[other], number])}
            if number > padded[at + 2] or number < padded[at]:
                yield clue, clue, lists | {way: sorted(numbers)}
        for at in range(len(numbers) + 1):
            for new in range(padded[at] + 1, min(padded[at + 1], beyond)):
                yield None, (new, way), lists | {way: [*numbers[:at], new, *numbers[at:]]}


def _renamed(
    clues: Numbering | NumberingError,
    lists: Lists,
    typed: ClueNumber | None,
    meant: ClueNumber | None,
) -> Numbering:
    """Build the corrected numbering, moving a length or an answer to its entry's new name.

    What is known of a number that was typed twice may belong to either, so it is dropped.
    """
    is_twice = typed and typed != meant and typed[0] in lists[typed[1]]

    def moved(known: Mapping[str, _Known]) -> dict[str, _Known]:
        renamed = {}
        for name, value in known.items():
            if parse_slot_name(name) != typed:
                renamed[name] = value
            elif meant and not is_twice:
                renamed["{}{}".format(*meant)] = value
        return renamed

    return Numbering(
        lists["A"],
        lists["D"],
        lengths=moved(clues.lengths),
        answers=moved(clues.answers),
        length_ranges=moved(clues.length_ranges),
    )
