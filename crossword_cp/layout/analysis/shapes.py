"""The sizes, symmetries and styles that a clue list may have, likeliest first.

A cost is about the negative logarithm of how often published puzzles are like that.
"""

import math
from collections.abc import Collection
from itertools import product
from typing import Any, NamedTuple

from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import MAX_SIDE
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import AMERICAN, BRITISH, BRITISH_LOOSE, STYLES, style_named
from crossword_cp.puzzle.symmetry import Symmetry, needs_square, symmetry_named

Size = tuple[int, int]

# Of a size that was not asked for. A 12x30 picture that is half blocks costs about 15.
_HIGHEST_COST = 18.0
SYMMETRY_COSTS = {
    Symmetry.ROTATIONAL: 0.0,
    Symmetry.LEFT_RIGHT: 2.0,
    Symmetry.DIAGONAL_TOP_LEFT: 3.0,
    Symmetry.DIAGONAL_TOP_RIGHT: 3.0,
    Symmetry.UP_DOWN: 3.5,
    Symmetry.NONE: 8.0,
}
_STYLE_COSTS = {AMERICAN.name: 0.0, BRITISH.name: 2.5, BRITISH_LOOSE.name: 4.0}
_STANDARD_SIDES = (5, 15, 21)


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


def likely_shapes(
    numbering: Numbering,
    sizes: Collection[Size] | None = None,
    symmetries: Collection[str] | None = None,
    styles: Collection[str] | None = None,
) -> Ranking:
    """None stands for any."""
    entries, sides = len(numbering.across) + len(numbering.down), range(2, MAX_SIDE + 1)
    highest = _HIGHEST_COST if sizes is None else math.inf
    if sizes is None:
        sizes = [size for size in product(sides, sides) if _size_cost(*size) < highest]
    kinds = list(map(symmetry_named, symmetries or SYMMETRY_COSTS))
    square_only, shapes = set(filter(needs_square, kinds)), []
    for (height, width), style in product(sizes, [style_named(s).name for s in styles or STYLES]):
        cost = _size_cost(height, width) + _style_cost(style, height * width, entries)
        shapes += [
            (cost + SYMMETRY_COSTS.get(symmetry, 0), Shape(height, width, symmetry, style))
            for symmetry in kinds
            if cost < highest and (height == width or symmetry not in square_only)
        ]
    return sorted(shapes)


def _size_cost(height: int, width: int) -> float:
    unusual = sum(side not in _STANDARD_SIDES for side in (height, width))
    even = sum(side % 2 == 0 for side in (height, width))
    oblong = 1.5 + 1.6 * math.sqrt(abs(height - width)) if height != width else 0
    return 0.6 * unusual + 0.4 * even + oblong + 0.2 * max(0, max(height, width) - 25)


def _style_cost(style: str, cells: int, entries: int) -> float:
    """A grid cannot be much denser than usual, but a picture may have far more blocks."""
    is_lattice = not STYLES[style].checks_every_cell
    usual = max(8.5 * entries - 28, 9) if is_lattice else max(3.1 * entries - 6, 9)
    excess = math.log(cells / usual)
    jumbo = 0.4 * max(0, math.sqrt(cells) - 15) if is_lattice else 0
    return _STYLE_COSTS[style] + jumbo + max(7 * excess, -20 * (excess + 0.1), 0)
