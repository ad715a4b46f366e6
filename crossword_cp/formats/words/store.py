"""Put lists into the user's data folder and take them out, one change at a time."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from crossword_cp.errors import located, note
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.files import MEGABYTE, decode, read_bytes, source_name
from crossword_cp.formats.words.read import MAX_LIST_BYTES, list_as_text
from crossword_cp.lexicon import named

_LOCK_NAME = ".crossword-cp.lock"
_LOCK_PATIENCE = 120  # seconds
_LONGEST_MESSAGE = 20  # lines
_BY_HAND = "if it is the list, save it with a browser, and give the file"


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
        _remove(_licence_path(path))


def delete(path: str) -> None:
    """Delete a named list and its licence."""
    _remove(path)
    _remove(_licence_path(path))


def fetch_list(source: str, charset: str | None, replaces: str) -> str:
    """Get the text of a list from a file, a name or a URL. It is to be saved as `replaces`."""
    if not re.match("(?i)https?://", source):
        path = named.locate(source)
        return list_as_text((source_name(path), read_bytes(path, MAX_LIST_BYTES)), charset, note)
    from crossword_cp.formats.words.download import download

    reply = download(source, MAX_LIST_BYTES)
    text = list_as_text((source, reply.data), charset or reply.charset, note)
    if not reply.is_surely_whole and _looks_cut_off(text, replaces):
        cause = "the server did not give its length, and it seems to be cut off"
        raise located(source, None, f"{cause}; {_BY_HAND}")
    if _looks_like_message(text, reply.media_type):
        cause = f"this seems to be a message, not a word list: {text.strip()[:60]!r}"
        raise located(source, None, f"{cause}; {_BY_HAND}")
    return text


def fetch_licence(url: str) -> str:
    from crossword_cp.formats.words.download import download

    reply = download(url, MEGABYTE)
    return decode(reply.data, url, charset=reply.charset)


def _looks_cut_off(text: str, old_path: str) -> bool:
    """Whether the text ends in mid-line, or has fewer lines than the list that it would replace."""
    old = read_bytes(old_path, MAX_LIST_BYTES) if os.path.exists(old_path) else b""
    return not text.endswith("\n") or text.count("\n") < old.count(b"\n")


def _looks_like_message(text: str, media_type: str) -> bool:
    """Whether a reply is a few words of explanation, which some servers send with `200 OK`."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    has_scores = any(re.search(r"[;,\t] ?\d+($|[.;,\t])", line) for line in lines)
    if has_scores or not 0 < len(lines) <= _LONGEST_MESSAGE:
        return False
    is_for_a_browser = media_type.endswith(("html", "json", "xml"))
    phrases = sum(" " in line for line in lines)
    return is_for_a_browser or len(lines) == 1 or 2 * phrases >= len(lines)


def _licence_path(path: str) -> str:
    return os.path.splitext(path)[0] + ".licence.txt"


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(path)
