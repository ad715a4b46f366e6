# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""The words of one length that match a pattern, counted and weighed."""

from array import array
from collections.abc import MutableSequence, Sequence
from math import exp, log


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
        self.letters, self.length, self.ease = letters, length, ease
        self.alphabet, size = len(ease), len(scores)
        self.weights = array("d", bytes(8 * size))
        # For each column and letter, a linked list of the rows that have it there.
        self.heads = array("i", [-1]) * (length * self.alphabet)
        self.sizes = array("i", [0]) * (length * self.alphabet)
        self.links = array("i", [0]) * (length * size)
        self.found, self.found_weight, self.typed_ease = array("i", [0]) * size, 0.0, 1.0
        self.size = size
        self.index(scores, score_bias, best_score)

    def index(self, scores: Sequence[float], score_bias: float, best_score: float) -> None:
        favour, last = 1.0, 0.0
        for row in range(self.size):
            if row == 0 or scores[row] != last:
                last = scores[row]
                favour = exp(max(score_bias * min(last - best_score, 0.0), -30.0))
            weight = favour
            for column in range(self.length):
                letter = self.letters[row * (self.length + 1) + column]
                weight *= self.ease[letter]
                bucket = column * self.alphabet + letter
                self.links[column * self.size + row] = self.heads[bucket]
                self.heads[bucket] = row
                self.sizes[bucket] += 1
            self.weights[row] = weight

    def matching(self, pattern: Sequence[int]) -> tuple[int, float]:
        """Count the words that match, and weigh their letters in the empty cells, which are -1."""
        count = self.find(pattern)
        return count, self.found_weight / self.typed_ease

    def spread(self, pattern: Sequence[int], numbers: MutableSequence[float], start: int) -> int:
        """Write the log mass of a pattern, and then for each empty cell each letter's share of the
        mass over its ease. Return how many numbers that is, or 0 if no word matches.
        """
        count, end = self.find(pattern), start + 1
        if not count or self.found_weight < 1e-200:
            return 0
        numbers[start] = log(self.found_weight / self.typed_ease)
        for column in range(self.length):
            if pattern[column] >= 0:
                continue
            for letter in range(self.alphabet):
                numbers[end + letter] = 0
            for at in range(count):
                row = self.found[at]
                letter = self.letters[row * (self.length + 1) + column]
                numbers[end + letter] += self.weights[row] / self.found_weight
            for letter in range(self.alphabet):
                numbers[end + letter] /= self.ease[letter]
            end += self.alphabet
        return end - start

    def find(self, pattern: Sequence[int]) -> int:
        """List the rows that match in `found`, weigh them and the typed letters, and count them."""
        rarest, self.typed_ease = -1, 1.0
        for column in range(self.length):
            if pattern[column] >= 0:
                bucket = column * self.alphabet + pattern[column]
                self.typed_ease *= self.ease[pattern[column]]
                if rarest < 0 or self.sizes[bucket] < self.sizes[rarest]:
                    rarest = bucket
        count, total = 0, 0.0
        row = self.heads[rarest] if rarest >= 0 else self.size - 1
        while row >= 0:
            for column in range(self.length):
                letter = pattern[column]
                if letter >= 0 and letter != self.letters[row * (self.length + 1) + column]:
                    break
            else:
                self.found[count], total = row, total + self.weights[row]
                count += 1
            row = self.links[rarest // self.alphabet * self.size + row] if rarest >= 0 else row - 1
        self.found_weight = total
        return count
