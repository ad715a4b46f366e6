"""A table of English words, with how rare each one is and what its roots are.

`scripts/build_roots.py` makes it, as a heading and then sorted lines of `WORD COST ROOT…`. A word
that is its own root has none listed. To parse the table would take as long as a search, so it is
searched as text.
"""

import mmap
import os
from bisect import bisect_left
from functools import cache, lru_cache
from typing import NamedTuple

import crossword_cp

EDITION = 2
"""The edition of the roots and of the screen. A checkpoint goes on with the one it began with."""
TABLE = os.path.join(crossword_cp.__path__[0], "data", "roots.txt")
FIRST_EDITION = os.path.join(crossword_cp.__path__[0], "data", "roots-1.txt")
"""The lines of the first edition that differ. Its words and their costs are the same."""

_BYTES_BETWEEN_MARKS = 2048


class Word(NamedTuple):
    cost: int
    """Roughly minus the log of the word's frequency: 5 for THE, 8 for ROOM and 18 for AALII."""
    roots: list[str]


def look_up(word: str, edition: int = EDITION) -> Word | None:
    line = _first_edition().get(word) if edition == 1 else None
    line = line or _line_from(word + " ")
    if not line.startswith(word + " "):
        return None
    _, cost, *roots = line.split()
    return Word(int(cost), roots or [word])


@lru_cache(maxsize=1 << 14)
def cost_of(text: str) -> float | None:
    """The cost of a word. Text that only begins words costs infinity, and other text gives None."""
    word, _, rest = _line_from(text).partition(" ")
    if not word:
        return None
    return int(rest.partition(" ")[0]) if word == text else float("inf")


def _line_from(beginning: str) -> str:
    """The first line that has this beginning, or an empty string."""
    table, marks = _table()
    key = b"\n" + beginning.encode()
    near = (bisect_left(marks, key) - 1) * _BYTES_BETWEEN_MARKS
    start = table.find(key, max(near, 0), near + 2 * _BYTES_BETWEEN_MARKS + len(key))
    if start < 0:
        return ""
    return table[start + 1 : table.find(b"\n", start + 1)].decode()


@cache
def _table() -> tuple[mmap.mmap, list[bytes]]:
    """The table's text, and the beginnings of evenly spaced lines, which serve as its index."""
    with open(TABLE, "rb") as file:
        table = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    places = range(0, len(table) - _BYTES_BETWEEN_MARKS, _BYTES_BETWEEN_MARKS)
    starts = [table.find(b"\n", place) for place in places]
    return table, [table[start : start + 32] for start in starts]


@cache
def _first_edition() -> dict[str, str]:
    with open(FIRST_EDITION, encoding="ascii") as file:
        return {line.partition(" ")[0]: line for line in file}
