"""Count grids a whole row at a time, in dense arrays. Entries have at least three cells.

A state is a row, the partition of its runs, the columns where it starts Down entries, and the next
row, which must continue those. They must go on into the row after that too, so a step adds up the
states whose starts are a subset of that third row. One subset-sum transform does this for every
third row at once.

A row's counts are ordered by next row, starts, partition and digit. Digits leave room in their
words for a whole step's additions, so carries can wait until it is over.
"""

from array import array

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memset

from crossword_cp.native.layout.rows import MOST_PARTITIONS, MOST_RUNS, Rows

RUNS = cython.declare(cython.int, MOST_RUNS)
PARTITIONS = cython.declare(cython.int, MOST_PARTITIONS)
HALF_WIDTH = cython.declare(cython.int, 9)


class Transfer:
    packed: list[list[int]]

    def __init__(self, rows: Rows) -> None:
        at: cython.int
        partition: cython.int
        self.width, self.rows = rows.width, len(rows.whites)
        self.whites, self.images, self.runs = rows.whites, rows.images, rows.runs
        self.starts, self.first_starts = rows.starts, rows.first_starts
        self.partitions, self.reversals = rows.partitions, rows.reversals
        self.digits, self.top = 1, 0
        self.digit_bits = 64 - (2 * PARTITIONS * len(rows.starts)).bit_length()
        self.ways, self.cursors = array("i", [0]) * self.rows, array("i", [0]) * self.rows
        self.places = array("i", [0]) * (self.rows * (self.rows + 1))
        self.ranks = bytearray(1 << 4 * RUNS)
        for at, partition in enumerate(rows.partitions):
            if partition:
                self.ranks[partition] = at % PARTITIONS
                self.ways[at // PARTITIONS] += 1
        self.layer = [bytearray()] * self.rows
        self.next_layer = [bytearray()] * self.rows
        self.scratch = bytearray()

    def lay_out(self, row: cython.int) -> int:
        """Find where each next row's states lie among this row's. Returns how many there are."""
        lower: cython.int
        at: cython.int
        states: cython.int = 0
        for lower in range(self.rows):
            blocks: cython.int = ~self.whites[lower]
            continued: cython.int = 0
            for at in range(self.first_starts[row], self.first_starts[row + 1]):
                continued += self.starts[at] & blocks == 0
            states += continued * self.ways[row]
            self.places[row * (self.rows + 1) + lower + 1] = states
        return states

    def counts(self, row: cython.int) -> cython.pointer[uint64_t]:
        memory: bytearray = self.layer[row]
        return cython.cast(cython.pointer[uint64_t], cython.cast(cython.p_char, memory))

    def step(self, row: cython.int, is_top: cython.bint) -> None:
        """Work out the next layer's counts for this row."""
        at: cython.int
        other: cython.int
        lane: cython.int
        white: cython.int = self.whites[row]
        lanes: cython.int = self.ways[row] * self.digits
        size: int64_t = self.places[row * (self.rows + 1) + self.rows]
        memory: bytearray = self.next_layer[row]
        if len(memory) != 8 * self.digits * size:
            memory = self.next_layer[row] = bytearray(8 * self.digits * size)
        counts = cython.cast(cython.pointer[uint64_t], cython.cast(cython.p_char, memory))
        for other in range(self.rows):
            self.cursors[other] = self.places[row * (self.rows + 1) + other]
        for at in range(self.first_starts[row], self.first_starts[row + 1]):
            starts: cython.int = self.starts[at]
            self.pack_within(white & ~starts)
            size = lanes * (self.pack(white) + 1)
            if len(self.scratch) < 8 * size:
                self.scratch = bytearray(8 * size)
            sums = cython.cast(cython.pointer[uint64_t], cython.cast(cython.p_char, self.scratch))
            memset(sums, 0, 8 * size)
            if is_top:
                sums[0] = starts == white
            else:
                for other in range(self.rows):
                    if white & ~self.whites[other] == starts:
                        self.gather(other, row, sums)
                self.sum_subsets(sums, size, lanes)
            for lane in range(self.ways[row]):
                self.top |= sums[size - 1 - lane * self.digits]
            for other in range(self.rows):
                if not starts & ~self.whites[other]:
                    source: cython.pointer[uint64_t] = sums + lanes * self.pack(self.whites[other])
                    place: int64_t = self.cursors[other]
                    for lane in range(lanes):
                        counts[place * self.digits + lane] = source[lane]
                    self.cursors[other] += self.ways[row]

    def pack_within(self, columns: cython.int) -> cython.void:
        """Let `pack` number the subsets of these columns, by squeezing out the others."""
        column: cython.int
        lower: cython.int
        bit: cython.int = 1
        self.packed[0][0] = self.packed[1][0] = 0
        for column in range(self.width):
            table: cython.p_int = self.packed[column // HALF_WIDTH]
            known: cython.int = 1 << column % HALF_WIDTH
            added: cython.int = bit * (columns >> column & 1)
            for lower in range(known):
                table[known + lower] = table[lower] | added
            bit += added

    def pack(self, columns: cython.int) -> cython.int:
        low: cython.int = columns & (1 << HALF_WIDTH) - 1
        return self.packed[0][low] | self.packed[1][columns >> HALF_WIDTH]

    def join(
        self, upper: cython.int, is_mirrored: cython.bint, lower: cython.int, joined: cython.p_int
    ) -> cython.void:
        """Map each partition of the upper row to the lower row's, or to -1 if a region ends."""
        run: cython.int
        other: cython.int
        way: cython.int
        touched = cython.declare(cython.int[16])
        touched[0] = 0
        for run in range(RUNS):
            cells: cython.int = self.runs[RUNS * upper + run]
            cells = self.reversals[cells] if is_mirrored else cells
            below: cython.int = 0
            for other in range(RUNS):
                below |= (cells & self.runs[RUNS * lower + other] != 0) << other
            for other in range(1 << run):
                touched[1 << run | other] = touched[other] | below
        for way in range(self.ways[upper]):
            regions: cython.int = self.partitions[PARTITIONS * upper + way]
            partition: cython.int = self.partitions[PARTITIONS * lower]
            while regions and touched[regions & 15]:
                merged: cython.int = 0
                for run in range(RUNS):
                    merged |= (partition >> 4 * run & 15) * (touched[regions & 15] >> run & 1)
                for run in range(RUNS):
                    partition |= (merged << 4 * run) * (merged >> run & 1)
                regions >>= 4
            joined[way] = -1 if regions else self.ranks[partition]

    def gather(
        self, upper: cython.int, lower: cython.int, sums: cython.pointer[uint64_t]
    ) -> cython.int:
        """Add the states of two rows to `sums`, by the upper's starts and the lower's partition."""
        at: cython.int
        way: cython.int
        digit: cython.int
        joined = cython.declare(cython.int[16])
        is_mirrored: cython.bint = self.images[upper] < upper
        kept: cython.int = self.images[upper] if is_mirrored else upper
        below: cython.int = self.images[lower] if is_mirrored else lower
        self.join(kept, is_mirrored, lower, joined)
        ways: cython.int = self.ways[kept]
        digits: int64_t = self.digits
        lanes: int64_t = self.ways[lower] * digits
        blocks: cython.int = ~self.whites[below]
        counts: cython.pointer[uint64_t] = self.counts(kept)
        counts += digits * self.places[kept * (self.rows + 1) + below]
        for at in range(self.first_starts[kept], self.first_starts[kept + 1]):
            starts: cython.int = self.starts[at]
            if starts & blocks:
                continue
            starts = self.reversals[starts] if is_mirrored else starts
            into: cython.pointer[uint64_t] = sums + lanes * self.pack(starts)
            for way in range(ways):
                if joined[way] >= 0:
                    for digit in range(digits):
                        into[joined[way] * digits + digit] += counts[digit]
                counts += digits
        return 0

    def sum_subsets(
        self, sums: cython.pointer[uint64_t], size: int64_t, step: int64_t
    ) -> cython.void:
        at: int64_t
        while step < size:
            without: cython.pointer[uint64_t] = sums
            while without < sums + size:
                for at in range(step):
                    without[step + at] += without[at]
                without += 2 * step
            step *= 2

    def end_step(self) -> None:
        self.layer, self.next_layer = self.next_layer, self.layer

    def digits_needed(self) -> int:
        """Say how many digits another step needs. A spare bit takes the carry from below."""
        return self.digits + (self.top >> self.digit_bits - 1 != 0)

    def carry(self, row: cython.int, digits: cython.int) -> None:
        """Rewrite a row's counts in that many digits, each of them in range."""
        state: int64_t
        digit: cython.int
        states: int64_t = self.places[row * (self.rows + 1) + self.rows]
        memory: bytearray = bytearray(8 * digits * states)
        new = cython.cast(cython.pointer[uint64_t], cython.cast(cython.p_char, memory))
        old: cython.pointer[uint64_t] = self.counts(row)
        for state in range(states):
            rest: uint64_t = 0
            for digit in range(digits):
                rest += old[state * self.digits + digit] if digit < self.digits else 0
                new[state * digits + digit] = rest ^ rest >> self.digit_bits << self.digit_bits
                rest >>= self.digit_bits
        self.layer[row] = memory

    def end_carry(self, digits: cython.int) -> None:
        self.digits, self.top = digits, 0

    def total(
        self, row: cython.int, lower: cython.int, continued: cython.int, accepted: cython.int
    ) -> int:
        """Add up the two rows' states that start entries only in the `continued` columns.

        `accepted` has a bit for each partition of the lower row that counts.
        """
        at: cython.int
        way: cython.int
        digit: cython.int
        joined = cython.declare(cython.int[16])
        self.join(row, False, lower, joined)
        total = 0
        for digit in reversed(range(self.digits)):
            counts: cython.pointer[uint64_t] = self.counts(row) + digit
            counts += self.digits * cython.cast(int64_t, self.places[row * (self.rows + 1) + lower])
            low: uint64_t = 0
            high: uint64_t = 0
            for at in range(self.first_starts[row], self.first_starts[row + 1]):
                if self.starts[at] & ~self.whites[lower]:
                    continue
                if not self.starts[at] & ~continued:
                    for way in range(self.ways[row]):
                        if joined[way] >= 0 and accepted >> joined[way] & 1:
                            high += counts[way * self.digits] >> 32
                            low += counts[way * self.digits] << 32 >> 32
                counts += self.ways[row] * self.digits
            total = (total << self.digit_bits) + (cython.cast(object, high) << 32) + low
        return total
