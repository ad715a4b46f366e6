"""`crossword-cp fill`."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, NoReturn

from typer import Option

from crossword_cp.cli import options
from crossword_cp.cli.fill_input import FillEncoding, FillOptions, with_fill_options
from crossword_cp.cli.fill_views import (
    alternatives,
    packed,
    quality,
    remark,
    say_alternatives,
    side_effects,
)
from crossword_cp.cli.inputs import require_one_stdin
from crossword_cp.cli.report import Report, start_run
from crossword_cp.cli.terminal import say
from crossword_cp.errors import InputError
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.formats.words.read import read_words
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.cores import jobs_for
from crossword_cp.solvers.search import Status, Summary

Best = Annotated[
    bool,
    Option("--best", help="Maximise the total score, for 30 s unless --timeout says otherwise."),
]
RaiseWorst = Annotated[
    bool, Option("--raise-worst", help="As --best, but first raise the worst entry's score.")
]
Diverse = Annotated[bool, Option("--diverse", help="With --limit, list fills that really differ.")]
WeighByLength = Annotated[
    bool,
    Option(
        "--weigh-by-length", help="As --best, but count each entry's score once for each letter."
    ),
]
Prefer = Annotated[
    str | None,
    Option(
        "--prefer",
        metavar="FILE",
        help="As --best, but first pack in this list's words, counting their letters. "
        "They need not be in --words, nor reach the minimum score.",
    ),
]
Replace = Annotated[
    list[str] | None,
    Option(
        "--replace",
        metavar="33D|33D=WORD",
        help="In a filled grid, ban this entry or put WORD there, and change as little else as "
        "will do. New entries pass the screen, add no shared root and, from the bundled list, "
        "score 50 unless --min-score says otherwise. Repeatable.",
    ),
]
AllowSharedRoots = Annotated[
    bool, Option("--allow-shared-roots", help="With --replace, let new entries share a root.")
]
NoScreen = Annotated[
    bool, Option("--no-screen", help="With --replace, do not leave out offensive words.")
]
_BUNDLED_FLOOR = 50.0
_SECONDS_FOR_BEST = 30.0
_ALTERNATIVES_SHOWN = 5


@with_fill_options
def command(
    given: FillOptions,
    best: Best = False,
    raise_worst: RaiseWorst = False,
    weigh_by_length: WeighByLength = False,
    prefer: Prefer = None,
    replaced: Replace = None,
    allow_shared_roots: AllowSharedRoots = False,
    no_screen: NoScreen = False,
    all_: options.All = False,
    limit: options.Limit = None,
    diverse: Diverse = False,
    count: options.Count = False,
    encoding: FillEncoding = "auto",
    timeout: options.Timeout = None,
    seed: options.Seed = 0,
    jobs: options.Cores = None,
    cluster: options.Cluster = None,
    checkpoint: options.Checkpoint = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Fill a grid with words.

    Example: crossword-cp fill grid.txt --words mine.dict --min-score 50
    """
    aims = {
        "best": best,
        "raise_worst": raise_worst,
        "weigh_by_length": weigh_by_length,
        "prefer": prefer,
    }
    aim = next((name for name, value in aims.items() if value), "best")
    mode = options.at_most_one(all=all_, limit=limit, count=count, **{aim: aims[aim]})
    mode = "best" if aims[aim] else mode
    others = {"all": all_, "count": count, "diverse": diverse, "cluster": cluster, **aims}
    for name, value in (others | {"clear": given.clear, "region": given.region}).items():
        options.at_most_one(replace=replaced or None, **{name: value})
    options.at_most_one(
        no_shared_roots=given.no_shared_roots, allow_shared_roots=allow_shared_roots
    )
    options.at_most_one(screen=given.screen, no_screen=no_screen)
    if replaced:
        given = replace(given, no_shared_roots=not allow_shared_roots, screen=not no_screen)
        if given.min_score is None and not given.words:
            given.min_score = _BUNDLED_FLOOR
    if diverse and mode != "limit":
        raise InputError("--diverse needs --limit N")
    if diverse:
        options.refuse_with("--diverse", cluster=cluster)
    options.require_resumable(checkpoint, mode, output)
    if mode == "best" and timeout is None:
        timeout = _SECONDS_FOR_BEST
    jobs = jobs_for(jobs, cluster, every_core=not (diverse or replaced))
    run = start_run(1 if mode is None else limit, timeout, seed, jobs, cluster, checkpoint)
    report = Report("fill", run, as_json, output)
    run = report.run
    with report.loading(encoding):
        require_one_stdin(prefer, given.grid, given.given, *given.words or ())
        puzzle, problem = given.load(locked_only=bool(replaced))
        preferred = None if prefer is None else read_words(prefer, **given.reading)
    report.template = puzzle
    if output and (replaced or given.clear):
        from crossword_cp.formats.puzzles.enumerated import keeping_enumerations

        typed = [text.partition("=")[2] for text in replaced or ()]
        report.template = keeping_enumerations(puzzle, output, problem.words, typed)
    if replaced:
        _replace(replaced, problem, puzzle.grid, encoding, report)
    problem = replace(problem, preferred=preferred, weigh_by_length=weigh_by_length)
    filler = Filler(problem, encoding, run)
    if mode == "best":
        summary = _best(filler, raise_worst, report)
    elif diverse:
        from crossword_cp.fill.optimise.diverse import diverse_fills

        summary = report.list(filler.search(diverse_fills(filler)))
    else:
        summary = report.solve(filler, count)

    if summary.status == Status.IMPOSSIBLE:
        report.finish(summary, "`crossword-cp explain` finds the conflict and its remedies")
    if report.last and summary.count == 1:
        report.fields |= quality(problem, report.last)
        if given.clear and given.slots is not None:
            report.fields |= side_effects(puzzle.grid, report.last, problem.slots or ())
    report.finish(summary, remark(summary, report.fields))


def _replace(
    texts: list[str], problem: FillProblem, fill: Grid, encoding: str, report: Report
) -> NoReturn:
    """Print the least changed fill, or `--limit` of them, and list some as differences."""
    from crossword_cp.fill.optimise.rework import Rework

    entries = dict(
        options.split_assignment(text, "--replace", "33D=WORD") if "=" in text else (text, None)
        for text in texts
    )
    printed = report.run.wanted or 1
    run = replace(report.run, wanted=max(printed, _ALTERNATIVES_SHOWN))
    search = Rework(problem, fill, encoding, run).replacing(entries)
    found: list[Grid] = []
    with suppress(KeyboardInterrupt), search:
        found += search
    report.show(found[:printed])
    report.fields |= alternatives(fill, found)
    if not report.as_json:
        say_alternatives(fill, found, problem)
    summary = replace(search.summary, count=len(found[:printed]))
    report.finish(summary, "the first of these" if found[printed:] and printed == 1 else "")


def _best(filler: Filler, raise_worst: bool, report: Report) -> Summary:
    from crossword_cp.fill.optimise.best import best_fills

    search, findings = best_fills(filler, raise_worst), filler.recorder.findings

    def last_only() -> Generator[Grid]:
        fills = []
        with suppress(KeyboardInterrupt), search:
            for fill in search:
                fills = [fill]
                if not report.as_json:
                    standing = f"score {findings.score:g} of at most {findings.bound:g}"
                    if filler.problem.preferred:
                        letters = sum(map(len, packed(filler.problem, fill)))
                        standing = f"{letters} preferred letters, score {findings.score:g}"
                    say(f"{filler.run.seconds:6.2f} s  {standing}")
        yield from fills

    report.show(last_only())
    return search.summary
