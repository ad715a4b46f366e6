"""Listen on a socket, and serve the page until Ctrl-C."""

import errno
import os
import socket
from ipaddress import ip_address

import uvicorn

from crossword_cp.errors import InputError
from crossword_cp.formats.files import MEGABYTE
from crossword_cp.solvers.memory import memory_budget
from crossword_cp.web.app import build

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


def address(listener: socket.socket, host: str) -> str:
    bound, port = listener.getsockname()[:2]
    name = "localhost" if ip_address(bound).is_unspecified else host
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"


def is_private(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def serve(listener: socket.socket, host: str, seconds: float, searches: int) -> None:
    # Each search would otherwise take the whole budget for itself.
    share = memory_budget() // searches // MEGABYTE
    os.environ.setdefault("CROSSWORD_CP_MEMORY", str(share))
    config = uvicorn.Config(
        build(host, seconds, searches, is_closing=lambda: server.should_exit),
        lifespan="off",
        ws="none",
        log_level="warning",
        proxy_headers=False,
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_graceful_shutdown=_SECONDS_TO_CLOSE,
    )
    server: uvicorn.Server = uvicorn.Server(config)
    server.run([listener])
