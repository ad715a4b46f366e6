"""Run a generator in a child process that can be killed at any moment.

CP-SAT overruns its time limit while it loads a model, CaDiCaL cannot be interrupted, both take
over Ctrl-C, and both abort the process when memory runs out. In a child none of that reaches the
caller. A child that finishes is kept for the next call, which saves importing its solver again.
"""

import atexit
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import islice
from pkgutil import resolve_name
from queue import Empty, Queue
from subprocess import PIPE
from typing import IO, Any, cast

from crossword_cp.solvers.cores import usable_cores
from crossword_cp.solvers.processes import ChildProcess
from crossword_cp.solvers.run import REPORT_INTERVAL, OutOfEffort, Run

_SIGNS_OF_NO_MEMORY = ("alloc", "memory", "failed to map", "can't start new thread", "resource")
_MESSAGES_AHEAD = 64


class _Child:
    def __init__(self) -> None:
        self.owner = os.getpid()
        self.process = ChildProcess(
            "crossword_cp.solvers.child", {"MALLOC_ARENA_MAX": "2"}, stdout=PIPE, stderr=PIPE
        )
        self.requests, self.replies, self.errors = cast(
            tuple[IO[bytes], ...], (self.process.stdin, self.process.stdout, self.process.stderr)
        )
        self.messages: Queue[tuple[str, Any]] = Queue(_MESSAGES_AHEAD)
        self.listener = threading.Thread(target=self._listen, daemon=True)
        _alive.add(self)
        try:
            self.listener.start()
        except RuntimeError as error:
            self.kill()
            raise MemoryError from error

    def _listen(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError, MemoryError):
            while True:
                self.messages.put(pickle.load(self.replies))
        self.messages.put(("died", None))

    def send(self, request: object) -> None:
        # If the child is dead, the listener says so.
        with suppress(OSError):
            pickle.dump(request, self.requests)
            self.requests.flush()

    def cause_of_death(self) -> Exception:
        said = self.errors.read().decode(errors="replace").strip()
        code = self.process.wait()
        if code == -getattr(signal, "SIGKILL", 9) or _means_no_memory(said):
            return MemoryError()
        return RuntimeError(f"the solver process ended with status {code}: {said[-2000:]}")

    def kill(self) -> None:
        _alive.discard(self)
        if self.owner != os.getpid():
            return
        self.process.end()
        while self.listener.is_alive() and not sys.is_finalizing():
            with suppress(Empty):
                self.messages.get(timeout=0.001)
        for pipe in (self.requests, self.replies, self.errors):
            with suppress(OSError):
                pipe.close()


_alive: set[_Child] = set()
_idle: list[_Child] = []


class _OwnChildren(threading.local):
    idle: list[_Child] | None = None
    """Those that no other thread may take, inside `started_child`."""


_own = _OwnChildren()


@atexit.register
def _kill_children() -> None:
    for child in list(_alive):
        child.kill()


def dismiss_spare_children() -> None:
    """Each job of a search keeps a child between its tasks; one is enough to keep after that."""
    with suppress(IndexError):
        while len(_idle) > 1:
            _idle.pop().kill()


def _means_no_memory(text: str) -> bool:
    return any(sign in text[-400:].lower() for sign in _SIGNS_OF_NO_MEMORY)


def _take_child() -> _Child:
    with suppress(IndexError):
        while True:
            child = (_own.idle or _idle).pop()
            if child.owner == os.getpid() and child.process.poll() is None:
                return child
            child.kill()
    return _Child()


def _put_back(child: _Child) -> None:
    if _own.idle is not None:
        _own.idle.append(child)
    elif len(_idle) < usable_cores():
        _idle.append(child)
    else:
        child.kill()


@contextmanager
def started_child(module: str, run: Run) -> Iterator[None]:
    """Wait until a child has imported the module, and keep that child for this thread's calls."""
    kept: list[_Child] = []
    _own.idle = kept
    try:
        list(isolated(_import, (module,), run))
        yield
    finally:
        _own.idle = None
        for child in kept:
            _put_back(child)


def _import(module: str, run: Run) -> Iterable[None]:
    import_module(module)
    return ()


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
    """Yield what `function(*arguments, run)` yields in a child, which works ahead of the caller."""
    run.tick()
    child = _Child() if afresh else _take_child()
    finished = False
    try:
        told = ("seed", "jobs", "wanted", "settings", "parameters")
        settings = {name: getattr(run, name) for name in told} | {"effort": run.effort_left}
        child.send((function, arguments, settings))
        received = 0
        while not finished:
            try:
                kind, value = child.messages.get(timeout=min(REPORT_INTERVAL, run.remaining))
            except Empty:
                run.tick()
                continue
            if kind == "item":
                received += 1
                if received == run.wanted:
                    # The caller will not ask again. If the end follows, the child is worth keeping.
                    with suppress(Empty):
                        while (last := child.messages.get(timeout=REPORT_INTERVAL))[
                            0
                        ] == "statistics":
                            run.progress.statistics.update(last[1])
                        finished = last[0] == "end"
                    yield value
                    return
                yield value
            elif kind == "progress":
                run.progress.count = max(run.progress.count, value.count)
                run.tick(value.note)
            elif kind == "statistics":
                run.progress.statistics.update(value)
            elif kind == "effort":
                run.meter.spent += value
            elif kind == "end":
                finished = True
            else:
                # A spent budget is routine, and leaves the child fit for the next call.
                finished = isinstance(value, OutOfEffort)
                raise child.cause_of_death() if kind == "died" else value
    finally:
        if finished:
            _put_back(child)
        else:
            child.kill()
