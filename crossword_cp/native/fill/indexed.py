"""Tables in the form that the compiled search reads, kept for as long as the table lives."""

from array import array
from math import ceil
from typing import Protocol
from weakref import WeakKeyDictionary

from crossword_cp.native.fill._index import build_masks, weigh_rows

_SYMBOL_BITS = 6
SYMBOLS = 1 << _SYMBOL_BITS
_WEIGHINGS_KEPT = 8
_LEAST_SPREAD = 1e-100  # dividing by less could overflow


class ScoredRows(Protocol):
    """Rows of `length` letters with a newline before and after each, the best scored first."""

    length: int
    text: str
    scores: "array[float]"


def digits_per_letter(alphabet: str) -> int:
    """A set of symbols is one machine word, so a larger alphabet takes several columns a letter."""
    return max(1, ceil((len(alphabet) - 1).bit_length() / _SYMBOL_BITS))


def symbols_per_digit(alphabet: str) -> int:
    return min(max(len(alphabet), 1), SYMBOLS)


class IndexedTable:
    def __init__(self, table: ScoredRows, alphabet: str) -> None:
        digits = range(digits_per_letter(alphabet))
        spelling = {
            ord(letter): "".join(chr((code >> _SYMBOL_BITS * digit) % SYMBOLS) for digit in digits)
            for code, letter in enumerate(alphabet)
        }
        self.alphabet = alphabet
        self.width = table.length * len(digits)
        self.scores = scores = table.scores
        # Vector loads read up to seven bytes past the last row.
        self.symbols = table.text[1:].translate(spelling | {ord("\n"): "\0"}).encode() + bytes(8)
        self.masks = build_masks(self.symbols, len(scores), self.width, symbols_per_digit(alphabet))
        # The top score's lead over the middle one: lists differ in their scales.
        lead = 0.0
        if scores:
            lead = (scores[0] - scores[len(scores) // 2]) or (scores[0] - scores[-1])
        self.spread = lead if lead > _LEAST_SPREAD else 0
        self._weights: dict[float, bytearray] = {}

    def weights(self, score_weight: float) -> bytearray:
        found = self._weights.get(score_weight)
        if found is None:
            if len(self._weights) >= _WEIGHINGS_KEPT:
                self._weights.clear()
            found = weigh_rows(self.symbols, self.width, self.scores, score_weight)
            self._weights[score_weight] = found
        return found


_indexes: WeakKeyDictionary[ScoredRows, IndexedTable] = WeakKeyDictionary()


def indexed(table: ScoredRows, alphabet: str) -> IndexedTable:
    found = _indexes.get(table)
    if found is None or found.alphabet != alphabet:
        found = _indexes[table] = IndexedTable(table, alphabet)
    return found
