"""Download a file, whole or not at all."""

import ssl
from http.client import HTTPException, IncompleteRead
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from truststore import SSLContext

from crossword_cp import __version__
from crossword_cp.errors import InputError, located
from crossword_cp.formats.files import MEGABYTE, read_within

_SILENT_SECONDS = 30


def download(url: str, limit: int) -> bytes:
    # The system's certificates, which Python's own store lacks on macOS.
    context = SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        request = Request(url, headers={"User-Agent": f"crossword-cp/{__version__}"})
        with urlopen(request, timeout=_SILENT_SECONDS, context=context) as response:
            promised = getattr(response, "length", None)
            is_measured = promised is not None or getattr(response, "chunked", False)
            if promised and promised > limit:
                raise located(
                    url, None, f"past the limit of {limit // MEGABYTE} MB for such a file"
                )
            data = read_within(response.read, url, limit)
    except InputError:
        raise
    except IncompleteRead:
        raise located(url, None, "the download was cut off") from None
    except HTTPError as error:
        error.close()
        raise located(url, None, f"the server answered {error.code} {error.reason}") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise located(url, None, f"the download failed: {cause}") from None
    if promised and len(data) < promised:
        raise located(url, None, f"the download was cut off at {len(data):,} of {promised:,} bytes")
    if not (is_measured or data.endswith((b"\n", b"\r")) or data.startswith(b"\x1f\x8b")):
        cause = (
            "it ends in mid-line, so it may be cut off; save it with a browser, and give the file"
        )
        raise located(url, None, cause)
    return data
