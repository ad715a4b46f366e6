"""The far side of `isolation`: take requests until their stream closes."""

import math
import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from crossword_cp.errors import InputError
from crossword_cp.solvers.run import OutOfEffort, Run


def serve(stream: IO[bytes]) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_receive, args=(stream, requests), daemon=True).start()

    run = Run()
    reported: dict[str, float] = {}

    def reply(kind: str, value: object = None) -> None:
        if run.progress.statistics != reported:
            reported.clear()
            reported.update(run.progress.statistics)
            replies.write(pickle.dumps(("statistics", reported)))
        if kind != "progress" and run.effort_limit < math.inf:
            # The budget is for a first solution. Past that the child works ahead, unmetered.
            replies.write(pickle.dumps(("effort", run.meter.spent)))
            run.lift_effort()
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


def _receive(stream: IO[bytes], requests: SimpleQueue[Any]) -> None:
    try:
        with suppress(EOFError):
            while True:
                requests.put(pickle.load(stream))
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
