"""Make the runs that have no stored result: in turn, side by side, or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event

from crossword_cp.errors import note
from crossword_cp.experiments.results import Result, append_result, read_results
from crossword_cp.experiments.trial.machine import environment
from crossword_cp.experiments.trial.process import Trial, run_trial
from crossword_cp.solvers.run import REPORT_INTERVAL, Run

Map = Callable[[Callable[..., Result], Sequence[Trial]], Iterable[Result]]
"""Like the built-in `map`, but free to give the results in any order."""


def run_trials(
    trials: Sequence[Trial],
    store: Path,
    on_result: Callable[[Result, int], None] = lambda result, done: None,
    map_trials: Map = map,
) -> list[Result]:
    """The trials' results, in their order. Each is stored as it arrives; a crash is run again."""
    wanted, results = {trial.key: trial for trial in trials}, {}
    for each in read_results(store) if store.exists() else []:
        if (
            (trial := wanted.get(each.key))
            and each.status != "error"
            and each.source == trial.source
        ):
            results[each.key] = replace(each, expected=trial.instance.expected)
            if results[each.key] != each:
                append_result(store, results[each.key])
    if results:
        note(f"{len(results):,} of {len(trials):,} runs are already in {store}; --fresh drops them")
    if any(each.environment != environment() for each in results.values()):
        note("some of them were made with other code or on other hardware")
    for result in map_trials(run_trial, [trial for trial in trials if trial.key not in results]):
        append_result(store, result)
        results[result.key] = result
        on_result(result, len(results))
    return [results[trial.key] for trial in trials]


def spread(function: Callable[..., Result], trials: Sequence[Trial], run: Run) -> Generator[Result]:
    """A `Map` over the run's jobs or its cluster."""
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
    """One trial at a time on each thread of each worker."""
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
