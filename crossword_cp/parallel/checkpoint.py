"""A journal of a split search: its first cubes, then each cube's outcome as it closes.

It is only ever appended to, so a kill can damage nothing but the last line, which is dropped.
"""

import json
import os
import sys
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, suppress
from time import monotonic
from typing import Any

from crossword_cp.errors import InputError, located
from crossword_cp.parallel.cubes import Cube, Outcome

VERSION = 1
_TITLE = b"crossword-cp checkpoint "
_FIRST_LINE = _TITLE + b"%d\n" % VERSION
SNAPSHOT_LINE = _TITLE + b"2\n"
"""Version 2 is the other kind of checkpoint, which `snapshot` keeps."""
_SECONDS_BETWEEN_SYNCS = 5.0
_FAR_BYTE = 1 << 40
_GOALS = {"all": "a listing", "count": "a count"}


class Checkpoint:
    """A checkpoint file, open and locked. Call `roots`, read `outcomes`, and only then `append`."""

    def __init__(self, path: str) -> None:
        self._path = path
        if os.path.exists(path) and not os.path.isfile(path):
            raise located(path, None, "a checkpoint must be an ordinary file")
        with ExitStack() as files:
            try:
                self._writer = files.enter_context(open(path, "ab", buffering=0))
            except OSError as error:
                raise self._unwritable(error) from None
            self._lock()
            self._reader = files.enter_context(open(path, "rb"))
            self.close = files.pop_all().close
        self._synced = monotonic()

    def roots(self, problem: str, goal: str, first: Callable[[], list[Cube]]) -> list[Cube]:
        """Read the first cubes of the stored search. If there is none, store `first()`."""
        title = self._reader.readline(len(_FIRST_LINE) + 20)
        if not _FIRST_LINE.startswith(title):
            if not title.startswith(_TITLE):
                raise located(self._path, None, "this is not a checkpoint, so it is left alone")
            if title == SNAPSHOT_LINE:
                cause = "this checkpoint is of a count by rows (version 2), and this search is not"
                raise located(self._path, None, f"{cause}; name another file, or delete it")
            version = title.removeprefix(_TITLE).decode(errors="replace").strip()
            cause = f"this checkpoint has version {version}, and only 1 and 2 can be read"
            raise located(self._path, None, cause)
        if not (line := self._reader.readline()).endswith(b"\n"):
            cubes = first()
            self._writer.truncate(0)
            self._write(_FIRST_LINE + _to_line({"problem": problem, "goal": goal, "cubes": cubes}))
            self._reader.seek(0, os.SEEK_END)
            return cubes
        try:
            header = _from_line(line)
            stored = header["problem"], header["goal"]
            cubes = [Cube(*cube) for cube in _as_tuples(header["cubes"])]
        except (ValueError, KeyError, TypeError):
            raise self._damaged(2) from None
        if stored[0] != problem:
            cause = "this checkpoint is of a different problem, word list or kind of encoding"
            raise located(self._path, None, f"{cause}; name another file, or delete it")
        if stored[1] != goal:
            begun, asked = (_GOALS.get(each, each) for each in (stored[1], goal))
            raise located(self._path, None, f"this checkpoint is of {begun}, not {asked}")
        return cubes

    def outcomes(self, open_cubes: Container[int]) -> Iterator[tuple[int, Outcome]]:
        for line_number, line in enumerate(self._reader, 3):
            if not line.endswith(b"\n"):
                self._writer.truncate(self._reader.tell() - len(line))
                return
            try:
                record = _from_line(line)
                number = record.pop("cube")
                outcome = Outcome(**{name: _as_tuples(value) for name, value in record.items()})
            except (ValueError, KeyError, TypeError):
                raise self._damaged(line_number) from None
            if number not in open_cubes:
                raise self._damaged(line_number)
            yield number, outcome

    def append(self, number: int, outcome: Outcome) -> None:
        record = {"cube": number, **outcome._asdict()}
        del record["steps"]  # A search that records a proof has no checkpoint.
        self._write(_to_line(record))

    def _write(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._writer.write(data) :]
            if monotonic() > self._synced + _SECONDS_BETWEEN_SYNCS:
                os.fsync(self._writer.fileno())
                self._synced = monotonic()
        except OSError as error:
            raise self._unwritable(error) from None

    def _lock(self) -> None:
        try:
            if sys.platform == "win32":
                import msvcrt

                # A lock there bars readers too, so it is put on a byte that no file reaches.
                self._writer.seek(_FAR_BYTE)
                msvcrt.locking(self._writer.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self._writer, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise located(self._path, None, "another search is using this checkpoint") from None
        except OSError:
            # Some clusters' file systems have no locks. A cube closed twice shows as damage.
            return

    def _damaged(self, line: int) -> InputError:
        advice = "delete the file" if line == 2 else "the lines before this one still resume"
        return located(self._path, line, f"the checkpoint is damaged; {advice}")

    def _unwritable(self, error: OSError) -> InputError:
        return located(self._path, None, f"the checkpoint cannot be written: {error.strerror}")


def problem_in(path: str) -> str | None:
    """Read the fingerprint of a checkpoint's problem, or give None if the file is no checkpoint."""
    if os.path.isfile(path):
        with suppress(OSError, ValueError, KeyError, TypeError), open(path, "rb") as file:
            if file.readline(len(_FIRST_LINE)) == _FIRST_LINE:
                return str(_from_line(file.readline())["problem"])
    return None


def _to_line(record: dict[str, Any]) -> bytes:
    text = json.dumps(record, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _from_line(line: bytes) -> dict[str, Any]:
    checksum, _, text = line.rstrip(b"\n").partition(b" ")
    if int(checksum, 16) != zlib.crc32(text):
        raise ValueError("the checksum differs")
    return dict(json.loads(text))


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
