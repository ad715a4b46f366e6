"""Run a trial in a child process, hold it to its caps, and turn its figures into a result."""

import math
import os
import signal
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import psutil

from crossword_cp.errors import InputError
from crossword_cp.experiments.instances import Instance
from crossword_cp.experiments.results import Key, Result
from crossword_cp.experiments.trial.command import Command, Descendants
from crossword_cp.experiments.trial.machine import environment, own_peak_megabytes
from crossword_cp.solvers.child import ChildCrashed, Item, send
from crossword_cp.solvers.isolation import Child, call_by_name
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.statistics import cpu_seconds

_PERFORM = "crossword_cp.experiments.trial.child:perform"
_SHORTEST_ALARM = 1e-6  # seconds; the system takes anything less to mean no alarm


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One run of one solver on one instance, with its caps."""

    group: str
    instance: Instance
    goal: str
    encoding: str
    """As the results name it."""
    solver: str | Command
    """What runs: an encoding, with the whole path of a plug-in, or an outside command."""
    source: str | None = None
    seed: int
    repeat: int = 0
    timeout: float
    """In CPU seconds, so that a busy machine does not turn an answer into a time-out."""
    memory: int
    """In megabytes of resident memory."""

    @property
    def key(self) -> Key:
        names = self.group, self.instance.name, self.instance.fingerprint, self.goal, self.encoding
        return Key(*names, self.seed, self.timeout, self.memory, self.repeat)


def run_trial(trial: Trial, stop: Event | None = None) -> Result:
    """Run the trial in a new process. Another thread can set `stop` to interrupt it.

    This function, a trial and its result can all be pickled, so it can run on a cluster.
    """
    if not hasattr(signal, "setitimer"):
        raise InputError("compare needs the CPU timers of Linux or macOS; on Windows, use WSL")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        measured = _measured(trial, scratch, stop or Event())
    # Rounded up, so that a run that was stopped just past the cap is seen to be past it.
    measured["peak_megabytes"] = math.ceil(10 * measured["peak_megabytes"]) / 10
    if measured["status"] == "timeout":
        measured["seconds"] = trial.timeout
    seconds = measured.setdefault("seconds", 0.0)
    if "encode_seconds" in measured:
        measured["solve_seconds"] = round(max(seconds - measured["encode_seconds"], 0.0), 4)
    return Result(
        **trial.key._asdict(),
        **measured,
        cells=trial.instance.cells,
        list_size=trial.instance.list_size,
        expected=trial.instance.expected,
        source=trial.source,
        environment=environment(),
    )


def _measured(trial: Trial, scratch: str, stop: Event) -> dict[str, Any]:
    """Give the last figures that the trial's process sent, with its status and its peak memory."""
    variables = {"CROSSWORD_CP_MEMORY": str(trial.memory), "TMPDIR": scratch}
    # In a session of its own it gets no Ctrl-C, which would be recorded as a crash.
    child = Child(variables, new_session=True)
    figures: dict[str, Any] = {}
    failure: dict[str, str] = {}
    peak = 0.0

    def watch() -> None:
        nonlocal peak
        if stop.is_set():
            raise KeyboardInterrupt
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(child.process.pid).memory_info().rss / 2**20)
        if peak > trial.memory:
            raise MemoryError

    try:
        for report in child.call(call_by_name, (_PERFORM, (trial,)), Run(watch=watch)):
            figures = report
            watch()
    except (MemoryError, InputError, ChildCrashed) as error:
        failure = _failure(error, child.process.poll())
    finally:
        if child.process.poll() is None:
            Descendants(child.process.pid).signal(signal.SIGKILL)
        child.kill()
    peak = max(peak, figures.get("peak_megabytes", 0))
    if peak > trial.memory:
        figures["status"] = "out-of-memory"
    elif "status" not in figures:
        figures |= failure
    return figures | {"peak_megabytes": peak}


def _failure(error: Exception, exit_status: int | None) -> dict[str, str]:
    """Give the status of a trial that ended without reporting one."""
    if exit_status == -signal.SIGPROF:
        return {"status": "timeout"}
    if exit_status == -signal.SIGKILL:
        # Other processes may have filled the machine. An error is run again next time.
        return {"status": "error", "error": "the process was killed within its memory cap"}
    if isinstance(error, MemoryError):
        return {"status": "out-of-memory"}
    return {"status": "error", "error": str(error).rpartition("\n")[2]}


class Stopwatch:
    """The CPU clock and its cap, inside a trial's process. Each report replaces the one before."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._figures: dict[str, Any] = {}
        self._zero = 0.0

    @property
    def seconds(self) -> float:
        return round(cpu_seconds() - self._zero, 4)

    def start(self, used: str) -> None:
        self._zero = cpu_seconds()
        self.tell(used=used, startup_seconds=round(self._zero, 4))
        self.resume(0.0)

    def pause(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)

    def resume(self, seconds: float) -> None:
        """Restart the clock from this reading, with an alarm at the cap."""
        self._zero = cpu_seconds() - seconds
        # Left unhandled, this signal ends the process even inside a solver that never returns.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, max(self._trial.timeout - seconds, _SHORTEST_ALARM))

    def tell(self, peak_megabytes: float = 0.0, **figures: Any) -> None:
        """Send the figures so far to the parent. Only the last report has a status."""
        peak = max(own_peak_megabytes(), peak_megabytes, self._figures.get("peak_megabytes", 0))
        self._figures |= {"seconds": self.seconds, "peak_megabytes": peak, **figures}
        send(Item(self._figures))
        if peak > self._trial.memory:
            os._exit(0)
