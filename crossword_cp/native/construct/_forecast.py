# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""Forecast, without any search, how badly a grid with some letters in it will fill.

It is one round of belief propagation. A slot's *level* is the log of its mass, plus half of the log
of how well its letters agree with each crossing slot's. The levels add up to an estimate of the log
of the number of fills. But room in one corner is no help in another, so a slot may share its level
only through its open cells, and only so much through each. What is then lacking is the *shortfall*.

Cells are numbered as in `_lines`. A *place* is a cell's number, plus `size` if it is read Down.
"""

from array import array
from collections.abc import MutableSequence, Sequence
from math import log
from random import Random
from typing import Any

from crossword_cp.native.construct._mass import WordMass

DEAD, NEUTRAL, HOPELESS = -1, 0, 1e9
BUCKETS, MOST_NUMBERS = 1 << 20, 1 << 24
HEAD, ROUNDS_OF_SHARING = 2, 4


class Messages:
    """A cache of what the words that match a pattern say of its open cells.

    A pattern's record in `numbers` is its log mass and its number of words, and then a weight for
    each letter in each open cell. The record `NEUTRAL` has one cell, with the letters' ease.
    """

    def __init__(self, masses: list[WordMass | None], ease: Sequence[float]) -> None:
        """`masses` has the words of each length, up to that of the longest line."""
        self.masses, self.alphabet, random = masses, len(ease), Random(0)
        salts = range(len(masses) * (self.alphabet + 1))
        self.salts = array("Q", [random.getrandbits(64) for _ in salts])
        self.pattern = array("i", [0]) * len(masses)
        self.numbers = array("f", [0, 0, *ease])
        self.forget()

    def forget(self) -> None:
        self.keys, self.records = array("Q", [0]) * BUCKETS, array("i", [0]) * BUCKETS
        self.count, self.used = 0, HEAD + self.alphabet

    def is_full(self) -> bool:
        return self.count > BUCKETS // 2 or self.used > MOST_NUMBERS

    def record(self, key: int, length: int) -> int:
        """Find or make the record of `pattern`, which has this hash. It may be `DEAD`."""
        bucket = key & BUCKETS - 1
        while self.keys[bucket] and self.keys[bucket] != key:
            bucket = bucket + 1 & BUCKETS - 1
        if not self.keys[bucket]:
            self.keys[bucket], self.records[bucket] = key, self.new_record(length)
            self.count += 1
        return self.records[bucket]

    def new_record(self, length: int) -> int:
        mass, record = self.masses[length], self.used
        if mass is None:
            return DEAD
        while record + HEAD + length * self.alphabet > len(self.numbers):
            self.numbers = array("f", bytes(self.numbers) * 2)
        written = mass.spread(self.pattern, self.numbers, record)
        self.used += written
        return record if written else DEAD

    def agreement(self, one: int, other: int) -> float:
        """The log of how well two slots' weights for one cell agree. It is 0 on average."""
        total = 1e-6
        for letter in range(self.alphabet):
            total += self.numbers[one + letter] * self.numbers[other + letter]
        return log(total)


class Forecast:
    def __init__(
        self,
        messages: Messages,
        white: bytearray,
        stride: int,
        letters: MutableSequence[int],
        is_settled: bytearray,
        settings: Any,
    ) -> None:
        """An open cell's letter is -1. A slot that starts at a settled place needs no word."""
        self.messages, self.white, self.stride, self.size = messages, white, stride, len(white)
        self.letters, self.is_settled = letters, is_settled
        self.most_shared, self.safe_level = settings.most_shared, settings.safe_level
        self.easing, self.price = settings.easing, settings.price_of_a_shortfall
        self.price_of_a_forced_word = settings.price_of_a_forced_word
        self.slots = self.crossings = 0
        places = 2 * self.size
        self.starts, self.lengths = array("i", [0]) * places, array("i", [0]) * places
        self.open_cells, self.levels = array("i", [0]) * places, array("d", [0]) * places
        self.records = array("i", [0]) * places
        self.slot_at, self.weights_at = array("i", [0]) * places, array("i", [0]) * places
        self.compared, self.agreements = array("i", [-1]) * places, array("d", [0]) * self.size
        """The weights that were last compared in each cell, and the result. Few change at once."""
        self.crossed, self.flows = array("i", [0]) * self.size, array("d", [0]) * self.size

    def shortfall(self) -> float:
        """Give the price of all that the slots lack, or `HOPELESS` if one has no word."""
        if self.messages.is_full():
            self.messages.forget()
            self.compared = array("i", [-1]) * (2 * self.size)
        if not self.find_slots():
            return HOPELESS
        self.compare_crossings()
        self.share_levels()
        total = 0.0
        for slot in range(self.slots):
            lack = self.safe_level - self.levels[slot]
            if not self.open_cells[slot]:
                total -= self.price_of_a_forced_word * self.levels[slot]
            elif lack > self.easing:
                total += self.price * (lack - self.easing / 2)
            elif lack > 0:
                total += self.price * lack * lack / (2 * self.easing)
        return total

    def step_at(self, place: int) -> int:
        return 1 if place < self.size else self.stride

    def mass_of(self, slot: int) -> WordMass:
        """The words of a slot's length. This and the next few tell of the last `shortfall`."""
        mass = self.messages.masses[self.lengths[slot]]
        assert mass is not None
        return mass

    def ease_of(self, letter: int) -> float:
        return self.messages.numbers[NEUTRAL + HEAD + letter]

    def log_mass_of(self, slot: int) -> float:
        return self.messages.numbers[self.records[slot]]

    def count_of(self, slot: int) -> int:
        return int(self.messages.numbers[self.records[slot] + 1])

    def weight(self, place: int, letter: int) -> float:
        """What the slot through an open cell, in the direction of `place`, thinks of a letter."""
        return self.messages.numbers[self.weights_at[place] + letter]

    def letters_possible(self, cell: int) -> int:
        """Give a bit for each letter that both slots through an open cell have a word for."""
        mask, bit = 0, 1
        for letter in range(self.messages.alphabet):
            if self.weight(cell, letter) > 0 and self.weight(self.size + cell, letter) > 0:
                mask |= bit << letter
        return mask

    def find_slots(self) -> bool:
        self.slots = 0
        for way in range(2):
            step, offset = self.stride if way else 1, way * self.size
            for cell in range(self.stride, self.size - self.stride):
                if self.white[cell] > self.white[cell - step] and not self.add(cell, step, offset):
                    return False
        return True

    def add(self, start: int, step: int, offset: int) -> bool:
        """Add the slot that starts at a cell, and say whether any word fits it."""
        messages, slot, length, key = self.messages, self.slots, 0, 0
        while self.white[start + length * step]:
            letter = messages.pattern[length] = self.letters[start + length * step]
            key ^= messages.salts[length * (messages.alphabet + 1) + letter + 1]
            length += 1
        record = NEUTRAL if self.is_settled[offset + start] else messages.record(key, length)
        if record == DEAD:
            return False
        self.starts[slot], self.lengths[slot] = offset + start, length
        self.records[slot], self.levels[slot], opened = record, messages.numbers[record], 0
        for at in range(length):
            if messages.pattern[at] < 0:
                place = offset + start + at * step
                skipped = 0 if record == NEUTRAL else opened * messages.alphabet
                self.slot_at[place], self.weights_at[place] = slot, record + HEAD + skipped
                opened += 1
        self.open_cells[slot] = opened
        self.slots += 1
        return True

    def compare_crossings(self) -> None:
        self.crossings = 0
        for cell in range(self.stride, self.size - self.stride):
            if not self.white[cell] or self.letters[cell] >= 0:
                continue
            across, down = self.weights_at[cell], self.weights_at[self.size + cell]
            if across != self.compared[cell] or down != self.compared[self.size + cell]:
                self.compared[cell], self.compared[self.size + cell] = across, down
                self.agreements[cell] = self.messages.agreement(across, down)
            self.levels[self.slot_at[cell]] += self.agreements[cell] / 2
            self.levels[self.slot_at[self.size + cell]] += self.agreements[cell] / 2
            self.crossed[self.crossings], self.flows[self.crossings] = cell, 0
            self.crossings += 1

    def share_levels(self) -> None:
        for _round in range(ROUNDS_OF_SHARING):
            for crossing in range(self.crossings):
                cell = self.crossed[crossing]
                across, down = self.slot_at[cell], self.slot_at[self.size + cell]
                flow = self.flows[crossing] + (self.levels[across] - self.levels[down]) / 2
                flow = max(-self.most_shared, min(flow, self.most_shared))
                self.levels[across] -= flow - self.flows[crossing]
                self.levels[down] += flow - self.flows[crossing]
                self.flows[crossing] = flow
