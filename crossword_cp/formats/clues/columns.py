"""Undo a paste in which columns of clues stand side by side."""

import csv
import re
from itertools import pairwise, zip_longest

from crossword_cp.errors import located
from crossword_cp.formats.clues.clue import Line

_ACROSS_AND_MORE = re.compile(r"(?i)\W{0,80}across\b(?: clues)?:?[\s,;]+\w")
_BOTH_HEADINGS = re.compile(r"(?i)\W{0,80}across(?: clues)?\W+down(?: clues)?\W*")
_STARTS_A_CLUE = re.compile(r"\s*(?:\d{1,3}[.)]?\s+[^\s\d(=]|(?i:down)(?i: clues)?\W*(?:$|\d))")
_WIDEST_PAGE = 400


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
