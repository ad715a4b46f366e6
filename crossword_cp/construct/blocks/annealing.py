"""Anneal the blocks round one placement of the theme."""

import re
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from math import ceil, log
from random import Random
from typing import NamedTuple

from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.taste import Taste
from crossword_cp.construct.theme.placement import Placer, ThemePlacement, lines_through
from crossword_cp.native import is_compiled
from crossword_cp.native.construct._annealer import Annealer
from crossword_cp.native.construct._costs import Assessment, Costs
from crossword_cp.native.construct._lines import Lines
from crossword_cp.puzzle.grid import BLOCK, EITHER, EMPTY, Cell, Grid
from crossword_cp.puzzle.symmetry import orbit

SlotKey = tuple[int, int, str]
"""A line, counting the rows and then the columns; a start; and the slot's text.

A path has the line `_ALONG_A_PATH`, and its place among the paths for a start.
"""
Penalties = dict[SlotKey, float]

_SLOWNESS_UNCOMPILED = 8
_COOL, _COLD = 1.2, 0.2
_PRIVATE_USE = 0xF0000
_FAULT_OF_A_DEAD_SLOT, _MOST_REMEMBERED = 0.75, 150_000
_ALONG_A_PATH = -1
# For each letter past the second, a word is this much less likely to survive a change of one.
_LOG_CHANCE_OF_A_TWIN = -0.9


class Figures(NamedTuple):
    """One slot's share of each total, in the order in which the compiled code reads them."""

    entries: float = 0
    threes: float = 0
    long_entries: float = 0
    faults: float = 0
    objections: float = 0
    cost: float = 0
    log_mass: float = 0
    log_mass_per_cell: float = 0


def _of_a_typed_entry(length: int, cost: float = 0) -> Figures:
    return Figures(entries=1, threes=length == 3, cost=cost)


def _spellings(rebuses: Mapping[int, str], is_across: bool) -> list[dict[int, str]]:
    """Give what each character for a rebus or a two-letter cell is in each reading of a slot."""
    first, second = dict(rebuses), dict(rebuses)
    for code, text in rebuses.items():
        if pair := Grid([[text]]).pairs.get((0, 0)):
            is_either = pair.mark == EITHER
            first[code] = pair.first if is_either or is_across else pair.second
            second[code] = pair.second if is_either else first[code]
    return [first] if first == second else [first, second]


class UsualFigures(dict[str, Figures]):
    """A cache of figures by a slot's text. `rebuses` has the cells that take several characters."""

    def __init__(
        self, taste: Taste, odds: Odds, rebuses: Mapping[int, str], is_across: bool
    ) -> None:
        super().__init__()
        self._taste, self._odds, self._is_across = taste, odds, is_across
        self._spellings = _spellings(rebuses, is_across)

    def __missing__(self, text: str) -> Figures:
        if len(self) == _MOST_REMEMBERED:
            self.clear()
        if len(text) >= self._taste.min_length:
            self[text] = self.of_a_slot(text)
        elif len(text) == 1 and not self._taste.checks_every_cell:
            self[text] = Figures()
        else:
            self[text] = Figures(entries=1, faults=1) if text else Figures(faults=2)
        return self[text]

    def of_a_slot(self, text: str) -> Figures:
        taste, is_across, length = self._taste, self._is_across, len(text)
        readings = set(map(text.translate, self._spellings))
        words, log_mass = min(map(self._odds, readings))
        if len(readings) > 1:
            log_mass += _LOG_CHANCE_OF_A_TWIN * (length - 2)
        open_cells = text.count(EMPTY)
        cost = taste.three if length == 3 else taste.four if length == 4 else 0.0
        if words and open_cells:
            cost += taste.scarcity * max(0.0, taste.few_words - log(words))
        longest = taste.longest_across if is_across and taste.longest_across else length + 1
        may_be_long = not (is_across and taste.long_ones_run_down)
        return Figures(
            entries=1,
            threes=length == 3,
            long_entries=length >= taste.long_length and may_be_long,
            # The more letters a dead slot crosses, the further it is from being mended.
            faults=0 if words else _FAULT_OF_A_DEAD_SLOT * max(1, (length - open_cells) / 2),
            objections=length > longest,
            cost=cost + taste.rival * (length == longest),
            log_mass=log_mass if open_cells else 0,
            log_mass_per_cell=log_mass / open_cells if open_cells else 0,
        )


class Proposal(NamedTuple):
    """A pattern of blocks round a placement of the theme, with what the annealer makes of it."""

    placement: ThemePlacement
    white: bytes
    """A byte for each numbered cell: 1 if it is white."""
    assessment: Assessment


def numbered_cells(height: int, width: int) -> dict[Cell, int]:
    """Number the cells as the compiled code does: row by row, inside a border."""
    return {(r, c): (r + 1) * (width + 2) + c + 1 for r in range(height) for c in range(width)}


@cache
def orbit_links(symmetry: str, height: int, width: int) -> "array[int]":
    """Take each numbered cell to the next of those that symmetry ties to it."""
    numbers, links = numbered_cells(height, width), array("i", range((height + 2) * (width + 2)))
    for ring in (sorted(orbit(symmetry, cell, height, width)) for cell in numbers):
        for cell, image in zip(ring, [*ring[1:], ring[0]], strict=True):
            links[numbers[cell]] = numbers[image]
    return links


class Annealing:
    """The face of the compiled annealer."""

    def __init__(
        self, placer: Placer, taste: Taste, odds: Odds, random: Random, tick: Callable[[], None]
    ) -> None:
        design, template = placer.design, placer.template
        self._height, self._width = design.height, design.width
        self._placer, self._taste, self._random, self._tick = placer, taste, random, tick
        self.risk_weight = 1.0
        """How much being hard to fill counts against looks."""
        self.penalties: Penalties = {}
        self._size = (design.height + 2) * (design.width + 2)
        self._cells = numbered_cells(design.height, design.width)
        self._images = orbit_links(design.symmetry, design.height, design.width)
        self._of_white = array("d", bytes(8 * self._size))
        for cell, at in self._cells.items():
            is_sketched = template.is_sketch and cell in template.blocks
            is_off_lattice = not lines_through(design, template.lattice, cell)
            self._of_white[at] = taste.undrawn * is_sketched + taste.off_lattice * is_off_lattice
        self._start = bytes(self.mask(c for c, at in self._cells.items() if not self._of_white[at]))
        for at in self._cells.values():
            self._of_white[at] += random.gauss(0, taste.noise)
        rebuses = dict(enumerate(placer.rebuses, _PRIVATE_USE))
        self._symbols = {text: chr(code) for code, text in rebuses.items()}
        self._usual = (
            UsualFigures(taste, odds, rebuses, is_across=True),
            UsualFigures(taste, odds, rebuses, is_across=False),
        )
        # A run that the user typed may be an entry as it stands, listed or not.
        self._typed_runs = {
            (line, run.start(), len(run[0])): _of_a_typed_entry(len(run[0]), taste.unlisted)
            for line, text in enumerate(self._texts(template.letters))
            for run in re.finditer(f"[^.]{{{taste.min_length},}}", text)
        }

    def anneal(
        self,
        placement: ThemePlacement,
        start: bytes | None,
        steps_per_cell: int,
        hot: float,
        near: Iterable[Cell] | None = None,
    ) -> Proposal:
        """Anneal from `start`, cooling from `hot`. Moves begin at the cells `near`, or anywhere."""
        taste, white = self._taste, bytearray(start or self._start)
        is_fixed = bytearray(b"\1") * self._size
        for cell, at in self._cells.items():
            is_fixed[at] = cell in placement.white or cell in placement.black
            white[at] = cell in placement.white if is_fixed[at] else white[at]
        costs = self._costs(placement, white, self.risk_weight, self.penalties)
        free = (self._cells[cell] for cell in (self._cells if near is None else near))
        cells = array("i", (at for at in free if not is_fixed[at]))
        shortest = taste.min_length if taste.checks_every_cell else 1
        seed = self._random.getrandbits(31)
        annealer = Annealer(costs, self._images, bytes(is_fixed), shortest, seed)
        slowness = 1 if is_compiled() else _SLOWNESS_UNCOMPILED
        steps = steps_per_cell * (len(self._cells) // slowness)
        annealer.anneal(cells, steps * 5 // 6, hot, _COOL, self._tick)
        found = annealer.anneal(cells, steps // 6, _COOL, _COLD, self._tick)
        return Proposal(placement, found, self._assessment(placement, costs, self.penalties))

    def judged(self, placement: ThemePlacement, white: bytes) -> Proposal:
        """Assess a pattern as it stands, without any penalties."""
        costs = self._costs(placement, bytearray(white), risk_weight=1.0, penalties={})
        return Proposal(placement, white, self._assessment(placement, costs, penalties={}))

    def grid(self, proposal: Proposal) -> Grid:
        letters, white = proposal.placement.letters, proposal.white
        cells = [
            letters.get(cell, EMPTY) if white[at] else BLOCK for cell, at in self._cells.items()
        ]
        template = self._placer.template
        turning = sorted(spot for spot in proposal.placement.spots if spot.entry.turns)
        return Grid(
            (cells[at : at + self._width] for at in range(0, len(cells), self._width)),
            paths=[*template.paths, *(spot.cells for spot in turning)],
            replaced=[*template.replaced, *(leg.cells for spot in turning for leg in spot.legs)],
        )

    def key_of(self, placement: ThemePlacement, slot: Sequence[Cell]) -> SlotKey:
        text = self._text(placement.letters, slot)
        if slot in (paths := self._placer.template.paths):
            return _ALONG_A_PATH, paths.index(slot), text
        return *self._line_and_start(slot), text

    def _line_and_start(self, run: Sequence[Cell]) -> tuple[int, int]:
        row, column = run[0]
        return (row, column) if run[1][0] == row else (self._height + column, row)

    def mask(self, cells: Iterable[Cell]) -> bytearray:
        mask = bytearray(self._size)
        for cell in cells:
            mask[self._cells[cell]] = 1
        return mask

    def _costs(
        self, placement: ThemePlacement, white: bytearray, risk_weight: float, penalties: Penalties
    ) -> Costs:
        of_white = self._of_white[:]
        for cell in self._placer.stacked_cells(placement):
            of_white[self._cells[cell]] -= self._taste.unstacked
        is_open = self.mask(cell for cell in self._cells if cell not in placement.letters)
        texts = self._texts(placement.letters)
        special = self._special_figures(placement, texts, penalties)
        lines = Lines(self._height, self._width, white, texts, self._usual, special)
        return Costs(lines, bytes(is_open), of_white, self._taste, risk_weight)

    def _assessment(
        self, placement: ThemePlacement, costs: Costs, penalties: Penalties
    ) -> Assessment:
        """Add what the theme's places cost to what the blocks cost."""
        assessment, stacked = costs.assessment(), self._placer.stacked_cells(placement)
        cost = assessment.cost + self._placer.cost(placement) + self._taste.unstacked * len(stacked)
        faults, template = assessment.faults, self._placer.template
        # No block changes a path, but the letters that the theme puts on it do.
        for path in template.paths:
            if (text := self._text(placement.letters, path)) != self._text(template.letters, path):
                figures = self._usual[0].of_a_slot(text)
                faults += ceil(figures.faults)
                cost += figures.cost + self._taste.fault * figures.faults
                cost += penalties.get(self.key_of(placement, path), 0.0)
        return assessment._replace(faults=faults, cost=cost)

    def _special_figures(
        self, placement: ThemePlacement, texts: list[str], penalties: Penalties
    ) -> dict[tuple[int, int, int], Sequence[float]]:
        special: dict[tuple[int, int, int], Sequence[float]] = {}
        for (line, start, text), penalty in penalties.items():
            if line != _ALONG_A_PATH and texts[line].startswith(text, start):
                usual = self._usual[line >= self._height][text]
                special[line, start, len(text)] = usual._replace(cost=usual.cost + penalty)
        special |= self._typed_runs
        # These runs need no word from the list.
        runs = [leg.cells for spot in placement.spots for leg in spot.legs]
        for run in (*runs, *self._placer.template.replaced):
            if len(run) >= self._taste.min_length:
                special[*self._line_and_start(run), len(run)] = _of_a_typed_entry(len(run))
        return special

    def _texts(self, letters: Mapping[Cell, str]) -> list[str]:
        text, width = self._text(letters, self._cells), self._width
        rows = [text[at : at + width] for at in range(0, len(text), width)]
        return rows + [text[column::width] for column in range(width)]

    def _text(self, letters: Mapping[Cell, str], cells: Iterable[Cell]) -> str:
        typed = [letters.get(cell, EMPTY) for cell in cells]
        return "".join(self._symbols.get(text, text) for text in typed)
