"""What the compiled search is asked: tables, slots, and the places that must agree."""

import sys
from array import array
from collections.abc import Container, Mapping, Sequence
from copy import copy
from itertools import accumulate

from crossword_cp.fill.encodings.bitset.parameters import Parameters
from crossword_cp.native.fill._index import weigh_rows_by_score
from crossword_cp.native.fill._network import Network
from crossword_cp.native.fill.indexed import (
    ScoredRows,
    digits_per_letter,
    indexed,
    symbols_per_digit,
)

Place = tuple[int, int]
"""A slot and one of its columns."""


class Model:
    """Choose a row for each slot so that crossing places hold the same letter.

    A slot is a table and the bits of its allowed rows. Slots that share one of the `distinct`
    tables take different rows. Places are numbered slot by slot, from each slot's `firsts`.
    """

    def __init__(
        self,
        *,
        alphabet: str,
        slots: Sequence[tuple[ScoredRows, int]],
        crossings: Sequence[tuple[Place, Place]],
        distinct: Container[ScoredRows],
        parameters: Parameters,
    ) -> None:
        self.parameters = parameters
        digits = digits_per_letter(alphabet)
        tables = {table: index for index, table in enumerate(dict.fromkeys(t for t, _ in slots))}
        self.firsts = [0, *accumulate(table.length * digits for table, _ in slots)]
        self.mates = list(range(self.firsts[-1]))
        for crossing in crossings:
            one, other = (self.firsts[slot] + column * digits for slot, column in crossing)
            for digit in range(digits):
                self.mates[one + digit], self.mates[other + digit] = other + digit, one + digit
        self.tables = [indexed(table, alphabet) for table in tables]
        self.scores = [table.scores for table, _ in slots]
        self.spread = max((table.spread for table in self.tables), default=0.0)
        self._distinct = [table in distinct for table in tables]
        self._slots = [(tables[table], _blocks(rows, len(table.scores))) for table, rows in slots]
        self._symbols = symbols_per_digit(alphabet)

    def keeping(self, rows: Mapping[int, int]) -> "Model":
        """Return the same model, in which those slots have those rows alone."""
        model = copy(self)
        model._slots = [
            (table, _blocks(1 << rows[slot], len(self.scores[slot])) if slot in rows else allowed)
            for slot, (table, allowed) in enumerate(self._slots)
        ]
        return model

    def network(self) -> Network:
        return Network(self.tables, self._distinct, self._slots, self.mates, self._symbols)

    def weights(self, inverse_temperature: float) -> list[bytearray]:
        return [table.weights(inverse_temperature / (self.spread or 1.0)) for table in self.tables]

    def priors(self, inverse_temperature: float) -> list[bytearray]:
        return [
            weigh_rows_by_score(table.scores, inverse_temperature / (self.spread or 1.0))
            for table in self.tables
        ]


def _blocks(bits: int, size: int) -> bytes:
    blocks = array("Q", bits.to_bytes(size // 64 * 8 + 8, "little"))
    if sys.byteorder == "big":
        blocks.byteswap()
    return blocks.tobytes()
