"""Name a mistyped clue number: one that was changed, left out, added, or put in the wrong list."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from crossword_cp.errors import InputError
from crossword_cp.layout.analysis.fits import first_layout
from crossword_cp.layout.family import SYMMETRIC, LayoutFamily, Shape
from crossword_cp.puzzle.grid import DIRECTION_NAMES, Direction, parse_slot_name
from crossword_cp.puzzle.numbering import Numbering, NumberingError, numbering_fault
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.explanation import Remedy
from crossword_cp.solvers.run import OutOfEffort, OutOfTime, Run

ClueNumber = tuple[int, Direction]
Lists = dict[Direction, list[int]]
_Known = TypeVar("_Known")

MOST_CORRECTIONS = 5
_EFFORT_PER_CORRECTION = 0.5
_SECONDS_FOR_CORRECTIONS = 10.0
_SHAPES_TRIED = 12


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
                changes = {"numbering": _renamed(clues, lists, typed, meant)}
                found[key] = CorrectNumber(_worded(typed, meant), changes, typed, meant)
    return sorted(found.values(), key=_unlikeliness)


def likely_corrections(
    clues: Numbering | NumberingError, family: LayoutFamily, run: Run
) -> tuple[CorrectNumber, ...]:
    """Find the corrections that fit the family's likeliest shape that any correction fits.

    If none fits a grid of the family's symmetry, the other symmetries are tried.
    """
    run = run.aside(_SECONDS_FOR_CORRECTIONS)
    found: list[CorrectNumber] = []
    with suppress(OutOfTime):
        candidates = corrections(clues, run)
        for symmetries in (family.symmetries or [Symmetry.ROTATIONAL], SYMMETRIC):
            if candidates and not found:
                ranked = replace(family, numbering=candidates[0].numbering).ranking(symmetries)
                for _, shape in ranked[:_SHAPES_TRIED]:
                    if not found:
                        found.extend(verified(candidates, family, shape, run))
    return tuple(found[:MOST_CORRECTIONS])


def verified(
    candidates: list[CorrectNumber], family: LayoutFamily, shape: Shape, run: Run
) -> Iterator[CorrectNumber]:
    """Yield the corrections after which the family has a layout of this shape."""
    for correction in candidates:
        run.tick(f"trying whether {correction}")
        with suppress(InputError, OutOfEffort, MemoryError):
            problem = correction.apply(family).shaped(shape)
            if first_layout(problem, run.aside(effort=_EFFORT_PER_CORRECTION)):
                yield correction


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


def _unlikeliness(correction: CorrectNumber) -> tuple[int, int]:
    typed, meant = correction.typed, correction.meant
    if typed and meant and correction.is_retyped:
        are_swapped = sorted(str(typed[0])) == sorted(str(meant[0]))
        return 0, 0 if are_swapped else abs(typed[0] - meant[0])
    return 1, bool(typed and meant) + 2 * (not typed)
