"""Follow the steps of a proof, and confirm each by arc consistency. It makes no choices.

A cell has a set of letters, as bits, and a slot has a list of words. A word is dropped when a cell
lacks its letter or another slot has no other word. A letter is dropped when a slot has no word with
it. Dropped words are swapped to the end of the list, so restoring its length brings them back.
"""

from typing import Any

import cython
from cython.cimports.cpython.bytearray import PyByteArray_AS_STRING
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t
from cython.cimports.libc.string import memcmp, memcpy, memset

DEAD_END = cython.declare(cython.int, 0)
FILL = cython.declare(cython.int, 1)
FIRST_LETTER = cython.declare(cython.int, 2)
ONE = cython.declare(uint64_t, 1)

Slot = cython.struct(
    width=cython.int,
    cells=cython.p_int,
    text=cython.p_uchar,
    words=cython.p_int,  # where each word starts in the text
    is_distinct=cython.bint,
    is_stale=cython.bint,
    changed=uint64_t,  # the columns whose cells have lost letters
)
Case = cython.struct(cell=cython.int, letter=uint64_t, was_consistent=cython.bint)


class Flaw(Exception):
    """The proof does not hold. The arguments are the step's offset, and what is wrong with it."""


@cython.final
@cython.cclass
class Replay:
    buffers: list[object]
    slots: cython.pointer[Slot]
    slot_count: cython.int
    cell_count: cython.int
    open_count: cython.int
    places: cython.p_int  # for each cell, two places, each 64 * slot + column, or -1
    cell_at: cython.p_int  # by 256 * row + column: the number of an open cell, or -1
    letters: cython.pointer[uint64_t]
    lengths: cython.pointer[uint64_t]  # they follow the letters, so that one copy saves both

    def __init__(self, open_cells: list[Any], cell_count: int, slots: list[Any]) -> None:
        """The first cells are the open ones, each given as a row and a column.

        A slot is its cells' numbers, its words run together as bytes below 64, the number of
        those words, and whether they may not repeat.
        """
        self.buffers = []
        self.slot_count, self.cell_count, self.open_count = len(slots), cell_count, len(open_cells)
        self.slots = cython.cast(
            cython.pointer[Slot], self.allocate(len(slots) * cython.sizeof(Slot), 0)
        )
        self.places = cython.cast(cython.p_int, self.allocate(8 * cell_count, 255))
        self.cell_at = cython.cast(cython.p_int, self.allocate(4 * 256 * 256, 255))
        self.letters = cython.cast(
            cython.pointer[uint64_t], self.allocate(8 * (cell_count + len(slots)), 255)
        )
        self.lengths = self.letters + self.cell_count
        for cell, (row, column) in enumerate(open_cells):
            self.cell_at[256 * row + column] = cell
        for index, (cells, text, length, is_distinct) in enumerate(slots):
            self.add_slot(index, cells, text, length)
            self.slots[index].is_distinct = is_distinct

    @cython.cfunc
    def allocate(self, size: cython.size_t, byte: cython.int) -> cython.p_void:
        self.buffers.append(bytearray(size + 1))
        return memset(PyByteArray_AS_STRING(self.buffers[len(self.buffers) - 1]), byte, size)

    @cython.cfunc
    def add_slot(
        self, index: cython.int, cells: list[int], text: bytes, length: cython.int
    ) -> cython.int:
        at: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        slot.width, slot.is_stale = len(cells), True
        self.buffers.append(text)
        slot.text = text
        slot.words = cython.cast(cython.p_int, self.allocate(4 * length, 0))
        for at in range(length):
            slot.words[at] = at * slot.width
        self.lengths[index] = length
        slot.cells = cython.cast(cython.p_int, self.allocate(4 * slot.width, 0))
        for at in range(slot.width):
            slot.cells[at] = cells[at]
            side: cython.int = self.places[2 * slot.cells[at]] >= 0
            self.places[2 * slot.cells[at] + side] = 64 * index + at
        return 0

    def count_fills(self, proof: bytes, at: int64_t) -> int:
        """Follow the steps from this offset to the end, and return the number of fills in them."""
        steps: cython.p_uchar = proof
        end: int64_t = len(proof)
        state: cython.size_t = 8 * (self.cell_count + self.slot_count)
        saved = cython.cast(cython.p_uchar, self.allocate(state * self.open_count, 0))
        cases = cython.cast(
            cython.pointer[Case], self.allocate(cython.sizeof(Case) * self.open_count, 0)
        )
        depth: cython.int = 0
        fills: int64_t = 0
        is_consistent: cython.bint = self.propagate()
        while at < end:
            PyErr_CheckSignals()
            kind: uint8_t = steps[at]
            if kind >= FIRST_LETTER:
                if at + 3 > end:
                    break
                cell: cython.int = self.cell_at[256 * steps[at + 1] + steps[at + 2]]
                if cell < 0 or kind >= FIRST_LETTER + 64 or depth == self.open_count:
                    raise Flaw(at, "it supposes something other than a letter in an empty cell")
                letter: uint64_t = ONE << (kind - FIRST_LETTER)
                cases[depth] = Case(cell, letter, is_consistent)
                memcpy(saved + depth * state, self.letters, state)
                depth, at = depth + 1, at + 3
                is_consistent = is_consistent and self.allow(cell, letter)
                continue
            if kind == DEAD_END and is_consistent:
                raise Flaw(at, "it claims a dead end where every slot still has a word")
            if kind == FILL and not (is_consistent and self.is_filled()):
                raise Flaw(at, "it claims a fill where the letters do not make one")
            fills, at = fills + (kind == FILL), at + 1
            if depth == 0:
                if at < end:
                    raise Flaw(at, "it goes on after its last step")
                return fills
            depth -= 1
            memcpy(self.letters, saved + depth * state, state)
            is_consistent = cases[depth].was_consistent and self.allow(
                cases[depth].cell, ~cases[depth].letter
            )
        raise Flaw(at, "it is cut short")

    @cython.cfunc
    def is_filled(self) -> cython.bint:
        cell: cython.int
        several: uint64_t = 0
        for cell in range(self.open_count):
            several |= self.letters[cell] & (self.letters[cell] - 1)
        return several == 0

    @cython.cfunc
    def allow(self, cell: cython.int, letters: uint64_t) -> cython.bint:
        self.narrow(cell, letters, -1)
        return self.propagate()

    @cython.cfunc
    @cython.exceptval(check=False)
    def narrow(self, cell: cython.int, letters: uint64_t, source: cython.int) -> cython.void:
        """Keep only these letters in a cell, and mark its slots stale, other than the source."""
        side: cython.int
        if self.letters[cell] & ~letters:
            self.letters[cell] &= letters
            for side in range(2):
                place: cython.int = self.places[2 * cell + side]
                if place >= 0 and place // 64 != source:
                    self.slots[place // 64].is_stale = True
                    self.slots[place // 64].changed |= ONE << (place % 64)

    @cython.cfunc
    def propagate(self) -> cython.bint:
        """Revise the stale slots, shortest list first. Return whether every slot has a word."""
        index: cython.int
        while True:
            best: cython.int = -1
            for index in range(self.slot_count):
                is_shorter: cython.bint = best < 0 or self.lengths[index] < self.lengths[best]
                if self.slots[index].is_stale and is_shorter:
                    best = index
            if best < 0:
                return True
            self.drop_words(best)
            if self.lengths[best] == 0:
                for index in range(self.slot_count):
                    self.slots[index].is_stale, self.slots[index].changed = False, 0
                return False
            self.drop_letters(best)
            if self.lengths[best] == 1 and self.slots[best].is_distinct:
                self.drop_repeats(best)

    @cython.cfunc
    @cython.exceptval(check=False)
    def drop_words(self, index: cython.int) -> cython.void:
        column: cython.int
        at: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        words: cython.p_int = slot.words
        for column in range(slot.width):
            if slot.changed >> column & 1:
                letters: uint64_t = self.letters[slot.cells[column]]
                text: cython.p_uchar = slot.text + column
                kept: cython.int = 0
                # Every word is swapped, since a branch here could not be predicted.
                for at in range(cython.cast(cython.int, self.lengths[index])):
                    word: cython.int = words[at]
                    words[at] = words[kept]
                    words[kept] = word
                    kept += letters >> text[word] & 1
                self.lengths[index] = kept
        slot.is_stale, slot.changed = False, 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def drop_letters(self, index: cython.int) -> cython.void:
        column: cython.int
        at: cython.int
        slot: cython.pointer[Slot] = self.slots + index
        for column in range(slot.width):
            letters: uint64_t = self.letters[slot.cells[column]]
            found: uint64_t = 0
            for at in range(cython.cast(cython.int, self.lengths[index])):
                found |= ONE << slot.text[slot.words[at] + column]
                if found == letters:
                    break
            self.narrow(slot.cells[column], found, index)

    @cython.cfunc
    @cython.exceptval(check=False)
    def drop_repeats(self, holder: cython.int) -> cython.void:
        """Take a slot's only word out of the others' lists."""
        index: cython.int
        at: cython.int
        width: cython.int = self.slots[holder].width
        word: cython.p_uchar = self.slots[holder].text + self.slots[holder].words[0]
        for index in range(self.slot_count):
            slot: cython.pointer[Slot] = self.slots + index
            if index == holder or slot.width != width or not slot.is_distinct:
                continue
            fits: uint64_t = 1
            for at in range(width):
                fits &= self.letters[slot.cells[at]] >> word[at]
            last: cython.int = self.lengths[index] - 1
            for at in range(last + 1 if fits else 0):
                if memcmp(slot.text + slot.words[at], word, width) == 0:
                    slot.words[at], slot.words[last] = slot.words[last], slot.words[at]
                    self.lengths[index], slot.is_stale = last, True
                    break
