"""A grid style: which patterns of blocks a tradition allows, and which it thinks usual."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import product
from typing import NamedTuple

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import BLOCK, Cell, Grid, Slot
from crossword_cp.puzzle.symmetry import Symmetry

DAILY_AREA = 15 * 15


class GridStyle(NamedTuple):
    name: str
    min_length: int
    """The fewest cells in an entry. A run of one cell is not an entry."""
    checks_every_cell: bool
    """Whether every white cell lies in both an Across and a Down slot, and not just in one."""
    most_entries: Mapping[tuple[int, int], int]
    """The most entries that editors usually accept, at each standard size."""
    most_blocks: float
    """The largest share of the cells that editors usually accept as blocks."""
    is_lattice: bool = False
    """Whether about half of each entry's cells must be checked."""
    rounds_down: bool = False
    """Whether an entry of odd length may have the smaller half of its cells checked."""
    limits_blocks: bool = False
    """Whether `most_blocks` is a rule, unless another number of blocks is asked for."""
    blocks_may_touch: bool = True
    """Whether two blocks may share an edge."""
    allows_semi_closures: bool = True
    """Whether one white cell may be all that joins two areas of more than one cell."""
    longest_free_run: int = 0
    """A run of up to this many cells takes any letters, whatever the list has."""
    is_english: bool = True
    """Whether the English rules on roots, offence and kinds of entry apply."""
    size: tuple[int, int] | None = None
    """The default height and width, if the tradition has only one size."""
    symmetry: Symmetry = Symmetry.ROTATIONAL
    """The default symmetry."""

    def usual_most_entries(self, height: int, width: int) -> int:
        """The most entries that are usual at any size, scaled from a 15x15's if need be."""
        if (height, width) in self.most_entries:
            return self.most_entries[height, width]
        if not self.most_entries:
            return height * width
        scale, daily = height * width / DAILY_AREA, self.most_entries[15, 15]
        if self.is_lattice:
            return max(round(daily * scale), height + width - 10)
        # Large grids have longer entries, and so fewer for their area.
        return round(daily * min(scale, scale**0.87))

    def usual_most_blocks(self, height: int, width: int) -> int:
        return int(self.most_blocks * (height * width))

    def checked_counts(self, length: int) -> range:
        """How many cells of an entry of this length may be checked."""
        if self.checks_every_cell:
            return range(length, length + 1)
        if not self.is_lattice:
            return range(length + 1)
        half = (length + 1) // 2
        return range(length // 2 if self.rounds_down else half, half + 1)

    def checking_fault(self, checked: Sequence[bool]) -> str | None:
        """Say what is wrong with the way an entry is checked, in words that follow its name."""
        allowed, marks = self.checked_counts(len(checked)), bytes(checked)
        if sum(marks) not in allowed:
            wanted = " or ".join(map(str, allowed))
            return f"has {sum(marks)} of its {len(marks)} cells checked, not {wanted}"
        if not self.is_lattice:
            return None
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

    def touching_blocks(self, grid: Grid) -> list[Cell]:
        """The blocks that share an edge with another, if this style forbids that."""
        if self.blocks_may_touch:
            return []
        cells = product(range(grid.height), range(grid.width))
        blocks = {cell for cell in cells if grid[cell] == BLOCK}
        return sorted(cell for cell in blocks if _beside(cell) & blocks)

    def semi_closures(self, grid: Grid) -> list[Cell]:
        """The white cells that alone join two areas of several cells, if this style forbids it."""
        if self.allows_semi_closures:
            return []
        white = set(grid.white_cells())
        return [cell for cell in sorted(white) if _areas_round(cell, white) > 1]


def _beside(cell: Cell) -> set[Cell]:
    r, c = cell
    return {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}


def _areas_round(cell: Cell, white: Set[Cell]) -> int:
    """Count the areas of several cells that would lie round this cell if it were a block."""
    unseen, starts, areas = set(white - {cell}), _beside(cell) & white, 0
    while starts:
        area = [starts.pop()]
        unseen.remove(area[0])
        for reached in area:
            found = _beside(reached) & unseen
            area += found
            unseen -= found
            starts -= found
            if not starts:
                break
        areas += len(area) > 1
    return areas


def _slots_through(grid: Grid) -> Counter[Cell]:
    return Counter(cell for slot in grid.slots for cell in slot.cells)


AMERICAN = GridStyle("american", 3, True, {(15, 15): 78, (21, 21): 140}, 0.19)
BRITISH = GridStyle("british", 3, False, {(15, 15): 34}, 0.36, is_lattice=True)
"""Michael Keith's rules for the lattices of British papers."""
BRITISH_LOOSE = BRITISH._replace(name="british-loose", rounds_down=True)
ROMANIAN = GridStyle(
    "romanian",
    min_length=2,
    checks_every_cell=False,
    most_entries={},
    most_blocks=26 / (13 * 13),
    limits_blocks=True,
    blocks_may_touch=False,
    allows_semi_closures=False,
    longest_free_run=2,
    is_english=False,
    size=(13, 13),
    symmetry=Symmetry.NONE,
)
"""The rules of the Romanian competition, but for its ban on words of one family."""
GUESSED_STYLES = (AMERICAN, BRITISH, BRITISH_LOOSE)
"""The styles that a grid is taken to have if none is named. A faulty one might pass as Romanian."""
STYLES = {style.name: style for style in (*GUESSED_STYLES, ROMANIAN)}


def style_named(name: str) -> GridStyle:
    if name.lower() not in STYLES:
        raise InputError(f"unknown style {name!r}; choose from {', '.join(STYLES)}")
    return STYLES[name.lower()]
