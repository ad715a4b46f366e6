"""What can be told from a grid's blocks: its symmetry, and which slots hang together."""

from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, Slot
from crossword_cp.puzzle.symmetry import Symmetry, needs_square, orbit


def symmetry_of(grid: Grid) -> Symmetry:
    """The commonest of the symmetries that the blocks have."""
    return next(symmetry for symmetry in Symmetry if has_symmetry(grid, symmetry))


def has_symmetry(grid: Grid, symmetry: Symmetry) -> bool:
    white, size = set(grid.white_cells()), (grid.height, grid.width)
    if needs_square(symmetry) and grid.height != grid.width:
        return False
    return all(orbit(symmetry, cell, *size) <= white for cell in white)


def open_region(grid: Grid, slot: Slot) -> list[Slot]:
    """The slots that can be reached from this one through empty cells."""
    return _reached(grid, slot, {cell for cell in grid.white_cells() if grid[cell] == EMPTY})


def is_in_one_piece(grid: Grid) -> bool:
    white = set(grid.white_cells())
    reached = _reached(grid, grid.slots[0], white) if grid.slots else []
    return len(white) < 2 or {cell for slot in reached for cell in slot.cells} == white


def _reached(grid: Grid, start: Slot, through: set[Cell]) -> list[Slot]:
    """The slots that a chain of crossings joins to `start`, if only these cells may be crossed."""
    holders: dict[Cell, list[Slot]] = {cell: [] for cell in through}
    for slot in grid.slots:
        for cell in through.intersection(slot.cells):
            holders[cell].append(slot)
    reached = {start}
    waiting = [start]
    for slot in waiting:
        for cell in slot.cells:
            for other in holders.get(cell, ()):
                if other not in reached:
                    reached.add(other)
                    waiting.append(other)
    return waiting
