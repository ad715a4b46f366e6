"""A grid beside an earlier one: the entries that changed, and the letters that must not."""

from typing import NamedTuple

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid, describe_cell


class Change(NamedTuple):
    slot: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.slot} {self.old} -> {self.new}"


def changes(before: Grid, after: Grid) -> list[Change]:
    """The entries that were whole and are now different."""
    entries = (Change(slot.name, before.entry(slot), after.entry(slot)) for slot in before.slots)
    return [each for each in entries if each.old != each.new and EMPTY not in each.old]


def with_locks(grid: Grid, locked: Grid) -> Grid:
    """The grid with the locked letters in it, which it must not contradict."""
    if (grid.height, grid.width) != (locked.height, locked.width):
        sizes = f"{locked.height}x{locked.width}, not {grid.height}x{grid.width}"
        raise InputError(f"the given grid is {sizes}")
    letters = {cell: locked[cell] for cell in locked.white_cells() if locked[cell] != EMPTY}
    for cell, letter in letters.items():
        if grid[cell] not in (EMPTY, letter):
            found = "a block" if grid[cell] == BLOCK else grid[cell]
            raise InputError(
                f"{describe_cell(cell)} is given as {letter}, but the grid has {found}"
            )
    return grid.with_cells(letters)
