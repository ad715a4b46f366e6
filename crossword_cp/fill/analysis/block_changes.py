"""The small changes of blocks that a constructor would try round a conflict."""

from collections.abc import Collection, Iterator

from crossword_cp.fill.analysis.findings import ChangeBlocks
from crossword_cp.fill.analysis.shape import is_in_one_piece, symmetry_of
from crossword_cp.fill.tabulate import spaces
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.puzzle.style import AMERICAN, BRITISH_LOOSE
from crossword_cp.puzzle.symmetry import orbit

_STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0))
_LONGEST_BAR = 4


def block_changes(grid: Grid, trouble: Collection[Cell]) -> Iterator[ChangeBlocks]:
    """Moves, then additions, then removals. Each keeps the symmetry and what is typed."""
    symmetry, size = symmetry_of(grid), (grid.height, grid.width)
    white = set(grid.white_cells())
    blocks = {(r, c) for r in range(grid.height) for c in range(grid.width)} - white
    style = min((AMERICAN, BRITISH_LOOSE), key=lambda s: len(s.badly_checked_slots(grid)))

    def faults(of: Grid) -> int:
        unchecked = style.unchecked_cells(of) + (
            [] if style is AMERICAN else [*style.badly_checked_slots(of)]
        )
        return len(unchecked) + sum(len(slot.cells) for slot in style.short_slots(of))

    def mirrored(cells: list[Cell]) -> set[Cell]:
        return {image for cell in cells for image in orbit(symmetry, cell, *size)}

    tried, typed, most_faults = {ChangeBlocks(())}, _typed(grid), faults(grid)
    for old, new in _sketches(blocks, white, trouble):
        gone, come = mirrored(old), mirrored(new)
        change = ChangeBlocks(tuple(sorted(come - blocks)), tuple(sorted(gone - come)))
        if change in tried or any(grid[cell] != EMPTY for cell in change.added):
            continue
        tried.add(change)
        changed = grid.with_cells(change.changes)
        if _typed(changed) == typed and faults(changed) <= most_faults and is_in_one_piece(changed):
            yield change


def _sketches(
    blocks: set[Cell], white: set[Cell], trouble: Collection[Cell]
) -> Iterator[tuple[list[Cell], list[Cell]]]:
    """Blocks to take away and to put down, before symmetry."""
    beside = sorted({(r + dr, c + dc) for r, c in trouble for dr, dc in _STEPS} & blocks)
    for length in range(1, _LONGEST_BAR + 1):
        for bar in _bars(blocks, beside, length):
            for dr, dc in _STEPS:
                moved = [(r + dr, c + dc) for r, c in bar]
                if all(cell in white or cell in bar for cell in moved):
                    yield bar, moved
    yield from (([], [cell]) for cell in sorted(trouble))
    yield from (([cell], []) for cell in beside)


def _bars(blocks: set[Cell], through: list[Cell], length: int) -> Iterator[list[Cell]]:
    """Straight runs of blocks, which must move as one to leave no short entry."""
    for r, c in through:
        for dr, dc in ((0, 1), (1, 0)):
            for first in range(1 - length, 1):
                bar = [(r + dr * at, c + dc * at) for at in range(first, first + length)]
                if blocks.issuperset(bar):
                    yield bar


def _typed(grid: Grid) -> set[tuple[Cell, ...]]:
    return {space.cells for space in spaces(grid) if EMPTY not in space.pattern}
