"""Name a mistyped clue number: one that was changed, left out, added, or put in the wrong list."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from crossword_cp.errors import InputError
from crossword_cp.layout.analysis.fits import first_layout
from crossword_cp.layout.analysis.shapes import Shape
from crossword_cp.puzzle.grid import DIRECTION_NAMES, Direction, parse_slot_name
from crossword_cp.puzzle.numbering import Numbering, NumberingError, numbering_fault
from crossword_cp.solvers.explanation import Remedy
from crossword_cp.solvers.run import OutOfEffort, Run

Clue = tuple[int, Direction]
Lists = dict[Direction, list[int]]
_Known = TypeVar("_Known")

_EFFORT_PER_CORRECTION = 0.5


@dataclass(frozen=True)
class CorrectNumber(Remedy):
    typed: Clue | None
    """None if the clue was left out."""
    meant: Clue | None
    """None if there is no such clue; the same as `typed` if it only stands in the wrong place."""
    numbering: Numbering
    """The corrected lists, with the lengths and answers under their corrected names."""

    def __str__(self) -> str:
        typed, meant = (c and f"{c[0]} {DIRECTION_NAMES[c[1]]}" for c in (self.typed, self.meant))
        if not (self.typed and self.meant):
            return f"{typed} should be left out" if typed else f"{meant} is missing"
        if typed == meant:
            return f"{typed} is out of order"
        return f"{typed} should be {self.meant[0] if self.typed[1] == self.meant[1] else meant}"

    @property
    def is_retyped(self) -> bool:
        """Whether both lists keep their length, which is the commonest slip."""
        return bool(self.typed and self.meant and self.typed[1] == self.meant[1])


def corrections(clues: Numbering | NumberingError, run: Run) -> list[CorrectNumber]:
    """Every single change that gives rising lists with no gap, likeliest first."""
    found: dict[tuple[tuple[int, ...], ...], CorrectNumber] = {}
    for typed, meant, lists in _edits({"A": list(clues.across), "D": list(clues.down)}):
        run.tick()
        key = tuple(lists["A"]), tuple(lists["D"])
        if key not in found and key != (clues.across, clues.down) and not numbering_fault(*key):
            with suppress(InputError):
                found[key] = CorrectNumber(typed, meant, _renamed(clues, lists, typed, meant))
    return sorted(found.values(), key=_unlikeliness)


def verified(
    candidates: list[CorrectNumber], shape: Shape, run: Run, **known: Any
) -> Iterator[CorrectNumber]:
    """Those that fit the shape. `known` has further fields of a `LayoutProblem`."""
    for correction in candidates:
        run.tick(f"trying whether {correction}")
        with suppress(InputError, OutOfEffort, MemoryError):
            problem = shape.problem(correction.numbering, **known)
            if first_layout(problem, run.aside(effort=_EFFORT_PER_CORRECTION)):
                yield correction


def _edits(lists: Lists) -> Iterator[tuple[Clue | None, Clue | None, Lists]]:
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
    clues: Numbering | NumberingError, lists: Lists, typed: Clue | None, meant: Clue | None
) -> Numbering:
    """What is known of a number that was typed twice may belong to either, so it is dropped."""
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


def _unlikeliness(correction: CorrectNumber) -> tuple[int, int]:
    typed, meant = correction.typed, correction.meant
    if typed and meant and correction.is_retyped:
        are_swapped = sorted(str(typed[0])) == sorted(str(meant[0]))
        return 0, 0 if are_swapped else abs(typed[0] - meant[0])
    return 1, bool(typed and meant) + 2 * (not typed)
