"""Find slurs and obscenities in any word list, even inside phrases that have lost their spaces.

A pattern is sought as plain text in lines of entries: a line end stands where it has no `*`.
"""

import codecs
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import crossword_cp
from crossword_cp.lexicon.matching import rows_of
from crossword_cp.puzzle.words import WordTable

PATTERNS = os.path.join(crossword_cp.__path__[0], "data", "screen.txt")
_WORTH_REMEMBERING = 5_000  # letters

_screened: WeakKeyDictionary[WordTable, int] = WeakKeyDictionary()


class _Patterns(NamedTuple):
    written: str
    entries: frozenset[str]
    fragments: list[str]
    innocent: list[str]


def is_offensive(entry: str) -> bool:
    """Whether an entry, spelt as in a grid, is or holds a slur or an obscenity."""
    patterns, line = _patterns(), f"\n{entry}\n"
    found = [fragment for fragment in patterns.fragments if fragment in line]
    if entry in patterns.entries:
        found.append(line)
    if not found:
        return False
    excused = {place for word in patterns.innocent for span in _spans(word, line) for place in span}
    return any(excused.isdisjoint(span) for word in found for span in _spans(word, line))


def offensive_rows(word_table: WordTable) -> int:
    """The rows for which `is_offensive` holds, as bits."""
    if word_table not in _screened:
        is_large = len(word_table.text) > _WORTH_REMEMBERING
        _screened[word_table] = _remembered(word_table) if is_large else _scan(word_table)
    return _screened[word_table]


def _scan(word_table: WordTable) -> int:
    patterns = _patterns()
    suspects = {
        word_table.word(span.start // (word_table.length + 1))
        for fragment in patterns.fragments
        for span in _spans(fragment, word_table.text)
    }
    suspects |= patterns.entries.intersection(word_table)
    return rows_of(word_table, filter(is_offensive, suspects))


def _remembered(word_table: WordTable) -> int:
    """Scanning a large list takes longer than filling a grid, so the answer is kept on disk."""
    from hashlib import blake2b

    from platformdirs import user_cache_dir

    content = crossword_cp.__version__ + _patterns().written + word_table.text
    home = os.environ.get("CROSSWORD_CP_CACHE") or user_cache_dir("crossword-cp", appauthor=False)
    path = os.path.join(home, blake2b(content.encode(), digest_size=16).hexdigest() + ".screen")
    with suppress(OSError, ValueError), open(path, encoding="ascii") as file:
        # The count comes last, so a file that is cut short or half written is a miss.
        bits, count, _ = file.read().split("\n")
        if int(bits, 16).bit_count() == int(count):
            return int(bits, 16)
    rows = _scan(word_table)
    with suppress(OSError):
        os.makedirs(home, mode=0o700, exist_ok=True)
        with open(path, "w", encoding="ascii") as file:
            file.write(f"{rows:x}\n{rows.bit_count()}\n")
    return rows


def _spans(fragment: str, text: str) -> Iterator[range]:
    """The places of the fragment's letters, each time that it occurs."""
    start = -1
    while (start := text.find(fragment, start + 1)) >= 0:
        yield range(start + (fragment[0] == "\n"), start + len(fragment.rstrip("\n")))


@cache
def _patterns() -> _Patterns:
    with open(PATTERNS, encoding="ascii") as file:
        written = " ".join(line for line in file if not line.startswith("#"))
    entries: set[str] = set()
    fragments: list[str] = []
    innocent: list[str] = []
    for pattern in codecs.decode(written, "rot13").upper().split():
        forms = [pattern] if pattern[-1] == "*" else [pattern, _plural(pattern)]
        if pattern[0] == "!":
            innocent.append(_as_text(pattern[1:]))
        elif "*" in pattern:
            fragments += map(_as_text, forms)
        else:
            entries.update(forms)
    return _Patterns(written, frozenset(entries), fragments, innocent)


def _as_text(pattern: str) -> str:
    return f"\n{pattern}\n".replace("\n*", "").replace("*\n", "")


def _plural(word: str) -> str:
    if word.endswith(("S", "X", "Z", "CH", "SH")):
        return word + "ES"
    if word[-1] == "Y" and word[-2] not in "AEIOU":
        return word[:-1] + "IES"
    return word + "S"
