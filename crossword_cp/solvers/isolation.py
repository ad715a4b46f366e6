"""Run a generator in a child process that can be killed at any moment.

CP-SAT overruns its time limit while it loads a model, CaDiCaL cannot be interrupted, both take
over Ctrl-C, and both abort the process when memory runs out. In a child none of that reaches the
caller. A child that finishes is kept for the next call, which saves importing its solver again.

`processes` starts the process, and `child` is what runs in it.
"""

import atexit
import os
import pickle
import re
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import islice
from pkgutil import resolve_name
from queue import Empty, Queue
from subprocess import PIPE
from typing import IO, Any, cast

from crossword_cp.solvers.child import ChildCrashed, Costs, Ended, Item, Message, Request
from crossword_cp.solvers.cores import usable_cores
from crossword_cp.solvers.processes import ChildProcess
from crossword_cp.solvers.run import REPORT_INTERVAL, OutOfEffort, Progress, Run

_MESSAGES_AHEAD = 64
_BYTES_OF_STDERR_KEPT = 2000
_SECONDS_FOR_LAST_WORDS = 1.0
# Without this, the C library reserves 64 MB of address space for each of a solver's threads.
_FEW_HEAPS = {"MALLOC_ARENA_MAX": "2"}
# Native code that is refused memory ends the process with no Python exception. These are the last
# words of the C++ runtime (with the uncaught exception's type), of the loader and of OpenBLAS.
_NATIVE_LACK_OF_MEMORY = re.compile(
    r"^(terminate called|libc\+\+abi: terminating).*(bad_alloc|OutOfMemoryException)"
    r"|^terminate called .*system_error'\n +what\(\): +Resource temporarily unavailable"
    r"|^cannot allocate memory for thread-local data"
    r"|^OpenBLAS error: Memory allocation",
    re.MULTILINE,
)


def in_child(name: str, *arguments: object, run: Run) -> Generator[Any]:
    """Yield up to `run.wanted` of the items that `function(*arguments, run)` yields in a child.

    The function is named as `module:function`, so that only the child imports it and its solver.
    """
    return isolated(call_by_name, (name, arguments), run)


def call_by_name(name: str, arguments: tuple[object, ...], run: Run) -> Iterator[Any]:
    return islice(resolve_name(name)(*arguments, run), run.wanted)


def isolated(
    function: Callable[..., Iterable[Any]],
    arguments: tuple[object, ...],
    run: Run,
    afresh: bool = False,
) -> Generator[Any]:
    """Yield what `function(*arguments, run)` yields in a child, which works ahead of the caller.

    With `afresh`, the child is one that has served no other call.
    """
    run.tick()
    child = Child(_FEW_HEAPS) if afresh else _take_child()
    try:
        yield from child.call(function, arguments, run)
    finally:
        _put_back(child)


class Child:
    """The parent's handle on one child process, which serves one call at a time."""

    def __init__(self, environment: Mapping[str, str], new_session: bool = False) -> None:
        self.process = ChildProcess(
            "crossword_cp.solvers.child",
            environment,
            stdout=PIPE,
            stderr=PIPE,
            start_new_session=new_session,
        )
        self._parent = os.getpid()
        self._is_between_calls = True
        self._requests = cast(IO[bytes], self.process.stdin)
        self._messages: Queue[Message | None] = Queue(_MESSAGES_AHEAD)
        """None is put last, when the child has died."""
        self._last_words = b""
        self._message_reader = threading.Thread(target=self._read_messages, daemon=True)
        self._stderr_reader = threading.Thread(target=self._read_stderr, daemon=True)
        _alive.add(self)
        try:
            self._message_reader.start()
            self._stderr_reader.start()
        except RuntimeError as error:
            self.kill()
            raise MemoryError from error

    @property
    def is_ready(self) -> bool:
        """Whether it can take a call. A forked process must leave its parent's children alone."""
        is_ours = self._parent == os.getpid()
        return self._is_between_calls and is_ours and self.process.poll() is None

    def call(
        self, function: Callable[..., Iterable[Any]], arguments: tuple[object, ...], run: Run
    ) -> Generator[Any]:
        """Yield the function's items. The clock stays here, so the child gets no time-out."""
        shared = ("seed", "jobs", "wanted", "settings", "parameters")
        limits = {name: getattr(run, name) for name in shared} | {"effort": run.effort_left}
        self._is_between_calls = False
        # If the child is dead, the next message says so.
        with suppress(OSError):
            pickle.dump(Request(function, arguments, limits), self._requests)
            self._requests.flush()
        received = 0
        while received != run.wanted and (item := self._next_item(run)):
            received += 1
            if received == run.wanted:
                self._await_end(run)
            yield item.value

    def kill(self) -> None:
        _alive.discard(self)
        if self._parent != os.getpid():
            return
        self.process.end()
        # The reader may be waiting for room in the queue.
        while self._message_reader.is_alive() and not sys.is_finalizing():
            with suppress(Empty):
                self._messages.get(timeout=0.001)
        with suppress(OSError):
            self._requests.close()

    def _next_item(self, run: Run) -> Item | None:
        """Wait for an item, and meanwhile update the run. None means that there are no more."""
        while True:
            try:
                message = self._messages.get(timeout=min(REPORT_INTERVAL, run.remaining))
            except Empty:
                run.tick()
                continue
            match message:
                case Item():
                    return message
                case Progress(count=count, note=note):
                    run.progress.count = max(run.progress.count, count)
                    run.tick(note)
                case Costs(statistics, effort):
                    run.progress.statistics.update(statistics)
                    run.meter.spent += effort
                case Ended(error):
                    # To run out of effort is routine, and leaves the child fit for another call.
                    self._is_between_calls = error is None or isinstance(error, OutOfEffort)
                    if error:
                        raise error
                    return None
                case None:
                    raise self._cause_of_death()

    def _await_end(self, run: Run) -> None:
        """Give the call a moment to end after the last item wanted, so the child can be kept."""
        with suppress(Empty):
            message = self._messages.get(timeout=REPORT_INTERVAL)
            while isinstance(message, Costs):
                run.progress.statistics.update(message.statistics)
                message = self._messages.get(timeout=REPORT_INTERVAL)
            self._is_between_calls = isinstance(message, Ended) and message.error is None

    def _read_messages(self) -> None:
        with cast(IO[bytes], self.process.stdout) as stream:
            try:
                while True:
                    self._messages.put(pickle.load(stream))
            except (EOFError, OSError, pickle.UnpicklingError):
                self._messages.put(None)
            except Exception as error:
                self._messages.put(Ended(error))

    def _read_stderr(self) -> None:
        """Keep the end of it. Unread, the pipe would fill up and stop the child."""
        with cast(IO[bytes], self.process.stderr) as stream:
            while chunk := os.read(stream.fileno(), 1 << 16):
                self._last_words = (self._last_words + chunk)[-_BYTES_OF_STDERR_KEPT:]

    def _cause_of_death(self) -> Exception:
        status = self.process.wait()
        # A program that the child started may hold the pipe open.
        self._stderr_reader.join(_SECONDS_FOR_LAST_WORDS)
        said = self._last_words.decode(errors="replace").strip()
        # SIGKILL is how the kernel ends a process when the machine or the container is full.
        was_killed = sys.platform != "win32" and status == -signal.SIGKILL
        if was_killed or _NATIVE_LACK_OF_MEMORY.search(said):
            return MemoryError()
        return ChildCrashed(f"the solver process ended with status {status}\n{said}".strip())


class _Reserved(threading.local):
    children: list[Child] | None = None
    """Inside `started_child`, the idle children that no other thread may take."""


_alive: set[Child] = set()
_idle: list[Child] = []
_reserved = _Reserved()


def _take_child() -> Child:
    while True:
        try:
            child = (_reserved.children or _idle).pop()
        except IndexError:
            return Child(_FEW_HEAPS)
        if child.is_ready:
            return child
        child.kill()


def _put_back(child: Child) -> None:
    """Keep the child for another call if it can serve one, and otherwise kill it."""
    if child.is_ready and _reserved.children is not None:
        _reserved.children.append(child)
    elif child.is_ready and len(_idle) < usable_cores():
        _idle.append(child)
    else:
        child.kill()


@contextmanager
def started_child(module: str, run: Run) -> Iterator[None]:
    """Wait until a child has imported the module, and keep that child for this thread's calls."""
    kept: list[Child] = []
    _reserved.children = kept
    try:
        list(isolated(_import, (module,), run))
        yield
    finally:
        _reserved.children = None
        for child in kept:
            _put_back(child)


def _import(module: str, run: Run) -> Iterable[None]:
    import_module(module)
    return ()


def dismiss_spare_children() -> None:
    """Kill all idle children but one. A search with many jobs leaves one behind for each."""
    with suppress(IndexError):
        while len(_idle) > 1:
            _idle.pop().kill()


@atexit.register
def _kill_children() -> None:
    for child in list(_alive):
        child.kill()
