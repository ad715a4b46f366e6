"""Refuse requests that another site could have made, or that are too large, before reading them."""

import re
from ipaddress import ip_address

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crossword_cp.formats.files import MEGABYTE

# Room for the 32 MB of files that the page allows, in base64.
MAX_REQUEST_BYTES = 48 * MEGABYTE
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EVERY_INTERFACE = ("0.0.0.0", "::")
_RESPONSE_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    # An upgrade must not leave the old page talking to the new server.
    "cache-control": "no-cache",
}


def refusal(status: int, cause: str) -> JSONResponse:
    return JSONResponse({"error": cause}, status)


def is_own_host(header: str, listening_on: str) -> bool:
    """A foreign name that resolves to this machine would give its site the page's rights."""
    found = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", header.lower())
    if not found:
        return False
    name = found[1] or found[2]
    if name in (*_LOOPBACK, listening_on.lower()):
        return True
    try:
        ip_address(name)
    except ValueError:
        return False
    return listening_on in _EVERY_INTERFACE


class Guard:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._host = app, host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        responder = self._objection(scope["method"], Headers(scope=scope)) or self._app
        await responder(scope, receive, send_with_headers)

    def _objection(self, method: str, headers: Headers) -> JSONResponse | None:
        host = headers.get("host", "")
        if not is_own_host(host, self._host):
            return refusal(403, "the Host header does not name this server")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "the Origin header names another site")
        if method in ("GET", "HEAD"):
            return None
        if "transfer-encoding" in headers or not headers.get("content-length", "").isdecimal():
            return refusal(411, "a request must state its Content-Length")
        if int(headers["content-length"]) > MAX_REQUEST_BYTES:
            return refusal(413, f"past the limit of {MAX_REQUEST_BYTES // MEGABYTE} MB a request")
        # No other site can send this type without the browser asking us first.
        if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return refusal(415, "a request must be application/json")
        return None
