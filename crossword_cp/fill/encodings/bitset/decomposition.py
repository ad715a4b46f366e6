"""A bound that falls for as long as it is worked on: by prices, and then region by region.

The grid is halved again and again. With prices on their borders, the regions' bounds add up to a
bound on the whole, and each region's search is exponential in its own size alone. Two halves that
are solved give way to the region that they make up, so the last to be solved is the whole grid.
Side rules are left out, which can only raise the bound.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from crossword_cp.fill.encodings.bitset.model import SYMBOLS
from crossword_cp.fill.encodings.bitset.parameters import Parameters
from crossword_cp.fill.optimise.bisection import bisection
from crossword_cp.fill.optimise.prices import Prices
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.native.fill._bounding import BranchAndBound
from crossword_cp.native.fill._max_sum import MaxSum


class Region:
    """Finds the most that some slots can be worth, with prices on the letters at their border.

    It refutes ever lower targets, each with a few times the work of the last, until one is met.
    A target near the bound leaves few words, so the first steps are nearly free.
    """

    def __init__(
        self, slots: Sequence[int], tables: SlotTables, prices: Prices, parameters: Parameters
    ) -> None:
        self.slots, self._prices, self._parameters = slots, prices, parameters
        inside = set(slots)
        crossings = [at for at in tables.crossings.values() if len(at) == 2]
        inner = [at for at in crossings if at[0][0] in inside and at[1][0] in inside]
        self._tops = [int(prices.values[slot].max()) for slot in slots]
        self._network = self._network_of(tables, inner)
        self._search = BranchAndBound(
            self._network, parameters.bounding_failure_growth, parameters.letter_discount
        )
        # With no border, all prices cancel.
        is_closed = all(inside.issuperset(tables.neighbours[slot]) for slot in slots)
        self._step = prices.points.step if is_closed else 1
        self.bound = self._offset = sum(self._tops)
        """These slots have no more points in any fill that is still wanted."""
        self.least = -(2**50)
        self._target: int | None = None
        self._stride = max(parameters.first_stride * prices.spread, self._step)
        self._begun_at = self._last_work = 0

    @property
    def work(self) -> int:
        return self._network.work

    @property
    def is_solved(self) -> bool:
        return self.bound < self.least

    def points_in(self, choice: Choice) -> int:
        words, values = self._prices.words, self._prices.values
        return sum(int(values[at][words[at].rows.searchsorted(choice[at])]) for at in self.slots)

    def require(self, points: int) -> None:
        """Give up on solutions with fewer points than these."""
        self.least = max(self.least, self._rounded_up(points))
        if self._target is not None and self._target < self.least:
            self._target = self.least
            self._search.require(self.least - self._offset)

    def work_left(self) -> float:
        """Estimate the work that it would take to solve the region."""
        lately = max(self._last_work, self.work - self._begun_at)
        return float(lately * self._parameters.work_growth ** min(self._strides_left(), 100))

    def _strides_left(self) -> float:
        return (self.bound + 1 - self.least) / self._stride

    def advance(self) -> dict[int, int] | None:
        """Search for a few milliseconds, unless solved. It may meet rows better than any before."""
        if self.is_solved:
            return None
        if self._target is None:
            self._begin()
        elif self._search.advance(self._parameters.work_between_ticks):
            self.require(self._search.value + self._offset + 1)
            return dict(zip(self.slots, self._search.words(), strict=True))
        elif self._search.exhausted:
            self._lower(self._target - 1)
            self._target = None
            self._adapt_stride(self.work - self._begun_at)
        return None

    def _begin(self) -> None:
        self._lower(self._search.narrow(self.least - self._offset) + self._offset)
        if not self.is_solved:
            target = self._rounded_up(self.bound + 1 - math.ceil(self._stride))
            is_last = self._strides_left() < self._parameters.last_stride
            self._target = self.least if is_last else max(target, self.least)
            self._begun_at = self.work
            self._search.begin(self._target - self._offset)

    def _adapt_stride(self, work: int) -> None:
        """Work grows about exponentially as the target falls."""
        growth = math.log(max(work / max(self._last_work, 1), 1.01))
        wanted = math.log(self._parameters.work_growth)
        if self._last_work:
            self._stride = max(self._stride * min(max(wanted / growth, 0.5), 2), self._step)
        self._last_work = work

    def _lower(self, bound: int) -> None:
        self.bound = min(self.bound, bound // self._step * self._step)

    def _rounded_up(self, points: int) -> int:
        return -(-points // self._step) * self._step

    def _network_of(self, tables: SlotTables, crossings: list[list[tuple[int, int]]]) -> MaxSum:
        places = sorted(place for crossing in crossings for place in crossing)
        numbers = {place: number for number, place in enumerate(places)}
        mates = {numbers[a]: numbers[b] for at in crossings for a, b in (at, at[::-1])}
        groups = {slot: at for at, group in enumerate(tables.all_different) for slot in group}
        slots = []
        for slot, top in zip(self.slots, self._tops, strict=True):
            words = self._prices.words[slot]
            letters = words.letters[[column for at, column in places if at == slot]].T
            slots.append(
                (
                    np.ascontiguousarray(letters, np.uint8),
                    self._prices.values[slot] - top,
                    words.rows.astype(np.int32),
                    groups.get(slot, -1),
                )
            )
        mate_list = [mates[number] for number in range(len(places))]
        return MaxSum(slots, mate_list, len(tables.alphabet), self._parameters.least_bound_gain)


class _Node:
    """Some slots, and the two halves that stand in for them until both are solved."""

    def __init__(self, slots: Sequence[int], tables: SlotTables, prices: Prices, size: int) -> None:
        self.slots = slots
        halves = bisection(tables, slots) if len(slots) > size else ()
        self.halves = [_Node(half, tables, prices, size) for half in halves]
        self.bound = sum(int(prices.values[slot].max()) for slot in slots)
        self.region: Region | None = None
        self.is_solved = False

    def parts(self) -> Iterator["_Node"]:
        """Yield nodes that hold each slot once, after merging any two halves that are solved."""
        if all(half.is_solved for half in self.halves):
            self.bound = min(self.bound, sum(half.bound for half in self.halves or [self]))
            self.halves = []
            yield self
        for half in self.halves:
            yield from half.parts()


class Decomposition:
    def __init__(self, tables: SlotTables, parameters: Parameters) -> None:
        self._tables, self._parameters = tables, parameters
        self.work = 0
        self._prices = Prices(tables, self._charge)
        self._cooling = self._prices.cooling()
        self._root: _Node | None = None
        self._points = self._prices.bound
        self.is_finished = False
        """Whether more work would not lower the bound."""
        self._estimate = math.inf

    @property
    def work_left(self) -> float:
        """The work expected to settle the grid. A small one counts as easy until it is tried."""
        parameters = self._parameters
        is_small = len(self._tables.slots) <= parameters.first_region
        if is_small and self.work < parameters.head_start_of_whole / 2 and not self.is_finished:
            return parameters.head_start_of_whole
        return self._estimate

    @property
    def bound(self) -> float:
        """No fill that is still wanted scores more."""
        return self._prices.points.total(self._points)

    def rules_out(self, total: float) -> bool:
        return self._points < self._prices.points.least_for(total)

    def advance(self, total: float, known: Choice | None) -> Choice | None:
        """Work a little, given the least total still wanted and a good fill. It may meet a fill."""
        tables, prices = self._tables, self._prices
        if self._root is None:
            if not next(self._cooling, False):
                size = self._parameters.first_region
                self._root = _Node(range(len(tables.slots)), tables, prices, size)
                self.is_finished = len(tables.alphabet) > SYMBOLS
            self._points = prices.bound
            return None
        parts = list(self._root.parts())
        node = min(
            (part for part in parts if not part.is_solved),
            key=lambda part: part.region.work if part.region else 0,
        )
        region = node.region = node.region or Region(node.slots, tables, prices, self._parameters)
        others = sum(part.bound for part in parts) - node.bound
        region.require(prices.points.least_for(total) - others)
        if known is not None:
            region.require(region.points_in(known) + 1)
        before = region.work
        rows = region.advance()
        self.work += region.work - before
        node.bound = min(node.bound, region.bound)
        self._points = min(self._points, others + node.bound)
        if node.bound < region.least:
            node.is_solved, node.region = True, None
        self.is_finished = self._root.is_solved
        self._estimate = region.work_left() if len(parts) == 1 and node.region else math.inf
        return self._spliced(rows, known) if rows else None

    def _spliced(self, rows: dict[int, int], known: Choice | None) -> Choice | None:
        """Return the known fill with these rows in place of its own, if they fit."""
        tables = self._tables
        rows = dict(enumerate(known or ())) | rows
        if len(rows) < len(tables.slots):
            return None
        choice = [rows[slot] for slot in range(len(rows))]
        words = tables.words(choice)
        for places in tables.crossings.values():
            if len({words[slot][column] for slot, column in places}) > 1:
                return None
        for group in tables.all_different:
            if len({rows[slot] for slot in group}) < len(group):
                return None
        return choice

    def _charge(self, letters: int) -> None:
        self.work += letters
