"""Layout problems that differ only in their size, symmetry or style."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

from crossword_cp.errors import InputError, Parameter, note
from crossword_cp.layout.analysis.shapes import Ranking, Size, likely_shapes
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import Symmetry

ANY = "any"
_USUAL_SIDES = range(3, 26)


@dataclass(frozen=True)
class LayoutFamily:
    """A diagramless whose shape is not fully known: one `LayoutProblem` for each that it may have.

    A search takes the squares from 3 to 25 if there are no `sizes`, a half turn if there is no
    `symmetry`, and the American style if there is no `style`. A guess at the shape tries them all.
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
        named = self.symmetry or Symmetry.ROTATIONAL
        keywords = {**self.known, "style": self.style or AMERICAN.name}
        problems, refusals = [], []
        for size, symmetry in product(sizes, Symmetry if self.has_any_symmetry else [named]):
            try:
                problems.append(LayoutProblem(*size, self.numbering, symmetry=symmetry, **keywords))
            except InputError as error:
                refusals.append(error)
        if not problems:
            raise refusals[-1]
        return problems

    @property
    def likeliest(self) -> LayoutProblem:
        """The problem whose size best suits the number of clues."""
        if not self.numbering or len(self.problems) == 1:
            return self.problems[-1]
        sizes = {(each.height, each.width) for each in self.problems}
        _, shape = likely_shapes(self.numbering, sizes, ["none"], [self.problems[0].style])[0]
        return next(each for each in self.problems if (each.height, each.width) == shape[:2])

    def ranking(self) -> Ranking:
        """The shapes that a guess tries, likeliest first."""
        if not self.numbering:
            raise InputError("the likeliest size and symmetry are found from clue numbers")
        styles = [self.style] if self.style else None
        return likely_shapes(self.numbering, self.sizes or None, self.symmetries, styles)
