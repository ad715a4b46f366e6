"""Find the slot of each clue in a puzzle file, by its cells or else by its label."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from crossword_cp.errors import InputError
from crossword_cp.formats.markup import clue_lines, one_line
from crossword_cp.puzzle.extras import Extra
from crossword_cp.puzzle.grid import DIRECTION_NAMES, Cell, Grid, Slot


class Clue(NamedTuple):
    """A clue as its file gives it, before it has been matched to a slot."""

    direction: str
    """`A`, `D`, or the heading of some other list."""
    label: str
    text: str
    cells: Sequence[Cell] = ()
    """Where the answer goes, if the file says so."""
    continued: Sequence[tuple[str, str]] = ()
    """The direction and the label of each further slot that the answer runs on through."""
    extras: Sequence[Extra] = ()
    """What else the file says of it. They get their cells when the clue is placed."""


class Placement(NamedTuple):
    """The wording under each slot's name, the clues that have no slot, and the clues' extras."""

    clues: dict[str, str]
    unplaced: list[str]
    extras: list[Extra]


def direction_named(heading: str) -> str:
    word = heading.strip().lower()
    if word.startswith(("across", "horizont", "waagerecht")):
        return "A"
    return "D" if word.startswith(("down", "vertical", "senkrecht")) else heading.strip()


def place_clues(
    clues: list[Clue], grid: Grid, labels: Mapping[Cell, str], remark: Callable[[str], None]
) -> Placement:
    """Match each clue to a slot. `labels` are the numbers that the file prints in cells."""
    labels = labels or {cell: str(number) for cell, number in grid.numbers.items()}
    by_label = {(str(slot.direction), labels.get(slot.cells[0])): slot for slot in grid.slots}
    by_start = {slot.cells[:2]: slot for slot in grid.slots}
    placed: dict[str, str] = {}
    pointers: dict[Slot, Slot] = {}
    unplaced, extras = [], []
    for clue in clues:
        slot = by_label.get((clue.direction, clue.label))
        further = [by_label.get(link) or by_label.get(_turned(link)) for link in clue.continued]
        if slot and _is_mistyped(clue, slot):
            remark(f"the cells listed for {slot} do not start at its number, so are ignored")
        elif clue.cells:
            slots = _slots_of(clue, by_start)
            slot, further = next(iter(slots), None), [*further, *slots[1:]]
        elif clue.direction.lower().startswith(("diagonal", "zones")):
            raise _not_straight(clue)
        text = clue_lines(clue.text)
        if slot and not placed.get(slot.name):
            placed[slot.name] = text
            extras += [replace(extra, cells=slot.cells) for extra in clue.extras]
            pointers |= {other: slot for other in further if other and other != slot}
        elif text:
            unplaced.append(one_line(f"{_title(clue)}: {text}"))
    for other, first in pointers.items():
        if not placed.get(other.name):
            placed[other.name] = f"See {first.number} {DIRECTION_NAMES[first.direction]}"
        elif not re.search(rf"\b{first.number}(?!\d)", placed[other.name]):
            remark(f"not kept: the link from {first} to {other}, which has a clue of its own")
    return Placement(placed, unplaced, extras)


def with_pointers(clues: list[Clue]) -> list[Clue]:
    """Add a clue such as `See 1 Across` for each entry that only a link names."""
    own = {clue[:2]: clue.text for clue in clues}
    pointers = {
        link: Clue(*link, f"See {_title(clue)}")
        for clue in clues
        for link in clue.continued
        if link not in own and not own.get(_turned(link), "").startswith(f"See {clue.label}")
    }
    return [*clues, *pointers.values()]


def _turned(link: tuple[str, str]) -> tuple[str, str]:
    """In a label such as `1, 6`, the 6 may be in the other list."""
    return "D" if link[0] == "A" else "A", link[1]


def _is_mistyped(clue: Clue, slot: Slot) -> bool:
    """The cells would be the slot's, in number and in where they end, but for a wrong start."""
    cells = clue.cells
    ends_alike = len(cells) == len(slot.cells) and cells[-1] == slot.cells[-1]
    return ends_alike and cells[0] != slot.cells[0]


def _slots_of(clue: Clue, by_start: dict[tuple[Cell, ...], Slot]) -> list[Slot]:
    """The slots that have the clue's cells: several, if the answer runs on through others."""
    cells = tuple(clue.cells)
    at, slots = 0, []
    while (slot := by_start.get(cells[at : at + 2])) and (
        cells[at : at + len(slot.cells)] == slot.cells
    ):
        at += len(slot.cells)
        slots.append(slot)
    if at == len(cells):
        return slots
    steps = {(r2 - r1, c2 - c1) for (r1, c1), (r2, c2) in pairwise(cells)}
    if steps not in (set(), {(0, 1)}, {(1, 0)}):
        raise _not_straight(clue)
    return []


def _title(clue: Clue) -> str:
    return f"{clue.label} {DIRECTION_NAMES.get(clue.direction, clue.direction)}".strip()


def _not_straight(clue: Clue) -> InputError:
    return InputError(
        "this is a variety puzzle whose entries are not all straight runs Across and Down "
        f"(see clue {_title(clue)[:40]!r})"
    )
