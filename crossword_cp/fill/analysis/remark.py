"""One thing that an editor would point out, and where."""

from collections.abc import Collection, Iterator, Mapping
from typing import Literal, NamedTuple

from crossword_cp.puzzle.grid import Cell, Slot, describe_cell

_SHOWN = 6

Kind = Literal[
    "symmetry",
    "connection",
    "unchecked",
    "style",
    "checking",
    "entries",
    "blocks",
    "short",
    "touching",
    "semi-closure",
    "unlisted",
    "weak",
    "glue",
    "crossing",
    "names",
    "particle",
    "repeated",
    "root",
    "offensive",
    "blank clue",
    "repeated clue",
    "answer in clue",
    "reference",
    "enumeration",
    "offensive clue",
]


class Remark(NamedTuple):
    """One finding of a review. It prints as its text."""

    kind: Kind
    text: str
    slots: tuple[str, ...] = ()
    """The names, such as `1A`, of every slot concerned. The text may give only the first few."""
    cells: tuple[Cell, ...] = ()

    @classmethod
    def on(cls, kind: Kind, text: str, slots: Collection[Slot]) -> "Remark":
        """A remark that concerns these slots and all their cells."""
        cells = dict.fromkeys(cell for slot in slots for cell in slot.cells)
        return cls(kind, text, tuple(slot.name for slot in slots), tuple(cells))

    def __str__(self) -> str:
        return self.text


def about_slots(
    kind: Kind, heading: str, details: Mapping[Slot, str], shown: int = _SHOWN
) -> Iterator[Remark]:
    """Give one remark that lists these slots with their details, or none if there are none."""
    if details:
        listed = some([f"{slot} {detail}".rstrip() for slot, detail in details.items()], shown)
        yield Remark.on(kind, f"{heading}: {listed}", details)


def about_cells(kind: Kind, heading: str, cells: Collection[Cell]) -> Iterator[Remark]:
    """Give one remark that lists these cells, or none if there are none."""
    if cells:
        yield Remark(kind, f"{heading}: {some(list(map(describe_cell, cells)))}", (), tuple(cells))


def some(items: list[str], shown: int = _SHOWN) -> str:
    """The first few items, and how many more there are."""
    more = f"; and {len(items) - shown} more" if items[shown:] else ""
    return "; ".join(items[:shown]) + more
