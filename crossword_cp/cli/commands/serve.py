"""`crossword-cp serve`."""

import math
from typing import Annotated

from crossword_cp.cli.options import option
from crossword_cp.cli.terminal import print_text, say
from crossword_cp.errors import InputError

Port = Annotated[
    int,
    option(
        "--port N",
        "The port; 0 takes any free one. The browser keeps your work apart for each port.",
    ),
]
NoBrowser = Annotated[bool, option("--no-browser", "Print the address, and open nothing.")]
Host = Annotated[
    str, option("--host ADDRESS", "Where to listen. Off loopback, the link has a token.")
]
Timeout = Annotated[float, option("--timeout SECONDS", "The longest that one search may run.")]
Jobs = Annotated[int, option("--jobs N", "Run at most N searches at once.")]
_LAST_PORT = 65535
_PACKAGES_OF_THE_EXTRA = ("fastapi", "starlette", "pydantic", "uvicorn")


def command(
    port: Port = 8642,
    no_browser: NoBrowser = False,
    host: Host = "127.0.0.1",
    timeout: Timeout = 120,
    jobs: Jobs = 3,
) -> None:
    """Open a local page for diagramless layouts and for filling grids.

    Example: crossword-cp serve --port 8000 --no-browser
    """
    if not 0 <= port <= _LAST_PORT:
        raise InputError(f"--port is from 0 to {_LAST_PORT}, not {port}")
    if not 0 < timeout < math.inf:
        raise InputError(f"--timeout must be a positive number of seconds, not {timeout:g}")
    if jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {jobs}")
    if not host:
        raise InputError("--host needs an address, such as 127.0.0.1")
    try:
        from crossword_cp.web import server
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _PACKAGES_OF_THE_EXTRA:
            raise
        raise InputError(
            "serve needs FastAPI and uvicorn: pip install 'crossword-cp[web]'"
        ) from None
    with server.listen(host, port) as listener:
        token = server.token_for(listener)
        address = server.link(listener, host, token)
        print_text(address)
        say("serving the page at that address; Ctrl-C stops it")
        if token:
            say("note: anyone who has that link can use the page and read your named word lists")
        if not no_browser:
            _open_browser(address)
        server.serve(listener, host, token, timeout, jobs)


def _open_browser(address: str) -> None:
    import threading
    import webbrowser

    # Some browsers do not return until they are closed, and their request waits for the server.
    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
