# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""The words of one length that match a pattern, counted and weighed."""

from array import array
from collections.abc import Sequence
from math import exp


class WordMass:
    def __init__(
        self,
        letters: Sequence[int],
        length: int,
        scores: Sequence[float],
        ease: Sequence[float],
        score_bias: float,
    ) -> None:
        """Rows of `letters` lie `length + 1` apart. A word weighs the product of its letters'
        `ease`, times exp(`score_bias` * how far it scores under the best).
        """
        self.letters, self.length, self.ease = letters, length, ease
        self.alphabet, size = len(ease), len(scores)
        self.weights = array("d", bytes(8 * size))
        # For each column and letter, a linked list of the rows that have it there.
        self.heads = array("i", [-1]) * (length * self.alphabet)
        self.sizes = array("i", [0]) * (length * self.alphabet)
        self.links = array("i", [0]) * (length * size)
        self.total, self.size = 0.0, size
        self.index(scores, score_bias)

    def index(self, scores: Sequence[float], score_bias: float) -> None:
        favour, last = 1.0, 0.0
        for row in range(self.size):
            if row == 0 or scores[row] != last:
                favour, last = exp(max(score_bias * (scores[row] - scores[0]), -30.0)), scores[row]
            weight = favour
            for column in range(self.length):
                letter = self.letters[row * (self.length + 1) + column]
                weight *= self.ease[letter]
                bucket = column * self.alphabet + letter
                self.links[column * self.size + row] = self.heads[bucket]
                self.heads[bucket] = row
                self.sizes[bucket] += 1
            self.weights[row] = weight
            self.total += weight

    def matching(self, pattern: Sequence[int]) -> tuple[int, float]:
        """Count the words that match, and weigh their letters in the empty cells, which are -1."""
        rarest, typed = -1, 1.0
        for column in range(self.length):
            if pattern[column] >= 0:
                bucket = column * self.alphabet + pattern[column]
                typed *= self.ease[pattern[column]]
                if rarest < 0 or self.sizes[bucket] < self.sizes[rarest]:
                    rarest = bucket
        if rarest < 0:
            return self.size, self.total
        count, total, row = 0, 0.0, self.heads[rarest]
        while row >= 0:
            for column in range(self.length):
                letter = pattern[column]
                if letter >= 0 and letter != self.letters[row * (self.length + 1) + column]:
                    break
            else:
                count, total = count + 1, total + self.weights[row]
            row = self.links[rarest // self.alphabet * self.size + row]
        return count, total / typed
