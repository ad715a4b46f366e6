"""Keep parsed word lists on disk. The cache is only ever a short cut: any fault in it is a miss.

A file is named after the content that it was made from, so a changed list finds no file. It is
renamed into place whole, and it starts with a checksum of the rest.
"""

import marshal
import os
import sys
import zlib
from array import array
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b

from platformdirs import user_cache_dir

from crossword_cp import __version__
from crossword_cp.errors import InputError
from crossword_cp.formats.atomic import write_whole
from crossword_cp.puzzle.words import WordList, WordTable, assemble, parts

# Raise this whenever the same list would be parsed or stored differently.
_FORMAT = 2
_FILES_KEPT = 12


def folder() -> str:
    return os.environ.get("CROSSWORD_CP_CACHE") or user_cache_dir("crossword-cp", appauthor=False)


def key(contents: Iterable[tuple[str, bytes]], keep_accents: bool) -> str:
    digest = blake2b(digest_size=16)
    digest.update(repr((_FORMAT, __version__, sys.byteorder, sys.version, keep_accents)).encode())
    for name, data in contents:
        # The notes that are stored with a list quote its name.
        digest.update(repr((name, len(data))).encode())
        digest.update(data)
    return digest.hexdigest()


def load(key: str) -> tuple[WordList, list[str]] | None:
    with suppress(OSError, ValueError, EOFError, TypeError):
        with open(_path(key), "rb") as file:
            checksum, data = file.read(4), file.read()
        if checksum == _checksum(data):
            alphabet, stored, notes = marshal.loads(data)
            word_tables = {n: WordTable(n, text, array("d", scores)) for n, text, scores in stored}
            with suppress(OSError):
                os.utime(_path(key))
            return assemble(alphabet, word_tables), notes
    return None


def store(key: str, words: WordList, notes: list[str]) -> None:
    alphabet, word_tables = parts(words)
    stored = [
        (word_table.length, word_table.text, word_table.scores.tobytes())
        for word_table in word_tables.values()
    ]
    data = marshal.dumps((alphabet, stored, notes))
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
