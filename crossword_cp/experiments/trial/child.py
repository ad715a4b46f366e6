"""What a trial's process runs. `process` starts it, and collects the figures that it sends."""

import os
import signal
from collections.abc import Iterable

from crossword_cp.experiments.trial.command import Command, Descendants
from crossword_cp.experiments.trial.measure import measure
from crossword_cp.experiments.trial.process import Trial
from crossword_cp.experiments.trial.rival import measure_rival
from crossword_cp.experiments.trial.stopwatch import Stopwatch
from crossword_cp.solvers.child import Item, send
from crossword_cp.solvers.run import Run


def perform(trial: Trial, run: Run) -> Iterable[None]:
    """Measure the trial. Figures are sent as they come, since a cap may end it at any moment."""
    # An outside solver would inherit the blocked signals, and is stopped with one of them.
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    watch = Stopwatch(trial, lambda figures: send(Item(figures)))
    try:
        if isinstance(trial.solver, Command):
            # This signal says that the parent has died: see `solvers.processes`.
            signal.signal(signal.SIGIO, _end_with_descendants)
            measure_rival(trial, trial.solver, watch)
        else:
            measure(trial, trial.solver, watch)
    except MemoryError:
        watch.tell(status="out-of-memory")
    return ()


def _end_with_descendants(*_: object) -> None:
    Descendants(os.getpid()).signal(signal.SIGKILL)
    os._exit(1)
