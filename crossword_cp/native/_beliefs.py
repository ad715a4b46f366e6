"""Belief propagation over a network: how likely each row is to lie in a solution.

A place's *wish* is how much its slot would like each symbol there, were it not for the mate.
A row's belief is its prior times what the mates wish. Dropping unlikely rows loses solutions, so
a walk that is guided by beliefs proves nothing by ending.
"""

import cython
from cython.cimports.crossword_cp.native._network import Network, Slot
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t
from cython.cimports.libc.string import memcpy, memset

# No wish is zero, so that it can be divided out again, and so that it survives a backtrack.
LEAST_WISH = cython.declare(cython.double, 1e-4)
LEAST_ROWS = cython.declare(cython.int, 500)
MUCH_CHANGED = cython.declare(cython.double, 0.7)
BOREDOM = cython.declare(cython.double, 0.1)


class Beliefs:
    def __init__(self, network: Network, cut: cython.double) -> None:
        """A walk drops the rows whose belief is under `cut` times their slot's mean."""
        self.network, self.cut = network, cut
        pointer_size = cython.sizeof(cython.p_float)
        self.prior = cython.cast(
            cython.pp_float, network.allocate(network.table_count, pointer_size)
        )
        longest = widest = 0
        for index in range(network.table_count):
            longest = max(longest, network.tables[index].size)
            widest = max(widest, network.tables[index].width)
        wishes = network.place_count * network.alphabet
        self.wishes = cython.cast(cython.p_float, network.allocate(wishes, 4))
        self.at_the_top = cython.cast(cython.p_float, network.allocate(wishes, 4))
        for at in range(wishes):
            self.wishes[at] = 1
        self.counted = cython.cast(cython.pointer[int32_t], network.allocate(network.slot_count, 4))
        self.counted_at_the_top = cython.cast(
            cython.pointer[int32_t], network.allocate(network.slot_count, 4)
        )
        self.tried = cython.cast(cython.p_float, network.allocate(wishes, 4))
        self.fresh = cython.cast(cython.p_float, network.allocate(64, 4))
        self.rows = cython.cast(cython.pointer[int32_t], network.allocate(longest + 2, 4))
        self.beliefs = cython.cast(cython.p_double, network.allocate(longest, 8))
        self.heard = cython.cast(cython.p_double, network.allocate(64 * widest, 8))
        self.totals = cython.cast(cython.p_double, network.allocate(64 * widest, 8))

    def favour(self, priors: list[bytearray]) -> None:
        """Take a float for each row of each table. This must come first."""
        self.priors = priors
        for index, buffer in enumerate(priors):
            self.prior[index] = cython.cast(cython.p_float, cython.cast(cython.p_char, buffer))

    def settle(self, index: cython.int, cut: cython.double) -> None:
        """Reconsider a slot before any walk."""
        with cython.nogil:
            self.reconsider(index, cut)
            self.network.propagate()

    def remember(self) -> None:
        memcpy(self.at_the_top, self.wishes, 4 * self.network.place_count * self.network.alphabet)
        for index in range(self.network.slot_count):
            self.counted_at_the_top[index] = self.network.slots[index].count

    def recall(self) -> None:
        memcpy(self.wishes, self.at_the_top, 4 * self.network.place_count * self.network.alphabet)
        memcpy(self.counted, self.counted_at_the_top, 4 * self.network.slot_count)

    def wish(self, place: cython.int) -> cython.p_float:
        return self.wishes + place * self.network.alphabet

    def fresh_wish(self, place: cython.int) -> cython.p_float:
        """The wish, less for the symbols that have been tried there often."""
        symbol: cython.int
        first: cython.int = min(place, self.network.mate[place]) * self.network.alphabet
        for symbol in range(self.network.alphabet):
            self.fresh[symbol] = self.wish(place)[symbol] / (1 + self.tried[first + symbol])
        return self.fresh

    def note_tried(self, place: cython.int, symbol: cython.int) -> cython.void:
        first: cython.int = min(place, self.network.mate[place]) * self.network.alphabet
        self.tried[first + symbol] += BOREDOM

    def is_worth_asking(self, place: cython.int) -> cython.bint:
        """Among few rows, trying them all is quicker than weighing them."""
        slots: cython.pointer[Slot] = self.network.slots
        rows: cython.int = slots[self.network.slot_of[place]].count
        return rows + slots[self.network.slot_of[self.network.mate[place]]].count >= LEAST_ROWS

    def catch_up(self) -> cython.int:
        """Reconsider the slots that have changed much, fewest rows first. The caller propagates."""
        index: cython.int
        while True:
            best: cython.int = -1
            for index in range(self.network.slot_count):
                count: cython.int = self.network.slots[index].count
                before: cython.int = self.counted[index]
                if min(count, before) < MUCH_CHANGED * max(count, before) and (
                    best < 0 or count < self.network.slots[best].count
                ):
                    best = index
            if best < 0 or not self.reconsider(best, self.cut):
                return 0

    def reconsider(self, index: cython.int, cut: cython.double) -> cython.int:
        """Renew a slot's wishes, and drop its rows whose belief is under `cut` times the mean."""
        at: cython.int
        count: cython.int = self.network.copy_rows(index, self.rows)
        least: cython.double = cut * self.weigh(index, count) / count
        kept: cython.int = 0
        for at in range(count):
            self.rows[kept] = self.rows[at]
            kept += self.beliefs[at] >= least
        consistent: cython.int = 1
        if kept < count:
            consistent = self.network.keep_rows(index, self.rows, kept)
        self.counted[index] = self.network.slots[index].count
        return consistent

    def weigh(self, index: cython.int, count: cython.int) -> cython.double:
        """Work out the beliefs of `rows` and the slot's wishes, and return the sum of beliefs."""
        at: cython.int
        column: cython.int
        symbol: cython.int
        slot: cython.pointer[Slot] = self.network.slots + index
        width: cython.int = slot.table.width
        alphabet: cython.int = self.network.alphabet
        prior: cython.p_float = self.prior[slot.table - self.network.tables]
        heard: cython.p_double = self.heard
        totals: cython.p_double = self.totals
        self.network.work += width * (count + 4 * alphabet) // 2
        for column in range(width):
            mate: cython.int = self.network.mate[slot.first + column]
            memset(totals + 64 * column, 0, 8 * alphabet)
            for symbol in range(alphabet):
                is_alone: cython.bint = mate == slot.first + column
                heard[64 * column + symbol] = 1 if is_alone else self.wish(mate)[symbol]
        total: cython.double = 0
        for at in range(count):
            start: int64_t = cython.cast(int64_t, self.rows[at]) * slot.table.stride
            row: cython.pointer[cython.const[uint8_t]] = slot.table.symbols + start
            belief: cython.double = prior[self.rows[at]]
            for column in range(width):
                belief *= heard[64 * column + row[column]]
            for column in range(width):
                totals[64 * column + row[column]] += belief
            self.beliefs[at] = belief
            total += belief
        for column in range(width):
            most: cython.double = 1e-300
            for at in range(64 * column, 64 * column + alphabet):
                totals[at] /= heard[at]
                most = max(most, totals[at])
            wish: cython.p_float = self.wish(slot.first + column)
            for symbol in range(alphabet):
                wish[symbol] = totals[64 * column + symbol] / most + LEAST_WISH
        return total
