"""The child's side of `isolation`, and the messages that pass between the two sides.

The parent sends a `Request`. The child answers with any number of `Item`, `Progress` and `Costs`
messages, then one `Ended`, and waits for the next request.
"""

import errno
import math
import mmap
import os
import pickle
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import IO, Any, NamedTuple

from crossword_cp.errors import InputError
from crossword_cp.solvers.memory import TooLarge
from crossword_cp.solvers.run import OutOfEffort, Progress, Run

# Python raises these, and not MemoryError, when there is no room to load a library or to start a
# thread. They have other causes too, so they count only if this many bytes cannot be had.
_RAISED_FOR_LACK_OF_ROOM = (ImportError, OSError, RuntimeError, SystemError)
_ROOM = 256 << 20


class Request(NamedTuple):
    """Asks the child to go through `function(*arguments, Run(**limits))`."""

    function: Callable[..., Iterable[Any]]
    arguments: tuple[object, ...]
    limits: dict[str, Any]


class Item(NamedTuple):
    value: Any


class Costs(NamedTuple):
    """The call's statistics so far, and the effort that it has spent and not yet reported."""

    statistics: dict[str, float]
    effort: float = 0.0


class Ended(NamedTuple):
    """The call is over. If it failed, `error` is what the parent is to raise."""

    error: Exception | None = None


Message = Item | Progress | Costs | Ended


class ChildCrashed(RuntimeError):
    """The child met a bug, or died, and not for lack of memory. The text ends with the cause."""


_to_parent: IO[bytes]


def serve(requests: IO[bytes]) -> None:
    """Answer requests until the parent closes their stream."""
    global _to_parent
    # Messages get standard output to themselves, whatever a solver or a plug-in prints.
    _to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    while True:
        try:
            try:
                request = pickle.load(requests)
            except EOFError:
                os._exit(0)
            _answer(request)
        except BaseException as error:
            send(Ended(_for_the_parent(error)))


def send(message: Message) -> None:
    """Send a message to the parent. A function that cannot yield may send its own `Item`s."""
    _to_parent.write(pickle.dumps(message))
    _to_parent.flush()


def _answer(request: Request) -> None:
    """Make one call, and keep the parent's run in step with the child's."""
    last_sent = Costs({})

    def send_costs(effort: float = 0.0) -> None:
        nonlocal last_sent
        if effort or run.progress.statistics != last_sent.statistics:
            last_sent = Costs(dict(run.progress.statistics), effort)
            send(last_sent)

    def send_progress(progress: Progress) -> None:
        send_costs()
        send(progress)

    def settle_up() -> None:
        # The limit on effort is for a first item. After that the child works ahead, unmetered.
        send_costs(run.meter.spent if run.effort_limit < math.inf else 0.0)
        run.lift_effort()

    run = Run(**request.limits, on_progress=send_progress)
    try:
        for item in request.function(*request.arguments, run):
            settle_up()
            send(Item(item))
    finally:
        settle_up()
    send(Ended())


def _for_the_parent(error: BaseException) -> Exception:
    """Turn an exception into one that the parent can unpickle without importing a solver."""
    if isinstance(error, InputError | OutOfEffort | TooLarge):
        return error
    if _is_lack_of_memory(error):
        return MemoryError()
    trace = "".join(traceback.format_exception(error)).strip()
    return ChildCrashed(f"the solver process failed:\n{trace}")


def _is_lack_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    if not isinstance(error, _RAISED_FOR_LACK_OF_ROOM):
        return False
    # None of this address space is touched, so the test costs nothing.
    with suppress(OSError, MemoryError), mmap.mmap(-1, _ROOM, access=mmap.ACCESS_COPY):
        return False
    return True
