"""The clue numbers of a puzzle: all that a diagramless gives away."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import MAX_SIDE, Grid, parse_slot_name
from crossword_cp.puzzle.letters import spell


@dataclass(frozen=True, init=False)
class Numbering:
    """The Across and the Down clue numbers. Each list rises, and together they leave no gap.

    `lengths` and `answers` hold whatever else is known of some entries, under names such as `1A`.
    """

    across: tuple[int, ...]
    down: tuple[int, ...]
    lengths: Mapping[str, int] = field(hash=False)
    answers: Mapping[str, str] = field(hash=False)

    def __init__(
        self,
        across: Iterable[int],
        down: Iterable[int],
        *,
        lengths: Mapping[str, int] | None = None,
        answers: Mapping[str, str] | None = None,
    ) -> None:
        object.__setattr__(self, "across", tuple(across))
        object.__setattr__(self, "down", tuple(down))
        _require_rising("Across", self.across)
        _require_rising("Down", self.down)
        missing = sorted(set(range(1, self.last)).difference(self.across, self.down))
        if missing:
            shown = ", ".join(map(str, missing[:8])) + (", ..." if len(missing) > 8 else "")
            subject = f"numbers {shown} are" if len(missing) > 1 else f"number {shown} is"
            raise InputError(f"clue {subject} in neither the Across nor the Down list")
        spelt = {self._name(n): spell(answer, True) for n, answer in (answers or {}).items()}
        sizes = {self._name(name): length for name, length in (lengths or {}).items()}
        for name, length in [*sizes.items(), *((n, len(answer)) for n, answer in spelt.items())]:
            if not 1 <= length <= MAX_SIDE:
                raise InputError(f"{name} cannot have length {length}")
            if sizes.get(name, length) != length:
                raise InputError(f"{name} has length {sizes[name]}, but its answer has {length}")
        object.__setattr__(self, "lengths", sizes)
        object.__setattr__(self, "answers", spelt)

    @classmethod
    def of(cls, grid: Grid) -> "Numbering":
        """The clue numbers that `grid` has."""
        return cls(*([s.number for s in grid.slots if s.direction == way] for way in "AD"))

    @property
    def last(self) -> int:
        """The highest clue number."""
        return max(self.across[-1], self.down[-1])

    def known_lengths(self) -> dict[str, int]:
        """The lengths that are given, and those of the answers."""
        return {**self.lengths, **{name: len(answer) for name, answer in self.answers.items()}}

    def _name(self, text: str) -> str:
        number, direction = parse_slot_name(text)
        if number not in (self.across if direction == "A" else self.down):
            raise InputError(f"{number}{direction} is not one of the clue numbers")
        return f"{number}{direction}"


def _require_rising(name: str, numbers: tuple[int, ...]) -> None:
    if not numbers:
        raise InputError(f"there are no {name} clue numbers")
    for before, after in pairwise(numbers):
        if after <= before:
            raise InputError(f"the {name} numbers must rise, but {after} follows {before}")
    for number in (numbers[0], numbers[-1]):
        if not 1 <= number <= MAX_SIDE**2:
            raise InputError(f"{number} {name} is not a clue number from 1 to {MAX_SIDE**2}")
