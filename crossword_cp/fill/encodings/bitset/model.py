"""What the compiled search is asked: tables, slots, and the places that must agree."""

import sys
from array import array
from collections.abc import Mapping
from copy import copy
from itertools import accumulate
from math import ceil
from weakref import WeakKeyDictionary

from crossword_cp.fill.encodings.bitset.parameters import Parameters
from crossword_cp.fill.tables import SlotTables
from crossword_cp.native.fill._index import build_masks, weigh_rows, weigh_rows_by_score
from crossword_cp.native.fill._network import Network
from crossword_cp.puzzle.words import WordTable

_SYMBOL_BITS = 6
SYMBOLS = 1 << _SYMBOL_BITS
_WEIGHINGS_KEPT = 8
_LEAST_SPREAD = 1e-100  # dividing by less could overflow


def digits_per_letter(alphabet: str) -> int:
    """A set of symbols is one machine word, so a larger alphabet takes several columns a letter."""
    return max(1, ceil((len(alphabet) - 1).bit_length() / _SYMBOL_BITS))


def symbols_per_digit(alphabet: str) -> int:
    return min(max(len(alphabet), 1), SYMBOLS)


class IndexedTable:
    """A word table in the form that the compiled search reads."""

    def __init__(self, table: WordTable, alphabet: str) -> None:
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


_indexes: WeakKeyDictionary[WordTable, IndexedTable] = WeakKeyDictionary()


def indexed(table: WordTable, alphabet: str) -> IndexedTable:
    """Return a word table's index, which is kept for as long as the table lives."""
    found = _indexes.get(table)
    if found is None or found.alphabet != alphabet:
        found = _indexes[table] = IndexedTable(table, alphabet)
    return found


class Model:
    """Choose a row for each slot so that crossing places hold the same letter.

    A *place* is one column of one slot. Each slot's places are numbered from its `firsts`.
    """

    def __init__(self, tables: SlotTables, parameters: Parameters) -> None:
        self.parameters = parameters
        digits = digits_per_letter(tables.alphabet)
        self.firsts = [0, *accumulate(slot.word_table.length * digits for slot in tables.slots)]
        self.mates = list(range(self.firsts[-1]))
        for crossing in (at for at in tables.crossings.values() if len(at) == 2):
            one, other = (self.firsts[slot] + column * digits for slot, column in crossing)
            for digit in range(digits):
                self.mates[one + digit], self.mates[other + digit] = other + digit, one + digit
        word_tables = list(dict.fromkeys(slot.word_table for slot in tables.slots))
        self.tables = [indexed(table, tables.alphabet) for table in word_tables]
        self.scores = [slot.word_table.scores for slot in tables.slots]
        self._spread = max((table.spread for table in self.tables), default=0.0) or 1.0
        distinct = {tables.slots[group[0]].word_table for group in tables.all_different}
        self._distinct = [table in distinct for table in word_tables]
        self._slots = [
            (word_tables.index(slot.word_table), _blocks(slot.allowed, len(slot.word_table)))
            for slot in tables.slots
        ]
        self._symbols = symbols_per_digit(tables.alphabet)

    def keeping(self, rows: Mapping[int, int]) -> "Model":
        """Return the same model, in which those slots have those rows alone."""
        model = copy(self)
        model._slots = [
            (table, _blocks(1 << rows[slot], len(self.scores[slot])) if slot in rows else allowed)
            for slot, (table, allowed) in enumerate(self._slots)
        ]
        return model

    def network(self) -> Network:
        widest = self.parameters.widest_vector
        return Network(self.tables, self._distinct, self._slots, self.mates, self._symbols, widest)

    def weights(self, inverse_temperature: float) -> list[bytearray]:
        return [table.weights(inverse_temperature / self._spread) for table in self.tables]

    def priors(self, inverse_temperature: float) -> list[bytearray]:
        score_weight = inverse_temperature / self._spread
        return [weigh_rows_by_score(table.scores, score_weight) for table in self.tables]


def _blocks(bits: int, size: int) -> bytes:
    blocks = array("Q", bits.to_bytes(size // 64 * 8 + 8, "little"))
    if sys.byteorder == "big":
        blocks.byteswap()
    return blocks.tobytes()
