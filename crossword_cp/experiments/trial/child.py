"""What a trial's process runs. `process` starts it, and collects the figures that it sends."""

import os
import signal
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import islice
from typing import Any

from crossword_cp.experiments.results import digest_of
from crossword_cp.experiments.trial.command import Command, Descendants
from crossword_cp.experiments.trial.process import Stopwatch, Trial
from crossword_cp.experiments.trial.rival import measure_rival
from crossword_cp.fill.choices import count_of, is_evidently_impossible
from crossword_cp.fill.optimise.best import best_fills
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.abilities import Lists
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.statistics import start_encoding

_SIZES, _TOTALS = ("variables", "clauses", "tuples"), ("conflicts", "nodes", "encode_seconds")


def perform(trial: Trial, run: Run) -> Iterable[None]:
    """Measure the trial. Figures are sent as they come, since a cap may end it at any moment."""
    # An outside solver would inherit the blocked signals, and is stopped with one of them.
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    watch = Stopwatch(trial)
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


@dataclass(frozen=True, kw_only=True)
class _WholeRun(Run):
    """A run that also keeps the statistics of its side questions, where much work is done."""

    asides: list[dict[str, float]] = field(default_factory=list)

    def aside(self, *limits: Any, **named: Any) -> Run:
        run = super().aside(*limits, **named)
        self.asides.append(run.progress.statistics)
        start_encoding(run)
        return run

    def figures(self) -> dict[str, float]:
        found: dict[str, float] = {}
        for part in (self.progress.statistics, *self.asides):
            found |= {name: part[name] for name in _SIZES if name in part}
            found |= {n: round(found.get(n, 0) + part[n], 4) for n in _TOTALS if n in part}
        return found


def measure(trial: Trial, name: str, watch: Stopwatch) -> None:
    """Run an encoding in this process, against the stopwatch."""
    problem = trial.instance.problem
    wanted = 1 if trial.goal == "first" else None
    run = _WholeRun(seed=trial.seed, wanted=wanted, on_progress=lambda progress: tell())
    solver = (
        Filler(problem, name, run)
        if isinstance(problem, FillProblem)
        else LayoutFinder(problem, name, run, needs_all=trial.goal == "count")
    )
    encoding = solver.encoding = replace(solver.encoding, isolated=False)
    encoding.load(Lists)
    if encoding.exports == "cnf":
        import_module("pysat.solvers")
    findings = solver.recorder.findings

    def tell(**outcome: Any) -> None:
        watch.tell(**run.figures(), count=run.progress.count, bound=findings.bound, **outcome)

    base = (trial.encoding if encoding.plugin else encoding.name).partition("+")[0]
    tuned = [each for each in trial.encoding.split("+") if "=" in each]
    watch.start("+".join([base, *encoding.settings.values(), *tuned]))
    start_encoding(run)
    digest = None
    if isinstance(solver, Filler) and trial.goal == "best":
        trace = []
        for _ in best_fills(solver, False):
            trace.append([watch.seconds, findings.score])
            tell(score=findings.score, trace=trace)
        if not (findings.optimal or solver.recorder.complete):
            # The clock ends this process, so a search that returns unproved has run out of memory.
            raise MemoryError
    elif trial.goal != "count":
        solutions = solver.fills() if isinstance(solver, Filler) else solver.grids()
        digest = digest_of(_counted(solutions, run))
    elif isinstance(solver, Filler):
        run.progress.count = count_of(solver.tables, encoding, solver.side_rules, run)
    else:
        run.progress.count = encoding.count(problem, run)
    if encoding.exports and not encoding.plugin:
        preprocessed = "variables" not in run.figures()
    else:
        preprocessed = isinstance(solver, Filler) and is_evidently_impossible(solver.tables)
    status = "solved" if run.progress.count else "impossible"
    tell(status=status, digest=digest if trial.goal == "all" else None, preprocessed=preprocessed)


def _counted(solutions: Iterator[Grid], run: Run) -> Iterator[Grid]:
    for grid in islice(solutions, run.wanted):
        yield grid
        run.progress.count += 1
        run.tick()
