"""Estimate, before any search, how easy a slot with some letters in it will be to fill.

Suppose that every crossing slot offered letters in the proportions of the whole list. The Bethe
estimate of the number of fills is then a product with one factor for each slot, its *mass*: the sum
over its words of the product, over its open cells, of their letters' ease. Ease is frequency,
scaled so that the squares add up to 1.
"""

import math
import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence

from crossword_cp.native.construct._mass import WordMass
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.words import WordList, WordTable, parts

_LETTERS_SAMPLED = 20_000


class Odds:
    """The estimates for one word list. With no list, they go by length as English would."""

    def __init__(
        self,
        words: WordList | None,
        min_score: float | None,
        score_bias: float,
        *reserves: WordList | None,
    ) -> None:
        """With a `score_bias`, low-scored words weigh less: the lowest by exp(-`score_bias`).

        A slot that none of these words fits is alive, but barely, if a word of the `reserves` fits.
        """
        self._reserves: list[Odds] = [Odds(each, None, 0) for each in reserves if each]
        alphabet, tables = parts(words) if words is not None else ("", {})
        floor = -math.inf if min_score is None else min_score
        self._has_words = words is not None
        self._tables = {length: table.at_least(floor) for length, table in tables.items()}
        self._codes = {letter: code for code, letter in enumerate(alphabet)} | {EMPTY: -1}
        self._alphabet, self._ease = alphabet, ease_of(self._tables.values(), alphabet)
        ends = [table.scores[at] for table in self._tables.values() if table for at in (0, -1)]
        score_range = max(ends, default=0) - min(ends, default=0) or 1.0
        self._bias = score_bias / score_range
        self._masses: dict[int, WordMass] = {}
        self._known: dict[str, tuple[int, float]] = {}

    def __call__(self, pattern: str) -> tuple[int, float]:
        """How many words match, and the logarithm of their mass."""
        if (found := self._known.get(pattern)) is None:
            found = self._weighed(pattern)
            if not found[0] and any(reserve(pattern)[0] for reserve in self._reserves):
                found = 1, found[1]
            self._known[pattern] = found
        return found

    def log_fills(self, pattern: Grid) -> float:
        """Estimate the logarithm of how many fills a pattern has."""
        entries = map(pattern.entry, pattern.slots)
        return sum(self(entry)[1] for entry in entries if EMPTY in entry)

    def _weighed(self, pattern: str) -> tuple[int, float]:
        length = len(pattern)
        if not self._has_words:
            return sys.maxsize, 3.3 - 0.9 * (length - 3) - 1.5 * (length - pattern.count(EMPTY))
        if not self._tables.get(length) or not self._codes.keys() >= set(pattern):
            return 0, _less_than_a_word(pattern)
        if length not in self._masses:
            table, alphabet = self._tables[length], self._alphabet
            self._masses[length] = mass_of(table, alphabet, self._ease, self._bias, table.scores[0])
        codes = array("i", map(self._codes.__getitem__, pattern))
        count, mass = self._masses[length].matching(codes)
        return count, math.log(max(mass, 1e-300)) if count else _less_than_a_word(pattern)


def ease_of(tables: Iterable[WordTable], alphabet: str) -> "array[float]":
    counts = Counter[str]()
    for table in tables:
        stride = (table.length + 1) * (len(table.text) // _LETTERS_SAMPLED + 1)
        counts.update("".join(table.text[at::stride] for at in range(1, table.length + 1)))
    norm = math.hypot(*(counts[letter] + 0.5 for letter in alphabet))
    return array("d", ((counts[letter] + 0.5) / norm for letter in alphabet))


def mass_of(
    table: WordTable, alphabet: str, ease: Sequence[float], score_bias: float, best_score: float
) -> WordMass:
    codes = {ord(letter): code for code, letter in enumerate(alphabet)}
    letters = array("i", table.text[1:].translate(codes).encode(f"utf-32-{sys.byteorder[0]}e"))
    return WordMass(letters, table.length, table.scores, ease, score_bias, best_score)


def _less_than_a_word(pattern: str) -> float:
    """The log mass of a slot that no word fits, which must be under that of an awkward word."""
    return -2.0 * pattern.count(EMPTY)
