"""A grid beside an earlier one: the entries that changed, and the letters that must not."""

from crossword_cp.errors import InputError
from crossword_cp.fill.problem import FillProblem, score_of
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid, describe_cell
from crossword_cp.solvers.summary import Change


def changes(problem: FillProblem, before: Grid, after: Grid) -> tuple[Change, ...]:
    """The entries that were whole and are now different, scored in the problem's lists."""
    entries = ((slot.name, before.entry(slot), after.entry(slot)) for slot in before.slots)
    return tuple(
        Change(name, old, new, score_of(problem, new))
        for name, old, new in entries
        if old != new and EMPTY not in old
    )


def with_locks(grid: Grid, locked: Grid) -> Grid:
    """The grid with the locked letters in it, which it must not contradict."""
    if (grid.height, grid.width) != (locked.height, locked.width):
        sizes = f"{locked.height}x{locked.width}, not {grid.height}x{grid.width}"
        raise InputError(f"the given grid is {sizes}")
    letters = {cell: locked[cell] for cell in locked.white_cells() if locked[cell] != EMPTY}
    letters |= {cell: grid[cell] for cell in locked.pairs if locked.admits(cell, grid[cell])}
    for cell, letter in letters.items():
        if not grid.admits(cell, letter):
            found = "a block" if grid[cell] == BLOCK else grid[cell]
            raise InputError(
                f"{describe_cell(cell)} is given as {letter}, but the grid has {found}"
            )
    return grid.with_cells(letters)
