"""A pool of Dask workers, and a cluster of them on this machine."""

import logging
import pickle
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing, contextmanager, suppress
from operator import getitem
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory
from threading import Thread
from time import monotonic
from typing import IO, Any

from crossword_cp import __version__
from crossword_cp.errors import InputError
from crossword_cp.parallel.pool import Cancelled, Pool
from crossword_cp.solvers.cores import LOCAL
from crossword_cp.solvers.processes import ChildProcess
from crossword_cp.solvers.run import REPORT_INTERVAL, Run

SECONDS_TO_CONNECT = 10.0
_MOST_SECONDS_BETWEEN_ROLL_CALLS = 1.0
_SECONDS_TO_ANSWER = 0.5
_WAITING = "waiting for the cluster's workers"

_LOOPBACK = "127.0.0.1"
# Dask serves its health checks at the dashboard's address even when there is no dashboard.
_PRIVATE = {"host": _LOOPBACK, "dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"}
_SETTINGS = {
    # Dask's nanny would set this, which makes the C library give freed memory back to the system.
    "MALLOC_TRIM_THRESHOLD_": "65536",
    # On one machine, Dask's watching of itself would take its time from the search.
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__SCHEDULER__WORK_STEALING": "False",
}
_NO_ADDRESS = "-"


class Cluster(Pool):
    """Runs tasks on Dask, which runs one again if its worker dies, and gives its result once.

    What the tasks share is a task too, not scattered data: the scheduler keeps its recipe, so it
    outlives any worker, and reaches those that join late.
    """

    callers_share = 0

    def __init__(self, shared: object, run: Run) -> None:
        super().__init__()
        assert run.cluster
        self._run, self._name = run, run.cluster
        self._threads: dict[str, int] = {}
        self._loaded: dict[str, Any] = {}
        self._running: dict[Any, str] = {}
        self._local: LocalCluster | None = None
        run.tick(_WAITING)
        with ExitStack() as stack:
            if self._name == LOCAL:
                self._local = stack.enter_context(closing(LocalCluster(run.jobs)))
            import distributed

            _silence_dask(stack)
            address = self._local.open(run.tick) if self._local else self._name
            patience = SECONDS_TO_CONNECT if self._local else min(SECONDS_TO_CONNECT, run.remaining)
            try:
                self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                    address, timeout=max(patience, 0.1), set_as_default=False
                )
            except (OSError, ValueError) as error:
                run.tick()
                raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
            stack.callback(self._leave)
            self._pickled = self._submit(bytes, pickle.dumps(shared))
            self._stack = stack.pop_all()
        self._joined = self._next_roll_call = monotonic()

    @property
    def width(self) -> int:
        if monotonic() >= self._next_roll_call:
            self._require_alive()
            with suppress(OSError):
                self._threads = self._client.nthreads(callback_timeout=_SECONDS_TO_ANSWER)
            # Workers mostly join at the start.
            pause = min((monotonic() - self._joined) / 10, _MOST_SECONDS_BETWEEN_ROLL_CALLS)
            self._next_roll_call = monotonic() + pause
            if not self._threads or self._run.progress.note == _WAITING:
                self._run.progress.note = "" if self._threads else _WAITING
        return sum(self._threads.values())

    def submit(self, function: Callable[..., Any], *arguments: object) -> None:
        worker = self._idlest()
        self.fetch(self._start(worker, function, arguments), worker)

    def submit_keeping(
        self, kept: int, function: Callable[..., Any], *arguments: object, inputs: list[Any]
    ) -> list[Any]:
        """Submit a task that gives a list: its result, and then `kept` values that stay behind.

        This returns handles on those. A task gets the values of `inputs` after its arguments.
        """
        worker = self._idlest()
        values = self._start(worker, function, arguments, inputs)
        with self._submitting():
            places = range(1 + kept)
            handles = list(self._client.map(getitem, [values] * len(places), places, pure=False))
        self.fetch(handles[0], worker)
        return handles[1:]

    def store(self, value: bytes) -> Any:
        """Give a handle on a value that is sent to a worker. It is lost if that worker dies."""
        try:
            return self._client.scatter(value, direct=False, hash=False)
        except OSError:
            raise self._lost("a worker could not be given its share") from None

    def fetch(self, future: Any, worker: str = "") -> None:
        """Let a handle's value come in among the `results`. Until then, `worker` is busy."""
        self._running[future] = worker
        self.busy += 1
        future.add_done_callback(
            lambda done: Thread(target=self._collect, args=(done,), daemon=True).start()
        )

    def _idlest(self) -> str:
        # Left to itself, Dask would queue every task on the first worker to hold what they share.
        tasks = Counter(self._running.copy().values())
        return max(self._threads, key=lambda each: self._threads[each] - tasks[each])

    def _start(
        self, worker: str, function: Callable[..., Any], arguments: object, *inputs: list[Any]
    ) -> Any:
        there = {"workers": [worker], "allow_other_workers": True}
        if worker not in self._loaded:
            self._loaded[worker] = self._submit(_load, __version__, self._pickled, **there)
        # As bytes, or Dask would search the arguments for tasks of its own.
        call = pickle.dumps((function, arguments))
        return self._submit(_perform, self._loaded[worker], call, *inputs, **there)

    def results(self, wait: float = 0.0) -> list[Any]:
        self._require_alive()
        return super().results(wait)

    def close(self) -> None:
        self._stack.close()

    def _submit(self, function: Callable[..., Any], *arguments: object, **where: object) -> Any:
        with self._submitting():
            return self._client.submit(function, *arguments, pure=False, **where)

    @contextmanager
    def _submitting(self) -> Iterator[None]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            try:
                yield
            except Exception:
                self._require_alive()
                raise

    def _collect(self, future: Any) -> None:
        """Queue a task's result. This has its own thread, since a dead worker's is slow to come."""
        from distributed import KilledWorker

        ended: tuple[Any, BaseException | None]
        try:
            ended = future.result(), None
        except KilledWorker:
            ended = None, self._lost("one task has killed worker after worker, perhaps for memory")
        except (CancelledError, OSError):
            ended = None, self._lost("its scheduler has gone, or has dropped the search")
        except ImportError as error:
            ended = None, self._lost(f"a worker lacks a package: {error}")
        except BaseException as error:
            ended = None, error
        self._running.pop(future, None)
        self._ended.put(ended)

    def _require_alive(self) -> None:
        if self._client.status != "running":
            raise self._lost("its scheduler has gone")
        if self._local and not self._local.has_workers():
            raise self._lost("all of its workers have died")

    def _lost(self, cause: str) -> ConnectionError:
        message = f"the work is unfinished, because the cluster ({self._name}) failed: {cause}"
        if self._run.checkpoint:
            message += f"; the same command resumes from {self._run.checkpoint}"
        return ConnectionError(message)

    def _leave(self) -> None:
        """Close the client, upon which the scheduler cancels its tasks."""
        with suppress(OSError, CancelledError):
            self._client.close(timeout=_SECONDS_TO_ANSWER)


def _silence_dask(stack: ExitStack) -> None:
    """Stop Dask from logging every lost connection. Those that matter are raised anyway."""
    for logger in map(logging.getLogger, ("distributed", "distributed.client")):
        stack.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.CRITICAL + 1)


def _load(version: str, pickled: bytes) -> "_Opaque":
    if version != __version__:
        raise InputError(f"a worker has crossword-cp {__version__}, and this is {version}")
    return _Opaque(pickle.loads(pickled))


class _Opaque:
    """Keeps Dask from measuring, spilling or looking into what the tasks share."""

    def __init__(self, value: object) -> None:
        self.value = value


def _perform(shared: _Opaque, call: bytes, *inputs: object) -> Any:
    from distributed import get_worker

    worker = get_worker()
    function, arguments = pickle.loads(call)
    task = worker.state.tasks.get(worker.get_current_task())

    def stop_if_cancelled() -> None:
        # Dask only marks a task that nobody waits for, and cannot stop it.
        if task is not None and task.state == "cancelled":
            raise Cancelled

    return function(shared.value, *arguments, *inputs, Run(watch=stop_if_cancelled))


class LocalCluster:
    """A scheduler and its workers, with every port on loopback and no dashboard.

    They start at once, to import Dask while the caller does. Dask's own local cluster would run
    the caller's main module again in each worker, and takes seconds to stop.
    """

    def __init__(self, workers: int) -> None:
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
