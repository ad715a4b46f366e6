"""Across Lite's binary .puz, through `puzpy`."""

import struct
from collections.abc import Callable
from contextlib import suppress

import puz

from crossword_cp.errors import InputError
from crossword_cp.formats.files import MEGABYTE, PUZ_MAGIC, as_text
from crossword_cp.formats.markup import LINE_BREAK, printable
from crossword_cp.formats.puzzles.builder import Clue, PuzzleBuilder
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid, Slot, require_size
from crossword_cp.puzzle.letters import written_out

_REBUS_CELLS, _REBUS_TABLE, _MARKUP = b"GRBS", b"RTBL", b"GEXT"
_CIRCLED, _REVEALED = 0x80, 0x40
_MAX_REBUSES = 255
_MAX_SECTION = 0xFFFF
# From the magic string on: the width, the height and the number of clues.
_HEADER = struct.Struct("<42xBBH4x")
_MAX_TEXT = 2 * MEGABYTE


class _File(puz.Puzzle):  # type: ignore[misc]
    """Loads text as Latin-1, which loses no byte: the version is no guide to the character set."""

    def version_tuple(self) -> tuple[int, ...]:
        return (1, 2) if self.version < b"1.3" else (1, 3)


def read(data: bytes, builder: PuzzleBuilder) -> None:
    file, charset = _load(data, builder), builder.charset
    width, size = file.width, file.width * file.height
    table = file.extensions.get(_REBUS_TABLE, b"").decode("latin-1").replace("\0", "")
    stored = [file.title, file.author, file.copyright, file.notes, table, *file.clues]
    texts = _decoded("\0".join(stored), charset).split("\0")
    builder.title, builder.author, builder.copyright, notes, table, *clues = texts
    builder.notes = [notes]
    letters = {each: as_text(each.encode("latin-1"), charset)[0] for each in set(file.solution)}
    builder.rows = [
        [letters[each] for each in file.solution[at : at + width]] for at in range(0, size, width)
    ]
    builder.diagramless = file.puzzletype == puz.PuzzleType.Diagramless
    builder.read_blocks()
    rebuses = {key.strip().lstrip("0"): value for key, value in puz.parse_dict(table).items()}
    keys, marks = (file.extensions.get(code, bytes(size)) for code in (_REBUS_CELLS, _MARKUP))
    for at in range(size):
        r, c = divmod(at, width)
        if marks[at] & _CIRCLED:
            builder.circles.add((r, c))
        if builder.rows[r][c] == BLOCK:
            continue
        if file.solution_state != puz.SolutionState.Unlocked:
            builder.rows[r][c] = EMPTY
        elif keys[at]:
            builder.rows[r][c] = rebuses.get(str(keys[at] - 1).lstrip("0"), builder.rows[r][c])
    if file.solution_state & puz.SolutionState.Locked:
        builder.unkept.add("its solution, which is locked with a key and so is read as empty")
    # A solver who asks for a letter sets the same flag, but has typed others too.
    entered = [at for at, letter in enumerate(file.fill) if letter not in "-.: \0"]
    if all(marks[at] & _REVEALED for at in entered):
        builder.revealed = {divmod(at, width) for at in entered}
    else:
        builder.unkept.add("the letters in the solver's grid")
    slots = _in_clue_order(builder.grid())
    if len(slots) == len(clues):
        for slot, clue in zip(slots, clues, strict=True):
            builder.add_clue(Clue(slot.direction, str(slot.number), clue.replace("\n", LINE_BREAK)))
    elif clues:
        builder.remark(f"it has {len(clues)} clues for {len(slots)} slots")
        for clue in clues:
            builder.add_clue(Clue("Clue", "", clue))


def _decoded(stored: str, charset: str | None) -> str:
    """Decode the text, skipping the five bytes that Windows-1252 leaves undefined."""
    data = stored.encode("latin-1")
    try:
        return as_text(data, charset)[0]
    except InputError:
        if charset:
            raise
        return data.decode("cp1252", "ignore")


def _load(data: bytes, builder: PuzzleBuilder) -> _File:
    """Check the file's size, then load it: `puzpy` reads past the end, and is slow on long text."""
    cut_short = InputError("the .puz file is damaged: it is cut short")
    start = data.index(PUZ_MAGIC)
    if start < 2 or len(data) < start + _HEADER.size:
        raise cut_short
    width, height, clues = _HEADER.unpack_from(data, start)
    require_size(height, width)
    text_start = start + _HEADER.size + 2 * height * width
    end = text_start + _MAX_TEXT
    # The title, the author, the copyright and each clue end in a zero; the notes may be missing.
    if data.count(b"\0", text_start, end) < 3 + clues:
        raise cut_short if len(data) < end else InputError("past the limit of 2 MB of .puz text")
    file, is_stale = _File(), False
    try:
        file.load(data[:end])
    except puz.PuzzleFormatError as error:
        if "checksum" not in error.message:
            raise InputError(f"the .puz file is damaged: {error.message}") from None
        is_stale = True
    sections = (file.extensions.get(code) for code in (_REBUS_CELLS, _MARKUP))
    if any(section is not None and len(section) < height * width for section in sections):
        raise cut_short
    if is_stale:
        builder.remark("a checksum is wrong, as when another program has edited it; check the text")
    return file


def write(puzzle: Puzzle, warn: Callable[[str], None]) -> bytes:
    grid = puzzle.grid
    if grid.bars_right or grid.bars_below:
        raise InputError("a .puz file cannot hold bars; write .ipuz or .xd")
    if puzzle.shading:
        warn("a .puz file cannot hold shading, so shaded cells are circled")
    if puzzle.voids:
        warn("a .puz file cannot hold voids, so they are written as blocks")
    if puzzle.given:
        warn("a .puz file cannot hold which letters are locked; .ipuz and .xd can")
    cells = [written_out(cell) for row in grid.cells for cell in row]
    # The grid has one byte for a cell, so whatever is not plain ASCII goes in the rebus table.
    rebuses = sorted({c for c in cells if len(c) > 1 or not c.isascii() or c == ":"})
    table = "".join(f"{key:2}:{rebus};" for key, rebus in enumerate(rebuses))
    if len(rebuses) > _MAX_REBUSES or len(table.encode()) > _MAX_SECTION:
        raise InputError(f"a .puz file holds at most {_MAX_REBUSES} different rebus cells")
    if any(";" in rebus for rebus in rebuses):
        raise InputError("a .puz file cannot hold a semicolon in a rebus")

    credits = [printable(t) for t in (puzzle.title, puzzle.author, puzzle.copyright, puzzle.notes)]
    clues = [printable(puzzle.clues.get(slot.name, "")) for slot in _in_clue_order(grid)]
    file = puz.Puzzle("2.0")
    if _fits_version_1("\0".join([*credits, table, *clues])):
        file = puz.Puzzle("1.3")
        file.encoding = "cp1252"
    else:
        warn("its text goes beyond Windows-1252, so it is version 2, which some programs misread")
    file.height, file.width = grid.height, grid.width
    file.title, file.author, file.copyright, file.notes = credits
    file.clues = clues
    if puzzle.diagramless:
        file.puzzletype = puz.PuzzleType.Diagramless
    # A colon is a block that the solver has yet to find.
    marks = {BLOCK: ":" if puzzle.diagramless else ".", EMPTY: "-"}
    if set(cells) <= {BLOCK, EMPTY}:
        marks[EMPTY], file.solution_state = "X", puz.SolutionState.NotProvided
    marks |= {r: r[0] if r[0].isascii() and r[0].isalnum() else "X" for r in rebuses}
    file.solution = "".join(marks.get(cell, cell) for cell in cells)
    places = [divmod(at, grid.width) for at in range(len(cells))]
    file.fill = "".join(
        letter if grid[cell] == BLOCK or cell in puzzle.revealed else "-"
        for cell, letter in zip(places, file.solution, strict=True)
    )
    if rebuses:
        keys = {rebus: key for key, rebus in enumerate(rebuses, 1)}
        file.extensions[_REBUS_CELLS] = bytes(keys.get(cell, 0) for cell in cells)
        file.extensions[_REBUS_TABLE] = table.encode(file.encoding)
    if (circled := {*puzzle.circles, *puzzle.shading}) or puzzle.revealed:
        file.extensions[_MARKUP] = bytes(
            _CIRCLED * (cell in circled) | _REVEALED * (cell in puzzle.revealed) for cell in places
        )
    return bytes(file.tobytes())


def _fits_version_1(text: str) -> bool:
    """Whether the text reads back from Windows-1252. A few, such as `É’`, turn into valid UTF-8."""
    with suppress(UnicodeEncodeError):
        return as_text(text.encode("cp1252"))[0] == text
    return False


def _in_clue_order(grid: Grid) -> list[Slot]:
    return sorted(grid.slots, key=lambda slot: (slot.number, slot.direction))
