"""Design a grid by growth alone: grow the whole, and then one window of it after another."""

import math
from itertools import product
from random import Random
from statistics import fmean

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.growth.grower import Grower
from crossword_cp.construct.growth.vocabulary import Vocabulary
from crossword_cp.construct.theme.placement import Placer
from crossword_cp.errors import InputError, Parameter
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import scores
from crossword_cp.fill.tabulate import Tabulator
from crossword_cp.lexicon.merit import COSTS, level_of, ranked
from crossword_cp.native.construct._costs import Assessment
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.puzzle.words import WordTable, parts
from crossword_cp.solvers.run import Run

_VALUE_OF_A_LETTER, _VALUE_OF_A_REQUIRED_LETTER, _VALUE_OF_A_COST = 1.2, 2.5, -0.3
_FIRST_WIDTH, _WIDTH_PER_SECOND, _MOST_WIDTH = 4000, 300, 400_000
_SECONDS_PER_CELL, _SECONDS_PER_PARTIAL_GRID = 5e-3, 7e-7
_SHORTEST_SIDE, _LARGEST_WINDOW, _OVERHANG = 7, 135, 2
_SHARE_OF_WHOLE_GRIDS = 0.12
_TEMPERATURE, _LETTERS_PER_FAULT = 1.0, 20


class Packer:
    """Keeps the `best` grid so far, and tries to beat it at each step. It proves nothing.

    It walks from grid to grid, and may take one with a few preferred letters less. Its beams widen
    with its `age`: the seconds of search so far, as counted in their own steps.
    """

    def __init__(self, problem: DesignProblem, run: Run, age: float = 0.0) -> None:
        design = problem.design
        self.problem, self._run, self._random, self._age = problem, run, Random(run.seed), age
        self._placement = placement = Placer(design, []).bare
        blank = Grid([EMPTY * design.width] * design.height)
        self._template = blank.with_cells(dict.fromkeys(placement.black, BLOCK) | placement.letters)
        self._open = {cell for cell in blank.white_cells() if self._template[cell] == EMPTY}
        if problem.words is None:
            self._vocabulary = _any_runs(self._template)
        else:
            self._vocabulary = _vocabulary_of(
                problem.fill_of(self._template), design.grid_style.longest_free_run
            )
        most_blocks = design.rules().span_of("blocks")[1]
        self._grower = Grower(
            self._vocabulary, design.symmetry, most_blocks, placement.white, self._random
        )
        self.best: DesignedGrid | None = None
        self._present: Grid | None = None
        self._worth = -math.inf

    def offer(self, designed: DesignedGrid) -> None:
        """Keep a lawful grid if it is the best so far, and go on from it."""
        if not self.best or designed.standing < self.best.standing:
            self.best, self._present = designed, designed.grid
            self._worth = designed.preferred_letters

    def new_grid(self) -> DesignedGrid:
        """Forget the grids so far, and search until there is a lawful one."""
        self.best, self._present, self._worth, self._age = None, None, -math.inf, 0.0
        while not self.best:
            self._run.tick()
            self.step()
        return self.best

    def step(self) -> None:
        """Grow the whole grid, or a window of the present one."""
        is_whole = not self._present or self._random.random() < _SHARE_OF_WHOLE_GRIDS
        area = self._open if is_whole else self._window()
        # A wider beam gains more than many narrow ones do, but only if it ends in time.
        in_time = self._run.remaining / (2 * _SECONDS_PER_PARTIAL_GRID * (len(area) + 1))
        width = _FIRST_WIDTH + int(min(_WIDTH_PER_SECOND * self._age, in_time, _MOST_WIDTH))
        self._age += len(area) * (_SECONDS_PER_CELL + _SECONDS_PER_PARTIAL_GRID * width)
        self._run.progress.note = f"growing {len(area)} cells, {width:,} ways at once"
        least = self._worth + _TEMPERATURE * math.log(1 - self._random.random())
        start = self._present or self._template
        for grid in self._grower.regrown(start, area, width, self._run):
            designed, faults = self._judged(grid)
            worth = designed.preferred_letters - _LETTERS_PER_FAULT * faults
            if grid != start and worth >= least:
                self._present, self._worth, least = grid, worth, worth
            if not faults:
                self.offer(designed)

    def remarks_on(self, designed: DesignedGrid) -> tuple[str, ...]:
        return ()

    def what_failed(self) -> str:
        return "no grid that was grown has kept all the rules"

    def _window(self) -> set[Cell]:
        """Draw a rectangle, with its images. It lies against an edge more often than by chance."""
        design, sides = self.problem.design, [_LARGEST_WINDOW, _LARGEST_WINDOW]
        size = design.height, design.width
        while math.prod(sides) > _LARGEST_WINDOW:
            sides = [self._random.randint(min(_SHORTEST_SIDE, whole), whole) for whole in size]
        spans = []
        for side, whole in zip(sides, size, strict=True):
            start = self._random.randint(-_OVERHANG, whole - side + _OVERHANG)
            start = min(max(start, 0), whole - side)
            spans.append(range(start, start + side))
        cells = (
            image for r, c in product(*spans) for image in orbit(design.symmetry, (r, c), *size)
        )
        return self._open.intersection(cells)

    def _judged(self, grid: Grid) -> tuple[DesignedGrid, int]:
        """Describe a grid, and count the faults that the checkers find in it."""
        pattern = grid.with_cells(dict.fromkeys(self._open.intersection(grid.white_cells()), EMPTY))
        faults = int(not self.problem.design.allows(pattern))
        proposal = Proposal(self._placement, b"", Assessment(0, 0, 0.0, 0.0))
        if self.problem.words is None:
            return DesignedGrid(proposal, pattern, pattern), faults
        fill = self.problem.fill_of(pattern)
        listed = [entry.score for entry in scores(fill, grid)]
        designed = DesignedGrid(proposal, pattern, grid, fmean(listed) if listed else None)
        designed = designed.with_preferred(self.problem.preferred)
        return designed, faults + len(FillChecker(fill).faults(grid))


def _letters_in(template: Grid) -> set[str]:
    return {letter for row in template.cells for text in row for letter in text} - {BLOCK, EMPTY}


def _any_runs(template: Grid) -> Vocabulary:
    """Give words that fit any run, for a grid that is to stay empty."""
    if _letters_in(template):
        raise InputError("a template with letters needs ", Parameter("words"), " in this style")
    lengths = range(1, max(template.height, template.width) + 1)
    return Vocabulary(dict.fromkeys(("A" * n for n in lengths), 0.0), "A", allows_repeats=True)


def _vocabulary_of(rules: FillProblem, longest_free_run: int) -> Vocabulary:
    """Value each word that the rules permit, and those that the template has in full."""
    template, tabulator = rules.grid, Tabulator(rules)
    ranks = parts(ranked(rules.words))[1]
    values = dict.fromkeys(tabulator.alphabet, 0.0)
    for length in range(2, max(template.height, template.width) + 1):
        values |= dict.fromkeys(tabulator.permitted_words(length), 0.0)
        table = (
            ranks.get(length, WordTable(length)) if length > longest_free_run else WordTable(length)
        )
        by_rank = {rank: _VALUE_OF_A_COST * COSTS[level_of(rank)] for rank in set(table.scores)}
        listed = zip(table, table.scores, strict=True)
        values |= {word: by_rank[rank] for word, rank in listed if word in values}
    for slot in template.slots:
        for typed in template.entry(slot).split(EMPTY):
            if typed:
                values.setdefault(typed, 0.0)
    wanted = {w: _VALUE_OF_A_LETTER * len(w) for w in rules.preferred or () if w in values}
    wanted |= {w: _VALUE_OF_A_REQUIRED_LETTER * len(w) for w in rules.required if w in values}
    letters = "".join(sorted({*tabulator.alphabet, *_letters_in(template)}))
    return Vocabulary(values | wanted, letters, wanted)
