"""Which place the search decides next, and which symbol it tries first."""

from array import array

import cython
from cython.cimports.crossword_cp.native._network import Network, Slot, Table
from cython.cimports.crossword_cp.native.kernels import bit_count, has_several, lowest_bit
from cython.cimports.libc.math import expf, logf
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint64_t
from cython.cimports.libc.string import memset

# Each failure counts this much more than the one before it.
RECENCY = cython.declare(cython.double, 1.001)
NOISE = cython.declare(cython.double, 0.6)


class Branching:
    def __init__(
        self, network: Network, scores: list["array[float]"], best: float, spread: float, seed: int
    ) -> None:
        """`scores` has one score for each row of each table; `spread` is their natural unit."""
        view: cython.double[::1]
        self.network = network
        self.random_state = (seed + 1) * 0x9E3779B97F4A7C15 % 2**64 | 1
        self.increment = 1.0
        self.cell_count = 0
        self.cells = cython.cast(cython.pointer[int32_t], network.allocate(network.place_count, 4))
        self.failures = cython.cast(cython.p_double, network.allocate(network.place_count, 8))
        for place in range(network.place_count):
            self.failures[place] = 1
            if network.mate[place] >= place and has_several(network.symbols[place]):
                self.cells[self.cell_count] = place
                self.cell_count += 1
        size = cython.sizeof(cython.p_float)
        self.merit = cython.cast(cython.pp_float, network.allocate(len(scores), size))
        self.ease = cython.cast(cython.pp_float, network.allocate(len(scores), size))
        self.weight = cython.cast(cython.pp_float, network.allocate(len(scores), size))
        for index, view in enumerate(scores):
            self.merit[index] = cython.cast(cython.p_float, network.allocate(len(view), 4))
            self.ease[index] = cython.cast(cython.p_float, network.allocate(len(view), 4))
            self.weight[index] = cython.cast(cython.p_float, network.allocate(len(view), 4))
            if len(view):
                self.rate_rows(index, cython.address(view[0]), best, spread)

    def rate_rows(
        self,
        index: cython.int,
        scores: cython.pointer[cython.const[cython.double]],
        best: cython.double,
        spread: cython.double,
    ) -> cython.void:
        """A row's merit is its score; its ease is how common its symbols are."""
        row: cython.int
        column: cython.int
        symbol: cython.int
        frequency = cython.declare(cython.float[64])
        table: cython.pointer[Table] = self.network.tables + index
        for symbol in range(64):
            frequency[symbol] = 1
        for row in range(table.size):
            for column in range(table.width):
                frequency[table.symbols[row * table.stride + column]] += 1
        total: cython.float = table.size * table.width + 64
        entropy: cython.float = 0
        for symbol in range(64):
            share: cython.float = frequency[symbol] / total
            frequency[symbol] = logf(share)
            entropy -= share * frequency[symbol]
        for row in range(table.size):
            ease: cython.float = entropy * table.width
            for column in range(table.width):
                ease += frequency[table.symbols[row * table.stride + column]]
            self.ease[index][row] = ease
            self.merit[index][row] = (scores[row] - best) / spread

    def set_greed(self, greed: cython.double) -> cython.void:
        """Weigh rows by ease alone at greed 0, and ever more by merit above it."""
        index: cython.int
        row: cython.int
        self.greed = greed
        for index in range(self.network.table_count):
            for row in range(self.network.tables[index].size):
                power: cython.float = self.ease[index][row] + greed * self.merit[index][row]
                self.weight[index][row] = expf(min(max(power, -60), 60))

    def random(self) -> cython.double:
        """Uniform in [0, 1), by xorshift."""
        self.random_state ^= self.random_state << 13
        self.random_state ^= self.random_state >> 7
        self.random_state ^= self.random_state << 17
        return (self.random_state >> 11) / 9007199254740992.0

    def choose_place(self) -> cython.int:
        """The open place whose slots have the fewest rows for their failures; -1 if none."""
        at: cython.int
        best: cython.int = -1
        lowest: cython.double = 1e300
        slots: cython.pointer[Slot] = self.network.slots
        for at in range(self.cell_count):
            place: cython.int = self.cells[at]
            mate: cython.int = self.network.mate[place]
            symbols: uint64_t = self.network.symbols[place] & self.network.symbols[mate]
            if not has_several(symbols):
                continue
            rows: cython.double = slots[self.network.slot_of[place]].count
            mate_rows: cython.double = slots[self.network.slot_of[mate]].count
            failures: cython.double = self.failures[place]
            key: cython.double = rows * mate_rows / (bit_count(symbols) * failures * failures)
            if mate == place:
                key *= 1e30
            if key < lowest:
                lowest, best = key, place if rows <= mate_rows else mate
        return best

    def choose_symbol(self, place: cython.int) -> cython.int:
        """The symbol with the most weight behind it in both slots, give or take some noise."""
        here = cython.declare(cython.float[64])
        there = cython.declare(cython.float[64])
        mate: cython.int = self.network.mate[place]
        self.weigh_symbols(place, here)
        self.weigh_symbols(mate, there)
        symbols: uint64_t = self.network.symbols[place] & self.network.symbols[mate]
        best: cython.int = lowest_bit(symbols)
        highest: cython.double = 0
        while symbols:
            symbol: cython.int = lowest_bit(symbols)
            symbols &= symbols - 1
            promise: cython.double = expf(NOISE * self.random()) * here[symbol] * there[symbol]
            if promise > highest:
                highest, best = promise, symbol
        return best

    def weigh_symbols(self, place: cython.int, totals: cython.p_float) -> cython.void:
        at: cython.int
        index: cython.int = self.network.slot_of[place]
        slot: cython.pointer[Slot] = self.network.slots + index
        stride: int64_t = slot.table.stride
        column: cython.pointer[cython.const[uint8_t]] = slot.table.symbols + place - slot.first
        weight: cython.p_float = self.weight[slot.table - self.network.tables]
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
        """Draw the search to the crossings that emptied a slot; older failures fade."""
        place: cython.int
        slot: cython.pointer[Slot] = self.network.slots + self.network.failed
        for place in range(slot.first, slot.first + slot.table.width):
            mate: cython.int = self.network.mate[place]
            if self.network.symbols[place] & ~self.network.symbols[mate]:
                self.failures[min(place, mate)] += self.increment
        self.increment *= RECENCY
        if self.increment > 2:
            self.increment /= 2
            for place in range(self.network.place_count):
                self.failures[place] = (self.failures[place] + 1) / 2
