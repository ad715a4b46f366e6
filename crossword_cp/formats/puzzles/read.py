"""Read puzzles and clue lists. A file's content, not its name, tells its format.

The format modules are imported only when a file needs them: a text grid needs none.
"""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from crossword_cp.errors import InputError, located
from crossword_cp.formats.files import Source, decode, naming, read_bytes, source_name, unpack
from crossword_cp.formats.puzzles.foreign import binary_refusal, text_refusal
from crossword_cp.formats.puzzles.grid_text import parse_drawn_rows, parse_grid
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.letters import Spelling, alphabet_of
from crossword_cp.puzzle.numbering import Numbering

if TYPE_CHECKING:
    from crossword_cp.formats.puzzles.builder import PuzzleBuilder
    from crossword_cp.puzzle.document import ClueSheet, Puzzle

_PUZ_MAGIC = b"ACROSS&DOWN\0"
_OPENING = 1 << 16
_PLAIN_GRID = r"[A-Z\n]*+[#.][A-Z#.\n]*+"


def read_puzzle(
    path: Source,
    *,
    dot_is_block: bool = False,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> "Puzzle":
    """Read a text, .puz, Across Lite, .ipuz, .xd, .jpz, .cfp or Exolve file; `-` is stdin."""
    from crossword_cp.puzzle.document import Puzzle

    data, spelling = read_bytes(path), Spelling(keep_accents, language)
    found = _grid_or_puzzle(data, source_name(path), dot_is_block, spelling, charset)
    puzzle = Puzzle(found) if isinstance(found, Grid) else found
    return replace(puzzle, source_digest=digest_of(data))


def read_grid(
    path: Source,
    *,
    dot_is_block: bool = False,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> Grid:
    """The grid in any file that `read_puzzle` reads."""
    spelling = Spelling(keep_accents, language)
    found = _grid_or_puzzle(read_bytes(path), source_name(path), dot_is_block, spelling, charset)
    return found if isinstance(found, Grid) else found.grid


def read_clues(
    path: Source, *, language: str | None = None, charset: str | None = None
) -> Numbering:
    """The clue numbers in a clue list or a puzzle file; `-` is standard input."""
    return read_diagramless(path, charset, language)[0]


def read_diagramless(
    path: Source, charset: str | None = None, language: str | None = None
) -> tuple[Numbering, tuple[int, int] | None]:
    """The clue numbers in a file, and its rows and columns if it is a puzzle file.

    A clue list also gives any lengths and answers in it. A puzzle file never does.
    """
    from crossword_cp.formats.clues.text import parse_clues

    name = source_name(path)
    found = open_puzzle(read_bytes(path), name, charset=charset)
    if not isinstance(found, str):
        with naming(name):
            return found.numbering(), (len(found.rows), len(found.rows[0]))
    if re.fullmatch(_PLAIN_GRID, found):
        grid = parse_grid(found, name=name)
        with naming(name):
            return Numbering.of(grid), (grid.height, grid.width)
    return parse_clues(found, name=name, language=language), None


def read_clue_sheet(path: Source, charset: str | None = None) -> "ClueSheet":
    """The credits and the wording of the clues in any file that `read_diagramless` reads."""
    from crossword_cp.formats.clues.text import parse_clue_texts
    from crossword_cp.puzzle.document import ClueSheet

    name = source_name(path)
    found = open_puzzle(read_bytes(path), name, charset=charset)
    if not isinstance(found, str):
        with naming(name):
            return found.clue_sheet()
    return ClueSheet(
        clues={} if re.fullmatch(_PLAIN_GRID, found) else parse_clue_texts(found, name)
    )


def read_drawn(
    path: Source,
    *,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> list[str]:
    """The rows of a solver's drawing: `#` a block, `.` or a letter a white cell, `?` unknown."""
    name = source_name(path)
    text = decode(unpack(read_bytes(path), name), name, charset=charset)
    return parse_drawn_rows(text, name, keep_accents, language)


def digest_of(data: bytes) -> str:
    """The `source_digest` of a puzzle that is read from these bytes."""
    import hashlib

    return hashlib.sha256(data).hexdigest()


def _grid_or_puzzle(
    data: bytes, name: str, dot_is_block: bool, spelling: Spelling, charset: str | None
) -> "Grid | Puzzle":
    keep_accents, language, _ = spelling
    alphabet_of(language)
    found = open_puzzle(data, name, dot_is_block, charset)
    if isinstance(found, str):
        return parse_grid(
            found,
            name=name,
            dot_is_block=dot_is_block,
            keep_accents=keep_accents,
            language=language,
        )
    with naming(name):
        return found.puzzle(spelling)


def open_puzzle(
    data: bytes, name: str, dot_is_block: bool = False, charset: str | None = None
) -> "PuzzleBuilder | str":
    """What a puzzle file says, or the text of a file that is in no puzzle format."""
    data = unpack(data, name)
    if data.startswith(b"PK\x03\x04"):
        from crossword_cp.formats.puzzles.archive import unzip

        data = unzip(data, name)
    if cause := binary_refusal(data):
        raise located(name, None, cause)
    is_puz = _PUZ_MAGIC in data[:_OPENING]
    text = "" if is_puz else decode(data, name, charset=charset)
    with naming(name):
        kind = "puz" if is_puz else _text_format(text, name)
    if not kind:
        return text
    from crossword_cp.formats.puzzles.builder import PuzzleBuilder

    builder = PuzzleBuilder(name, format=kind)
    with naming(name):
        if is_puz:
            from crossword_cp.formats.puzzles import puz

            puz.read(data, builder, charset)
        else:
            _read(kind, text, builder, dot_is_block)
    return builder


def _text_format(text: str, name: str) -> str | None:
    """Tell a format by its content. None means a text grid or a clue list."""
    # An Exolve puzzle may lie anywhere in a web page.
    if re.search(r"(?m)^[ \t]*exolve-grid:", text):
        return "exolve"
    if cause := text_refusal(text[:_OPENING].lstrip(), name):
        raise InputError(cause)
    opening = text[:_OPENING].lstrip().lower()
    if opening.startswith("<across puzzle"):
        return "across"
    if opening.startswith("<") and not opening.startswith(("<!--", "<across>", "<down>")):
        return "xml"
    if opening.startswith(("{", "ipuz(")):
        return "ipuz"
    signs = ("## grid", "rebus:", "special:", " ~ ", "\na1. ")
    if any(sign in opening for sign in signs) or name.lower().endswith(".xd"):
        from crossword_cp.formats.puzzles import xd

        if xd.has_grid(text):
            return "xd"
    return "xml" if opening.startswith("<!--") else None


def _read(kind: str, text: str, builder: "PuzzleBuilder", dot_is_block: bool) -> None:
    if kind == "across":
        from crossword_cp.formats.puzzles import across_text

        across_text.read(text, builder)
    elif kind == "exolve":
        from crossword_cp.formats.puzzles import exolve

        exolve.read(text, builder)
    elif kind == "ipuz":
        from crossword_cp.formats.puzzles import ipuz

        ipuz.read(text, builder)
    elif kind == "xd":
        from crossword_cp.formats.puzzles import xd

        xd.read(text, builder, dot_is_block)
    else:
        from crossword_cp.formats.puzzles import cfp, jpz, xml_tree

        root = xml_tree.parse_xml(text)
        (cfp if root.tag == "crossfire" else jpz).read(root, builder)
