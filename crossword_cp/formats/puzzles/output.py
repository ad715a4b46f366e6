"""Write puzzles, and the grids that a search finds, in the format that a file's name asks for."""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from typing import Any, Self

from crossword_cp.errors import InputError, InputWarning, Message, located, note
from crossword_cp.formats.atomic import AtomicFile, write_whole
from crossword_cp.formats.files import Source, naming
from crossword_cp.formats.overwriting import require_replaceable
from crossword_cp.formats.puzzles.grid_text import grid_text
from crossword_cp.puzzle.document import CREDITS, ClueSheet, Puzzle, listed
from crossword_cp.puzzle.grid import EMPTY, Grid

_WRITERS = {"puz": "puzzles.puz", "ipuz": "puzzles.ipuz", "xd": "puzzles.xd_writer"}
_WRITERS |= {"svg": "render.svg", "pdf": "render.pdf", "html": "render.player.page"}
FORMATS = ("text", *_WRITERS)
PICTURES = ("svg", "pdf")
# These are never read back, so nobody expects them to keep all that a puzzle file holds.
_ONLY_SHOWN = (*PICTURES, "html")
_READ_ONLY = ("jpz", "cfp", "xml", "exolve")
# Text under such a name would fail to open in the program that the name calls up.
WELL_KNOWN = {
    *("doc", "docx", "odt", "pages", "rtf", "wpd", "epub", "htm", "xhtml", "tex"),
    *("xls", "xlsx", "ods", "numbers", "csv", "tsv", "ppt", "pptx", "odp", "json", "jsonl"),
    *("png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "heic", "avif", "svgz"),
    *("ps", "eps", "ai", "psd", "indd", "zip", "gz", "bz2", "xz", "7z", "tar", "rar"),
    *("xpf", "ccw", "ccj", "qxw", "qxd", "rgz"),
}
_CHOICES = "write .puz, .ipuz, .xd, .html, .pdf, .svg or .txt"
# The parts of a puzzle that a text grid cannot hold, and what a note calls them.
_NOT_IN_TEXT = {
    **{part: part for part in (*CREDITS, "notes", "clues", "circles", "shading", "voids")},
    "given": "locks",
    "revealed": "revealed letters",
}


def format_of(path: Source) -> str:
    """The format to write under this name, which is text unless the extension says otherwise."""
    name = os.fspath(path)
    extension = os.path.splitext(name)[1][1:].lower()
    if extension == "htm":
        return "html"
    if extension in _READ_ONLY:
        raise located(name, None, f".{extension} can be read but not written; {_CHOICES}")
    if extension in WELL_KNOWN:
        raise located(name, None, f".{extension} files cannot be written; {_CHOICES}")
    return extension if extension in FORMATS else "text"


def render(
    puzzle: Puzzle, kind: str, name: str, warn: Callable[[str], None] = note, **choices: Any
) -> bytes:
    """The file's content. What the format cannot hold is refused, or passed to `warn`.

    `choices` are the keywords of `puzzle_pdf` or `puzzle_svg`, or `hints` for a playable page.
    """

    def warn_of_file(message: str) -> None:
        warn(Message(f"{name}: ", message))

    if kind not in _ONLY_SHOWN:
        if lost := {extra.name: None for extra in puzzle.extras if extra.is_lost_in(kind)}:
            warn_of_file(f"this format leaves out {listed(list(lost))}")
        if puzzle.grid.wild and kind != "text":
            warn_of_file("only a text grid holds wild cells, so they are written as empty cells")
    with naming(name):
        _require_room_for_variety(puzzle.grid, kind, warn_of_file)
        if kind == "text":
            return _text(puzzle, warn_of_file)
        writer = import_module(f"crossword_cp.formats.{_WRITERS[kind]}")
        return bytes(writer.write(puzzle, warn_of_file, **choices))


def _require_room_for_variety(grid: Grid, kind: str, warn: Callable[[str], None]) -> None:
    """Refuse a format in which the puzzle would have other entries than its own."""
    if grid.names:
        if kind != "text":
            raise InputError("a deck has no grid to draw, so its fill can be written only as text")
        return
    if kind in ("ipuz", *PICTURES):
        return
    instead = "write .ipuz, .pdf or .svg"
    if kind == "text":
        if grid.paths:
            warn("a text grid leaves out the paths; .ipuz keeps them")
    elif grid.paths or grid.replaced:
        raise InputError(f".{kind} cannot hold entries along paths; {instead}")
    elif any(EMPTY in pair for pair in grid.pairs.values()):
        raise InputError(f".{kind} cannot hold a two-letter cell that is left open; {instead}")
    elif grid.pairs:
        warn(f".{kind} has no two-letter cells, so each is written as a rebus, such as B/C")


def _text(puzzle: Puzzle, warn: Callable[[str], None]) -> bytes:
    if lost := [called for part, called in _NOT_IN_TEXT.items() if getattr(puzzle, part)]:
        warn(f"a text grid leaves out the {', '.join(lost)}; .ipuz and .xd keep them")
    return f"{grid_text(puzzle.grid)}\n".encode()


class GridOutput:
    """Where the grids of a search go. Open it first, so that a refusal wastes no work.

    Text takes every grid in one file, which appears at `close`. Any other format holds one puzzle,
    so the first grid goes to NAME.ext at once, and further ones to NAME-2.ext and so on, passing
    over names that are taken. Each has the clues and markings of `template`, where they still
    apply. `diagramless` says that the grids are layouts, as does a template that is a clue sheet.
    `as_puzzle` makes each grid's puzzle, in place of the template's `with_grid`.

    `inputs`, `outputs` and `force` are those of `require_replaceable`.
    """

    def __init__(
        self,
        path: Source,
        template: Puzzle | ClueSheet | None = None,
        *,
        diagramless: bool = False,
        as_puzzle: Callable[[Grid], Puzzle] | None = None,
        inputs: Iterable[Source | None] = (),
        outputs: Iterable[Source | None] = (),
        force: bool = False,
    ) -> None:
        self._name = os.fspath(path)
        self._kind = format_of(path)
        require_replaceable(
            path,
            carried=template,
            inputs=inputs,
            outputs=outputs,
            force=force,
            kind=self._kind,
            refills=True,
        )
        self._template = template or (ClueSheet() if diagramless else None)
        self._as_puzzle = as_puzzle
        self._said: set[str] = set()
        self._added = 0
        self._number = 1
        if isinstance(template, Puzzle):
            render(template, self._kind, self._name, self._warn)
        self._stream: AtomicFile | None = AtomicFile(path)
        if self._kind != "text":
            self._stream.discard()
            self._stream = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, grid: Grid) -> None:
        if self._kind != "text":
            data = render(self._puzzle(grid), self._kind, self._name, self._warn)
            write_whole(self._next_name() if self._added else self._name, data)
        elif self._stream is None:
            raise ValueError("the output is closed")
        else:
            try:
                gap = "\n" if self._added else ""
                self._stream.write(f"{gap}{grid_text(grid)}\n".encode())
            except InputError:
                # The draft may end in half a grid, so it must not take the old file's place.
                self._stream.discard()
                self._stream = None
                raise
        self._added += 1

    def close(self) -> None:
        """Keep what was added; if that is nothing, an existing file stays as it was."""
        stream, self._stream = self._stream, None
        if stream and self._added:
            stream.commit()
        elif stream:
            stream.discard()

    def _puzzle(self, grid: Grid) -> Puzzle:
        template = self._template or Puzzle(grid)
        make = self._as_puzzle or (
            template.on if isinstance(template, ClueSheet) else template.with_grid
        )
        with warnings.catch_warnings(record=True, action="always", category=InputWarning) as notes:
            puzzle = make(grid)
        for each in notes:
            self._warn(getattr(each.message, "message", str(each.message)))
        if self._kind == "html" and any(EMPTY in row for row in grid.cells):
            # The blocks are what the search found, so the page must not hide them.
            return replace(puzzle, diagramless=False)
        return puzzle

    def _next_name(self) -> str:
        stem, extension = os.path.splitext(self._name)
        self._number += 1
        while os.path.lexists(name := f"{stem}-{self._number}{extension}"):
            self._number += 1
        if self._added == 1:
            note(f"a {extension} file holds one puzzle, so the others go to {name} and onward")
        return name

    def _warn(self, message: str) -> None:
        # One note of each kind: the slots that a message lists differ from grid to grid.
        kind = message if message.startswith(self._name) else message.partition(":")[0]
        if kind not in self._said:
            self._said.add(kind)
            note(message)
