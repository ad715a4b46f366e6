"""A bound that falls for as long as it is worked on: by prices, and then region by region.

The grid is halved again and again. With prices on their borders, the regions' bounds add up to a
bound on the whole, and each region's search is exponential in its own size alone. Two halves that
are solved give way to the region that they make up, so the last to be solved is the whole grid.
Side rules are left out, which can only raise the bound.
"""

import math
from collections.abc import Iterator, Sequence

from crossword_cp.fill.encodings.bitset.parameters import Parameters
from crossword_cp.fill.encodings.bitset.region import Region
from crossword_cp.fill.optimise.bisection import bisection
from crossword_cp.fill.optimise.prices import Prices
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.native.fill.indexed import SYMBOLS


class _Node:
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
