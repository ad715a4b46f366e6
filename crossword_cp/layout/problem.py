"""What is known about a layout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from crossword_cp.errors import InputError, Parameter
from crossword_cp.layout.fragment import UNKNOWN as UNKNOWN
from crossword_cp.layout.fragment import Fragment, require_marks
from crossword_cp.puzzle.grid import BLOCK, EMPTY, MAX_SIDE, Cell, describe_cell, require_size
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.partial import ANY, ONE
from crossword_cp.puzzle.style import AMERICAN, STYLES, GridStyle, style_named
from crossword_cp.puzzle.symmetry import Symmetry, needs_square, orbit, symmetry_named
from crossword_cp.puzzle.words import WordList

Pattern = str
"""A solution as encodings give it: `#` or `.` for each cell, in reading order."""
Span = tuple[int, int]
"""The least and the most that a number may be."""

MEASURES = ("entries", "blocks")
"""What a problem can limit, and a count can be broken down by."""
_AS_IN_THE_STYLE: Any = None


@dataclass(frozen=True)
class LayoutProblem:
    """Place the blocks of a grid. Without a numbering, every valid grid is a solution."""

    height: int
    width: int
    numbering: Numbering | None = None
    _: KW_ONLY
    symmetry: Symmetry | str = field(
        default=_AS_IN_THE_STYLE, metadata={"usual": AMERICAN.symmetry}
    )
    """By default a half turn, or none in the Romanian style."""
    style: str = AMERICAN.name
    """`american`, `british`, `british-loose` or `romanian`: the rules that the blocks keep."""
    start: int | None = None
    """The column of square 1, counted from 1 as puzzles print it."""
    allow_blank_edges: bool = False
    min_length: int = field(default=_AS_IN_THE_STYLE, metadata={"usual": AMERICAN.min_length})
    """By default 3, or 2 in the Romanian style."""
    drawn: Sequence[str] = ()
    """The top rows as far as known: `#` a block, `.` or a letter a white cell, `?` unknown."""
    positions: Mapping[int, Cell] = field(default_factory=dict, hash=False)
    """The cells of some clue numbers."""
    fragments: Sequence[Fragment] = ()
    """Pieces of the grid whose position is unknown."""
    words: WordList | None = None
    """With words, a solution is a layout together with a fill of it."""
    min_score: float | None = None
    allow_repeats: bool = False
    entries: Span | None = None
    """The fewest and the most entries, Across and Down together."""
    blocks: Span | None = None
    """The fewest and the most blocks. The Romanian style has a default."""

    def __post_init__(self) -> None:
        require_size(self.height, self.width)
        self._take_defaults(style_named(self.style))
        if isinstance(self.drawn, str):
            raise InputError("the drawn grid is a list of rows")
        object.__setattr__(self, "drawn", tuple(self.drawn))
        object.__setattr__(self, "positions", dict(self.positions))
        object.__setattr__(self, "fragments", tuple(self.fragments))
        if needs_square(self.symmetry) and self.height != self.width:
            raise InputError(
                f"{self.symmetry} symmetry needs a square grid, not {self.height}x{self.width}"
            )
        if self.start is not None and not 1 <= self.start <= self.width:
            raise InputError(
                Parameter("start"), f" is a column from 1 to {self.width}, not {self.start}"
            )
        if not 2 <= self.min_length <= MAX_SIDE:
            raise InputError(
                Parameter("min_length"), f" is from 2 to {MAX_SIDE}, not {self.min_length}"
            )
        if self.words is None and (self.min_score is not None or self.allow_repeats):
            unusable = Parameter("allow_repeats" if self.allow_repeats else "min_score")
            raise InputError(unusable, " needs ", Parameter("words"))
        for name, span in self.spans.items():
            object.__setattr__(self, name, _checked_span(name, span))
        self._require_hints_inside()

    @property
    def cells(self) -> int:
        return self.height * self.width

    @property
    def size(self) -> str:
        return f"{self.height}x{self.width}"

    @property
    def grid_style(self) -> GridStyle:
        return STYLES[self.style]

    @property
    def spans(self) -> dict[str, Span]:
        """The ranges that are given for `entries` and `blocks`, under those names."""
        given = {"entries": self.entries, "blocks": self.blocks}
        return {name: span for name, span in given.items() if span is not None}

    def span_of(self, name: str) -> Span:
        """Give the range of `entries` or `blocks`, cut down to what the grid has room for."""
        least, most = self.spans.get(name, (0, self.cells))
        return min(least, self.cells + 1), min(most, self.cells)

    @property
    def has_wrong_number_of_clues(self) -> bool:
        """Whether the clue numbers alone put the entries outside their range."""
        if not self.numbering or not self.entries:
            return False
        clues = len(self.numbering.across) + len(self.numbering.down)
        return not self.entries[0] <= clues <= self.entries[1]

    @property
    def has_hints(self) -> bool:
        """Whether anything is known beyond the clue numbers, the starting square and `spans`."""
        lengths = self.numbering and self.numbering.length_bounds()
        return bool(self.drawn or self.positions or self.fragments or lengths)

    @property
    def letters_may_clash(self) -> bool:
        """Whether known letters may share a cell. If not, answers tell only their lengths."""
        answers = self.numbering.answers if self.numbering else {}
        ways = {name[-1] for name, answer in answers.items() if answer.strip(ONE + ANY)}
        is_drawn = any(text not in (BLOCK, EMPTY) for _, text in self.known_cells())
        return len(ways) + is_drawn + sum(each.has_letters for each in self.fragments) > 1

    @property
    def options(self) -> list[str]:
        """The features that this problem uses and some encodings lack."""
        asked = {
            "answers": self.letters_may_clash,
            "fragments": self.fragments,
            "a British style with clue numbers": self.numbering and self.grid_style.is_lattice,
            f"the {self.style} style": self.grid_style != AMERICAN,
        }
        return [option for option, is_asked in asked.items() if is_asked]

    def known_cells(self) -> Iterator[tuple[int, str]]:
        """The place in reading order and the text of each drawn cell."""
        for r, row in enumerate(self.drawn):
            yield from ((r * self.width + c, x) for c, x in enumerate(row) if x != UNKNOWN)

    def orbits(self) -> list[list[int]]:
        """List for each cell the cells that the symmetry maps it to, itself included."""
        orbits: list[list[int]] = [[]] * self.cells
        for cell in range(self.cells):
            if not orbits[cell]:
                images = orbit(self.symmetry, divmod(cell, self.width), self.height, self.width)
                members = sorted(r * self.width + c for r, c in images)
                for member in members:
                    orbits[member] = members
        return orbits

    def rows_of(self, marks: str) -> tuple[str, ...]:
        """Cut the marks of the first cells into the grid's rows, with `?` for the other cells."""
        text = marks.ljust(self.cells, UNKNOWN)
        return tuple(text[at : at + self.width] for at in range(0, len(text), self.width))

    def without_words(self) -> "LayoutProblem":
        return replace(self, words=None, min_score=None, allow_repeats=False)

    def _take_defaults(self, style: GridStyle) -> None:
        object.__setattr__(self, "style", style.name)
        symmetry = style.symmetry if self.symmetry is None else symmetry_named(self.symmetry)
        object.__setattr__(self, "symmetry", symmetry)
        if self.min_length is None:
            object.__setattr__(self, "min_length", style.min_length)
        if self.blocks is None and style.limits_blocks:
            most = style.usual_most_blocks(self.height, self.width)
            object.__setattr__(self, "blocks", (0, most))

    def _require_hints_inside(self) -> None:
        size = self.size
        if len(self.drawn) > self.height:
            raise InputError(f"{len(self.drawn)} rows are drawn, but the grid is {size}")
        for number, row in enumerate(self.drawn, 1):
            if len(row) != self.width:
                raise InputError(f"drawn row {number} has {len(row)} cells, but the grid is {size}")
        require_marks(self.drawn, "drawn")
        last = self.numbering.last if self.numbering else 0
        for fragment in self.fragments:
            if not isinstance(fragment, Fragment):
                raise InputError("each of the fragments is a Fragment")
            if fragment.number is not None and not 1 <= fragment.number <= last:
                raise InputError(f"{fragment.number} has a fragment, but is not a clue number")
            if fragment.has_letters and self.words is not None:
                raise InputError("with a word list, give a fragment's letters as answers")
        for number, (r, c) in self.positions.items():
            if not 1 <= number <= last:
                raise InputError(f"{number} has a position, but is not one of the clue numbers")
            if not (0 <= r < self.height and 0 <= c < self.width):
                raise InputError(f"{describe_cell((r, c))} is outside the {size} grid")


def _checked_span(name: str, span: object) -> Span:
    match span:
        case [int(least), int(most)] if 0 <= least <= most:
            return least, most
    raise InputError(Parameter(name), f" is a least and a most, such as (30, 38), not {span!r}")
