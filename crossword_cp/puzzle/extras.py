"""The parts of a puzzle file that this product does not use, but writes back."""

from dataclasses import dataclass
from typing import Any, Literal

from crossword_cp.puzzle.grid import EMPTY, Cell, Grid


@dataclass(frozen=True)
class Extra:
    """One such part: a header, a comment, a section, or a field of the file, a clue or a cell.

    It is never printed, so it may give answers away. Only the writer of `format` knows what to do
    with `place`, `key` and `value`; a credit such as the editor's has no format, and any writer
    with room for it may use it.
    """

    format: str
    place: str
    key: str
    value: Any
    name: str = ""
    """What a message calls it. One with no name says nothing that the puzzle itself does not."""
    cells: tuple[Cell, ...] = ()
    """The cell or the slot that it is about."""
    depends_on: Literal["", "entry", "numbers", "grid"] = ""
    """It becomes false if this changes: the entry in its slot, the numbering, or any cell."""

    def survives(self, old: Grid, new: Grid) -> bool:
        """Whether it is still true when the puzzle's grid changes from `old` to `new`."""
        if any(r >= new.height or c >= new.width for r, c in self.cells):
            return False
        if len(self.cells) > 1 and all(slot.cells != self.cells for slot in new.slots):
            return False
        if self.depends_on == "grid":
            return old == new
        if self.depends_on == "numbers" and old.slots != new.slots:
            return False
        return not self.depends_on or all(old[c] in (EMPTY, new[c]) for c in self.cells)

    def is_lost_in(self, kind: str) -> bool:
        """Whether a file in this format would lack something that a person wrote."""
        holders = (self.format,) if self.format else ("ipuz", "xd")
        return bool(self.name) and kind not in holders


def credit(role: str, person: str) -> Extra:
    """An editor or a publisher, whom both .ipuz and .xd can name."""
    return Extra("", "credit", role, person, f"the {role}")


SHARED_CREDITS = ("editor", "publisher")
