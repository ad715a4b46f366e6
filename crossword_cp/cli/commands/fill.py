"""`crossword-cp fill`."""

from collections.abc import Generator
from contextlib import suppress
from typing import Annotated, Any

from typer import Option

from crossword_cp.cli import options
from crossword_cp.cli.fill_input import FillEncoding, FillOptions, with_fill_options
from crossword_cp.cli.report import Report, start_run
from crossword_cp.cli.terminal import say
from crossword_cp.errors import InputError
from crossword_cp.fill.problem import FillProblem, score_of
from crossword_cp.fill.solve import Filler
from crossword_cp.puzzle.grid import EMPTY, Grid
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
_SECONDS_FOR_BEST = 30.0
_WEAKEST_SHOWN = 3


@with_fill_options
def command(
    given: FillOptions,
    best: Best = False,
    raise_worst: RaiseWorst = False,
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
    mode = options.at_most_one(all=all_, limit=limit, count=count, best=best or raise_worst)
    if diverse and mode != "limit":
        raise InputError("--diverse needs --limit N")
    if diverse:
        options.refuse_with("--diverse", cluster=cluster)
    options.require_resumable(checkpoint, mode, output)
    if mode == "best" and timeout is None:
        timeout = _SECONDS_FOR_BEST
    jobs = jobs_for(jobs, cluster, every_core=not diverse)
    run = start_run(1 if mode is None else limit, timeout, seed, jobs, cluster, checkpoint)
    report = Report("fill", run, as_json, output)
    with report.loading(encoding):
        report.template, problem = given.load()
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
        report.fields |= _quality(problem, report.last)
    report.finish(summary, _remark(summary, report.fields))


def _best(filler: Filler, raise_worst: bool, report: Report) -> Summary:
    from crossword_cp.fill.optimise.best import best_fills

    search, findings = best_fills(filler, raise_worst), filler.ledger.findings

    def last_only() -> Generator[Grid]:
        fills = []
        with suppress(KeyboardInterrupt), search:
            for fill in search:
                fills = [fill]
                if not report.as_json:
                    standing = f"score {findings.score:g} of at most {findings.bound:g}"
                    say(f"{filler.run.seconds:6.2f} s  {standing}")
        yield from fills

    report.show(last_only())
    return search.summary


def _quality(problem: FillProblem, fill: Grid) -> dict[str, Any]:
    """Of the entries that were filled in; those that were typed are not the filler's doing."""
    entries = [
        {"slot": slot.name, "word": word, "score": score_of(problem, word)}
        for slot in problem.grid.slots
        if EMPTY in problem.grid.entry(slot) and EMPTY not in (word := fill.entry(slot))
    ]
    scores = [float(entry["score"]) for entry in entries]  # type: ignore[arg-type]
    weakest = sorted(range(len(scores)), key=scores.__getitem__)[:_WEAKEST_SHOWN]
    if not entries:
        return {}
    return {
        "mean_score": round(sum(scores) / len(scores), 2),
        "weakest": [entries[i] for i in weakest],
    }


def _remark(summary: Summary, quality: dict[str, Any]) -> str:
    remarks = []
    if summary.score is not None:
        proof = "proved optimal" if summary.optimal else f"and no fill beats {summary.bound:g}"
        remarks.append(f"total score {summary.score:g}, {proof}")
    if "weakest" in quality:
        weakest = ", ".join(
            "{slot} {word} {score:g}".format(**entry) for entry in quality["weakest"]
        )
        remarks.append(f"mean score {quality['mean_score']:.1f}, weakest {weakest}")
    return "; ".join(remarks)
