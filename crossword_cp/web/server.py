"""Listen on a socket, and serve the page until Ctrl-C."""

import errno
import os
import secrets
import socket
from ipaddress import ip_address

import uvicorn

from crossword_cp import InputError, memory_budget
from crossword_cp.web.app import build
from crossword_cp.web.guard import MEGABYTE

_MOST_CONNECTIONS = 100
_SECONDS_TO_CLOSE = 3


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; choose another with --port") from None
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None


def token_for(listener: socket.socket) -> str | None:
    """Make a new token, unless only this machine can reach the listener."""
    is_loopback = ip_address(listener.getsockname()[0]).is_loopback
    return None if is_loopback else secrets.token_urlsafe(16)


def link(listener: socket.socket, host: str, token: str | None) -> str:
    """Return the address of the page, with its token."""
    bound, port = listener.getsockname()[:2]
    name = "localhost" if ip_address(bound).is_unspecified else host
    page = f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
    return f"{page}?token={token}" if token else page


def serve(listener: socket.socket, host: str, token: str | None, seconds: float, jobs: int) -> None:
    # Each search would otherwise take the whole budget for itself.
    share = memory_budget() // jobs // MEGABYTE
    os.environ.setdefault("CROSSWORD_CP_MEMORY", str(share))
    config = uvicorn.Config(
        build(host, token, seconds, jobs, is_closing=lambda: server.should_exit),
        lifespan="off",
        ws="none",
        log_level="warning",
        proxy_headers=False,
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_graceful_shutdown=_SECONDS_TO_CLOSE,
    )
    server: uvicorn.Server = uvicorn.Server(config)
    server.run([listener])
