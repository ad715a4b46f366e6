"""Keep what the screen found in a large word table on disk: a scan takes longer than a fill.

The cache is only a short cut, so any fault in it is a miss.
"""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import crossword_cp
from crossword_cp.puzzle.words import WordTable

FILES_KEPT = 200
"""Enough for about ten lists, since each length has a file of some kilobytes."""
_LETTERS_WORTH_REMEMBERING = 2_000


class Rows(NamedTuple):
    """Two sets of a word table's rows, as bits."""

    suspects: int
    """Those in which a pattern occurs at all."""
    offensive: int


def remembered(word_table: WordTable, patterns: str, scan: Callable[[], Rows]) -> Rows:
    """The result of `scan`, which is called only if no file has it for these words and patterns."""
    if len(word_table.text) < _LETTERS_WORTH_REMEMBERING:
        return scan()
    content = (crossword_cp.__version__ + patterns + word_table.text).encode()
    path = os.path.join(_folder(), f"{zlib.crc32(content):08x}{zlib.adler32(content):08x}.screen")
    with suppress(OSError, ValueError), open(path, "rb") as file:
        record, checksum = file.read().split(b"\n")
        if zlib.crc32(record) == int(checksum):
            suspects, offensive = record.split()
            return Rows(int(suspects, 16), int(offensive, 16))
    rows = scan()
    with suppress(OSError):
        _store(path, b"%x %x" % rows)
    return rows


def _store(path: str, record: bytes) -> None:
    """Write a file, and delete the oldest if there are then too many."""
    os.makedirs(_folder(), mode=0o700, exist_ok=True)
    with open(path, "wb") as file:
        file.write(b"%s\n%d" % (record, zlib.crc32(record)))
    files = [entry.path for entry in os.scandir(_folder()) if entry.name.endswith(".screen")]
    for stale in sorted(files, key=os.path.getmtime)[:-FILES_KEPT]:
        os.remove(stale)


def _folder() -> str:
    if chosen := os.environ.get("CROSSWORD_CP_CACHE"):
        return chosen
    from platformdirs import user_cache_dir

    return user_cache_dir("crossword-cp", appauthor=False)
