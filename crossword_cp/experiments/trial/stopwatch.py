"""Inside a trial's process: the CPU clock and its cap, and the figures as they stand."""

import os
import resource
import signal
import sys
from collections.abc import Callable
from typing import Any

from crossword_cp.experiments.trial.machine import peak_megabytes
from crossword_cp.experiments.trial.process import Trial
from crossword_cp.solvers.statistics import cpu_seconds

_SHORTEST_ALARM = 1e-6  # seconds; the system takes anything less to mean no alarm


class Stopwatch:
    """A trial's CPU clock. Each report replaces the one before, and only the last has a status."""

    def __init__(self, trial: Trial, report: Callable[[dict[str, Any]], None]) -> None:
        self._trial, self._report = trial, report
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
        peak = max(_own_peak(), peak_megabytes, self._figures.get("peak_megabytes", 0))
        self._figures |= {"seconds": self.seconds, "peak_megabytes": peak, **figures}
        self._report(self._figures)
        if peak > self._trial.memory:
            os._exit(0)


def _own_peak() -> float:
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return peak_megabytes(os.getpid()) or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
