"""Small changes to the blocks of a finished grid, for a polish to try.

A move shifts a block or a line of blocks by one cell, adds one or two, or takes one away, and
does the same at the cells that symmetry ties to them. It leaves the theme where it is and keeps to
the grid's style.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from crossword_cp.fill.analysis.shape import has_symmetry, is_in_one_piece
from crossword_cp.fill.optimise.changing import fixed_cells
from crossword_cp.fill.problem import FillProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, Slot
from crossword_cp.puzzle.style import GUESSED_STYLES, GridStyle
from crossword_cp.puzzle.symmetry import Symmetry, implied, orbit

MOST_BLOCKS_ADDED = 4
_STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]

Cells = frozenset[Cell]


class BlockMover:
    """Lists the legal moves for the grids that a polish of `fill` passes through.

    The symmetry and the style are those that `fill` has. The `voids` stay blocks.
    """

    def __init__(self, problem: FillProblem, fill: Grid, voids: Iterable[Cell] = ()) -> None:
        self._symmetry, self._style = fullest_symmetry(fill), style_of(fill)
        fixed = fixed_cells(problem, fill)
        self._untouched = fixed.union(voids)
        self._kept_slots = {
            slot.cells
            for slot in fill.slots
            if fixed.issuperset(slot.cells) or slot.name in problem.rules
        }
        self._most_short_runs = self._short_runs(fill.cells)
        self._breaches = _breaches(fill, self._style)
        size, blocks = (fill.height, fill.width), len(_blocks(fill))
        self._most_entries = max(len(fill.slots), self._style.usual_most_entries(*size))
        self._most_blocks = blocks + MOST_BLOCKS_ADDED
        self._is_legal, self._legal_moves = cache(self._obeys_the_rules), cache(self._moves_near)

    def __call__(self, grid: Grid, slot: Slot) -> list[Grid]:
        """The legal moves in or beside this slot. A cell that ceases to be a block is empty."""
        size, blocks = (grid.height, grid.width), _blocks(grid)
        return [
            grid.with_cells({cell: EMPTY if cell in blocks else BLOCK for cell in move})
            for move in self._legal_moves(blocks, slot.cells, size)
        ]

    def _moves_near(
        self, blocks: Cells, cells: tuple[Cell, ...], size: tuple[int, int]
    ) -> list[Cells]:
        """Each legal move, as the cells whose colours it flips."""
        near = {(r + down, c + right) for r, c in cells for down, right in [(0, 0), *_STEPS]}
        moves: dict[Cells, None] = {}
        for cell in sorted(near):
            for removed, added in _moves_at(blocks, cell):
                if all(0 <= r < size[0] and 0 <= c < size[1] for r, c in added):
                    after = blocks - self._mirrored(removed, size) | self._mirrored(added, size)
                    moves[blocks ^ after] = None
        return [
            move
            for move in moves
            if move and self._untouched.isdisjoint(move) and self._is_legal(blocks ^ move, *size)
        ]

    def _mirrored(self, cells: Iterable[Cell], size: tuple[int, int]) -> set[Cell]:
        return {image for cell in cells for image in orbit(self._symmetry, cell, *size)}

    def _obeys_the_rules(self, blocks: Cells, height: int, width: int) -> bool:
        rows = [[BLOCK if (r, c) in blocks else EMPTY for c in range(width)] for r in range(height)]
        # Most moves leave too short an entry, which is the quickest fault to find.
        if len(blocks) > self._most_blocks or self._short_runs(rows) > self._most_short_runs:
            return False
        pattern = Grid(rows)
        slots = {slot.cells for slot in pattern.slots}
        return (
            len(slots) <= self._most_entries
            and self._kept_slots <= slots
            and _breaches(pattern, self._style) <= self._breaches
        )

    def _short_runs(self, rows: Sequence[Sequence[str]]) -> int:
        lines = BLOCK.join(map("".join, [*rows, *zip(*rows, strict=True)]))
        too_short = range(1 if self._style.checks_every_cell else 2, self._style.min_length)
        return sum(len(run) in too_short for run in lines.split(BLOCK))


def _moves_at(blocks: Cells, cell: Cell) -> Iterator[tuple[list[Cell], list[Cell]]]:
    """The blocks that each move at a cell takes away, and those that it adds."""
    row, column = cell
    if cell not in blocks:
        yield [], [cell]
        yield [], [cell, (row, column + 1)]
        yield [], [cell, (row + 1, column)]
        return
    yield [cell], []
    # Blocks in a line must often move together, or they would leave entries that are too short.
    for group in ([cell], _line(blocks, cell, (0, 1)), _line(blocks, cell, (1, 0))):
        for down, right in _STEPS:
            yield group, [(r + down, c + right) for r, c in group]


def _line(blocks: Cells, cell: Cell, step: tuple[int, int]) -> list[Cell]:
    """The unbroken line of blocks that runs through a cell."""
    line = [cell]
    for sign in (1, -1):
        row, column = cell
        while (row + sign * step[0], column + sign * step[1]) in blocks:
            row, column = row + sign * step[0], column + sign * step[1]
            line.append((row, column))
    return line


def fullest_symmetry(grid: Grid) -> Symmetry:
    """The symmetry that implies all of those that the blocks have."""
    found = [symmetry for symmetry in Symmetry if has_symmetry(grid, symmetry)]
    return max(found, key=lambda symmetry: len(implied(symmetry)))


def style_of(grid: Grid) -> GridStyle:
    """The style whose rules the grid breaks least."""
    return min(GUESSED_STYLES, key=lambda style: len(_breaches(grid, style)))


def _breaches(grid: Grid, style: GridStyle) -> set[object]:
    """Each place where the blocks break a rule. A move may keep these, but add none."""
    found: set[object] = {slot.cells for slot in style.short_slots(grid)}
    found.update(style.unchecked_cells(grid))
    if not style.checks_every_cell:
        found.update(slot.cells for slot in style.badly_checked_slots(grid))
    for direction, lines in (("row", grid.cells), ("column", zip(*grid.cells, strict=True))):
        found.update((direction, at) for at, line in enumerate(lines) if set(line) == {BLOCK})
    if not is_in_one_piece(grid):
        found.add("in pieces")
    return found


def _blocks(grid: Grid) -> Cells:
    rows = enumerate(grid.cells)
    return frozenset((r, c) for r, row in rows for c, text in enumerate(row) if text == BLOCK)
