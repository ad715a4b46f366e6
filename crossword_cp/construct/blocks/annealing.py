"""Anneal the blocks round one placement of the theme."""

import re
from array import array
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import log
from typing import NamedTuple

from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.taste import Taste
from crossword_cp.construct.design import Design
from crossword_cp.construct.theme.placement import Placement, Placer
from crossword_cp.construct.theme.template import Drawing
from crossword_cp.native.construct._annealer import Annealer
from crossword_cp.native.construct._costs import Costs, Verdict
from crossword_cp.native.construct._lines import Lines
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid

SlotKey = tuple[int, int, str]
"""A line, counting the rows and then the columns; a start; and the letters typed in the slot."""

_COOL, _COLD = 1.2, 0.2
_SLOTS_REMEMBERED = 100_000
_FAULT_OF_A_DEAD_SLOT, _COST_OF_AN_UNLISTED_RUN = 0.75, 1.0
_BLANK_LINE, _SHORT_RUN, _LONE_CELL = (0, 0, 0, 2, 0, 0, 0, 0), (1, 0, 0, 1, 0, 0, 0, 0), (0,) * 8


class Candidate(NamedTuple):
    placement: Placement
    white: bytes
    """A byte for each cell, row by row inside a border."""
    verdict: Verdict


class Annealing:
    def __init__(
        self, design: Design, drawing: Drawing, placer: Placer, taste: Taste, odds: Odds
    ) -> None:
        self._design, self._placer, self.taste, self.odds = design, placer, taste, odds
        self._shortest = design.rules().min_length
        self._size = (design.height + 2) * (design.width + 2)
        self._cells = {
            cell: (cell[0] + 1) * (design.width + 2) + cell[1] + 1 for cell in placer.orbits
        }
        self._images = array("i", range(self._size))
        for ring in map(sorted, placer.orbits.values()):
            for cell, image in zip(ring, [*ring[1:], ring[0]], strict=True):
                self._images[self._cells[cell]] = self._cells[image]
        self._of_white = array("d", bytes(8 * self._size))
        lattice = [
            image
            for (row, column), images in placer.orbits.items()
            if row % 2 and column % 2 and (row, column) == min(images)
            for image in images
        ]
        for cell in lattice:
            self._of_white[self._cells[cell]] = taste.off_lattice
        for cell in drawing.blocks if drawing.is_sketch else ():
            self._of_white[self._cells[cell]] = taste.undrawn
        self._start = bytes(self.mask(c for c, at in self._cells.items() if not self._of_white[at]))
        self._figures = lru_cache(_SLOTS_REMEMBERED)(self._figures_of)
        self._typed_runs = {
            (line, run.start(), run[0])
            for line, text in enumerate(self._texts(drawing.letters))
            for run in re.finditer(r"[^.]+", "".join(cell[0] for cell in text))
        }

    def run(
        self,
        placement: Placement,
        start: bytes | None,
        *,
        steps: int,
        hot: float,
        caution: float,
        penalties: Mapping[SlotKey, float],
        seed: int,
        near: Iterable[Cell] | None = None,
    ) -> Candidate:
        """Moves begin `near` those cells, if given."""
        design, taste, white = self._design, self.taste, bytearray(start or self._start)
        is_fixed = bytearray(b"\1") * self._size
        for cell, at in self._cells.items():
            is_fixed[at] = cell in placement.white or cell in placement.black
            white[at] = cell in placement.white if is_fixed[at] else white[at]
        of_white, stacked = self._of_white[:], self._placer.stacked_cells(placement)
        for cell in stacked:
            of_white[self._cells[cell]] -= taste.unstacked
        is_open = self.mask(cell for cell in self._cells if cell not in placement.letters)
        texts = self._texts(placement.letters)
        themed = {
            (spot.column + design.height, spot.row, spot.word)
            if spot.is_down
            else (spot.row, spot.column, spot.word)
            for spot in placement.spots
        }

        def describe(line: int, first: int, length: int) -> tuple[float, ...]:
            if length < self._shortest:
                is_unchecked = length == 1 and not taste.checks_every_cell
                return _LONE_CELL if is_unchecked else _SHORT_RUN if length else _BLANK_LINE
            key = line, first, "".join(texts[line][first : first + length])
            if key in themed:
                return 1, length == 3, 0, 0, 0, 0, 0, 0
            *figures, cost, log_mass, share = self._figures(key, length)
            return *figures, cost + penalties.get(key, 0.0), log_mass, share

        lines = Lines(design.height, design.width, white, describe)
        costs = Costs(lines, bytes(is_open), of_white, taste, caution)
        free = (self._cells[cell] for cell in (self._cells if near is None else near))
        cells = array("i", (at for at in free if not is_fixed[at]))
        shortest = self._shortest if taste.checks_every_cell else 1
        annealer = Annealer(costs, self._images, bytes(is_fixed), shortest, seed)
        annealer.anneal(cells, steps * 5 // 6, hot, _COOL)
        found = annealer.anneal(cells, steps // 6, _COOL, _COLD)
        verdict = costs.verdict()
        cost = verdict.cost + self._placer.cost(placement) + taste.unstacked * len(stacked)
        return Candidate(placement, found, verdict._replace(cost=cost))

    def judged(self, placement: Placement, white: bytes) -> Candidate:
        return self.run(placement, white, steps=0, hot=_COOL, caution=1.0, penalties={}, seed=0)

    def grid(self, candidate: Candidate) -> Grid:
        letters, height, width = (
            candidate.placement.letters,
            self._design.height,
            self._design.width,
        )
        return Grid(
            [
                letters.get((r, c), EMPTY) if candidate.white[self._cells[r, c]] else BLOCK
                for c in range(width)
            ]
            for r in range(height)
        )

    def key_of(self, grid: Grid, cells: tuple[Cell, ...]) -> SlotKey:
        (row, column), pattern = cells[0], "".join(map(grid.__getitem__, cells))
        is_across = cells[1][0] == row
        return (row, column, pattern) if is_across else (grid.height + column, row, pattern)

    def mask(self, cells: Iterable[Cell]) -> bytearray:
        mask = bytearray(self._size)
        for cell in cells:
            mask[self._cells[cell]] = 1
        return mask

    def _figures_of(self, key: SlotKey, length: int) -> tuple[float, ...]:
        taste, is_across, pattern = self.taste, key[0] < self._design.height, key[2]
        words, log_mass = self.odds(pattern)
        open_cells, faults, cost = pattern.count(EMPTY), 0.0, 0.0
        if not open_cells:
            is_drawn, log_mass = key in self._typed_runs or len(pattern) > length, 0.0
            faults = 0 if words or is_drawn else _FAULT_OF_A_DEAD_SLOT
            cost += 0 if words else _COST_OF_AN_UNLISTED_RUN
        elif not words:
            faults = _FAULT_OF_A_DEAD_SLOT * max(1, (len(pattern) - open_cells) / 2)
        else:
            cost += taste.scarcity * max(0.0, taste.few_words - log(words))
        cost += taste.three if length == 3 else taste.four if length == 4 else 0
        is_rival = is_across and length == taste.longest_across < self._design.width
        is_long = length >= taste.long_length and not (is_across and taste.long_ones_run_down)
        return (
            1,
            length == 3,
            is_long,
            faults,
            is_across and bool(open_cells) and length > taste.longest_across,
            cost + taste.rival * is_rival,
            log_mass,
            log_mass / max(open_cells, 1),
        )

    def _texts(self, letters: Mapping[Cell, str]) -> list[list[str]]:
        height, width = self._design.height, self._design.width
        rows = [[letters.get((r, c), EMPTY) for c in range(width)] for r in range(height)]
        return rows + [list(column) for column in zip(*rows, strict=True)]
