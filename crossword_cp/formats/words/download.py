"""Download a word list or its licence, whole or not at all."""

import codecs
import os
import re
import ssl

import httpx
from truststore import SSLContext

from crossword_cp import __version__
from crossword_cp.errors import InputError, located, note
from crossword_cp.formats.files import GZIP_MAGIC, MEGABYTE, decode, naming, read_bytes
from crossword_cp.formats.words.read import MAX_LIST_BYTES, list_as_text

_SILENT_SECONDS = 30
_LONGEST_MESSAGE = 20  # lines
_BY_HAND = "if it is the list, save it with a browser, and give the file"


def download_list(url: str, charset: str | None, replaces: str) -> str:
    """Fetch the text of a list, which is to be saved at the path `replaces`."""
    data, response = _download(url, MAX_LIST_BYTES)
    text = list_as_text((url, data), charset or _stated_charset(response), note)
    # Without a length, the server marks the end by hanging up, as a broken connection does too.
    has_length = "Content-Length" in response.headers or "Transfer-Encoding" in response.headers
    if not (has_length or data.startswith(GZIP_MAGIC)) and _looks_cut_off(text, replaces):
        cause = "the server did not give its length, and it seems to be cut off"
        raise located(url, None, f"{cause}; {_BY_HAND}")
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if _looks_like_message(text, media_type):
        cause = f"this seems to be a message, not a word list: {text.strip()[:60]!r}"
        raise located(url, None, f"{cause}; {_BY_HAND}")
    return text


def download_licence(url: str) -> str:
    data, response = _download(url, MEGABYTE)
    return decode(data, url, charset=_stated_charset(response))


def _download(url: str, limit: int) -> tuple[bytes, httpx.Response]:
    """Fetch a file of at most `limit` bytes. Any reply but a whole `200 OK` is an error."""
    with naming(url):
        try:
            with _client() as client, client.stream("GET", url) as response:
                return _receive(response, limit), response
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise InputError(f"the download failed: {error}") from None


def _client() -> httpx.Client:
    visited: list[httpx.URL] = []

    def refuse_downgrade(request: httpx.Request) -> None:
        if visited and visited[-1].scheme == "https" and request.url.scheme != "https":
            raise InputError(f"it redirects from HTTPS to {request.url}, which is not secure")
        visited.append(request.url)

    return httpx.Client(
        headers={"User-Agent": f"crossword-cp/{__version__}", "Accept-Encoding": "identity"},
        # The system's certificates include any that a school or a firm has added.
        verify=SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        timeout=_SILENT_SECONDS,
        follow_redirects=True,
        event_hooks={"request": [refuse_downgrade]},
    )


def _receive(response: httpx.Response, limit: int) -> bytes:
    if response.status_code != httpx.codes.OK:
        raise InputError(f"the server answered {response.status_code} {response.reason_phrase}")
    promised = int(response.headers.get("Content-Length", 0))
    data = bytearray()
    try:
        # The bytes stay packed if they came so: `unpack` notices a cut-off gzip, and httpx doesn't.
        for chunk in response.iter_raw():
            data += chunk
            if max(promised, len(data)) > limit:
                raise InputError(f"past the limit of {limit // MEGABYTE} MB for such a file")
    except httpx.RemoteProtocolError:
        of_all = f" of {promised:,}" if promised else ""
        raise InputError(f"the download was cut off at {len(data):,}{of_all} bytes") from None
    return bytes(data)


def _stated_charset(response: httpx.Response) -> str | None:
    """Some servers state one that does not exist, such as `binary`; that counts as none."""
    try:
        return codecs.lookup(response.charset_encoding or "").name
    except LookupError:
        return None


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
