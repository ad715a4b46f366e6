"""One thing that an editor would point out, and where."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from crossword_cp.puzzle.grid import Cell, Slot

_SHOWN = 6


class Remark(NamedTuple):
    kind: str
    text: str
    slots: tuple[str, ...] = ()
    """Names such as `1A`: all that it concerns, though the text may give only the first few."""
    cells: tuple[Cell, ...] = ()

    @classmethod
    def on(cls, kind: str, text: str, slots: Collection[Slot]) -> "Remark":
        cells = dict.fromkeys(cell for slot in slots for cell in slot.cells)
        return cls(kind, text, tuple(slot.name for slot in slots), tuple(cells))

    def __str__(self) -> str:
        return self.text


def about_slots(kind: str, heading: str, details: Mapping[Slot, str]) -> Iterator[Remark]:
    """One remark that lists these slots, if there are any."""
    if details:
        listed = some([f"{slot} {detail}".rstrip() for slot, detail in details.items()])
        yield Remark.on(kind, f"{heading}: {listed}", details)


def some(items: list[str]) -> str:
    more = f"; and {len(items) - _SHOWN} more" if items[_SHOWN:] else ""
    return "; ".join(items[:_SHOWN]) + more
