# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""The words of one length that match a pattern, counted and weighed."""

import math
from array import array
from collections.abc import MutableSequence, Sequence


class WordMass:
    def __init__(
        self,
        letters: Sequence[int],
        length: int,
        scores: Sequence[float],
        ease: Sequence[float],
        score_bias: float,
        best_score: float,
    ) -> None:
        """Rows of `letters` lie `length + 1` apart. A word weighs the product of its letters'
        `ease`, times exp(`score_bias` * how far it scores under `best_score`).
        """
        self.length, self.ease, self.alphabet, self.size = length, ease, len(ease), len(scores)
        self.letters = array("i", [0]) * (length * self.size)
        """These lie column after column, so that a scan of one column stays in the cache."""
        self.weights = array("d", [0]) * self.size
        # A bucket has the rows with one letter in one column. They lie bucket after bucket.
        self.bucketed = array("i", [0]) * (length * self.size)
        self.starts = array("i", [0]) * (length * self.alphabet + 1)
        self.found, self.found_weight, self.typed_ease = array("i", [0]) * self.size, 0.0, 1.0
        self.weigh(letters, scores, score_bias, best_score)
        self.fill_buckets()

    def weigh(
        self, letters: Sequence[int], scores: Sequence[float], score_bias: float, best_score: float
    ) -> None:
        favour, last = 1.0, 0.0
        for row in range(self.size):
            if row == 0 or scores[row] != last:
                last = scores[row]
                favour = math.exp(max(score_bias * min(last - best_score, 0.0), -30.0))
            self.weights[row] = favour
            for column in range(self.length):
                letter = letters[row * (self.length + 1) + column]
                self.letters[column * self.size + row] = letter
                self.weights[row] *= self.ease[letter]

    def fill_buckets(self) -> None:
        """A counting sort, which fills each bucket from its end."""
        for column in range(self.length):
            for row in range(self.size):
                self.starts[column * self.alphabet + self.letters[column * self.size + row]] += 1
        for bucket in range(1, len(self.starts)):
            self.starts[bucket] += self.starts[bucket - 1]
        for column in range(self.length):
            for row in range(self.size):
                bucket = column * self.alphabet + self.letters[column * self.size + row]
                self.starts[bucket] -= 1
                self.bucketed[self.starts[bucket]] = row

    def matching(self, pattern: Sequence[int]) -> tuple[int, float]:
        """Count the words that match, and weigh their letters in the empty cells, which are -1."""
        count = self.find(pattern)
        return count, self.found_weight / self.typed_ease

    def spread(self, pattern: Sequence[int], numbers: MutableSequence[float], start: int) -> int:
        """Write a pattern's log mass and its number of words, and then for each empty cell each
        letter's share of the mass over its ease. Return how many numbers that is, or 0 for no word.
        """
        count, end = self.find(pattern), start + 2
        if not count or self.found_weight < 1e-200:
            return 0
        numbers[start], numbers[start + 1] = math.log(self.found_weight / self.typed_ease), count
        for column in range(self.length):
            if pattern[column] >= 0:
                continue
            for letter in range(self.alphabet):
                numbers[end + letter] = 0
            for at in range(count):
                row = self.found[at]
                letter = self.letters[column * self.size + row]
                numbers[end + letter] += self.weights[row] / self.found_weight
            for letter in range(self.alphabet):
                numbers[end + letter] /= self.ease[letter]
            end += self.alphabet
        return end - start

    def find(self, pattern: Sequence[int]) -> int:
        """List the rows that match in `found`, weigh them and the typed letters, and count them."""
        rarest, count, self.typed_ease = -1, self.size, 1.0
        for column in range(self.length):
            if pattern[column] >= 0:
                bucket = column * self.alphabet + pattern[column]
                self.typed_ease *= self.ease[pattern[column]]
                if self.starts[bucket + 1] - self.starts[bucket] < count:
                    rarest, count = bucket, self.starts[bucket + 1] - self.starts[bucket]
        first = self.starts[max(rarest, 0)]
        for at in range(count):
            self.found[at] = self.bucketed[first + at] if rarest >= 0 else count - 1 - at
        for column in range(self.length):
            if pattern[column] >= 0 and column * self.alphabet + pattern[column] != rarest:
                count = self.sift(count, column * self.size, pattern[column])
        total = 0.0
        for at in range(count):
            total += self.weights[self.found[at]]
        self.found_weight = total
        return count

    def sift(self, count: int, column_start: int, letter: int) -> int:
        """Keep the rows in `found` that have a letter in a column, and count them."""
        kept = 0
        for at in range(count):
            row = self.found[kept] = self.found[at]
            kept += self.letters[column_start + row] == letter
        return kept
