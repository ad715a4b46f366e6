"""Find the shapes that a clue list fits, testing each for one layout and counting none."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any

from crossword_cp.errors import InputError
from crossword_cp.layout.analysis.shapes import Ranking, Shape, likely_shapes
from crossword_cp.layout.auto import encoding_for
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.reasons import plain_obstacle
from crossword_cp.layout.solve import some_layouts
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.numbering import Numbering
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


@dataclass(frozen=True, kw_only=True)
class Fits:
    """The shapes that fit. The summary counts them, and is `complete` if all were settled."""

    summary: Summary
    fits: tuple[Fit, ...]
    """Likeliest first."""
    corrections: tuple[Remedy, ...] = ()
    """Changes to the clue numbers, if nothing fits or the likeliest fit has no symmetry."""

    def __str__(self) -> str:
        shapes = (fit.problem for fit in self.fits)
        return "\n".join(f"{p.size} {p.symmetry} {p.style}" for p in shapes) or str(self.summary)


def first_fits(
    numbering: Numbering,
    run: Run,
    most: int | None,
    shapes: Ranking | None = None,
    encoding: str = "auto",
    patience: float = math.inf,
    **known: Any,
) -> Fits:
    """What `find_fits` gives in the time. With limited `patience`, one fit is a whole answer."""
    shapes = likely_shapes(numbering) if shapes is None else shapes
    _require_usable(numbering, shapes, known)
    largest = max(shape.height * shape.width for _, shape in shapes)
    reason = f"these clues fit none of the sizes and symmetries tried, of up to {largest:,} cells"
    recorder, fits = Recorder(encoding, run, lambda: reason), list[Fit]()
    found = find_fits(numbering, run, shapes, encoding, patience, **known)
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
    numbering: Numbering,
    run: Run,
    shapes: Ranking | None = None,
    encoding: str = "auto",
    patience: float = math.inf,
    **known: Any,
) -> Generator[Fit]:
    """Those of `likely_shapes` that fit. `known` has further fields of a `LayoutProblem`.

    A shape that is hard to settle waits behind the next few. After a first fit it stops once it has
    spent the effort `patience`; otherwise it ends only when every shape is settled.
    """
    ranked = likely_shapes(numbering) if shapes is None else shapes
    queue = [(cost, shape, _FIRST_EFFORT) for cost, shape in ranked]
    fitting: set[Shape] = set()
    enough = math.inf

    def fits(shape: Shape, effort: float) -> Iterator[Fit]:
        try:
            problem = shape.problem(numbering, **known)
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
        if shape.symmetry == Symmetry.ROTATIONAL and any(
            s.symmetry != shape.symmetry for _, s in ranked
        ):
            for stronger in _WITH_A_HALF_TURN:
                with suppress(OutOfEffort):
                    yield from fits(shape._replace(symmetry=stronger), effort)
        yield from found


def _require_usable(numbering: Numbering, shapes: Ranking, known: dict[str, Any]) -> None:
    """A hint may rule out some shapes, but one that is refused with them all is a mistake."""
    refusals = []
    for _, shape in shapes:
        try:
            shape.problem(numbering, **known)
        except InputError as error:
            refusals.append(error)
        else:
            return
    raise refusals[0] if refusals else InputError("that symmetry needs a square grid")


def first_layout(problem: LayoutProblem, run: Run, encoding: str = "auto") -> Grid | None:
    """It charges for building the model too, which is most of the work of a quick refusal."""
    if plain_obstacle(problem):
        return None
    is_diagram = encoding_for(problem, encoding, needs_all=False).compiled
    run.spend(problem.cells * (_EFFORT_PER_SWEPT_CELL if is_diagram else _EFFORT_PER_ENCODED_CELL))
    return next(iter(some_layouts(problem, 1, encoding, run)), None)
