"""The sizes, symmetries and styles that a clue list fits, likeliest first.

A cost is about the negative logarithm of how often published puzzles are like that.
"""

import math
from collections.abc import Collection, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import product
from typing import Any, NamedTuple

from crossword_cp.errors import InputError
from crossword_cp.layout.auto import encoding_for
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.reasons import plain_obstacle
from crossword_cp.layout.solve import some_layouts
from crossword_cp.puzzle.grid import MAX_SIDE, Grid
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import AMERICAN, BRITISH, BRITISH_LOOSE, STYLES, style_named
from crossword_cp.puzzle.symmetry import Symmetry, needs_square, symmetry_named
from crossword_cp.solvers.run import OutOfEffort, Run

Size = tuple[int, int]

MOST_CELLS_PER_ENTRY = 24
SYMMETRY_COSTS = {
    Symmetry.ROTATIONAL: 0.0,
    Symmetry.LEFT_RIGHT: 2.0,
    Symmetry.DIAGONAL_TOP_LEFT: 3.0,
    Symmetry.DIAGONAL_TOP_RIGHT: 3.0,
    Symmetry.UP_DOWN: 3.5,
    Symmetry.NONE: 8.0,
}
# These are tried only where a half turn fits. They hardly ever fit by chance, so they go before it.
_WITH_A_HALF_TURN = (Symmetry.SUPER, Symmetry.THREE_WAY, Symmetry.DUAL_ROTATIONAL)
_STYLE_COSTS = {AMERICAN.name: 0.0, BRITISH.name: 2.5, BRITISH_LOOSE.name: 4.0}
_STANDARD_SIDES = (5, 15, 21)
_FIRST_EFFORT, _COST_OF_A_RETRY = 1.0, 3.0
_EFFORT_PER_SWEPT_CELL, _EFFORT_PER_ENCODED_CELL = 4e-5, 1e-3


class Shape(NamedTuple):
    height: int
    width: int
    symmetry: Symmetry
    style: str

    @classmethod
    def of(cls, problem: LayoutProblem) -> "Shape":
        return cls(problem.height, problem.width, Symmetry(problem.symmetry), problem.style)

    def problem(self, numbering: Numbering, **known: Any) -> LayoutProblem:
        height, width, symmetry, style = self
        return LayoutProblem(height, width, numbering, symmetry=symmetry, style=style, **known)


Ranking = list[tuple[float, Shape]]
"""Shapes with their costs, least first."""


@dataclass(frozen=True)
class Fit:
    """A problem with a size, a symmetry and a style that the clues fit, and one of its layouts."""

    problem: LayoutProblem
    grid: Grid


def likely_shapes(
    numbering: Numbering,
    sizes: Collection[Size] | None = None,
    symmetries: Collection[str] | None = None,
    styles: Collection[str] | None = None,
) -> Ranking:
    """None stands for any."""
    entries, sides = len(numbering.across) + len(numbering.down), range(2, MAX_SIDE + 1)
    if sizes is None:
        sizes = [(h, w) for h in sides for w in sides if h * w <= MOST_CELLS_PER_ENTRY * entries]
    kinds = list(map(symmetry_named, symmetries or SYMMETRY_COSTS))
    shapes = []
    for (height, width), style in product(sizes, [style_named(s).name for s in styles or STYLES]):
        cost = _size_cost(height, width) + _style_cost(style, height * width, entries)
        shapes += [
            (cost + SYMMETRY_COSTS.get(symmetry, 0), Shape(height, width, symmetry, style))
            for symmetry in kinds
            if height == width or not needs_square(symmetry)
        ]
    return sorted(shapes)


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
        if shape.symmetry == Symmetry.ROTATIONAL and len({s.symmetry for _, s in ranked}) > 1:
            for stronger in _WITH_A_HALF_TURN:
                with suppress(OutOfEffort):
                    yield from fits(shape._replace(symmetry=stronger), effort)
        yield from found


def require_usable(numbering: Numbering, shapes: Ranking, known: dict[str, Any]) -> None:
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


def _size_cost(height: int, width: int) -> float:
    unusual = sum(side not in _STANDARD_SIDES for side in (height, width))
    even = sum(side % 2 == 0 for side in (height, width))
    oblong = 1 + 0.4 * abs(height - width) if height != width else 0
    return 0.6 * unusual + 0.4 * even + oblong + 0.2 * max(0, max(height, width) - 25)


def _style_cost(style: str, cells: int, entries: int) -> float:
    """A grid cannot be much denser than usual, but a picture may have far more blocks."""
    is_lattice = not STYLES[style].checks_every_cell
    usual = max(8.5 * entries - 28, 9) if is_lattice else max(3.1 * entries - 6, 9)
    excess = math.log(cells / usual)
    jumbo = 0.4 * max(0, math.sqrt(cells) - 15) if is_lattice else 0
    return _STYLE_COSTS[style] + jumbo + max(7 * excess, -20 * (excess + 0.1), 0)
