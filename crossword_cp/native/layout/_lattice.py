"""Add a row to the states of a British grid with a half turn.

A record's `columns` has nine bits for the state of each pair of columns. Its `regions` has the gain
in its top 16 bits. Below that, each column has the number of its region, or 0 if no white cell can
follow there. The number's three bits lie `WIDEST` apart, so that a region is one set of columns.
A state and its mirror image have as many futures, so one record has the count of both.
"""

from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.crossword_cp.native.layout._lattice import (
    AHEAD,
    PREFETCH,
    Move,
    Record,
    Table,
    lowest_bit,
    scrambled,
)
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free

from crossword_cp.native.layout.rows import WIDEST_LATTICE, PairMoves

WIDEST = cython.declare(cython.int, WIDEST_LATTICE)
PLACES_PER_QUEUED = cython.declare(cython.int, 16)
TABLES = cython.declare(cython.int, 256)
RECORD = cython.declare(cython.int, cython.sizeof(Record))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def hash_of(record: cython.pointer[cython.const[Record]]) -> uint64_t:
    return scrambled(scrambled(record.columns) + record.regions)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def home_of(table: cython.pointer[Table], record: cython.pointer[cython.const[Record]]) -> int64_t:
    # Each size of table has its own order, or the records of one would crowd together in another.
    return (scrambled(hash_of(record) + table.room) >> 32) * table.room >> 32


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def place_of(
    table: cython.pointer[Table], record: cython.pointer[cython.const[Record]]
) -> cython.pointer[Record]:
    """Find the record with the same state, or the empty place where it belongs."""
    at: int64_t = home_of(table, record)
    while table.records[at].count and (
        table.records[at].columns != record.columns or table.records[at].regions != record.regions
    ):
        at = at + 1 if at + 1 < table.room else 0
    return table.records + at


class StateCounts:
    """The sum of some records, in many hash tables, so that no large one is ever copied."""

    tables: Any
    size: int

    def __init__(self, packets: Iterable[bytes] = ()) -> None:
        at: int64_t
        for packet in packets:
            data: cython.p_char = packet
            for at in range(len(packet) // RECORD):
                self.add(cython.cast(cython.pointer[Record], data) + at)

    def __dealloc__(self) -> None:
        key: cython.int
        for key in range(TABLES):
            free(self.tables[key].records)

    def add(self, record: cython.pointer[cython.const[Record]]) -> cython.int:
        """Queue a record for its table. The queue lies after the table's places."""
        table: cython.pointer[Table] = self.tables + (hash_of(record) >> 56)
        if table.queued == table.room // PLACES_PER_QUEUED:
            self.empty_queue(table)
            if 4 * table.used >= 3 * table.room:
                self.grow(table)
        table.records[table.room + table.queued] = record[0]
        table.queued += 1
        return 0

    def empty_queue(self, table: cython.pointer[Table]) -> cython.int:
        """Add up one table's records together, which is far faster than leaping among tables."""
        at: int64_t
        queue: cython.pointer[Record] = table.records + table.room
        for at in range(table.queued):
            if at + AHEAD < table.queued:
                PREFETCH(table.records + home_of(table, queue + at + AHEAD))
            place: cython.pointer[Record] = place_of(table, queue + at)
            table.used += place.count == 0
            place.columns, place.regions = queue[at].columns, queue[at].regions
            place.count += queue[at].count
            if place.count < queue[at].count:
                raise OverflowError("a count of partial grids has outgrown 64 bits")
        table.queued = 0
        return 0

    def grow(self, table: cython.pointer[Table]) -> cython.int:
        at: int64_t
        old: Table = table[0]
        room: int64_t = old.room * 4 // 3 + PLACES_PER_QUEUED
        records: cython.p_void = calloc(room + room // PLACES_PER_QUEUED, RECORD)
        if not records:
            raise MemoryError
        table.records, table.room = cython.cast(cython.pointer[Record], records), room
        for at in range(old.room):
            if old.records[at].count:
                place_of(table, old.records + at)[0] = old.records[at]
        free(old.records)
        self.size += (room - old.room) * RECORD * (PLACES_PER_QUEUED + 1) // PLACES_PER_QUEUED
        return 0

    def packets(self) -> dict[int, list[bytes]]:
        """Empty each table into one packet, under the table's number."""
        key: cython.int
        at: int64_t
        found = {}
        for key in range(TABLES):
            table: cython.pointer[Table] = self.tables + key
            self.empty_queue(table)
            kept: int64_t = 0
            for at in range(table.room):
                table.records[kept] = table.records[at]
                kept += table.records[at].count != 0
            if kept:
                data: cython.p_char = cython.cast(cython.p_char, table.records)
                found[key] = [data[: kept * RECORD]]
            free(table.records)
            table.records, table.room, table.used = cython.NULL, 0, 0
        self.size = 0
        return found


class Lattice:
    """The step over one row. After the last, a record has only a gain and a count of grids."""

    row_moves: Any
    column_moves: Any
    row_branches: list[list[int]]
    column_branches: list[list[int]]
    reversals: list[int]
    states: list[int]
    regions: list[int]

    def __init__(self, moves: PairMoves, is_last: bool) -> None:
        columns: cython.int
        pair: cython.int
        at: cython.int
        width: cython.int = moves.width
        self.pairs, self.is_last = len(moves.row), is_last
        self.most_entries, self.most_blocks = moves.most_entries, moves.most_blocks
        for columns in range(1, 1 << width):
            self.reversals[columns] = self.reversals[columns >> 1] >> 1 | (columns & 1) << width - 1
        for pair in range(self.pairs):
            assert max(len(moves.row[pair]), len(moves.columns[pair])) <= 16 * 512
            for at, move in enumerate(moves.row[pair]):
                self.row_moves[pair][at] = move
                self.row_branches[pair][at // 16] |= (move >= 0) << at % 16
            left, right = 1 << pair, 1 << width - 1 - pair
            for at, move in enumerate(moves.columns[pair]):
                if move >= 0:
                    gain, state = divmod(move, 1 << 16)
                    self.column_branches[pair][at // 16] |= 1 << at % 16
                    self.column_moves[pair][at] = Move(
                        columns=state << 9 * pair,
                        image=moves.images[pair][state] << 9 * pair,
                        white=left * (at & 12 != 0) | right * (at & 3 != 0),
                        reach=(0, left, right, left | right)[moves.open_sides[pair][state]],
                        gain=gain,
                    )

    def advance(self, packet: bytes, below: StateCounts) -> None:
        """Add to `below` what each of a packet's records becomes with each row that fits it."""
        at: int64_t
        pair: cython.int
        bit: cython.int
        data: cython.p_char = packet
        start: Move = Move(0, 0, 0, 0, 0)
        self.below = below
        for at in range(len(packet) // RECORD):
            record: Record = cython.cast(cython.pointer[Record], data)[at]
            for pair in range(self.pairs):
                self.states[pair] = record.columns >> 9 * pair & 511
            self.region_count = 0
            while self.region_count < 7:
                region: uint64_t = (1 << WIDEST) - 1
                for bit in range(3):
                    plane: uint64_t = record.regions >> WIDEST * bit
                    region &= plane if self.region_count + 1 >> bit & 1 else ~plane
                if not region:
                    break
                self.regions[self.region_count] = region
                self.region_count += 1
            self.count, start.gain = record.count, record.regions >> 48
            self.choose(0, 0, cython.address(start))

    def choose(
        self, pair: cython.int, row_state: cython.int, so_far: cython.pointer[cython.const[Move]]
    ) -> cython.int:
        """Try each pair of cells that both the row and the columns allow, and go on inwards."""
        row = cython.declare(Move)
        state: cython.int = self.states[pair]
        branches: cython.int = (
            self.row_branches[pair][row_state] & self.column_branches[pair][state]
        )
        while branches:
            branch: cython.int = lowest_bit(branches)
            branches &= branches - 1
            across: cython.int = self.row_moves[pair][16 * row_state + branch]
            down: cython.pointer[Move] = self.column_moves[pair] + 16 * state + branch
            row.columns, row.image = so_far.columns | down.columns, so_far.image | down.image
            row.white, row.reach = so_far.white | down.white, so_far.reach | down.reach
            row.gain = so_far.gain + down.gain + (across >> 16)
            if pair + 1 < self.pairs:
                self.choose(pair + 1, across & 0xFFFF, cython.address(row))
            elif row.gain & 255 <= self.most_entries and row.gain >> 8 <= self.most_blocks:
                self.finish(cython.address(row))
        return 0

    def finish(self, row: cython.pointer[cython.const[Move]]) -> cython.int:
        """Record the state below a whole row, unless the row cuts a region off."""
        at: cython.int
        other: cython.int
        regions = cython.declare(cython.int[16])
        count: cython.int = self.join(row.white, regions)
        record: Record = Record(0, cython.cast(uint64_t, row.gain) << 48, self.count)
        if not count:
            return 0
        if self.is_last:
            if self.meets_its_image(row.white, regions, count):
                self.below.add(cython.address(record))
            return 0
        record.columns = min(row.columns, row.image)
        for at in range(count):
            regions[at] &= row.reach
            if not regions[at]:
                return 0
            if row.image < row.columns:
                regions[at] = self.reversals[regions[at]]
        for at in range(count):
            # The regions share no column, so their order as numbers is that of their last columns.
            number: uint64_t = 1
            for other in range(count):
                number += regions[other] < regions[at]
            planes: uint64_t = number & 1 | (number & 2) << WIDEST - 1
            record.regions |= regions[at] * (planes | (number & 4) << 2 * WIDEST - 2)
        return self.below.add(cython.address(record))

    def join(self, white: cython.int, regions: cython.p_int) -> cython.int:
        """Find the regions of a row's cells, and say how many there are; or 0 if one above ends."""
        at: cython.int
        count: cython.int = self.region_count
        for at in range(count):
            regions[at] = self.regions[at] & white
            if not regions[at]:
                return 0
        while white:
            # Adding the lowest bit carries through the first run, and clears it.
            run: cython.int = white & ~(white + (white & -white))
            white ^= run
            merged: cython.int = run
            kept: cython.int = 0
            for at in range(count):
                region: cython.int = regions[at]
                is_touched: cython.int = region & run != 0
                merged |= region * is_touched
                regions[kept] = region
                kept += 1 - is_touched
            regions[kept] = merged
            count = kept + 1
        return count

    def meets_its_image(
        self,
        white: cython.int,
        regions: cython.pointer[cython.const[cython.int]],
        count: cython.int,
    ) -> cython.bint:
        """Flood from one region, back and forth between the halves, and see if that is all."""
        at: cython.int
        above: cython.int = regions[0]
        below: cython.int = 0
        for _ in range(count):
            for at in range(count):
                if regions[at] & self.reversals[above]:
                    below |= regions[at]
            for at in range(count):
                if regions[at] & self.reversals[below]:
                    above |= regions[at]
        return above == white and below == white
