"""A bound from prices on letters: the Lagrangian dual of the crossings.

In each cell, one slot is paid a price for its letter and the other pays the same. In a fill the
payments cancel, so whatever the prices are, no fill beats the sum of each slot's best priced word.
The best prices give the bound of the linear relaxation. Max-sum diffusion stalls well short of
them where scores tie, so the maximum is smoothed and the smoothing is cooled away.
"""

import math
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from crossword_cp.fill.encodings.pruning import arc_consistent, full_tables
from crossword_cp.fill.optimise.lns import LEAST_GAIN, Improver, Maximiser
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.puzzle.words import WordTable
from crossword_cp.solvers.run import Run

_FIRST_TEMPERATURE = 0.35  # times the spread of the scores
_COOLING, _TEMPERATURES, _SWEEPS = 0.7, 13, 5
_OVER_RELAXATION = 1.5
_REACH = 12
"""At one temperature, words that trail their slot's best by this many times it are left out."""
_LEAST_CHANCE = 1e-4
"""Added to each letter's chance, so that no price moves far at once."""
_STEPS_OF_A_CALL = 1500
_MOST_POINTS = 2**30
_PLACES = 10**6
_SLIP = 1e-4
"""In the last decimal place: what a score may have lost by being held in binary."""
_REGIONS_BEFORE_PRICES = 4
_LETTERS_PER_EFFORT = 2e8
_LEAST_EFFORT_LEFT = 2.0
"""A run with less is there to raise a score, and prices would take too much of it."""


class Points:
    """Scores as whole numbers, in which a bound can be worked out with no rounding at all.

    A row's points, at most 0, stand for its score less the top score of its word table.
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


class Priced:
    """A `Maximiser` that is spared the words which prices rule out, and reports their bound.

    It improves the prices a little before each region, as the score rises.
    """

    def __init__(
        self, maximiser: Callable[[SlotTables, Run], Maximiser], tables: SlotTables, run: Run
    ) -> None:
        self._maximiser, self._tables, self._run = maximiser, tables, run
        self._whole = self._narrowed = maximiser(tables, run)
        self.bound = self._whole.bound
        self._prices: Prices | None = None
        self._pricing = self._priced()
        self._narrowed_for: tuple[int, int] | None = None
        self._is_proved = False

    @property
    def exhausted(self) -> bool:
        return self._is_proved or self._narrowed.exhausted

    def better_than(self, total: float, effort: int) -> Choice | None:
        if prices := self._prices:
            least = prices.points.least_for(total + LEAST_GAIN)
            if prices.bound < least:
                self._is_proved = True
                return None
            if self._narrowed_for != (least, prices.bound):
                self._narrowed_for = least, prices.bound
                narrowed = self._tables.narrowed(prices.rows_for(least))
                self._narrowed = self._maximiser(narrowed, self._run)
        return self._narrowed.better_than(total, effort)

    def part(self, choice: Choice, region: Collection[int]) -> Improver:
        if self._run.effort_left >= _LEAST_EFFORT_LEFT:
            next(self._pricing, None)
        return self._whole.part(choice, region)

    def _priced(self) -> Iterator[None]:
        for _ in range(_REGIONS_BEFORE_PRICES):
            yield None
        self._prices = prices = Prices(self._tables, self._charge)
        for _ in prices.cooling():
            self.bound = min(self.bound, prices.points.total(prices.bound))
            yield None

    def _charge(self, letters: int) -> None:
        self._run.spend(letters / _LETTERS_PER_EFFORT)
        self._run.tick()
