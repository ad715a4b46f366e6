"""Parse a grid from text, in the many ways that people and spreadsheets write one."""

from itertools import groupby

from crossword_cp.errors import Message, Parameter, located, note
from crossword_cp.formats.files import tidy
from crossword_cp.formats.puzzles.grid_rows import EMPTIES, MARKS, even_rows
from crossword_cp.formats.puzzles.grid_sheet import (
    BLOCKS,
    Row,
)
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid
from crossword_cp.puzzle.letters import Spelling, is_letter

# These stand for themselves in published grids. Any other symbol needs brackets, as in [!].
_SYMBOLS = {"$", "@", "&"}
_NEVER_IN_A_CELL = " []#.-_?'’ʼ\ufffd"
DOTS_ARE_EMPTY = Message(
    "dots are read as empty cells; use ", Parameter("dot_is_block"), " if they are blocks"
)
MAX_REBUS = 64


def parse_grid(
    text: str,
    *,
    name: str = "the grid",
    dot_is_block: bool = False,
    keep_accents: bool = False,
    language: str | None = None,
) -> Grid:
    """Read `#` as a block, `.` as an empty cell, `[CH]` as a rebus, and `|` and `~` as bars."""
    spelling = Spelling(keep_accents, language)
    rows = even_rows(text, name, language)
    if symbols := _SYMBOLS.intersection(text for row in rows for text in row.cells):
        note(f"{name}: {' '.join(sorted(symbols))} read as part of an entry; a block is #")
    dot = BLOCK if dot_is_block else _meaning_of_dot(rows, name)
    cells = [[_cell(text, dot, spelling, name, row.line) for text in row.cells] for row in rows]
    marked = [((r, c), text) for r, row in enumerate(rows) for c, text in enumerate(row.cells)]
    return Grid(
        cells,
        bars_right=[cell for cell, text in marked if "|" in text[1:].rpartition("]")[2]],
        bars_below=[cell for cell, text in marked if "~" in text[1:].rpartition("]")[2]],
    )


def parse_drawn_rows(
    text: str, name: str, keep_accents: bool, language: str | None = None
) -> list[str]:
    """The top rows of a layout that is partly known: a grid in which `?` is an unknown cell."""
    if not text.strip():
        return []
    if "?" in text:
        # With its own mark for unknown, a spreadsheet's spare rows and columns are not cells.
        text = "\n".join(line.rstrip(" \t,;") for line in text.split("\n"))
    rows = even_rows(text, name, language, is_whole=False)
    if any(" " in row.cells for row in rows):
        note(f"{name}: blank cells are read as unknown; write . for a white cell")

    def read(text: str, line: int) -> str:
        cell = (
            "?"
            if text in ("?", " ")
            else _cell(text, EMPTY, Spelling(keep_accents, language), name, line)
        )
        if len(cell) > 1:
            raise located(name, line, f"a drawn cell holds one letter, not {text[:20]!r}")
        return cell

    return ["".join(read(text, row.line) for text in row.cells) for row in rows]


def cell_letters(text: str, spelling: Spelling) -> str:
    """What one cell holds: letters as an entry spells them, and any symbols as they are."""
    if text.strip("[]") in ("'", "’"):
        return "'"
    shown = (each for each in tidy(text) if each.isprintable() and each not in _NEVER_IN_A_CELL)
    return "".join(
        spelling("".join(run)) if are_letters else "".join(run)
        for are_letters, run in groupby(shown, is_letter)
    )


def grid_text(grid: Grid) -> str:
    """Text that `parse_grid` reads back as `grid`."""
    text = str(grid)
    if text.replace("\n", "").replace(BLOCK, "A").replace(EMPTY, "A").isalnum():
        return text
    rows = []
    for r, row in enumerate(grid.cells):
        rows.append("")
        for c, cell in enumerate(row):
            is_plain = cell in (BLOCK, EMPTY) or (len(cell) == 1 and is_letter(cell))
            bars = "|" * ((r, c) in grid.bars_right) + "~" * ((r, c) in grid.bars_below)
            rows[-1] += (cell if is_plain else f"[{cell}]") + bars
    return "\n".join(rows)


def _meaning_of_dot(rows: list[Row], name: str) -> str:
    used = {text[0] for row in rows for text in row.cells}
    if "." not in used or used & BLOCKS:
        return EMPTY
    if used & EMPTIES:
        return BLOCK
    if used != {"."} and not any(text[-1] in "|~" for row in rows for text in row.cells):
        note(Message(f"{name}: ", DOTS_ARE_EMPTY))
    return EMPTY


def _cell(text: str, dot: str, spelling: Spelling, name: str, line: int) -> str:
    text = text[0] + text[1:].rstrip("|~")
    if text in MARKS:
        return dot if text == "." else BLOCK if text in BLOCKS else EMPTY
    is_rebus = text[0] == "[" and text[-1] == "]"
    letters = cell_letters(text, spelling)
    if len(letters) > MAX_REBUS:
        raise located(name, line, f"past the limit of {MAX_REBUS} letters in a cell")
    is_bare_symbol = len(text) == 1 and not is_letter(text) and text not in _SYMBOLS
    if not letters or is_bare_symbol or (len(text) > 1 and not is_rebus):
        raise located(
            name, line, f"{text[:20]!r} is not a letter, a block (#) or an empty cell (.)"
        )
    return letters
