"""Read clues that come in columns: pasted side by side, or in a spreadsheet with a header row."""

import csv
import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from crossword_cp.errors import located
from crossword_cp.formats.clues.clue import LINKS, Clue, Line, Lists

_ACROSS_AND_MORE = re.compile(r"(?i)\W{0,80}across\b(?: clues)?:?[\s,;]+\w")
_BOTH_HEADINGS = re.compile(r"(?i)\W{0,80}across(?: clues)?\W+down(?: clues)?\W*")
_STARTS_A_CLUE = re.compile(r"\s*(?:\d{1,3}[.)]?\s+[^\s\d(=]|(?i:down)(?i: clues)?\W*(?:$|\d))")
_WIDEST_PAGE = 400
_COLUMNS = {
    "number": ("number", "num", "no", "no.", "#", "clue number"),
    "direction": ("direction", "dir", "orientation"),
    "clue": ("clue", "text"),
    "length": ("length", "len", "enumeration"),
    "answer": ("answer", "entry", "word", "solution"),
}
_MEANINGS = {heading: column for column, headings in _COLUMNS.items() for heading in headings}
_LINES_BEFORE_HEADER = 6


def in_one_column(lines: list[Line], name: str) -> list[Line]:
    """Give the lines in reading order: each column from top to bottom, then the next."""
    top = next((at for at, (_, line) in enumerate(lines) if _ACROSS_AND_MORE.match(line)), None)
    if top is None:
        return lines
    numbers, texts = zip(*lines[top:], strict=True)
    has_both_headings = bool(_BOTH_HEADINGS.fullmatch(texts[0]))
    columns = _columns(_aligned(list(texts)))
    if len(columns) == 1 and has_both_headings:
        # In a proportional font the gaps do not line up, but each line may still have one.
        rows = [re.split(r"(?<=\S)\s{2,}(?=\d)", text) for text in texts[1:]]
        if not rows or any(len(row) != 2 for row in rows):
            cause = "the Across and Down columns are side by side, and do not line up"
            raise located(name, numbers[0], f"{cause}; paste one column under the other")
        columns = [["Across", *(row[0] for row in rows)], ["Down", *(row[1] for row in rows)]]
    if len(columns) == 1:
        return lines
    pieces = (zip(numbers, column, strict=True) for column in columns)
    return lines[:top] + [(n, text.strip()) for each in pieces for n, text in each if text.strip()]


def _aligned(texts: list[str]) -> list[str]:
    """Pad the fields of a spreadsheet's rows, so that its columns line up like any others."""
    separator = re.search(r"(?i)\t|(?<=across)[,;](?=[,;]*down)", texts[0])
    if not separator or max(map(len, texts)) > _WIDEST_PAGE:
        return texts
    if separator[0] == "\t":
        rows = [text.split("\t") for text in texts]
    else:
        rows = [next(csv.reader([text], delimiter=separator[0])) for text in texts]
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return ["  ".join(map(str.ljust, row, widths)) for row in rows]


def _columns(texts: list[str]) -> list[list[str]]:
    """Cut the lines at each gutter: two spaces wide all the way down, between clues."""
    cuts = [0]
    for at in range(2, min(len(texts[0].rstrip()), _WIDEST_PAGE)):
        is_gutter = all(not text[at - 2 : at].strip() for text in texts)
        has_text_after = any(text[at : at + 1].strip() for text in texts)
        if not (is_gutter and has_text_after and texts[0][cuts[-1] : at].strip()):
            continue
        left = [re.match(r"\s*\d+\W+\w", text[cuts[-1] : at]) for text in texts]
        right = [_STARTS_A_CLUE.match(text[at:]) for text in texts]
        if any(left) and right[0] and any(right[1:]):
            cuts.append(at)
    return [[text[start:end] for text in texts] for start, end in pairwise([*cuts, None])]


def read_table(lines: list[Line], name: str) -> Lists:
    """Read a table whose header row names its columns. Other text gives no lists."""
    for at, (_, header) in enumerate(lines[:_LINES_BEFORE_HEADER]):
        for separator in "\t;,":
            columns = [_MEANINGS.get(x.strip(' "').lower()) for x in header.split(separator)]
            if "number" in columns and "direction" in columns:
                lists: Lists = {}
                rows = _rows(lines[at + 1 :], separator, columns, name)
                for way, clue in sorted(rows, key=lambda row: row[1].number):
                    lists.setdefault(way, []).append(clue)
                return lists
    return {}


def _rows(
    lines: list[Line], separator: str, columns: list[str | None], name: str
) -> Iterator[tuple[str, Clue]]:
    reader = csv.reader((text for _, text in lines), delimiter=separator, skipinitialspace=True)
    try:
        for fields in reader:
            line = lines[reader.line_num - 1][0]
            row = dict(zip(columns, map(str.strip, fields), strict=False))
            number, way = row.get("number", ""), row.get("direction", "")
            is_remark = not way and not number[:1].isdigit()
            if is_remark or _MEANINGS.get(way.lower()) == "direction":
                continue
            if way.lower() not in ("a", "across", "d", "down"):
                raise located(name, line, f"{way[:20]!r} is neither Across nor Down")
            if not (found := re.fullmatch(rf"'?(\d{{1,9}})(?:[.,]0*|({LINKS}))?", number)):
                raise located(name, line, f"{number[:20]!r} is not a clue number")
            length = re.sub(r"[()]|\.0+$", "", row.get("length", ""))
            text = row.get("clue", "")
            if length and not text.endswith(f"({length})"):
                text += f" ({length})"
            text += f" ~ {row.get('answer', '')}"
            yield way[0].upper(), Clue(line, int(found[1]), text, links=found[2])
    except csv.Error as error:
        raise located(name, lines[reader.line_num - 1][0], f"not CSV: {error}") from None
