"""Read the clues of a word list. The list's own reader says which field is the word."""

import re
from collections import defaultdict

from crossword_cp.formats.files import Source
from crossword_cp.formats.words.columns import CLUE_HEADINGS, SEPARATORS, Columns, cells, score_in
from crossword_cp.formats.words.read import list_as_text, read_list_file, words_from_bytes
from crossword_cp.formats.words.text import Mention, mentions
from crossword_cp.puzzle.letters import Spelling, spell
from crossword_cp.puzzle.words import WordList

_QUOTED = r' *"((?:[^"]|"")*)"'
# What a list says about a word, apart from a clue: a number, a date, a flag or a part of speech.
_LABEL = re.compile(
    r"(?:(?:[\d:%]+|[a-z]|yes|no|true|false|easy|medium|hard|new|theme|name|proper|phrase|noun|verb"
    r"|adj(?:ective)?|adv(?:erb)?|prep(?:osition)?|pron(?:oun)?|conj(?:unction)?|interj(?:ection)?"
    r"|abbr(?:eviation)?|pl(?:ural)?|v[it]|n[fm])(?:\W+|$))++|\W*",
    re.IGNORECASE,
)


def read_clued_words(
    path: Source,
    *,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> tuple[WordList, dict[str, str]]:
    """Read a list as `read_words` does, and the first clue of each entry that has one."""
    file = read_list_file(path)
    words = words_from_bytes([file], keep_accents, language, charset)
    return words, _clues_in(file, words, Spelling(keep_accents, language), charset)


def _clues_in(
    file: tuple[str, bytes], words: WordList, spelling: Spelling, charset: str | None
) -> dict[str, str]:
    text = list_as_text(file, charset, lambda _: None)
    columns, listed = mentions(text, file[0])
    if columns.separator == " ":  # Each line is a phrase and its score.
        return {}
    headings = []
    if columns.header_lines and columns.separator:
        headings = _typed_cells(text.split("\n")[columns.header_lines - 1], columns.separator)
    clues: dict[str, str] = {}
    for mention, clue in zip(listed, _clues(listed, columns, headings), strict=True):
        if clue and (entry := spelling(mention.phrase)) in words:
            clues.setdefault(entry, clue)
    return clues


def _clues(listed: list[Mention], columns: Columns, headings: list[str]) -> list[str]:
    """Give the clue of each line, which is empty if it has none."""
    rows = [_row(mention, columns) for mention in listed]
    names = [spell(heading) for heading in headings]
    notes = [at for at, name in enumerate(names) if name in ("NOTE", "NOTES")]
    named = [at for at, name in enumerate(names) if name in CLUE_HEADINGS and at not in notes]
    prose = [at for at in _prose_columns(rows) if at not in (columns.word, *notes)]
    starts = [_clue_start(row, named, prose) for row in rows]
    widths = [len(row) for row, start in zip(rows, starts, strict=True) if start is not None]
    width = len(headings) or min(widths, default=0)
    clues = []
    for mention, row, start in zip(listed, rows, starts, strict=True):
        if start is None:
            clues.append("")
            continue
        # A clue that was typed by hand may hold the separator, and so run on into further cells.
        end = start + 1
        if start > columns.word and mention.separator != "\t":
            end += _overflow(row, start, width, [] if headings else prose)
        clues.append(_unquoted(mention.separator.join(row[start:end]), mention.separator))
    return clues


def _row(mention: Mention, columns: Columns) -> list[str]:
    """Split a line into its cells, without any comment."""
    if not mention.separator:
        return [] if columns.word else _word_and_rest(mention.phrase.strip(), mention.typed.strip())
    # After the word or a number, # starts a comment. After other text it is part of a clue.
    row = _typed_cells(mention.typed.partition(" # ")[0], mention.separator)
    if len(row) > columns.word + 1 and score_in(row[-1]) is None:
        row = _typed_cells(mention.typed, mention.separator)
    if mention.separator == "," and columns.score is not None and columns.score < len(row):
        # A comma before a space stays inside a phrase, but it does end a score.
        score, comma, rest = row[columns.score].partition(", ")
        if comma and score_in(score) is not None:
            row[columns.score : columns.score + 1] = score, rest
    return row


def _word_and_rest(word: str, line: str) -> list[str]:
    """Split a line whose clue is in brackets, or is parted from its word only by a space."""
    rest = line.removeprefix(word) if line.startswith(word) else line.removesuffix(word)
    if rest == line or rest.startswith(" # "):
        return []
    return [word, re.sub(r"^\(([^()]*)\)$", r"\1", rest.strip())]


def _typed_cells(line: str, separator: str) -> list[str]:
    """Split a line where `cells` does, but keep the quotes, which may be a clue's own."""
    if '"' not in line or len(separator) > 1:
        return cells(line, separator)
    found = re.findall(f"((?:{_QUOTED})?[^{separator}]*)[{separator}]", line + separator)
    return [cell for cell, _ in found]


def _unquoted(cell: str, separator: str) -> str:
    """Take off the quotes that a spreadsheet puts round a whole cell."""
    cell = cell.strip()
    if separator and separator in SEPARATORS and (quoted := re.fullmatch(_QUOTED, cell)):
        cell = quoted[1].replace('""', '"')
    return " ".join(cell.split())


def _is_text(cell: str) -> bool:
    cell = cell.strip(' \t"')
    return bool(cell) and score_in(cell) is None


def _prose_columns(rows: list[list[str]]) -> list[int]:
    """Find the columns whose texts are mostly unlike each other, and are not labels."""
    texts = defaultdict(list)
    for row in rows:
        for at, cell in enumerate(row):
            if _is_text(cell):
                texts[at].append(cell.strip(' \t"'))
    return [
        at
        for at, column in sorted(texts.items())
        if 2 * len({text for text in column if not _LABEL.fullmatch(text)}) > len(column)
    ]


def _clue_start(row: list[str], named: list[int], prose: list[int]) -> int | None:
    """Find the cell of a row's clue. Under a heading such as Clue, even a number is one."""
    if named:
        return next((at for at in named if at < len(row) and row[at].strip(' "')), None)
    return next((at for at in prose if at < len(row) and _is_text(row[at])), None)


def _overflow(row: list[str], start: int, width: int, prose: list[int]) -> int:
    """Count the cells after a clue's first that belong to it."""
    last = start + max(0, len(row) - max(width, start + 1))
    while last + 1 < len(row) and last + 1 in prose and row[last + 1].startswith(" "):
        last += 1
    while not row[last].strip():
        last -= 1
    return last - start
