"""A Dask cluster on this machine, with every port on loopback and no dashboard.

Dask's own would run the caller's main module again in each worker, and takes seconds to stop.
"""

from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from threading import Thread
from typing import IO, Any

from crossword_cp.solvers.processes import ChildProcess
from crossword_cp.solvers.run import REPORT_INTERVAL

_LOOPBACK = "127.0.0.1"
# Dask serves its health checks at the dashboard's address even when there is no dashboard.
_PRIVATE = {"host": _LOOPBACK, "dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"}
# On one machine, Dask's watching of itself would take its time from the search.
_SETTINGS = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__SCHEDULER__WORK_STEALING": "False",
}
_NO_ADDRESS = "-"


class LocalCluster:
    """A scheduler and its workers. They start at once, to import Dask while the caller does."""

    def __init__(self, workers: int) -> None:
        from tempfile import TemporaryDirectory

        self._scratch = TemporaryDirectory(prefix="crossword-cp-", ignore_cleanup_errors=True)
        self._processes: list[ChildProcess] = []
        try:
            settings = _SETTINGS | {"DASK_TEMPORARY_DIRECTORY": self._scratch.name}
            for output in [PIPE, *[DEVNULL] * workers]:
                process = ChildProcess(__name__, settings, stdout=output, stderr=DEVNULL)
                self._processes.append(process)
            _tell(self._processes[0], _NO_ADDRESS)
        except BaseException:
            self.close()
            raise

    def open(self, tick: Callable[[], None] = lambda: None) -> str:
        """Tell the workers the scheduler's address, and give it."""
        scheduler, *workers = self._processes
        assert scheduler.stdout
        read, lines = scheduler.stdout.readline, list[bytes]()
        # In a thread, so that a scheduler that is slow to start holds up no time-out or Ctrl-C.
        reader = Thread(target=lambda: lines.append(read()), daemon=True)
        reader.start()
        while reader.is_alive():
            reader.join(REPORT_INTERVAL)
            tick()
        if not (address := b"".join(lines).decode().strip()):
            raise ConnectionError("the local Dask scheduler did not start")
        for worker in workers:
            _tell(worker, address)
        return address

    def has_workers(self) -> bool:
        return any(worker.poll() is None for worker in self._processes[1:])

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            with suppress(OSError), process:
                process.end()
        self._scratch.cleanup()


def _tell(process: ChildProcess, address: str) -> None:
    assert process.stdin
    with suppress(OSError):
        process.stdin.write(f"{address}\n".encode())
        process.stdin.flush()


def serve(stream: IO[bytes]) -> None:
    """In the child: be a worker for the scheduler at the address given, or else the scheduler."""
    import asyncio

    import distributed

    dask: Any = distributed

    async def node(address: str) -> None:
        if address == _NO_ADDRESS:
            server = await dask.Scheduler(port=0, **_PRIVATE)
            print(server.address, flush=True)
        else:
            server = await dask.Worker(address, nthreads=1, memory_limit=0, **_PRIVATE)
        await server.finished()

    if address := stream.readline().decode().strip():
        asyncio.run(node(address))
