"""Plan a suite's runs, and make those that have no stored result."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import product
from pathlib import Path

from crossword_cp.errors import InputError, note
from crossword_cp.experiments.instances import Instance, instances_of
from crossword_cp.experiments.results import Result, append_result, read_results
from crossword_cp.experiments.suite import Group, Suite
from crossword_cp.experiments.trial import Trial, environment, run_trial
from crossword_cp.fill.encodings import ENCODINGS as FILL_ENCODINGS
from crossword_cp.layout.encodings import ENCODINGS as LAYOUT_ENCODINGS
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.solvers.encoding import AXES, choose
from crossword_cp.solvers.run import REPORT_INTERVAL, Run

REGISTRIES = {"fill": FILL_ENCODINGS, "layout": LAYOUT_ENCODINGS}

Map = Callable[[Callable[[Trial], Result], Sequence[Trial]], Iterable[Result]]
"""Like the built-in `map`, but free to give the results in any order."""


def plan(suite: Suite) -> list[Trial]:
    """Encodings take turns on each instance, so that a change in the machine's load hits all."""
    trials = []
    for group in suite.groups:
        try:
            instances = instances_of(group)
            names = _encodings(group, instances)
        except InputError as error:
            raise InputError(f"{group.name}: {error}") from None
        trials += [
            Trial(
                group=group.name,
                instance=instance,
                goal=group.goal,
                encoding=name,
                seed=seed,
                timeout=float(group.timeout),
                memory=group.memory,
            )
            for seed, instance, name in product(group.seeds, instances, names)
        ]
    return trials


def run_trials(
    trials: Sequence[Trial],
    store: Path,
    on_result: Callable[[Result, int], None] = lambda result, done: None,
    map_trials: Map = map,
) -> list[Result]:
    """The trials' results, in their order. Each is stored as it arrives; a crash is run again."""
    wanted = {trial.key for trial in trials}
    stored = read_results(store) if store.exists() else []
    results = {each.key: each for each in stored if each.key in wanted and each.status != "error"}
    if results:
        note(f"{len(results):,} of {len(trials):,} runs are already in {store}; --fresh drops them")
    if any(each.environment != environment() for each in results.values()):
        note("some of them were made with other versions or on other hardware")
    for result in map_trials(run_trial, [trial for trial in trials if trial.key not in results]):
        append_result(store, result)
        results[result.key] = result
        on_result(result, len(results))
    return [results[trial.key] for trial in trials]


def on_a_cluster(
    function: Callable[[Trial], Result], trials: Sequence[Trial], run: Run
) -> Generator[Result]:
    """A `Map` over the run's cluster, with one trial at a time on each thread of each worker."""
    from crossword_cp.parallel.cluster import Cluster

    waiting = list(reversed(trials))
    if not waiting:
        return
    with closing(Cluster(function, run)) as pool:
        while waiting or pool.busy:
            while waiting and pool.busy < pool.width:
                pool.submit(_apply, waiting.pop())
            yield from pool.results(REPORT_INTERVAL)
            run.tick()


def _apply(function: Callable[[Trial], Result], trial: Trial, run: Run) -> Result:
    return function(trial)


def _encodings(group: Group, instances: list[Instance]) -> list[str]:
    """Each name, once for each of the group's solvers if it leaves that choice open."""
    registry = REGISTRIES[group.problem]
    layouts = [each.problem for each in instances if isinstance(each.problem, LayoutProblem)]
    options = ["answers"] if any(p.numbering and p.numbering.answers for p in layouts) else []
    able = ["auto", *(each.name for each in registry if not each.refusal(options))]

    def variants(name: str) -> Iterator[str]:
        encoding = choose(name, registry, options)
        has_solver = name != "auto" and "solver" in encoding.axes
        if has_solver and group.solvers and set(encoding.choices).isdisjoint(AXES["solver"]):
            yield from (choose(f"{name}+{each}", registry).name for each in group.solvers)
        else:
            yield name

    return list(dict.fromkeys(each for name in group.encodings or able for each in variants(name)))
