"""What the page may send. FastAPI checks the types; the library checks the meaning."""

import base64
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from crossword_cp import Grid, InputError
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell
from crossword_cp.puzzle.letters import spell


@dataclass(kw_only=True)
class _Strict:
    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(kw_only=True)
class Upload(_Strict):
    name: str
    """Quoted in messages, and never opened."""
    base64: str

    def content(self) -> bytes:
        try:
            return base64.b64decode(self.base64, validate=True)
        except ValueError:
            raise InputError(f"{self.name}: the upload is not in base64") from None


@dataclass(kw_only=True)
class Drawing(_Strict):
    """A grid as the page holds it."""

    cells: list[list[str]]
    bars_right: list[Cell] = field(default_factory=list)
    bars_below: list[Cell] = field(default_factory=list)

    def grid(self, keep_accents: bool) -> Grid:
        def spelt(text: str) -> str:
            if text in (BLOCK, EMPTY):
                return text
            if letters := spell(text, keep_accents):
                return letters
            raise InputError(f"a cell holds {text!r}, which is not a letter")

        rows = [map(spelt, row) for row in self.cells]
        return Grid(rows, bars_right=self.bars_right, bars_below=self.bars_below)


@dataclass(kw_only=True)
class Body(_Strict):
    seconds: float | None = None
    """How long the task may take. The server's own limit still holds."""

    def __post_init__(self) -> None:
        if self.seconds is not None and self.seconds <= 0:
            raise InputError(f"the time limit must be more than 0 seconds, not {self.seconds:g}")


@dataclass(kw_only=True)
class LayoutBody(Body):
    clues: str
    height: int
    width: int
    symmetry: str = "rotational"
    start: int | None = None
    allow_blank_edges: bool = False
    drawn: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class GalleryBody(LayoutBody):
    first: int = 0
    """The place, from 0, of the first layout wanted. Past 2**53, the page sends it as a string."""


@dataclass(kw_only=True)
class FillBody(Body):
    grid: Drawing
    lists: list[Upload] = field(default_factory=list)
    bundled: bool = True
    """Whether the bundled list follows `lists`."""
    min_score: float | None = None
    allow_repeats: bool = False
    keep_accents: bool = False
    seed: int = 0


@dataclass(kw_only=True)
class ImproveBody(FillBody):
    current: Drawing | None = None
    """The fill to beat."""


@dataclass(kw_only=True)
class CandidatesBody(FillBody):
    slot: str


@dataclass(kw_only=True)
class FileBody(Body):
    file: Upload
    keep_accents: bool = False


@dataclass(kw_only=True)
class DownloadBody(Body):
    format: Literal["puz", "ipuz", "xd", "svg", "text"]
    grid: Drawing
    title: str = ""
    author: str = ""
    diagramless: bool = False
    keep_accents: bool = False
    original: Upload | None = None
    """The file that the grid was opened from, whose clues and markings are carried over."""
