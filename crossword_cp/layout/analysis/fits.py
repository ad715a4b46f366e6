"""Find the shapes that a clue list fits, testing each for one layout and counting none."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from heapq import heappop, heappush

from crossword_cp.errors import InputError
from crossword_cp.layout.auto import encoding_for
from crossword_cp.layout.family import LayoutFamily, Ranking, Shape
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import plain_obstacle, some_layouts
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.style import BRITISH, BRITISH_LOOSE
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.explanation import Remedy
from crossword_cp.solvers.run import OutOfEffort, OutOfTime, Run
from crossword_cp.solvers.search import Recorder
from crossword_cp.solvers.summary import Summary

# These are tried only where a half turn fits. They hardly ever fit by chance, so they go before it.
_WITH_A_HALF_TURN = (Symmetry.SUPER, Symmetry.THREE_WAY, Symmetry.DUAL_ROTATIONAL)
_FIRST_EFFORT, _COST_OF_A_RETRY = 1.0, 3.0
_EFFORT_PER_SWEPT_CELL, _EFFORT_PER_ENCODED_CELL = 2e-5, 1e-3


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
    """Likeliest first."""
    corrections: tuple[Remedy, ...] = ()
    """Changes to the clue numbers, if nothing fits or the likeliest fit has no symmetry."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.fits)) or str(self.summary)


def first_fits(
    family: LayoutFamily, most: int | None, patience: float, encoding: str, run: Run
) -> Fits:
    """Collect `most` of `find_fits`. With limited `patience`, one fit is a whole answer."""
    shapes = family.ranking()
    # This refuses hints that suit none of the shapes.
    next(family.usable(shape for _, shape in shapes))
    largest = max(shape.height * shape.width for _, shape in shapes)
    reason = f"these clues fit none of the sizes and symmetries tried, of up to {largest:,} cells"
    recorder, fits = Recorder(encoding, run, lambda: reason), list[Fit]()
    found = find_fits(family, shapes, patience, encoding, run)
    with recorder.recording(), closing(found):
        try:
            for fit in found:
                fits.append(fit)
                run.progress.count += 1
                if run.progress.count == most:
                    break
            else:
                recorder.complete = not fits or patience == math.inf
        except OutOfTime:
            if not fits or patience == math.inf:
                raise
    return Fits(summary=recorder.result(), fits=tuple(fits))


def find_fits(
    family: LayoutFamily, ranked: Ranking, patience: float, encoding: str, run: Run
) -> Generator[Fit]:
    """Yield each of the ranked shapes that the family's clues fit.

    A shape that is hard to settle waits behind the next few. After a first fit it stops once it has
    spent the effort `patience`; otherwise it ends only when every shape is settled.
    """
    queue = [(cost, shape, _FIRST_EFFORT) for cost, shape in ranked]
    fitting: set[Shape] = set()
    enough = math.inf
    is_symmetry_open = len({shape.symmetry for _, shape in ranked}) > 1

    def fits(shape: Shape, effort: float) -> Iterator[Fit]:
        try:
            problem = family.shaped(shape)
        except InputError:
            return
        if grid := first_layout(problem, run.aside(effort=effort), encoding):
            yield Fit(problem, grid)

    while queue and run.meter.spent < enough:
        cost, shape, effort = heappop(queue)
        if shape.style == BRITISH_LOOSE.name and shape._replace(style=BRITISH.name) in fitting:
            continue
        run.tick(f"trying {shape.height}x{shape.width}, {shape.symmetry}")
        try:
            found = list(fits(shape, effort))
        except OutOfEffort:
            run.spend(0)
            heappush(queue, (cost + _COST_OF_A_RETRY, shape, 4 * effort))
            continue
        if not found:
            continue
        fitting.add(shape)
        enough = min(enough, run.meter.spent + patience)
        if shape.symmetry == Symmetry.ROTATIONAL and is_symmetry_open:
            for stronger in _WITH_A_HALF_TURN:
                with suppress(OutOfEffort):
                    yield from fits(shape._replace(symmetry=stronger), effort)
        yield from found


def first_layout(problem: LayoutProblem, run: Run, encoding: str = "auto") -> Grid | None:
    """Find one layout. Building the model costs effort too, being most of a quick refusal."""
    if plain_obstacle(problem):
        return None
    is_diagram = encoding_for(problem, encoding, needs_all=False).compiled
    run.spend(problem.cells * (_EFFORT_PER_SWEPT_CELL if is_diagram else _EFFORT_PER_ENCODED_CELL))
    return next(iter(some_layouts(problem, 1, encoding, run)), None)
