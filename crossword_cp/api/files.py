"""Write, print and convert puzzle files."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Unpack

from crossword_cp.errors import InputError, Parameter
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.files import InMemory, Source
from crossword_cp.formats.overwriting import require_replaceable
from crossword_cp.formats.puzzles.output import FORMATS, PICTURES, format_of, render
from crossword_cp.formats.puzzles.read import PuzzleReading, read_puzzle
from crossword_cp.puzzle.document import Puzzle

if TYPE_CHECKING:
    from crossword_cp.layout.analysis.survey import Survey


@dataclass(frozen=True)
class Conversion:
    """A converted puzzle: the bytes of its new format, and the path they went to, if any."""

    puzzle: Puzzle
    format: str
    data: bytes = field(repr=False)
    path: str | None

    @property
    def is_binary(self) -> bool:
        return self.format in ("puz", "pdf")

    def __str__(self) -> str:
        size = f"{len(self.data):,} bytes of {self.format}"
        return f"wrote {size} to {self.path}" if self.path else size


def write_puzzle(puzzle: Puzzle, path: Source, force: bool = False) -> None:
    """Write .puz, .ipuz, .xd, .html, .pdf, .svg or else text, by the extension, all or nothing.

    Without `force`, it refuses to replace a file that holds someone's work, such as a word list or
    another puzzle's clues. A puzzle may go back to the file that it was read from, provided that
    all of that file was read.
    """
    kind = format_of(path)
    require_replaceable(path, carried=puzzle, force=force, kind=kind)
    write_whole(path, render(puzzle, kind, os.fspath(path)))


def write_survey(survey: "Survey", path: Source, force: bool = False) -> None:
    """Write a picture of the odds to an .svg file, or else the certain cells as text."""
    from crossword_cp.formats.render.svg import odds_svg

    require_replaceable(path, force=force)
    is_picture = os.fspath(path).lower().endswith(".svg")
    write_whole(path, (odds_svg(survey.odds) if is_picture else f"{survey}\n").encode())


def puzzle_from_bytes(
    data: bytes, *, name: str = "the puzzle", **reading: Unpack[PuzzleReading]
) -> Puzzle:
    """Read a file's content, such as an upload, as `read_puzzle` would. Messages use `name`."""
    return read_puzzle(InMemory(name, data), **reading)


def puzzle_to_bytes(
    puzzle: Puzzle,
    to: str,
    *,
    name: str = "the output",
    unsolved: bool = False,
    hints: bool = True,
    paper: str | None = None,
    contact: str | Sequence[str] | None = None,
    font: str | None = None,
) -> bytes:
    """Give the content of a file in the format `to`: text, puz, ipuz, xd, html, svg or pdf.

    `html` is a page that plays the puzzle. `unsolved` makes a picture a solver's copy. From either,
    `hints=False` takes the hints of a diagramless. `paper`, `contact` and `font` are those of
    `puzzle_pdf`. Messages use `name`.
    """
    kind = _format_named(to)
    for_pdf = {"paper": paper, "contact": contact, "font": font}
    choices: dict[str, Any] = {key: value for key, value in for_pdf.items() if value}
    if choices and kind != "pdf":
        raise InputError(Parameter(min(choices)), f" cannot be used with {kind}; it is for PDF")
    if unsolved and kind not in PICTURES:
        cause = " is for SVG and PDF; a solving program hides the solution itself"
        raise InputError(Parameter("unsolved"), cause)
    if unsolved and contact:
        clash = Parameter("contact"), " cannot be used with ", Parameter("unsolved")
        raise InputError(*clash, "; it is for a manuscript")
    if not hints and not unsolved and kind != "html":
        cause = " is for a PDF or SVG with "
        raise InputError(Parameter("hints", False), cause, Parameter("unsolved"), ", or for HTML")
    if unsolved:
        choices["unsolved"] = True
    if not hints:
        choices["hints"] = False
    return render(puzzle, kind, name, **choices)


def player_hashes() -> dict[str, str]:
    """Give the `script-src` and `style-src` sources that allow a playable page's code to run.

    A site that puts such a page in a frame's `srcdoc` adds them to its Content-Security-Policy.
    They are the same for every puzzle, but may change with each release.
    """
    from crossword_cp.formats.render.player.page import hashes

    return hashes()


def convert(
    source: Source,
    output: Source | None = None,
    *,
    to: str | None = None,
    title: str | None = None,
    author: str | None = None,
    diagramless: bool | None = None,
    unsolved: bool = False,
    hints: bool = True,
    paper: str | None = None,
    contact: str | Sequence[str] | None = None,
    font: str | None = None,
    dot_is_block: bool = False,
    charset: str | None = None,
    force: bool = False,
) -> Conversion:
    """Read a puzzle file and give it in another format, writing that to `output` if there is one.

    The format is `to`, or else that of the output's extension, or else text. `title`, `author` and
    `diagramless` replace what the file says. The other keywords are those of `puzzle_to_bytes`,
    `read_puzzle` and `write_puzzle`.
    """
    path = None if output in (None, "-") else os.fspath(output or "")
    kind = _format_named(to) if to else format_of(path or "")
    # No word list is consulted, so there is no reason to fold accents.
    puzzle = read_puzzle(source, dot_is_block=dot_is_block, keep_accents=True, charset=charset)
    puzzle = replace(
        puzzle,
        title=puzzle.title if title is None else title,
        author=puzzle.author if author is None else author,
        diagramless=puzzle.diagramless if diagramless is None else diagramless,
    )
    if path:
        require_replaceable(path, carried=puzzle, inputs=[source, font], force=force, kind=kind)
    name = path or "the output"
    data = puzzle_to_bytes(
        puzzle,
        kind,
        name=name,
        unsolved=unsolved,
        hints=hints,
        paper=paper,
        contact=contact,
        font=font,
    )
    if path:
        write_whole(path, data)
    return Conversion(puzzle, kind, data, path)


def _format_named(name: str) -> str:
    kind = name.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"unknown format {kind!r}; choose from {', '.join(FORMATS)}")
    return kind
