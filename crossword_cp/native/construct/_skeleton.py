# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""The preferred words that a plan has laid in a grid. Cells and places are as in `_forecast`."""

from array import array
from collections.abc import Sequence
from math import log

from crossword_cp.native.construct._forecast import Forecast

WORTH_OF_LOG_MASS = 0.5
"""About what a unit of level is worth, in the values of words."""


class Skeleton:
    """Every change since `commit` can be undone."""

    def __init__(self, forecast: Forecast, words: list[list[int]], values: Sequence[float]) -> None:
        """It writes its words into the forecast's letters, and settles their slots."""
        self.forecast = forecast
        self.white, self.letters = self.forecast.white, self.forecast.letters
        self.stride, self.size = self.forecast.stride, self.forecast.size
        self.is_settled = self.forecast.is_settled
        self.typed, self.is_given = array("i", self.letters), bytearray(self.is_settled)
        self.count, self.values, self.value = len(words), values, 0.0
        self.lengths, self.longest = array("i", map(len, words)), max(map(len, words), default=0)
        self.spellings = array("i", [0]) * (self.count * self.longest)
        for word in range(self.count):
            for at in range(self.lengths[word]):
                self.spellings[word * self.longest + at] = words[word][at]
        self.places, self.owners = array("i", [-1]) * self.count, array("i", [-1]) * (2 * self.size)
        self.journal, self.changes = array("i", [0]) * (4 * self.size + 4), 0
        """Pairs of a word that has moved and the place that it had, or -1."""
        self.stamps, self.stamp = array("i", [0]) * self.size, 0
        """Each cell bears the `stamp` of the last time that a word came or went there."""
        self.promise = 0.0

    def fits(self, word: int, place: int) -> bool:
        """Whether a slot of the word's length starts at this place."""
        cell, step = place % self.size, self.forecast.step_at(place)
        for at in range(self.lengths[word]):
            if not self.white[cell + at * step]:
                return False
        return not (self.white[cell - step] or self.white[cell + self.lengths[word] * step])

    def lay(self, word: int, place: int) -> bool:
        """Lay a word in a slot, and lift those in its way. It fails on a typed letter."""
        if self.is_given[place]:
            return False
        self.lift(word)
        self.lift(self.owners[place])
        step, crossing = self.forecast.step_at(place), self.size if place < self.size else 0
        for at in range(self.lengths[word]):
            cell, letter = place % self.size + at * step, self.spellings[word * self.longest + at]
            if 0 <= self.typed[cell] != letter:
                return False
            if self.letters[cell] != letter:
                self.lift(self.owners[crossing + cell])
        self.note(word)
        self.move(word, place)
        return True

    def lift(self, word: int) -> None:
        if word >= 0 and self.places[word] >= 0:
            self.note(word)
            self.move(word, -1)

    def lift_the_broken(self) -> None:
        for word in range(self.count):
            if self.places[word] >= 0 and not self.fits(word, self.places[word]):
                self.lift(word)

    def commit(self) -> None:
        self.changes = 0

    def undo(self) -> None:
        while self.changes:
            self.changes -= 2
            self.move(self.journal[self.changes], self.journal[self.changes + 1])

    def note(self, word: int) -> None:
        self.journal[self.changes], self.journal[self.changes + 1] = word, self.places[word]
        self.changes += 2

    def move(self, word: int, target: int) -> None:
        """Write a lifted word in at a place, or erase a laid one if that is -1."""
        is_laid = target >= 0
        place = target if is_laid else self.places[word]
        step, crossing = self.forecast.step_at(place), self.size if place < self.size else 0
        for at in range(self.lengths[word]):
            cell = place % self.size + at * step
            self.owners[place + at * step], self.stamps[cell] = word if is_laid else -1, self.stamp
            if is_laid:
                self.letters[cell] = self.spellings[word * self.longest + at]
            elif self.owners[crossing + cell] < 0:
                self.letters[cell] = self.typed[cell]
        self.places[word], self.is_settled[place] = target, is_laid
        self.value += self.values[word] if is_laid else -self.values[word]

    def likeliest(self, slot: int) -> int:
        """Give the lifted word that best suits the crossings of a slot of the forecast, or -1.

        `promise` is then a guess at what laying it there would gain.
        """
        forecast, best, most = self.forecast, -1, 0.0
        place, length = forecast.starts[slot], forecast.lengths[slot]
        crossing = self.size if place < self.size else 0
        for word in range(self.count):
            if self.lengths[word] != length or self.places[word] >= 0 or self.has_left(word, place):
                continue
            chance = 1.0
            for at in range(length):
                cell = place % self.size + at * forecast.step_at(place)
                letter = self.spellings[word * self.longest + at]
                if self.letters[cell] < 0:
                    chance *= forecast.weight(crossing + cell, letter) * forecast.ease_of(letter)
                else:
                    chance *= self.letters[cell] == letter
                if not chance:
                    break
            if chance > most:
                best, most = word, chance
        if best >= 0:
            loss = forecast.log_mass_of(slot) - log(most)
            self.promise = self.values[best] - WORTH_OF_LOG_MASS * loss
        return best

    def has_left(self, word: int, place: int) -> bool:
        """Whether a word has been lifted from a place since `commit`."""
        for at in range(0, self.changes, 2):
            if self.journal[at] == word and self.journal[at + 1] == place:
                return True
        return False
