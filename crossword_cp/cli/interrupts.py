"""Ctrl-C, and the signals that are taken for it, so that a command keeps what it has found."""

import math
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

# `kill`, `timeout` and SLURM send SIGTERM, a closed terminal SIGHUP, and Ctrl-Break SIGBREAK.
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
# `timeout` signals the command and then its group. The echo must not cut the tidying short.
_SECONDS_OF_ECHO = 0.5


class _Handler:
    is_held = is_waiting = False
    latest = -math.inf

    def __call__(self, *_: object) -> None:
        if monotonic() < self.latest + _SECONDS_OF_ECHO:
            return
        self.latest = monotonic()
        if self.is_waiting or not self.is_held:
            raise KeyboardInterrupt
        self.is_waiting = True


_handler = _Handler()


@contextmanager
def interruptible() -> Iterator[None]:
    """Each of the signals raises `KeyboardInterrupt`, but for a hang-up under `nohup`."""
    _handler.latest = -math.inf
    is_main = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, _handler)
        for name, number in signal.Signals.__members__.items()
        if is_main and name in _SIGNALS
        if name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class Uninterrupted:
    """Puts off one interrupt while a solution is written, so that none is cut or miscounted."""

    def __enter__(self) -> None:
        _handler.is_held, _handler.is_waiting = True, False

    def __exit__(self, error: object, *_: object) -> None:
        _handler.is_held = False
        if _handler.is_waiting and not error:
            raise KeyboardInterrupt
