"""Keep parsed word lists on disk. The cache is only ever a short cut: any fault in it is a miss.

A file is named after the content that it was made from, so a changed list finds no file. It is
renamed into place whole, and it starts with a checksum of the rest: the sizes of some pieces, and
then those pieces.
"""

import marshal
import mmap
import os
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, pairwise
from typing import TypeVar

from crossword_cp import __version__
from crossword_cp.errors import InputError, Message, Parameter, parts_of
from crossword_cp.puzzle.words import WordList, WordTable, assemble, parts

# Raise this whenever the same list would be parsed or stored differently.
_FORMAT = 8
_FILES_KEPT = 12

Built = TypeVar("Built")


def folder() -> str:
    if chosen := os.environ.get("CROSSWORD_CP_CACHE"):
        return chosen
    from platformdirs import user_cache_dir

    return user_cache_dir("crossword-cp", appauthor=False)


def key(contents: Sequence[tuple[str, bytes]], *settings: object) -> str:
    """Name the cache file of these lists. Two checksums take half the time of a hash."""
    # The notes that are stored with a list quote its name.
    names = [(name, len(data)) for name, data in contents]
    setting = repr((_FORMAT, __version__, sys.byteorder, sys.version, settings, names)).encode()
    crc, adler = zlib.crc32(setting), zlib.adler32(setting)
    for _, data in contents:
        crc, adler = zlib.crc32(data, crc), zlib.adler32(data, adler)
    return f"{crc:08x}{adler:08x}"


def load(key: str) -> tuple[WordList, list[str]] | None:
    return _load(key, _word_list)


def _word_list(heading: memoryview, *pieces: memoryview) -> tuple[WordList, list[str]]:
    alphabet, lengths, notes = marshal.loads(heading)
    word_tables = {}
    for length, text, scores in zip(lengths, pieces[::2], pieces[1::2], strict=True):
        word_tables[length] = WordTable(length, str(text, "utf-8"))
        word_tables[length].scores.frombytes(scores)
    return assemble(alphabet, word_tables), [_message(parts) for parts in notes]


def store(key: str, words: WordList, notes: list[str]) -> None:
    alphabet, word_tables = parts(words)
    heading = alphabet, list(word_tables), list(map(_stored, notes))
    pieces = [marshal.dumps(heading)]
    for word_table in word_tables.values():
        pieces += [word_table.text.encode(), word_table.scores.tobytes()]
    _store(key, pieces)


def remembered(key: str, work: Callable[[], str]) -> str:
    """Return the text that `work` gives, which is cached in a file of its own."""
    if (text := _load(key, partial(str, encoding="utf-8"))) is None:
        text = work()
        _store(key, [text.encode()])
    return text


def _stored(message: str) -> list[tuple[bool, str]]:
    return [(isinstance(part, Parameter), "".join(part)) for part in parts_of(message)]


def _message(parts: list[tuple[bool, str]]) -> Message:
    return Message(*(Parameter(text) if is_parameter else text for is_parameter, text in parts))


def _load(key: str, build: Callable[..., Built]) -> Built | None:
    """The file is mapped, so that each piece is copied once: into what is built from it."""
    with suppress(OSError, ValueError, EOFError, TypeError), open(_path(key), "rb") as file:
        mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        checksum, data = mapped[:4], mapped[4:]
        if checksum == _checksum(data):
            with suppress(OSError):
                os.utime(_path(key))
            sizes = marshal.loads(data)
            bounds = accumulate(sizes, initial=len(data) - sum(sizes))
            return build(*(data[start:end] for start, end in pairwise(bounds)))
    return None


def _store(key: str, pieces: list[bytes]) -> None:
    from crossword_cp.formats.atomic import write_whole

    data = b"".join([marshal.dumps(list(map(len, pieces))), *pieces])
    with suppress(OSError, InputError):
        os.makedirs(folder(), mode=0o700, exist_ok=True)
        write_whole(_path(key), _checksum(data) + data)
        files = [entry.path for entry in os.scandir(folder()) if entry.name.endswith(".words")]
        for stale in sorted(files, key=os.path.getmtime)[:-_FILES_KEPT]:
            os.remove(stale)


def _path(key: str) -> str:
    return os.path.join(folder(), f"{key}.words")


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)
