"""Plan a grid before filling it: anneal its blocks, and any preferred words, by a forecast.

A refill takes milliseconds, and a forecast of it takes microseconds. So a plan can move many blocks
and words at once, through grids that would not fill. `native/construct/_forecast.py` explains the
forecast. It is only an estimate, so a plan may have no fill.
"""

import math
from array import array
from bisect import bisect_right
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import accumulate
from random import Random
from typing import NamedTuple, Protocol

from crossword_cp.construct.blocks.annealing import UsualFigures, numbered_cells, orbit_links
from crossword_cp.construct.blocks.odds import Odds, ease_of, mass_of
from crossword_cp.construct.blocks.taste import Taste
from crossword_cp.fill.editing import Editor
from crossword_cp.fill.optimise.refilling import Cells, Refiller
from crossword_cp.native import is_compiled
from crossword_cp.native.construct._annealer import Annealer
from crossword_cp.native.construct._arena import Arena
from crossword_cp.native.construct._costs import Costs
from crossword_cp.native.construct._forecast import Forecast
from crossword_cp.native.construct._lines import Lines
from crossword_cp.native.construct._messages import Messages
from crossword_cp.native.construct._planner import Planner
from crossword_cp.native.construct._skeleton import Skeleton
from crossword_cp.native.construct._witness import Witness
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, Slot
from crossword_cp.puzzle.style import DAILY_AREA
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.puzzle.words import WordTable
from crossword_cp.solvers.run import Run

_SLOWNESS_UNCOMPILED = 100
_EFFORT_OF_A_DAILY_STEP = 1e-6
_MOST_LETTERS_OF_A_WITNESS = 64
"""A witness keeps a cell's letters as the bits of one number. Past this, a plan does without."""
_LARGEST_AREA = 21 * 21
"""A step copies the whole plan. So past this area, a plan takes fewer steps in the same time."""
_BYTES_OF_A_CELL, _BYTES_OF_A_WORD, _BYTES_OF_PADDING = 58, 2, 128
"""What the forecast and the skeleton take from their arena."""


class PlanSettings(NamedTuple):
    """Costs, like the temperatures of a `Cooling`, are in the units of a refiller's values."""

    worth_of_looks: float
    """The costs of a `Taste` are multiplied by this."""
    price_of_a_shortfall: float
    """The cost of each unit by which a slot's level is under `safe_level`."""
    price_of_a_forced_word: float
    """The cost of each unit by which the level of a slot with no open cell is under 0."""
    worth_of_the_fill: float = 0.0
    """If it is more than 0, the plan begins from a filled grid and stays filled. Its other words'
    values then count this much."""
    price_of_a_root: float = 0.0
    """What a filled plan's words lose in value for each root that they share."""
    detour: float = 0.0
    """How many further faults and objections a pattern may have on the way."""
    safe_level: float = 0.8
    """A slot lacks nothing at this level."""
    easing: float = 1.8
    """The price rises gradually over this much of the shortfall."""
    most_shared: float = 1.2
    """The most level that passes through one cell. It is about what freeing a cell would give."""
    most_loss: float = 20.0
    """A move that lifts words of more value than this is not worth a forecast."""
    survival: float = 0.7
    """The chance that an old entry can stay when a new slot crosses it."""


class Cooling(NamedTuple):
    steps_per_cell: int
    hot: float
    cold: float


class Plan(NamedTuple):
    grid: Grid
    cost: float
    """It compares only with those of plans that had the same words and prices."""


class Walk(Protocol):
    """An annealing that is under way. Each call goes on from where the last one ended."""

    def __call__(self, cooling: Cooling, tabu: Container[bytes] = ()) -> Plan:
        """Give the cheapest plan met in the later steps, unless its mask is `tabu`."""


class NumberedWords:
    """The words of some tables, one for each length from 0, numbered in one series."""

    def __init__(self, tables: list[WordTable], editor: Editor) -> None:
        self._tables, self._editor = tables, editor
        self.offsets = array("i", accumulate(map(len, tables), initial=0))
        self.values = array("d", (min(value, 0) for table in tables for value in table.scores))
        """What each word takes from a grid's value. Bonuses are left to the planner."""
        self.roots_of = cache(self._roots_of)

    def number_of(self, word: str) -> int | None:
        row = self._tables[len(word)].row(word)
        return None if row is None else self.offsets[len(word)] + row

    def roots(self, word: str) -> frozenset[str]:
        """What no other entry may share with a word. A run of one cell is no entry."""
        return self._editor.roots(word) | {word} if len(word) > 1 else frozenset()

    def _roots_of(self, number: int) -> frozenset[str]:
        length = bisect_right(self.offsets, number) - 1
        return self.roots(self._tables[length].word(number - self.offsets[length]))


class Planning:
    """The face of the compiled planner, for grids of one size and one set of words."""

    def __init__(self, refiller: Refiller, symmetry: str, score_bias: float) -> None:
        """In a forecast, a word weighs exp(`score_bias` times its value), and at most 1."""
        grid, self._symmetry, self._alphabet = refiller.problem.grid, symmetry, refiller.alphabet
        self._size = grid.height, grid.width
        self._numbers = numbered_cells(*self._size)
        self._orbits = {cell: orbit(symmetry, cell, *self._size) for cell in self._numbers}
        self._places = (grid.height + 2) * (grid.width + 2)
        tables = [refiller.word_table(length) for length in range(2, max(self._size) + 1)]
        # Most crossings are with short words, whose letters are not those of long ones.
        ease = ease_of(tables[:4], self._alphabet)
        # An unchecked cell is a run of one cell, and takes any letter.
        letters = WordTable(1, "\n".join(["", *self._alphabet, ""]), [0] * len(self._alphabet))
        masses = [mass_of(t, self._alphabet, ease, score_bias, 0) for t in (letters, *tables)]
        self._tables, self._editor = [WordTable(0), letters, *tables], refiller.editor
        self._messages = Messages(masses, ease)

    def walk(
        self,
        refiller: Refiller,
        grid: Grid,
        taste: Taste,
        settings: PlanSettings,
        run: Run,
        *,
        preferred: Iterable[str] = (),
        untouched: Iterable[Cell] = (),
        worths: Mapping[Cells, float] | None = None,
    ) -> Walk:
        """Start from a grid's blocks and `preferred` words. Its other letters go, unless fixed.

        With a `worth_of_the_fill`, they stay, and are changed as the plan needs.

        The refiller's fixed cells and the `untouched` ones keep their colours. `worths` has each
        slot of a draft, with what a plan gains by leaving it and its crossing slots alone.
        """
        settled = [slot for slot in grid.slots if self._is_settled(refiller, grid, slot)]
        fixed = set(refiller.fixed)
        if settings.worth_of_the_fill:
            fixed.update(*(slot.cells for slot in settled))
        loose = {cell: at for cell, at in self._numbers.items() if cell not in fixed}
        white = bytearray(self.mask(grid))
        is_fixed = self._fixed_colours({*fixed, *untouched}, settled)
        free = array("i", (at for at in loose.values() if not is_fixed[at]))
        blocks = self._annealer(white, is_fixed, taste, refiller.random)

        free_words = set(preferred).difference(map(grid.entry, settled))
        words = sorted(w for w in free_words if len(w) <= max(self._size) and refiller.value(w) > 0)
        words.sort(key=len)
        of_cells, of_words = _BYTES_OF_A_CELL * self._places, _BYTES_OF_A_WORD * len(words)
        arena = Arena(of_cells + of_words + _BYTES_OF_PADDING)
        forecast = self._forecast(arena, white, self._codes(grid, fixed), settled, settings)
        spellings = [list(map(self._alphabet.index, word)) for word in words]
        skeleton = Skeleton(forecast, arena, spellings, array("d", map(refiller.value, words)))
        places = {grid.entry(slot): self._place_of(slot.cells) for slot in grid.slots}
        for number, word in enumerate(words):
            if word in places:
                skeleton.lay(number, places[word])
        witness = None
        if settings.worth_of_the_fill and len(self._alphabet) <= _MOST_LETTERS_OF_A_WITNESS:
            witness = self._witness(forecast, grid, [*words, *map(grid.entry, settled)], settings)
        planner = Planner(blocks, arena, skeleton, witness, self._draft(worths or {}), settings)
        of_settled = sum(max(refiller.value(grid.entry(slot)), 0) for slot in settled)
        area, texts = len(self._numbers), [*self._alphabet, EMPTY]  # An open cell's code is -1.

        def go_on(cooling: Cooling, tabu: Container[bytes] = ()) -> Plan:
            steps_per_cell, hot, cold = cooling
            steps = int(steps_per_cell * len(loose) / max(1, area / _LARGEST_AREA) ** 2)
            run.spend(_EFFORT_OF_A_DAILY_STEP * steps * max(1, area / DAILY_AREA))
            steps //= 1 if is_compiled() else _SLOWNESS_UNCOMPILED
            colours, codes, cost = planner.anneal(free, steps, (hot, cold), tabu, run.tick)
            cells = {cell: texts[codes[at]] if colours[at] else BLOCK for cell, at in loose.items()}
            return Plan(grid.with_cells(cells), cost - of_settled)

        return go_on

    def mask(self, grid: Grid) -> bytes:
        """Give a byte for each numbered cell: 1 if it is white."""
        white = {self._numbers[cell] for cell in grid.white_cells()}
        return bytes(at in white for at in range(self._places))

    def window(self, centre: Cell, share: float, random: Random) -> set[Cell]:
        """Draw an oval round a cell that holds this share of the cells, with its images."""
        (row, column), stretch = centre, random.uniform(0.6, 1.6)
        cells = sorted(
            self._numbers,
            key=lambda cell: math.hypot((cell[0] - row) * stretch, (cell[1] - column) / stretch),
        )
        oval = cells[: math.ceil(share * len(cells))]
        return {image for cell in oval for image in self._orbits[cell]}

    def _is_settled(self, refiller: Refiller, grid: Grid, slot: Slot) -> bool:
        """Whether a slot needs no word, or one that a forecast cannot judge, as with a rebus."""
        typed = [grid[cell] for cell in slot.cells if cell in refiller.fixed]
        is_plain = all(len(text) == 1 and text in self._alphabet for text in typed)
        return len(typed) == len(slot.cells) or not is_plain or refiller.has_a_rule(slot)

    def _fixed_colours(self, cells: set[Cell], settled: Iterable[Slot]) -> bytes:
        """Mark these cells, the settled slots with the blocks at their ends, and their images."""
        for slot in settled:
            (top, left), (bottom, right) = slot.cells[0], slot.cells[-1]
            down, across = (0, 1) if slot.direction == "A" else (1, 0)
            cells |= {*slot.cells, (top - down, left - across), (bottom + down, right + across)}
        is_fixed = bytearray(b"\1") * self._places
        for cell, at in self._numbers.items():
            is_fixed[at] = not cells.isdisjoint(self._orbits[cell])
        return bytes(is_fixed)

    def _codes(self, grid: Grid, cells: Iterable[Cell]) -> list[int]:
        """Give the code of each of these cells' letters, and -1 for the other numbered cells."""
        codes = [-1] * self._places
        for cell in cells:
            # Any code will do for a rebus, since the slots through it are settled.
            codes[self._numbers[cell]] = max(self._alphabet.find(grid[cell]), 0)
        return codes

    def _forecast(
        self,
        arena: Arena,
        white: bytearray,
        codes: list[int],
        settled: Iterable[Slot],
        settings: PlanSettings,
    ) -> Forecast:
        places = {self._place_of(slot.cells) for slot in settled}
        is_settled = bytes(place in places for place in range(2 * self._places))
        stride = self._size[1] + 2
        return Forecast(self._messages, arena, white, stride, codes, is_settled, settings)

    @cached_property
    def _words(self) -> NumberedWords:
        """Only a witness needs these, and polishing uses none."""
        return NumberedWords(self._tables, self._editor)

    def _witness(
        self, forecast: Forecast, grid: Grid, reserved: list[str], settings: PlanSettings
    ) -> Witness:
        """Make a witness of a filled grid. Its words should have no root of the `reserved` ones."""
        codes = self._codes(grid, grid.white_cells())
        taken = frozenset[str]().union(*map(self._words.roots, reserved))
        witness = Witness(forecast, self._words, codes, taken, settings.price_of_a_root)
        for slot in grid.slots:
            if (number := self._words.number_of(grid.entry(slot))) is not None:
                witness.enter(self._place_of(slot.cells), number)
        return witness

    def _annealer(
        self, white: bytearray, is_fixed: bytes, taste: Taste, random: Random
    ) -> Annealer:
        """Make an annealer that knows the rules and the looks of blocks, but nothing of words."""
        height, width = self._size
        no_words = Odds(None, None, 0)
        across, down = (UsualFigures(taste, no_words, {}, is_across) for is_across in (True, False))
        texts = [EMPTY * width] * height + [EMPTY * height] * width
        lines = Lines(height, width, white, texts, (across, down), {})
        of_white = array("d", (random.gauss(0, taste.noise) for _ in white))
        costs = Costs(lines, bytes(white), of_white, replace(taste, tightness=0), 0.0)
        shortest = taste.min_length if taste.checks_every_cell else 1
        links = orbit_links(self._symmetry, height, width)
        return Annealer(costs, links, is_fixed, shortest, random.getrandbits(31))

    def _draft(self, worths: Mapping[Cells, float]) -> tuple["array[int]", "array[float]"]:
        """Give the length and the worth of the draft's slot at each place."""
        lengths, values = array("i", [0, 0]) * self._places, array("d", [0, 0]) * self._places
        for cells, worth in worths.items():
            lengths[self._place_of(cells)], values[self._place_of(cells)] = len(cells), worth
        return lengths, values

    def _place_of(self, cells: Cells) -> int:
        is_down = cells[0][0] != cells[-1][0]
        return self._numbers[cells[0]] + self._places * is_down
