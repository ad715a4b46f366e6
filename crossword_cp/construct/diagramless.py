"""Design a fair diagramless: one whose clue numbers have exactly one layout.

The solver is told the size, the symmetry and the starting square. Each attempt has three phases:

1. *Draw.* Cut some corners off the grid, place the theme, and anneal the other blocks.
2. *Remove the rivals.* Count the layouts that have the same numbers. Flip a cell near one on which
   they disagree, let the annealer mend the pattern round it, and count again. A move is kept, as in
   annealing, by what it does to the logarithm of the count and to the pattern's looks.
3. *Fill.* The designer gets the pattern with every cell fixed.

Every count is complete, so a count of one is a proof.
"""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import count, product
from random import Random

from crossword_cp.construct import remarks
from crossword_cp.construct.blocks.annealing import Annealing, Proposal
from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.taste import Taste, taste_for
from crossword_cp.construct.design import Design, DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Exhausted
from crossword_cp.construct.generate import (
    DesignSearch,
    allow_time_for_a_grid,
    count_in,
    search_over,
)
from crossword_cp.construct.theme.groups import arrangements
from crossword_cp.construct.theme.placement import Placer, ThemePlacement, template_changes
from crossword_cp.construct.trials import rank, trial
from crossword_cp.errors import note
from crossword_cp.fill.avoiding import ever_looser
from crossword_cp.layout.analysis.setter import judge_fairness
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solution_set import SolutionSet
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, Cell, Grid
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.symmetry import Symmetry, implied
from crossword_cp.puzzle.template import GridWithWhites
from crossword_cp.solvers.run import OutOfEffort, OutOfTime, Run
from crossword_cp.solvers.search import Recorder

# Steps of annealing for each cell of the grid, and temperatures in the units of `Taste`.
_BRIEF, _THOROUGH, _MENDING = 40, 300, 1
_HOT, _MILD = 14.0, 3.0
_PLACEMENTS_PER_GROUP = 4
_COST_OF_LOG_COUNT, _TEMPERATURE = 14.0, 4.0
_MOVES, _REACH_OF_A_FLIP, _REACH_OF_MENDING = 500, 2, 3
_EFFORT_OF_A_COUNT = 0.3
# A grid is the best of this many, or of those that this many further attempts bring.
_GRIDS_COMPARED, _ATTEMPTS_AFTER_A_GRID = 4, 8
_ILLEGAL_BEFORE_LOOSENING, _STEPS_TO_A_PROOF = 12, 12


def as_told(design: Design, grid: Grid) -> LayoutProblem:
    """Give the problem that the solver of this grid faces."""
    return replace(design.rules(), numbering=Numbering.of(grid), start=min(grid.numbers)[1] + 1)


def with_hints(design: Design, puzzle: Puzzle) -> Puzzle:
    """Make the puzzle a diagramless, whose notes give its size, symmetry and starting square."""
    finder = LayoutFinder(as_told(design, puzzle.grid), "frontier", Run())
    hinted = judge_fairness(finder, puzzle, "frontier").puzzle
    assert hinted is not None
    return hinted


def search_for_diagramless(
    problem: DesignProblem, run: Run, best: bool, fillable: bool
) -> DesignSearch:
    """Search for `run.wanted` fair grids or, with `best`, ever better ones."""
    designer = _FairDesigner(problem, run)
    reason = remarks.impossible_at_sight(problem)
    recorder = Recorder("annealing", run, lambda: reason or "no legal grid has all that is asked")

    def grids() -> Generator[DesignedGrid]:
        try:
            if reason:
                raise Exhausted
            yield from (_ever_better if best else _distinct_grids)(designer, run)
        except Exhausted:
            recorder.complete = True
        except OutOfTime:
            recorder.findings.reason = designer.what_failed()
            raise

    return search_over(grids(), problem, recorder, fillable)


def _distinct_grids(designer: "_FairDesigner", run: Run) -> Generator[DesignedGrid]:
    """Yield grids with different patterns, each the best of a few."""
    spare: list[DesignedGrid] = []
    while run.progress.count != run.wanted:
        allow_time_for_a_grid(run)
        attempts_left = _ATTEMPTS_AFTER_A_GRID
        try:
            while len(spare) < _GRIDS_COMPARED and attempts_left:
                attempts_left -= bool(spare)
                if designed := designer.attempt():
                    spare.append(designed)
        except (OutOfTime, KeyboardInterrupt) as stop:
            is_last = run.progress.count + 1 == run.wanted
            if not spare or not (is_last or isinstance(stop, OutOfTime)):
                raise
        spare.sort(key=rank)
        for remark in spare[0].remarks:
            note(remark)
        count_in(spare[0], run)
        yield spare.pop(0)


def _ever_better(designer: "_FairDesigner", run: Run) -> Generator[DesignedGrid]:
    """Yield each grid that beats the last, until time is up."""
    shown = None
    try:
        while True:
            designed = designer.attempt()
            if designed and (shown is None or rank(designed) < rank(shown)):
                shown, run.progress.count = designed, 1
                yield shown
    except OutOfTime:
        if shown is None:
            raise
        for remark in shown.remarks:
            note(remark)


class _FairDesigner:
    """Makes attempts, in the phases that are described above."""

    def __init__(self, problem: DesignProblem, run: Run) -> None:
        self._problem, self._design, self._run = problem, problem.design, run
        self._random = Random(run.seed)
        self._placers = [Placer(self._design, groups) for groups in arrangements(self._design)]
        strictest = ever_looser(problem, problem.words)[0] if problem.words else problem
        self._odds = Odds(problem.words, strictest.lowest_score, 0.0, problem.extra_words)
        self._fair_patterns: set[Grid] = set()
        self._attempts = self._legal = self._filled = 0

    def attempt(self) -> DesignedGrid | None:
        """Try once for a new fair grid. It raises `Exhausted` if there is no legal grid at all."""
        self._run.tick(f"{self._attempts:,} patterns tried, {len(self._fair_patterns):,} fair")
        self._attempts += 1
        if not self._legal and self._attempts % _ILLEGAL_BEFORE_LOOSENING == 0:
            trial(DesignProblem(self._design), self._aside(), _STEPS_TO_A_PROOF, has_grid=False)
            self._placers = self._placers[1:] or self._placers
        placer = self._placers[0]
        taste = _taste_for_diagramless(self._design)
        annealing = Annealing(placer, taste, self._odds, self._random, self._run.tick)
        proposal = self._drawn(placer, annealing)
        if proposal is None or proposal.assessment.faults:
            return None
        self._legal += 1
        proposal = self._without_rivals(proposal, placer, annealing)
        if proposal is None or (pattern := annealing.grid(proposal)) in self._fair_patterns:
            return None
        self._fair_patterns.add(pattern)
        designed = self._filled_in(DesignedGrid(proposal, pattern, pattern))
        if designed is None:
            return None
        layouts = self._layouts(designed.grid, effort=math.inf)
        if layouts is None or layouts.total != 1 or not self._design.allows(designed.grid):
            raise RuntimeError("the designer gave a diagramless that is not fair")
        self._filled += 1
        return replace(designed, remarks=tuple(self._remarks(designed, placer)))

    def _remarks(self, designed: DesignedGrid, placer: Placer) -> Iterator[str]:
        """Say where a grid departs from what was asked for."""
        design, placement = self._design, designed.proposal.placement
        yield from template_changes(design, placer.template, designed.pattern)
        order = [word for word in placement.theme if word not in design.down]
        if not design.any_order and order != [word for word in design.theme if word in order]:
            yield f"the theme's order is {', '.join(order)}"
        if not placement.is_from(arrangements(design)[0]):
            yield "no grid was found with the whole theme in symmetric places"

    def what_failed(self) -> str | None:
        """Say how far the attempts came, if none gave a grid."""
        if self._filled:
            return None
        if self._fair_patterns:
            return f"no fill was found for any of {len(self._fair_patterns):,} fair patterns"
        return "no pattern was found whose numbers have only one layout"

    def _drawn(self, placer: Placer, annealing: Annealing) -> Proposal | None:
        """Anneal briefly round some placements of the theme, and thoroughly round the best."""
        sketches = []
        for _ in range(max(1, _PLACEMENTS_PER_GROUP * len(placer.groups))):
            if placement := placer.random_placement(self._random):
                outlined = self._with_corners_cut(placement, placer)
                sketches.append(annealing.anneal(outlined, None, _BRIEF, _HOT))
        if not sketches:
            return None
        return annealing.anneal(min(sketches, key=_cost).placement, None, _THOROUGH, _HOT)

    def _with_corners_cut(self, placement: ThemePlacement, placer: Placer) -> ThemePlacement:
        """Fix a staircase of blocks in each top corner, and its images, clear of the theme.

        Blocks in a bottom corner change no number, so only a symmetry can tell a solver of them.
        """
        design, random = self._design, self._random
        if placer.template.blocks:
            return placement
        side = min(design.height, design.width)
        # Smaller cuts are tried too if the usual ones leave no legal pattern.
        is_stuck = self._attempts > 2 * self._legal + 2 and random.random() < 0.5
        black = placement.black
        for corner in sorted({min(placer.orbits[0, c]) for c in (0, design.width - 1)}):
            tread = random.choice((1, 1, 2, 3))
            depth = 0 if is_stuck else random.randint(side // 5, side * 2 // 5)
            for size in range(depth // tread, 0, -1):
                steps = product(range(size * tread), repeat=2)
                cells = [
                    (r, abs(corner[1] - c)) for r, c in steps if r // tread + c // tread < size
                ]
                cut = frozenset(image for cell in cells for image in placer.orbits[cell])
                if cut.isdisjoint(placement.white):
                    black |= cut
                    break
        return placement._replace(black=black)

    def _without_rivals(
        self, proposal: Proposal, placer: Placer, annealing: Annealing
    ) -> Proposal | None:
        """Move blocks until the numbers have one layout. None means that the moves ran out."""
        pattern = annealing.grid(proposal)
        if (layouts := self._layouts(pattern)) is None:
            return None
        doubtful, counts = self._doubtful_cells(layouts), {proposal.white: layouts.total}
        for move in count():
            total = counts[proposal.white]
            if total == 1 or move == _MOVES:
                break
            moved = self._flipped_near(self._random.choice(doubtful), proposal, placer, annealing)
            if moved is None:
                continue
            gain = _cost(proposal) - _cost(moved) + _TEMPERATURE * self._random.expovariate(1)
            highest_log_count = math.log(total) + gain / _COST_OF_LOG_COUNT
            # A count is the dear part, so it is spared if its result cannot be low enough.
            if math.log(counts.get(moved.white, 1)) > highest_log_count:
                continue
            if layouts := self._layouts(annealing.grid(moved)):
                counts[moved.white] = layouts.total
                if math.log(layouts.total) <= highest_log_count:
                    proposal, doubtful = moved, self._doubtful_cells(layouts)
        return proposal if total == 1 else None

    def _flipped_near(
        self, cell: Cell, proposal: Proposal, placer: Placer, annealing: Annealing
    ) -> Proposal | None:
        """Flip a free cell near this one, and mend the pattern. None means that it failed."""
        placement = proposal.placement
        around = _around(cell, _REACH_OF_A_FLIP, placer)
        free = [near for near in around if near not in placement.white | placement.black]
        if not free:
            return None
        flipped = self._random.choice(free)
        images = frozenset(placer.orbits[flipped])
        if annealing.grid(proposal)[flipped] == BLOCK:
            forced = placement._replace(white=placement.white | images)
        else:
            forced = placement._replace(black=placement.black | images)
        near = _around(flipped, _REACH_OF_MENDING, placer)
        moved = annealing.anneal(forced, proposal.white, _MENDING, _MILD, near)
        return None if moved.assessment.faults else moved._replace(placement=placement)

    def _layouts(self, grid: Grid, effort: float = _EFFORT_OF_A_COUNT) -> SolutionSet | None:
        """Find all the layouts that the grid's numbers allow. None means that it took too long."""
        run = self._run.aside(wanted=None, effort=effort)
        try:
            return LayoutFinder(as_told(self._design, grid), "frontier", run).solution_set()
        except OutOfEffort:
            return None

    def _doubtful_cells(self, layouts: SolutionSet) -> list[Cell]:
        """List the cells that are blocks in some of the layouts, and white in others."""
        shares = enumerate(layouts.odds())
        return [divmod(at, self._design.width) for at, share in shares if 0 < share < 1]

    def _filled_in(self, empty: DesignedGrid) -> DesignedGrid | None:
        if self._problem.words is None:
            return empty
        pattern, design = empty.pattern, self._design
        template = GridWithWhites(pattern, pattern.white_cells())
        fixed = Design(design.height, design.width, symmetry=design.symmetry, template=template)
        problem = replace(self._problem, design=fixed)
        try:
            filled = trial(problem, self._aside(), 1, has_grid=bool(self._filled))
        except Exhausted:
            return None
        return replace(filled, proposal=empty.proposal) if filled else None

    def _aside(self) -> Run:
        return replace(self._run, wanted=None, seed=self._run.seed + self._attempts)


def _taste_for_diagramless(design: Design) -> Taste:
    """Give the looks of a diagramless: many blocks, in any shapes, and a few long entries."""
    area = design.height * design.width
    taste = taste_for(design, 0)
    # Without a half turn, a cheater under a white cell usually makes a rival by itself.
    has_half_turn = Symmetry.ROTATIONAL in implied(design.symmetry)
    usual_blocks = round(0.24 * area), round(0.36 * area)
    return replace(
        taste,
        usual_entries=(0, area),
        usual_blocks=(0, area) if design.blocks or design.entries else usual_blocks,
        most_threes=max(4, round((0.08 if has_half_turn else 0.1) * area)),
        long_entries=round(area / 48),
        long_ones_run_down=bool(design.theme),
        block=0.0,
        cheater=0.2 if has_half_turn else 1.0,
        clump=0.2,
        wall=0.2,
        three=0.6,
    )


def _cost(proposal: Proposal) -> float:
    return proposal.assessment.cost + proposal.assessment.risk


def _around(cell: Cell, reach: int, placer: Placer) -> list[Cell]:
    steps = range(-reach, reach + 1)
    cells = ((cell[0] + down, cell[1] + across) for down, across in product(steps, steps))
    return [near for near in cells if near in placer.orbits]
