"""`crossword-cp compare`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from crossword_cp.cli import options
from crossword_cp.cli.report import print_text, start_run
from crossword_cp.cli.terminal import plural, say
from crossword_cp.errors import InputError, located
from crossword_cp.solvers.cores import LOCAL, jobs_for
from crossword_cp.solvers.run import Run

if TYPE_CHECKING:
    from crossword_cp.experiments.results import Result
    from crossword_cp.experiments.suite import Suite

DISAGREEMENT = 1

Source = Annotated[
    str,
    Argument(
        metavar="SOURCE",
        help="A suite (.toml); a grid, a clue list or a folder of them; or results (.jsonl).",
    ),
]
Out = Annotated[
    str,
    Option("--out", "-o", metavar="FOLDER", help="For results.jsonl, results.csv and report.html."),
]
Fresh = Annotated[bool, Option("--fresh", help="Drop the stored results instead of resuming.")]
Encodings = Annotated[
    list[str] | None, Option("--encoding", metavar="NAME", help="Repeatable. Default: all.")
]
Solvers = Annotated[
    list[str] | None,
    Option("--solver", metavar="NAME", help="Run the SAT encodings with this. Repeatable."),
]
Seeds = Annotated[int | None, Option("--seeds", metavar="N", help="Run with seeds 0 to N-1.")]
Timeout = Annotated[
    float | None, Option("--timeout", metavar="SECONDS", help="CPU time for each run. Default: 10.")
]
Memory = Annotated[
    int | None, Option("--memory", metavar="MB", help="Memory for each run. Default: 4000.")
]
Problem = Annotated[
    str | None,
    Option("--problem", metavar="fill|layout", help="Default: fill a grid, lay out a clue list."),
]
SymmetryName = Annotated[
    str | None, Option("--symmetry", metavar="NAME", help=f"{options.SYMMETRIES}.")
]
Workers = Annotated[
    int | None,
    Option("--jobs", metavar="N", help="Workers for --cluster local. Default: one a core."),
]
_MOST_SEEDS = 10_000


def command(
    source: Source,
    out: Out = "compare-results",
    fresh: Fresh = False,
    encoding: Encodings = None,
    solver: Solvers = None,
    seeds: Seeds = None,
    timeout: Timeout = None,
    memory: Memory = None,
    all_: options.All = False,
    count: options.Count = False,
    problem: Problem = None,
    size: options.Size = None,
    symmetry: SymmetryName = None,
    words: options.Words = None,
    min_score: options.MinScore = None,
    allow_repeats: options.AllowRepeats = False,
    keep_accents: options.KeepAccents = False,
    cluster: options.Cluster = None,
    jobs: Workers = None,
) -> None:
    """Run encodings side by side, check that they agree, and rank them.

    Options override a suite's settings. The exit status is 1 if answers disagree or a run fails.

    Example: crossword-cp compare examples/diagramless.txt --size 15 --all --seeds 3
    """
    from crossword_cp.experiments.results import read_results

    if seeds is not None and not 1 <= seeds <= _MOST_SEEDS:
        raise InputError(f"--seeds is from 1 to {_MOST_SEEDS:,}, not {seeds}")
    if jobs is not None and cluster != LOCAL:
        raise InputError("compare takes --jobs only with --cluster local")
    run = start_run(None, None, 0, jobs_for(jobs, cluster), cluster)
    given = {
        "encodings": encoding or None,
        "solvers": solver or None,
        "seeds": seeds and list(range(seeds)),
        "timeout": timeout,
        "memory": memory,
        "goal": options.at_most_one(all=all_, count=count),
        "problem": problem,
        "sizes": size and [size],
        "symmetry": symmetry,
        "words": words or None,
        "min_score": min_score,
        "allow_repeats": allow_repeats or None,
        "keep_accents": keep_accents or None,
    }
    given = {key: value for key, value in given.items() if value is not None}
    if source.lower().endswith(".jsonl"):
        if given or fresh or cluster:
            raise InputError(
                "stored results are only reported on, so they take no option but --out"
            )
        if not (results := read_results(Path(source))):
            raise located(source, None, "there are no results in it")
        _report(source, results, _folder(out))
    else:
        suite = _suite(source, given)
        _report(suite.title, _run(suite, out, fresh, run), Path(out))


def _suite(source: str, given: dict[str, Any]) -> "Suite":
    from dataclasses import replace

    from crossword_cp.experiments.instances import files_in, is_clue_list
    from crossword_cp.experiments.suite import Group, Suite, read_suite, settings_from

    settings = settings_from(given)
    if source == "-":
        raise InputError("compare reads files and folders, not standard input")
    if source.lower().endswith(".toml"):
        suite = read_suite(source)
        kind = settings.pop("problem", None)
        groups = [replace(g, **settings) for g in suite.groups if kind in (None, g.problem)]
        if not groups:
            raise located(source, None, f"it has no {kind} group")
        return Suite(suite.title, tuple(groups))
    files: dict[str, list[str]] = {}
    kind = settings.pop("problem", None)
    for path in files_in([source]):
        files.setdefault(kind or ("layout" if is_clue_list(path) else "fill"), []).append(path)
    groups = [Group(name=k, problem=k, files=tuple(v), **settings) for k, v in files.items()]
    return Suite(source, tuple(groups))


def _run(suite: "Suite", out: str, fresh: bool, run: Run) -> "list[Result]":
    from crossword_cp.experiments.runner import on_a_cluster, plan, run_trials

    trials = plan(suite)
    store = _folder(out) / "results.jsonl"
    if fresh:
        store.unlink(missing_ok=True)

    def show(result: "Result", done: int) -> None:
        name = f"{result.group}, {result.instance}, {result.encoding}, seed {result.seed}"
        say(f"[{done}/{len(trials)}] {name}: {result.status}, {result.seconds:.2f} s")

    try:
        if not run.cluster:
            return run_trials(trials, store, show)
        with ExitStack() as stack:
            return run_trials(
                trials,
                store,
                show,
                lambda function, new: stack.enter_context(
                    closing(on_a_cluster(function, new, run))
                ),
            )
    except KeyboardInterrupt:
        say(f"interrupted; the same command{' without --fresh' * fresh} resumes from {store}")
        raise


def _folder(out: str) -> Path:
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise located(out, None, f"cannot be made a folder: {error.strerror}") from None
    return Path(out)


def _report(title: str, results: "list[Result]", folder: Path) -> None:
    from crossword_cp.experiments.ranking import faults, standings
    from crossword_cp.experiments.reports import comparable, describe_group, write_reports

    for runs in comparable(results):
        table = standings(runs)
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = [f"{runs[0].group}: {describe_group(runs)}"]
        for name, *figures in table:
            lines.append("  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]))
        for line in [*lines, ""]:
            print_text("".join(filter(str.isprintable, line)))
    write_reports(title, results, folder)
    say(f"{plural(len(results), 'run')}; see {folder / 'report.html'}")
    if found := list(faults(results)):
        say("\n".join(f"FAULT: {fault}" for fault in found))
        raise typer.Exit(DISAGREEMENT)
