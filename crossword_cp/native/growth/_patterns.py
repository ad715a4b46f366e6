"""The patterns of blocks that the partial grids of a beam have, and the rules on whole patterns.

A cell that is still undecided counts as white.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.crossword_cp.native.growth._records import Records
from cython.cimports.crossword_cp.native.growth.scans import bit_count, lowest_bit
from cython.cimports.libc.string import memset

if not cython.compiled:
    from cython.cimports.crossword_cp.native.growth._patterns import Pattern

ILLEGAL = cython.declare(cython.int, -1)
UNKNOWN = cython.declare(cython.int, -2)


class Patterns:
    def __init__(self, rows: Sequence[int], width: int, rules: Any) -> None:
        """Begin with one pattern. A row has a bit for each white cell."""
        self.height, self.width, self.shortest = len(rows), width, rules.shortest
        self.most_blocks, self.most_entries = rules.most_blocks, rules.most_entries
        self.present = Records(cython.sizeof(Pattern))
        self.following = Records(cython.sizeof(Pattern))
        first = cython.cast(cython.pointer[Pattern], self.present.zeros(1))
        for at, row in enumerate(rows):
            first.rows[at] = row
        first.successors[0] = first.successors[1] = UNKNOWN
        self.count(first)
        # A semi-closure that is there already may be beyond mending.
        self.allows_semi_closures = rules.allows_semi_closures
        self.allows_semi_closures |= not self.is_whole(first)

    @property
    def first_counts(self) -> tuple[int, int]:
        """The blocks and the entries of the first pattern."""
        first = cython.cast(cython.pointer[Pattern], self.present.data)
        return first.blocks, first.entries

    def aim(
        self,
        cells: Sequence[int],
        is_open: bool,
        blocks: Sequence[float],
        entries: Sequence[float],
    ) -> None:
        """Say what the next step decides: a cell and its images, each as 32 * row + column.

        If it is not open, its colour is the one that the pattern has. For blocks and for entries,
        a pattern loses pace if it is off the count that is due, by the square times a stiffness.
        """
        self.cells, self.is_open = array("i", cells), is_open
        self.blocks_due, self.block_stiffness = blocks
        self.entries_due, self.entry_stiffness = entries

    def successor(self, index: cython.int) -> cython.pointer[Pattern]:
        return cython.cast(cython.pointer[Pattern], self.following.data) + index

    def after(self, index: cython.int, is_block: cython.bint) -> cython.int:
        """Give the index of the successor in which the cell has this colour, or -1."""
        pattern = cython.cast(cython.pointer[Pattern], self.present.data) + index
        if pattern.successors[is_block] == UNKNOWN:
            pattern.successors[is_block] = self.add(pattern, is_block)
        return pattern.successors[is_block]

    def add(self, source: cython.pointer[Pattern], is_block: cython.bint) -> cython.int:
        cell: cython.int = self.cells[0]
        is_white: cython.bint = source.rows[cell // 32] >> cell % 32 & 1
        if not self.is_open and is_white == is_block:
            return ILLEGAL
        pattern: Pattern = source[0]
        if self.is_open and is_block:
            for cell in self.cells:
                pattern.rows[cell // 32] &= ~(cython.cast(cython.uint, 1) << cell % 32)
            self.count(cython.address(pattern))
            if pattern.blocks > self.most_blocks or pattern.entries > self.most_entries:
                return ILLEGAL
            if not self.is_whole(cython.address(pattern)):
                return ILLEGAL
        pattern.successors[0] = pattern.successors[1] = UNKNOWN
        blocks_off: cython.float = pattern.blocks - self.blocks_due
        entries_off: cython.float = pattern.entries - self.entries_due
        pattern.pace = -self.block_stiffness * blocks_off * blocks_off
        pattern.pace -= self.entry_stiffness * entries_off * entries_off
        cython.cast(cython.pointer[Pattern], self.following.add())[0] = pattern
        return self.following.count - 1

    def advance(self) -> cython.void:
        self.present, self.following = self.following, self.present
        self.following.count = 0

    def count(self, pattern: cython.pointer[Pattern]) -> cython.void:
        row: cython.int
        further: cython.int
        pattern.blocks, pattern.entries = self.height * self.width, 0
        for row in range(self.height):
            white: cython.uint = pattern.rows[row]
            across: cython.uint = white & ~(white << 1)
            down: cython.uint = white & ~pattern.rows[row - 1] if row else white
            for further in range(1, self.shortest):
                across &= white >> further
                down &= pattern.rows[row + further] if row + further < self.height else 0
            pattern.blocks -= bit_count(white)
            pattern.entries += bit_count(across) + bit_count(down)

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
