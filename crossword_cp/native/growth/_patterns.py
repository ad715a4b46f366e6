"""The patterns of blocks that the partial grids of a beam have, and the rules on whole patterns.

A cell that is still undecided counts as white.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence

import cython
from cython.cimports.crossword_cp.native.growth._patterns import Pattern
from cython.cimports.crossword_cp.native.growth._records import Records
from cython.cimports.crossword_cp.native.growth.scans import lowest_bit
from cython.cimports.libc.string import memset

ILLEGAL = cython.declare(cython.int, -1)


class Patterns:
    step: int
    order: list[int]
    lowest: list[int]

    def __init__(self, rows: Sequence[int], width: int, most_blocks: int) -> None:
        """Begin with one pattern. A row has a bit for each white cell."""
        self.height, self.width, self.most_blocks = len(rows), width, most_blocks
        self.records = Records(cython.sizeof(Pattern))
        first = cython.cast(cython.pointer[Pattern], self.records.zeros(1))
        for at, row in enumerate(rows):
            first.rows[at] = row
            first.blocks += width - row.bit_count()
        # One that is there already may be beyond mending, and the checker will name it.
        self.allows_semi_closures = not self.is_whole(first)

    def aim(self, cells: Sequence[int], decides: bool, blocks_due: float, stiffness: float) -> None:
        """Say what the next step decides: a cell and its images, each as 32 * row + column.

        Unless it `decides`, an image has done so, and the colour stays. A pattern loses *pace* if
        it is off the blocks that are due, by the square of that times the stiffness.
        """
        self.cells, self.decides = array("i", cells), decides
        self.blocks_due, self.stiffness = blocks_due, stiffness
        self.step += 1

    def at(self, index: cython.int) -> cython.pointer[Pattern]:
        return cython.cast(cython.pointer[Pattern], self.records.data) + index

    def after(self, index: cython.int, is_block: cython.bint) -> cython.int:
        """Give the index of what a pattern becomes if the cell has this colour, or -1."""
        if not self.decides:
            cell: cython.int = self.cells[0]
            is_white: cython.bint = self.at(index).rows[cell // 32] >> cell % 32 & 1
            return ILLEGAL if is_white == is_block else index
        if not is_block:
            return index
        if self.at(index).step != self.step:
            blocked: cython.int = self.add_block(self.at(index)[0])
            self.at(index).blocked, self.at(index).step = blocked, self.step
        return self.at(index).blocked

    def add_block(self, pattern: Pattern) -> cython.int:
        cell: cython.int
        for cell in self.cells:
            pattern.rows[cell // 32] &= ~(cython.cast(cython.uint, 1) << cell % 32)
            pattern.blocks += 1
        if pattern.blocks > self.most_blocks or not self.is_whole(cython.address(pattern)):
            return ILLEGAL
        cython.cast(cython.pointer[Pattern], self.records.add())[0] = pattern
        return self.records.count - 1

    def pace(self, index: cython.int) -> cython.float:
        excess: cython.float = self.at(index).blocks - self.blocks_due
        return -self.stiffness * excess * excess

    def is_whole(self, pattern: cython.pointer[Pattern]) -> cython.bint:
        """Whether the white cells are connected, with no semi-closure that is forbidden."""
        self.white = self.height * self.width - pattern.blocks
        if not self.white:
            return False
        memset(self.order, 0, 4 * 32 * self.height)
        self.reached, self.is_parted = 0, False
        row: cython.int = 0
        while not pattern.rows[row]:
            row += 1
        self.explore(pattern, row, lowest_bit(pattern.rows[row]))
        return self.reached == self.white and (self.allows_semi_closures or not self.is_parted)

    def explore(
        self, pattern: cython.pointer[Pattern], row: cython.int, column: cython.int
    ) -> cython.int:
        """Search depth first for cut vertices, and give the number of cells that this reached."""
        cell: cython.int = 32 * row + column
        before: cython.int = self.reached
        self.reached += 1
        self.order[cell] = self.lowest[cell] = self.reached
        cut_off: cython.int = 0
        areas: cython.int = 0
        way: cython.int
        for way in range(4):
            r: cython.int = row + (way == 0) - (way == 1)
            c: cython.int = column + (way == 2) - (way == 3)
            if r < 0 or c < 0 or r == self.height or not pattern.rows[r] >> c & 1:
                continue
            near: cython.int = 32 * r + c
            if self.order[near]:
                self.lowest[cell] = min(self.lowest[cell], self.order[near])
                continue
            size: cython.int = self.explore(pattern, r, c)
            self.lowest[cell] = min(self.lowest[cell], self.lowest[near])
            if self.lowest[near] >= self.order[cell]:
                cut_off += size
                areas += size > 1
        areas += self.white - 1 - cut_off > 1
        self.is_parted |= areas > 1
        return self.reached - before
