"""Design a grid by growth alone: grow the whole, and then one window of it after another."""

import math
from itertools import product
from random import Random
from statistics import fmean

from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.growth.bare import bare_grid, drawn_cells
from crossword_cp.construct.growth.grower import Grower
from crossword_cp.construct.growth.vocabulary import vocabulary_of
from crossword_cp.construct.theme.placement import template_of
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.solve import scores
from crossword_cp.layout.checker import layout_faults
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.solvers.run import Run

_FIRST_BEAM, _BEAM_PER_SECOND = 4000, 300
"""A beam keeps this many partial grids, and this many more for each second of search so far."""
_MOST_CELLS_IN_A_BEAM = 400_000 * 13 * 13
"""It bounds the memory, at about 0.7 GB."""
_SECONDS_PER_CELL, _SECONDS_PER_PARTIAL_GRID = 5e-3, 7e-7
_SHORTEST_SIDE, _LARGEST_WINDOW = 7, 135
_OVERHANG = 2
"""A window is drawn up to this far over an edge and then pushed in, so it often lies on one."""
_SHARE_OF_WHOLE_GRIDS = 0.12
_MEAN_LOSS_ACCEPTED, _LOSS_FOR_A_FAULT = 1.0, 20
"""These are in preferred letters."""


class GrowthSearch:
    """Keeps the `best` grid so far, as an `Improver` does, but needs no designer.

    It walks from grid to grid, and may take one with a few preferred letters less. Its beams widen
    with its `age`: the seconds of search so far, as counted in their own steps. It proves nothing.
    """

    def __init__(self, problem: DesignProblem, run: Run, age: float = 0.0) -> None:
        design, self._template = problem.design, drawn_cells(problem.design)
        self.problem, self._run, self._random, self._age = problem, run, Random(run.seed), age
        self._empty = {c for c in self._template.white_cells() if self._template[c] == EMPTY}
        vocabulary = vocabulary_of(problem.fill_of(self._template), design.grid_style)
        most_blocks, kept_white = design.rules().span_of("blocks")[1], template_of(design).white
        self._grower = Grower(vocabulary, design.symmetry, most_blocks, kept_white, self._random)
        self.best: DesignedGrid | None = None
        self._present: Grid | None = None
        self._letters = -math.inf
        """The present grid's preferred letters, less a loss for each fault."""
        self._last_fault: str | None = None

    def offer(self, designed: DesignedGrid) -> None:
        """Keep a lawful grid if it is the best so far, and go on from it."""
        if not self.best or designed.standing < self.best.standing:
            self.best, self._present = designed, designed.grid
            self._letters = designed.preferred_letters

    def new_grid(self) -> DesignedGrid:
        """Forget the grids so far, and search until there is a lawful one."""
        self.best, self._present, self._letters, self._age = None, None, -math.inf, 0.0
        while not self.best:
            self._run.tick()
            self.step()
        return self.best

    def step(self) -> None:
        """Grow the whole grid, or a window of the present one."""
        is_whole = not self._present or self._random.random() < _SHARE_OF_WHOLE_GRIDS
        area = self._empty if is_whole else self._window()
        size = self._beam_size(len(area))
        self._age += len(area) * (_SECONDS_PER_CELL + _SECONDS_PER_PARTIAL_GRID * size)
        self._run.progress.note = f"growing {len(area)} cells, {size:,} ways at once"
        least = self._letters - self._random.expovariate(1 / _MEAN_LOSS_ACCEPTED)
        start = self._present or self._template
        for grid in self._grower.regrown(start, area, size, self._run):
            designed, faults = self._judged(grid)
            letters = designed.preferred_letters - _LOSS_FOR_A_FAULT * len(faults)
            if grid != start and letters >= least:
                self._present, self._letters, least = grid, letters, letters
            if faults:
                self._last_fault = faults[0]
            else:
                self.offer(designed)

    def remarks_on(self, designed: DesignedGrid) -> tuple[str, ...]:
        return ()

    def what_failed(self) -> str | None:
        return self._last_fault and f"the last grid that was grown broke a rule: {self._last_fault}"

    def _beam_size(self, cells: int) -> int:
        """One wide beam gains more than many narrow ones do, if it fits and ends in time."""
        in_time = self._run.remaining / (2 * _SECONDS_PER_PARTIAL_GRID * (cells + 1))
        in_memory = _MOST_CELLS_IN_A_BEAM / max(self._template.height * self._template.width, 169)
        return _FIRST_BEAM + int(min(_BEAM_PER_SECOND * self._age, in_time, in_memory))

    def _window(self) -> set[Cell]:
        """Draw a rectangle, with its images."""
        design, sides = self.problem.design, [_LARGEST_WINDOW, _LARGEST_WINDOW]
        size = design.height, design.width
        while math.prod(sides) > _LARGEST_WINDOW:
            sides = [self._random.randint(min(_SHORTEST_SIDE, whole), whole) for whole in size]
        spans = []
        for side, whole in zip(sides, size, strict=True):
            start = self._random.randint(-_OVERHANG, whole - side + _OVERHANG)
            start = min(max(start, 0), whole - side)
            spans.append(range(start, start + side))
        rings = (orbit(design.symmetry, (r, c), *size) for r, c in product(*spans))
        return self._empty & set().union(*rings)

    def _judged(self, grid: Grid) -> tuple[DesignedGrid, list[str]]:
        """Describe a grid, and give the faults that the checkers find in it."""
        design = self.problem.design
        pattern = grid.with_cells(dict.fromkeys(self._empty & set(grid.white_cells()), EMPTY))
        fill, free = self.problem.fill_of(pattern), design.grid_style.longest_free_run
        listed = [entry.score for entry in scores(fill, grid) if len(entry.word) > free]
        designed = bare_grid(design, pattern, grid, fmean(listed) if listed else None)
        faults = [*layout_faults(design.rules(), pattern), *FillChecker(fill).faults(grid)]
        return designed.with_preferred(self.problem.preferred), faults
