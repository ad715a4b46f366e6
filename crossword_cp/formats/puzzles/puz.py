"""Across Lite's binary .puz, through `puzpy`."""

import struct
from collections.abc import Callable

import puz

from crossword_cp.errors import InputError
from crossword_cp.formats.markup import printable
from crossword_cp.formats.puzzles.builder import Clue, PuzzleBuilder
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid, Slot, require_size

_REBUS_CELLS, _REBUS_TABLE, _MARKUP = b"GRBS", b"RTBL", b"GEXT"
_CIRCLED = 0x80
_MAX_REBUSES = 255
_MAX_SECTION = 0xFFFF
# Version 1 is Latin-1 by name, but was written by Windows programs.
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}


def read(data: bytes, builder: PuzzleBuilder) -> None:
    try:
        file = puz.load(data)
    except (puz.PuzzleFormatError, ValueError, struct.error) as error:
        raise InputError(f"the .puz file is damaged: {getattr(error, 'message', error)}") from None
    require_size(file.height, file.width)
    if len(file.solution) != file.height * file.width:
        raise InputError("the .puz file is damaged: its grid is not of the size that it states")

    def text(stored: str) -> str:
        return stored.translate(_WINDOWS)

    cells = [BLOCK if letter in ".:" else text(letter) for letter in file.solution]
    table = text(file.extensions.get(_REBUS_TABLE, b"").decode(file.encoding, "replace"))
    rebuses = {key.strip().lstrip("0"): value for key, value in puz.parse_dict(table).items()}
    for at, key in enumerate(file.extensions.get(_REBUS_CELLS, b"")[: len(cells)]):
        if key and cells[at] != BLOCK:
            cells[at] = rebuses.get(str(key - 1).lstrip("0"), cells[at])
    if file.solution_state != puz.SolutionState.Unlocked:
        cells = [cell if cell == BLOCK else EMPTY for cell in cells]
    if file.solution_state & puz.SolutionState.Locked:
        builder.remark("its solution is locked with a key, so the cells are read as empty")
    builder.rows = [cells[at : at + file.width] for at in range(0, len(cells), file.width)]
    marks = file.extensions.get(_MARKUP, b"")[: len(cells)]
    builder.circles = {divmod(at, file.width) for at, mark in enumerate(marks) if mark & _CIRCLED}
    builder.title, builder.author = text(file.title), text(file.author)
    builder.copyright, builder.notes = text(file.copyright), [text(file.notes)]
    builder.diagramless = file.puzzletype == puz.PuzzleType.Diagramless or ":" in file.solution
    slots = _in_clue_order(builder.grid())
    if len(slots) == len(file.clues):
        for slot, clue in zip(slots, file.clues, strict=True):
            builder.add_clue(Clue(slot.direction, str(slot.number), text(clue)))
    elif file.clues:
        builder.remark(f"it has {len(file.clues)} clues for {len(slots)} slots")
        for clue in file.clues:
            builder.add_clue(Clue("Clue", "", text(clue)))


def write(puzzle: Puzzle, warn: Callable[[str], None]) -> bytes:
    grid = puzzle.grid
    if grid.bars_right or grid.bars_below:
        raise InputError("a .puz file cannot hold bars; write .ipuz or .xd")
    if puzzle.shading:
        warn("a .puz file cannot hold shading, so shaded cells are circled")
    if puzzle.voids:
        warn("a .puz file cannot hold voids, so they are written as blocks")
    cells = [cell for row in grid.cells for cell in row]
    # The grid has one byte for a cell, so whatever is not plain ASCII goes in the rebus table.
    rebuses = sorted({c for c in cells if len(c) > 1 or not c.isascii() or c == ":"})
    table = "".join(f"{key:2}:{rebus};" for key, rebus in enumerate(rebuses))
    if len(rebuses) > _MAX_REBUSES or len(table.encode()) > _MAX_SECTION:
        raise InputError(f"a .puz file holds at most {_MAX_REBUSES} different rebus cells")
    if any(";" in rebus for rebus in rebuses):
        raise InputError("a .puz file cannot hold a semicolon in a rebus")

    credits = [printable(t) for t in (puzzle.title, puzzle.author, puzzle.copyright, puzzle.notes)]
    clues = [printable(puzzle.clues.get(slot.name, "")) for slot in _in_clue_order(grid)]
    is_latin_1 = max("".join([*credits, *clues, table]), default="") <= "\xff"
    file = puz.Puzzle("1.3" if is_latin_1 else "2.0")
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
    file.fill = "".join(marks[BLOCK] if cell == BLOCK else "-" for cell in cells)
    if rebuses:
        keys = {rebus: key for key, rebus in enumerate(rebuses, 1)}
        file.extensions[_REBUS_CELLS] = bytes(keys.get(cell, 0) for cell in cells)
        file.extensions[_REBUS_TABLE] = table.encode(file.encoding)
    if circled := {*puzzle.circles, *puzzle.shading}:
        places = (divmod(at, grid.width) for at in range(len(cells)))
        file.extensions[_MARKUP] = bytes(_CIRCLED * (cell in circled) for cell in places)
    return bytes(file.tobytes())


def _in_clue_order(grid: Grid) -> list[Slot]:
    return sorted(grid.slots, key=lambda slot: (slot.number, slot.direction))
