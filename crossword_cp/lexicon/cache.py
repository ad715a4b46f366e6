"""Keep the results of slow work on word lists on disk: parsing, ranking and screening.

A file is named after the input that it was made from, so changed input finds no file. It holds a
checksum and then the result. The cache is only a short cut, so any fault in it is a miss.
"""

import marshal
import mmap
import os
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal, TypeVar, cast

from crossword_cp import __version__

# Raise this whenever the same input would give another result.
_FORMAT = 10
# The screen has a small file for each length of each list.
FILES_KEPT = {"words": 12, "merit": 12, "screen": 200}
# Less input than this, in bytes, is worked through faster than its file is found.
_WORTH_CACHING = {"words": 100_000, "merit": 20_000, "screen": 2_000}

Result = TypeVar("Result")


def remembered(
    kind: Literal["words", "merit", "screen"],
    inputs: Sequence[bytes],
    settings: object,
    work: Callable[[], Result],
) -> Result:
    """Return the result of `work`, which is called only if no file has it.

    The result must depend only on `inputs` and `settings`, and be made of built-in types.
    """
    if sum(map(len, inputs)) < _WORTH_CACHING[kind]:
        return work()
    path = os.path.join(_folder(), f"{_key(inputs, settings)}.{kind}")
    with suppress(OSError, ValueError, EOFError, TypeError), open(path, "rb") as file:
        # The file is mapped, so that it is copied only once: into the result.
        mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        if mapped[:4] == _checksum(mapped[4:]):
            with suppress(OSError):
                os.utime(path)
            return cast(Result, marshal.loads(mapped[4:]))
    result = work()
    with suppress(OSError):
        _store(path, kind, marshal.dumps(result))  # type: ignore[arg-type]
    return result


def _key(inputs: Sequence[bytes], settings: object) -> str:
    """Name the file of this input. Two checksums take half the time of a hash."""
    heading = _FORMAT, __version__, sys.byteorder, sys.version, settings, list(map(len, inputs))
    crc = adler = 1
    for data in (repr(heading).encode(), *inputs):
        crc, adler = zlib.crc32(data, crc), zlib.adler32(data, adler)
    return f"{crc:08x}{adler:08x}"


def _store(path: str, kind: str, data: bytes) -> None:
    """Rename a whole file into place, and delete the least recently used if there are too many."""
    os.makedirs(_folder(), mode=0o700, exist_ok=True)
    draft = f"{path}.{os.urandom(6).hex()}.{kind}"
    with open(draft, "wb") as file:
        file.writelines([_checksum(data), data])
    os.replace(draft, path)
    files = [entry.path for entry in os.scandir(_folder()) if entry.name.endswith(f".{kind}")]
    for stale in sorted(files, key=os.path.getmtime)[: -FILES_KEPT[kind]]:
        os.remove(stale)


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _folder() -> str:
    if chosen := os.environ.get("CROSSWORD_CP_CACHE"):
        return chosen
    from platformdirs import user_cache_dir

    return user_cache_dir("crossword-cp", appauthor=False)
