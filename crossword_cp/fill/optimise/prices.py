"""A bound from prices on letters: the Lagrangian dual of the crossings.

In each cell, one slot is paid a price for its letter and the other pays the same. In a fill the
payments cancel, so whatever the prices are, no fill beats the sum of each slot's best priced word.
The best prices give the bound of the linear relaxation. Max-sum diffusion stalls well short of
them where scores tie, so the maximum is smoothed and the smoothing is cooled away.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from crossword_cp.fill.encodings.pruning import arc_consistent, full_tables
from crossword_cp.fill.optimise.points import Points
from crossword_cp.fill.tables import SlotTables

_FIRST_TEMPERATURE = 0.35  # times the spread of the scores
_COOLING, _TEMPERATURES, _SWEEPS = 0.7, 13, 5
_OVER_RELAXATION = 1.5
_REACH = 12
"""At one temperature, words that trail their slot's best by this many times it are left out."""
_LEAST_CHANCE = 1e-4
"""Added to each letter's chance, so that no price moves far at once."""
_STEPS_OF_A_CALL = 1500


class Prices:
    """Prices for tables that have a fill. Its work, in letters read, is reported to `spend`."""

    def __init__(self, tables: SlotTables, spend: Callable[[int], None]) -> None:
        self._tables, self._spend = tables, spend
        self._crossings = [at for at in tables.crossings.values() if len(at) == 2]
        self.points = Points(tables)
        self.words = arc_consistent(tables, full_tables(tables)) or []
        self._unpriced = [
            self.points.of[slot.word_table][words.rows]
            for slot, words in zip(tables.slots, self.words, strict=True)
        ]
        self.spread = max((float(each.std()) for each in self._unpriced), default=0.0)
        self.values = self._unpriced
        """For each slot, the points of each of its `words` with the best prices so far."""
        self.bound = _sum_of_best(self.values)
        """No fill has more points."""

    def cooling(self) -> Iterator[float]:
        """Improve the prices, pausing at each temperature."""
        size = len(self._tables.alphabet)
        prices = [np.zeros((len(words.letters), size)) for words in self.words]
        values, temperature = self._unpriced, _FIRST_TEMPERATURE * self.spread
        for _ in range(_TEMPERATURES if temperature else 0):
            self._balance(prices, values, temperature)
            values = self._priced(prices)
            if (bound := _sum_of_best(values)) < self.bound:
                self.bound, self.values = bound, values
            yield temperature
            temperature *= _COOLING

    def rows_for(self, points: int) -> dict[int, int]:
        """Give for each slot, as bits, the rows that can be in a fill of that many points."""
        found = {}
        for index, (words, values) in enumerate(zip(self.words, self.values, strict=True)):
            kept = np.zeros(len(self._tables.slots[index].word_table), bool)
            kept[words.rows] = values >= values.max() - (self.bound - points)
            found[index] = int.from_bytes(np.packbits(kept, bitorder="little").tobytes(), "little")
        return found

    def _balance(
        self, prices: list[NDArray[np.float64]], values: list[NDArray[np.int64]], temperature: float
    ) -> None:
        """Cell by cell, move prices until both slots give each letter the same chance."""
        size = len(self._tables.alphabet)
        beliefs, letters = [], []
        for words, each in zip(self.words, values, strict=True):
            lag = (each.max() - each) / temperature
            near = np.flatnonzero(lag < _REACH)
            beliefs.append(np.exp(-lag[near]))
            letters.append(words.letters[:, near].astype(np.intp))
        for _ in range(_SWEEPS):
            for (one, column), (other, other_column) in self._crossings:
                here, there = letters[one][column], letters[other][other_column]
                ours = np.bincount(here, beliefs[one], size)
                theirs = np.bincount(there, beliefs[other], size)
                our_sum, their_sum = ours.sum(), theirs.sum()
                ratio = (theirs / their_sum + _LEAST_CHANCE) / (ours / our_sum + _LEAST_CHANCE)
                ratio **= _OVER_RELAXATION / 2
                beliefs[one] *= (ratio / our_sum).take(here)
                beliefs[other] *= (1 / their_sum / ratio).take(there)
                change = temperature * np.log(ratio)
                prices[one][column] += change
                prices[other][other_column] -= change
            self._spend(sum(each.size + _STEPS_OF_A_CALL * len(each) for each in letters))

    def _priced(self, prices: list[NDArray[np.float64]]) -> list[NDArray[np.int64]]:
        """Add the prices to each word's points. Rounding is symmetric, so they still cancel."""
        self._spend(sum(words.letters.size for words in self.words))
        return [
            sum(map(np.take, np.rint(each).astype(np.int64), words.letters), points)
            for points, each, words in zip(self._unpriced, prices, self.words, strict=True)
        ]


def _sum_of_best(values: list[NDArray[np.int64]]) -> int:
    return sum(int(each.max()) for each in values)
