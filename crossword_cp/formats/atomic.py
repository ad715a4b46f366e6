"""Write a file so that it is either whole or untouched."""

import os
import stat
from contextlib import suppress

from crossword_cp.errors import InputError, located
from crossword_cp.formats.files import Source


def write_whole(path: Source, data: bytes) -> None:
    file = AtomicFile(path)
    try:
        file.write(data)
        file.commit()
    finally:
        file.discard()


class AtomicFile:
    """A draft that replaces a file at `commit`. Open it early, so a bad path wastes no work."""

    def __init__(self, path: Source) -> None:
        self._name = os.fspath(path)
        self._target = os.path.realpath(path)
        self._draft: str | None = None
        try:
            mode = os.stat(path).st_mode if os.path.exists(path) else None
            # A device or a pipe cannot be replaced, and has nothing in it to lose.
            if mode is None or stat.S_ISREG(mode):
                if mode is not None and not os.access(path, os.W_OK):
                    raise PermissionError("Permission denied")
                folder = os.path.dirname(self._target)
                self._draft = os.path.join(folder, f".crossword-cp-{os.urandom(6).hex()}.tmp")
            self._file = open(self._draft or path, "wb")  # noqa: SIM115
            if self._draft and mode is not None:
                os.chmod(self._draft, stat.S_IMODE(mode))
        except OSError as error:
            raise self._refusal(error) from None

    def write(self, data: bytes) -> None:
        try:
            self._file.write(data)
        except OSError as error:
            raise self._refusal(error) from None

    def commit(self) -> None:
        try:
            self._file.flush()
            if self._draft:
                os.fsync(self._file.fileno())
                self._file.close()
                os.replace(self._draft, self._target)
        except OSError as error:
            raise self._refusal(error) from None
        finally:
            self.discard()

    def discard(self) -> None:
        with suppress(OSError):
            self._file.close()
        if self._draft:
            with suppress(OSError):
                os.remove(self._draft)

    def _refusal(self, error: OSError) -> InputError:
        return located(self._name, None, f"cannot be written: {error.strerror or error}")
