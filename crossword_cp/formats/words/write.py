"""Save, delete and edit the user's word lists, one change at a time."""

import codecs
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from crossword_cp.errors import InputError, located
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.files import GZIP_MAGIC, as_text, naming, read_bytes
from crossword_cp.formats.words.read import MAX_LIST_BYTES, add_words, charset_of
from crossword_cp.lexicon import named
from crossword_cp.puzzle.letters import Spelling, written_out

_LOCK_NAME = ".crossword-cp.lock"
_LOCK_PATIENCE = 120  # seconds
_OTHER_SEPARATOR = r"[^#;,\t]*[,\t][^;]*$"


def list_line(word: str, score: float) -> str:
    """Write an entry as a line of a list, such as `CAT;50`."""
    return f"{written_out(word)};{score:.15g}"


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Keep other processes and threads from changing this list until the block ends.

    Saving replaces the list's file, so the lock is on another, which the lists of a folder share.
    """
    from filelock import FileLock, Timeout

    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise located(path, None, "cannot be written: there is no such folder")
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(os.path.join(folder, _LOCK_NAME), _LOCK_PATIENCE))
        except Timeout:
            raise located(path, None, "another command is still changing a list here") from None
        except OSError as error:
            raise located(path, None, f"cannot be written: {error.strerror or error}") from None
        yield


def make_folder() -> None:
    try:
        os.makedirs(named.folder(), exist_ok=True)
    except OSError as error:
        cause = f"cannot be made: {error.strerror}; CROSSWORD_CP_DATA names another folder"
        raise located(named.folder(), None, cause) from None


def save(path: str, text: str, licence: str) -> None:
    """Write a named list in UTF-8, with its licence beside it if it has one."""
    if licence:
        write_whole(_licence_path(path), licence.encode())
    write_whole(path, text.encode())
    if not licence:
        _licence_path(path).unlink(missing_ok=True)


def delete(path: str) -> None:
    """Delete a named list and its licence."""
    Path(path).unlink(missing_ok=True)
    _licence_path(path).unlink(missing_ok=True)


def _licence_path(path: str) -> Path:
    return Path(path).with_suffix(".licence.txt")


class OwnList:
    """A plain list being edited. The lines that are not changed stay exactly as they were.

    Hold `locked` from making one until its last change, or another's edit may be lost.
    """

    def __init__(self, path: str, spelling: Spelling, charset: str | None = None) -> None:
        self._path, self._spelling = path, spelling
        data = read_bytes(path, MAX_LIST_BYTES) if os.path.exists(path) else b""
        if data.startswith(GZIP_MAGIC) or path.endswith(".gz"):
            raise self._not_plain()
        with naming(path):
            text, codec = as_text(data, charset_of(path, charset))
        self._codec = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else codec
        ending = re.search("\r\n|\r|\n", text)
        self._ending = ending[0] if ending else "\n"
        self._lines = re.split("\r\n|\r|\n", text.removeprefix("\ufeff"))
        if not self._lines[-1]:
            self._lines.pop()
        # We could read a WORD;SCORE line added to a CSV table, but the program that made it cannot.
        table_rows = sum(bool(re.match(_OTHER_SEPARATOR, line)) for line in self._lines)
        if 2 * table_rows > len(self._lines):
            raise self._not_plain()
        self.scores = self._parse()

    def set(self, changes: Mapping[str, float]) -> None:
        """Give each word, as it was typed, its score, and save the list."""
        wanted = {self._spelling(typed): score for typed, score in changes.items()}
        self._lines = [self._rescored(line, wanted) for line in self._lines]
        as_typed = self._spelling._replace(keep_accents=True, spaced=True)
        phrases = {self._spelling(typed): " ".join(as_typed(typed).split()) for typed in changes}
        for entry, phrase in phrases.items():
            if entry not in self.scores:
                self._lines.append(list_line(phrase, wanted[entry]))
        # A file that only looks plain, such as a table, would now read otherwise than intended.
        expected = self.scores | {entry: float(f"{score:.15g}") for entry, score in wanted.items()}
        if self._parse() != expected:
            raise self._not_plain()
        try:
            data = self._ending.join([*self._lines, ""]).encode(self._codec)
        except UnicodeEncodeError as error:
            cause = f"its character set, {self._codec}, has no {error.object[error.start]}"
            raise located(self._path, None, f"{cause}; save it as UTF-8") from None
        write_whole(self._path, data)
        self.scores = expected

    def _rescored(self, line: str, wanted: Mapping[str, float]) -> str:
        """Give the line its word's new score, if it has one, and keep its clue and comment."""
        fields, *comment = line.partition(" # ")
        word, *rest = fields.split(";")
        entry = self._spelling(word)
        if word.lstrip().startswith("#") or entry not in wanted:
            return line
        return ";".join([word, f"{wanted[entry]:.15g}", *rest[1:]]) + "".join(comment)

    def _parse(self) -> dict[str, float]:
        scores: dict[str, float] = {}
        if any(line.strip()[:1] not in ("", "#") for line in self._lines):
            data = "\n".join(self._lines).encode()
            add_words((self._path, data), self._spelling, None, scores, lambda _: None)
        return scores

    def _not_plain(self) -> InputError:
        advice = "`crossword-cp words merge` writes a copy that is"
        return located(self._path, None, f"only plain WORD;SCORE text can be edited; {advice}")
