"""Sets of a shelf's rows, as the bits of an integer."""

import re
from collections.abc import Callable, Iterable, Iterator
from weakref import WeakKeyDictionary

from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.puzzle.words import Shelf

_with_letter: WeakKeyDictionary[Shelf, dict[tuple[int, str], int]] = WeakKeyDictionary()


class _Zeros(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = "0"
        return "0"


def rows_matching(shelf: Shelf, pattern: str) -> int:
    rows = (1 << len(shelf)) - 1
    for column, letter in enumerate(pattern):
        if rows and letter != EMPTY:
            rows &= rows_with(shelf, column, letter)
    return rows


def rows_with(shelf: Shelf, column: int, letter: str) -> int:
    known = _with_letter.setdefault(shelf, {})
    if (column, letter) not in known:
        last_first = shelf.text[1 + column :: shelf.length + 1][::-1]
        known[column, letter] = int(last_first.translate(_Zeros({ord(letter): "1"})) or "0", 2)
    return known[column, letter]


def rows_containing(shelf: Shelf, text: str) -> int:
    rows = 0
    for start in range(shelf.length - len(text) + 1):
        rows |= rows_matching(shelf, EMPTY * start + text)
    return rows


def rows_of(shelf: Shelf, words: Iterable[str]) -> int:
    found = {shelf.row(word) for word in words if len(word) == shelf.length}
    return sum(1 << row for row in found if row is not None)


def rows_where(shelf: Shelf, test: Callable[[str], object]) -> int:
    return int("".join(["1" if test(word) else "0" for word in shelf])[::-1] or "0", 2)


def each_row(rows: int) -> Iterator[int]:
    return (found.start() for found in re.finditer("1", f"{rows:b}"[::-1]))


def best_row(rows: int) -> int:
    """The first, since a shelf is sorted by score."""
    return (rows & -rows).bit_length() - 1
