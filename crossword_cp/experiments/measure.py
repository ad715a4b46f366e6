"""The far side of `trial`: solve in this process, and report figures as lines of JSON."""

import json
import os
import pickle
import resource
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import blake2b
from importlib import import_module
from itertools import islice
from time import sleep
from typing import Any

from crossword_cp.experiments.trial import Trial, peak_megabytes
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.statistics import cpu_seconds, start_encoding

_REPORTED = ("variables", "clauses", "tuples", "conflicts", "encode_seconds")
_DIGEST_BYTES = 16
_SHORTEST_ALARM = 1e-6  # seconds; the system takes anything less to mean no alarm


def main() -> None:
    reports = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    threading.Thread(target=_follow_parent, args=(os.getppid(),), daemon=True).start()

    def report(figures: dict[str, Any]) -> None:
        print(json.dumps(figures), file=reports, flush=True)

    measure(pickle.load(sys.stdin.buffer), report)
    # Freeing a large model takes time, and a solver's thread may still be running.
    os._exit(0)


def measure(trial: Trial, report: Callable[[dict[str, Any]], None]) -> None:
    """Each report replaces the one before. Only the last has a status."""
    problem, counting = trial.instance.problem, trial.goal == "count"
    run = Run(seed=trial.seed, wanted=1 if trial.goal == "first" else None)
    solver = (
        Filler(problem, trial.encoding, run)
        if isinstance(problem, FillProblem)
        else LayoutFinder(problem, trial.encoding, run, needs_all=counting)
    )
    encoding = solver.encoding = replace(solver.encoding, isolated=False)
    import_module(encoding.module)
    started = cpu_seconds()

    def tell(**outcome: Any) -> None:
        peak = _own_peak()
        report(
            {
                **{n: round(run.statistics[n], 4) for n in _REPORTED if n in run.statistics},
                "used": "+".join([encoding.name.partition("+")[0], *encoding.settings.values()]),
                "count": run.count,
                "seconds": round(cpu_seconds() - started, 4),
                "startup_seconds": round(started, 4),
                "peak_megabytes": peak,
                **outcome,
            }
        )
        if peak > trial.memory:
            os._exit(0)

    tell()
    run.on_progress = lambda progress: tell()
    start_encoding(run)
    # Left unhandled, this signal ends the process even inside a solver that never returns.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, max(trial.timeout, _SHORTEST_ALARM))
    try:
        digest = None
        if counting:
            run.count = encoding.count(
                solver.tables if isinstance(solver, Filler) else problem, run
            )
        else:
            digest = _listed(solver.fills() if isinstance(solver, Filler) else solver.grids(), run)
    except MemoryError:
        tell(status="out-of-memory")
    else:
        tell(status="solved" if run.count else "impossible", digest=digest)


def _listed(checked: Iterator[Grid], run: Run) -> str | None:
    """Count the solutions. If all are wanted, give a digest that does not depend on their order."""
    total = 0
    for grid in islice(checked, run.wanted):
        total += int.from_bytes(blake2b(str(grid).encode(), digest_size=_DIGEST_BYTES).digest())
        run.count += 1
        run.tick()
    return None if run.wanted else f"{total % 256**_DIGEST_BYTES:x}"


def _own_peak() -> float:
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return peak_megabytes(os.getpid()) or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def _follow_parent(parent: int) -> None:
    while os.getppid() == parent:
        sleep(0.5)
    os._exit(1)
