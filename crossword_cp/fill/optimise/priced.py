"""Add the bound of `prices` to any maximiser, and spare it the words that the bound rules out."""

from collections.abc import Callable, Collection, Iterator

from crossword_cp.fill.optimise.lns import LEAST_GAIN, Improver, Maximiser
from crossword_cp.fill.optimise.prices import Prices
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.run import Run

_REGIONS_BEFORE_PRICES = 4
_LETTERS_PER_EFFORT = 2e8
_LEAST_EFFORT_LEFT = 2.0
"""A run with less is there to raise a score, and prices would take too much of it."""


class Priced:
    """A `Maximiser` that improves its prices a little before each region, as the score rises."""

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
