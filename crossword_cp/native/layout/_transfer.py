"""Count grids a whole row at a time. Every cell is checked, and entries have at least three cells.

A state is a row, the partition of its runs, and the columns where it and the row above start Down
entries. The next row must continue both sets. So among the states that differ only in the second
set, each next row takes the sum over the subsets of its columns, and one subset-sum transform finds
that for every next row at once.

Counts travel from one row to the next in packets of bytes, which leave out every zero:

    header  `rows.GROUP` and `rows.SOURCE`; then the lowest exponent, the highest, and the bytes
            of the longest number, in two bytes each
    record  three bytes for the starts of the row above and the partition; then the count

In a tally, a count is a polynomial: its lowest exponent, its number of terms, and the coefficients.
Numbers have any length, with seven bits to a byte. They are added in digits of 35 bits, which leave
room in their words for every addition of a step, so carries can wait until they are written again.
"""

from array import array
from typing import Any

import cython
from cython.cimports.crossword_cp.native.layout._transfer import Outbox
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.libc.string import memset

from crossword_cp.native.layout.rows import MOST_PARTITIONS, MOST_RUNS, Rows

RUNS = cython.declare(cython.int, MOST_RUNS)
PARTITIONS = cython.declare(cython.int, MOST_PARTITIONS)
HALF_WIDTH = cython.declare(cython.int, 9)
HEADER = cython.declare(cython.int, 16)
MOST_ADDITIONS = 2**28


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def put_fixed(
    out: cython.pointer[uint8_t], value: cython.int, size: cython.int
) -> cython.pointer[uint8_t]:
    at: cython.int
    for at in range(size):
        out[at] = value >> 8 * at & 255
    return out + size


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def get_pair(data: cython.pointer[uint8_t]) -> cython.int:
    return data[0] | data[1] << 8


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def put_number(
    out: cython.pointer[uint8_t], number: cython.pointer[uint64_t], digits: cython.int
) -> cython.pointer[uint8_t]:
    """Write a number whose digits may have outgrown their 35 bits. Returns where it ends."""
    digit: cython.int
    while digits > 1 and not number[digits - 1]:
        digits -= 1
    rest: uint64_t = number[0]
    for digit in range(1, digits):
        for _ in range(5):
            out[0] = rest & 127 | 128
            out += 1
            rest >>= 7
        rest += number[digit]
    while rest > 127:
        out[0] = rest & 127 | 128
        out += 1
        rest >>= 7
    out[0] = rest
    return out + 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def add_number(
    data: cython.pointer[uint8_t], total: cython.pointer[uint64_t]
) -> cython.pointer[uint8_t]:
    """Add a written number to the digits of a total. Returns where it ends."""
    shift: cython.int = 0
    digit: uint64_t = data[0] & 127
    while data[0] & 128:
        data += 1
        shift += 7
        if shift == 35:
            total[0] += digit
            total += 1
            digit = shift = 0
        digit |= cython.cast(uint64_t, data[0] & 127) << shift
    total[0] += digit
    return data + 1


@cython.cfunc
@cython.exceptval(check=False)
def sum_subsets(sums: cython.pointer[uint64_t], size: int64_t, step: int64_t) -> cython.void:
    """Add to each set's counts, which take `step` words, those of all its subsets."""
    at: int64_t
    while step < size:
        without: cython.pointer[uint64_t] = sums
        while without < sums + size:
            for at in range(step):
                without[step + at] += without[at]
            without += 2 * step
        step *= 2


class Transfer:
    """For each row: `begin`, then `advance` each group of its packets, and `send` the results."""

    packed: list[list[int]]

    def __init__(self, rows: Rows, has_terms: bool) -> None:
        at: cython.int
        partition: cython.int
        self.width, self.has_terms = rows.width, has_terms
        self.whites, self.keepers, self.runs = rows.whites, rows.keepers, rows.runs
        self.partitions, self.reversals = rows.partitions, rows.reversals
        self.ways = array("i", [0]) * len(rows.whites)
        self.ranks = bytearray(1 << 4 * RUNS)
        for at, partition in enumerate(rows.partitions):
            if partition:
                self.ranks[partition] = at % PARTITIONS
                self.ways[at // PARTITIONS] += 1
        self.scratch = bytearray()
        self.outboxes = cython.cast(
            cython.pointer[Outbox], calloc(len(rows.whites) + 1, cython.sizeof(Outbox))
        )
        if not self.outboxes:
            raise MemoryError
        self.outbox_count = len(rows.whites)

    def __dealloc__(self) -> None:
        at: cython.int
        for at in range(self.outbox_count):
            free(self.outboxes[at].data)
        free(self.outboxes)

    def begin(self, upper: cython.int, next_rows: list[int]) -> None:
        """Open an outbox for each of the next rows that can follow this one."""
        lower: cython.int
        way: cython.int
        self.upper, self.targets = upper, 0
        for lower in next_rows:
            box: cython.pointer[Outbox] = self.outboxes + self.targets
            box.lower, box.white, box.size = self.keepers[lower], self.whites[lower], 0
            box.is_mirrored = box.lower != lower
            self.join(upper, box.is_mirrored, box.lower, box.joined)
            for way in range(self.ways[upper]):
                if box.joined[way] >= 0:
                    self.targets += 1
                    break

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

    def leading_to(
        self, upper: cython.int, is_mirrored: cython.bint, lower: cython.int, accepted: cython.int
    ) -> int:
        """Give a bit for each partition of the upper row that leads to an accepted one below."""
        way: cython.int
        joined = cython.declare(cython.int[16])
        self.join(upper, is_mirrored, lower, joined)
        found: cython.int = 0
        for way in range(self.ways[upper]):
            if joined[way] >= 0 and accepted >> joined[way] & 1:
                found |= 1 << way
        return found

    def pack_within(self, columns: cython.int) -> cython.int:
        """Let `pack` number the subsets of these columns. Returns how many subsets there are."""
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
        return bit

    def pack(self, columns: cython.int) -> cython.int:
        low: cython.int = columns & (1 << HALF_WIDTH) - 1
        return self.packed[0][low] | self.packed[1][columns >> HALF_WIDTH]

    def gather(
        self,
        packets: Any,
        ways: cython.int,
        columns: cython.int,
        fixed: cython.int,
        value: cython.int,
    ) -> cython.pointer[uint64_t]:
        """Add up the packets' counts, by their starts in `columns`, partition, term and digit.

        A record counts only if its starts in the `fixed` columns are `value`. After the sums comes
        room for one more count of each partition.
        """
        packet: bytes
        data: cython.pointer[uint8_t]
        highest: cython.int = 0
        longest: cython.int = 0
        additions: int64_t = 0
        self.lowest = 0xFFFF
        for packet in packets:
            data = packet
            self.lowest = min(self.lowest, get_pair(data + 10))
            highest = max(highest, get_pair(data + 12))
            longest = max(longest, get_pair(data + 14))
            additions += len(packet)
        if additions >= MOST_ADDITIONS:
            raise MemoryError
        self.terms, self.digits = highest - self.lowest + 1, (longest + 4) // 5
        digits: int64_t = self.digits
        lanes: int64_t = self.terms * digits
        size: int64_t = self.pack_within(columns) * ways * lanes
        if len(self.scratch) < 8 * (size + PARTITIONS * lanes):
            self.scratch = bytearray(8 * (size + PARTITIONS * lanes))
        sums: cython.pointer[uint64_t] = cython.cast(
            cython.pointer[uint64_t], cython.cast(cython.p_char, self.scratch)
        )
        memset(sums, 0, 8 * size)
        for packet in packets:
            data = packet
            end: cython.pointer[uint8_t] = data + len(packet)
            data += HEADER
            while data < end:
                head: cython.int = get_pair(data) | data[2] << 16
                data += 3
                total: cython.pointer[uint64_t] = sums + size
                if head >> 4 & fixed == value:
                    total = sums + (self.pack(head >> 4) * ways + (head & 15)) * lanes
                terms: cython.int = 1
                if self.has_terms:
                    total += (get_pair(data) - self.lowest) * digits
                    terms = get_pair(data + 2)
                    data += 4
                for _ in range(terms):
                    data = add_number(data, total)
                    total += digits
        return sums

    def advance(
        self,
        packets: list[bytes],
        starts: cython.int,
        gain: cython.int,
        most: cython.int,
    ) -> None:
        """Pass on the packets in which the row has these starts, to each row that continues them.

        Exponents rise by `gain`, and those past `most` are dropped.
        """
        target: cython.int
        way: cython.int
        lane: int64_t
        ways: cython.int = self.ways[self.upper]
        columns: cython.int = self.whites[self.upper] & ~starts
        sums: cython.pointer[uint64_t] = self.gather(packets, ways, columns, 0, 0)
        lanes: int64_t = self.terms * self.digits
        size: int64_t = (self.pack(columns) + 1) * ways * lanes
        terms: cython.int = min(self.terms, most - gain - self.lowest + 1)
        if terms <= 0:
            return
        sum_subsets(sums, size, ways * lanes)
        merged: cython.pointer[uint64_t] = sums + size
        for target in range(self.targets):
            box: cython.pointer[Outbox] = self.outboxes + target
            if starts & ~box.white:
                continue
            source: cython.pointer[uint64_t] = sums + self.pack(box.white) * ways * lanes
            reached: cython.int = 0
            for way in range(ways):
                joined: cython.int = box.joined[way]
                if joined >= 0:
                    total: cython.pointer[uint64_t] = merged + joined * lanes
                    if reached >> joined & 1:
                        for lane in range(lanes):
                            total[lane] += source[lane]
                    else:
                        for lane in range(lanes):
                            total[lane] = source[lane]
                    reached |= 1 << joined
                source += lanes
            head: cython.int = (self.reversals[starts] if box.is_mirrored else starts) << 4
            way = 0
            while reached >> way:
                if reached >> way & 1:
                    self.write(box, head | way, merged + way * lanes, self.lowest + gain, terms)
                way += 1

    def write(
        self,
        box: cython.pointer[Outbox],
        head: cython.int,
        count: cython.pointer[uint64_t],
        lowest: cython.int,
        terms: cython.int,
    ) -> cython.int:
        """Append a record to an outbox, without the zeros at either end of its count."""
        term: cython.int
        digits: cython.int = self.digits
        first: cython.int = 0
        last: cython.int = terms * digits - 1
        while last >= 0 and not count[last]:
            last -= 1
        if last < 0:
            return 0
        while not count[first]:
            first += 1
        if digits > 1:
            first, last = first // digits, last // digits
        if not box.size:
            box.size, box.lowest, box.highest, box.longest = HEADER, 0xFFFF, 0, 0
        needed: int64_t = box.size + 7 + terms * (5 * digits + 5)
        if needed > box.room:
            grown: cython.p_void = realloc(box.data, 2 * needed)
            if not grown:
                raise MemoryError
            box.data, box.room = cython.cast(cython.pointer[uint8_t], grown), 2 * needed
        out: cython.pointer[uint8_t] = put_fixed(box.data + box.size, head, 3)
        if self.has_terms:
            out = put_fixed(put_fixed(out, lowest + first, 2), last - first + 1, 2)
        longest: cython.int = box.longest
        for term in range(first, last + 1):
            end: cython.pointer[uint8_t] = put_number(out, count + term * digits, digits)
            longest = max(longest, cython.cast(cython.int, end - out))
            out = end
        box.lowest, box.highest = min(box.lowest, lowest + first), max(box.highest, lowest + last)
        box.size, box.longest = out - box.data, longest
        return 0

    def send(self, layer: Any, mark: cython.int, sides: cython.int) -> int:
        """Append each outbox, as a packet, to its row's list in the layer. Returns their bytes."""
        target: cython.int
        sent: int64_t = 0
        for target in range(self.targets):
            box: cython.pointer[Outbox] = self.outboxes + target
            if not box.size:
                continue
            starts: cython.int = box.white & ~self.whites[self.upper]
            out: cython.pointer[uint8_t] = box.data
            out = put_fixed(out, self.reversals[starts] if box.is_mirrored else starts, 4)
            out = put_fixed(out, mark, 2)
            out = put_fixed(out, (sides >> 1 | sides << 1) & 3 if box.is_mirrored else sides, 1)
            out = put_fixed(put_fixed(out, box.is_mirrored, 1), self.upper, 2)
            put_fixed(put_fixed(put_fixed(out, box.lowest, 2), box.highest, 2), box.longest, 2)
            layer[box.lower].append(cython.cast(cython.p_char, box.data)[: box.size])
            sent += box.size
            box.size = 0
        return sent

    def top(self, row: cython.int, exponent: cython.int) -> bytes:
        """Make the packet of a row that has no white cell above it."""
        data = cython.declare(uint8_t[24])
        memset(data, 0, 24)
        put_fixed(data, self.whites[self.keepers[row]], 4)
        out: cython.pointer[uint8_t] = put_fixed(
            cython.address(data[7]), self.keepers[row] != row, 3
        )
        out = put_fixed(put_fixed(put_fixed(out, exponent, 2), exponent, 2), 1, 2) + 3
        if self.has_terms:
            out = put_fixed(put_fixed(out, exponent, 2), 1, 2)
        out[0] = 1
        return cython.cast(cython.p_char, data)[: 24 if self.has_terms else 20]

    def total(
        self,
        packets: list[bytes],
        accepted: cython.int,
        fixed: cython.int,
        value: cython.int,
    ) -> dict[int, int]:
        """Add up some of the packets' records, and give the coefficient of each exponent.

        `accepted` has a bit for each partition that counts. The starts of the row above must be
        `value` in the `fixed` columns.
        """
        term: cython.int
        digit: cython.int
        way: cython.int
        sums: cython.pointer[uint64_t] = self.gather(packets, PARTITIONS, 0, fixed, value)
        found = {}
        for term in range(self.terms):
            coefficient: Any = 0
            for digit in reversed(range(self.digits)):
                column: uint64_t = 0
                for way in range(PARTITIONS):
                    if accepted >> way & 1:
                        column += sums[(way * self.terms + term) * self.digits + digit]
                coefficient = (coefficient << 35) + column
            if coefficient:
                found[self.lowest + term] = coefficient
        return found
