"""Parse the text of a word list: a word a line, perhaps with a score and further fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from crossword_cp.errors import InputError
from crossword_cp.formats.words.columns import (
    SEPARATORS,
    Columns,
    as_typed,
    cells,
    fields,
    find_columns,
    is_content,
    score_in,
)
from crossword_cp.formats.words.other_files import refuse_prose
from crossword_cp.formats.words.remarks import without_loose_clues, without_remarks
from crossword_cp.puzzle.letters import Spelling
from crossword_cp.puzzle.words import DEFAULT_SCORE, MAX_WORD_LENGTH, unspaced

MAX_WORDS = 10_000_000
_MAX_LINES = 3 * MAX_WORDS
_MAX_LINE = 1 << 16
_CHUNK = 1 << 17
_EXAMPLES = 3
_GLUED = r",[^\s\d]"
_HTML = r"</?[a-zA-Z][^<>]*>"

_Batch = tuple[list[str], list[str], list[float]]
"""The entries of some lines, the same with their spaces, and their scores."""


class Mention(NamedTuple):
    """A line that names a word."""

    phrase: str
    """The word as it was typed."""
    typed: str
    """The whole line, with any clue."""
    separator: str
    """What divides the line into fields. It is empty if nothing does."""


def parse_words(
    text: str, name: str, spelling: Spelling, scores: dict[str, float], warn: Callable[[str], None]
) -> dict[str, str]:
    """Add the words of `text` to `scores` and return its phrases, as `add_words` does."""
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"past the limit of {_MAX_LINES:,} lines for a word list")
    remarks: list[str] = []
    _, text, columns = _prepare(text, name, remarks.append)
    reader = _Reader(text, spelling, columns)
    own: dict[str, float] = {}
    phrases: dict[str, str] = {}
    rescored: dict[str, float] = {}
    total = 0.0
    for words, spaced, values in reader.batches():
        if spaced != words:
            first_mentions = dict(zip(reversed(words), reversed(spaced), strict=True))
            for word, phrase in first_mentions.items():
                if " " in phrase.strip() and word not in own:
                    phrases[word] = phrase
        total += sum(values)
        if len(own) + len(words) > 3 and _ends_with_sum(words, values, total):
            values.pop()
            warn(f"{words.pop()} is the sum of the scores, so it is not taken as a word")
        first_values = list(map(own.setdefault, words, values))
        if first_values != values:
            rescored |= {w: v for w, v in zip(words, values, strict=True) if v != own[w]}
        _require_within_limit(own)
    problems = reader.describe_skipped()
    if not own:
        raise InputError("; ".join(["there is no usable word in it", *problems]))
    if rescored:
        problems.append(_describe_rescored(rescored, own))
    # The words of earlier lists keep both their places and their scores.
    scores.update(own | scores if scores else own)
    _require_within_limit(scores)
    for problem in remarks + problems:
        warn(problem)
    return phrases


def mentions(text: str, name: str) -> tuple[Columns, list[Mention]]:
    """Give a list's columns, and the lines in which `parse_words` finds its words."""
    with_clues, text, columns = _prepare(text, name, lambda _: None)
    lines = zip(with_clues.split("\n"), text.split("\n"), strict=True)
    uncut = {number: whole for number, (whole, cut) in enumerate(lines, 1) if whole != cut}
    found = []
    for number, line in _records(text, 1):
        phrase, score = _split(line, columns)
        if number > columns.header_lines and is_content(line) and score is not None:
            # A usual list may change its separator from line to line.
            possible = [
                as_typed(columns.separator, line),
                *(SEPARATORS if columns.is_usual else ""),
            ]
            beside = line.partition(" # ")[0].replace(phrase, "", 1)
            separator = next((each for each in possible if each and each in beside), "")
            found.append(Mention(phrase, uncut.get(number, line), separator))
    return columns, found


def _prepare(text: str, name: str, warn: Callable[[str], None]) -> tuple[str, str, Columns]:
    """Give the text without remarks, then without loose clues too, and the columns of that."""
    with_clues = without_remarks(text, name, warn)
    text = without_loose_clues(with_clues, warn)
    columns = find_columns(text, name, warn)
    refuse_prose(text, name, columns)
    return with_clues, text, columns


def _ends_with_sum(words: list[str], values: list[float], total: float) -> bool:
    """Whether the last row is a spreadsheet's total. `total` counts that row too."""
    if not words or words[-1] not in ("TOTAL", "SUM"):
        return False
    return values[-1] != 0 and abs(total - 2 * values[-1]) < 0.01


def _require_within_limit(scores: dict[str, float]) -> None:
    if len(scores) > MAX_WORDS:
        raise InputError(f"past the limit of {MAX_WORDS:,} words in all lists")


def _describe_rescored(later: dict[str, float], first: dict[str, float]) -> str:
    words = "1 word is" if len(later) == 1 else f"{len(later):,} words are"
    examples = ", ".join(
        f"{word} ({first[word]:g}, not {later[word]:g})" for word in islice(later, _EXAMPLES)
    )
    return f"{words} listed with different scores, and the first mention counts: {examples}"


class _Reader:
    """Reads words and scores a chunk of lines at a time, and notes the lines that it skips."""

    def __init__(self, text: str, spelling: Spelling, columns: Columns) -> None:
        self._text = text
        self._spaced = spelling._replace(spaced=True)
        self._columns = columns
        self._skipped: Counter[str] = Counter()
        self._examples: defaultdict[str, list[str]] = defaultdict(list)

    def describe_skipped(self) -> list[str]:
        """Say, for each reason, how many lines were skipped, and quote the first few."""
        return [
            f"skipped {count:,} {'line' if count == 1 else 'lines'} {why}: "
            + ", ".join(self._examples[why])
            for why, count in sorted(self._skipped.items())
        ]

    def _skip(self, why: str, number: int, line: str) -> None:
        self._skipped[why] += 1
        if self._skipped[why] <= _EXAMPLES:
            self._examples[why].append(f"line {number} {line[:40]!r}")

    def batches(self) -> Iterator[_Batch]:
        start, number = 0, self._columns.header_lines + 1
        for _ in range(self._columns.header_lines):
            start = self._line_after(start)
        while start < len(self._text):
            end = self._line_after(start + _CHUNK)
            # A chunk must not end inside a quoted clue that runs over several lines.
            if self._text.count('"', start, end) % 2:
                closing = self._text.find('"', end, end + 1000)
                end = self._line_after(closing) if closing >= 0 else end
            chunk = self._text[start:end].removesuffix("\n")
            yield self._in_bulk(chunk) or self._line_by_line(chunk, number)
            start, number = end, number + chunk.count("\n") + 1

    def _line_after(self, place: int) -> int:
        return self._text.find("\n", place) + 1 or len(self._text)

    def _in_bulk(self, chunk: str) -> _Batch | None:
        """A chunk in which every line is `WORD`, or every line `WORD;50`, needs no line loop."""
        separator, lines = self._columns.separator, chunk.count("\n") + 1
        others = [each for each in '#"<\ufffd' + SEPARATORS if each != separator]
        if len(chunk) > _CHUNK + _MAX_LINE:
            return None
        if not self._columns.is_usual or any(each in chunk for each in others):
            return None
        values = [DEFAULT_SCORE] * lines
        if separator and separator in chunk:
            if chunk.count(separator) != lines or re.search(f"{separator}.*{separator}", chunk):
                return None
            halves = chunk.replace(separator, "\n").split("\n")
            known = {text: s for text in set(halves[1::2]) if (s := score_in(text)) is not None}
            try:
                values = list(map(known.__getitem__, halves[1::2]))
            except KeyError:
                return None
            chunk = "\n".join(halves[::2])
        spaced = self._spaced.lines(chunk)
        words = unspaced(spaced).split("\n")
        if not all(words) or max(map(len, words)) > MAX_WORD_LENGTH:
            return None
        return words, spaced.split("\n") if " " in spaced else words, values

    def _line_by_line(self, chunk: str, first: int) -> _Batch:
        words, phrases, values = [], [], []
        for number, line in _records(chunk, first):
            if not is_content(line):
                continue
            phrase, score = _split(line, self._columns)
            spaced = self._spaced(phrase)
            word = unspaced(spaced)
            if score is None or not word or ("<" in phrase and re.search(_HTML, phrase)):
                self._skip("that could not be read", number, line)
            elif len(word) > MAX_WORD_LENGTH:
                self._skip(f"with more than {MAX_WORD_LENGTH} letters", number, line)
            else:
                words.append(word)
                phrases.append(spaced)
                values.append(score)
        return words, phrases, values


def _split(line: str, columns: Columns) -> tuple[str, float | None]:
    separator, word, score, has_header = columns
    if len(line) > _MAX_LINE or "\ufffd" in line:
        return "", None
    if " # " in line:
        line = line.partition(" # ")[0]
    if columns.is_usual:
        return _word_and_score(line.strip(), separator)
    if score == -1:
        phrase, _, last = line.strip().rpartition(separator)
        is_bare = not phrase or not re.search(r"\d", last)
        return (line, DEFAULT_SCORE) if is_bare else (phrase, score_in(last))
    row: dict[int | None, str] = dict(enumerate(cells(line, separator)))
    if score is None and not has_header and score_in(row.get(word + 1, "")) is not None:
        score = word + 1
    text = row.get(score, "").strip()
    return row.get(word, ""), score_in(text) if text else DEFAULT_SCORE


def _word_and_score(line: str, usual: str) -> tuple[str, float | None]:
    present = [separator for separator in SEPARATORS if separator in line]
    for separator in sorted(present, key=lambda each: each != usual):
        phrase, *rest = fields(line, separator)
        if not rest or not rest[0].strip():
            return phrase, DEFAULT_SCORE
        if (score := score_in(rest[0])) is not None:
            return phrase, score
        if separator != ",":
            if " " in rest[0].strip() and not re.search(r"\d", "".join(rest)):
                return phrase, DEFAULT_SCORE
            continue
        # An unquoted phrase may hold commas, each with a space after it.
        phrase, *rest = cells(line, separator)
        if rest and (score := score_in(rest[0])) is not None:
            return phrase, score
    is_phrase = not present or (present == [","] and usual != "," and not re.search(_GLUED, line))
    return line, DEFAULT_SCORE if is_phrase else None


def _records(chunk: str, first: int) -> Iterator[tuple[int, str]]:
    """Number the lines, and join those over which one quoted field runs."""
    lines = chunk.split("\n")
    at = 0
    while at < len(lines):
        end = at
        if (
            len(lines[at]) < _MAX_LINE
            and lines[at].count('"') % 2
            and re.search(r'(^|[;,\t])"[^"]*("".*)?$', lines[at])
        ):
            nearby = range(at + 1, min(at + 10, len(lines)))
            end = next((n for n in nearby if lines[n].count('"') % 2), at)
            # Two words that each have a stray opening quote are two words.
            if not re.search(r'"\s*($|[;,\t])', lines[end]):
                end = at
        yield first + at, " ".join(lines[at : end + 1])
        at = end + 1
