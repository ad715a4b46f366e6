"""Refill a small area of a grid with the entries that an editor likes best.

A search can only add up one value for each entry. So a word's value here is what it usually costs
the verdict, negated, plus any bonus that the caller gives it. What entries cost together, such as
a shared root, is left for the caller to judge.
"""

import heapq
import math
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from copy import copy
from functools import cache
from itertools import islice
from operator import neg
from random import Random
from typing import NamedTuple

from crossword_cp.fill.abilities import Climbs, Probes
from crossword_cp.fill.avoiding import ever_looser
from crossword_cp.fill.choices import is_evidently_impossible
from crossword_cp.fill.editing import Editor
from crossword_cp.fill.helper_slots import with_helpers
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.tables import Choice, OpenSlot, SlotTables
from crossword_cp.fill.tabulate import Tabulator
from crossword_cp.lexicon.matching import rows_matching, rows_of, rows_where
from crossword_cp.lexicon.merit import COSTS, Merit, least_acceptable, level_of, ranked
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, Slot
from crossword_cp.puzzle.pairs import letters_of
from crossword_cp.puzzle.words import WordList, WordTable, parts
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import OutOfEffort, Run

_VALUE_OF_A_RANK = 0.002
"""For each letter of a word, what each step of its rank within its level of merit is worth."""
_VALUE_OF_A_REQUIRED_WORD = 30.0
_EFFORT_PER_CELL, _EFFORT_OF_SETTING_UP_A_SLOT = 5e-3, 7e-5
_BEST_KEPT, _CONFLICTS_OF_A_PROBE = 3, 50

Cells = tuple[Cell, ...]
"""A slot, in the form that outlasts a change of numbering."""


class Prices(NamedTuple):
    """How the cost of a weak entry turns into its value. The defaults suit polishing a draft."""

    scale: float = 1.0
    """It multiplies all that a word costs, but not its bonus."""
    surcharge: float = 4.5
    """What a weak entry costs besides, if its list scores it no better than an ordinary one.

    It keeps a search from trading one fault for several dull entries.
    """
    more_glue: float = 1.5
    """A draft has more glue than a grid can bear, so each further piece usually costs this too."""

    def value_of(self, merit: Merit) -> float:
        return -COSTS[merit] - (self.more_glue if merit <= Merit.GLUE else 0)


_POLISHING = Prices()


class Refill(NamedTuple):
    grid: Grid
    lead: float
    """How much more its entries in the area are worth than the total that was to be beaten."""


class Refiller:
    """Refills areas of the grids that come from one draft, even with other blocks.

    New entries keep the problem's rules for single slots, and its preferences on scores and
    offence. The rules that span the grid are left to the caller. An entry of `staying` may stay in
    its own slot whatever the rules say. The `fixed` cells never change.
    """

    def __init__(
        self,
        problem: FillProblem,
        editor: Editor,
        encoding: Encoding,
        *,
        fixed: Set[Cell],
        staying: Mapping[Cells, str],
        bonuses: Mapping[str, float],
        seed: int,
        prices: Prices = _POLISHING,
    ) -> None:
        self._prices = prices
        self.problem, self.fixed, self.random = problem, fixed, Random(seed)
        self.editor, self._encoding, self._staying = editor, encoding, staying
        self._bonuses = {**bonuses, **dict.fromkeys(problem.required, _VALUE_OF_A_REQUIRED_WORD)}
        tabulator = Tabulator(ever_looser(problem, problem.words)[0])
        self._permitted_words = cache(tabulator.permitted_words)
        self.alphabet = "".join(sorted({*tabulator.alphabet, *"".join(staying.values())}))
        self._ruled = {s.cells: s.name for s in problem.grid.slots if s.name in problem.rules}
        self.word_table, self._permitted_rows = cache(self._valued_words), cache(self._rows_for)

    def moved_to(self, problem: FillProblem, fixed: Set[Cell]) -> "Refiller":
        """Give a refiller for a problem that differs only in its grid. It shares these tables."""
        moved = copy(self)
        moved.problem, moved.fixed = problem, fixed
        return moved

    def value(self, word: str) -> float:
        word_table = self.word_table(len(word))
        row = word_table.row(word)
        return -math.inf if row is None else word_table.scores[row]

    def has_a_rule(self, slot: Slot) -> bool:
        return slot.cells in self._ruled

    def area_near(self, grid: Grid, centres: Collection[Cell], size: int) -> set[Cell]:
        """Grow an area of unlocked cells outwards, in a random shape that no block divides."""
        stretch = self.random.uniform(0.6, 1.6)
        steps = {(0, 1): stretch, (0, -1): stretch, (1, 0): 1 / stretch, (-1, 0): 1 / stretch}
        frontier = sorted((0.0, cell) for cell in centres)
        unseen, area = set(grid.white_cells()).difference(centres), set[Cell]()
        while frontier and len(area) < size:
            distance, (row, column) = heapq.heappop(frontier)
            if (row, column) not in self.fixed and grid[row, column] != BLOCK:
                area.add((row, column))
            for (down, right), length in steps.items():
                if (cell := (row + down, column + right)) in unseen:
                    unseen.remove(cell)
                    further = distance + length * self.random.uniform(0.7, 1.3)
                    heapq.heappush(frontier, (further, cell))
        return area

    def refills(
        self, grid: Grid, area: Set[Cell], to_beat: float, run: Run, shunned: Iterable[str] = ()
    ) -> list[Refill]:
        """The few best refills that a brief search finds, best first, without the shunned words.

        The entries that meet the area must be worth more than `to_beat` in all.
        """
        slowness = self._encoding.slowness
        tables = self._tables(grid, area, shunned)
        run.spend(_EFFORT_OF_SETTING_UP_A_SLOT * len(tables.slots) * slowness)
        found: list[Choice] = []
        if not is_evidently_impossible(tables):
            effort = _EFFORT_PER_CELL * len(area) * slowness
            brief = run.aside(effort=effort, reseed=self.random.randrange(1 << 20))
            with suppress(OutOfEffort):
                found += self._climb(tables, to_beat, brief)
        best_first = found[::-1][:_BEST_KEPT]
        return [Refill(tables.decode(c, grid), tables.total(c) - to_beat) for c in best_first]

    def bottleneck(self, grid: Grid, area: Set[Cell], run: Run) -> Slot:
        """The slot that a brief search of an area most often leaves with no word."""
        slots, tables = slots_meeting(grid, area), self._tables(grid, area, ())
        failures = [int(not slot.allowed) for slot in tables.slots]
        if not any(failures) and self._encoding.can(Probes):
            failures = (
                self._encoding.load(Probes).probe(tables, _CONFLICTS_OF_A_PROBE, run).failures
            )
        return max(slots, key=lambda slot: (failures[slots.index(slot)], self.random.random()))

    def _climb(self, tables: SlotTables, total: float, run: Run) -> Iterator[Choice]:
        if self._encoding.can(Climbs):
            return self._encoding.load(Climbs).climb(tables, total, run)
        return islice(self._encoding.solutions(tables, run), 1)

    def _tables(self, grid: Grid, area: Set[Cell], shunned: Iterable[str]) -> SlotTables:
        """The tables of the slots that meet the area, as if its letters were erased."""
        taken = [*shunned]
        if not self.problem.allow_repeats:
            taken += (grid.entry(slot) for slot in grid.slots if area.isdisjoint(slot.cells))
        slots, rows_taken = [], cache(lambda length: rows_of(self.word_table(length), taken))
        for slot in slots_meeting(grid, area):
            texts = [EMPTY if cell in area else grid[cell] for cell in slot.cells]
            pattern = "".join(texts)
            places = zip(slot.cells, texts, strict=True)
            cells = tuple(cell if cell in area else None for cell, text in places for _ in text)
            word_table = self.word_table(len(pattern))
            allowed = self._permitted_rows(len(pattern), self._ruled.get(slot.cells, ""))
            allowed |= rows_of(word_table, [self._staying.get(slot.cells, "")])
            allowed &= rows_matching(word_table, pattern) & ~rows_taken(len(pattern))
            slots.append(OpenSlot(str(slot), pattern, cells, word_table, allowed))
        tables = SlotTables(tuple(slots), self.alphabet, self.problem.allow_repeats)
        return with_helpers(tables, grid, letters_of(grid)) if grid.paths else tables

    def _valued_words(self, length: int) -> WordTable:
        """The words that some slot of this length may take, with their values as scores."""
        prices, words = self._prices, {w for w in self._staying.values() if len(w) == length}
        for name in ("", *self._ruled.values()):
            words.update(self._permitted_words(length, name))
        ranks = parts(ranked(self.problem.words))[1].get(length) or WordTable(length)
        by_rank = {rank: _value_of_rank(rank, length, prices) for rank in set(ranks.scores)}
        values = dict(zip(ranks, map(by_rank.__getitem__, ranks.scores), strict=True))
        listed = parts(self.problem.words)[1].get(length) or WordTable(length)
        ordinary = bisect_left(listed.scores, -least_acceptable(self.problem.words), key=neg)
        for word in words.intersection(islice(listed, ordinary, None)):
            if values[word] < 0:
                values[word] -= prices.surcharge
        for word in sorted(words.difference(values)):
            values[word] = plain_value(word, self.editor, self.problem.words, prices)
        if prices.scale != 1:
            values = {word: prices.scale * value for word, value in values.items()}
        for word in words.intersection(self._bonuses):
            # The editor welcomes a word that was asked for, whatever its list thinks of it.
            if self.editor.weakness(word).merit == Merit.SOUND:
                values[word] = max(values[word], 0)
            values[word] += self._bonuses[word]
        rows = sorted(filter(words.__contains__, values), key=values.__getitem__, reverse=True)
        return WordTable(length, "\n".join(["", *rows, ""]), map(values.__getitem__, rows))

    def _rows_for(self, length: int, name: str) -> int:
        """The rows that a new entry may take. One that would sink a grid is never worth trying."""
        word_table = self.word_table(length)
        permitted = rows_where(word_table, set(self._permitted_words(length, name)).__contains__)
        least = self._prices.scale * (self._prices.value_of(Merit.POOR) - self._prices.surcharge)
        bearable = bisect_right(word_table.scores, -least, key=neg)
        return permitted if name else permitted & (1 << bearable) - 1


def slots_meeting(grid: Grid, area: Set[Cell]) -> list[Slot]:
    return [slot for slot in grid.slots if not area.isdisjoint(slot.cells)]


def surcharge(word: str, words: WordList, prices: Prices = _POLISHING) -> float:
    """What a weak entry costs a search beyond what it costs the verdict."""
    score = words.score(word)
    return prices.surcharge if score is not None and score <= least_acceptable(words) else 0.0


def plain_value(word: str, editor: Editor, words: WordList, prices: Prices = _POLISHING) -> float:
    """The value of a word, before its rank and any bonus."""
    merit = editor.weakness(word).merit
    return 0.0 if merit == Merit.SOUND else prices.value_of(merit) - surcharge(word, words, prices)


def _value_of_rank(rank: float, length: int, prices: Prices) -> float:
    """The value of a word that has this score in a ranked list."""
    level = level_of(rank)
    return prices.value_of(level) + _VALUE_OF_A_RANK * length * (rank - level)
