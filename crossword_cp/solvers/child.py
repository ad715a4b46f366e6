"""The far side of `isolation`: take requests from standard input until it closes."""

import math
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from crossword_cp.errors import InputError
from crossword_cp.solvers.run import OutOfEffort, Run


def serve() -> None:
    # Ctrl-C is the parent's to handle. Ignoring it is not enough: the solvers set handlers.
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_follow_parent, args=(requests,), daemon=True).start()

    run = Run()
    reported: dict[str, float] = {}

    def reply(kind: str, value: object = None) -> None:
        if run.statistics != reported:
            reported.clear()
            reported.update(run.statistics)
            replies.write(pickle.dumps(("statistics", reported)))
        if kind != "progress" and run.effort < math.inf:
            # The budget is for a first solution. Past that the child works ahead, unmetered.
            replies.write(pickle.dumps(("effort", run.meter.spent)))
            run.effort = math.inf
        replies.write(pickle.dumps((kind, value)))
        replies.flush()

    while True:
        function, arguments, settings = requests.get()
        run = Run(**settings, on_progress=lambda progress: reply("progress", progress))
        try:
            for item in function(*arguments, run):
                reply("item", item)
        except (MemoryError, InputError, OutOfEffort) as error:
            reply("error", error.with_traceback(None))
        except BaseException:
            _die()
        else:
            reply("end")


def _follow_parent(requests: SimpleQueue[Any]) -> None:
    """The input closes however the parent ends, so no search outlives it."""
    try:
        with suppress(EOFError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
    except BaseException:
        _die()
    os._exit(0)


def _die() -> None:
    """Leave the traceback for the parent to report, without waiting for solver threads."""
    try:
        sys.excepthook(*sys.exc_info())
        sys.stderr.flush()
    finally:
        os._exit(1)
