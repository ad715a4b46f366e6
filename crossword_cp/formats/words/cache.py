"""Keep parsed word lists on disk. The cache is only ever a short cut: any fault in it is a miss.

A file is named after the content that it was made from, so a changed list finds no file. It is
renamed into place whole, and it starts with a checksum of the rest.
"""

import marshal
import os
import sys
import zlib
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from crossword_cp import __version__
from crossword_cp.errors import InputError, Message, Setting, parts_of
from crossword_cp.puzzle.words import WordList, WordTable, assemble, parts

# Raise this whenever the same list would be parsed or stored differently.
_FORMAT = 6
_FILES_KEPT = 12


def folder() -> str:
    if chosen := os.environ.get("CROSSWORD_CP_CACHE"):
        return chosen
    from platformdirs import user_cache_dir

    return user_cache_dir("crossword-cp", appauthor=False)


def key(contents: Sequence[tuple[str, bytes]], *settings: object) -> str:
    """Two checksums are enough against accidents, in half the time of a hash."""
    # The notes that are stored with a list quote its name.
    names = [(name, len(data)) for name, data in contents]
    setting = repr((_FORMAT, __version__, sys.byteorder, sys.version, settings, names)).encode()
    crc, adler = zlib.crc32(setting), zlib.adler32(setting)
    for _, data in contents:
        crc, adler = zlib.crc32(data, crc), zlib.adler32(data, adler)
    return f"{crc:08x}{adler:08x}"


def load(key: str) -> tuple[WordList, list[str]] | None:
    if (found := _load(key)) is None:
        return None
    alphabet, stored, notes = found
    word_tables = {n: WordTable(n, text, array("d", scores)) for n, text, scores in stored}
    return assemble(alphabet, word_tables), [_message(parts) for parts in notes]


def store(key: str, words: WordList, notes: list[str]) -> None:
    alphabet, word_tables = parts(words)
    stored = [
        (word_table.length, word_table.text, word_table.scores.tobytes())
        for word_table in word_tables.values()
    ]
    _store(key, (alphabet, stored, [list(map(str, parts_of(note))) for note in notes]))


def remembered(key: str, work: Callable[[], str]) -> str:
    """Text that is worked out from a list, in a file of its own so that only its users load it."""
    if (text := _load(key)) is None:
        _store(key, text := work())
    return str(text)


def _message(parts: list[str]) -> Message:
    settings = {setting.value: setting for setting in Setting}
    return Message(*(settings.get(part, part) for part in parts))


def _load(key: str) -> Any:
    with suppress(OSError, ValueError, EOFError, TypeError):
        with open(_path(key), "rb") as file:
            checksum, data = file.read(4), file.read()
        if checksum == _checksum(data):
            with suppress(OSError):
                os.utime(_path(key))
            return marshal.loads(data)
    return None


def _store(key: str, value: Any) -> None:
    from crossword_cp.formats.atomic import write_whole

    data = marshal.dumps(value)
    with suppress(OSError, InputError):
        os.makedirs(folder(), mode=0o700, exist_ok=True)
        write_whole(_path(key), _checksum(data) + data)
        files = [entry.path for entry in os.scandir(folder()) if entry.name.endswith(".words")]
        for stale in sorted(files, key=os.path.getmtime)[:-_FILES_KEPT]:
            os.remove(stale)


def _path(key: str) -> str:
    return os.path.join(folder(), f"{key}.words")


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
