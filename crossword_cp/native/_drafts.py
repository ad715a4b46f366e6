"""Partial solutions that know their prospects.

A *draft* has an outlook for each slot. Its *promise* is the logarithm of the number of solutions
that complete it, each counted by its rows' priors, as the Bethe approximation estimates it: the
slots' scales, plus the logarithm of how well the two wishes agree at each crossing.

A slot's *staleness* is how far its mates' wishes have moved since its outlook was made. Drafts drop
unlikely rows, so their failing proves nothing.
"""

from __future__ import annotations

import cython
from cython.cimports.crossword_cp.native._network import Network, Slot
from cython.cimports.crossword_cp.native._outlooks import Outlook, Weigher
from cython.cimports.crossword_cp.native.kernels import bit, bit_count, has_several, lowest_bit
from cython.cimports.libc.math import log
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcpy

# A slot is revised once its staleness is worth the cost, which is its rows plus an overhead.
STALENESS_PER_ROW = cython.declare(cython.double, 3e-4)
ROWS_OF_OVERHEAD = cython.declare(cython.int, 30)
# A slot that has not yet taken up a decided symbol is revised at any cost.
URGENT = cython.declare(cython.double, 1e18)
# Beliefs can swing for ever, so each revision after these has to be worth more than the last.
EAGER_REVISIONS = cython.declare(cython.int, 40)


def first_draft(weigher: Weigher) -> Draft:
    """The weigher's network, which has not failed. Every slot has yet to be reconsidered."""
    index: cython.int
    place: cython.int
    draft: Draft = Draft(weigher)
    network: Network = weigher.network
    for index in range(network.slot_count):
        draft.outlooks[index] = weigher.first_outlook(index)
    for place in range(network.place_count):
        if network.mate[place] > place:
            draft.promise -= log(bit_count(network.symbols[place]))
    return draft


class Draft:
    def __init__(self, weigher: Weigher) -> None:
        self.weigher, self.network = weigher, weigher.network
        self.promise, self.decided, self.failed = 0.0, 0, -1
        slots: cython.int = self.network.slot_count
        size: cython.size_t = (cython.sizeof(cython.p_void) + 4) * slots
        block: cython.p_void = calloc(size + 4 * self.network.place_count + 1, 1)
        if not block:
            raise MemoryError
        self.outlooks = cython.cast(cython.pointer[cython.pointer[Outlook]], block)
        self.staleness = cython.cast(cython.p_float, self.outlooks + slots)
        self.certainty = self.staleness + slots

    def __dealloc__(self) -> None:
        index: cython.int
        for index in range(self.network.slot_count if self.outlooks else 0):
            if self.outlooks[index]:
                self.weigher.release(self.outlooks[index])
        free(self.outlooks)

    def copy(self) -> Draft:
        index: cython.int
        twin: Draft = Draft(self.weigher)
        for index in range(self.network.slot_count):
            twin.outlooks[index] = self.outlooks[index]
            twin.outlooks[index].holders += 1
        floats: cython.int = self.network.slot_count + self.network.place_count
        memcpy(twin.staleness, self.staleness, 4 * floats)
        twin.promise, twin.decided = self.promise, self.decided
        return twin

    def reconsider(self, index: cython.int, cut: cython.double) -> bool:
        """Revise one slot, stale or not. After False, the draft is of no use."""
        return self.revise(index, -1, 0, cut) == 1

    def catch_up(self, cut: cython.double) -> bool:
        return self.settle(cut, -1e300) == 1

    def after(
        self, place: cython.int, symbol: cython.int, cut: cython.double, floor: cython.double
    ) -> Draft:
        """A draft with that decided too. If dead, or under `floor`, it names a `failed` slot."""
        twin: Draft = self.copy()
        twin.failed = self.network.slot_of[place]
        if twin.revise(twin.failed, place, symbol, cut) and twin.settle(cut, floor):
            twin.failed = -1
        return twin

    def settle(self, cut: cython.double, floor: cython.double) -> cython.int:
        index: cython.int
        revisions: cython.int = 0
        while True:
            best: cython.int = -1
            most: cython.double = STALENESS_PER_ROW * max(1, revisions - EAGER_REVISIONS)
            for index in range(self.network.slot_count):
                cost: cython.int = self.outlooks[index].count + ROWS_OF_OVERHEAD
                if self.staleness[index] > most * cost:
                    most, best = self.staleness[index] / cost, index
            if best < 0:
                return 1
            revisions += 1
            if not self.revise(best, -1, 0, cut) or self.promise < floor:
                self.failed = best
                return 0

    def revise(
        self, index: cython.int, place: cython.int, symbol: cython.int, cut: cython.double
    ) -> cython.int:
        """Give a slot a new outlook, with `symbol` in `place` unless that is -1. 0 is a failure."""
        column: cython.int
        slot: cython.pointer[Slot] = self.network.slots + index
        old: cython.pointer[Outlook] = self.outlooks[index]
        if not self.weigher.listen(index, self.outlooks, cut):
            return 0
        if place >= 0:
            self.weigher.allowed[place - slot.first] = bit(symbol)
        if not self.weigher.weigh(index, old, cut):
            return 0
        if self.weigher.count == 1 and self.is_taken(index, self.weigher.rows[0]):
            return 0
        new: cython.pointer[Outlook] = self.weigher.conclude(index, old)
        self.outlooks[index] = new
        self.promise += log(self.weigher.total) - old.scale
        for column in range(slot.table.width):
            if not has_several(old.symbols[column]):
                continue
            mate: cython.int = self.network.mate[slot.first + column]
            other: cython.int = self.network.slot_of[mate]
            if has_several(new.symbols[column]):
                self.certainty[min(mate, slot.first + column)] = self.weigher.certainty[column]
                self.staleness[other] += self.weigher.shift[column] * self.weigher.shift[column]
            elif has_several(self.symbols(mate)):
                self.staleness[other] = URGENT
            else:
                self.decided += 1
        self.staleness[index] = 0
        self.weigher.release(old)
        return 1

    def is_taken(self, index: cython.int, row: cython.int) -> cython.bint:
        other: cython.int
        slots: cython.pointer[Slot] = self.network.slots
        for other in range(self.network.slot_count if slots[index].table.distinct else 0):
            if slots[other].table == slots[index].table and other != index:
                outlook: cython.pointer[Outlook] = self.outlooks[other]
                if outlook.count == 1 and outlook.first_row == row:
                    return True
        return False

    def choose_place(self, urgency: cython.double[::1]) -> int:
        """The open place that is most certain and urgent, in the smaller of its slots; or -1."""
        index: cython.int
        column: cython.int
        best: cython.int = -1
        highest: cython.double = -1
        for index in range(self.network.slot_count):
            own: cython.pointer[Outlook] = self.outlooks[index]
            slot: cython.pointer[Slot] = self.network.slots + index
            for column in range(slot.table.width if own.count > 1 else 0):
                place: cython.int = slot.first + column
                mate: cython.int = self.network.mate[place]
                if mate < place or not has_several(own.symbols[column]):
                    continue
                other: cython.pointer[Outlook] = self.outlooks[self.network.slot_of[mate]]
                key: cython.double = self.certainty[place] * urgency[place]
                key /= own.reluctance * other.reluctance
                if key > highest:
                    highest, best = key, place if own.count <= other.count else mate
        return best

    def chances(self, place: cython.int) -> list[tuple[float, int]]:
        """The logarithm of each symbol's chance in an open place, and the symbol."""
        symbol: cython.int
        mate: cython.int = self.network.mate[place]
        rest: uint64_t = self.symbols(place) & self.symbols(mate)
        weights = cython.declare(cython.double[64])
        total: cython.double = 0
        symbols: list[int] = []
        while rest:
            symbol, rest = lowest_bit(rest), rest & rest - 1
            weights[symbol] = self.wishes(place)[symbol]
            weights[symbol] *= 1 if mate == place else self.wishes(mate)[symbol]
            total += weights[symbol]
            symbols.append(symbol)
        return [(log(weights[symbol] / total), symbol) for symbol in symbols]

    def signature(self) -> int:
        """Equal for drafts whose open slots have the same symbols decided."""
        index: cython.int
        total: uint64_t = 0
        for index in range(self.network.slot_count):
            total += self.outlooks[index].signature
        return total

    def signature_at(self, place: cython.int) -> int:
        """The same, for the slots that meet in one place."""
        slot_of = self.network.slot_of
        own: uint64_t = self.outlooks[slot_of[place]].signature
        return own + self.outlooks[slot_of[self.network.mate[place]]].signature

    def rows(self) -> list[int]:
        """Each slot's row, once no place is open."""
        return [self.outlooks[index].first_row for index in range(self.network.slot_count)]

    def symbols(self, place: cython.int) -> uint64_t:
        index: cython.int = self.network.slot_of[place]
        return self.outlooks[index].symbols[place - self.network.slots[index].first]

    def wishes(self, place: cython.int) -> cython.p_float:
        index: cython.int = self.network.slot_of[place]
        column: cython.int = place - self.network.slots[index].first
        return self.outlooks[index].wishes + column * self.network.alphabet
