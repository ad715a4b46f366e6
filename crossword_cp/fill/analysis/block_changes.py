"""The small changes of blocks that a constructor would try round a conflict."""

from collections.abc import Collection, Iterator

from crossword_cp.fill.analysis.shape import is_in_one_piece, symmetry_of
from crossword_cp.fill.tabulate import spaces
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.style import AMERICAN, BRITISH_LOOSE
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.solvers.explanation import Remedy

_STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0))
_LONGEST_BAR = 4


def block_changes(grid: Grid, trouble: Collection[Cell]) -> Iterator[Remedy]:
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

    typed, most_faults = _typed(grid), faults(grid)
    tried = {grid}
    for old, new in _sketches(blocks, white, trouble):
        added, removed = mirrored(new) - blocks, mirrored(old) - mirrored(new)
        changed = grid.with_cells(dict.fromkeys(added, BLOCK) | dict.fromkeys(removed, EMPTY))
        if changed in tried or any(grid[cell] != EMPTY for cell in added):
            continue
        tried.add(changed)
        if _typed(changed) == typed and faults(changed) <= most_faults and is_in_one_piece(changed):
            yield Remedy(_worded(sorted(added), sorted(removed)), {"grid": changed})


def _worded(added: list[Cell], removed: list[Cell]) -> str:
    to, at = (" and ".join(map(describe_cell, cells)) for cells in (added, removed))
    old = f"the blocks at {at}" if len(removed) > 1 else f"the block at {at}"
    new = f"blocks at {to}" if len(added) > 1 else f"a block at {to}"
    if len(added) == len(removed):
        return f"move {old} to {to}"
    if added and removed:
        return f"remove {old} and add {new}"
    return f"add {new}" if added else f"remove {old}"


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
