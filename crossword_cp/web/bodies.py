"""What the page may send. Pydantic checks the types, and the library checks the meaning.

These are plain dataclasses, so that the child process that receives one need not import pydantic.
"""

import base64
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Literal, Self

from crossword_cp import Grid, InMemory, InputError, Puzzle
from crossword_cp.puzzle.grid import Cell
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.references import Link

Limits = Callable[[], dict[str, Any]]
"""A task's other argument. It gives the next search its `on_progress` and the time that is left."""


class _Strict:
    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(kw_only=True, frozen=True)
class Upload(_Strict):
    name: str
    """The name is quoted in messages, and is never opened as a path."""
    base64: str

    def source(self) -> InMemory:
        try:
            return InMemory(self.name, base64.b64decode(self.base64, validate=True))
        except ValueError:
            raise InputError(f"{self.name}: the upload is not in base64") from None


@dataclass(kw_only=True)
class PageGrid(_Strict):
    """A grid as the page holds it."""

    cells: list[list[str]]
    bars_right: list[Cell] = field(default_factory=list)
    bars_below: list[Cell] = field(default_factory=list)
    wild: list[Cell] = field(default_factory=list)


@dataclass(kw_only=True)
class Document(_Strict):
    """The parts of a `Puzzle` that the page holds beside its grid."""

    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: str = ""
    clues: dict[str, str] = field(default_factory=dict)
    links: dict[str, dict[str, Link]] = field(default_factory=dict)
    circles: list[Cell] = field(default_factory=list)
    shading: list[tuple[int, int, str]] = field(default_factory=list)
    voids: list[Cell] = field(default_factory=list)
    given: list[Cell] = field(default_factory=list)
    revealed: list[Cell] = field(default_factory=list)
    diagramless: bool = False

    @classmethod
    def of(cls, puzzle: Puzzle) -> Self:
        parts = {each.name: getattr(puzzle, each.name) for each in fields(cls)}
        parts |= {name: sorted(part) for name, part in parts.items() if isinstance(part, Set)}
        parts["shading"] = sorted((*cell, colour) for cell, colour in puzzle.shading.items())
        return cls(**parts)

    def on(self, grid: Grid) -> Puzzle:
        parts = dict(vars(self))
        parts["shading"] = {(row, column): colour for row, column, colour in self.shading}
        return Puzzle(grid, **parts)


@dataclass(kw_only=True)
class TaskBody(_Strict):
    """What every request may say."""

    seconds: float | None = None
    """How long the task may take. The server's own limit still holds."""

    def __post_init__(self) -> None:
        if self.seconds is not None and self.seconds <= 0:
            raise InputError(f"the time limit must be more than 0 seconds, not {self.seconds:g}")


@dataclass(kw_only=True)
class CluesBody(TaskBody):
    """What a solver knows of a diagramless."""

    clues: str
    answers: str = ""
    """Answers and lengths, such as `1A=CAT 5D=O??* 6A=5-7`."""
    height: int | None = None
    width: int | None = None
    symmetry: str | None = None
    style: str = "american"
    start: int | None = None
    allow_blank_edges: bool = False
    drawn: list[str] = field(default_factory=list)
    kind: Literal["next", "check", "size", "symmetry", "start", "block", "clue", "length"] = "next"
    """The hint that is wanted. A length is that of `slot`."""
    slot: str = ""
    first: int = 0
    """The place, from 0, of the first layout wanted. Past 2**53, the page sends it as a string."""


@dataclass(kw_only=True)
class WordsBody(TaskBody):
    """Which words may be used. The first of the lists to mention a word sets its score."""

    own: Upload | None = None
    """The words that were scored or banned in the page. They come before all else."""
    lists: list[Upload] = field(default_factory=list)
    named: list[str] = field(default_factory=list)
    """Lists that `crossword-cp words` keeps. They follow `lists`, but their bans come first."""
    bundled: bool = True
    """Whether the bundled list comes last."""
    keep_accents: bool = False
    language: str | None = None
    charset: str | None = None
    min_score: float | None = None
    allow_repeats: bool = False
    no_shared_roots: bool | None = None
    screen: bool | None = None

    def reading(self) -> dict[str, Any]:
        """Give the keywords of `read_words`."""
        return {name: getattr(self, name) for name in ("keep_accents", "language", "charset")}

    def rules(self) -> dict[str, Any]:
        """Give the keywords that `FillProblem` and `generate` share."""
        return {name: getattr(self, name) for name in ("min_score", "no_shared_roots", "screen")}


@dataclass(kw_only=True)
class DesignBody(WordsBody):
    theme: list[str]
    down: list[str] = field(default_factory=list)
    pins: dict[str, tuple[int | None, int | None]] = field(default_factory=dict)
    any_order: bool = False
    pool: list[str] | None = None
    pick: int | None = None
    height: int
    width: int
    symmetry: str = "rotational"
    style: str = "american"
    seed: int = 0


@dataclass(kw_only=True)
class FillBody(WordsBody):
    grid: PageGrid
    seed: int = 0

    def spelt(self, grid: PageGrid) -> Grid:
        """Return the grid with its letters spelt as the words are. Symbols such as `$` stay."""
        rows = map(self.spelt_cells, grid.cells)
        return Grid(rows, bars_right=grid.bars_right, bars_below=grid.bars_below, wild=grid.wild)

    def spelt_cells(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(spell(text, self.keep_accents, self.language) or text for text in texts)


@dataclass(kw_only=True)
class ReviewBody(FillBody):
    document: Document = field(default_factory=Document)
    symmetry: str | None = None
    """The one that the user chose, which needs no remark."""
    style: str = "american"

    def puzzle(self) -> Puzzle:
        """Return the puzzle, with the letters of its grid and its links spelt as the words are."""
        links = {
            clue: {name: Link(to.cells, self.spelt_cells(to.letters)) for name, to in links.items()}
            for clue, links in self.document.links.items()
        }
        return replace(self.document, links=links).on(self.spelt(self.grid))


@dataclass(kw_only=True)
class ChangeBody(FillBody):
    """A fill that is to be changed. `grid` has only its locked letters."""

    current: PageGrid
    document: Document = field(default_factory=Document)
    keep: list[str] = field(default_factory=list)
    """The slots of the user's favourite entries."""

    def puzzle(self) -> Puzzle:
        return self.document.on(self.spelt(self.current))


@dataclass(kw_only=True)
class PolishBody(ChangeBody):
    move_blocks: bool = False


@dataclass(kw_only=True)
class ReworkBody(ChangeBody):
    replace: dict[str, str | None] = field(default_factory=dict)
    """The slots that get another entry, each perhaps with the word that it is to take."""
    corner: str | None = None
    """If this names a slot, the area round it is filled afresh, and `replace` is not used."""


@dataclass(kw_only=True)
class SearchBody(WordsBody):
    query: str
    kind: str = "pattern"


@dataclass(kw_only=True)
class CandidatesBody(FillBody):
    slot: str


@dataclass(kw_only=True)
class FileBody(TaskBody):
    file: Upload
    charset: str | None = None
    dot_is_block: bool = False
    or_word_list: bool = False
    """Whether the file may be a word list instead, as one that the Fill tab is given may."""
    prefers_grid: bool = False
    """Whether words of one length are a grid, as they are for someone who asked to open one."""


@dataclass(kw_only=True)
class PuzzleBody(TaskBody):
    grid: PageGrid
    document: Document
    clue_list: str | None = None
    """A layout's clues as they were pasted. Their wording goes into the document."""


@dataclass(kw_only=True)
class DownloadBody(PuzzleBody):
    format: str
    source: FileBody | None = None
    """The file that the puzzle was opened from, which has its extras."""
    unsolved: bool = False
    """Whether a PDF is a solver's copy instead of a manuscript."""
    paper: str | None = None
    contact: str = ""
