"""Hand the last open region of an exhaustive search to the packed search of `endgame.h`.

The region's slots and cells are *numbered* from 0. A cell's symbols are numbered too, as its
*codes*, so that any alphabet fits once few enough of its letters are left.
"""

from typing import Any

import cython
from cython.cimports.crossword_cp.native.fill._endgame import (
    CODE_BITS,
    COLUMNS,
    DECISION,
    MOST_CELLS,
    MOST_SLOTS,
    PADDING,
    SOLUTION,
    Entry,
    Position,
    Region,
    choose_explorer,
    entry_of,
)
from cython.cimports.crossword_cp.native.fill._network import Network, Slot
from cython.cimports.crossword_cp.native.fill._proof_log import ProofLog
from cython.cimports.crossword_cp.native.fill.kernels import (
    SPARE_ROWS,
    bit,
    bit_count,
    has_several,
    highest_bit,
    lowest_bit,
)
from cython.cimports.libc.stdint import int32_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memset


class Endgame:
    def __init__(self, network: Network, settings: Any) -> None:
        """The settings are `DepthFirstSettings`."""
        self.region: Region
        self.slots: cython.p_int
        self.places: cython.p_int
        self.code_of: cython.pp_uchar
        self.symbol_of: cython.pp_uchar
        self.network, self.explore = network, choose_explorer(settings.widest_vector)
        self.most_cells = min(settings.endgame_cells, MOST_CELLS)
        self.most_rows = most_rows = settings.endgame_rows
        self.region.smaller_slot_weight = round(settings.smaller_slot_weight)
        self.conflict_set = cython.cast(cython.pointer[uint64_t], network.allocate(network.span, 8))
        self.rows = cython.cast(
            cython.pointer[int32_t], network.allocate(most_rows + SPARE_ROWS, 4)
        )
        # Each position on the stack copies a list at most once.
        words: cython.size_t = (MOST_CELLS + 2) * (most_rows + MOST_SLOTS * PADDING)
        self.region.arena = cython.cast(cython.pointer[uint32_t], malloc(4 * words))
        self.entries = cython.cast(
            cython.pointer[Entry], malloc(cython.sizeof(Entry) * 4 * (most_rows + 1))
        )
        if not self.region.arena or not self.entries:
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.region.arena)
        free(self.entries)

    def enter(self, share: cython.double) -> cython.bint:
        """Take over from a network that is at rest, if what it has open is one small region."""
        number: cython.int
        if not (self.find_slots() and self.find_cells()):
            return False
        root: cython.pointer[Position] = self.region.stack
        root.base = root.top = 0
        root.stale, root.cell, root.share = bit(self.slot_count) - 1, -1, share
        memset(self.conflict_set, 0, 8 * self.network.span)
        entries: cython.pointer[Entry] = self.entries
        for number in range(self.slot_count):
            self.pack(number, entries)
            entries += bit(32 - self.region.shift[number])
        self.region.depth = 1
        return True

    def find_slots(self) -> cython.bint:
        index: cython.int
        rows: cython.int = 0
        self.slot_count = 0
        for index in range(self.network.slot_count):
            if self.network.slots[index].count > 1:
                rows += self.network.slots[index].count
                if self.slot_count == MOST_SLOTS or rows > self.most_rows:
                    return False
                self.slots[self.slot_count] = index
                self.slot_count += 1
        return True

    def find_cells(self) -> cython.bint:
        """Separate regions are left to the search that can jump back from one over another."""
        number: cython.int
        place: cython.int
        column: cython.int
        cell: cython.int
        self.region.cell_count = 0
        for number in range(self.slot_count):
            slot: cython.pointer[Slot] = self.network.slots + self.slots[number]
            for column in range(COLUMNS):
                self.region.cell_of[number][column] = MOST_CELLS
                self.region.crossing[number][column] = 0
            column = 0
            for place in range(slot.first, slot.first + slot.table.width):
                if not has_several(self.network.symbols[place]):
                    continue
                if column == COLUMNS or bit_count(self.network.symbols[place]) > 1 << CODE_BITS:
                    return False
                mate: cython.int = self.network.mate[place]
                other: cython.int = self.number_of(self.network.slot_of[mate])
                cell = 0
                while cell < self.region.cell_count and self.places[cell] != mate:
                    cell += 1
                if cell == self.most_cells:
                    return False
                if cell == self.region.cell_count:
                    self.region.cell_count += 1
                    self.places[cell] = place
                    self.region.slots_at[cell][0], self.region.slots_at[cell][1] = number, other
                self.region.cell_of[number][column] = cell
                self.region.crossing[number][column] = bit(other) & ~bit(number)
                column += 1
        reached: uint64_t = 1
        visited: uint64_t = 0
        while reached != visited:
            number = lowest_bit(reached & ~visited)
            visited |= bit(number)
            for column in range(COLUMNS):
                reached |= self.region.crossing[number][column]
        if reached != bit(self.slot_count) - 1:
            return False
        self.region.stack.codes[MOST_CELLS] = 1
        for cell in range(self.region.cell_count):
            symbols: uint64_t = self.network.symbols[self.places[cell]]
            code: cython.int = 0
            while symbols:
                self.code_of[cell][lowest_bit(symbols)] = code
                self.symbol_of[cell][code] = lowest_bit(symbols)
                symbols &= symbols - 1
                code += 1
            self.region.stack.codes[cell] = bit(code) - 1
        return True

    def number_of(self, index: cython.int) -> cython.int:
        number: cython.int = 0
        while self.slots[number] != index:
            number += 1
        return number

    def pack(self, number: cython.int, entries: cython.pointer[Entry]) -> cython.void:
        """List a slot's rows in the arena, less those that decided slots have taken."""
        at: cython.int
        column: cython.int
        offsets = cython.declare(cython.int[8])
        index: cython.int = self.slots[number]
        slot: cython.pointer[Slot] = self.network.slots + index
        root: cython.pointer[Position] = self.region.stack
        columns: cython.int = 0
        for column in range(slot.table.width):
            offsets[columns] = column
            columns += has_several(self.network.symbols[slot.first + column])
        self.region.rivals[number] = 0
        for at in range(self.slot_count if slot.table.distinct else 0):
            if at != number and self.network.slots[self.slots[at]].table == slot.table:
                self.region.rivals[number] |= bit(at)
        bits: cython.int = highest_bit(slot.count) + 2
        self.region.entries[number], self.region.shift[number] = entries, 32 - bits
        memset(entries, 255, cython.sizeof(Entry) << bits)
        self.depend_on(index)
        self.network.work += 64 + 4 * slot.count
        root.start[number], root.row[number] = root.top, -1
        for at in range(self.network.copy_rows(index, self.rows)):
            row: cython.int = self.rows[at]
            holder: cython.int = self.network.holder_of(slot.table, row)
            if holder >= 0:
                self.depend_on(holder)
                continue
            symbols: cython.p_const_uchar = (
                slot.table.symbols + cython.cast(cython.size_t, row) * slot.table.stride
            )
            packed: uint32_t = 0
            for column in range(columns):
                cell: cython.int = self.region.cell_of[number][column]
                packed |= self.code_of[cell][symbols[offsets[column]]] << CODE_BITS * column
            entry: cython.pointer[Entry] = entry_of(cython.address(self.region), number, packed)
            entry.packed, entry.row = packed, row
            self.region.arena[root.top] = packed
            root.top += 1
        root.count[number] = root.top - root.start[number]
        root.top += PADDING

    def depend_on(self, index: cython.int) -> cython.void:
        at: cython.int
        for at in range(self.network.span):
            self.conflict_set[at] |= self.network.conflict_set[index * self.network.span + at]

    def log_steps(self, log: ProofLog) -> cython.int:
        """Add the steps of the latest exploration to a proof."""
        at: cython.int
        for at in range(self.region.step_count):
            step: cython.int = self.region.steps[at]
            if step < DECISION:
                log.write_closing(step == SOLUTION)
                continue
            cell: cython.int = (step - DECISION) >> CODE_BITS
            code: cython.int = step - DECISION - (cell << CODE_BITS)
            log.write_opening(self.places[cell], self.symbol_of[cell][code])
        return 0

    def share_left(self) -> cython.double:
        depth: cython.int
        total: cython.double = 0
        for depth in range(self.region.depth):
            total += self.region.stack[depth].share
        return total

    def solution(self) -> list[int]:
        """Return each slot's row in the solution at which the search stopped."""
        index: cython.int
        rows: list[int] = []
        number: cython.int = 0
        for index in range(self.network.slot_count):
            if self.network.slots[index].count == 1:
                rows.append(self.network.rows_of(index)[0])
            else:
                rows.append(self.region.stack[self.region.depth].row[number])
                number += 1
        return rows

    def unwind(self) -> list[tuple[list[int], float]]:
        """End the search. What it had left is the sum of these states, each with its share."""
        cell: cython.int
        states: list[tuple[list[int], float]] = []
        while self.region.depth:
            self.region.depth -= 1
            position: cython.pointer[Position] = self.region.stack + self.region.depth
            symbols = self.network.all_symbols()
            for cell in range(self.region.cell_count):
                rest: uint64_t = self.network.symbols[self.places[cell]]
                while rest:
                    if not position.codes[cell] & bit(self.code_of[cell][lowest_bit(rest)]):
                        symbols[self.places[cell]] &= ~bit(lowest_bit(rest))
                    rest &= rest - 1
            states.append((symbols, position.share))
        return states
