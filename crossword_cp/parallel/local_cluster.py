"""A Dask cluster on this machine, with every port on loopback and no dashboard.

Dask's own would run the caller's main module again in each worker, and takes seconds to stop.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

_LOOPBACK = "127.0.0.1"
# Dask serves its health checks at the dashboard's address even when there is no dashboard.
_PRIVATE = {"host": _LOOPBACK, "dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"}
# On one machine, Dask's watching of itself would take its time from the search.
_SETTINGS = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__SCHEDULER__WORK_STEALING": "False",
    "OPENBLAS_NUM_THREADS": "1",
}
_BOOT = f"import sys; sys.path[:] = sys.argv[2:]; import {__name__} as it; it.serve(sys.argv[1])"


class LocalCluster:
    """The processes start at once, so that they import Dask while the caller does."""

    def __init__(self, workers: int) -> None:
        from tempfile import TemporaryDirectory

        self._scratch = TemporaryDirectory(prefix="crossword-cp-", ignore_cleanup_errors=True)
        self._processes: list[subprocess.Popen[str]] = []
        try:
            for role in ["scheduler", *["worker"] * workers]:
                self._processes.append(self._start(role))
        except BaseException:
            self.close()
            raise

    def open(self) -> str:
        """Tell the workers the scheduler's address, and give it."""
        scheduler, *workers = self._processes
        assert scheduler.stdout
        if not (address := scheduler.stdout.readline().strip()):
            raise ConnectionError("the local Dask scheduler did not start")
        for worker in workers:
            with suppress(BrokenPipeError):
                print(address, file=worker.stdin, flush=True)
        return address

    def has_workers(self) -> bool:
        return any(worker.poll() is None for worker in self._processes[1:])

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            with suppress(OSError), process:
                process.wait()
        self._scratch.cleanup()

    def _start(self, role: str) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, role, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if role == "scheduler" else subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | _SETTINGS | {"DASK_TEMPORARY_DIRECTORY": self._scratch.name},
            text=True,
        )


def serve(role: str) -> None:
    """The far side: be a scheduler or a worker until the parent, which handles Ctrl-C, ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    import asyncio

    import distributed

    dask: Any = distributed

    address = sys.stdin.readline().strip() if role == "worker" else None
    threading.Thread(target=_follow_parent, daemon=True).start()

    async def node() -> None:
        if address is None:
            server = await dask.Scheduler(port=0, **_PRIVATE)
            print(server.address, flush=True)
        else:
            server = await dask.Worker(address, nthreads=1, memory_limit=0, **_PRIVATE)
        await server.finished()

    if address != "":
        asyncio.run(node())


def _follow_parent() -> None:
    """The input closes however the parent ends."""
    sys.stdin.read()
    os._exit(0)
