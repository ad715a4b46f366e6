"""Find the rows of a grid in text, and divide each into its cells."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import groupby

from crossword_cp.errors import located, note
from crossword_cp.formats.files import tidy
from crossword_cp.formats.puzzles.grid_sheet import (
    BLOCKS,
    Row,
    fields,
    without_margin,
    without_remarks,
)
from crossword_cp.puzzle.grid import MAX_SIDE
from crossword_cp.puzzle.letters import alphabet_of, is_letter

EMPTIES = {"_", "-", "?", " ", "□", "⬜", "–", "—", "·"}
MARKS = BLOCKS | EMPTIES | {"."}
_CELL = re.compile(r"(?:\[[^\[\]]{1,64}\]|.)(?:\|~?|~\|?)?")
_SIZE_LINE = re.compile(r"\s*(\d{1,3})(?:\s+|\s*[x×]\s*)(\d{1,3})\s*")
_MAX_LINE = 8192
_MAX_LINES = 10_000
_MAX_TEXT = 400_000


def even_rows(text: str, name: str, language: str | None, is_whole: bool = True) -> list[Row]:
    """Rows of one width. In a whole grid, a blank line is the end and a margin is left out."""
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
        numbered = without_remarks(numbered, separator, name)
    rows = _grid_rows([row for row in numbered if is_whole or row.cells], name)
    rows = _with_digraphs(rows, language)
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.cells) != width:
            cause = f"this row has {len(row.cells)} cells, but others have {width}"
            raise located(name, row.line, cause)
    if max(len(rows), width) > MAX_SIDE:
        cause = f"a {len(rows)}x{width} grid is past the limit of {MAX_SIDE} cells a side"
        raise located(name, None, cause)
    if not (separator and is_whole):
        return rows
    texts = [row.line for row in numbered if not row.is_blank]
    above, below = any(n < rows[0].line for n in texts), any(n > rows[-1].line for n in texts)
    return without_margin(rows, name, above, below)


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
    """That of a spreadsheet, or none."""
    body = _body(lines)
    for separator in "\t;,":
        if 2 * sum(separator in line for line in body) > len(body):
            found = [field for line in body for field in fields(line, separator)]
            single = sum(len(_CELL.findall(field)) == 1 for field in found)
            if len(found) - single <= single / 2:
                return separator
    return ""


def _way_of_splitting(lines: list[str], separator: str) -> Callable[[str], list[str]]:
    if separator:
        return lambda line: fields(line, separator) if line.strip(" ") else []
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
    is_whole_when_trimmed = len({len(_CELL.findall(line)) for line in trimmed}) == len(
        indents
    ) == 1 and not any(" " in line for line in trimmed)
    is_whole_as_it_is = len({len(_CELL.findall(line)) for line in body}) == 1
    if "." in marks:
        return is_whole_as_it_is and not is_whole_when_trimmed
    if is_whole_when_trimmed:
        # A margin round a finished square is no part of it; anywhere else it may be cells.
        return is_whole_as_it_is and len(_CELL.findall(trimmed[0])) != len(body)
    return True


def _is_prose(line: str) -> bool:
    """Words with spaces between them, or one capitalised word: nobody writes a row so."""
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
