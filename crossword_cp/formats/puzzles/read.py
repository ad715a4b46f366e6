"""Read puzzles and clue lists. A file's content, not its name, tells its format.

The format modules are imported only when a file needs them: a text grid needs none.
"""

import hashlib
import io
import re
import zlib
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, TypedDict, Unpack

from crossword_cp.errors import InputError, located
from crossword_cp.formats.files import (
    MAX_PUZZLE_BYTES,
    PICTURE_OPENING,
    PUZ_MAGIC,
    Source,
    decode,
    naming,
    read_bytes,
    read_within,
    source_name,
    unpack,
)
from crossword_cp.formats.player_stamp import PLAYER_OPENING
from crossword_cp.formats.puzzles.grid_text import parse_drawn_rows, parse_grid
from crossword_cp.puzzle.document import ClueSheet, Puzzle
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.letters import Spelling, alphabet_of
from crossword_cp.puzzle.numbering import Numbering

if TYPE_CHECKING:
    from crossword_cp.formats.puzzles.builder import PuzzleBuilder

_OPENING = 1 << 16
_PLAIN_GRID = r"[A-Z\n]*+[#.][A-Z#.\n]*+"
_PICTURE = re.compile(PICTURE_OPENING + rb"|(?s:....ftyp(?:hei|mif|avi))")
_ONLY_SHOWN = ", not a puzzle file; type or paste its grid or clues into a text file"
_SVG = re.compile(r"(?:<[?!][^>]*>\s*)*<svg\b")
_DECK_DIRECTIVE = re.compile(r"^\.(?:DICTIONARY|UNIQUE|RANDOM|ALPHABET) +\S{1,200}\b", re.MULTILINE)
_INSTEAD = "; export it as .ipuz or .puz"
_MAX_MEMBERS = 1000


class PuzzleReading(TypedDict, total=False):
    """The keywords of `read_puzzle`, for the functions that pass them on."""

    dot_is_block: bool
    keep_accents: bool
    language: str | None
    charset: str | None


def read_puzzle(
    path: Source,
    *,
    dot_is_block: bool = False,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> Puzzle:
    """Read a text, .puz, Across Lite, .ipuz, .xd, .jpz, .cfp or Exolve file; `-` is stdin."""
    alphabet_of(language)  # Refuse an unknown language, whatever the format.
    data, name = read_bytes(path), source_name(path)
    found = open_puzzle(data, name, dot_is_block, charset)
    if isinstance(found, str):
        grid = parse_grid(
            found,
            name=name,
            dot_is_block=dot_is_block,
            keep_accents=keep_accents,
            language=language,
        )
        return Puzzle(grid, source_digest=digest_of(data))
    with naming(name):
        puzzle = found.puzzle(Spelling(keep_accents, language))
    return replace(puzzle, source_digest=digest_of(data))


def read_grid(path: Source, **reading: Unpack[PuzzleReading]) -> Grid:
    """Read the grid of any file that `read_puzzle` reads, with the same keywords."""
    return read_puzzle(path, **reading).grid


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


def read_clue_sheet(path: Source, charset: str | None = None) -> ClueSheet:
    """The credits and the wording of the clues in any file that `read_diagramless` reads."""
    from crossword_cp.formats.clues.text import parse_clue_texts

    name = source_name(path)
    found = open_puzzle(read_bytes(path), name, charset=charset)
    if not isinstance(found, str):
        with naming(name):
            return found.clue_sheet()
    is_grid = re.fullmatch(_PLAIN_GRID, found)
    return ClueSheet(clues={} if is_grid else parse_clue_texts(found, name))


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
    return hashlib.sha256(data).hexdigest()


def open_puzzle(
    data: bytes, name: str, dot_is_block: bool = False, charset: str | None = None
) -> "PuzzleBuilder | str":
    """What a puzzle file says, or the text of a file that is in no puzzle format."""
    data = unpack(data, name)
    if data.startswith(b"PK\x03\x04"):
        data = _unzip(data, name)
    if data.startswith(b"%PDF-"):
        raise located(name, None, f"this is a PDF{_ONLY_SHOWN}")
    if _PICTURE.match(data):
        raise located(name, None, f"this is a picture{_ONLY_SHOWN}")
    is_puz = PUZ_MAGIC in data[:_OPENING]
    text = "" if is_puz else decode(data, name, charset=charset)
    with naming(name):
        kind = "puz" if is_puz else _text_format(text, name)
    if not kind:
        return text
    from crossword_cp.formats.puzzles.builder import PuzzleBuilder

    builder = PuzzleBuilder(name, format=kind, dot_is_block=dot_is_block, charset=charset)
    reader = import_module(f"crossword_cp.formats.puzzles.{kind}")
    with naming(name):
        reader.read(data if is_puz else text, builder)
    return builder


def _text_format(text: str, name: str) -> str | None:
    """Name the module that reads this text. None means a text grid or a clue list."""
    # An Exolve puzzle may lie anywhere in a web page.
    if re.search(r"(?m)^[ \t]*exolve-grid:", text):
        return "exolve"
    if cause := _refusal(text[:_OPENING].lstrip(), name):
        raise InputError(cause)
    opening = text[:_OPENING].lstrip().lower()
    if opening.startswith("<across puzzle"):
        return "across_text"
    if opening.startswith("<") and not opening.startswith(("<!--", "<across>", "<down>")):
        return "xml_formats"
    if opening.startswith(("{", "ipuz(")):
        return "ipuz"
    signs = ("## grid", "rebus:", "special:", " ~ ", "\na1. ")
    if any(sign in opening for sign in signs) or name.lower().endswith(".xd"):
        from crossword_cp.formats.puzzles import xd

        if xd.has_grid(text):
            return "xd"
    return "xml_formats" if opening.startswith("<!--") else None


def _refusal(opening: str, name: str) -> str | None:
    """Say why a text that starts so is not read, if it is in a format that has a name."""
    if opening.replace("\r\n", "\n").startswith(PLAYER_OPENING):
        return "this is a page to play in a browser; use the puzzle file that it was made from"
    if _SVG.match(opening):
        return f"this is an SVG picture{_ONLY_SHOWN}"
    if opening.startswith("#QXW2") or name.lower().endswith(".qxw"):
        return f"this is a Qxw save file, which is not read{_INSTEAD}"
    # A deck without directives looks like a grid with spaces between its cells.
    if name.lower().endswith(".qxd") or _DECK_DIRECTIVE.search(opening):
        return "this is a Qxw deck, which has no grid; it can only be filled, as a .qxd file"
    if opening.startswith("<") and re.search(r"(?s)<Puzzles?\b.*?<(?:Rows|Row)>", opening[:4000]):
        return f"this is an XPF puzzle, which is not read{_INSTEAD}"
    guardian_fields = ('"entries"', '"position"', '"direction"')
    is_json = opening.startswith("{") and "ipuz.org" not in opening
    if is_json and all(field in opening for field in guardian_fields):
        return f"this is the Guardian's crossword JSON, which is not read{_INSTEAD}"
    return None


def _unzip(data: bytes, name: str) -> bytes:
    """Take the one file out of a zip, which is how a .jpz is usually packed."""
    import zipfile

    # zipfile unpacks the other methods without a bound on what one read may yield.
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if data.count(b"PK\x01\x02") > _MAX_MEMBERS:
        raise located(name, None, f"past the limit of {_MAX_MEMBERS:,} files in a zip")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [
            member
            for member in archive.infolist()
            if not member.filename.endswith(("/", ".DS_Store"))
            and not member.filename.startswith("__MACOSX/")
        ]
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            cause = "this is a spreadsheet or an office document; save it as CSV or as text"
        elif len(members) != 1:
            cause = f"the zip holds {len(members)} files; a zipped puzzle has one"
        elif members[0].compress_type not in methods or members[0].flag_bits & 1:
            cause = "the zip is encrypted or packed by an unusual method; unpack it first"
        else:
            return read_within(archive.open(members[0]).read, name, MAX_PUZZLE_BYTES)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError) as e:
        cause = f"the zip is damaged: {e}"
    raise located(name, None, cause)
