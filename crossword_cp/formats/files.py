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

from crossword_cp.errors import InputError, Message, Parameter, located, note

Source = str | os.PathLike[str]
"""A path, or `-` for standard input."""

MEGABYTE = 1 << 20
MAX_PUZZLE_BYTES = 32 * MEGABYTE
_MAX_PUZZLE_LINES = 100_000
GZIP_MAGIC = b"\x1f\x8b"
PUZ_MAGIC = b"ACROSS&DOWN\0"
PICTURE_OPENING = rb"\A(?s:\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|BM.{4}\0{4})"
_USUAL_CHARSETS = ["utf_8", "utf_16", "utf_32", "cp1252"]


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
        error.message = located(name, None, error.message).message
        error.args = (error.message,)
        raise


def read_bytes(source: Source, limit: int = MAX_PUZZLE_BYTES) -> bytes:
    """Read the file as it is stored, without unpacking it."""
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
    if not data.startswith(GZIP_MAGIC):
        return data
    import gzip

    try:
        return read_within(gzip.GzipFile(fileobj=io.BytesIO(data)).read, name, limit)
    except (OSError, EOFError, zlib.error) as error:
        raise located(name, None, f"the gzip data is damaged: {error}") from None


def decode(
    data: bytes, name: str, warn: Callable[[str], None] = note, charset: str | None = None
) -> str:
    """Turn a file's bytes into text, with composed accents and `\\n` ending each line."""
    with naming(name):
        text, codec = as_text(data, charset)
    if "\0" in text:
        raise located(name, None, "this is not a text file; save it as UTF-8 text")
    if codec == "cp1252" and not charset:
        said = f"{name}: not UTF-8, so it was read as Windows-1252; name any other with "
        warn(Message(said, Parameter("charset")))
    return tidy(text)


def as_text(data: bytes, charset: str | None = None) -> tuple[str, str]:
    """Return the text and its codec: Unicode, or else `charset`, or else Windows-1252."""
    if charset and not _is_unicode(data):
        return _in_charset(data, charset), _codec_named(charset)
    # ASCII reads alike in UTF-8 and Windows-1252, so the slow import is spared.
    if data.isascii():
        return data.decode(), "utf-8"
    from charset_normalizer import from_bytes

    # The library prefers what looks like prose, which grids and lists do not. Given a sample of
    # one character, it goes by whether the whole file is valid.
    match = from_bytes(
        data,
        cp_isolation=_USUAL_CHARSETS,
        threshold=10,
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    if match is None or match.encoding == "cp1252":
        # Reading UTF-8 as Windows-1252, because of one stray byte, would garble every accent.
        accents, stray_bytes = _utf8_counts(data)
        if accents >= stray_bytes or data.startswith(codecs.BOM_UTF8):
            _in_charset(data, "UTF-8")  # This raises the error that names the line.
    if match is None:
        cause = "this is not a text file in Unicode or Windows-1252; name any other with "
        raise InputError(cause, Parameter("charset"))
    return str(match), _codec_named(match.encoding)


def _is_unicode(data: bytes) -> bool:
    """One `charset` serves all of a command's files, and must not garble those in Unicode."""
    accents, stray_bytes = _utf8_counts(data)
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return is_utf16 or bool(accents and not stray_bytes)


def _in_charset(data: bytes, charset: str) -> str:
    codec = _codec_named(charset)
    try:
        return data.decode(codec)
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        place = f"the byte 0x{error.object[error.start]:02X} on line {line}"
        cause = f"{place} is not text in {charset}; correct it, or name another with "
        raise InputError(cause, Parameter("charset")) from None


def _utf8_counts(data: bytes) -> tuple[int, int]:
    """Count the characters beyond ASCII that are valid UTF-8, and the bytes that are not."""
    valid = data.decode("utf-8", "ignore")
    return len(valid) - len(valid.encode("ascii", "ignore")), len(data) - len(valid.encode())


def _codec_named(charset: str) -> str:
    """Return Python's name for a character set, or raise an error if it knows none."""
    try:
        "".encode(charset)
        return codecs.lookup(charset).name
    except (LookupError, ValueError):
        cause = f" names a character set, such as cp1251 or latin-2, not {charset!r}"
        raise InputError(Parameter("charset"), cause) from None


def tidy(text: str) -> str:
    """Unify line endings and accents, and remove characters that cannot be seen."""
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
    """Split a puzzle file into lines, unless it has too many."""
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
