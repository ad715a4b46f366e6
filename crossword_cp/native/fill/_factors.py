"""Sum-product belief propagation for one slot, which is a factor over its places.

A *factor state* is a slot's rows and, for each place, its *message*: the chance of each symbol
there, were it not for the mate. A row's *belief* is its prior times the mates' messages. The state
stands in for its slot as exp(`scale`) times the product of its own messages.

Its `branching_cost` is low if the slot is worth deciding soon. Its `signature` is a hash of the
slot and its decided symbols, or 0 once all are decided. A state never changes, so many nodes can
hold it.
"""

from typing import Any

import cython
from cython.cimports.crossword_cp.native.fill._factors import Factor
from cython.cimports.crossword_cp.native.fill._network import Network, Slot, Table
from cython.cimports.crossword_cp.native.fill.kernels import (
    SPARE_ROWS,
    add_beliefs,
    bit,
    bit_count,
    blocks_for,
    has_several,
    lowest_bit,
    multiply_messages,
    scrambled,
)
from cython.cimports.libc.math import exp, fabs, log
from cython.cimports.libc.stdint import int32_t, int64_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset

# No message is zero, so that it can be divided out again.
LEAST_MESSAGE = cython.declare(cython.double, 1e-12)


class BeliefPropagator:
    """Works on one slot at a time: `receive`, then `weigh`, then `conclude`."""

    def __init__(self, network: Network, settings: Any) -> None:
        """The network's weights are the rows' priors, and the settings are `BeliefSettings`."""
        self.symbol_threshold = settings.symbol_threshold
        self.row_entropy_weight = settings.row_entropy_weight
        self.place_entropy_weight = settings.place_entropy_weight
        self.residual_per_row = settings.residual_per_row
        self.rows_of_overhead = settings.rows_of_overhead
        self.eager_revisions = settings.eager_revisions
        self.network = network
        self.work = self.bytes_held = 0
        longest = widest = 0
        for index in range(network.slot_count):
            longest = max(longest, network.slots[index].table.size)
            widest = max(widest, network.slots[index].table.width)
        self.rows = cython.cast(cython.pointer[int32_t], network.allocate(longest + SPARE_ROWS, 4))
        self.open = cython.cast(cython.pointer[int32_t], network.allocate(widest, 4))
        self.allowed = network.allowed
        self.bits = cython.cast(cython.pointer[uint64_t], network.allocate(blocks_for(longest), 8))
        self.beliefs = cython.cast(cython.p_double, network.allocate(longest, 8))
        self.incoming = cython.cast(cython.p_double, network.allocate(64 * widest, 8))
        self.totals = cython.cast(cython.p_double, network.allocate(64 * widest, 8))
        self.shift = cython.cast(cython.p_double, network.allocate(widest, 8))
        self.certainty = cython.cast(cython.p_double, network.allocate(widest, 8))

    def first_factor(self, index: cython.int) -> cython.pointer[Factor]:
        """Make a state with the network's rows, and no preference among their symbols."""
        column: cython.int
        symbol: cython.int
        slot: cython.pointer[Slot] = self.network.slots + index
        self.count = self.network.copy_rows(index, self.rows)
        factor: cython.pointer[Factor] = self.store(slot.table)
        factor.scale, factor.branching_cost, factor.signature = 0, 1, 0
        for column in range(slot.table.width):
            factor.symbols[column] = self.network.symbols[slot.first + column]
            messages: cython.p_float = factor.messages + column * self.network.alphabet
            for symbol in range(self.network.alphabet):
                messages[symbol] = 1.0 / bit_count(factor.symbols[column])
        return factor

    def receive(
        self,
        index: cython.int,
        factors: cython.pointer[cython.pointer[Factor]],
        threshold: cython.double,
    ) -> cython.bint:
        """Set what is `allowed` and `incoming` in each column; false if a mate leaves nothing.

        Incoming messages are scaled so that the slot's own, weighed by them, add up to 1.
        """
        column: cython.int
        symbol: cython.int
        alphabet: cython.int = self.network.alphabet
        slot: cython.pointer[Slot] = self.network.slots + index
        own: cython.pointer[Factor] = factors[index]
        least: cython.double = (
            self.symbol_threshold * threshold if own.count > slot.table.list_limit else 0
        )
        for column in range(slot.table.width):
            self.allowed[column] = own.symbols[column]
            if not has_several(own.symbols[column]):
                continue
            mate: cython.int = self.network.mate[slot.first + column]
            other: cython.int = self.network.slot_of[mate]
            mates_column: cython.int = mate - self.network.slots[other].first
            mine: cython.p_float = own.messages + column * alphabet
            theirs: cython.p_float = factors[other].messages + mates_column * alphabet
            incoming: cython.p_double = self.incoming + 64 * column
            shared: uint64_t = own.symbols[column] & factors[other].symbols[mates_column]
            if not shared:
                return False
            agreement: cython.double = 0
            rest: uint64_t = shared
            while rest:
                symbol, rest = lowest_bit(rest), rest & rest - 1
                incoming[symbol] = 1 if mate == slot.first + column else theirs[symbol]
                agreement += incoming[symbol] * mine[symbol]
            likely: uint64_t = 0
            agreement = 1 / agreement
            while shared:
                symbol, shared = lowest_bit(shared), shared & shared - 1
                incoming[symbol] *= agreement
                likely |= cython.cast(uint64_t, incoming[symbol] * mine[symbol] >= least) << symbol
            self.allowed[column] = likely
        return True

    def weigh(
        self, index: cython.int, old: cython.pointer[Factor], threshold: cython.double
    ) -> cython.bint:
        """Keep the allowed rows whose belief reaches `threshold` times the mean; false if none."""
        at: cython.int
        column: cython.int
        table: cython.pointer[Table] = self.network.slots[index].table
        self.gather(table, old)
        common: cython.double = 1
        self.open_count = 0
        for column in range(table.width):
            if has_several(self.allowed[column]):
                self.open[self.open_count] = column
                self.open_count += 1
                memset(self.totals + 64 * column, 0, 8 * self.network.alphabet)
            elif has_several(old.symbols[column]):
                common *= self.incoming[64 * column + lowest_bit(self.allowed[column])]
        self.work += 150 + (self.count + 8) * (self.open_count + 2) // 2
        total: cython.double = multiply_messages(
            self.beliefs,
            self.rows,
            self.count,
            table.symbols,
            table.stride,
            self.open,
            self.open_count,
            self.incoming,
            table.weight,
            common,
        )
        # The bounds keep the squares finite and above zero, however wide the slot is.
        if not 1e-100 < total < 1e100:
            return False
        least: cython.double = max(threshold * total / self.count, 1e-140)
        kept: cython.int = 0
        for at in range(self.count):
            belief: cython.double = self.beliefs[at]
            self.rows[kept], self.beliefs[kept] = self.rows[at], belief
            kept += belief >= least
        self.count = kept
        return kept > 0

    def gather(self, table: cython.pointer[Table], old: cython.pointer[Factor]) -> cython.void:
        """List the allowed rows."""
        column: cython.int
        if old.count <= table.list_limit:
            rows = cython.cast(cython.pointer[int32_t], old.rows)
            self.count = self.network.sift(table, rows, old.count, self.rows)
            self.work += old.count
            return
        live: cython.pointer[uint64_t] = old.rows
        for column in range(table.width):
            kept: uint64_t = self.allowed[column]
            if kept != old.symbols[column]:
                self.network.select(table, column, old.symbols[column], kept, live, self.bits)
                live = self.bits
                self.work += table.blocks
        self.count = self.network.kernels.list_bits(self.rows, live, table.blocks)
        self.work += table.blocks

    def conclude(self, index: cython.int, old: cython.pointer[Factor]) -> cython.pointer[Factor]:
        """Make the new state, and set `total` and each column's `certainty` and `shift`."""
        column: cython.int
        symbol: cython.int
        alphabet: cython.int = self.network.alphabet
        table: cython.pointer[Table] = self.network.slots[index].table
        new: cython.pointer[Factor] = self.store(table)
        squares = cython.declare(cython.double, 0)
        total: cython.double = add_beliefs(
            cython.address(squares),
            self.totals,
            self.beliefs,
            self.rows,
            self.count,
            table.symbols,
            table.stride,
            self.open,
            self.open_count,
        )
        row: cython.p_const_uchar = (
            table.symbols + cython.cast(int64_t, new.first_row) * table.stride
        )
        scale: cython.double = total
        per_total: cython.double = 1 / total
        certainties: cython.double = 1
        signature: uint64_t = scrambled(index + 1)
        for column in range(table.width):
            messages: cython.p_float = new.messages + column * alphabet
            incoming: cython.p_double = self.incoming + 64 * column
            chances: cython.p_double = self.totals + 64 * column
            found: uint64_t = 0
            rest: uint64_t = self.allowed[column] if has_several(self.allowed[column]) else 0
            before: cython.p_float = old.messages + column * alphabet
            message_total: cython.double = 0
            certainty: cython.double = 0
            overlap: cython.double = 0
            while rest:
                symbol, rest = lowest_bit(rest), rest & rest - 1
                chance: cython.double = chances[symbol] * per_total
                found |= cython.cast(uint64_t, chance > 0) << symbol
                certainty += chance * chance
                overlap += min(chance, incoming[symbol] * before[symbol])
                chances[symbol] = chance / incoming[symbol]
                message_total += chances[symbol]
            if not has_several(found):
                new.symbols[column], messages[row[column]] = bit(row[column]), 1
                signature = scrambled(signature + 64 * column + row[column])
                if has_several(old.symbols[column]):
                    scale /= incoming[row[column]]
                continue
            new.symbols[column] = found
            scale *= message_total
            certainties *= certainty
            self.certainty[column], self.shift[column] = certainty, 2 * fabs(1 - overlap)
            per_message: cython.double = 1 / message_total
            while found:
                symbol, found = lowest_bit(found), found & found - 1
                messages[symbol] = chances[symbol] * per_message + LEAST_MESSAGE
        self.total, new.scale = total, log(scale)
        new.branching_cost = exp(
            self.row_entropy_weight * log(total * total / squares)
            + self.place_entropy_weight * log(certainties + 1e-100)
        )
        new.signature = signature if self.count > 1 else 0
        return new

    def store(self, table: cython.pointer[Table]) -> cython.pointer[Factor]:
        """Allocate a state and copy the listed rows to it, as bits if they are many."""
        at: cython.int
        dense: cython.bint = self.count > table.list_limit
        words: int64_t = table.width + (table.blocks if dense else self.count // 2 + 1)
        size: int64_t = cython.sizeof(Factor) + 8 * words + 4 * table.width * self.network.alphabet
        factor = cython.cast(cython.pointer[Factor], malloc(size))
        if not factor:
            raise MemoryError
        self.bytes_held += size
        factor.holders, factor.size = 1, size
        factor.count, factor.first_row = self.count, self.rows[0]
        factor.symbols = cython.cast(cython.pointer[uint64_t], factor + 1)
        factor.rows = factor.symbols + table.width
        factor.messages = cython.cast(cython.p_float, factor.symbols + words)
        if not dense:
            memcpy(factor.rows, self.rows, 4 * self.count)
            return factor
        memset(factor.rows, 0, 8 * table.blocks)
        # The rows ascend, so a block is gathered in a register and never read back.
        block: cython.int = -1
        bits: uint64_t = 0
        for at in range(self.count):
            row: cython.int = self.rows[at]
            bits = (bits & -cython.cast(uint64_t, row >> 6 == block)) | bit(row & 63)
            block = row >> 6
            factor.rows[block] = bits
        return factor

    def release(self, factor: cython.pointer[Factor]) -> cython.void:
        factor.holders -= 1
        if not factor.holders:
            self.bytes_held -= factor.size
            free(factor)
