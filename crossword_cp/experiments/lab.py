"""`compare` and `export`, for programs and for the command line."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from crossword_cp.errors import InputError, located
from crossword_cp.experiments.export.exported import Exported, kind_of
from crossword_cp.experiments.export.forms import format_for
from crossword_cp.experiments.export.whole_model import Problem
from crossword_cp.experiments.instances import is_clue_list
from crossword_cp.experiments.plan import commands_of, plan
from crossword_cp.experiments.records import files_in, rows_in
from crossword_cp.experiments.report.agreement import faults
from crossword_cp.experiments.report.files import write_reports
from crossword_cp.experiments.results import Result, read_results
from crossword_cp.experiments.runner import run_trials, spread
from crossword_cp.experiments.settings import Group, settings_from
from crossword_cp.experiments.suite import Suite, is_plugin_file, read_suite
from crossword_cp.formats.atomic import write_whole
from crossword_cp.solvers.cores import jobs_for
from crossword_cp.solvers.run import Run

File = str | os.PathLike[str]


@dataclass(frozen=True)
class Comparison:
    results: list[Result]
    """One for each run, with the fields of `results.jsonl` as attributes."""
    faults: list[str]
    """Crashes, wrong answers and disagreements. The results can be trusted only without any."""
    report: Path


def export(
    problem: Problem,
    path: File,
    *,
    format: str | None = None,
    encoding: str = "auto",
    best: bool = False,
) -> None:
    """Write a model with exactly the problem's solutions, in the format that the name tells.

    With `best`, its objective is a fill's total score.
    """
    name = os.fspath(path)
    exported = Exported(problem, format_for(name, format), encoding, best, name.endswith("txt"))
    write_whole(name, exported.as_bytes())


def compare(
    source: File | Mapping[str, Problem],
    out: File = "compare-results",
    *,
    fresh: bool = False,
    allow_commands: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    on_result: Callable[[Result, int, int], None] | None = None,
    **settings: Any,
) -> Comparison:
    """Run encodings side by side, and write the results and a report into the folder `out`.

    `source` is what the command takes, or problems by their names. `settings` are keys of a suite,
    and override its own. `on_result` is also told how many runs are done, and of how many.
    """
    run = Run(jobs=jobs_for(jobs, cluster), cluster=cluster)
    source = source if isinstance(source, Mapping) else os.fspath(source)
    if isinstance(source, str) and _holds_results(source):
        if settings or fresh or run.is_spread:
            raise InputError(
                "stored results are only reported on, so they take no option but --out"
            )
        if not (results := read_results(Path(source))):
            raise located(source, None, "there are no results in it")
        title, folder = source, _folder(out)
    else:
        suite = _suite(source, settings_from(settings))
        if not allow_commands:
            _refuse_code(suite, settings)
        trials, title, folder = plan(suite), suite.title, _folder(out)
        if fresh:
            (folder / "results.jsonl").unlink(missing_ok=True)
        with ExitStack() as stack:
            results = run_trials(
                trials,
                folder / "results.jsonl",
                lambda result, done: on_result(result, done, len(trials)) if on_result else None,
                lambda function, new: stack.enter_context(closing(spread(function, new, run))),
            )
    write_reports(title, results, folder)
    return Comparison(results, list(faults(results)), folder / "report.html")


def _holds_results(source: str) -> bool:
    """JSON Lines may hold instances instead."""
    return source.lower().endswith(".jsonl") and not _first_fields(source) & {
        "file",
        "grid",
        "across",
        "size",
        "rows",
    }


def _first_fields(source: str) -> set[str]:
    try:
        return set(next(rows_in(Path(source)))[2])
    except (InputError, StopIteration):
        return set()


def _suite(source: str | Mapping[str, Problem], settings: dict[str, Any]) -> Suite:
    kind = settings.pop("problem", None)

    def group(problem: str, **own: Any) -> Group:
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
        files.setdefault(kind or ("layout" if is_clue_list(path) else "fill"), []).append(path)
    return Suite(source, tuple(group(each, files=tuple(files[each])) for each in files))


def _refuse_code(suite: Suite, settings: Mapping[str, Any]) -> None:
    """Suites get shared, so the code that one names runs only on request. The caller's own may."""
    code: list[str] = []
    for group in suite.groups:
        code += map(str, commands_of(group).values()) if "commands" not in settings else ()
        code += filter(is_plugin_file, group.encodings) if "encodings" not in settings else ()
    if code:
        listed = "".join(
            f"\n  {each}" for each in dict.fromkeys(ascii(each)[1:-1] for each in code)
        )
        raise InputError(
            f"this suite runs other programs; if you trust them, add --allow-commands:{listed}"
        )


def _folder(out: File) -> Path:
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise located(str(out), None, f"cannot be made a folder: {error.strerror}") from None
    return Path(out)
