"""Read a clue list that a spreadsheet saved, with a header row that names its columns."""

import csv
import re
from collections.abc import Iterator

from crossword_cp.errors import located
from crossword_cp.formats.clues.clue import LINKS, Clue, Line

_COLUMNS = {
    "number": ("number", "num", "no", "no.", "#", "clue number"),
    "direction": ("direction", "dir", "orientation"),
    "clue": ("clue", "text"),
    "length": ("length", "len", "enumeration"),
    "answer": ("answer", "entry", "word", "solution"),
}
_MEANINGS = {heading: column for column, headings in _COLUMNS.items() for heading in headings}
_LINES_BEFORE_HEADER = 6


def table_rows(lines: list[Line], name: str) -> Iterator[tuple[str, Clue]]:
    """Each clue and its direction; none, if it is no table."""
    for at, (_, header) in enumerate(lines[:_LINES_BEFORE_HEADER]):
        for separator in "\t;,":
            columns = [_MEANINGS.get(x.strip(' "').lower()) for x in header.split(separator)]
            if "number" in columns and "direction" in columns:
                yield from _rows(lines[at + 1 :], separator, columns, name)
                return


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
