# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""The preferred words that a plan has laid in a grid. Cells and places are as in `_forecast`."""

import math
from array import array
from bisect import bisect_left
from collections.abc import Sequence

from crossword_cp.native.construct._arena import Arena
from crossword_cp.native.construct._forecast import Forecast

SLOTS_THAT_SHARE_A_LOSS = 3.5
"""About how many slots bear what a new word takes from the level of one that it crosses."""


class Skeleton:
    def __init__(
        self, forecast: Forecast, arena: Arena, words: list[list[int]], values: Sequence[float]
    ) -> None:
        """It writes its words, which come shortest first, into the forecast's letters."""
        self.forecast = forecast
        self.size = self.forecast.size
        self.letters, self.is_settled = self.forecast.letters, self.forecast.is_settled
        self.typed, self.is_given = array("i", self.letters), bytearray(self.is_settled)
        self.count, self.values, lengths = len(words), values, list(map(len, words))
        self.lengths, self.longest = array("i", lengths), max(lengths, default=0)
        self.first_words = array("i", [bisect_left(lengths, n) for n in range(self.size)])
        """The first word that has at least each length."""
        self.spellings = array("i", [0]) * (self.count * self.longest)
        for word in range(self.count):
            for at in range(self.lengths[word]):
                self.spellings[word * self.longest + at] = words[word][at]
        self.owners = arena.array("i", [-1, -1] * self.size)
        """The word that is laid in each slot, or -1."""
        self.slots, self.total = arena.array("h", [-1] * self.count), arena.array("d", [0])
        """The slot of each word, or -1; and the value of those that are laid."""
        self.promise = 0.0

    def word_through(self, place: int) -> int:
        if self.letters[self.forecast.cell_at(place)] < 0:
            return -1
        return self.owners[self.forecast.slot_at[place]]

    def lay(self, word: int, slot: int) -> bool:
        """Lay a word in a slot, and lift those in its way. It fails on a typed letter."""
        if self.is_given[slot] or self.forecast.lengths[slot] != self.lengths[word]:
            return False
        self.lift(word)
        self.lift(self.owners[slot])
        start, step = self.forecast.cell_at(slot), self.forecast.step_at(slot)
        for at in range(self.lengths[word]):
            cell, letter = start + at * step, self.spellings[word * self.longest + at]
            if self.typed[cell] >= 0 and self.typed[cell] != letter:
                return False
            if self.letters[cell] != letter:
                crossing = self.forecast.crossing(slot + at * step)
                self.lift(self.word_through(crossing))
                self.letters[cell] = letter
                self.forecast.make_stale(self.forecast.slot_at[crossing])
        self.owners[slot], self.slots[word], self.is_settled[slot] = word, slot, True
        self.total[0] += self.values[word]
        self.forecast.make_stale(slot)
        return True

    def lift(self, word: int) -> None:
        """Take a word out of the grid, if it is there. The word -1 never is."""
        if word < 0 or self.slots[word] < 0:
            return
        slot = self.slots[word]
        start, step = self.forecast.cell_at(slot), self.forecast.step_at(slot)
        for at in range(self.lengths[word]):
            crossing = self.forecast.slot_at[self.forecast.crossing(slot + at * step)]
            if self.owners[crossing] < 0 and self.typed[start + at * step] < 0:
                self.letters[start + at * step] = -1
                self.forecast.make_stale(crossing)
        self.owners[slot], self.slots[word], self.is_settled[slot] = -1, -1, False
        self.total[0] -= self.values[word]
        self.forecast.make_stale(slot)

    def lift_round(self, cell: int) -> None:
        """Lift the words whose slots a cell's change of colour breaks, before it is recoloured."""
        for near in range(-1, 2):
            self.lift(self.word_through(cell + near))
            self.lift(self.word_through(self.size + cell + near * self.forecast.stride))

    def likeliest(self, slot: int, shunned: int) -> int:
        """Give the lifted word that best suits a slot's crossings, or -1. It is not `shunned`.

        `promise` is then a guess at what laying it there would gain.
        """
        length, best, most = self.forecast.lengths[slot], -1, 0.0
        start, step = self.forecast.cell_at(slot), self.forecast.step_at(slot)
        crossing = self.forecast.crossing(slot)
        for word in range(self.first_words[length], self.first_words[length + 1]):
            if self.slots[word] >= 0 or word == shunned:
                continue
            chance = 1.0
            for at in range(length):
                letter = self.spellings[word * self.longest + at]
                if self.letters[start + at * step] < 0:
                    chance *= self.forecast.weight(crossing + at * step, letter)
                elif self.letters[start + at * step] != letter:
                    chance = 0
                    break
            if chance > most:
                best, most = word, chance
        if best >= 0:
            self.promise = self.values[best] + self.forecast.prices[slot] - self.harm(slot, most)
        return best

    def harm(self, slot: int, chance: float) -> float:
        """Guess what the slots that cross one would lack, if they gave its word this chance."""
        start, step = self.forecast.cell_at(slot), self.forecast.step_at(slot)
        opened, levels, change = 0, 0.0, math.log(chance)
        for at in range(self.forecast.lengths[slot]):
            if self.letters[start + at * step] < 0:
                crossing = self.forecast.crossing(slot + at * step)
                levels += self.forecast.levels[self.forecast.slot_at[crossing]]
                change -= self.forecast.share_at(crossing)
                opened += 1
        if not opened:
            return 0
        level, bearers = levels / opened, opened * SLOTS_THAT_SHARE_A_LOSS
        lower = self.forecast.price_of(level + change / bearers)
        return bearers * (lower - self.forecast.price_of(level))
