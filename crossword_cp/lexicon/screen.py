"""Find slurs and obscenities in any word list, even inside phrases that have lost their spaces."""

import codecs
import os
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import crossword_cp
from crossword_cp.puzzle.words import WordTable

if TYPE_CHECKING:
    from ahocorasick_rs import BytesAhoCorasick

PATTERNS = os.path.join(crossword_cp.__path__[0], "data", "screen.txt")

_screened: WeakKeyDictionary[WordTable, int] = WeakKeyDictionary()


def is_offensive(entry: str) -> bool:
    """Whether an entry, spelt as in a grid, is or holds a slur or an obscenity."""
    return any(True for _ in _offences(f"\n{entry}\n"))


def offensive_rows(word_table: WordTable) -> int:
    """The rows for which `is_offensive` holds, as bits."""
    if word_table not in _screened:
        rows = {place // (word_table.length + 1) for place in _offences(word_table.text)}
        _screened[word_table] = sum(1 << row for row in rows)
    return _screened[word_table]


def _offences(lines: str) -> Iterator[int]:
    """Where each offensive match starts, unless it shares a letter with an innocent one."""
    automaton, innocent = _automaton()
    # One byte for each letter, so that a place in the bytes is a place in the text.
    text = lines.encode("ascii", "replace")
    matches = automaton.find_matches_as_indexes(text, overlapping=True)
    excused = {
        place
        for pattern, start, stop in matches
        if innocent[pattern]
        for place in range(start, stop)
        if lines[place] != "\n"
    }
    return (start for _, start, stop in matches if excused.isdisjoint(range(start, stop)))


@cache
def _automaton() -> tuple["BytesAhoCorasick", list[bool]]:
    """A search for every pattern at once, and for each whether it is an innocent one."""
    from ahocorasick_rs import BytesAhoCorasick, Implementation

    with open(PATTERNS, encoding="ascii") as file:
        written = " ".join(line for line in file if not line.startswith("#"))
    needles, innocent = [], []
    for pattern in codecs.decode(written, "rot13").upper().split():
        for form in [pattern] if pattern[0] == "!" or pattern[-1] == "*" else _numbers(pattern):
            needle = f"\n{form.lstrip('!')}\n".replace("\n*", "").replace("*\n", "")
            needles.append(needle.encode())
            innocent.append(pattern[0] == "!")
    return BytesAhoCorasick(needles, implementation=Implementation.DFA), innocent


def _numbers(word: str) -> list[str]:
    """The singular and the regular plural."""
    if word.endswith(("S", "X", "Z", "CH", "SH")):
        return [word, word + "ES"]
    if word[-1] == "Y" and word[-2] not in "AEIOU":
        return [word, word[:-1] + "IES"]
    return [word, word + "S"]
