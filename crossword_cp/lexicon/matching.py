"""Sets of a word table's rows, as the bits of an integer."""

import re
from collections.abc import Callable, Iterable, Iterator
from weakref import WeakKeyDictionary

from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.puzzle.words import WordTable

_with_letter: WeakKeyDictionary[WordTable, dict[tuple[int, str], int]] = WeakKeyDictionary()


class _Zeros(dict[int, str]):
    """A `str.translate` table that turns every character that it lacks into 0."""

    def __missing__(self, code: int) -> str:
        self[code] = "0"
        return "0"


def rows_matching(word_table: WordTable, pattern: str) -> int:
    rows = (1 << len(word_table)) - 1
    for column, letter in enumerate(pattern):
        if rows and letter != EMPTY:
            rows &= rows_with(word_table, column, letter)
    return rows


def rows_with(word_table: WordTable, column: int, letter: str) -> int:
    """The rows that have this letter in this column."""
    known = _with_letter.setdefault(word_table, {})
    if (column, letter) not in known:
        last_first = word_table.text[1 + column :: word_table.length + 1][::-1]
        known[column, letter] = int(last_first.translate(_Zeros({ord(letter): "1"})) or "0", 2)
    return known[column, letter]


def rows_containing(word_table: WordTable, text: str) -> int:
    rows = 0
    for start in range(word_table.length - len(text) + 1):
        rows |= rows_matching(word_table, EMPTY * start + text)
    return rows


def rows_of(word_table: WordTable, words: Iterable[str]) -> int:
    found = {word_table.row(word) for word in words if len(word) == word_table.length}
    return sum(1 << row for row in found if row is not None)


def rows_where(word_table: WordTable, test: Callable[[str], object]) -> int:
    """The rows whose words pass the test."""
    bits = "".join(["1" if test(word) else "0" for word in word_table])
    return int(bits[::-1] or "0", 2)


def each_row(rows: int) -> Iterator[int]:
    return (found.start() for found in re.finditer("1", f"{rows:b}"[::-1]))


def best_row(rows: int) -> int:
    """The row with the highest score, which is the first, since a table is sorted by score."""
    return (rows & -rows).bit_length() - 1
