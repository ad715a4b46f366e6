"""A grid style: which patterns of blocks a tradition allows, and which it thinks usual."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import Cell, Grid, Slot

DAILY_AREA = 15 * 15


class GridStyle(NamedTuple):
    name: str
    min_length: int
    checks_every_cell: bool
    """Whether every white cell lies in both an Across and a Down slot. If not, about half do."""
    most_entries: Mapping[tuple[int, int], int]
    """The most entries that editors usually accept, at each standard size."""
    most_blocks: float
    """The largest share of the cells that editors usually accept as blocks."""
    rounds_down: bool = False
    """Whether an entry of odd length may have the smaller half of its cells checked."""

    def usual_most_entries(self, height: int, width: int) -> int:
        """The most entries that are usual at any size, scaled from a 15x15's if need be."""
        if (height, width) in self.most_entries:
            return self.most_entries[height, width]
        scale, daily = height * width / DAILY_AREA, self.most_entries[15, 15]
        if not self.checks_every_cell:
            return max(round(daily * scale), height + width - 10)
        # Large grids have longer entries, and so fewer for their area.
        return round(daily * min(scale, scale**0.87))

    def usual_most_blocks(self, height: int, width: int) -> int:
        return int(self.most_blocks * (height * width))

    def checked_counts(self, length: int) -> range:
        """How many cells of an entry of this length may be checked."""
        if self.checks_every_cell:
            return range(length, length + 1)
        half = (length + 1) // 2
        return range(length // 2 if self.rounds_down else half, half + 1)

    def checking_fault(self, checked: Sequence[bool]) -> str | None:
        """Say what is wrong with the way an entry is checked, in words that follow its name."""
        allowed, marks = self.checked_counts(len(checked)), bytes(checked)
        if sum(marks) not in allowed:
            wanted = " or ".join(map(str, allowed))
            return f"has {sum(marks)} of its {len(marks)} cells checked, not {wanted}"
        if b"\0\0\0" in marks:
            return "has three unchecked cells in a row"
        if b"\0\0" in (marks[:2], marks[-2:]):
            return "has two unchecked cells at one end"
        return None

    def allows(self, checked: Sequence[bool]) -> bool:
        """Whether a run of white cells may have these checked. A lone cell must be in a slot."""
        if len(checked) == 1:
            return checked[0] and not self.checks_every_cell
        return len(checked) >= self.min_length and not self.checking_fault(checked)

    def short_slots(self, grid: Grid) -> list[Slot]:
        return [slot for slot in grid.slots if len(slot.cells) < self.min_length]

    def unchecked_cells(self, grid: Grid) -> list[Cell]:
        """The white cells that lie in fewer slots than this style demands."""
        slots = _slots_through(grid)
        return [cell for cell in grid.white_cells() if slots[cell] < 1 + self.checks_every_cell]

    def badly_checked_slots(self, grid: Grid) -> dict[Slot, str]:
        """The slots that break the rules of checking, each with its `checking_fault`."""
        slots = _slots_through(grid)
        faults = {s: self.checking_fault([slots[cell] > 1 for cell in s.cells]) for s in grid.slots}
        return {slot: fault for slot, fault in faults.items() if fault}


def _slots_through(grid: Grid) -> Counter[Cell]:
    return Counter(cell for slot in grid.slots for cell in slot.cells)


AMERICAN = GridStyle("american", 3, True, {(15, 15): 78, (21, 21): 140}, 0.19)
BRITISH = GridStyle("british", 3, False, {(15, 15): 34}, 0.36)
"""Michael Keith's rules for the lattices of British papers."""
BRITISH_LOOSE = BRITISH._replace(name="british-loose", rounds_down=True)
STYLES = {style.name: style for style in (AMERICAN, BRITISH, BRITISH_LOOSE)}


def style_named(name: str) -> GridStyle:
    if name.lower() not in STYLES:
        raise InputError(f"unknown style {name!r}; choose from {', '.join(STYLES)}")
    return STYLES[name.lower()]
