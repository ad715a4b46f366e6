"""Put lists into the user's data folder, and take them out."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from crossword_cp.errors import InputError, located, note
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.files import MEGABYTE, decode, read_bytes, source_name, unpack
from crossword_cp.formats.words.read import MAX_LIST_BYTES, words_from_bytes
from crossword_cp.lexicon import named

_WEB_PAGE = r"(?i)\s*<(!doctype|html|head|body|\?xml|!--)"


class Installed(NamedTuple):
    path: str
    size: int
    """The number of words."""
    licence: str


def install(
    name: str, source: str | None = None, *, replace: bool = False, charset: str | None = None
) -> Installed:
    """Keep a copy, in UTF-8, of a file, of a URL or else of the published list of this name.

    Nothing is written until all of it has arrived and has been read as a word list.
    """
    path = named.stored_path(name)
    licence_url = None
    if source is None:
        if name.lower() not in named.PUBLISHED:
            known = ", ".join(named.PUBLISHED)
            raise InputError(f"give a file or a URL for {name}; only {known} needs none")
        _, source, licence_url = named.PUBLISHED[name.lower()]
    if os.path.exists(path) and not replace:
        raise InputError(f"there is a list named {name} already, in {path}; add --replace")
    licence = _text_of(licence_url, MEGABYTE, None) if licence_url else ""
    data = _text_of(source, MAX_LIST_BYTES, charset).encode()
    size = len(words_from_bytes([(source_name(source), data)], False))
    make_folder()
    if licence:
        write_whole(_licence_path(path), licence.encode())
    write_whole(path, data)
    if not licence:
        _remove_licence(path)
    if named.is_file(name) and not (os.path.exists(source) and os.path.samefile(name, source)):
        note(f"here, -w {name} means the file of that name, and not this list")
    return Installed(path, size, licence)


def remove(name: str) -> str:
    """Delete the list, and return where it was."""
    path = named.stored_path(name)
    if not os.path.exists(path):
        raise InputError(f"there is no list named {name}")
    os.remove(path)
    _remove_licence(path)
    return path


def make_folder() -> None:
    try:
        os.makedirs(named.folder(), exist_ok=True)
    except OSError as error:
        cause = f"cannot be made: {error.strerror}; CROSSWORD_CP_DATA names another folder"
        raise located(named.folder(), None, cause) from None


def _text_of(source: str, limit: int, charset: str | None) -> str:
    if re.match("(?i)https?://", source):
        from crossword_cp.formats.words.download import download

        data = download(source, limit)
    else:
        data = read_bytes(named.locate(source), limit)
    name = source_name(source)
    text = decode(unpack(data, name, limit), name, charset=charset)
    if re.match(_WEB_PAGE, text):
        raise located(name, None, "this is a web page; use the address of the raw file")
    return text


def _licence_path(path: str) -> str:
    return os.path.splitext(path)[0] + ".licence.txt"


def _remove_licence(path: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(_licence_path(path))
