"""Download a file, whole or not at all."""

import codecs
import ssl
from typing import NamedTuple

import httpx
from truststore import SSLContext

from crossword_cp import __version__
from crossword_cp.errors import InputError
from crossword_cp.formats.files import GZIP_MAGIC, MEGABYTE, naming

_SILENT_SECONDS = 30


class Download(NamedTuple):
    """A file, and what its server said about it."""

    data: bytes
    charset: str | None
    media_type: str
    is_surely_whole: bool
    """False if the server marked the end only by hanging up, as a broken connection does too."""


def download(url: str, limit: int) -> Download:
    """Fetch a file of at most `limit` bytes. Any reply but a whole `200 OK` is an error."""
    with naming(url):
        try:
            with _client() as client, client.stream("GET", url) as response:
                return _receive(response, limit)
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


def _receive(response: httpx.Response, limit: int) -> Download:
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
    has_length = "Content-Length" in response.headers or "Transfer-Encoding" in response.headers
    return Download(
        bytes(data),
        _stated_charset(response),
        response.headers.get("Content-Type", "").partition(";")[0].strip().lower(),
        is_surely_whole=has_length or data.startswith(GZIP_MAGIC),
    )


def _stated_charset(response: httpx.Response) -> str | None:
    """Some servers state one that does not exist, such as `binary`; that counts as none."""
    try:
        return codecs.lookup(response.charset_encoding or "").name
    except LookupError:
        return None
