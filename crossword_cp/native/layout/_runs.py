"""The first sweep of a numbered layout: run lengths and clue numbers. Branch 1 is a white cell.

A key has, in its low 32 bits, how many numbers are used from the start of the list and from its
end. Then comes a field for each column's open run, and one for the row's. A run is 0 after a
block, its length up to `shortest`, or `shortest + 1 + n + SLACK * s` if n more cells may follow,
and all but s of them must.
"""

import cython
from cython.cimports.crossword_cp.native.layout._diagram import Rule
from cython.cimports.libc.stdint import uint64_t

from crossword_cp.native.layout.sweep import SLACK as SWEEP_SLACK
from crossword_cp.native.layout.sweep import Sweep

ACROSS = cython.declare(cython.int, 1)
DOWN = cython.declare(cython.int, 2)
SLACK = cython.declare(cython.int, SWEEP_SLACK)


class Runs(Rule):
    def __init__(self, sweep: Sweep) -> None:
        self.width, self.height, self.depth = sweep.width, sweep.height, len(sweep.colours)
        self.shortest, self.last = sweep.shortest, len(sweep.kinds) - 2
        self.is_folded, self.branches = sweep.is_folded, 2
        self.colours, self.copies = sweep.colours, sweep.copies
        self.kinds, self.windows = sweep.kinds, sweep.windows
        self.across_lengths, self.down_lengths = sweep.across_lengths, sweep.down_lengths
        self.bits = (sweep.shortest + max(sweep.across_lengths + sweep.down_lengths)).bit_length()
        at = 32
        for field in range(self.width + 1):
            if at % 64 + self.bits > 64:
                at += 64 - at % 64
            self.word_of[field], self.shift_of[field] = divmod(at, 64)
            at += self.bits
        self.key_words = (at + 63) // 64

    def get(self, key: cython.pointer[cython.const[uint64_t]], field: cython.int) -> cython.int:
        return key[self.word_of[field]] >> self.shift_of[field] & ((1 << self.bits) - 1)

    def put(
        self, key: cython.pointer[uint64_t], field: cython.int, value: cython.int
    ) -> cython.void:
        change: uint64_t = self.get(key, field) ^ value
        key[self.word_of[field]] ^= change << self.shift_of[field]

    def extended(self, run: cython.int, white: cython.bint, length: cython.int) -> cython.int:
        """Give the run after one more cell, or -1. `length` is a new entry's, if it is known."""
        if run > self.shortest:
            slack: cython.int = (run - self.shortest - 1) // SLACK
            more: cython.int = (run - self.shortest - 1) % SLACK
            if not white:
                return 0 if more == slack else -1
            return run - 1 - SLACK * (more == slack) if more else -1
        if not white:
            return 0 if run in (0, self.shortest) else -1
        if run == 0 and length:
            return self.shortest + length if length >= self.shortest else -1
        return min(run + 1, self.shortest)

    def step(
        self, cell: cython.int, key: cython.pointer[uint64_t], white: cython.int
    ) -> cython.bint:
        column: cython.int = cell % self.width
        if not self.colours[cell] >> white & 1:
            return False
        if self.copies[cell] >= 0 and (self.get(key, self.copies[cell]) > 0) != white:
            return False
        across: cython.int = self.get(key, self.width)
        down: cython.int = self.get(key, column)
        count: cython.int = key[0] & 0xFFFF
        kind: cython.int = ACROSS * (across == 0) + DOWN * (down == 0) if white else 0
        count += kind != 0
        if kind and self.kinds[count] != kind:
            return False
        if not self.windows[(cell + 1) * (self.last + 1) + count]:
            return False
        back: cython.int = key[0] >> 16 & 0xFFFF
        if self.is_folded and cell >= self.width:
            back = self.count_back(key, cell - self.width, white, back)
            if back < 0:
                return False
        key[0] = key[0] >> 32 << 32 | back << 16 | count
        across = self.extended(across, white, self.across_lengths[count])
        down = self.extended(down, white, self.down_lengths[count])
        if column == self.width - 1 and across > 0:
            across = self.extended(across, False, 0)
        if across < 0 or down < 0:
            return False
        self.put(key, self.width, across)
        self.put(key, column, down)
        return True

    def count_back(
        self,
        key: cython.pointer[cython.const[uint64_t]],
        cell: cython.int,
        below: cython.bint,
        count: cython.int,
    ) -> cython.int:
        """Number the cell opposite `cell`, where an entry starts if one ends here. -1 if wrong."""
        column: cython.int = cell % self.width
        if self.get(key, column):
            ends_row: cython.bint = column == self.width - 1 or not self.get(key, column + 1)
            kind: cython.int = ACROSS * ends_row + DOWN * (not below)
            if kind and self.kinds[self.last - count] != kind:
                return -1
            count += kind != 0
        before: cython.int = self.width * self.height - 1 - cell
        return count if self.windows[before * (self.last + 1) + self.last - count] else -1

    def accepts(self, key: cython.pointer[cython.const[uint64_t]]) -> cython.bint:
        """Whether every run may end here or, in a folded sweep, is long enough with its image."""
        column: cython.int
        shared: cython.int = self.height % 2
        back: cython.int = key[0] >> 16 & 0xFFFF
        for column in range(self.width):
            run: cython.int = self.get(key, column)
            if not self.is_folded:
                if self.extended(run, False, 0) < 0:
                    return False
                continue
            image: cython.int = self.get(key, self.width - 1 - column)
            if run and run + image - shared < self.shortest:
                return False
            if not shared:
                back = self.count_back(key, self.depth - self.width + column, image > 0, back)
                if back < 0:
                    return False
        return cython.cast(cython.int, key[0] & 0xFFFF) + back == self.last
