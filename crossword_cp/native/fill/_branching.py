"""Choose which place to decide next, and which symbol to try first.

A search for one solution chooses places by dom/wdeg, with weights that fade. See Boussemart,
Hemery, Lecoutre and Sais, "Boosting Systematic Search by Weighting Constraints" (ECAI 2004).

An exhaustive search goes by dom/deg. It prefers a place with few symbols, whose slots have few rows
and many crossings, since deciding it makes few branches and narrows many other slots.
"""

from typing import Any

import cython
from cython.cimports.crossword_cp.native.fill._network import Network, Slot
from cython.cimports.crossword_cp.native.fill.kernels import bit_count, has_several, lowest_bit
from cython.cimports.libc.math import expf
from cython.cimports.libc.stdint import int32_t, int64_t, uint64_t
from cython.cimports.libc.string import memset

# This is added to a place's number of symbols, which matters less than in proportion.
SYMBOL_OFFSET = cython.declare(cython.int, 3)


class Branching:
    def __init__(self, network: Network, seed: int, settings: Any) -> None:
        """The settings are `DepthFirstSettings`. The network must be weighed before a choice."""
        self.fading = settings.failure_growth - 1
        self.memory_per_failure = settings.memory_per_failure
        self.symbol_noise = settings.symbol_noise
        self.network = network
        self.random_state = (seed + 1) * 0x9E3779B97F4A7C15 % 2**64 | 1
        self.increment, self.adapts_weights = 1.0, True
        self.cell_count = 0
        self.cells = cython.cast(cython.pointer[int32_t], network.allocate(network.place_count, 4))
        self.failures = cython.cast(cython.p_double, network.allocate(network.place_count, 8))
        self.crossings = cython.cast(cython.p_double, network.allocate(network.slot_count, 8))
        self.degrees = cython.cast(cython.p_double, network.allocate(network.slot_count, 8))
        for place in range(network.place_count):
            self.failures[place] = 1
            self.crossings[network.slot_of[place]] += network.mate[place] != place
            if network.mate[place] >= place and has_several(network.symbols[place]):
                self.cells[self.cell_count] = place
                self.cell_count += 1
        self.emptied = cython.cast(cython.pointer[int64_t], network.allocate(network.slot_count, 8))

    def times_emptied(self) -> list[int]:
        return [self.emptied[index] for index in range(self.network.slot_count)]

    def random(self) -> cython.double:
        """Draw uniformly from [0, 1), by xorshift."""
        self.random_state ^= self.random_state << 13
        self.random_state ^= self.random_state >> 7
        self.random_state ^= self.random_state << 17
        return (self.random_state >> 11) / 9007199254740992.0

    def choose_place(self) -> cython.int:
        """Choose an open place, and a crossing before any other; -1 if there is none."""
        at: cython.int
        best: cython.int = -1
        lowest: cython.double = 1e300
        slots: cython.pointer[Slot] = self.network.slots
        if not self.adapts_weights:
            self.count_degrees()
        for at in range(self.cell_count):
            place: cython.int = self.cells[at]
            mate: cython.int = self.network.mate[place]
            symbols: uint64_t = self.network.symbols[place]
            if not has_several(symbols):
                continue
            index: cython.int = self.network.slot_of[place]
            other: cython.int = self.network.slot_of[mate]
            rows: cython.double = slots[index].count
            mate_rows: cython.double = slots[other].count
            key: cython.double
            if self.adapts_weights:
                key = rows * mate_rows / (self.failures[place] * self.failures[place])
            else:
                key = (rows + mate_rows) * (bit_count(symbols) + SYMBOL_OFFSET)
                key /= max(self.degrees[index] * self.degrees[other], 1)
            if mate == place:
                key *= 1e30
            if key < lowest:
                lowest, best = key, place if rows <= mate_rows else mate
        return best

    def count_degrees(self) -> cython.void:
        """Set each slot's degree to its number of crossings times the number that are open."""
        at: cython.int
        memset(self.degrees, 0, 8 * self.network.slot_count)
        for at in range(self.cell_count):
            place: cython.int = self.cells[at]
            index: cython.int = self.network.slot_of[place]
            other: cython.int = self.network.slot_of[self.network.mate[place]]
            is_open: cython.int = has_several(self.network.symbols[place]) & (index != other)
            self.degrees[index] += is_open * self.crossings[index]
            self.degrees[other] += is_open * self.crossings[other]

    def choose_symbol(self, place: cython.int, symbols: uint64_t) -> cython.int:
        """Choose the one of `symbols` with the most weight in both slots, give or take some noise.

        Also sets `portion` to its part of all the weight.
        """
        here = cython.declare(cython.float[64])
        there = cython.declare(cython.float[64])
        self.weigh_symbols(place, here)
        self.weigh_symbols(self.network.mate[place], there)
        best: cython.int = lowest_bit(symbols)
        highest: cython.double = 0
        total: cython.double = 1e-300
        while symbols:
            symbol: cython.int = lowest_bit(symbols)
            symbols &= symbols - 1
            merit: cython.double = expf(self.symbol_noise * self.random())
            merit = merit * here[symbol] * there[symbol]
            total += merit
            if merit > highest:
                highest, best = merit, symbol
        self.portion = highest / total
        return best

    def weigh_symbols(self, place: cython.int, totals: cython.p_float) -> cython.void:
        at: cython.int
        index: cython.int = self.network.slot_of[place]
        slot: cython.pointer[Slot] = self.network.slots + index
        stride: int64_t = slot.table.stride
        column: cython.p_const_uchar = slot.table.symbols + place - slot.first
        weight: cython.p_float = slot.table.weight
        memset(totals, 0, 4 * self.network.alphabet)
        self.network.work += slot.count
        if slot.count <= slot.table.list_limit:
            rows: cython.pointer[int32_t] = self.network.rows_of(index)
            for at in range(slot.count):
                totals[column[rows[at] * stride]] += weight[rows[at]]
            return
        for at in range(slot.table.blocks):
            bits: uint64_t = self.network.arena[slot.live + at]
            while bits:
                row: cython.int = 64 * at + lowest_bit(bits)
                bits &= bits - 1
                totals[column[row * stride]] += weight[row]

    def record_failure(self) -> cython.void:
        """Draw the search to the crossings that emptied a slot; old failures fade, ever slower."""
        place: cython.int
        slot: cython.pointer[Slot] = self.network.slots + self.network.failed
        self.emptied[self.network.failed] += 1
        if not self.adapts_weights:
            return
        for place in range(slot.first, slot.first + slot.table.width):
            mate: cython.int = self.network.mate[place]
            if self.network.symbols[place] & ~self.network.symbols[mate]:
                self.failures[min(place, mate)] += self.increment
        self.increment *= 1 + self.fading
        self.fading /= 1 + self.fading * self.memory_per_failure
        if self.increment > 2:
            self.increment /= 2
            for place in range(self.network.place_count):
                self.failures[place] = (self.failures[place] + 1) / 2
