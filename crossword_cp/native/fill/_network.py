"""Compact-table propagation over slots that share symbols, with undo.

A *table* has rows of symbols below 64. A *slot* takes one row of its table; each of its columns
is a *place*, which must hold the same symbol as the place's *mate* (itself, if it has none).

A slot's live rows are a bitset while they are many and a list once they are few. Either is copied
to the top of an arena when a level first changes it, so undoing a level only resets offsets.

A slot's *conflict set* is the set of levels whose decisions its live rows depend on.

See Demeulenaere and others, "Compact-Table: Efficiently Filtering Table Constraints with
Reversible Sparse Bit-Sets" (CP 2016).
"""

from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.cpython.bytearray import PyByteArray_AS_STRING
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.crossword_cp.native.fill._network import Levels, Mark, Slot, Table
from cython.cimports.crossword_cp.native.fill.kernels import (
    SPARE_ROWS,
    Residue,
    bit,
    bit_count,
    blocks_for,
    choose_kernels,
    first_mask,
    float_order,
    has_several,
    highest_bit,
    lowest_bit,
)
from cython.cimports.libc.stdint import INT64_MAX, int32_t, int64_t, uint8_t, uint64_t
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy, memmove, memset

# A saved slot is its index, the previous save, its count and rows, then conflict set and symbols.
SAVE_HEADER = cython.declare(cython.int, 4)
# Looking for rows that other slots hold pays only in a slot that is nearly decided.
NEARLY_DECIDED = cython.declare(cython.int, 4)


class Network:
    def __init__(
        self,
        tables: list[Any],
        distinct: list[bool],
        slots: list[tuple[int, bytes]],
        mates: list[int],
        alphabet: int,
        widest_vector: int = 512,
    ) -> None:
        """Each table is an `IndexedTable`. A slot is its table's index and a bitset of its rows.

        `widest_vector` is the most bits to handle in one instruction. It changes only the speed.
        """
        self.kernels = choose_kernels(widest_vector)
        self.buffers: list[object] = []
        self.alphabet = alphabet
        self.slot_count, self.place_count = len(slots), len(mates)
        deepest = sum([mate >= place for place, mate in enumerate(mates)]) + 3
        self.span = deepest // 64 + 1
        self.tables = cython.cast(
            cython.pointer[Table], self.allocate(len(tables), cython.sizeof(Table))
        )
        self.slots = cython.cast(
            cython.pointer[Slot], self.allocate(len(slots), cython.sizeof(Slot))
        )
        self.marks = cython.cast(cython.pointer[Mark], self.allocate(deepest, cython.sizeof(Mark)))
        self.mate = cython.cast(cython.pointer[int32_t], self.allocate(len(mates), 4))
        self.slot_of = cython.cast(cython.pointer[int32_t], self.allocate(len(mates), 4))
        self.residues = cython.cast(
            cython.pointer[Residue], self.allocate(len(mates), cython.sizeof(Residue) * alphabet)
        )
        self.queue = cython.cast(cython.pointer[int32_t], self.allocate(len(slots) + 1, 4))
        self.symbols = cython.cast(cython.pointer[uint64_t], self.allocate(len(mates), 8))
        self.limits = cython.cast(cython.pointer[uint64_t], self.allocate(len(mates), 8))
        memset(self.limits, 255, 8 * len(mates))
        self.conflict_set = cython.cast(
            cython.pointer[uint64_t], self.allocate(len(slots), 8 * self.span)
        )
        self.conflict = cython.cast(cython.pointer[uint64_t], self.allocate(self.span, 8))
        self.last_save = self.failed = -1
        self.level = self.queued = self.work = self.top = self.capacity = 0
        self.arena = cython.NULL

        widest = most_blocks = longest_list = 0
        for index, indexed in enumerate(tables):
            self.attach(self.tables + cython.cast(cython.int, index), indexed)
            self.tables[index].distinct = distinct[index]
            widest = max(widest, indexed.width)
            most_blocks = max(most_blocks, self.tables[index].blocks)
            longest_list = max(longest_list, self.tables[index].list_limit)
        self.found = cython.cast(cython.pointer[uint64_t], self.allocate(widest + 8, 8))
        self.allowed = cython.cast(cython.pointer[uint64_t], self.allocate(widest + 8, 8))
        self.narrowed = cython.cast(cython.pointer[int32_t], self.allocate(widest + 1, 4))
        self.scratch = cython.cast(cython.pointer[uint64_t], self.allocate(most_blocks, 8))
        self.listed = cython.cast(
            cython.pointer[int32_t], self.allocate(longest_list + SPARE_ROWS, 4)
        )

        first = 0
        for index, (table, _) in enumerate(slots):
            self.slots[index].table = cython.address(self.tables[table])
            self.slots[index].first = first
            for place in range(first, first + self.tables[table].width):
                self.slot_of[place] = index
                self.mate[place] = mates[place]
                self.symbols[place] = (1 << alphabet) - 1
            first += self.tables[table].width
        for index, (_, allowed) in enumerate(slots):
            self.start_slot(index, allowed)
        self.propagate()

    def __dealloc__(self) -> None:
        free(self.arena)

    def allocate(self, count: cython.size_t, size: cython.size_t) -> cython.p_void:
        """Return zeroed memory that lives as long as the network does."""
        buffer = bytearray(count * size)
        self.buffers.append(buffer)
        return PyByteArray_AS_STRING(buffer)

    def attach(self, table: cython.pointer[Table], indexed: Any) -> cython.int:
        self.buffers.append(indexed)
        table.width, table.stride = indexed.width, indexed.width + 1
        table.size = len(indexed.scores)
        table.blocks = blocks_for(table.size)
        table.list_limit = 49 + table.size // 64
        table.symbols = cython.cast(cython.pointer[uint8_t], PyBytes_AS_STRING(indexed.symbols))
        table.masks = first_mask(PyByteArray_AS_STRING(indexed.masks))
        address: cython.size_t = indexed.scores.buffer_info()[0]
        table.scores = cython.cast(cython.p_double, address)
        table.holder = cython.cast(cython.pointer[int32_t], self.allocate(table.size, 4))
        return 0

    def weigh(self, weights: list[bytearray]) -> None:
        """Take a float for each row of each table. Searches try heavy rows first."""
        self.weights = weights
        for index, buffer in enumerate(weights):
            self.tables[index].weight = cython.cast(cython.p_float, PyByteArray_AS_STRING(buffer))

    def start_slot(self, index: cython.int, allowed: bytes) -> cython.int:
        slot: cython.pointer[Slot] = self.slots + index
        slot.live = self.claim(slot.table.blocks)
        memset(self.arena + slot.live, 0, 8 * slot.table.blocks)
        memcpy(self.arena + slot.live, PyBytes_AS_STRING(allowed), len(allowed))
        self.enqueue(index)
        return self.settle_bits(index)

    def claim(self, size: int64_t) -> int64_t:
        """Return the offset of `size` new words of the arena, which may move."""
        if self.top + size > self.capacity:
            capacity: int64_t = 2 * (self.top + size) + 4096
            grown: cython.p_void = realloc(self.arena, 8 * capacity)
            if not grown:
                with cython.gil:
                    raise MemoryError
            self.arena, self.capacity = cython.cast(cython.pointer[uint64_t], grown), capacity
        self.top += size
        return self.top - size

    def descend(self) -> cython.void:
        self.level += 1
        self.marks[self.level].top = self.top
        self.marks[self.level].last_save = self.last_save

    def return_to(self, level: cython.int) -> cython.void:
        if level >= self.level:
            return
        while self.last_save != self.marks[level + 1].last_save:
            saved: cython.pointer[uint64_t] = self.arena + self.last_save
            slot: cython.pointer[Slot] = self.slots + saved[0]
            self.last_save, slot.count, slot.live = saved[1], saved[2], saved[3]
            memcpy(self.conflict_set + saved[0] * self.span, saved + SAVE_HEADER, 8 * self.span)
            memcpy(self.symbols + slot.first, saved + SAVE_HEADER + self.span, 8 * slot.table.width)
        self.top = self.marks[level + 1].top
        self.level = level

    def make_writable(self, index: cython.int) -> int64_t:
        """Give a slot room of its own on this level, and return where its rows still are."""
        slot: cython.pointer[Slot] = self.slots + index
        rows: int64_t = slot.live
        if rows >= self.marks[self.level].top:
            return rows
        save_size: cython.int = SAVE_HEADER + self.span + slot.table.width
        dense: cython.bint = slot.count > slot.table.list_limit
        start: int64_t = self.claim(
            save_size + (slot.table.blocks if dense else slot.count // 2 + 1)
        )
        saved: cython.pointer[uint64_t] = self.arena + start
        saved[0], saved[1], saved[2], saved[3] = index, self.last_save, slot.count, rows
        memcpy(saved + SAVE_HEADER, self.conflict_set + index * self.span, 8 * self.span)
        memcpy(saved + SAVE_HEADER + self.span, self.symbols + slot.first, 8 * slot.table.width)
        self.last_save, slot.live = start, start + save_size
        return rows

    def restrict(self, place: cython.int, symbols: uint64_t, conflict_set: Levels) -> cython.int:
        """Allow only `symbols` in a place that has others too, and propagate. 0 is a conflict."""
        index: cython.int = self.slot_of[place]
        consistent: cython.int = self.revise(index, place, symbols)
        self.extend_conflict_set(index, conflict_set)
        if not consistent:
            self.failed = index
        return self.propagate()

    def restrict_all(self, restrictions: Iterable[tuple[int, int]]) -> bool:
        """Allow only those symbols in those places, as premises. False is a conflict.

        One propagation for them all never meets the large slots that the first few would leave.
        """
        place: cython.int
        for place, symbols in restrictions:
            for side in (place, self.mate[place]):
                self.limits[side] &= symbols
                self.enqueue(self.slot_of[side])
        consistent = self.propagate()
        memset(self.limits, 255, 8 * self.place_count)
        return consistent == 1

    def truncate(self, index: cython.int, end: cython.int, conflict_set: Levels) -> cython.int:
        """Drop a slot's rows from `end` on, of which it has some. The caller propagates."""
        source: int64_t = self.make_writable(index)
        slot: cython.pointer[Slot] = self.slots + index
        dense: cython.bint = slot.count > slot.table.list_limit
        live: cython.pointer[uint64_t] = self.arena + slot.live
        if dense:
            memmove(live, self.arena + source, 8 * ((end >> 6) + 1))
            live[end >> 6] &= bit(end & 63) - 1
            memset(live + (end >> 6) + 1, 0, 8 * (slot.table.blocks - (end >> 6) - 1))
        else:
            memmove(live, self.arena + source, 4 * slot.count)
            while slot.count and self.rows_of(index)[slot.count - 1] >= end:
                slot.count -= 1
        self.extend_conflict_set(index, conflict_set)
        return self.settle_bits(index) if dense else self.settle_list(index)

    def copy_rows(self, index: cython.int, rows: cython.pointer[int32_t]) -> cython.int:
        """List a slot's rows, given room for `SPARE_ROWS` more, and return their number."""
        slot: cython.pointer[Slot] = self.slots + index
        if slot.count > slot.table.list_limit:
            return self.kernels.list_bits(rows, self.arena + slot.live, slot.table.blocks)
        memcpy(rows, self.rows_of(index), 4 * slot.count)
        return slot.count

    def propagate(self) -> cython.int:
        """Revise slots until none changes. 0 is a conflict.

        The slot that is expected to keep the fewest rows goes first, as it is likeliest to fail.
        """
        at: cython.int
        while self.queued and self.failed < 0:
            least: int64_t = INT64_MAX
            for at in range(self.queued):
                expected: cython.float = self.slots[self.queue[at]].expected
                least = min(least, cython.cast(int64_t, float_order(expected)) << 32 | at)
            best: cython.int = cython.cast(int32_t, least)
            index: cython.int = self.queue[best]
            self.queued -= 1
            self.queue[best] = self.queue[self.queued]
            self.slots[index].queued = False
            self.revise(index, -1, 0)
        if self.failed < 0:
            return 1
        while self.queued:
            self.queued -= 1
            self.slots[self.queue[self.queued]].queued = False
        memcpy(self.conflict, self.conflict_set + self.failed * self.span, 8 * self.span)
        return 0

    def revise(self, index: cython.int, forced_place: cython.int, forced: uint64_t) -> cython.int:
        """Drop the rows that disagree with a mate, or with `forced` in `forced_place`."""
        column: cython.int
        at: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        table: cython.pointer[Table] = slot.table
        symbols: cython.pointer[uint64_t] = self.symbols
        held: cython.pointer[uint64_t] = symbols + slot.first
        mates: cython.pointer[int32_t] = self.mate + slot.first
        limits: cython.pointer[uint64_t] = self.limits + slot.first
        allowed: cython.pointer[uint64_t] = self.allowed
        # Which columns change cannot be predicted, so they are gathered without a branch.
        narrowed: cython.int = 0
        for column in range(table.width):
            allowed[column] = symbols[mates[column]] & limits[column]
            self.narrowed[narrowed] = column
            narrowed += (held[column] & ~allowed[column]) != 0
        if not narrowed and forced_place < 0:
            return 1
        source: int64_t = self.make_writable(index)
        for at in range(narrowed):
            self.extend_conflict_set(
                index, self.conflict_set + self.slot_of[mates[self.narrowed[at]]] * self.span
            )
        if forced_place >= 0:
            allowed[forced_place - slot.first] &= forced
        if slot.count <= table.list_limit:
            rows = cython.cast(cython.pointer[int32_t], self.arena + source)
            slot.count = self.sift(table, rows, slot.count, self.rows_of(index))
            return self.conclude(index)
        return self.revise_bits(index, source)

    def revise_bits(self, index: cython.int, source: int64_t) -> cython.int:
        """Keep the `allowed` rows of the bitset at `source`, a column at a time.

        Columns with the fewest symbols go first, since they drop the most rows. Once few enough
        are left for a list, one pass over it deals with all the other columns. Meanwhile
        `found` has the symbols that each column's rows may still have.
        """
        column: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        table: cython.pointer[Table] = slot.table
        held: cython.pointer[uint64_t] = self.symbols + slot.first
        for column in range(table.width):
            self.allowed[column] &= held[column]
            self.found[column] = held[column]
        while slot.count > table.list_limit:
            best: cython.int = -1
            fewest: cython.int = 65
            for column in range(table.width):
                if self.allowed[column] != self.found[column]:
                    size: cython.int = bit_count(self.allowed[column])
                    if size < fewest:
                        best, fewest = column, size
            if best < 0:
                break
            if not fewest:
                slot.count = 0
                return self.conclude(index)
            self.work += table.blocks
            kept: uint64_t = self.allowed[best]
            self.found[best] = kept
            slot.count = self.select(
                table, best, held[best], kept, self.arena + source, self.arena + slot.live
            )
            source = slot.live
        return self.conclude_bits(index)

    def select(
        self,
        table: cython.pointer[Table],
        column: cython.int,
        held: uint64_t,
        kept: uint64_t,
        rows: cython.pointer[uint64_t],
        out: cython.pointer[uint64_t],
    ) -> cython.int:
        """Write and count the `rows` with a `kept` symbol in a column, where all have a `held`."""
        exclude: cython.bint = bit_count(held ^ kept) < bit_count(kept)
        masks: cython.pointer[uint64_t] = (
            table.masks + cython.cast(int64_t, column * self.alphabet) * table.blocks
        )
        return self.kernels.select_bits(
            out, rows, masks, held ^ kept if exclude else kept, exclude, self.scratch, table.blocks
        )

    def sift(
        self,
        table: cython.pointer[Table],
        rows: cython.pointer[int32_t],
        count: cython.int,
        out: cython.pointer[int32_t],
    ) -> cython.int:
        """Write the `rows` that are `allowed`, and count them. Their symbols go to `found`."""
        self.work += count
        memset(self.allowed + table.width, 255, 56)  # the seven spare columns of `sift_rows`
        return self.kernels.sift_rows(
            out,
            self.found,
            rows,
            count,
            self.allowed,
            table.symbols,
            table.stride,
            table.width,
            self.alphabet,
        )

    def settle_bits(self, index: cython.int) -> cython.int:
        """Bring a slot up to date with its bitset of rows. 0 is a conflict."""
        slot: cython.pointer[Slot] = self.slots + index
        slot.count = self.kernels.count_bits(self.arena + slot.live, slot.table.blocks)
        memcpy(self.allowed, self.symbols + slot.first, 8 * slot.table.width)
        return self.conclude_bits(index)

    def conclude_bits(self, index: cython.int) -> cython.int:
        """Find which `allowed` symbols a counted bitset supports, or sift it into a list."""
        column: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        table: cython.pointer[Table] = slot.table
        self.work += table.blocks
        if slot.count <= table.list_limit:
            self.kernels.list_bits(self.listed, self.arena + slot.live, table.blocks)
            slot.live = self.claim(slot.count // 2 + 1)
            slot.count = self.sift(table, self.listed, slot.count, self.rows_of(index))
            return self.conclude(index)
        for column in range(table.width):
            self.found[column] = self.allowed[column]
            if has_several(self.allowed[column]):
                self.found[column] = self.kernels.supported_symbols(
                    self.arena + slot.live,
                    table.masks + cython.cast(int64_t, column * self.alphabet) * table.blocks,
                    self.allowed[column],
                    self.residues + (slot.first + column) * self.alphabet,
                    table.blocks,
                )
        return self.conclude(index)

    def settle_list(self, index: cython.int) -> cython.int:
        """Bring a slot up to date with its list of rows. 0 is a conflict."""
        slot: cython.pointer[Slot] = self.slots + index
        memset(self.allowed, 255, 8 * slot.table.width)
        slot.count = self.sift(slot.table, self.rows_of(index), slot.count, self.rows_of(index))
        return self.conclude(index)

    def conclude(self, index: cython.int) -> cython.int:
        """Take `found` as a slot's symbols, and wake the mates that hold others."""
        slot: cython.pointer[Slot] = self.slots + index
        count: cython.int = slot.count
        self.work += 64
        if not count:
            self.failed = index
            return 0
        if count <= NEARLY_DECIDED and slot.table.distinct:
            self.drop_taken_rows(index)
            if slot.count < count:
                return self.settle_list(index)
        self.wake_mates(slot)
        return 1

    def wake_mates(self, slot: cython.pointer[Slot]) -> cython.void:
        """Queue each slot that loses symbols, and expect it to lose that share of its rows."""
        column: cython.int
        at: cython.int
        # The compiler would read each of these again after every store.
        symbols: cython.pointer[uint64_t] = self.symbols
        held: cython.pointer[uint64_t] = symbols + slot.first
        mates: cython.pointer[int32_t] = self.mate + slot.first
        found: cython.pointer[uint64_t] = self.found
        before: cython.pointer[uint64_t] = self.allowed
        narrowed: cython.int = 0
        for column in range(slot.table.width):
            before[column], held[column] = held[column], found[column]
            self.narrowed[narrowed] = column
            narrowed += (symbols[mates[column]] & ~found[column]) != 0
        for at in range(narrowed):
            column = self.narrowed[at]
            other: cython.int = self.slot_of[mates[column]]
            self.enqueue(other)
            # A mate that is still queued has already been charged for earlier losses.
            shared: uint64_t = (before[column] & symbols[mates[column]]) | found[column]
            kept: cython.float = bit_count(found[column])
            self.slots[other].expected *= kept / bit_count(shared)

    def drop_taken_rows(self, index: cython.int) -> cython.void:
        """Drop rows that are another slot's last one, and claim this slot's last one."""
        at: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        rows: cython.pointer[int32_t] = self.rows_of(index)
        kept: cython.int = 0
        for at in range(slot.count):
            other: cython.int = self.holder_of(slot.table, rows[at])
            if other >= 0 and other != index:
                self.extend_conflict_set(index, self.conflict_set + other * self.span)
            else:
                rows[kept] = rows[at]
                kept += 1
        slot.count = kept
        if kept == 1:
            slot.table.holder[rows[0]] = index + 1

    def holder_of(self, table: cython.pointer[Table], row: cython.int) -> cython.int:
        """Return the slot that has claimed a row, or -1.

        `holder` is never undone: an entry counts only while that slot still has just that row.
        """
        index: cython.int = table.holder[row] - 1
        if index >= 0 and self.slots[index].count == 1 and self.rows_of(index)[0] == row:
            return index
        return -1

    def extend_conflict_set(self, index: cython.int, conflict_set: Levels) -> cython.void:
        at: cython.int
        for at in range((self.level >> 6) + 1):
            self.conflict_set[index * self.span + at] |= conflict_set[at]

    def enqueue(self, index: cython.int) -> cython.void:
        slot: cython.pointer[Slot] = self.slots + index
        slot.expected = slot.expected if slot.queued else slot.count
        self.queue[self.queued] = index
        self.queued += not slot.queued
        slot.queued = True

    def rows_of(self, index: cython.int) -> cython.pointer[int32_t]:
        return cython.cast(cython.pointer[int32_t], self.arena + self.slots[index].live)

    def first_row(self, index: cython.int) -> cython.int:
        slot: cython.pointer[Slot] = self.slots + index
        if slot.count <= slot.table.list_limit:
            return self.rows_of(index)[0]
        block: cython.int = 0
        while not self.arena[slot.live + block]:
            block += 1
        return 64 * block + lowest_bit(self.arena[slot.live + block])

    def last_row(self, index: cython.int) -> cython.int:
        slot: cython.pointer[Slot] = self.slots + index
        if slot.count <= slot.table.list_limit:
            return self.rows_of(index)[slot.count - 1]
        block: cython.int = slot.table.blocks - 1
        while not self.arena[slot.live + block]:
            block -= 1
        return 64 * block + highest_bit(self.arena[slot.live + block])

    def sizes(self) -> list[int]:
        return [self.slots[index].count for index in range(self.slot_count)]

    def all_symbols(self) -> list[int]:
        return [self.symbols[place] for place in range(self.place_count)]

    def live_rows(self, index: cython.int) -> list[int]:
        slot: cython.pointer[Slot] = self.slots + index
        if slot.count <= slot.table.list_limit:
            return [self.rows_of(index)[at] for at in range(slot.count)]
        return [r for r in range(slot.table.size) if self.arena[slot.live + (r >> 6)] & bit(r & 63)]
