"""Belief propagation for one slot: from what its mates wish to what it wishes in turn.

A slot's *outlook* is its rows and, for each place, its *wishes*: how much it would like each symbol
there, were it not for the mate. They add up to 1. A row's *belief* is its prior times what the
mates wish. An outlook stands in for its slot as exp(`scale`) times the product of its wishes.

Its *reluctance* is low if the slot is worth deciding soon. Its *signature* is a hash of the slot
and its decided symbols, or 0 once all are decided. It never changes, so many drafts can hold it.
"""

import cython
from cython.cimports.crossword_cp.native._network import Network, Slot, Table
from cython.cimports.crossword_cp.native._outlooks import Outlook
from cython.cimports.crossword_cp.native.kernels import (
    add_beliefs,
    bit,
    bit_count,
    has_several,
    lowest_bit,
    multiply_wishes,
    scrambled,
)
from cython.cimports.libc.math import exp, fabs, log
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset

# A large slot drops a symbol whose chance is under this part of the cut, and never weighs its rows.
SYMBOL_CUT = cython.declare(cython.double, 0.04)
# No wish is zero, so that it can be divided out again.
LEAST_WISH = cython.declare(cython.double, 1e-12)
# A slot is worth deciding if its rows have little entropy, and far less than its places together.
ROW_ENTROPY_WEIGHT = cython.declare(cython.double, 0.25)
PLACE_ENTROPY_WEIGHT = cython.declare(cython.double, 0.1)


class Weigher:
    """Works on one slot at a time: `listen`, then `weigh`, then `conclude`."""

    def __init__(self, network: Network, priors: list[bytearray]) -> None:
        """Take a float for each row of each table."""
        self.network, self.priors = network, priors
        self.work = self.bytes_held = 0
        pointer_size = cython.sizeof(cython.p_float)
        self.prior = cython.cast(cython.pp_float, network.allocate(len(priors), pointer_size))
        longest = widest = 0
        for index, buffer in enumerate(priors):
            self.prior[index] = cython.cast(cython.p_float, cython.cast(cython.p_char, buffer))
            longest = max(longest, network.tables[index].size)
            widest = max(widest, network.tables[index].width)
        self.rows = cython.cast(cython.pointer[int32_t], network.allocate(longest + 2, 4))
        self.open = cython.cast(cython.pointer[int32_t], network.allocate(widest, 4))
        self.allowed = cython.cast(cython.pointer[uint64_t], network.allocate(widest + 8, 8))
        self.bits = cython.cast(cython.pointer[uint64_t], network.allocate(longest // 64 + 1, 8))
        self.beliefs = cython.cast(cython.p_double, network.allocate(longest, 8))
        self.heard = cython.cast(cython.p_double, network.allocate(64 * widest, 8))
        self.totals = cython.cast(cython.p_double, network.allocate(64 * widest, 8))
        self.shift = cython.cast(cython.p_double, network.allocate(widest, 8))
        self.certainty = cython.cast(cython.p_double, network.allocate(widest, 8))

    def first_outlook(self, index: cython.int) -> cython.pointer[Outlook]:
        """The rows that the network has, and no preference among their symbols."""
        column: cython.int
        symbol: cython.int
        slot: cython.pointer[Slot] = self.network.slots + index
        self.count = self.network.copy_rows(index, self.rows)
        outlook: cython.pointer[Outlook] = self.store(slot.table)
        outlook.scale, outlook.reluctance, outlook.signature = 0, 1, 0
        for column in range(slot.table.width):
            outlook.symbols[column] = self.network.symbols[slot.first + column]
            wishes: cython.p_float = outlook.wishes + column * self.network.alphabet
            for symbol in range(self.network.alphabet):
                wishes[symbol] = 1.0 / bit_count(outlook.symbols[column])
        return outlook

    def listen(
        self,
        index: cython.int,
        outlooks: cython.pointer[cython.pointer[Outlook]],
        cut: cython.double,
    ) -> cython.bint:
        """Set what is `allowed` and `heard` in each column; false if a mate leaves nothing.

        What is heard is scaled so that the slot's present wishes, weighed by it, add up to 1.
        """
        column: cython.int
        symbol: cython.int
        alphabet: cython.int = self.network.alphabet
        slot: cython.pointer[Slot] = self.network.slots + index
        own: cython.pointer[Outlook] = outlooks[index]
        least: cython.double = SYMBOL_CUT * cut if own.count > slot.table.list_limit else 0
        for column in range(slot.table.width):
            self.allowed[column] = own.symbols[column]
            if not has_several(own.symbols[column]):
                continue
            mate: cython.int = self.network.mate[slot.first + column]
            other: cython.int = self.network.slot_of[mate]
            mates_column: cython.int = mate - self.network.slots[other].first
            mine: cython.p_float = own.wishes + column * alphabet
            theirs: cython.p_float = outlooks[other].wishes + mates_column * alphabet
            heard: cython.p_double = self.heard + 64 * column
            shared: uint64_t = own.symbols[column] & outlooks[other].symbols[mates_column]
            if not shared:
                return False
            agreement: cython.double = 0
            rest: uint64_t = shared
            while rest:
                symbol, rest = lowest_bit(rest), rest & rest - 1
                heard[symbol] = 1 if mate == slot.first + column else theirs[symbol]
                agreement += heard[symbol] * mine[symbol]
            likely: uint64_t = 0
            agreement = 1 / agreement
            while shared:
                symbol, shared = lowest_bit(shared), shared & shared - 1
                heard[symbol] *= agreement
                likely |= cython.cast(uint64_t, heard[symbol] * mine[symbol] >= least) << symbol
            self.allowed[column] = likely
        return True

    def weigh(
        self, index: cython.int, old: cython.pointer[Outlook], cut: cython.double
    ) -> cython.bint:
        """Keep the allowed rows whose belief is at least `cut` times the mean; false if none."""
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
                common *= self.heard[64 * column + lowest_bit(self.allowed[column])]
        self.work += 150 + (self.count + 8) * (self.open_count + 2) // 2
        total: cython.double = multiply_wishes(
            self.beliefs,
            self.rows,
            self.count,
            table.symbols,
            table.stride,
            self.open,
            self.open_count,
            self.heard,
            self.prior[table - self.network.tables],
            common,
        )
        # The bounds keep the squares finite and above zero, however wide the slot is.
        if not 1e-100 < total < 1e100:
            return False
        least: cython.double = max(cut * total / self.count, 1e-140)
        kept: cython.int = 0
        for at in range(self.count):
            belief: cython.double = self.beliefs[at]
            self.rows[kept], self.beliefs[kept] = self.rows[at], belief
            kept += belief >= least
        self.count = kept
        return kept > 0

    def gather(self, table: cython.pointer[Table], old: cython.pointer[Outlook]) -> cython.void:
        """List the allowed rows."""
        column: cython.int
        if old.count <= table.list_limit:
            memset(self.allowed + table.width, 255, 56)  # the seven spare columns of `sift_rows`
            self.count = self.network.kernels.sift_rows(
                self.rows,
                self.network.found,
                cython.cast(cython.pointer[int32_t], old.rows),
                old.count,
                self.allowed,
                table.symbols,
                table.stride,
                table.width,
                self.network.alphabet,
            )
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

    def conclude(self, index: cython.int, old: cython.pointer[Outlook]) -> cython.pointer[Outlook]:
        """The new outlook. Also sets `total`, and each column's `certainty` and `shift`."""
        at: cython.int
        column: cython.int
        symbol: cython.int
        alphabet: cython.int = self.network.alphabet
        table: cython.pointer[Table] = self.network.slots[index].table
        new: cython.pointer[Outlook] = self.store(table)
        add_beliefs(
            self.totals,
            self.beliefs,
            self.rows,
            self.count,
            table.symbols,
            table.stride,
            self.open,
            self.open_count,
        )
        total: cython.double = 0
        squares: cython.double = 0
        for at in range(self.count):
            total += self.beliefs[at]
            squares += self.beliefs[at] * self.beliefs[at]
        row: cython.pointer[cython.const[uint8_t]] = (
            table.symbols + cython.cast(int64_t, new.first_row) * table.stride
        )
        scale: cython.double = total
        certainties: cython.double = 1
        signature: uint64_t = scrambled(index + 1)
        for column in range(table.width):
            wishes: cython.p_float = new.wishes + column * alphabet
            heard: cython.p_double = self.heard + 64 * column
            chances: cython.p_double = self.totals + 64 * column
            found: uint64_t = 0
            rest: uint64_t = self.allowed[column] if has_several(self.allowed[column]) else 0
            before: cython.p_float = old.wishes + column * alphabet
            wished: cython.double = 0
            certainty: cython.double = 0
            overlap: cython.double = 0
            while rest:
                symbol, rest = lowest_bit(rest), rest & rest - 1
                chance: cython.double = chances[symbol] / total
                found |= cython.cast(uint64_t, chance > 0) << symbol
                certainty += chance * chance
                overlap += min(chance, heard[symbol] * before[symbol])
                chances[symbol] = chance / heard[symbol]
                wished += chances[symbol]
            if not has_several(found):
                new.symbols[column], wishes[row[column]] = bit(row[column]), 1
                signature = scrambled(signature + 64 * column + row[column])
                if has_several(old.symbols[column]):
                    scale /= heard[row[column]]
                continue
            new.symbols[column] = found
            scale *= wished
            certainties *= certainty
            self.certainty[column], self.shift[column] = certainty, 2 * fabs(1 - overlap)
            while found:
                symbol, found = lowest_bit(found), found & found - 1
                wishes[symbol] = chances[symbol] / wished + LEAST_WISH
        self.total, new.scale = total, log(scale)
        new.reluctance = exp(
            ROW_ENTROPY_WEIGHT * log(total * total / squares)
            + PLACE_ENTROPY_WEIGHT * log(certainties + 1e-100)
        )
        new.signature = signature if self.count > 1 else 0
        return new

    def store(self, table: cython.pointer[Table]) -> cython.pointer[Outlook]:
        """An outlook with the listed rows, as bits if they are many, and room for the rest."""
        at: cython.int
        dense: cython.bint = self.count > table.list_limit
        words: int64_t = table.width + (table.blocks if dense else self.count // 2 + 1)
        size: int64_t = cython.sizeof(Outlook) + 8 * words + 4 * table.width * self.network.alphabet
        outlook = cython.cast(cython.pointer[Outlook], malloc(size))
        if not outlook:
            raise MemoryError
        self.bytes_held += size
        outlook.holders, outlook.size = 1, size
        outlook.count, outlook.first_row = self.count, self.rows[0]
        outlook.symbols = cython.cast(cython.pointer[uint64_t], outlook + 1)
        outlook.rows = outlook.symbols + table.width
        outlook.wishes = cython.cast(cython.p_float, outlook.symbols + words)
        if not dense:
            memcpy(outlook.rows, self.rows, 4 * self.count)
            return outlook
        memset(outlook.rows, 0, 8 * table.blocks)
        for at in range(self.count):
            outlook.rows[self.rows[at] >> 6] |= bit(self.rows[at] & 63)
        return outlook

    def release(self, outlook: cython.pointer[Outlook]) -> cython.void:
        outlook.holders -= 1
        if not outlook.holders:
            self.bytes_held -= outlook.size
            free(outlook)
