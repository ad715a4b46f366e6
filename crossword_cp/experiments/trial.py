"""One run of one encoding on one instance, in a process of its own with hard caps."""

import json
import math
import os
import pickle
import platform
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from crossword_cp import __version__
from crossword_cp.errors import InputError
from crossword_cp.experiments.instances import Instance
from crossword_cp.experiments.results import Key, Result

_BOOT = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    "from crossword_cp.experiments.measure import main; main()"
)
_SECONDS_BETWEEN_LOOKS = 0.05


@dataclass(frozen=True, kw_only=True)
class Trial:
    group: str
    instance: Instance
    goal: str
    encoding: str
    seed: int
    timeout: float
    """In CPU seconds, so that a busy machine does not turn an answer into a time-out."""
    memory: int
    """In megabytes of resident memory."""

    @property
    def key(self) -> Key:
        names = self.group, self.instance.name, self.instance.fingerprint, self.goal, self.encoding
        return Key(*names, self.seed, self.timeout, self.memory)


def run_trial(trial: Trial) -> Result:
    """The function, its argument and its result can all be pickled, and it reads no user's file."""
    if not hasattr(signal, "setitimer"):
        raise InputError("compare needs the CPU timers of Linux or macOS; on Windows, use WSL")
    with TemporaryFile() as request, TemporaryFile() as reports, TemporaryFile() as errors:
        pickle.dump(trial, request)
        request.seek(0)
        limits = {"OPENBLAS_NUM_THREADS": "1", "CROSSWORD_CP_MEMORY": str(trial.memory)}
        with subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, *sys.path],
            stdin=request,
            stdout=reports,
            stderr=errors,
            env=os.environ | limits,
            # Ctrl-C must reach only the caller, or it would be recorded as a crash.
            start_new_session=True,
        ) as process:
            try:
                peak = _watch(process, trial.memory)
            finally:
                process.kill()
        measured, complaint = json.loads(_last_line(reports) or "{}"), _last_line(errors)
    # Rounded up, so that a run that was stopped just past the cap is seen to be past it.
    measured["peak_megabytes"] = math.ceil(10 * max(peak, measured.get("peak_megabytes", 0))) / 10
    if measured["peak_megabytes"] > trial.memory:
        measured["status"] = "out-of-memory"
    elif "status" not in measured and process.returncode == -signal.SIGPROF:
        measured |= {"status": "timeout", "seconds": trial.timeout}
    elif "status" not in measured:
        cause = complaint or f"the process ended with status {process.returncode}"
        measured |= {"status": "error", "error": cause}
    seconds = measured.setdefault("seconds", 0.0)
    if "encode_seconds" in measured:
        measured["solve_seconds"] = round(max(seconds - measured["encode_seconds"], 0.0), 4)
    return Result(
        **trial.key._asdict(),
        **measured,
        cells=trial.instance.cells,
        list_size=trial.instance.list_size,
        environment=environment(),
    )


@cache
def environment() -> dict[str, str]:
    return {
        "crossword-cp": __version__,
        "python": platform.python_version(),
        **{package: version(package) for package in ("ortools", "python-sat")},
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _system_fact("/proc/cpuinfo", "model name") or platform.processor(),
        "cores": str(os.cpu_count()),
        "gigabytes": f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 2**30:.0f}",
    }


def peak_megabytes(process_id: int) -> float | None:
    """Only Linux tells. Its `getrusage` would not do: a child inherits its parent's peak."""
    kilobytes = _system_fact(f"/proc/{process_id}/status", "VmHWM")
    return int(kilobytes.split()[0]) / 1024 if kilobytes else None


def _watch(process: "subprocess.Popen[bytes]", memory: int) -> float:
    """Wait until the process ends or outgrows the memory, and give the peak that was seen."""
    peak = 0.0
    while process.poll() is None and peak <= memory:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_BETWEEN_LOOKS)
            break
        peak = peak_megabytes(process.pid) or peak
    return peak


def _system_fact(path: str, name: str) -> str | None:
    with suppress(OSError):
        for line in Path(path).read_text(errors="replace").splitlines():
            if line.startswith(name):
                return line.partition(":")[2].strip()
    return None


def _last_line(file: IO[Any]) -> str:
    """The last whole one, since the writer may have been killed."""
    file.seek(0)
    lines = [line for line in file if line.endswith(b"\n") and line.strip()]
    return str(lines[-1].decode(errors="replace").strip()) if lines else ""
