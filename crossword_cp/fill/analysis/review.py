"""What an editor would remark on in a grid, finished or not. None of it makes a grid invalid."""

from collections import Counter
from collections.abc import Iterator

from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, Slot, describe_cell
from crossword_cp.puzzle.style import AMERICAN, GridStyle
from crossword_cp.puzzle.symmetry import Symmetry, needs_square, orbit
from crossword_cp.puzzle.words import WordList

_SHOWN = 6


def review(grid: Grid, words: WordList | None = None) -> list[str]:
    """Warnings about symmetry, connectivity, unchecked cells, entries and counts."""
    return [*_shape(grid, AMERICAN), *_entries(grid, words, AMERICAN)]


def symmetry_of(grid: Grid) -> Symmetry:
    """The commonest of the symmetries that the blocks have."""
    white, size = set(grid.white_cells()), (grid.height, grid.width)
    return next(
        symmetry
        for symmetry in Symmetry
        if (grid.height == grid.width or not needs_square(symmetry))
        and all(orbit(symmetry, cell, *size) <= white for cell in white)
    )


def open_region(grid: Grid, slot: Slot) -> list[Slot]:
    """The slots that can be reached from this one through empty cells."""
    return _reached(grid, slot, {cell for cell in grid.white_cells() if grid[cell] == EMPTY})


def is_in_one_piece(grid: Grid) -> bool:
    white = set(grid.white_cells())
    reached = _reached(grid, grid.slots[0], white) if grid.slots else []
    return len(white) < 2 or {cell for slot in reached for cell in slot.cells} == white


def _reached(grid: Grid, start: Slot, through: set[Cell]) -> list[Slot]:
    holders: dict[Cell, list[Slot]] = {cell: [] for cell in through}
    for slot in grid.slots:
        for cell in through.intersection(slot.cells):
            holders[cell].append(slot)
    reached = {start: None}
    waiting = [start]
    for slot in waiting:
        for other in (other for cell in slot.cells for other in holders.get(cell, ())):
            if other not in reached:
                reached[other] = None
                waiting.append(other)
    return waiting


def _shape(grid: Grid, style: GridStyle) -> Iterator[str]:
    if (symmetry := symmetry_of(grid)) == Symmetry.NONE:
        yield "the blocks have no symmetry"
    elif symmetry != Symmetry.ROTATIONAL:
        yield f"the blocks have {symmetry} symmetry, not the usual rotational"
    if not is_in_one_piece(grid):
        yield "the white cells are not all connected"
    if unchecked := [describe_cell(cell) for cell in style.unchecked_cells(grid)]:
        yield f"unchecked cells: {_some(unchecked)}"
    most = style.most_entries.get((grid.height, grid.width))
    if most and len(grid.slots) > most:
        yield f"{len(grid.slots)} entries; the usual most at this size is {most}"
    area, blocks = grid.height * grid.width, sum(row.count(BLOCK) for row in grid.cells)
    if area > 100 and blocks > style.most_blocks * area:
        yield f"{blocks} blocks; the usual most at this size is {int(style.most_blocks * area)}"


def _entries(grid: Grid, words: WordList | None, style: GridStyle) -> Iterator[str]:
    if short := [str(slot) for slot in style.short_slots(grid)]:
        yield f"entries of two cells: {_some(short)}"
    whole = {slot: entry for slot in grid.slots if EMPTY not in (entry := grid.entry(slot))}
    if words is not None and (unlisted := [f"{s} {e}" for s, e in whole.items() if e not in words]):
        yield f"entries that are not in the list: {_some(unlisted)}"
    if repeated := [entry for entry, uses in Counter(whole.values()).items() if uses > 1]:
        yield f"repeated entries: {_some(repeated)}"


def _some(items: list[str]) -> str:
    return "; ".join(items[:_SHOWN]) + (
        f"; and {len(items) - _SHOWN} more" if items[_SHOWN:] else ""
    )
