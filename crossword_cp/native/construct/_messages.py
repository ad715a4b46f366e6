# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""A cache of what the words that match a pattern say of its open cells.

A pattern's *record* in `numbers` is its log mass and its number of words, and then a weight for
each letter in each open cell. Two records have one cell, with the letters' ease, which serves for
any: `neutral` is that of a slot which needs no word, and `dead` that of one which has none.
"""

import math
from array import array
from collections.abc import Sequence
from mmap import ACCESS_COPY, mmap
from random import Random
from typing import Any

from crossword_cp.native.construct._mass import WordMass

BUCKETS, MOST_NUMBERS, SPARE_NUMBERS = 1 << 20, 48_000_000, 4_000_000
LOG_MASS_OF_NO_WORDS = -50


class Messages:
    def __init__(self, masses: list[WordMass], ease: Sequence[float]) -> None:
        """`masses` has the words of each length from 1, up to that of the longest line."""
        self.masses, self.alphabet, random = masses, len(ease), Random(0)
        salts = range(len(masses) * (self.alphabet + 1))
        self.salts = array("Q", [random.getrandbits(64) for _ in salts])
        self.pattern = array("i", [0]) * len(masses)
        # Only the pages that are written take any memory.
        pages = mmap(-1, 4 * (MOST_NUMBERS + SPARE_NUMBERS), access=ACCESS_COPY)
        pages.write(array("f", [0, 0, *ease, LOG_MASS_OF_NO_WORDS, 0, *ease]))
        self.numbers: Any = memoryview(pages).cast("f")
        self.head = 2
        """How many numbers of a record come before its weights."""
        self.neutral, self.dead, self.era = 0, self.head + self.alphabet, 0
        self.forget()

    def forget(self) -> None:
        """Empty the cache. The records of an earlier `era` must be found again."""
        self.buckets = array("Q", [0, 0]) * BUCKETS
        """Pairs of a hash and a record."""
        self.count, self.used, self.era = 0, 2 * (self.head + self.alphabet), self.era + 1

    def is_full(self) -> bool:
        return self.count > BUCKETS // 2 or self.used > MOST_NUMBERS

    def record(self, letters: Sequence[int], start: int, step: int, length: int) -> int:
        """Find or make the record of a run of letters, in which an open cell is -1."""
        key = 0
        for at in range(length):
            key ^= self.salts[at * (self.alphabet + 1) + letters[start + at * step] + 1]
        bucket = key & BUCKETS - 1
        while self.buckets[2 * bucket] and self.buckets[2 * bucket] != key:
            bucket = bucket + 1 & BUCKETS - 1
        if not self.buckets[2 * bucket]:
            for at in range(length):
                self.pattern[at] = letters[start + at * step]
            self.buckets[2 * bucket], self.buckets[2 * bucket + 1] = key, self.new_record(length)
            self.count += 1
        return self.buckets[2 * bucket + 1]

    def new_record(self, length: int) -> int:
        mass, record = self.masses[length - 1], self.used
        if record + self.head + length * self.alphabet > len(self.numbers):
            return self.dead  # It is only a forecast, and the cache is about to be emptied.
        written = mass.spread(self.pattern, self.numbers, record)
        self.used += written
        return record if written else self.dead

    def agreement(self, one: int, other: int) -> float:
        """The log of how well two slots' weights for one cell agree. It is 0 on average."""
        # With four sums, the compiler may work on four letters at once.
        first = second = third = fourth = 1e-7
        for _four in range(self.alphabet // 4):
            first += self.numbers[one] * self.numbers[other]
            second += self.numbers[one + 1] * self.numbers[other + 1]
            third += self.numbers[one + 2] * self.numbers[other + 2]
            fourth += self.numbers[one + 3] * self.numbers[other + 3]
            one, other = one + 4, other + 4
        for letter in range(self.alphabet % 4):
            first += self.numbers[one + letter] * self.numbers[other + letter]
        return math.log(first + second + (third + fourth))
