"""Try the explanations of a clue list, likeliest first, testing each for one layout.

An explanation is a shape, either with all that the user gave or with one thing changed. Their
costs share one scale, so a usual size with a slip comes before a rare one with none.
"""

import math
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple

from crossword_cp.errors import InputError
from crossword_cp.layout.auto import encoding_for
from crossword_cp.layout.family import LayoutFamily, Ranking, Shape
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder, plain_obstacle
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.style import BRITISH, BRITISH_LOOSE
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.explanation import Remedy
from crossword_cp.solvers.run import OutOfEffort, Run
from crossword_cp.solvers.summary import Summary

FinderFor = Callable[[LayoutProblem, str, Run], LayoutFinder]

# These are tried only where a half turn fits. They hardly ever fit by chance, so they go before it.
_WITH_A_HALF_TURN = (Symmetry.SUPER, Symmetry.THREE_WAY, Symmetry.DUAL_ROTATIONAL)
_FIRST_EFFORT, _COST_OF_A_RETRY = 1.0, 3.0
_EFFORT_PER_SWEPT_CELL, _EFFORT_PER_ENCODED_CELL = 2e-5, 1e-3
# A remedy is not worth showing if it costs this much more than the first that works.
_MARGIN, _MOST_REMEDIES = 2.5, 6
# Changes may hold up the shapes that need none for only so long, and the other way round.
_EFFORT_FOR_CHANGES, _EFFORT_AFTER_A_REMEDY = 5.0, 4.0


@dataclass(frozen=True)
class Fit:
    """A problem with a size, a symmetry and a style that the clues fit, and one of its layouts."""

    problem: LayoutProblem
    grid: Grid

    def __str__(self) -> str:
        return f"{self.problem.size} {self.problem.symmetry} {self.problem.style}"


@dataclass(frozen=True, kw_only=True)
class Fits:
    """The shapes that fit. The summary counts them, and is `complete` if all were settled."""

    summary: Summary
    fits: tuple[Fit, ...]
    """They agree with all that was given, and the likeliest is first."""
    corrections: tuple[Remedy, ...] = ()
    """Single changes that work, and are likelier than any fit. `explain` seeks longer."""

    def __str__(self) -> str:
        lines = [f"likelier: {correction}" for correction in self.corrections]
        return "\n".join([*map(str, self.fits or [self.summary]), *lines])


class Candidate(NamedTuple):
    """An explanation to try. Its cost is about the negative logarithm of its probability."""

    cost: float
    shape: Shape
    remedy: Remedy | None = None


class RankedSearch:
    """A search of candidates in order of cost. One that is hard to settle waits behind the next."""

    def __init__(self, family: LayoutFamily, finder: FinderFor, encoding: str, run: Run) -> None:
        self._family, self._finder_for, self._encoding, self._run = family, finder, encoding, run
        self._highest_remedy_cost = math.inf
        self.remedies: list[Remedy] = []
        """Those that have been found to work so far, likeliest first."""

    def fits(
        self, shapes: Ranking, changes: Iterable[Candidate], patience: float = math.inf
    ) -> Generator[Fit]:
        """Yield the shapes that fit as given, and collect the changes that work before the first.

        With limited `patience` it stops once it has spent that effort after a first fit, and
        raises `OutOfEffort` if a change works and no fit follows soon.
        """
        candidates = [*(Candidate(cost, shape) for cost, shape in shapes), *changes]
        # A candidate's place breaks ties, since remedies have no order.
        queue = sorted((each.cost, at, each, _FIRST_EFFORT) for at, each in enumerate(candidates))
        meter, enough, fitting = self._run.meter, math.inf, set[Shape]()
        while queue and meter.spent < enough:
            cost, at, candidate, effort = heappop(queue)
            _, shape, remedy = candidate
            if shape.style == BRITISH_LOOSE.name and shape._replace(style=BRITISH.name) in fitting:
                continue
            if remedy and shapes and (fitting or meter.spent > _EFFORT_FOR_CHANGES):
                continue
            try:
                if remedy:
                    self._try_remedy(remedy, shape, cost, effort)
                elif fit := self._fit(shape, effort):
                    fitting.add(shape)
                    enough = min(enough, meter.spent + patience)
                    yield from self._stronger_fits(shape, effort)
                    yield fit
            except OutOfEffort:
                heappush(queue, (cost + _COST_OF_A_RETRY, at, candidate, 4 * effort))
            if cost > self._highest_remedy_cost and patience < math.inf:
                enough = min(enough, meter.spent + _EFFORT_AFTER_A_REMEDY)
        if not fitting and any(not candidate.remedy for _, _, candidate, _ in queue):
            raise OutOfEffort

    def _stronger_fits(self, shape: Shape, effort: float) -> Generator[Fit]:
        if shape.symmetry == Symmetry.ROTATIONAL and not self._family.symmetries:
            for stronger in _WITH_A_HALF_TURN:
                with suppress(OutOfEffort):
                    if fit := self._fit(shape._replace(symmetry=stronger), effort):
                        yield fit

    def _fit(self, shape: Shape, effort: float) -> Fit | None:
        self._run.tick(f"trying {shape.size}, {shape.symmetry}")
        try:
            problem = self._family.shaped(shape)
        except InputError:
            return None
        grid = self._first_grid(problem.without_words(), self._encoding, effort)
        return Fit(problem, grid) if grid else None

    def _try_remedy(self, remedy: Remedy, shape: Shape, cost: float, effort: float) -> None:
        """Keep the remedy if it has a solution under all else that was given, words included."""
        has_enough = cost > self._highest_remedy_cost or len(self.remedies) == _MOST_REMEDIES
        is_needless = any(each.changes.items() <= remedy.changes.items() for each in self.remedies)
        if has_enough or is_needless:
            return
        self._run.tick(f"trying {shape.size} with one change")
        with suppress(InputError, MemoryError):
            if self._first_grid(remedy.apply(self._family).shaped(shape), "auto", effort):
                self.remedies.append(remedy)
                self._highest_remedy_cost = min(self._highest_remedy_cost, cost + _MARGIN)

    def _first_grid(self, problem: LayoutProblem, encoding: str, effort: float) -> Grid | None:
        """Find one solution. Building the model costs effort too, being most of a quick refusal."""
        if plain_obstacle(problem):
            return None
        run = self._run.aside(effort=effort)
        is_swept = encoding_for(problem, encoding, needs_all=False).compiled
        per_cell = _EFFORT_PER_SWEPT_CELL if is_swept else _EFFORT_PER_ENCODED_CELL
        run.spend(problem.cells * per_cell)
        with closing(self._finder_for(problem, encoding, run).grids()) as grids:
            return next(grids, None)
