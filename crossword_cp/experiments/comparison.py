"""Run encodings side by side, but for the runs that are already stored, and report on them."""

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import Any

from crossword_cp.errors import InputError, Parameter, located, note
from crossword_cp.experiments.export.exported import kind_of
from crossword_cp.experiments.export.whole_model import Problem
from crossword_cp.experiments.plan import commands_of, plan
from crossword_cp.experiments.records import files_in, rows_in
from crossword_cp.experiments.report.agreement import faults
from crossword_cp.experiments.report.files import (
    require_reports_replaceable,
    standings_as_text,
    write_reports,
)
from crossword_cp.experiments.results import Key, Result, append_result, read_results
from crossword_cp.experiments.suite import Group, Suite, read_suite, settings_from
from crossword_cp.experiments.trial.machine import environment
from crossword_cp.experiments.trial.process import Trial, run_trial
from crossword_cp.formats.files import Source
from crossword_cp.formats.overwriting import require_replaceable
from crossword_cp.formats.puzzles.read import read_diagramless
from crossword_cp.solvers.cores import jobs_for
from crossword_cp.solvers.encoding import split_name
from crossword_cp.solvers.extensions import plugins
from crossword_cp.solvers.run import REPORT_INTERVAL, Run

_FIELDS_OF_AN_INSTANCE = {"file", "grid", "across", "size", "rows"}


@dataclass(frozen=True)
class Comparison:
    """The outcome of `compare`. As text, it is the standings of each group."""

    results: list[Result]
    """One for each run, with the fields of `results.jsonl` as attributes."""
    faults: list[str]
    """Crashes, wrong answers and disagreements. The results can be trusted only without any."""
    report: Path

    def __str__(self) -> str:
        return standings_as_text(self.results)


def compare(
    source: Source | Mapping[str, Problem],
    out: Source = "compare-results",
    *,
    fresh: bool = False,
    force: bool = False,
    allow_commands: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    on_result: Callable[[Result, int, int], None] | None = None,
    **settings: Any,
) -> Comparison:
    """Run encodings side by side, and write the results and a report into the folder `out`.

    `source` is what the command takes, or problems by their names. `settings` are keys of a suite,
    and override its own. `on_result` is also told how many runs are done, and of how many.
    Only `force` lets the report replace a file that is not an earlier report.
    """
    run, folder = Run(jobs=jobs_for(jobs, cluster), cluster=cluster), Path(out)
    source = source if isinstance(source, Mapping) else os.fspath(source)
    if isinstance(source, str) and _holds_results(source):
        if settings or fresh or run.is_spread:
            cause = "stored results are only reported on, so they take no option but "
            raise InputError(cause, Parameter("out"))
        title, results = source, read_results(Path(source))
        if not results:
            raise located(source, None, "there are no results in it")
        _prepare(folder, {each.group for each in results}, [source], force)
    else:
        settings = settings_from(settings)
        suite = _suite(source, settings)
        title = suite.title
        trials = plan(suite) if allow_commands else _plan_untrusted(suite, settings)
        inputs = [path for g in suite.groups for path in (*g.files, *g.words, g.instances) if path]
        store = folder / "results.jsonl"
        _prepare(folder, {each.name for each in suite.groups}, inputs, force)
        if fresh:
            holds_results = {"version", "fingerprint"} <= _first_fields(str(store))
            require_replaceable(store, inputs=inputs, force=force or holds_results)
            store.unlink(missing_ok=True)
        results = run_trials(trials, store, run, on_result)
    write_reports(title, results, folder)
    return Comparison(results, list(faults(results)), folder / "report.html")


def _holds_results(source: str) -> bool:
    """Tell a file of results from a table of instances, which is JSON Lines too."""
    return source.lower().endswith(".jsonl") and not _first_fields(source) & _FIELDS_OF_AN_INSTANCE


def _first_fields(source: str) -> set[str]:
    with suppress(InputError, StopIteration):
        _, _, fields = next(rows_in(Path(source)))
        return set(fields)
    return set()


def _is_clue_list(path: str) -> bool:
    with suppress(InputError):
        return read_diagramless(path)[1] is None
    return False


def _suite(source: str | Mapping[str, Problem], settings: Mapping[str, Any]) -> Suite:
    """Read the suite, or make one from problems, a table of instances, a file or a folder."""
    settings = dict(settings)
    kind = settings.pop("problem", None)

    def group(problem: Any, **own: Any) -> Group:
        return replace(Group(name=problem, problem=problem), **own | settings)

    if not isinstance(source, str):
        if not source:
            raise InputError("there are no problems to compare")
        given: dict[str, dict[str, Problem]] = {}
        for name, problem in source.items():
            given.setdefault(kind_of(problem), {})[name] = problem
        return Suite("Comparison", tuple(group(each, given=given[each]) for each in given))
    if source == "-":
        raise InputError("compare reads files and folders, not standard input")
    if source.lower().endswith(".toml"):
        suite = read_suite(source)
        groups = [replace(g, **settings) for g in suite.groups if kind in (None, g.problem)]
        if not groups:
            raise located(source, None, f"it has no {kind} group")
        return Suite(suite.title, tuple(groups))
    if source.lower().endswith(".jsonl"):
        has_grid = _first_fields(source) & {"file", "grid"}
        return Suite(source, (group(kind or ("fill" if has_grid else "layout"), instances=source),))
    files: dict[str, list[str]] = {}
    for path in files_in(source):
        files.setdefault(kind or ("layout" if _is_clue_list(path) else "fill"), []).append(path)
    return Suite(source, tuple(group(each, files=tuple(files[each])) for each in files))


def _plan_untrusted(suite: Suite, settings: Mapping[str, Any]) -> list[Trial]:
    """Plan a suite that may come from a stranger: run no code but what the caller has named.

    Planning loads every plug-in that a trial will, so the check that counts is the loader's. The
    one before it lets the refusal list all the code at once.
    """
    trusted = [split_name(name)[0] for name in settings.get("encodings", ())]
    untrusted: list[str] = []
    for group in suite.groups:
        commands = commands_of(group).values()
        if "commands" in settings:
            trusted += [split_name(command.encoding)[0] for command in commands]
        else:
            untrusted += map(str, commands)
        bases = (split_name(name)[0] for name in group.encodings)
        untrusted += [base for base in bases if base.endswith(".py") and base not in trusted]
    if not untrusted:
        try:
            with plugins.trusting_only(trusted):
                return plan(suite)
        except plugins.UntrustedPlugin as refused:
            untrusted.append(str(refused))
    # Escaped, so that a name cannot hide a part of itself from the reader.
    listed = "".join(f"\n  {ascii(each)[1:-1]}" for each in dict.fromkeys(untrusted))
    cause = "this suite runs other programs; if you trust them, add "
    raise InputError(cause, Parameter("allow_commands", True), f":{listed}")


def _prepare(folder: Path, groups: set[str], inputs: list[str], force: bool) -> None:
    """Make the folder, and check that the reports on these groups may be written into it."""
    require_reports_replaceable(folder, groups, inputs, force)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise located(str(folder), None, f"cannot be made a folder: {error.strerror}") from None


def run_trials(
    trials: Sequence[Trial],
    store: Path,
    run: Run,
    on_result: Callable[[Result, int, int], None] | None = None,
) -> list[Result]:
    """Return the trials' results, in their order. Each new one is stored as it arrives."""
    results = _reusable(trials, store)
    if results:
        found = f"{len(results):,} of {len(trials):,} runs are already in {store}; "
        note(found, Parameter("fresh", True), " drops them")
    if any(each.environment != environment() for each in results.values()):
        note("some of them were made with other code or on other hardware")
    waiting = [trial for trial in trials if trial.key not in results]
    spread = _on_a_cluster if run.cluster and waiting else _on_this_machine
    # After an error or Ctrl-C, closing stops the trials that are still running.
    with closing(spread(waiting, run)) as new:
        for result in new:
            append_result(store, result)
            results[result.key] = result
            if on_result:
                on_result(result, len(results), len(trials))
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


def _on_this_machine(trials: Sequence[Trial], run: Run) -> Generator[Result]:
    # Each trial is a process already, so a thread has only to wait for it.
    stop, threads = Event(), ThreadPoolExecutor(run.jobs)
    try:
        for done in as_completed([threads.submit(run_trial, trial, stop) for trial in trials]):
            yield done.result()
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)


def _on_a_cluster(trials: Sequence[Trial], run: Run) -> Generator[Result]:
    """Run one trial at a time on each thread of each worker."""
    from crossword_cp.parallel.cluster import Cluster

    waiting = list(reversed(trials))
    with closing(Cluster(run_trial, run)) as pool:
        while waiting or pool.busy:
            while waiting and pool.busy < pool.width:
                pool.submit(_apply, waiting.pop())
            yield from pool.results(REPORT_INTERVAL)
            run.tick()


def _apply(function: Callable[..., Result], trial: Trial, run: Run) -> Result:
    return function(trial)
