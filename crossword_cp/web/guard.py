"""Refuse a request unread if it lacks the token, may come from another site, or is too large."""

import re
import secrets
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crossword_cp import player_hashes

MEGABYTE = 1 << 20
# Room for the 32 MB of files that the page allows, in base64.
MAX_REQUEST_BYTES = 48 * MEGABYTE
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EVERY_INTERFACE = ("0.0.0.0", "::")
_RESPONSE_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
    # The Solve tab's frame inherits this policy, and holds the player's one script and style sheet.
    + "".join(f"; {directive} 'self' {source}" for directive, source in player_hashes().items()),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    # An upgrade must not leave the old page talking to the new server.
    "cache-control": "no-cache",
}
_NO_TOKEN = (
    "This link's token is missing or wrong. Open the whole link that crossword-cp serve printed; "
    "it changes each time the server starts."
)


def is_own_host(header: str, listening_on: str) -> bool:
    """Say whether a Host header names this server.

    Another site can point its own name at this machine, and would then have the page's rights.
    """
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
    """Middleware that checks every request, and adds the security headers to every response."""

    def __init__(self, app: ASGIApp, host: str, token: str | None) -> None:
        self._app, self._host, self._token = app, host, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        responder = self._refusal(Request(scope)) or self._app
        await responder(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> PlainTextResponse | None:
        headers = request.headers
        host = headers.get("host", "")
        if not is_own_host(host, self._host):
            return PlainTextResponse("the Host header does not name this server", 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("the Origin header names another site", 403)
        is_for_a_file = request.method in ("GET", "HEAD")
        # The page's scripts and styles are the same for everyone, so they need no token.
        needs_token = not is_for_a_file or request.scope["path"] == "/"
        if self._token and needs_token:
            given = request.query_params.get("token", "")
            if not secrets.compare_digest(given.encode(), self._token.encode()):
                return PlainTextResponse(_NO_TOKEN, 403)
        if is_for_a_file:
            return None
        if "transfer-encoding" in headers or not headers.get("content-length", "").isdecimal():
            return PlainTextResponse("a request must state its Content-Length", 411)
        if int(headers["content-length"]) > MAX_REQUEST_BYTES:
            return PlainTextResponse(
                f"past the limit of {MAX_REQUEST_BYTES // MEGABYTE} MB a request", 413
            )
        # No other site can send this type without the browser asking us first.
        if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return PlainTextResponse("a request must be application/json", 415)
        return None
