"""Start Python processes that leave interrupts to their parent, and never outlive it.

A child cannot watch for its parent's end from Python, since a SAT solver holds the interpreter's
lock for minutes on end. So the operating system ends it: through a job object on Windows, and
elsewhere through the signal that a pipe sends when its other end closes.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import Any

_BOOT = (
    f"import sys; sys.path[:] = sys.argv[3:]; from {__name__} import _begin; _begin(*sys.argv[1:3])"
)


class ChildProcess(subprocess.Popen[bytes]):
    """A Python process that runs `module.serve(stream)`, where `stream` is fed by `stdin`."""

    def __init__(self, module: str, environment: Mapping[str, str], **streams: Any) -> None:
        start = partial(
            super().__init__,
            stdin=subprocess.PIPE,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1", **environment},
            **streams,
        )
        command = [sys.executable, "-P", "-c", _BOOT, module]
        if sys.platform == "win32":
            # With a console of its own, it gets neither Ctrl-C nor Ctrl-Break.
            start([*command, "-", *sys.path], creationflags=subprocess.CREATE_NO_WINDOW)
            _join_job(self._handle)  # type: ignore[attr-defined]
        else:
            theirs, ours = os.pipe()
            self._lifeline = open(ours, "wb", buffering=0)  # noqa: SIM115
            with open(theirs, "rb", buffering=0):
                start([*command, str(theirs), *sys.path], pass_fds=[theirs])

    def end(self) -> None:
        self.kill()
        self.wait()
        if sys.platform != "win32":
            self._lifeline.close()


def _begin(module: str, lifeline: str) -> None:
    """In the child: shut out interrupts, tie this process to its parent's life, and serve."""
    if sys.platform != "win32":
        # These reach a whole process group. To ignore them is not enough: the solvers set handlers.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
        _end_on_closing(int(lifeline))
    # On Windows, loading NumPy waits for ever on a standard input that another thread is reading.
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    import_module(module).serve(requests)


if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    class _ExtendedLimits(ctypes.Structure):
        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", ctypes.c_uint32),
            ("working_set", ctypes.c_size_t * 2),
            ("active_processes", ctypes.c_uint32),
            ("affinity", ctypes.c_size_t),
            ("priorities", ctypes.c_uint32 * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    _EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 9, 0x2000
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = HANDLE

    @cache
    def _job() -> HANDLE:
        """Make the job that kills its members when this process, which holds it, ends."""
        job = HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = _ExtendedLimits(flags=_KILL_ON_JOB_CLOSE)
        _kernel.SetInformationJobObject(
            job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        return job

    def _join_job(process: int) -> None:
        _kernel.AssignProcessToJobObject(_job(), HANDLE(process))

else:

    def _end_on_closing(pipe: int) -> None:
        import fcntl

        signal.signal(signal.SIGIO, signal.SIG_DFL)
        if sys.platform != "linux":
            import ctypes

            # Only on Linux does the signal end a process by default.
            library = ctypes.CDLL(None)
            library.signal(signal.SIGIO.value, library._exit)
        fcntl.fcntl(pipe, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        with suppress(BlockingIOError):
            os.read(pipe, 1)
            # Nothing is ever written, so it had closed already.
            os._exit(0)
