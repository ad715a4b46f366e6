"""Get bytes and text from a path or from standard input, within a size limit."""

import codecs
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf

from crossword_cp.errors import InputError, Message, Parameter, located, note

Source = str | os.PathLike[str]
"""A path, or `-` for standard input."""

MEGABYTE = 1 << 20
MAX_PUZZLE_BYTES = 32 * MEGABYTE
_MAX_PUZZLE_LINES = 100_000
_UNICODE = ["utf-8", "utf-32", "utf-16"]


class InMemory(os.PathLike[str]):
    """A source whose bytes are at hand, such as an upload; the name is only for messages."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data = name, data

    def __fspath__(self) -> str:
        return self.name


def source_name(source: Source) -> str:
    return "standard input" if source == "-" else os.fspath(source)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Add the file's name to an error that gives only a cause. The error keeps its type."""
    try:
        yield
    except InputError as error:
        error.args = located(name, None, error.args[0]).args
        raise


def read_bytes(source: Source, limit: int = MAX_PUZZLE_BYTES) -> bytes:
    """The file as it is stored."""
    name = source_name(source)
    try:
        if isinstance(source, InMemory):
            return read_within(io.BytesIO(source.data).read, name, limit)
        if source == "-":
            return read_within(sys.stdin.buffer.read, name, limit)
        with open(source, "rb") as file:
            return read_within(file.read, name, limit)
    except OSError as error:
        raise located(name, None, f"cannot be read: {error.strerror or error}") from None


def unpack(data: bytes, name: str, limit: int = MAX_PUZZLE_BYTES) -> bytes:
    """Undo gzip, which is recognised by its content and not by the file's name."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    import gzip

    try:
        return read_within(gzip.GzipFile(fileobj=io.BytesIO(data)).read, name, limit)
    except (OSError, EOFError, zlib.error) as error:
        raise located(name, None, f"the gzip data is damaged: {error}") from None


def decode(
    data: bytes, name: str, warn: Callable[[str], None] = note, charset: str | None = None
) -> str:
    """Text with composed accents and `\\n` ending each line."""
    with naming(name):
        text, found = as_text(data, charset)
    if "\0" in text:
        raise located(name, None, "this is not a text file; save it as UTF-8 text")
    if data.startswith(codecs.BOM_UTF8) and found != "utf-8":
        raise located(name, None, "the UTF-8 text is damaged")
    if found == "cp1252" and not charset:
        said = f"{name}: not UTF-8, so it was read as Windows-1252; name any other with "
        warn(Message(said, Parameter("charset")))
    return tidy(text)


def as_text(data: bytes, charset: str | None = None) -> tuple[str, str]:
    """The text and its character set: Unicode, or else `charset`, by default Windows-1252."""
    other = codec_named(charset or "cp1252")
    # Loading the library takes as long as an easy fill.
    if data.isascii() and not charset:
        return data.decode(), "ascii"
    from charset_normalizer import from_bytes

    # Grids and word lists are not prose, so the library's ranking by plausibility is no guide.
    order = [other] * other.startswith("utf") + [*_UNICODE, other]
    matches = from_bytes(data, cp_isolation=order, threshold=inf, preemptive_behaviour=False)
    fitting = {
        codec_named(each): match for match in matches for each in match.could_be_from_charset
    }
    for codec in order:
        if codec in fitting:
            return str(fitting[codec]), codec
    cause = (
        f"this is not a text file in Unicode or {charset or 'Windows-1252'}; name any other with "
    )
    raise InputError(Message(cause, Parameter("charset")))


def codec_named(charset: str) -> str:
    try:
        "".encode(charset)
        return codecs.lookup(charset).name
    except (LookupError, ValueError):
        cause = f" names a character set, such as cp1251 or latin-2, not {charset!r}"
        raise InputError(Message(Parameter("charset"), cause)) from None


def tidy(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        # Colours, in text that was copied from a terminal.
        text = re.sub(r"\x1b\[[0-9;]{0,20}m", "", text)
    if not text.isascii():
        text = text.replace("\ufeff", "").replace("\u200b", "").replace("\xa0", " ")
        if not unicodedata.is_normalized("NFC", text):
            # Composing takes quadratic time in the length of a run of accents.
            text = re.sub(r"[^\0-\u02ff\w\s]{200,}", _without_accents, text)
            text = unicodedata.normalize("NFC", text)
    return text.removesuffix("\x1a")


def _without_accents(run: re.Match[str]) -> str:
    accents = {ord(each): None for each in set(run[0]) if unicodedata.category(each)[0] == "M"}
    return run[0].translate(accents)


def split_lines(text: str) -> list[str]:
    """The lines of a puzzle file."""
    if text.count("\n") > _MAX_PUZZLE_LINES:
        raise InputError(f"past the limit of {_MAX_PUZZLE_LINES:,} lines for a puzzle")
    return text.split("\n")


def read_within(read: Callable[[int], bytes], name: str, limit: int) -> bytes:
    chunks, size = [], 0
    while chunk := read(8 * MEGABYTE):
        chunks.append(chunk)
        size += len(chunk)
        if size > limit:
            raise located(name, None, f"past the limit of {limit // MEGABYTE} MB for such a file")
    return b"".join(chunks)
