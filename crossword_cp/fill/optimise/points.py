"""Scores as whole numbers, in which a bound can be worked out with no rounding at all."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from crossword_cp.fill.tables import SlotTables
from crossword_cp.puzzle.words import WordTable

_MOST_POINTS = 2**30
_PLACES = 10**6
_SLIP = 1e-4
"""In the last decimal place: what a score may have lost by being held in binary."""


class Points:
    """A row's points, at most 0, stand for its score less the top score of its word table.

    Where scores are too many or too fine to be counted exactly, points flatter them.
    """

    def __init__(self, tables: SlotTables) -> None:
        word_tables = list(dict.fromkeys(slot.word_table for slot in tables.slots))
        lags = [table.scores[0] - np.frombuffer(table.scores) for table in word_tables]
        widest = max((float(lag[-1]) for lag in lags), default=0.0)
        if widest * _PLACES < 2**50:
            counts = [np.floor(lag * _PLACES + _SLIP).astype(np.int64) for lag in lags]
            common = math.gcd(*(int(np.gcd.reduce(count)) for count in counts)) or 1
            unit = max(common, math.ceil(widest * _PLACES / _MOST_POINTS))
            counts, size = [count // unit for count in counts], Fraction(unit, _PLACES)
        else:
            size = Fraction(widest) / _MOST_POINTS
            counts = [np.maximum(lag / float(size) - 1, 0).astype(np.int64) for lag in lags]
        self.step = max(1, _MOST_POINTS // max([1, *(int(count[-1]) for count in counts)]))
        """Every row's points are a multiple of this, which leaves room for finer prices."""
        self.of: dict[WordTable, NDArray[np.int64]] = {
            table: -self.step * count for table, count in zip(word_tables, counts, strict=True)
        }
        self._size = size / self.step
        self._tops = sum(Fraction(slot.word_table.scores[0]) for slot in tables.slots)
        # Each lag, and each partial sum of a fill's scores, may have been rounded once.
        most = sum(max(abs(s.word_table.scores[at]) for at in (0, -1)) for s in tables.slots)
        self._rounding = len(tables.slots) * math.ulp(most)

    def total(self, points: int) -> float:
        """Give the most that a fill of at most that many points can score."""
        return float(self._tops + points // self.step * self.step * self._size)

    def least_for(self, total: float) -> int:
        """Give the fewest points that a fill can have if it scores that much."""
        points = (Fraction(total) - Fraction(self._rounding) - self._tops) / self._size
        return math.ceil(points / self.step) * self.step
