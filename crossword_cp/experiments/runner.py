"""Make the runs that have no stored result: in turn, side by side, or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event

from crossword_cp.errors import Parameter, note
from crossword_cp.experiments.results import Key, Result, append_result, read_results
from crossword_cp.experiments.trial.machine import environment
from crossword_cp.experiments.trial.process import Trial, run_trial
from crossword_cp.solvers.run import REPORT_INTERVAL, Run

Map = Callable[[Callable[..., Result], Sequence[Trial]], Iterable[Result]]
"""Like the built-in `map`, but free to give the results in any order."""


def run_trials(
    trials: Sequence[Trial],
    store: Path,
    on_result: Callable[[Result, int, int], None] | None = None,
    map_trials: Map = map,
) -> list[Result]:
    """Return the trials' results, in their order. Each new one is stored as it arrives."""
    results = _reusable(trials, store)
    if results:
        found = f"{len(results):,} of {len(trials):,} runs are already in {store}; "
        note(found, Parameter("fresh", True), " drops them")
    if any(each.environment != environment() for each in results.values()):
        note("some of them were made with other code or on other hardware")
    new = map_trials(run_trial, [trial for trial in trials if trial.key not in results])
    try:
        for result in new:
            append_result(store, result)
            results[result.key] = result
            if on_result:
                on_result(result, len(results), len(trials))
    finally:
        # After an error or Ctrl-C, this stops the trials that are still running.
        if isinstance(new, Generator):
            new.close()
    return [results[trial.key] for trial in trials]


def _reusable(trials: Sequence[Trial], store: Path) -> dict[Key, Result]:
    """Find the stored results of these trials, but for crashes and changed plug-ins or commands."""
    wanted, results = {trial.key: trial for trial in trials}, {}
    for stored in read_results(store) if store.exists() else []:
        trial = wanted.get(stored.key)
        if trial and stored.status != "error" and stored.source == trial.source:
            results[stored.key] = replace(stored, expected=trial.instance.expected)
            if stored.expected != trial.instance.expected:
                append_result(store, results[stored.key])
    return results


def spread(function: Callable[..., Result], trials: Sequence[Trial], run: Run) -> Generator[Result]:
    """Map the function over the trials, on the run's jobs or its cluster."""
    if not trials:
        return
    if run.cluster:
        yield from _on_a_cluster(function, trials, run)
        return
    # Each trial is a process already, so a thread has only to wait for it.
    stop, threads = Event(), ThreadPoolExecutor(run.jobs)
    try:
        for done in as_completed([threads.submit(function, trial, stop) for trial in trials]):
            yield done.result()
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)


def _on_a_cluster(
    function: Callable[..., Result], trials: Sequence[Trial], run: Run
) -> Generator[Result]:
    """Run one trial at a time on each thread of each worker."""
    from crossword_cp.parallel.cluster import Cluster

    waiting = list(reversed(trials))
    with closing(Cluster(function, run)) as pool:
        while waiting or pool.busy:
            while waiting and pool.busy < pool.width:
                pool.submit(_apply, waiting.pop())
            yield from pool.results(REPORT_INTERVAL)
            run.tick()


def _apply(function: Callable[..., Result], trial: Trial, run: Run) -> Result:
    return function(trial)
