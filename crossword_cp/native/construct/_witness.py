# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""A *witness* is a fill that shows that a plan can be filled. It is repaired after each move.

A slot is *intact* while its old word still fits, and *broken* once it does not. The search gives a
word only to broken slots, and ends when none is left, so it stays near the move. It keeps arc
consistency, but tries few words and gives up early: a failed repair proves nothing.

Slots, cells and places are those of the forecast. Words are numbered through all lengths.
"""

from array import array
from collections.abc import Sequence
from typing import Any

from crossword_cp.native.construct._forecast import Forecast
from crossword_cp.native.construct._mass import WordMass

INTACT, BROKEN, DONE = range(3)
NO_WORD = -1
MOST_NODES, MOST_WORDS_TRIED, MOST_ROWS_SCANNED = 170, 6, 300_000
FEW_WORDS = 30
"""An intact slot with more words than this seldom rules a letter out, so it is not revised."""
WEAK = -0.09
"""A word of less value than this is worth trying to replace."""
GREED = 5.0
"""How much a word's lack of value counts against it when a slot's words are ranked."""
ODDS_OF_STAYING = 6.0
"""How strongly a new word is drawn to a letter that leaves a crossing slot intact."""


class Witness:
    def __init__(
        self,
        forecast: Forecast,
        words: Any,
        letters: Sequence[int],
        taken: frozenset[str],
        price_of_a_root: float,
    ) -> None:
        """`words` is a `NumberedWords`. A word pays if its root is `taken`, or is another's too."""
        self.price_of_a_root = price_of_a_root
        self.forecast, self.letters, self.size = forecast, array("h", letters), len(letters)
        self.messages = self.forecast.messages
        self.offsets, self.values = words.offsets, words.values
        self.roots_of, self.taken, self.value = words.roots_of, taken, -1e30
        """The first repair that succeeds gives the fill its value."""
        self.is_barred, span = bytearray(len(self.values)), len(self.offsets)
        """The words that have been found to share a root. No repair tries them again."""
        places = 2 * self.size
        self.old_words = array("i", [NO_WORD]) * places
        self.slots, self.slot_count = array("i", [0]) * places, 0
        """The slots that need a word."""
        # All that backtracking restores is in one array: each cell's possible letters as bits, and
        # then each slot's status, its number of words, and its word or the best that it has left.
        self.statuses, self.counts, self.words = places, 2 * places, 3 * places
        self.state, self.trail = array("Q", [0]) * (4 * places), array("Q", [0]) * places
        self.rows, self.first_rows = array("i", [0]) * places, array("i", [0]) * places
        """Each slot's rows lie together in `rows`, with those that it has left at the front."""
        self.failures, self.queue = array("i", [0]) * places, array("i", [0]) * places
        self.is_queued = bytearray(places)
        self.cells, self.columns = array("i", [0]) * span, array("i", [0]) * span
        self.masks, self.supports = array("Q", [0]) * span, array("Q", [0]) * span
        self.odds = array("d", [0]) * (span * self.messages.alphabet)
        self.trailed = self.rows_used = self.queued = self.nodes = self.salt = 0
        self.shunned, self.least = NO_WORD, 0.0
        self.work = self.last_work = 0
        """The rows that repairs have scanned, and the number at which this repair gives up."""

    def enter(self, slot: int, word: int) -> None:
        """Take note of one entry of the first fill. A slot with no such note is broken."""
        self.old_words[slot] = word

    def repair(self, most_loss: float, shunned_slot: int) -> bool:
        """Make the fill fit the plan, for at most this loss of value. If it fails, nothing changes.

        The word in `shunned_slot` must go, unless that is -1.
        """
        self.trailed, self.rows_used, self.last_work = 0, 0, self.work + MOST_ROWS_SCANNED
        self.nodes, self.least, self.salt = MOST_NODES, self.value - most_loss, self.salt + 1 & 63
        self.shunned = self.old_word(shunned_slot) if shunned_slot >= 0 else NO_WORD
        self.find_the_broken()
        if not (self.propagate() and self.search()):
            return False
        value = self.most_value() - self.price_of_a_root * self.shared_roots()
        if value >= self.least:
            self.value = value
            self.adopt()
        return value >= self.least

    def is_weak(self, slot: int) -> bool:
        word = self.old_word(slot)
        return word != NO_WORD and (self.values[word] < WEAK or self.is_barred[word] > 0)

    def mass_of(self, slot: int) -> WordMass:
        return self.messages.masses[self.forecast.lengths[slot] - 1]

    def old_word(self, slot: int) -> int:
        """The fill's word in a slot, if it has the slot's length and the plan's letters."""
        word, length = self.old_words[slot], self.forecast.lengths[slot]
        if not self.offsets[length] <= word < self.offsets[length + 1]:
            return NO_WORD
        for at in range(length):
            cell = self.forecast.cell_at(slot) + at * self.forecast.step_at(slot)
            if 0 <= self.forecast.letters[cell] != self.letters[cell]:
                return NO_WORD
        return word

    def find_the_broken(self) -> None:
        forecast, self.slot_count = self.forecast, 0
        for slot in range(2 * self.size):
            if forecast.is_settled[slot] or not forecast.lengths[slot]:
                continue
            self.slots[self.slot_count], self.first_rows[slot], self.failures[slot] = slot, -1, 0
            self.slot_count += 1
            word = self.old_word(slot)
            self.state[self.counts + slot] = int(self.messages.numbers[forecast.records[slot] + 1])
            self.state[self.words + slot] = max(word, 0)
            self.state[self.statuses + slot] = INTACT
            if word == NO_WORD or word == self.shunned:
                self.state[self.statuses + slot] = BROKEN
                self.enqueue(slot)
        forecast.list_open_cells()
        for crossing in range(forecast.crossings):
            cell = forecast.crossed[crossing]
            self.state[cell] = self.letters_possible(cell)
            if not self.has_its_old_letter(cell):
                self.disturb(cell)
                self.disturb(self.size + cell)

    def letters_possible(self, cell: int) -> int:
        """Give a bit for each letter that both slots through an open cell have a word for."""
        mask, bit = 0, 1
        for letter in range(self.messages.alphabet):
            both = self.forecast.weight(cell, letter) * self.forecast.weight(
                self.size + cell, letter
            )
            mask |= bit * (both > 0) << letter
        return mask

    def has_its_old_letter(self, cell: int) -> bool:
        return self.letters[cell] >= 0 and self.state[cell] >> self.letters[cell] & 1 == 1

    def check(self, slot: int, cell: int) -> None:
        if self.state[self.statuses + slot] == INTACT and not self.has_its_old_letter(cell):
            self.change(self.statuses + slot, BROKEN)

    def disturb(self, place: int) -> None:
        """The cell at this place has lost letters, so revise its slot, which may now be broken."""
        slot = self.forecast.slot_at[place]
        self.check(slot, self.forecast.cell_at(place))
        status, count = self.state[self.statuses + slot], self.state[self.counts + slot]
        if status == BROKEN or (status == INTACT and count <= FEW_WORDS):
            self.enqueue(slot)

    def enqueue(self, slot: int) -> None:
        if not self.is_queued[slot]:
            self.is_queued[slot], self.queue[self.queued] = True, slot
            self.queued += 1

    def propagate(self) -> bool:
        """Revise slots until none changes, fewest words first. It fails if one has no word left."""
        is_alive = True
        while self.queued:
            first = 0
            for at in range(1, self.queued):
                count = self.state[self.counts + self.queue[at]]
                if count < self.state[self.counts + self.queue[first]]:
                    first = at
            slot = self.queue[first]
            self.queued -= 1
            self.queue[first], self.is_queued[slot] = self.queue[self.queued], False
            is_alive = is_alive and self.revise(slot)
        return is_alive

    def revise(self, slot: int) -> bool:
        """Drop a slot's words that no longer fit, and its cells' letters that no word then has."""
        mass, opened = self.mass_of(slot), self.list_open_cells(slot)
        if self.first_rows[slot] < 0:
            self.list_rows(slot)
        first = self.first_rows[slot]
        end = first + self.state[self.counts + slot]
        self.work += end - first
        for each in range(opened):
            end = self.sift(mass, first, end, self.columns[each], self.masks[each])
        if end == first:
            self.failures[slot] += 1
            return False
        best, bit = mass.size, 1
        for at in range(first, end):
            best = min(best, self.rows[at])
        for each in range(opened):
            support, column = 0, self.columns[each]
            for at in range(first, end):
                support |= bit << mass.letters[column + self.rows[at]]
            self.supports[each] = support
        self.change(self.counts + slot, end - first)
        self.narrow(slot, opened)
        if self.state[self.statuses + slot] == BROKEN:
            self.change(self.words + slot, self.offsets[mass.length] + best)
        return True

    def sift(self, mass: WordMass, first: int, end: int, column: int, mask: int) -> int:
        """Bring the rows that have one of some letters in a column to the front; give their end."""
        kept = first
        for at in range(first, end):
            row = self.rows[at]
            self.rows[at], self.rows[kept] = self.rows[kept], row
            kept += mask >> mass.letters[column + row] & 1
        return kept

    def list_open_cells(self, slot: int) -> int:
        """Note each open cell of a slot, its mask and its column's start in the mass's letters."""
        opened, size = 0, self.mass_of(slot).size
        for column in range(self.forecast.lengths[slot]):
            cell = self.forecast.cell_at(slot) + column * self.forecast.step_at(slot)
            self.messages.pattern[column] = self.forecast.letters[cell]
            if self.forecast.letters[cell] < 0:
                self.cells[opened], self.columns[opened] = cell, column * size
                self.masks[opened] = self.state[cell]
                opened += 1
        return opened

    def list_rows(self, slot: int) -> None:
        """Find the rows that match the slot whose open cells were listed last."""
        mass = self.mass_of(slot)
        count = mass.find(self.messages.pattern)
        while self.rows_used + count > len(self.rows):
            self.rows = array("i", bytes(self.rows) * 2)
        self.first_rows[slot] = self.rows_used
        for at in range(count):
            self.rows[self.rows_used] = mass.found[at]
            word = self.offsets[mass.length] + mass.found[at]
            self.rows_used += word != self.shunned and not self.is_barred[word]
        self.state[self.counts + slot] = self.rows_used - self.first_rows[slot]

    def narrow(self, slot: int, opened: int) -> None:
        """Leave each listed cell of a slot only the letters in `supports`."""
        crossing = self.size if slot < self.size else 0
        for each in range(opened):
            cell = self.cells[each]
            if self.supports[each] != self.masks[each]:
                self.change(cell, self.supports[each])
                self.disturb(crossing + cell)
                self.check(slot, cell)

    def search(self) -> bool:
        slot = self.hardest_broken_slot()
        if self.most_value() < self.least:
            return False
        if slot < 0:
            return True
        for _try in range(MOST_WORDS_TRIED):
            row = self.take_the_likeliest(slot)
            while row >= 0 and self.is_in_use(self.offsets[self.forecast.lengths[slot]] + row):
                self.work += self.state[self.counts + slot]
                row = self.take_the_likeliest(slot) if self.work <= self.last_work else -1
            self.nodes, mark = self.nodes - 1, self.trailed
            if row < 0 or self.nodes < 0 or self.work > self.last_work:
                return False
            self.assign(slot, row)
            if self.propagate() and self.search():
                return True
            while self.trailed > mark:
                self.trailed -= 2
                self.state[self.trail[self.trailed]] = self.trail[self.trailed + 1]
        self.failures[slot] += 1
        return False

    def hardest_broken_slot(self) -> int:
        """The one with the fewest words for its failures so far, or -1."""
        hardest, least = -1, 1e30
        for at in range(self.slot_count):
            slot = self.slots[at]
            if self.state[self.statuses + slot] == BROKEN:
                ease = self.state[self.counts + slot] / (1.0 + self.failures[slot])
                if ease < least:
                    hardest, least = slot, ease
        return hardest

    def most_value(self) -> float:
        total = 0.0
        for at in range(self.slot_count):
            total += self.values[self.state[self.words + self.slots[at]]]
        return total

    def take_the_likeliest(self, slot: int) -> int:
        """Take from a slot the row that best suits its crossing slots, or give -1."""
        mass, opened = self.mass_of(slot), self.list_open_cells(slot)
        self.weigh_letters(slot, opened)
        first, count = self.first_rows[slot], self.state[self.counts + slot]
        best, most = -1, 0.0
        for at in range(first, first + count):
            row = self.rows[at]
            # The noise lets a repair that has failed go another way the next time.
            weight = mass.weights[row] * (64 + ((row + 1) * self.salt & 63))
            weight /= 1 - GREED * self.values[self.offsets[mass.length] + row]
            for each in range(opened):
                weight *= self.odds[each * mass.alphabet + mass.letters[self.columns[each] + row]]
            if weight > most:
                best, most = at, weight
        if best < 0:
            return -1
        row, last = self.rows[best], first + count - 1
        self.rows[best], self.rows[last] = self.rows[last], row
        self.change(self.counts + slot, count - 1)
        return row

    def weigh_letters(self, slot: int, opened: int) -> None:
        """Write in `odds` what the crossing slots think of each letter in the listed cells."""
        crossing = self.size if slot < self.size else 0
        for each in range(opened):
            place, start = crossing + self.cells[each], each * self.messages.alphabet
            for letter in range(self.messages.alphabet):
                self.odds[start + letter] = self.forecast.weight(place, letter)
            if self.state[self.statuses + self.forecast.slot_at[place]] == INTACT:
                self.odds[start + self.letters[self.cells[each]]] = ODDS_OF_STAYING

    def is_in_use(self, word: int) -> bool:
        for at in range(self.slot_count):
            slot = self.slots[at]
            if self.state[self.words + slot] == word and self.state[self.statuses + slot] != BROKEN:
                return True
        return False

    def shared_roots(self) -> int:
        """Count a repaired fill's words with a used root. That is too slow to ask at each node."""
        seen, count = set(self.taken), 0
        for at in range(self.slot_count):
            word = self.state[self.words + self.slots[at]]
            roots = self.roots_of(word)
            if not seen.isdisjoint(roots):
                self.is_barred[word], count = True, count + 1
            seen.update(roots)
        return count

    def assign(self, slot: int, row: int) -> None:
        mass, opened, bit = self.mass_of(slot), self.list_open_cells(slot), 1
        self.change(self.statuses + slot, DONE)
        self.change(self.words + slot, self.offsets[mass.length] + row)
        for each in range(opened):
            self.supports[each] = bit << mass.letters[self.columns[each] + row]
        self.narrow(slot, opened)

    def change(self, at: int, value: int) -> None:
        if self.trailed == len(self.trail):
            self.trail = array("Q", bytes(self.trail) * 2)
        self.trail[self.trailed], self.trail[self.trailed + 1] = at, self.state[at]
        self.state[at], self.trailed = value, self.trailed + 2

    def adopt(self) -> None:
        forecast = self.forecast
        for cell in range(self.size):
            self.letters[cell] = forecast.letters[cell]
            self.old_words[cell] = self.old_words[self.size + cell] = NO_WORD
        for at in range(self.slot_count):
            slot = self.slots[at]
            mass, word = self.mass_of(slot), self.state[self.words + slot]
            row, self.old_words[slot] = word - self.offsets[mass.length], word
            for column in range(mass.length):
                cell = forecast.cell_at(slot) + column * forecast.step_at(slot)
                self.letters[cell] = mass.letters[column * mass.size + row]
