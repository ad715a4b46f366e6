"""Layout problems that differ only in their size, symmetry or style, and which are likeliest."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from crossword_cp.errors import InputError, Parameter, note
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import MAX_SIDE
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import (
    AMERICAN,
    BRITISH,
    BRITISH_LOOSE,
    GUESSED_STYLES,
    GridStyle,
    style_named,
)
from crossword_cp.puzzle.symmetry import Symmetry, implied, needs_square, symmetry_named

ANY = "any"
_USUAL_SIDES = range(3, 26)
Size = tuple[int, int]
Ranking = list[tuple[float, "Shape"]]
"""Shapes with their costs, least first. The first costs nothing."""

# Costlier sizes are tried only if asked for. A 12x30 picture that is half blocks costs about 15.
_HIGHEST_COST = 18.0
SYMMETRY_COSTS = {
    Symmetry.ROTATIONAL: 0.0,
    Symmetry.LEFT_RIGHT: 2.0,
    Symmetry.DIAGONAL_TOP_LEFT: 3.0,
    Symmetry.DIAGONAL_TOP_RIGHT: 3.0,
    Symmetry.UP_DOWN: 3.5,
    Symmetry.NONE: 8.0,
}
_STYLE_COSTS = {BRITISH.name: 2.5, BRITISH_LOOSE.name: 4.0}
_STANDARD_SIDES = (5, 15, 21)


@dataclass(frozen=True)
class LayoutFamily:
    """A diagramless whose shape is not fully known: one `LayoutProblem` for each that it may have.

    A search takes the squares from 3 to 25 if there are no `sizes`, a half turn if there is no
    `symmetry`, and the American style if there is no `style`. A guess at the shape tries them all,
    but for the Romanian style. That has its own default size and symmetry.
    """

    numbering: Numbering | None = None
    sizes: Sequence[Size] = ()
    """Each is a height and a width."""
    _: KW_ONLY
    symmetry: str | None = None
    """A symmetry's name, or `any`."""
    style: str | None = None
    known: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Further keywords of each `LayoutProblem`, such as `start`."""

    def __post_init__(self) -> None:
        # A size that is given twice must not be counted twice.
        object.__setattr__(self, "sizes", tuple(dict.fromkeys(map(tuple, self.sizes))))
        if not self.sizes and self._style.size:
            object.__setattr__(self, "sizes", (self._style.size,))

    @property
    def _style(self) -> GridStyle:
        return style_named(self.style or AMERICAN.name)

    @classmethod
    def of(cls, problem: LayoutProblem) -> "LayoutFamily":
        """The family that has only this problem."""
        known = dict(vars(problem))
        size = known.pop("height"), known.pop("width")
        numbering, symmetry, style = map(known.pop, ("numbering", "symmetry", "style"))
        return cls(numbering, [size], symmetry=symmetry, style=style, known=known)

    @property
    def has_any_symmetry(self) -> bool:
        return (self.symmetry or "").lower() == ANY

    @property
    def symmetries(self) -> list[str] | None:
        """Those that a guess may try, or None for all."""
        return [self.symmetry] if self.symmetry and not self.has_any_symmetry else None

    @property
    def is_one_problem(self) -> bool:
        return len(self.sizes) == 1 and not self.has_any_symmetry

    @cached_property
    def problems(self) -> list[LayoutProblem]:
        """One for each size and symmetry that the rest makes sense with, smallest first."""
        sizes = sorted(self.sizes, key=lambda size: size[0] * size[1])
        if not sizes:
            if not self.numbering:
                raise InputError("give clue numbers, or a ", Parameter("size"), ", or both")
            note("no ", Parameter("size"), " was given, so the squares 3-25 are searched")
            sizes = [(side, side) for side in _USUAL_SIDES]
        named = self.symmetry or self._style.symmetry
        symmetries = list(Symmetry) if self.has_any_symmetry else [symmetry_named(named)]
        style = self._style.name
        shapes = [Shape(*size, symmetry, style) for size in sizes for symmetry in symmetries]
        # From the largest down, since a refusal of the largest size says the most.
        return list(self.usable(reversed(shapes)))[::-1]

    def usable(self, shapes: Iterable["Shape"]) -> Iterator[LayoutProblem]:
        """Yield each shape's problem. Hints may rule out some shapes, but not all of them."""
        refusal, is_any_usable = None, False
        for shape in shapes:
            try:
                yield self.shaped(shape)
                is_any_usable = True
            except InputError as error:
                refusal = refusal or error
        if not is_any_usable:
            raise refusal or InputError("that symmetry needs a square grid")

    @property
    def likeliest(self) -> LayoutProblem:
        """The problem whose size best suits the number of clues."""
        return self.shaped(self.searched()[0][1])

    def searched(self) -> Ranking:
        """The shapes that a search tries, likeliest first."""
        sizes = {(problem.height, problem.width) for problem in self.problems}
        symmetries = None if self.has_any_symmetry else [self.problems[0].symmetry]
        return likely_shapes(self.numbering, sizes, symmetries, [self.problems[0].style])

    def changed(self, **changes: Any) -> "LayoutFamily":
        """This family with new values for some of the keywords of its problems."""
        names = changes.keys() & {"numbering", "symmetry", "style"}
        own: dict[str, Any] = {name: changes.pop(name) for name in names}
        if "height" in changes:
            own["sizes"] = [(changes.pop("height"), changes.pop("width"))]
        return replace(self, **own, known={**self.known, **changes})

    def shaped(self, shape: "Shape") -> LayoutProblem:
        """The problem with this shape. An `InputError` says that the hints do not suit it."""
        return LayoutProblem(numbering=self.numbering, **shape._asdict(), **self.known)

    def loosened(self, fit: LayoutProblem) -> LayoutProblem:
        """Weaken a guessed symmetry to the half turn that it implies, so as to hide no layouts."""
        if not self.symmetries and Symmetry.ROTATIONAL in implied(fit.symmetry):
            return replace(fit, symmetry=Symmetry.ROTATIONAL)
        return fit

    def ranking(self) -> Ranking:
        """The shapes that a guess tries, likeliest first."""
        if not self.numbering:
            raise InputError("the likeliest size and symmetry are found from clue numbers")
        styles = [self.style] if self.style else None
        return likely_shapes(self.numbering, self.sizes, self.symmetries, styles)


class Shape(NamedTuple):
    """The fields of a `LayoutProblem` that a family leaves open."""

    height: int
    width: int
    symmetry: Symmetry
    style: str

    @property
    def size(self) -> str:
        return f"{self.height}x{self.width}"


def likely_shapes(
    numbering: Numbering | None,
    sizes: Collection[Size] | None = None,
    symmetries: Collection[str] | None = None,
    styles: Collection[str] | None = None,
) -> Ranking:
    """Rank the shapes that a clue list may have. None stands for any size, symmetry or style.

    A cost is about the negative logarithm of how often published puzzles are like that.
    """
    entries = len(numbering.across) + len(numbering.down) if numbering else 0
    sides = range(2, MAX_SIDE + 1)
    highest = math.inf if sizes else _HIGHEST_COST
    if not sizes:
        sizes = [size for size in product(sides, sides) if _size_cost(*size) < highest]
    kinds = list(map(symmetry_named, symmetries or SYMMETRY_COSTS))
    square_only, shapes = set(filter(needs_square, kinds)), []
    tried = tuple(map(style_named, styles)) if styles else GUESSED_STYLES
    for (height, width), style in product(sizes, tried):
        cost = _size_cost(height, width) + _style_cost(style, height * width, entries)
        shapes += [
            (
                cost + SYMMETRY_COSTS.get(symmetry, 0),
                Shape(height, width, symmetry, style.name),
            )
            for symmetry in kinds
            if cost < highest and (height == width or symmetry not in square_only)
        ]
    shapes.sort()
    return [(cost - shapes[0][0], shape) for cost, shape in shapes]


def _size_cost(height: int, width: int) -> float:
    unusual = sum(side not in _STANDARD_SIDES for side in (height, width))
    even = sum(side % 2 == 0 for side in (height, width))
    oblong = 1.5 + 1.6 * math.sqrt(abs(height - width)) if height != width else 0
    return 0.6 * unusual + 0.4 * even + oblong + 0.2 * max(0, max(height, width) - 25)


def _style_cost(style: GridStyle, cells: int, entries: int) -> float:
    """A grid cannot be much denser than usual, but a picture may have far more blocks."""
    is_lattice = style.is_lattice
    usual = max(8.5 * entries - 28, 9) if is_lattice else max(3.1 * entries - 6, 9)
    excess = math.log(cells / usual)
    # A large lattice is rare, and fits many lists by chance.
    jumbo = 0.8 * max(0, math.sqrt(cells) - 15) if is_lattice else 0
    return _STYLE_COSTS.get(style.name, 0.0) + jumbo + max(7 * excess, -20 * (excess + 0.1), 0)
