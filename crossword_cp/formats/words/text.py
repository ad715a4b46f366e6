"""Parse the text of a word list: a word a line, perhaps with a score and further fields."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache

from crossword_cp.errors import located
from crossword_cp.puzzle.letters import Spelling, spell
from crossword_cp.puzzle.words import DEFAULT_SCORE, MAX_WORD_LENGTH

MAX_WORDS = 10_000_000
_MAX_LINES = 3 * MAX_WORDS
_MAX_LINE = 1 << 16
_CHUNK = 1 << 17
_SEPARATORS = ";\t,"
_NUMBER = r"[-+]?\d{1,15}(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?"
_WORD_HEADINGS = {"WORD", "WORDS", "ENTRY", "ENTRIES", "ANSWER", "ANSWERS", "PHRASE", "TERM"}
_SCORE_HEADINGS = {"SCORE", "SCORES", "RATING", "POINTS", "WEIGHT", "VALUE", "QUALITY"}
_LINES_BEFORE_HEADER = 6
_EXAMPLES = 3
_HTML = r"</?[a-zA-Z][^<>]*>"


def parse_words(
    text: str, name: str, spelling: Spelling, scores: dict[str, float], warn: Callable[[str], None]
) -> None:
    """Add the words of `text` to `scores`. A word that is already there keeps its score."""
    if text.count("\n") > _MAX_LINES:
        raise located(name, None, f"past the limit of {_MAX_LINES:,} lines for a word list")
    reader = _Reader(text, spelling)
    usable, total = 0, 0.0
    for words, values in reader.batches():
        total += sum(values)
        is_sum = usable + len(words) > 3 and words[-1:] in (["TOTAL"], ["SUM"])
        if is_sum and values[-1] and abs(total - 2 * values[-1]) < 0.01:
            warn(f"{name}: {words.pop()} is the sum of the scores, so it is not taken as a word")
        deque(map(scores.setdefault, words, values), maxlen=0)
        usable += len(words)
        if len(scores) > MAX_WORDS:
            raise located(name, None, f"past the limit of {MAX_WORDS:,} words in all lists")
    problems = [skipped.describe() for skipped in (reader.unreadable, reader.overlong) if skipped]
    if not usable:
        raise located(name, None, "; ".join(["there is no usable word in it", *problems]))
    if reader.unusual_separator:
        warn(
            f"{name}: the number after the last {reader.separator!r} of a line is taken as a score"
        )
    for problem in problems:
        warn(f"{name}: {problem}")


@lru_cache(maxsize=4096)
def _score(text: str) -> float | None:
    text = text.strip().removeprefix("'").replace("\u2212", "-")
    return float(text.replace(",", ".")) if re.fullmatch(_NUMBER, text) else None


def _fields(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    import csv

    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return line.split(separator)


class _Skipped:
    def __init__(self, why: str) -> None:
        self._why = why
        self._count = 0
        self._examples: list[str] = []

    def __bool__(self) -> bool:
        return self._count > 0

    def add(self, number: int, line: str) -> None:
        self._count += 1
        if self._count <= _EXAMPLES:
            self._examples.append(f"line {number} {line[:40]!r}")

    def describe(self) -> str:
        lines = "1 line" if self._count == 1 else f"{self._count:,} lines"
        return f"skipped {lines} {self._why}: {', '.join(self._examples)}"


class _Reader:
    def __init__(self, text: str, spelling: Spelling) -> None:
        self._text = text if text.endswith("\n") else text + "\n"
        self._spelling = spelling
        self.unreadable = _Skipped("that could not be read")
        self.overlong = _Skipped(f"with more than {MAX_WORD_LENGTH} letters")
        self._word_column, self._score_column = 0, 1
        opening = self._text[:_CHUNK].split("\n")
        self.separator = _usual_separator(opening[:200])
        self.unusual_separator = self.separator not in _SEPARATORS
        self._header_lines = self._read_header(opening)

    def batches(self) -> Iterator[tuple[list[str], list[float]]]:
        start, number = 0, self._header_lines + 1
        for _ in range(self._header_lines):
            start = self._text.index("\n", start) + 1
        while start < len(self._text):
            end = self._text.find("\n", start + _CHUNK) + 1 or len(self._text)
            # A chunk must not end inside a quoted clue that runs over several lines.
            if self._text.count('"', start, end) % 2:
                closing = self._text.find('"', end, end + 1000)
                end = self._text.index("\n", closing) + 1 if closing >= 0 else end
            chunk = self._text[start : end - 1]
            yield self._in_bulk(chunk) or self._line_by_line(chunk, number)
            start, number = end, number + chunk.count("\n") + 1

    def _read_header(self, lines: list[str]) -> int:
        """How many lines a header row and any title above it take."""
        content = [(n, line) for n, line in enumerate(lines[:50], 1) if _is_content(line)]
        for number, line in content[:_LINES_BEFORE_HEADER]:
            for separator in _SEPARATORS:
                fields = _fields(line, separator)
                if any(_score(field) is not None for field in fields[1:]):
                    return 0
                names = [spell(field) for field in fields]
                words = [at for at, name in enumerate(names) if name in _WORD_HEADINGS]
                scores = [at for at, name in enumerate(names) if name in _SCORE_HEADINGS]
                if scores == [0] and not words and len(names) > 1:
                    # The words are in the next column, unless the table has only their clues.
                    words = [-1 if names[1] == "CLUE" else 1]
                if words and (scores or (len(fields) > 1 and separator != "," and names[1])):
                    self.separator, self.unusual_separator = separator, False
                    self._word_column, self._score_column = words[0], scores[0] if scores else -1
                    return number
        return 0

    def _in_bulk(self, chunk: str) -> tuple[list[str], list[float]] | None:
        """A chunk in which every line is `WORD`, or every line `WORD;50`, needs no line loop."""
        separator, lines = self.separator, chunk.count("\n") + 1
        reordered = (self._word_column, self._score_column) != (0, 1)
        others = [each for each in '#"<\ufffd' + _SEPARATORS if each != separator]
        if len(chunk) > _CHUNK + _MAX_LINE:
            return None
        if reordered or self.unusual_separator or any(each in chunk for each in others):
            return None
        values = [DEFAULT_SCORE] * lines
        if separator and separator in chunk:
            if chunk.count(separator) != lines or re.search(f"{separator}.*{separator}", chunk):
                return None
            fields = chunk.replace(separator, "\n").split("\n")
            known = {text: s for text in set(fields[1::2]) if (s := _score(text)) is not None}
            try:
                values = list(map(known.__getitem__, fields[1::2]))
            except KeyError:
                return None
            chunk = "\n".join(fields[::2])
        words = self._spelling.lines(chunk).split("\n")
        return (words, values) if all(words) and max(map(len, words)) <= MAX_WORD_LENGTH else None

    def _line_by_line(self, chunk: str, first: int) -> tuple[list[str], list[float]]:
        words, values = [], []
        for number, line in _records(chunk, first):
            if not _is_content(line):
                continue
            phrase, score = self._split(line)
            word = self._spelling(phrase)
            if score is None or not word or ("<" in phrase and re.search(_HTML, phrase)):
                self.unreadable.add(number, line)
            elif len(word) > MAX_WORD_LENGTH:
                self.overlong.add(number, line)
            else:
                words.append(word)
                values.append(score)
        return words, values

    def _split(self, line: str) -> tuple[str, float | None]:
        if "\ufffd" in line or len(line) > _MAX_LINE:
            return "", None
        if self.unusual_separator:
            phrase, found, last = line.strip().rpartition(self.separator)
            return (phrase, _score(last)) if found else (last, DEFAULT_SCORE)
        if (self._word_column, self._score_column) != (0, 1):
            fields = dict(enumerate(_fields(line, self.separator)))
            text = fields.get(self._score_column, "").strip()
            return fields.get(self._word_column, ""), _score(text) if text else DEFAULT_SCORE
        present = [separator for separator in _SEPARATORS if separator in line.strip()]
        for separator in sorted(present, key=lambda each: each != self.separator):
            phrase, *rest = _fields(line.strip(), separator)
            if not rest or not rest[0].strip():
                return phrase, DEFAULT_SCORE
            # An unquoted phrase may hold commas, so its score is the first number after one.
            for at, text in enumerate(rest if separator == "," else rest[:1]):
                if (score := _score(text)) is not None:
                    return "".join([phrase, *rest[:at]]), score
        is_phrase = not present or (present == [","] and self.separator != ",")
        return line, DEFAULT_SCORE if is_phrase else None


def _is_content(line: str) -> bool:
    line = line.strip(' \t;,"')
    return bool(line) and not line.startswith(("#", "sep="))


def _usual_separator(lines: list[str]) -> str:
    """The separator that most lines have before a score; none, in a list of bare words."""
    content = [line.strip() for line in lines if _is_content(line)]
    for separator in _SEPARATORS + "|: ":
        ending = rf'"?\s*($|{separator})' if separator in _SEPARATORS else "$"
        scored = re.compile(rf'.[{separator}] ?"?{_NUMBER} ?{ending}')
        matching = sum(bool(scored.search(line[:500])) for line in content)
        if separator in _SEPARATORS and matching and 2 * matching >= len(content):
            return separator
        # APOLLO 11 is a word, so a space separates scores only if it does so on every line.
        if matching == len(content) >= _EXAMPLES:
            return separator
    return ""


def _records(chunk: str, first: int) -> Iterator[tuple[int, str]]:
    """Numbered lines, with those of one quoted field joined."""
    lines = chunk.split("\n")
    at = 0
    while at < len(lines):
        end = at
        if lines[at].count('"') % 2 and re.search(r'(^|[;,\t])"[^"]*("".*)?$', lines[at]):
            nearby = range(at + 1, min(at + 10, len(lines)))
            end = next((n for n in nearby if lines[n].count('"') % 2), at)
            # Two words that each have a stray opening quote are two words.
            if not re.search(r'"\s*($|[;,\t])', lines[end]):
                end = at
        yield first + at, " ".join(lines[at : end + 1])
        at = end + 1
