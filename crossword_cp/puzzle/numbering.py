"""The clue numbers of a puzzle: all that a diagramless gives away."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import MAX_SIDE, Grid, parse_slot_name
from crossword_cp.puzzle.partial import enumerated_length, lengths_of, spell_answer


class NumberingError(InputError):
    """The numbers cannot be those of any grid. It keeps what was read, to search for the slip."""

    across: tuple[int, ...] = ()
    down: tuple[int, ...] = ()
    lengths: Mapping[str, int] = {}
    answers: Mapping[str, str] = {}
    length_ranges: Mapping[str, tuple[int, int]] = {}

    def add_known(self, lengths: Mapping[str, tuple[int, int]], answers: Mapping[str, str]) -> None:
        """Keep what else is known of some entries, so that a correction must agree with it."""
        self.length_ranges = {**self.length_ranges, **lengths}
        self.answers = {**self.answers, **answers}


@dataclass(frozen=True, init=False)
class Numbering:
    """The Across and the Down clue numbers. Each list rises, and together they leave no gap.

    The rest is whatever else is known of some entries, under names such as `1A`. In an answer, `?`
    is an unknown letter and `*` any number of them; an answer such as `4,7` is only a length.
    A range is the least and the greatest length.
    """

    across: tuple[int, ...]
    down: tuple[int, ...]
    lengths: Mapping[str, int] = field(hash=False)
    answers: Mapping[str, str] = field(hash=False)
    length_ranges: Mapping[str, tuple[int, int]] = field(hash=False)

    def __init__(
        self,
        across: Iterable[int],
        down: Iterable[int],
        *,
        lengths: Mapping[str, int] | None = None,
        answers: Mapping[str, str] | None = None,
        length_ranges: Mapping[str, tuple[int, int]] | None = None,
    ) -> None:
        object.__setattr__(self, "across", tuple(across))
        object.__setattr__(self, "down", tuple(down))
        if fault := numbering_fault(self.across, self.down):
            error = NumberingError(fault)
            error.across, error.down, error.lengths = self.across, self.down, lengths or {}
            error.answers, error.length_ranges = answers or {}, length_ranges or {}
            raise error
        sizes = {self._name(name): length for name, length in (lengths or {}).items()}
        spans = {self._name(name): (a, b) for name, (a, b) in (length_ranges or {}).items()}
        typed = {self._name(name): answer for name, answer in (answers or {}).items()}
        for name, text in list(typed.items()):
            if length := enumerated_length(text):
                sizes[name] = length
                del typed[name]
        spelt = {name: spell_answer(text, sizes.get(name)) for name, text in typed.items()}
        object.__setattr__(self, "lengths", sizes)
        object.__setattr__(self, "answers", spelt)
        object.__setattr__(self, "length_ranges", spans)
        self.length_bounds()

    @classmethod
    def of(cls, grid: Grid) -> "Numbering":
        """The clue numbers that `grid` has."""
        return cls(*([s.number for s in grid.slots if s.direction == way] for way in "AD"))

    def with_known(
        self, lengths: Mapping[str, tuple[int, int]], answers: Mapping[str, str]
    ) -> "Numbering":
        """These numbers with more known of some entries: a range of lengths, or the answer.

        Each replaces what the clues said of that entry's length, or of its answer.
        """
        spans = {**self.length_ranges, **{name: (n, n) for name, n in self.lengths.items()}}
        spans |= {self._name(name): span for name, span in lengths.items()}
        exact = {name: least for name, (least, most) in spans.items() if least == most}
        return Numbering(
            self.across,
            self.down,
            lengths=exact,
            length_ranges={name: span for name, span in spans.items() if name not in exact},
            answers={**self.answers, **{self._name(n): text for n, text in answers.items()}},
        )

    @property
    def last(self) -> int:
        """The highest clue number."""
        return max(self.across[-1], self.down[-1])

    def length_bounds(self) -> dict[str, tuple[int, int]]:
        """The least and the greatest length of each entry of which anything is known."""
        bounds: dict[str, tuple[int, int]] = {}
        for source, spans in (
            ("", {name: (length, length) for name, length in self.lengths.items()}),
            ("its range is", self.length_ranges),
            ("its answer has", {name: lengths_of(text) for name, text in self.answers.items()}),
        ):
            for name, (least, most) in spans.items():
                if not 1 <= least <= most <= MAX_SIDE:
                    raise InputError(f"{name} cannot have length {span_text(least, most)}")
                low, high = bounds.get(name, (least, most))
                if least > high or most < low:
                    given, other = span_text(low, high), span_text(least, most)
                    raise InputError(f"{name} has length {given}, but {source} {other}")
                bounds[name] = max(low, least), min(high, most)
        return bounds

    def known_lengths(self) -> dict[str, int]:
        """The lengths that are given, and those of the answers."""
        return {name: low for name, (low, high) in self.length_bounds().items() if low == high}

    def _name(self, text: str) -> str:
        number, direction = parse_slot_name(text)
        if number not in (self.across if direction == "A" else self.down):
            raise InputError(f"{number}{direction} is not one of the clue numbers")
        return f"{number}{direction}"


def span_text(least: int, most: int) -> str:
    return str(least) if least == most else f"{least}-{most}"


def numbering_fault(across: Sequence[int], down: Sequence[int]) -> str | None:
    """Why these are not the two lists of a `Numbering`, if they are not."""
    for name, numbers in (("Across", across), ("Down", down)):
        if not numbers:
            return f"there are no {name} clue numbers"
        for before, after in pairwise(numbers):
            if after <= before:
                return f"the {name} numbers must rise, but {after} follows {before}"
        for number in (numbers[0], numbers[-1]):
            if not 1 <= number <= MAX_SIDE**2:
                return f"{number} {name} is not a clue number from 1 to {MAX_SIDE**2}"
    missing = sorted(set(range(1, max(across[-1], down[-1]))).difference(across, down))
    if not missing:
        return None
    shown = ", ".join(map(str, missing[:8])) + (", ..." if len(missing) > 8 else "")
    subject = f"numbers {shown} are" if len(missing) > 1 else f"number {shown} is"
    return f"clue {subject} in neither the Across nor the Down list"
