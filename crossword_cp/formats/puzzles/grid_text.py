"""Parse a grid from text, in the many ways that people and spreadsheets write one."""

import re
from itertools import groupby

from crossword_cp.errors import Message, Parameter, located, note
from crossword_cp.formats.files import tidy
from crossword_cp.formats.puzzles.grid_rows import BLOCKS, EMPTIES, MARKS, Row, even_rows
from crossword_cp.puzzle.grid import BLOCK, EMPTY, WILD, Cell, Grid
from crossword_cp.puzzle.letters import Spelling, is_letter
from crossword_cp.puzzle.template import GridWithWhites

# These stand for themselves in published grids. Any other symbol needs brackets, as in [!].
_SYMBOLS = {"$", "@", "&"}
_WILD_CELL = f"[{EMPTY}]"
_NEVER_IN_A_CELL = " []#.-_?'’ʼ\ufffd"
DOTS_ARE_EMPTY = Message(
    "dots are read as empty cells; use ", Parameter("dot_is_block"), " if they are blocks"
)
MAX_REBUS = 64
_PAIR = re.compile(r"\[?([?._]|[^\W\d_]+) ?([/|]) ?([?._]|[^\W\d_]+)\]?")
KEPT_WHITE = "+"


def parse_grid(
    text: str,
    *,
    name: str = "the grid",
    dot_is_block: bool = False,
    keep_accents: bool = False,
    language: str | None = None,
) -> Grid:
    """Read `#` as a block, `.` as an empty cell, `[CH]` as a rebus, and `|` and `~` as bars.

    `*` is a wild cell in a grid that also has `#`, and otherwise a block. `[.]` is always wild.
    `[B/C]` and `[B|C]` are two-letter cells, in which `?` is a letter that is yet to be chosen.
    `+` is an empty cell that stays white if the grid is the template of a `Design`.
    """
    spelling = Spelling(keep_accents, language)
    rows = even_rows(text, name, language)
    if symbols := _SYMBOLS.intersection(text for row in rows for text in row.cells):
        note(f"{name}: {' '.join(sorted(symbols))} read as part of an entry; a block is #")
    dot = BLOCK if dot_is_block else _meaning_of_dot(rows, name)
    cells = [[_cell(text, dot, spelling, name, row.line) for text in row.cells] for row in rows]
    marked = [((r, c), text) for r, row in enumerate(rows) for c, text in enumerate(row.cells)]
    has_hash = any(text[0] == BLOCK for _, text in marked)
    wild = [
        cell for cell, text in marked if text[:3] == _WILD_CELL or (has_hash and text[0] == WILD)
    ]
    for r, c in wild:
        cells[r][c] = EMPTY
    grid = Grid(
        cells,
        wild=wild,
        bars_right=[cell for cell, text in marked if "|" in text[1:].rpartition("]")[2]],
        bars_below=[cell for cell, text in marked if "~" in text[1:].rpartition("]")[2]],
    )
    kept_white = [cell for cell, text in marked if text[0] == KEPT_WHITE]
    if not kept_white:
        return grid
    if not any(BLOCK in row for row in cells):
        note(f"{name}: + is read as an empty cell, which a template keeps white; a block is #")
    return GridWithWhites(grid, kept_white)


def parse_drawn_rows(
    text: str, name: str, keep_accents: bool, language: str | None = None
) -> list[str]:
    """Read the top rows of a layout that is partly known, in which `?` is an unknown cell."""
    if not text.strip():
        return []
    if "?" in text:
        # With its own mark for unknown, a spreadsheet's spare rows and columns are not cells.
        text = "\n".join(line.rstrip(" \t,;") for line in text.split("\n"))
    rows = even_rows(text, name, language, is_whole=False)
    if any(" " in row.cells for row in rows):
        note(f"{name}: blank cells are read as unknown; write . for a white cell")

    def read(text: str, line: int) -> str:
        if text in ("?", " "):
            return "?"
        cell = _cell(text, EMPTY, Spelling(keep_accents, language), name, line)
        if len(cell) > 1:
            raise located(name, line, f"a drawn cell holds one letter, not {text[:20]!r}")
        return cell

    return ["".join(read(text, row.line) for text in row.cells) for row in rows]


def cell_letters(text: str, spelling: Spelling) -> str:
    """Give what one cell holds: letters as an entry spells them, and any symbols as they are."""
    if text.strip("[]") in ("'", "’"):
        return "'"
    if pair := _PAIR.fullmatch(text):
        return (spelling(pair[1]) or EMPTY) + pair[2] + (spelling(pair[3]) or EMPTY)
    shown = (each for each in tidy(text) if each.isprintable() and each not in _NEVER_IN_A_CELL)
    return "".join(
        spelling("".join(run)) if are_letters else "".join(run)
        for are_letters, run in groupby(shown, is_letter)
    )


def grid_text(grid: Grid) -> str:
    """Write text that `parse_grid` reads back as `grid`."""
    # Most grids have no symbol, and a long listing cannot afford a call for each cell.
    text = str(grid)
    if grid.names or text.replace("\n", "").replace(BLOCK, "A").replace(EMPTY, "A").isalnum():
        return text

    def written(cell: Cell) -> str:
        is_symbol = grid[cell] not in (BLOCK, EMPTY) and not is_letter(grid[cell][0])
        return grid.cell_text(cell, bracketed=is_symbol)

    places = ([(r, c) for c in range(grid.width)] for r in range(grid.height))
    return "\n".join("".join(map(written, row)) for row in places)


def _meaning_of_dot(rows: list[Row], name: str) -> str:
    used = {text[0] for row in rows for text in row.cells}
    if "." not in used or used & BLOCKS:
        return EMPTY
    if used & EMPTIES:
        return BLOCK
    if used != {"."} and not any(text[-1] in "|~" for row in rows for text in row.cells):
        note(f"{name}: ", DOTS_ARE_EMPTY)
    return EMPTY


def _cell(text: str, dot: str, spelling: Spelling, name: str, line: int) -> str:
    text = text[0] + text[1:].rstrip("|~")
    if text in (_WILD_CELL, KEPT_WHITE):
        return EMPTY
    if text in MARKS:
        return dot if text == "." else BLOCK if text in BLOCKS else EMPTY
    is_rebus = text[0] == "[" and text[-1] == "]"
    letters = cell_letters(text, spelling)
    if len(letters) > MAX_REBUS:
        raise located(name, line, f"past the limit of {MAX_REBUS} letters in a cell")
    is_bare_symbol = len(text) == 1 and not is_letter(text) and text not in _SYMBOLS
    if not letters or is_bare_symbol or (len(text) > 1 and not is_rebus):
        cause = f"{text[:20]!r} is not a letter, a block (#) or an empty cell (.)"
        raise located(name, line, cause)
    return letters
