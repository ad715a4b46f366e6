"""Find the rows of a grid in text or a spreadsheet, and divide each into its cells.

Titles, remarks, row numbers and blank margins are told apart from the cells, and left out.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from crossword_cp.errors import located, note
from crossword_cp.formats.files import naming, tidy
from crossword_cp.puzzle.grid import MAX_SIDE, require_size
from crossword_cp.puzzle.letters import alphabet_of, is_letter

BLOCKS = {"#", "■", "█", "*", "⬛"}
BLANK = " "
EMPTIES = {"_", "-", "?", " ", "□", "⬜", "–", "—", "·"}
MARKS = BLOCKS | EMPTIES | {"."}
_CELL = re.compile(r"(?:\[[^\[\]]{1,64}\]|.)(?:\|~?|~\|?)?")
_SIZE_LINE = re.compile(r"\s*(\d{1,3})(?:\s+|\s*[x×]\s*)(\d{1,3})\s*")
_MAX_LINE = 8192
_MAX_LINES = 10_000
_MAX_TEXT = 400_000


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return set(self.cells) <= {BLANK}


def even_rows(text: str, name: str, language: str | None, is_whole: bool = True) -> list[Row]:
    """Find rows of one width. In a whole grid, a blank line is the end and a margin is left out."""
    text = tidy(text).replace("…", "...").rstrip("\n")
    if len(text) > _MAX_TEXT or text.count("\n") > _MAX_LINES:
        cause = f"past the limit of {_MAX_LINES:,} lines and {_MAX_TEXT:,} characters for a grid"
        raise located(name, None, f"{cause}; give one grid to a file")
    lines = ["" if line.startswith("```") else line for line in text.split("\n")]
    for number, line in enumerate(lines, 1):
        if len(line) > _MAX_LINE:
            raise located(name, number, f"past the limit of {MAX_SIDE} cells a side")
    separator = _separator(lines)
    split = _way_of_splitting(lines, separator)
    numbered = [Row(n, line, split(line)) for n, line in enumerate(lines, 1)]
    if separator and is_whole:
        numbered = _without_remarks(numbered, separator, name)
    rows = _grid_rows([row for row in numbered if is_whole or row.cells], name)
    rows = _with_digraphs(rows, language)
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.cells) != width:
            cause = f"this row has {len(row.cells)} cells, but others have {width}"
            raise located(name, row.line, cause)
    with naming(name):
        require_size(len(rows), width)
    if not (separator and is_whole):
        return rows
    texts = [row.line for row in numbered if not row.is_blank]
    above, below = any(n < rows[0].line for n in texts), any(n > rows[-1].line for n in texts)
    return _without_margin(rows, name, above, below)


def has_remarks(text: str) -> bool:
    """Whether a text grid comes with a title or comments, which are not read."""
    return any(_is_prose(line) and not _SIZE_LINE.fullmatch(line) for line in text.split("\n"))


def _with_digraphs(rows: list[Row], language: str | None) -> list[Row]:
    """A pair such as IJ is one cell if its row would otherwise be too long."""
    pairs = "|".join(alphabet_of(language).digraphs)
    if not pairs or len({len(row.cells) for row in rows}) == 1:
        return rows
    joined = (re.sub(rf"(?i)(\[.*?\])|({pairs})", _bracketed, "".join(row.cells)) for row in rows)
    merged = [row._replace(cells=_CELL.findall(x)) for row, x in zip(rows, joined, strict=True)]
    return merged if len({len(row.cells) for row in merged}) == 1 else rows


def _bracketed(found: re.Match[str]) -> str:
    return found[1] or f"[{found[2]}]"


def _body(lines: list[str]) -> list[str]:
    """The longest stretch of lines, which is the grid and not its title."""
    stretches = [list(group) for filled, group in groupby(lines, bool) if filled]
    longest = max(reversed(stretches), key=len, default=[])
    sample = set(longest[len(longest) // 3 :] if len(longest) > 2 else longest)
    return [line for line in longest if line in sample or not _is_prose(line)]


def _separator(lines: list[str]) -> str:
    """Find the character that divides the fields, if the lines are a spreadsheet's."""
    body = _body(lines)
    for separator in "\t;,":
        if 2 * sum(separator in line for line in body) > len(body):
            found = [field for line in body for field in _fields(line, separator)]
            single = sum(len(_CELL.findall(field)) == 1 for field in found)
            if len(found) - single <= single / 2:
                return separator
    return ""


def _way_of_splitting(lines: list[str], separator: str) -> Callable[[str], list[str]]:
    if separator:
        return lambda line: _fields(line, separator) if line.strip(" ") else []
    body = _body(lines)
    filled = [line for line in body if line.strip()]
    words = [line.split() for line in filled]
    spaced = all(len(_CELL.findall(word)) == 1 for line in words for word in line)
    even = len({len(line) for line in words}) == 1 and len(filled) == len(body)
    if _spaces_are_cells(body) and not (spaced and even and len(words[0]) > 1):
        return _CELL.findall
    if 2 * sum(len(line) > 1 for line in words) > len(words):
        return lambda line: _CELL.findall("".join(line.split()))
    return lambda line: _CELL.findall(line.strip())


def _spaces_are_cells(body: list[str]) -> bool:
    marks = MARKS.intersection("".join(body))
    if " " not in marks or len(marks & EMPTIES) > 1 or ("." in marks and marks & BLOCKS):
        return False
    trimmed = [line.strip() for line in body if line.strip()]
    indents = {len(line) - len(line.lstrip()) for line in body if line.strip()}
    widths = {len(_CELL.findall(line)) for line in trimmed}
    is_whole_when_trimmed = len(widths) == len(indents) == 1 and " " not in "".join(trimmed)
    is_whole_as_it_is = len({len(_CELL.findall(line)) for line in body}) == 1
    if "." in marks:
        return is_whole_as_it_is and not is_whole_when_trimmed
    if is_whole_when_trimmed:
        # A margin round a finished square is no part of it; anywhere else it may be cells.
        return is_whole_as_it_is and len(_CELL.findall(trimmed[0])) != len(body)
    return True


def _is_prose(line: str) -> bool:
    """Whether a line has spaced words or a capitalised word, as no row of a grid does."""
    words = re.findall(r"[^\W\d_]{2,}", line)
    if _SIZE_LINE.fullmatch(line) or re.match(r"sep=|# .*\w{3}", line):
        return True
    if re.search(r"\.\.|__|--|\?\?|##|\[", line):
        return False
    is_capitalised = any(word.istitle() and not word.isupper() for word in words)
    return is_capitalised or bool(re.search(r"\w\w,? \w\w|\w: ", line))


def _grid_rows(rows: list[Row], name: str) -> list[Row]:
    """The rows of the one grid, without the blank lines, title and remarks around it."""
    blocks = [list(group) for filled, group in groupby(rows, lambda r: bool(r.cells)) if filled]
    grids = [kept for block in blocks if (kept := _without_prose(block))]
    if len(grids) > 1:
        # Above or below a grid, a lone word is a title or a signature.
        widths = {len(row.cells) for grid in grids if len(grid) > 1 for row in grid}
        grids = [
            grid
            for grid in grids
            if len(grid) > 1 or len(grid[0].cells) in widths or MARKS & set(grid[0].text.strip())
        ] or grids
    if not grids:
        raise located(name, None, "there is no grid in it")
    kept = [row for grid in grids for row in grid]
    is_double_spaced = len(kept) == len(grids) > 2
    if len(grids) > 1 and not is_double_spaced and len(kept) != len(kept[0].cells):
        raise located(name, grids[1][0].line, "a second grid starts here; give one grid to a file")
    lines = {row.line for row in kept}
    for block in blocks:
        touches_grid = any(row.line in lines for row in block)
        for row in block:
            if row.line not in lines and touches_grid and not _SIZE_LINE.fullmatch(row.text):
                note(f"{name}, line {row.line}: {row.text.strip()[:40]!r} is not taken as a row")
    return kept


def _without_prose(block: list[Row]) -> list[Row]:
    plain = [row for row in block if not _is_prose(row.text)]
    widths = {len(row.cells) for row in plain}

    def is_row(row: Row) -> bool:
        if not _is_prose(row.text):
            return True
        fits = len(row.cells) in widths or (not plain and len(block) > 1 and " " not in row.text)
        readable = all(len(text) == 1 and (text in MARKS or is_letter(text)) for text in row.cells)
        return fits and readable and not _SIZE_LINE.fullmatch(row.text)

    kept = [at for at, row in enumerate(block) if is_row(row)]
    return block[kept[0] : kept[-1] + 1] if kept else []


def _fields(line: str, separator: str) -> list[str]:
    found = line.split(separator)
    if '"' in line:
        found = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    found = [field.strip() or BLANK for field in found]
    return [f"[{field}]" if len(field) > 1 and field.isalnum() else field for field in found]


def _without_remarks(rows: list[Row], separator: str, name: str) -> list[Row]:
    """Drop columns on the right that hold words and nothing else."""
    width = max(len(row.cells) for row in rows)
    height = sum(len(row.cells) > 1 and not _is_words(row.cells[0]) for row in rows)
    cut = None
    for at in range(width - 1, 1, -1):
        texts = [row.cells[at] for row in rows if row.cells[at : at + 1] not in ([], [BLANK])]
        # A rebus is a word too, but it is in a column that the grid needs.
        if not all(_is_words(text) and (at >= height or " " in text) for text in texts):
            break
        cut = at if texts else cut
    if cut is None:
        return rows
    note(f"{name}: the remarks from column {cut + 1} on are not taken as cells")
    kept = [Row(r.line, separator.join(r.cells[:cut]), r.cells[:cut]) for r in rows]
    return _squared(kept, height) if all(r.cells[-1:] in ([], [BLANK]) for r in kept) else kept


def _is_words(text: str) -> bool:
    return len(text.strip("[]|~")) > 1


def _squared(rows: list[Row], side: int) -> list[Row]:
    """Drop the blank columns that set the remarks off, if that leaves the blocks symmetric."""
    narrow = [row._replace(cells=row.cells[:side]) for row in rows]
    grid = [row for row in narrow if len(row.cells) > 1 and not _is_words(row.cells[0])]
    is_spare = all(text == BLANK for row in rows for text in row.cells[side:])
    return narrow if is_spare and grid and _is_symmetric(grid) else rows


def _without_margin(rows: list[Row], name: str, above: bool, below: bool) -> list[Row]:
    """Drop spare rows and columns, which only the shape and the blocks tell from empty cells.

    `above` and `below` say where text touches the rows, which a blank row may set off.
    """
    rows = _without_labels(rows, name)
    first, *rest = rows[0].cells
    if len(rows) > len(rows[0].cells) > 1 and _is_words(first) and set(rest) == {BLANK}:
        note(f"{name}, line {rows[0].line}: {first.strip('[]')[:40]!r} is not taken as a row")
        rows, above = rows[1:], True
    if (spaced := _without_spacers(rows, above, below)) is not None:
        note(f"{name}: the blank rows between the text and the grid are not taken as cells")
        return spaced
    height, width = len(rows), len(rows[0].cells)
    is_spaced = (above and rows[0].is_blank) or (below and rows[-1].is_blank)
    is_doubtful = height != width and (is_spaced or not _has_half_turn(rows))
    if _is_symmetric(rows) and not is_doubtful:
        return rows
    used = [(r, c) for r, row in enumerate(rows) for c, x in enumerate(row.cells) if x != BLANK]
    if used:
        (top, bottom), (left, right) = ((min(on), max(on) + 1) for on in zip(*used, strict=True))
        inner = [row._replace(cells=row.cells[left:right]) for row in rows[top:bottom]]
        if (bottom - top, right - left) == (height, width):
            return rows
        is_square = any(map(any, _blocks(inner))) and bottom - top == right - left > 2
        if is_square and (_has_half_turn(inner) if _is_symmetric(rows) else _is_symmetric(inner)):
            note(f"{name}: the blank rows or columns around the grid are not taken as cells")
            return inner
    if used or is_doubtful:
        size = f"{height}x{width}"
        note(f"{name}: blank rows or columns at the edge are cells, so the grid is {size}")
    return rows


def _without_labels(rows: list[Row], name: str) -> list[Row]:
    """Drop a row or a column that counts 1, 2, 3, since it only names the others."""

    def counts(texts: list[str]) -> bool:
        numbers = [text.strip("[]") for text in texts]
        return len(texts) > 2 and numbers == [str(n) for n in range(1, len(texts) + 1)]

    top, side = rows[0].cells, [row.cells[0] for row in rows]
    if top[0] == BLANK and counts(side[1:]):
        kept = [row._replace(cells=row.cells[1:]) for row in rows[1:]]
    elif counts(side) and len(top) == len(side) + 1:
        kept = [row._replace(cells=row.cells[1:]) for row in rows]
    elif counts(top) and len(side) == len(top) + 1:
        kept = rows[1:]
    else:
        return rows
    note(f"{name}: the numbers of the rows or columns are not taken as cells")
    return kept if kept[0].cells else rows


def _without_spacers(rows: list[Row], above: bool, below: bool) -> list[Row] | None:
    """The rows less blank ones beside the text, if that makes a square or restores a half turn."""
    filled = [at for at, row in enumerate(rows) if not row.is_blank] or [len(rows) - 1, 0]
    tops, bottoms = filled[0] * above, (len(rows) - 1 - filled[-1]) * below
    choices = [
        rows[top : len(rows) - bottom]
        for top in range(tops + 1)
        for bottom in range(bottoms + 1)
        if top + bottom < len(rows)
    ]
    best = max(choices, key=lambda kept: (len(kept) == len(kept[0].cells), _has_half_turn(kept)))
    return best if len(best) < len(rows) else None


def _blocks(rows: list[Row]) -> list[list[bool]]:
    return [[text in BLOCKS for text in row.cells] for row in rows]


def _has_half_turn(rows: list[Row]) -> bool:
    blocks = _blocks(rows)
    return blocks == [row[::-1] for row in reversed(blocks)]


def _is_symmetric(rows: list[Row]) -> bool:
    """Whether the blocks keep to a half turn or a left-right mirror, or, if none, to a square."""
    blocks = _blocks(rows)
    if not any(map(any, blocks)):
        return len(blocks) == len(blocks[0])
    return _has_half_turn(rows) or blocks == [row[::-1] for row in blocks]
