"""Pools that run tasks on this machine.

A task is `function(shared, *arguments, run)`. It calls `run.tick()` often, so it can be stopped.
"""

import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from crossword_cp.solvers.run import Run


class Cancelled(Exception):
    """Raised through a task whose result is no longer wanted."""


class Pool(ABC):
    """Runs tasks in the background, and collects their results."""

    callers_share = 1
    """How much of the `width` the caller takes up, if it goes on searching beside the tasks."""

    def __init__(self) -> None:
        self.busy = 0
        self._ended: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()

    @property
    @abstractmethod
    def width(self) -> int:
        """How many tasks can run at once just now."""

    @property
    def has_spare_job(self) -> bool:
        """Whether another task can run beside the caller's own search."""
        return self.busy < self.width - self.callers_share

    @abstractmethod
    def submit(self, function: Callable[..., Any], *arguments: object) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Cancel the tasks that are running."""

    def results(self, wait: float = 0.0) -> list[Any]:
        """Give the results of the tasks that have ended, waiting up to `wait` seconds for one."""
        results: list[Any] = []
        with suppress(Empty):
            while True:
                result, error = self._ended.get(timeout=0 if results else wait)
                self.busy -= 1
                if error:
                    raise error
                results.append(result)
        return results


class Threads(Pool):
    """Runs tasks in threads, which suits compiled code and solvers that are in children anyway."""

    def __init__(self, shared: object, width: int) -> None:
        super().__init__()
        self._shared, self._width = shared, width
        self._threads: list[threading.Thread] = []
        self._is_closed = False

    @property
    def width(self) -> int:
        return self._width

    def submit(self, function: Callable[..., Any], *arguments: object) -> None:
        def task() -> None:
            try:
                result = function(self._shared, *arguments, Run(watch=self._watch))
                self._ended.put((result, None))
            except BaseException as error:
                self._ended.put((None, error))

        thread = threading.Thread(target=task, daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        try:
            thread.start()
        except RuntimeError as error:
            raise MemoryError from error
        self.busy += 1

    def close(self) -> None:
        self._is_closed = True
        if sys.is_finalizing():
            return
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join()
        if isolation := sys.modules.get("crossword_cp.solvers.isolation"):
            isolation.dismiss_spare_children()

    def _watch(self) -> None:
        if self._is_closed:
            raise Cancelled


class Children(Threads):
    """Runs tasks in child processes, which suits Python code: threads would have to take turns."""

    def submit(self, function: Callable[..., Any], *arguments: object) -> None:
        super().submit(_in_a_child, function, arguments)


def _in_a_child(shared: object, function: object, arguments: tuple[object, ...], run: Run) -> Any:
    from crossword_cp.solvers.isolation import isolated

    (result,) = isolated(_once, (function, (shared, *arguments)), run)
    return result


def _once(function: Callable[..., Any], arguments: tuple[object, ...], run: Run) -> Iterator[Any]:
    yield function(*arguments, run)
