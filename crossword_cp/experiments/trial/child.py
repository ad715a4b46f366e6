"""The far side of `process`: read a trial, and report its figures as lines of JSON."""

import json
import os
import pickle
import signal
import sys
import threading
from time import sleep

from crossword_cp.experiments.trial.command import Command, Descendants
from crossword_cp.experiments.trial.measure import measure
from crossword_cp.experiments.trial.rival import measure_rival
from crossword_cp.experiments.trial.stopwatch import Stopwatch


def main() -> None:
    reports = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    threading.Thread(target=_follow_parent, args=(os.getppid(),), daemon=True).start()
    trial = pickle.load(sys.stdin.buffer)
    watch = Stopwatch(trial, lambda figures: print(json.dumps(figures), file=reports, flush=True))
    try:
        if isinstance(trial.solver, Command):
            measure_rival(trial, trial.solver, watch)
        else:
            measure(trial, trial.solver, watch)
    except MemoryError:
        watch.tell(status="out-of-memory")
    # Freeing a large model takes time, and a solver's thread may still be running.
    os._exit(0)


def _follow_parent(parent: int) -> None:
    while os.getppid() == parent:
        sleep(0.5)
    Descendants(os.getpid()).signal(signal.SIGKILL)
    os._exit(1)
