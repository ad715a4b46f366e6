"""The grids that a suite's `sizes` stand for, by simulated annealing.

Stored results are of these very grids, so no number here, nor the order of any random draw, may
change. A layout is an integer with a bit for each white cell and a spare bit after each row.
"""

import math
from collections.abc import Iterator
from random import Random

from crossword_cp.errors import InputError
from crossword_cp.layout.checker import block_faults, blocks_of
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.puzzle.symmetry import orbit

# Shares of the area, as in American daily puzzles: 72 to 78 entries and 32 to 42 blocks in 15x15.
_USUAL_ENTRIES, _USUAL_BLOCKS = (0.32, 0.347), (0.142, 0.187)
_SMALLEST_WITH_USUAL_COUNTS = 121
_STEPS_PER_CELL = 50
_HOT, _COLD = 3.0, 0.25
_ATTEMPTS = 30


def suite_grids(height: int, width: int, symmetry: str) -> Iterator[Grid]:
    """Yield different layouts, until many attempts in a row find no other."""
    rules = LayoutProblem(height, width, symmetry=symmetry)
    if min(height, width) < rules.min_length:
        raise InputError("a grid needs at least 3 cells a side")
    random, seen, failures = Random(0), set(), 0
    while failures < _ATTEMPTS:
        grid = _Annealer(rules, random).run()
        failures += 1
        if grid and grid not in seen and not block_faults(rules, blocks_of(grid)):
            seen.add(grid)
            failures = 0
            yield grid


class _Annealer:
    def __init__(self, rules: LayoutProblem, random: Random) -> None:
        self._random, self._blank = random, Grid([EMPTY * rules.width] * rules.height)
        self._stride = rules.width + 1
        cells = [(r, c) for r in range(rules.height) for c in range(rules.width)]
        self._all = sum(map(self._bit, cells))
        self._orbits = {
            cell: sum(map(self._bit, orbit(rules.symmetry, cell, rules.height, rules.width)))
            for cell in cells
        }
        self._area = len(cells)
        entries, blocks = (
            (round(low * self._area), round(high * self._area))
            for low, high in (_USUAL_ENTRIES, _USUAL_BLOCKS)
        )
        if self._area < _SMALLEST_WITH_USUAL_COUNTS:
            entries, blocks = (0, self._area), (self._area // 12, self._area // 4)
        self._liked_entries, self._liked_blocks = entries, blocks

    def run(self) -> Grid | None:
        white = self._all
        cost, best, best_cost = sum(self._costs(white)), None, math.inf
        cells, steps = list(self._orbits), _STEPS_PER_CELL * self._area
        for step in range(steps):
            changed = self._changed(white, self._random.choice(cells))
            faults, looks = self._costs(changed)
            heat = _HOT * (_COLD / _HOT) ** (step / steps)
            if faults + looks <= cost - heat * math.log(1 - self._random.random()):
                if changed != white and not self._is_connected(changed):
                    continue
                white, cost = changed, faults + looks
                if not faults and cost <= best_cost:
                    best, best_cost = white, cost
        if best is None:
            return None
        return self._blank.with_cells({c: BLOCK for c in cells if not best & self._bit(c)})

    def _changed(self, white: int, cell: Cell) -> int:
        """Flip a cell, paint a finger of up to three, or slide a block to the next cell."""
        dr, dc = self._random.choice(((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1)))
        here, second, third = (
            self._orbits.get((cell[0] + n * dr, cell[1] + n * dc), 0) for n in range(3)
        )
        move = self._random.random()
        if move < 0.3:
            white ^= here
        elif move < 0.6:
            white ^= here | second
        else:
            finger = here | second | third
            white = white & ~finger if white & here else white | finger
        return white

    def _costs(self, white: int) -> tuple[float, float]:
        """Return the cost of breaking the rules, and that of looking unlike a published grid."""
        black, down = self._all ^ white, self._stride
        short = entries = threes = long = walls = 0
        for step in (1, down):
            starts = white & ~(white << step)
            three = white & white >> step & white >> 2 * step
            four = three & white >> 3 * step
            entries += starts.bit_count()
            short += (starts & ~three).bit_count()
            threes += (starts & three & ~four).bit_count()
            long += (starts & four & four >> 4 * step).bit_count()
            pairs = black & black >> step
            walls += (pairs & pairs >> 2 * step).bit_count()
        # A block that has a block or the border beside it in both directions adds no entry.
        cheaters = black & ~(white << 1 & white >> 1) & ~(white << down & white >> down)
        clumps = black & black >> 1 & black >> down & black >> down + 1
        wide = white & white >> 1 & white >> 2 & white >> 3 & white >> 4
        stacked = wide & wide >> down & wide >> 2 * down & wide >> 3 * down
        open_areas = (stacked & stacked >> down).bit_count()
        blocks, scale = black.bit_count(), self._area / 225
        looks = (
            _outside(entries, self._liked_entries)
            + _outside(blocks, self._liked_blocks)
            + 0.6 * max(0, threes - 14 * scale)
            + 0.8 * max(0, long - 8 * scale)
            + 0.6 * cheaters.bit_count()
            + 2 * clumps.bit_count()
            + 1 * walls
            + 0.8 * open_areas
        )
        return 6 * short, looks

    def _is_connected(self, white: int) -> bool:
        reached, before, down = white & -white, 0, self._stride
        while reached != before:
            before = reached
            reached |= white & (reached << 1 | reached >> 1 | reached << down | reached >> down)
        return reached == white

    def _bit(self, cell: Cell) -> int:
        return 1 << cell[0] * self._stride + cell[1]


def _outside(value: int, span: tuple[int, int]) -> int:
    return max(0, span[0] - value, value - span[1])
