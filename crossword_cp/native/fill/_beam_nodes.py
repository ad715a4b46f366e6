"""The nodes of a beam search: partial solutions, kept up by residual belief propagation.

A node has a factor state for each slot. Its `log_count` is the Bethe estimate of the logarithm of
the number of solutions that complete it, each counted by its rows' priors: the slots' scales, plus
the logarithm of how well the two messages agree at each crossing.

A slot's *residual* is how far its mates' messages have moved since its state was made. Nodes drop
unlikely rows, so their failing proves nothing.
"""

from __future__ import annotations

import cython
from cython.cimports.crossword_cp.native.fill._factors import BeliefPropagator, Factor
from cython.cimports.crossword_cp.native.fill._network import Network, Slot
from cython.cimports.crossword_cp.native.fill.kernels import bit, bit_count, has_several, lowest_bit
from cython.cimports.libc.math import exp, log
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcpy

# A slot that has not yet taken up a decided symbol is revised at any cost.
URGENT = cython.declare(cython.double, 1e18)


def root_node(propagator: BeliefPropagator) -> BeamNode:
    """Make a node from a network that has not failed. Every slot has yet to be refreshed."""
    index: cython.int
    place: cython.int
    node: BeamNode = BeamNode(propagator)
    network: Network = propagator.network
    for index in range(network.slot_count):
        node.factors[index] = propagator.first_factor(index)
    for place in range(network.place_count):
        if network.mate[place] > place:
            node.log_count -= log(bit_count(network.symbols[place]))
    return node


# The garbage collector would clear the network and the propagator before `__dealloc__` reads them.
# Cython ignores this directive in a .pxd file.
@cython.no_gc
@cython.cclass
class BeamNode:
    def __init__(self, propagator: BeliefPropagator) -> None:
        self.propagator, self.network = propagator, propagator.network
        self.log_count, self.decided, self.failed = 0.0, 0, -1
        slots: cython.int = self.network.slot_count
        size: cython.size_t = (cython.sizeof(cython.p_void) + 4) * slots
        block: cython.p_void = calloc(size + 4 * self.network.place_count + 1, 1)
        if not block:
            raise MemoryError
        self.factors = cython.cast(cython.pointer[cython.pointer[Factor]], block)
        self.residual = cython.cast(cython.p_float, self.factors + slots)
        self.certainty = self.residual + slots

    def __dealloc__(self) -> None:
        index: cython.int
        for index in range(self.network.slot_count if self.factors else 0):
            if self.factors[index]:
                self.propagator.release(self.factors[index])
        free(self.factors)

    def copy(self) -> BeamNode:
        index: cython.int
        child: BeamNode = BeamNode(self.propagator)
        for index in range(self.network.slot_count):
            child.factors[index] = self.factors[index]
            child.factors[index].holders += 1
        floats: cython.int = self.network.slot_count + self.network.place_count
        memcpy(child.residual, self.residual, 4 * floats)
        child.log_count, child.decided = self.log_count, self.decided
        return child

    def refresh(self, index: cython.int, threshold: cython.double) -> bool:
        """Revise one slot, stale or not. After False, the node is of no use."""
        return self.revise(index, -1, 0, threshold) == 1

    def after(
        self, place: cython.int, symbol: cython.int, threshold: cython.double, floor: cython.double
    ) -> BeamNode:
        """Return a child with this decision. If dead or under `floor`, it has a `failed` slot."""
        child: BeamNode = self.copy()
        child.failed = self.network.slot_of[place]
        if child.revise(child.failed, place, symbol, threshold) and child.settle(threshold, floor):
            child.failed = -1
        return child

    def assuming(self, letters: dict[int, int], threshold: cython.double) -> BeamNode | None:
        """Return a child with these symbols in these places, or None if it is dead."""
        child: BeamNode = self.copy()
        for place, symbol in letters.items():
            if not child.symbols(place) & bit(symbol):
                return None
            index: cython.int = self.network.slot_of[place]
            if has_several(child.symbols(place)) and not child.revise(index, place, symbol, 0):
                return None
        return child if child.settle(threshold, -1e300) else None

    def letters(self) -> dict[int, int]:
        """Return the symbol in each place that has just one."""
        return {
            place: lowest_bit(self.symbols(place))
            for place in range(self.network.place_count)
            if not has_several(self.symbols(place))
        }

    def settle(self, threshold: cython.double, floor: cython.double) -> cython.int:
        """Revise the slot with the most residual for its cost, until none is worth it. 0 fails."""
        index: cython.int
        revisions: cython.int = 0
        while True:
            best: cython.int = -1
            most: cython.double = self.propagator.residual_per_row
            most *= max(1, revisions - self.propagator.eager_revisions)
            for index in range(self.network.slot_count):
                cost: cython.int = self.factors[index].count + self.propagator.rows_of_overhead
                if self.residual[index] > most * cost:
                    most, best = self.residual[index] / cost, index
            if best < 0:
                return 1
            revisions += 1
            if not self.revise(best, -1, 0, threshold) or self.log_count < floor:
                self.failed = best
                return 0

    def revise(
        self, index: cython.int, place: cython.int, symbol: cython.int, threshold: cython.double
    ) -> cython.int:
        """Renew a slot's state, with `symbol` in `place` unless that is -1. 0 is a failure."""
        column: cython.int
        slot: cython.pointer[Slot] = self.network.slots + index
        old: cython.pointer[Factor] = self.factors[index]
        if not self.propagator.receive(index, self.factors, threshold):
            return 0
        if place >= 0:
            self.propagator.allowed[place - slot.first] = bit(symbol)
        if not self.propagator.weigh(index, old, threshold):
            return 0
        if self.propagator.count == 1 and self.is_taken(index, self.propagator.rows[0]):
            return 0
        new: cython.pointer[Factor] = self.propagator.conclude(index, old)
        self.factors[index] = new
        self.log_count += log(self.propagator.total) - old.scale
        for column in range(slot.table.width):
            if not has_several(old.symbols[column]):
                continue
            mate: cython.int = self.network.mate[slot.first + column]
            other: cython.int = self.network.slot_of[mate]
            if has_several(new.symbols[column]):
                self.certainty[min(mate, slot.first + column)] = self.propagator.certainty[column]
                shift: cython.double = self.propagator.shift[column]
                self.residual[other] += shift * shift
            elif has_several(self.symbols(mate)):
                self.residual[other] = URGENT
            else:
                self.decided += 1
        self.residual[index] = 0
        self.propagator.release(old)
        return 1

    def is_taken(self, index: cython.int, row: cython.int) -> cython.bint:
        other: cython.int
        slots: cython.pointer[Slot] = self.network.slots
        for other in range(self.network.slot_count if slots[index].table.distinct else 0):
            if slots[other].table == slots[index].table and other != index:
                factor: cython.pointer[Factor] = self.factors[other]
                if factor.count == 1 and factor.first_row == row:
                    return True
        return False

    def choose_place(self, urgency: cython.double[::1]) -> int:
        """Choose the surest, most urgent open place, in the smaller of its slots; -1 if none."""
        index: cython.int
        column: cython.int
        best: cython.int = -1
        highest: cython.double = -1
        for index in range(self.network.slot_count):
            own: cython.pointer[Factor] = self.factors[index]
            slot: cython.pointer[Slot] = self.network.slots + index
            for column in range(slot.table.width if own.count > 1 else 0):
                place: cython.int = slot.first + column
                mate: cython.int = self.network.mate[place]
                if mate < place or not has_several(own.symbols[column]):
                    continue
                other: cython.pointer[Factor] = self.factors[self.network.slot_of[mate]]
                key: cython.double = self.certainty[place] * urgency[place]
                key /= own.branching_cost * other.branching_cost
                if key > highest:
                    highest, best = key, place if own.count <= other.count else mate
        return best

    def chances(self, place: cython.int, least: cython.double) -> list[tuple[float, int]]:
        """List the symbols of an open place whose log chance reaches `least`, each after it."""
        symbol: cython.int
        mate: cython.int = self.network.mate[place]
        shared: uint64_t = self.symbols(place) & self.symbols(mate)
        rest: uint64_t = shared
        weights = cython.declare(cython.double[64])
        total: cython.double = 0
        while rest:
            symbol, rest = lowest_bit(rest), rest & rest - 1
            weights[symbol] = self.messages(place)[symbol]
            weights[symbol] *= 1 if mate == place else self.messages(mate)[symbol]
            total += weights[symbol]
        chances, least = [], total * exp(least)
        while shared:
            symbol, shared = lowest_bit(shared), shared & shared - 1
            if weights[symbol] >= least:
                chances.append((log(weights[symbol] / total), symbol))
        return chances

    def signature(self) -> int:
        """Return a hash that is equal for nodes whose open slots have the same symbols decided."""
        index: cython.int
        total: uint64_t = 0
        for index in range(self.network.slot_count):
            total += self.factors[index].signature
        return total

    def signature_at(self, place: cython.int) -> int:
        """Return the signature of just the slots that meet in one place."""
        slot_of = self.network.slot_of
        own: uint64_t = self.factors[slot_of[place]].signature
        return own + self.factors[slot_of[self.network.mate[place]]].signature

    def rows(self) -> list[int]:
        """Return each slot's row, once no place is open."""
        return [self.factors[index].first_row for index in range(self.network.slot_count)]

    def symbols(self, place: cython.int) -> uint64_t:
        index: cython.int = self.network.slot_of[place]
        return self.factors[index].symbols[place - self.network.slots[index].first]

    def messages(self, place: cython.int) -> cython.p_float:
        index: cython.int = self.network.slot_of[place]
        column: cython.int = place - self.network.slots[index].first
        return self.factors[index].messages + column * self.network.alphabet
