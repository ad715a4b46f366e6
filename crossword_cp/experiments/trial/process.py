"""Start a trial's process, hold it to its caps, and turn its last report into a result."""

import json
import math
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event
from typing import IO, Any

from crossword_cp.errors import InputError
from crossword_cp.experiments.instances import Instance
from crossword_cp.experiments.results import Key, Result
from crossword_cp.experiments.trial.command import Command, Descendants
from crossword_cp.experiments.trial.machine import environment, peak_megabytes

_BOOT = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    "from crossword_cp.experiments.trial.child import main; main()"
)
_SECONDS_BETWEEN_LOOKS = 0.05


@dataclass(frozen=True, kw_only=True)
class Trial:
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
    """The function, a trial and its result can all be pickled. `stop` is for another thread."""
    if not hasattr(signal, "setitimer"):
        raise InputError("compare needs the CPU timers of Linux or macOS; on Windows, use WSL")
    with (
        TemporaryFile() as request,
        TemporaryFile() as reports,
        TemporaryFile() as errors,
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
    ):
        pickle.dump(trial, request)
        request.seek(0)
        limits = {"OPENBLAS_NUM_THREADS": "1", "CROSSWORD_CP_MEMORY": str(trial.memory)}
        with subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, *sys.path],
            stdin=request,
            stdout=reports,
            stderr=errors,
            env=os.environ | limits | {"TMPDIR": scratch},
            # Ctrl-C must reach only the caller, or it would be recorded as a crash.
            start_new_session=True,
        ) as process:
            try:
                peak = _watch(process, trial.memory, stop or Event())
            finally:
                if process.poll() is None:
                    Descendants(process.pid).signal(signal.SIGKILL)
                process.kill()
        measured, complaint = json.loads(last_line(reports) or "{}"), last_line(errors)
    # Rounded up, so that a run that was stopped just past the cap is seen to be past it.
    measured["peak_megabytes"] = math.ceil(10 * max(peak, measured.get("peak_megabytes", 0))) / 10
    if measured["peak_megabytes"] > trial.memory:
        measured["status"] = "out-of-memory"
    elif "status" not in measured and process.returncode == -signal.SIGPROF:
        measured["status"] = "timeout"
    elif "status" not in measured:
        cause = complaint or f"the process ended with status {process.returncode}"
        measured |= {"status": "error", "error": cause}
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


def last_line(file: IO[Any]) -> str:
    """The last whole one, since the writer may have been killed."""
    file.seek(0)
    lines = [line for line in file if line.endswith(b"\n") and line.strip()]
    return str(lines[-1].decode(errors="replace").strip()) if lines else ""


def _watch(process: "subprocess.Popen[bytes]", memory: int, stop: Event) -> float:
    """Wait until the process ends or outgrows the memory, and give the peak that was seen."""
    peak = 0.0
    while process.poll() is None and peak <= memory:
        if stop.is_set():
            raise KeyboardInterrupt
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_BETWEEN_LOOKS)
            break
        peak = peak_megabytes(process.pid) or peak
    return peak
