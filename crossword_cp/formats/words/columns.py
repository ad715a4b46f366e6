"""Work out from its opening lines how a word list is divided, and which column is which."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from crossword_cp.errors import InputError
from crossword_cp.puzzle.letters import spell

SEPARATORS = ";\t,"
NUMBER = r"[-+]?\d{1,15}(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?"
_DASHES = (" - ", " – ", " — ")
_RARE_SEPARATORS = ("|", *_DASHES, "=", ":", "  ")
_WORD_HEADINGS = {"WORD", "WORDS", "ENTRY", "ENTRIES", "ANSWER", "ANSWERS", "PHRASE", "TERM"}
_SCORE_HEADINGS = {"SCORE", "SCORES", "RATING", "POINTS", "WEIGHT", "VALUE", "QUALITY"}
CLUE_HEADINGS = {"CLUE", "CLUES", "DEFINITION", "HINT", "MEANING", "QUESTION", "NOTE", "NOTES"}
_LINES_BEFORE_HEADER = 6
_OPENING = 1 << 17
_SAMPLE = 200


class Columns(NamedTuple):
    separator: str = ""
    """Empty in a list of bare words."""
    word: int = 0
    score: int | None = 1
    header_lines: int = 0

    @property
    def is_usual(self) -> bool:
        """Whether each line is a word and perhaps a score, with any of the usual separators."""
        return (self.word, self.score) == (0, 1) and self.separator in SEPARATORS


def opening(text: str) -> list[str]:
    return [line[:500] for line in text[:_OPENING].split("\n", 5 * _SAMPLE)]


def sample(text: str) -> list[str]:
    return [line.strip(" ") for line in filter(is_content, opening(text))][:_SAMPLE]


def is_content(line: str) -> bool:
    line = line.strip(' \t;,"')
    return bool(line) and not line.startswith(("#", "sep=", "// ", "```"))


@lru_cache(maxsize=4096)
def score_in(text: str) -> float | None:
    text = text.strip().removeprefix("'").replace("\u2212", "-")
    return float(text.replace(",", ".")) if re.fullmatch(NUMBER, text) else None


def as_typed(separator: str, line: str) -> str:
    """Give the separator as this line has it. A word processor lengthens only some hyphens."""
    if separator in _DASHES and separator not in line:
        return next((dash for dash in _DASHES if dash in line), separator)
    return separator


def fields(line: str, separator: str) -> list[str]:
    if separator == "  ":
        return re.split("  +", line.strip())
    if '"' not in line or len(separator) > 1:
        return line.split(as_typed(separator, line))
    import csv

    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return line.split(separator)


def cells(line: str, separator: str) -> list[str]:
    """Split a line like `fields`, but keep the comma of `hot, dog,50` inside its phrase."""
    if separator == "," and '"' not in line and re.search(r",\S", line):
        return re.split(r",(?! +[^\d\s])", line)
    return fields(line, separator)


def find_columns(text: str, name: str, warn: Callable[[str], None]) -> Columns:
    if named := from_header(opening(text)):
        return named
    lines = sample(text)
    if len(lines) == 1 and re.fullmatch(r"(?:[^\W\d]+(?:, ?|; ?|\t)){3,}.*", lines[0]):
        raise InputError("its words are all on one line; put each on a line of its own")
    for separator in (*SEPARATORS, *_RARE_SEPARATORS):
        if any(separator in line for line in lines) and _divides(separator, lines):
            found = _from_content(separator, lines)
            if not found.is_usual:
                warn(_describe(found))
            return found
    # APOLLO 11 is a word, so a space separates scores only if it does so on nearly every line.
    scored = sum(bool(re.search(f". {NUMBER}$", line)) for line in lines)
    if scored > 1 and scored >= 0.75 * len(lines):
        warn("the number after the last space of a line is taken as a score")
        return Columns(" ", score=-1)
    if scored and 4 * scored >= len(lines):
        warn("a number after a space is read as part of its word; put ; before a score")
    if len(lines) > 1 and _is_lone_heading(lines, name):
        warn(f"{lines[0]!r} is taken as a heading, not as a word")
        return Columns(header_lines=text.count("\n", 0, text.index(lines[0])) + 1)
    return Columns()


def from_header(lines: list[str]) -> Columns | None:
    """Read the columns from a header row, if there is one. It may have a title above it."""
    content = [(n, line) for n, line in enumerate(lines, 1) if is_content(line)]
    for number, line in content[:_LINES_BEFORE_HEADER]:
        for separator in (*SEPARATORS, "|"):
            row = fields(line, separator)
            if any(score_in(field) is not None for field in row[1:]):
                return None
            names = [spell(field) for field in row]
            words, scores, clues = (
                [at for at, name in enumerate(names) if name in headings]
                for headings in (_WORD_HEADINGS, _SCORE_HEADINGS, CLUE_HEADINGS)
            )
            if scores and not words and len(names) > 1 and ", " not in line:
                # The words are in the first other column, unless the table has only their clues.
                words = [at for at in range(len(row) + 1) if at not in scores + clues]
            is_first = number == content[0][0] and len(row) > 1 and " " not in line and all(names)
            if words and (scores or clues or is_first):
                return Columns(separator, words[0], scores[0] if scores else None, number)
    return None


def _is_lone_heading(lines: list[str], name: str) -> bool:
    """Whether a first line such as `Word` is a heading: its case differs, or the file is a CSV."""
    first, *rest = (line.strip('"') for line in lines)
    stands_out = first.istitle() and not any(map(str.istitle, rest))
    return spell(first) in _WORD_HEADINGS and (stands_out or name.lower().endswith(".csv"))


def _divides(separator: str, lines: list[str]) -> bool:
    """Whether this sign separates fields. Phrases have such signs too, but on fewer lines."""
    rows = [row for line in lines if any((row := fields(line, separator))[1:])]
    scored = sum(any(score_in(field) is not None for field in row) for row in rows)
    if separator in ";\t|":
        sure = len(rows)
    else:
        tight = sum(bool(re.search(r",[^\s\d]", line)) for line in lines)
        sure = min(len(rows), max(scored, tight)) if separator == "," else scored
    return (sure > 0 and 2 * sure >= len(lines)) or len(rows) >= max(2, 0.8 * len(lines))


def _from_content(separator: str, lines: list[str]) -> Columns:
    rows = [row for line in lines if len(row := cells(line, separator)) > 1]
    width = max(map(len, rows), default=0)
    columns = [[row[at].strip() for row in rows if at < len(row)] for at in range(width)]
    columns = [column for column in columns if 2 * len(column) >= len(rows)]
    numeric = [at for at, column in enumerate(columns) if _is_numeric(column)]
    worded = [at for at, column in enumerate(columns) if at not in numeric and any(column)]
    if not worded or (worded[0] == 0 and 1 in numeric):
        return Columns(separator)
    word = worded[0]
    for other in worded[1:]:
        if _is_clue_of(columns[word], columns[other]):
            word = other
    scores = [at for at in numeric if at > word] or [
        at for at in numeric if not _counts_rows(columns[at])
    ]
    return Columns(separator, word, scores[0] if scores else None)


def _is_numeric(column: list[str]) -> bool:
    """Whether a column holds scores. Mistyped scores do not count against it, but clues do."""
    numbers = sum(score_in(text) is not None for text in column)
    return numbers > 0 and numbers >= sum(" " in text or text.isalpha() for text in column)


def _counts_rows(column: list[str]) -> bool:
    return column in ([str(first + n) for n in range(len(column))] for first in (0, 1))


def _is_clue_of(first: list[str], second: list[str]) -> bool:
    """Whether the second column has the words: it is in capitals, or clearly the shorter."""
    if 2 * len(set(filter(None, second))) <= len(first):
        return False
    capitals = [sum(map(str.isupper, column)) > len(column) / 2 for column in (first, second)]
    if capitals[0] != capitals[1]:
        return capitals[1]
    sentences = [sum(text[:1].isupper() for text in c) > len(c) / 2 for c in (first, second)]
    spaces = [sum(text.count(" ") for text in column) for column in (first, second)]
    return spaces[0] - spaces[1] >= len(first) / 2 and sentences != [False, True]


def _describe(columns: Columns) -> str:
    score = "" if columns.score is None else f", field {columns.score + 1} as its score"
    return (
        f"lines are divided at {columns.separator!r}, with field {columns.word + 1} taken as the "
        f"word{score} and any other as a clue; a header such as Clue,Word,Score sets the order"
    )
