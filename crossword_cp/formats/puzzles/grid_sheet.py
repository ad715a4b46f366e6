"""Tell a grid's cells from the rest of a spreadsheet, where a blank field may be either."""

from typing import NamedTuple

from crossword_cp.errors import note

BLOCKS = {"#", "■", "█", "*", "⬛"}
BLANK = " "


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return set(self.cells) <= {BLANK}


def fields(line: str, separator: str) -> list[str]:
    found = line.split(separator)
    if '"' in line:
        import csv

        found = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    found = [field.strip() or BLANK for field in found]
    return [f"[{field}]" if len(field) > 1 and field.isalnum() else field for field in found]


def without_remarks(rows: list[Row], separator: str, name: str) -> list[Row]:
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
    """Without the blank columns that set the remarks off, if that leaves the blocks symmetric."""
    narrow = [row._replace(cells=row.cells[:side]) for row in rows]
    grid = [row for row in narrow if len(row.cells) > 1 and not _is_words(row.cells[0])]
    is_spare = all(text == BLANK for row in rows for text in row.cells[side:])
    return narrow if is_spare and grid and _is_symmetric(grid) else rows


def without_margin(rows: list[Row], name: str, above: bool, below: bool) -> list[Row]:
    """Spare rows and columns look like empty cells; only the shape and the blocks can tell.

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
        note(
            f"{name}: blank rows or columns at the edge are cells, so the grid is {height}x{width}"
        )
    return rows


def _without_labels(rows: list[Row], name: str) -> list[Row]:
    """A row or a column that counts 1, 2, 3 only names the others."""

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
