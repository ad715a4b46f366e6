"""The checkpoint of a count by rows: a title line, then a ZIP archive of the last finished layer.

The file is only ever replaced whole, so a kill leaves the row before.
"""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from tempfile import mkstemp
from zipfile import BadZipFile, ZipFile

from crossword_cp.errors import located
from crossword_cp.parallel.checkpoint import SNAPSHOT_LINE
from crossword_cp.parallel.cubes import fingerprint_of

_HEADER = "header.json"


def suits_a_snapshot(path: str) -> bool:
    """Whether the file is a snapshot, or has nothing to lose."""
    if not os.path.isfile(path):
        return not os.path.exists(path)
    with suppress(OSError), open(path, "rb") as file:
        return file.read(len(SNAPSHOT_LINE)) in (SNAPSHOT_LINE, b"")
    return False


class Snapshot:
    """A checkpoint file that `suits_a_snapshot`. If it is new, it is written at once."""

    def __init__(self, path: str, identity: Iterable[object]) -> None:
        self._path, self._problem = path, fingerprint_of(identity)
        if not os.path.exists(path) or not os.path.getsize(path):
            self.save(0, Counter(), [])
        with self._opened() as archive:
            self._header = archive.read(_HEADER)
            header = json.loads(self._header)
            problem = header["problem"]
            self.rows: int = header["rows"]
            """How many rows were finished when the file was opened."""
            self.tally = Counter({int(value): count for value, count in header["tally"].items()})
        if problem != self._problem:
            cause = "this checkpoint is of a different problem; name another file, or delete it"
            raise located(path, None, cause)

    def chunks(self) -> Iterator[bytes]:
        with self._opened() as archive:
            if archive.read(_HEADER) != self._header:
                raise located(self._path, None, "another search is using this checkpoint")
            if len(names := archive.namelist()) != json.loads(self._header)["chunks"] + 1:
                raise BadZipFile
            yield from (archive.read(name) for name in names if name != _HEADER)

    def save(self, rows: int, tally: Counter[int], chunks: Iterable[bytes]) -> None:
        target = os.path.realpath(self._path)
        folder, name = os.path.split(target)
        try:
            descriptor, unfinished = mkstemp(".part", f"{name}.", folder)
            try:
                with open(descriptor, "wb") as file:
                    file.write(SNAPSHOT_LINE)
                    with ZipFile(file, "w") as archive:
                        for number, chunk in enumerate(filter(None, chunks)):
                            archive.writestr(str(number), chunk)
                        header = {"problem": self._problem, "rows": rows, "tally": tally}
                        header["chunks"] = len(archive.namelist())
                        archive.writestr(_HEADER, json.dumps(header))
                    file.flush()
                    os.fsync(file.fileno())
                os.replace(unfinished, target)
            finally:
                with suppress(FileNotFoundError):
                    os.remove(unfinished)
        except ConnectionError:
            # The chunks may come from a cluster, whose failure is no fault of the file.
            raise
        except OSError as error:
            cause = f"the checkpoint cannot be written: {error.strerror}"
            raise located(self._path, None, cause) from None

    @contextmanager
    def _opened(self) -> Iterator[ZipFile]:
        try:
            with ZipFile(self._path) as archive:
                yield archive
        except (BadZipFile, KeyError, EOFError, NotImplementedError, json.JSONDecodeError):
            raise located(self._path, None, "the checkpoint is damaged; delete the file") from None
