"""Max-sum propagation (MPLP) over slots whose rows have whole values, with undo.

Each column of a slot is a *place*, which must hold the same letter as its *mate*. A place sends
its mate a *message* for each letter. Two things always hold of the live rows and letters:

- a row's value, less the messages that its slot sends for its letters, is at most the slot's `top`;
- the two messages for a letter in a cell add up to at most 0.

So no solution is worth more than `bound`, the sum of the tops. All of it is exact, in integers.

See Globerson and Jaakkola, "Fixing Max-Product: Convergent Message Passing Algorithms for MAP
LP-Relaxations" (NIPS 2007).
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.bytearray import PyByteArray_AS_STRING
from cython.cimports.crossword_cp.native.fill._max_sum import (
    Mark,
    Slot,
    keep_worthy,
    max_marginals,
)
from cython.cimports.crossword_cp.native.fill.kernels import has_several, lowest_bit
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint64_t
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy

# The message for a letter that is lost: no value makes up for it, and a row's sum cannot overflow.
LOST = cython.declare(int64_t, -(2**52))
# A saved slot is its index, the previous save, its count, rows and top, then letters and messages.
SAVE_HEADER = cython.declare(cython.int, 5)
# Looking for words that other slots hold pays only in a slot that is nearly decided.
NEARLY_DECIDED = cython.declare(cython.int, 6)


class MaxSum:
    def __init__(
        self,
        slots: Sequence[tuple[Any, Any, Any, int]],
        mates: Sequence[int],
        alphabet: int,
        least_gain: float,
    ) -> None:
        """A slot is three arrays, none empty, and a group. The arrays give each row's letters
        (bytes, under 64), value (64 bits, at most 0) and word (32 bits). Slots of one group, unless
        it is negative, take different words.
        """
        self.buffers: list[object] = [slots]
        self.slot_count, self.place_count, self.least_gain = len(slots), len(mates), least_gain
        self.slots = cython.cast(
            cython.pointer[Slot], self.allocate(len(slots), cython.sizeof(Slot))
        )
        self.marks = cython.cast(
            cython.pointer[Mark], self.allocate(len(mates) + len(slots) + 2, cython.sizeof(Mark))
        )
        self.mate = cython.cast(cython.pointer[int32_t], self.allocate(len(mates), 4))
        self.slot_of = cython.cast(cython.pointer[int32_t], self.allocate(len(mates), 4))
        self.columns = cython.cast(cython.pointer[int32_t], self.allocate(len(mates), 4))
        self.letters = cython.cast(cython.pointer[uint64_t], self.allocate(len(mates), 8))
        # A place's messages are kept with its mate, which reads them.
        self.messages = cython.cast(cython.pointer[int64_t], self.allocate(len(mates), 8 * 64))
        self.most = cython.cast(cython.pointer[int64_t], self.allocate(len(mates), 8 * 64))
        longest = max([len(each[1]) for each in slots])
        self.sums = cython.cast(cython.pointer[int64_t], self.allocate(longest, 8))
        self.last_save = -1
        self.level = self.round = self.bound = self.target = self.failed = 0
        self.work = self.used = self.capacity = 0
        self.arena = cython.NULL
        row: cython.int
        first = 0
        for index, (letters, values, words, group) in enumerate(slots):
            slot: cython.pointer[Slot] = self.slots + cython.cast(cython.int, index)
            address: cython.size_t = letters.ctypes.data
            slot.letters = cython.cast(cython.pointer[uint8_t], address)
            address = values.ctypes.data
            slot.values = cython.cast(cython.pointer[int64_t], address)
            address = words.ctypes.data
            slot.words = cython.cast(cython.pointer[int32_t], address)
            slot.count, slot.width = letters.shape
            slot.first, slot.group = first, group
            slot.live = self.claim(slot.count // 2 + 1)
            for row in range(slot.count):
                self.rows_of(index)[row] = row
            for place in range(first, first + slot.width):
                self.slot_of[place], self.mate[place] = index, mates[place]
                self.letters[place] = (1 << alphabet) - 1
            first += slot.width

    def __dealloc__(self) -> None:
        free(self.arena)

    def allocate(self, count: cython.size_t, size: cython.size_t) -> cython.p_void:
        self.buffers.append(bytearray(count * size))
        return PyByteArray_AS_STRING(self.buffers[len(self.buffers) - 1])

    def claim(self, size: int64_t) -> int64_t:
        """Return the offset of `size` new words of the arena, which may move."""
        self.used += size
        if self.used > self.capacity:
            grown: cython.p_void = realloc(self.arena, 16 * self.used)
            if not grown:
                with cython.gil:
                    raise MemoryError
            self.arena, self.capacity = cython.cast(cython.pointer[int64_t], grown), 2 * self.used
        return self.used - size

    def rows_of(self, index: cython.int) -> cython.pointer[int32_t]:
        return cython.cast(cython.pointer[int32_t], self.arena + self.slots[index].live)

    def descend(self) -> cython.void:
        self.level += 1
        mark: cython.pointer[Mark] = self.marks + self.level
        mark.used, mark.last_save, mark.bound = self.used, self.last_save, self.bound

    def return_to(self, level: cython.int) -> cython.void:
        column: cython.int
        if level >= self.level:
            return
        mark: cython.pointer[Mark] = self.marks + level + 1
        while self.last_save != mark.last_save:
            saved: cython.pointer[int64_t] = self.arena + self.last_save
            slot: cython.pointer[Slot] = self.slots + saved[0]
            self.last_save, slot.count, slot.live, slot.top = saved[1], saved[2], saved[3], saved[4]
            saved += SAVE_HEADER
            for column in range(slot.width):
                place: cython.int = slot.first + column
                rest: uint64_t = saved[0]
                self.letters[place] = rest
                saved += 1
                while rest:
                    self.messages[64 * self.mate[place] + lowest_bit(rest)] = saved[0]
                    saved += 1
                    rest &= rest - 1
        self.used, self.bound, self.level = mark.used, mark.bound, level

    def make_writable(self, index: cython.int) -> int64_t:
        """Give a slot room of its own on this level, and return where its rows still are."""
        column: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        rows: int64_t = slot.live
        if rows >= self.marks[self.level].used:
            return rows
        start: int64_t = self.claim(SAVE_HEADER + 65 * slot.width + slot.count // 2 + 1)
        saved: cython.pointer[int64_t] = self.arena + start
        saved[0], saved[1], saved[2], saved[3] = index, self.last_save, slot.count, rows
        saved[4] = slot.top
        saved += SAVE_HEADER
        for column in range(slot.width):
            place: cython.int = slot.first + column
            rest: uint64_t = self.letters[place]
            saved[0] = rest
            saved += 1
            while rest:
                saved[0] = self.messages[64 * self.mate[place] + lowest_bit(rest)]
                saved += 1
                rest &= rest - 1
        self.last_save, slot.live = start, saved - self.arena
        self.used = slot.live + slot.count // 2 + 1
        return rows

    def forbid_letters(self, place: cython.int, letters: uint64_t) -> cython.int:
        """Take letters from a cell. Its two slots drop their rows when they are next revised."""
        side: cython.int
        for side in range(2):
            sender: cython.int = self.mate[place] if side else place
            index: cython.int = self.slot_of[sender]
            source: int64_t = self.make_writable(index)
            if source != self.slots[index].live:
                memcpy(self.rows_of(index), self.arena + source, 4 * self.slots[index].count)
            self.slots[index].is_stale = True
            rest: uint64_t = self.letters[sender] & letters
            while rest:
                self.messages[64 * self.mate[sender] + lowest_bit(rest)] = LOST
                rest &= rest - 1
        return 0

    def sift_word(self, index: cython.int, word: cython.int, is_kept: cython.bint) -> cython.int:
        """Leave a slot only that word, or only the others."""
        at: cython.int
        source: int64_t = self.make_writable(index)
        slot: cython.pointer[Slot] = self.slots + index
        rows: cython.pointer[int32_t] = cython.cast(cython.pointer[int32_t], self.arena + source)
        kept: cython.int = 0
        for at in range(slot.count):
            self.rows_of(index)[kept] = rows[at]
            kept += (slot.words[rows[at]] == word) == is_kept
        self.work += slot.count
        slot.count, slot.is_stale = kept, True
        return 0

    def propagate(self) -> cython.int:
        """Revise stale slots in rounds, fewest rows first, while the bound falls fast enough.

        0 means that no solution reaches the target.
        """
        index: cython.int
        while self.bound >= self.target:
            before: int64_t = self.bound
            self.round += 1
            while True:
                best: cython.int = -1
                for index in range(self.slot_count):
                    slot: cython.pointer[Slot] = self.slots + index
                    is_due: cython.bint = slot.is_stale and slot.round < self.round
                    if is_due and (best < 0 or slot.count < self.slots[best].count):
                        best = index
                self.work += self.slot_count
                if best < 0:
                    break
                if not self.revise(best):
                    self.failed = best
                    return 0
            if before - self.bound <= self.least_gain * (self.bound - self.target):
                return 1
        return 0

    def drop_taken_words(self, index: cython.int) -> cython.int:
        other: cython.int
        at: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        for other in range(self.slot_count):
            holder: cython.pointer[Slot] = self.slots + other
            if holder.count == 1 and holder.group == slot.group and other != index:
                word: cython.int = holder.words[self.rows_of(other)[0]]
                for at in range(slot.count):
                    if slot.words[self.rows_of(index)[at]] == word:
                        self.sift_word(index, word, False)
                        break
        return 0

    def revise(self, index: cython.int) -> cython.int:
        """Drop the rows that would keep the bound under the target, and send new messages."""
        column: cython.int
        at: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        if slot.count <= NEARLY_DECIDED and slot.group >= 0:
            self.drop_taken_words(index)
        slot.is_stale, slot.round = False, self.round
        source: int64_t = self.make_writable(index)
        incoming: cython.pointer[int64_t] = self.messages + 64 * slot.first
        # A column in which every row has the same letter adds the same to each.
        common: int64_t = 0
        varied: cython.int = 0
        undecided: cython.int = 0
        for column in range(slot.width):
            place: cython.int = slot.first + column
            rest: uint64_t = self.letters[place]
            undecided += has_several(rest & self.letters[self.mate[place]])
            if has_several(rest):
                self.columns[varied] = column
                while rest:
                    self.most[64 * varied + lowest_bit(rest)] = LOST
                    rest &= rest - 1
                varied += 1
            else:
                common += incoming[64 * column + lowest_bit(rest)]
        rows: cython.pointer[int32_t] = self.rows_of(index)
        others: int64_t = self.bound - slot.top
        self.work += 20 + slot.count * (1 + varied) // 4
        slot.count = keep_worthy(
            rows,
            self.sums,
            cython.cast(cython.pointer[int32_t], self.arena + source),
            slot.count,
            slot.values,
            slot.letters,
            slot.width,
            self.columns,
            varied,
            incoming,
            self.target - others - common,
        )
        if not slot.count:
            return 0
        self.work += slot.count * (1 + varied) // 4 + 8 * varied
        top: int64_t = max_marginals(
            self.most, self.sums, rows, slot.count, slot.letters, slot.width, self.columns, varied
        )
        slot.top = top + common
        self.bound = others + slot.top
        at = 0
        for column in range(slot.width):
            place = slot.first + column
            if at < varied and self.columns[at] == column:
                self.send(place, self.most + 64 * at, top, 1.0 / max(undecided, 1))
                at += 1
            else:
                self.most[64 * varied + lowest_bit(self.letters[place])] = top
                self.send(place, self.most + 64 * varied, top, 0)
        return 1

    def send(
        self, place: cython.int, most: cython.pointer[int64_t], top: int64_t, share: cython.double
    ) -> cython.void:
        """Charge each letter of a cell a share of what the best row with it falls short."""
        incoming: cython.pointer[int64_t] = self.messages + 64 * place
        outgoing: cython.pointer[int64_t] = self.messages + 64 * self.mate[place]
        rest: uint64_t = self.letters[place]
        lost: uint64_t = 0
        changed: int64_t = 0
        while rest:
            letter: cython.int = lowest_bit(rest)
            rest &= rest - 1
            is_lost: cython.bint = most[letter] == LOST
            # Rounding towards zero keeps the shares within the shortfall.
            charge: int64_t = cython.cast(int64_t, (most[letter] - top) * share)
            message: int64_t = LOST if is_lost else charge - incoming[letter]
            changed |= message ^ outgoing[letter]
            outgoing[letter] = message
            lost |= cython.cast(uint64_t, is_lost) << letter
        self.letters[place] ^= lost
        self.slots[self.slot_of[self.mate[place]]].is_stale |= changed != 0
