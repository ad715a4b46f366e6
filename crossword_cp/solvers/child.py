"""The child's side of `isolation`, and the messages that pass between the two sides.

The parent sends a `Request`. The child answers with any number of `Item`, `Progress`,
`NewStatistics` and `EffortSpent` messages, then one `Ended`, and waits for the next request.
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


class NewStatistics(NamedTuple):
    figures: dict[str, float]


class EffortSpent(NamedTuple):
    effort: float


class Ended(NamedTuple):
    """The call is over. If it failed, `error` is what the parent is to raise."""

    error: Exception | None = None


Message = Item | Progress | NewStatistics | EffortSpent | Ended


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
            _Answer(request).give()
        except BaseException as error:
            send(Ended(_for_the_parent(error)))


def send(message: Message) -> None:
    """Send a message to the parent. A function that cannot yield may send its own `Item`s."""
    _to_parent.write(pickle.dumps(message))
    _to_parent.flush()


class _Answer:
    """The work on one request. The parent's run is kept in step with the child's."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._run = Run(**request.limits, on_progress=self._send_progress)
        self._statistics_sent: dict[str, float] = {}

    def give(self) -> None:
        try:
            for item in self._request.function(*self._request.arguments, self._run):
                self._send_costs()
                send(Item(item))
        finally:
            self._send_costs()
        send(Ended())

    def _send_progress(self, progress: Progress) -> None:
        self._send_statistics()
        send(progress)

    def _send_costs(self) -> None:
        self._send_statistics()
        # The limit on effort is for a first item. After that the child works ahead, unmetered.
        if self._run.effort_limit < math.inf:
            send(EffortSpent(self._run.meter.spent))
            self._run.lift_effort()

    def _send_statistics(self) -> None:
        if self._run.progress.statistics != self._statistics_sent:
            self._statistics_sent = dict(self._run.progress.statistics)
            send(NewStatistics(self._statistics_sent))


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
    return isinstance(error, _RAISED_FOR_LACK_OF_ROOM) and not _has_room()


def _has_room() -> bool:
    """Whether more address space can be reserved. None of it is touched, so this costs nothing."""
    with suppress(OSError, MemoryError), mmap.mmap(-1, _ROOM, access=mmap.ACCESS_COPY):
        return True
    return False
