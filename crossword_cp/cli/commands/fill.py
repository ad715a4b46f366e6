"""`crossword-cp fill`."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Annotated, Any, NoReturn

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.fill_input import Erasing, FillOptions
from crossword_cp.cli.modes import Modes
from crossword_cp.cli.options import Searching, Spreading, Texts, Writing, option
from crossword_cp.cli.report import Report, unavoided
from crossword_cp.cli.terminal import plural, print_json, print_text, say, worded

command = Modes(
    """Fill a grid with words.

    Example: crossword-cp fill grid.txt --words mine.dict
    """
)

Diverse = Annotated[bool, option("--diverse", "With --limit, list fills that really differ.")]
Proof = Annotated[
    str | None,
    option(
        "--proof FILE",
        "Write why there is no fill, or no other than those listed or counted, for `check "
        "--proof`.",
    ),
]
Estimate = Annotated[
    bool, option("--estimate", "Estimate the number of fills, by sampling for 5 s or --timeout.")
]
Replace = Annotated[
    Texts,
    options.repeatable(
        "--replace",
        "OLD|33D|OLD=WORD",
        "In a filled grid, take out this entry or put WORD in its place, and change little else.",
    ),
]
Polish = Annotated[
    bool, option("--polish", "In a filled grid, replace whatever an editor would object to.")
]
MoveBlocks = Annotated[
    bool, option("--move-blocks", "With --polish, also shift, add or remove blocks, in symmetry.")
]
Keep = Annotated[
    Texts,
    options.repeatable(
        "--keep", "WORD|17A", "With --polish or --replace, an entry that must stay."
    ),
]


@dataclass
class Aims:
    """The best fill."""

    best: Annotated[
        bool,
        option("--best", "Maximise the total score, for 30 s unless --timeout says otherwise."),
    ] = False
    raise_worst: Annotated[
        bool, option("--raise-worst", "As --best, but first raise the worst entry's score.")
    ] = False
    weigh_by_length: Annotated[
        bool, option("--weigh-by-length", "As --best, but count each score once for each letter.")
    ] = False
    prefer: Annotated[
        str | None,
        option(
            "--prefer FILE",
            "As --best, but first pack in this list's words, counting their letters. They need not "
            "be in --words, nor reach the minimum score.",
        ),
    ] = None


@command.mode()
def one(
    fill: FillOptions,
    erasing: Erasing,
    searching: Searching,
    spreading: Spreading,
    writing: Writing,
) -> None:
    some(1, fill, erasing, searching, spreading, writing)


@command.mode("polished")
def polish(
    polished: Polish,
    move_blocks: MoveBlocks,
    keep: Keep,
    fill: FillOptions,
    searching: Searching,
    writing: Writing,
) -> None:
    """Print the polished fill, however the search ends, and what changed."""
    with Report("fill", searching) as report:
        puzzle, problem = _load(fill, None, writing, report)
        try:
            result = cw.polish(
                problem, puzzle, keep=keep or (), move_blocks=move_blocks, **report.options()
            )
        except cw.Interrupted as interruption:
            result = interruption.partial
        if result.grid is not None:
            report.show([result.grid])
            report.fields |= _polish_fields(result)
            if not report.as_json:
                say(str(result))
        report.finish(result.summary)


@command.mode("proof")
def proved(
    proof: Proof,
    all_: options.All,
    limit: options.Limit,
    count: options.Count,
    fill: FillOptions,
    erasing: Erasing,
    searching: Searching,
    spreading: Spreading,
    writing: Writing,
) -> None:
    if all_ + count + (limit is not None) > 1:
        raise cw.InputError("use only one of --all, --limit and --count")
    if count and writing.path:
        raise cw.InputError("--count and --output cannot be used together")
    with Report("fill", searching) as report:
        _, problem = _load(fill, erasing, writing, report)
        file = cw.ProofFile(proof or "", fill.files, [writing.path], writing.force)
        if count:
            summary = cw.count(problem, proof=file, **report.options(spreading))
            report.show_count(summary)
        else:
            limit = 1 if limit is None and not all_ else limit
            search = cw.solve(problem, limit=limit, proof=file, **report.options(spreading))
            summary = report.list(search)
        report.fields["proof"] = proof if summary.complete else None
        outcome = f"the proof is in {proof}" if summary.complete else "no proof was written"
        report.finish(summary, *_remarks(summary), outcome)


@command.mode("estimate")
def roughly(estimate: Estimate, fill: FillOptions, erasing: Erasing, searching: Searching) -> None:
    with Report("fill", searching) as report:
        _, problem = _load(fill, erasing, Writing(), report)
        found = cw.estimate(problem, **report.options())
    if searching.as_json:
        print_json({"estimate": asdict(found)})
    else:
        print_text(worded(str(found)))
    raise SystemExit(3 if found.about is None else 0)


@command.mode("replaced")
def rework(
    replaced: Replace,
    keep: Keep,
    limit: options.Limit,
    fill: FillOptions,
    searching: Searching,
    writing: Writing,
) -> None:
    """Print the best replacement, or `--limit` of them, and list what each one changes."""
    entries = dict(
        options.split_assignment(text, "--replace", "33D=WORD") if "=" in text else (text, None)
        for text in replaced or ()
    )
    with Report("fill", searching) as report:
        puzzle, problem = _load(
            fill, None, writing, report, typed=[*filter(None, entries.values())]
        )
        wanted = {} if limit is None else {"limit": limit}
        search = cw.rework(problem, puzzle, entries, keep=keep or (), **wanted, **report.options())
        found: list[cw.Grid] = []
        with suppress(KeyboardInterrupt), search:
            found += search
        report.show(printed := found[: limit or 1])
        summary = replace(search.summary, count=len(printed))
        for number, changes in enumerate(() if report.as_json else summary.alternatives or (), 1):
            say(f"{number:2}. {', '.join(map(str, changes))}")
        which = "the first of these" if found != printed else ""
        warning = summary.reason if summary.status == cw.Status.SOLVED else None
        report.finish(summary, which, warning or "", *_remarks(summary))


@command.mode("diverse")
def different(
    diverse: Diverse,
    limit: options.Limit,
    fill: FillOptions,
    erasing: Erasing,
    searching: Searching,
    writing: Writing,
) -> None:
    if limit is None:
        raise cw.InputError("--diverse needs --limit N")
    with Report("fill", searching) as report:
        _, problem = _load(fill, erasing, writing, report)
        _finish(report.list(cw.diverse(problem, limit, **report.options())), report)


@command.mode("all_")
def every(
    all_: options.All,
    checkpoint: options.Checkpoint,
    fill: FillOptions,
    erasing: Erasing,
    searching: Searching,
    spreading: Spreading,
    writing: Writing,
) -> None:
    with Report("fill", searching) as report:
        _, problem = _load(fill, erasing, writing, report, checkpoint=checkpoint)
        _finish(report.list(cw.solve(problem, **report.options(spreading, checkpoint))), report)


@command.mode("limit")
def some(
    limit: options.Limit,
    fill: FillOptions,
    erasing: Erasing,
    searching: Searching,
    spreading: Spreading,
    writing: Writing,
) -> None:
    with Report("fill", searching) as report:
        puzzle, problem = _load(fill, erasing, writing, report)
        summary = report.list(cw.solve(problem, limit=limit, **report.options(spreading)))
        _finish(summary, report, _side_effects(puzzle, problem, summary, erasing, report))


@command.mode("count")
def how_many(
    count: options.Count,
    checkpoint: options.Checkpoint,
    fill: FillOptions,
    erasing: Erasing,
    searching: Searching,
    spreading: Spreading,
) -> None:
    with Report("fill", searching) as report:
        _, problem = _load(fill, erasing, Writing(), report)
        summary = cw.count(problem, **report.options(spreading, checkpoint))
        report.show_count(summary)
        _finish(summary, report)


@command.mode("best", "raise_worst", "weigh_by_length", "prefer")
def highest(
    aims: Aims,
    fill: FillOptions,
    erasing: Erasing,
    searching: Searching,
    spreading: Spreading,
    writing: Writing,
) -> None:
    with Report("fill", searching) as report:
        puzzle, problem = _load(fill, erasing, writing, report, prefer=aims.prefer)
        problem = replace(problem, weigh_by_length=aims.weigh_by_length)
        search = cw.best(
            problem, raise_worst=aims.raise_worst, start=puzzle.grid, **report.options(spreading)
        )
        summary = report.last_of(search, _standing)
        _finish(summary, report, _side_effects(puzzle, problem, summary, erasing, report))


def _load(
    fill: FillOptions,
    erasing: Erasing | None,
    writing: Writing,
    report: Report,
    *,
    prefer: str | None = None,
    checkpoint: str | None = None,
    typed: list[str] | None = None,
) -> tuple[cw.Puzzle, cw.FillProblem]:
    """Read the input, and open the output. `typed` are new entries as the user wrote them."""
    with report.reading():
        options.require_one_stdin(prefer, *fill.files)
        puzzle, problem = fill.load(erasing)
        if prefer is not None:
            problem = replace(problem, preferred=cw.read_words(prefer, **fill.reading))
    if writing.path:
        as_puzzle = partial(cw.refilled, puzzle, words=problem.words, typed=typed or ())
        inputs = [prefer, *fill.files]
        report.write_to(writing, puzzle, as_puzzle=as_puzzle, inputs=inputs, outputs=[checkpoint])
    return puzzle, problem


def _polish_fields(result: "cw.Polish") -> dict[str, Any]:
    """Give what the JSON summary says of a polish."""

    def verdict(found: "cw.Verdict") -> dict[str, Any]:
        weak = [{"slot": e.slot.name, "word": e.word, "reason": e.reason} for e in found.weak]
        return {"cost": found.cost, "weak": weak, "remarks": list(map(str, found.objections))}

    return {
        "gone": list(map(asdict, result.gone)),
        "new": list(map(asdict, result.new)),
        "blocks_added": result.blocks_added,
        "blocks_removed": result.blocks_removed,
        "before": verdict(result.before),
        "after": verdict(result.after),
        "presumed_theme": result.presumed_theme,
    }


def _side_effects(
    puzzle: cw.Puzzle,
    problem: cw.FillProblem,
    summary: cw.Summary,
    erasing: Erasing,
    report: Report,
) -> str:
    """Clearing some slots also changes the entries that cross them."""
    if not (erasing.clear and problem.slots is not None and report.last and summary.count == 1):
        return ""
    changes = cw.changes(problem, puzzle.grid, report.last)
    others = [change for change in changes if change.slot not in problem.slots]
    report.fields["changed"] = list(map(asdict, others))
    return f"this also changed {', '.join(map(str, others))}" if others else ""


def _finish(summary: cw.Summary, report: Report, *remarks: str) -> NoReturn:
    if summary.status == cw.Status.IMPOSSIBLE:
        report.finish(summary, "`crossword-cp explain` finds the conflict and its remedies")
    report.finish(summary, *_remarks(summary), *remarks)


def _standing(summary: cw.Summary) -> str:
    if summary.preferred is None:
        return f"score {summary.score:g} of at most {summary.bound:g}"
    return f"{sum(map(len, summary.preferred))} preferred letters, score {summary.score:g}"


def _remarks(summary: cw.Summary) -> list[str]:
    remarks = []
    if (words := summary.preferred) is not None:
        letters = f" of {sum(map(len, words))} letters ({', '.join(words)})" if words else ""
        remarks.append(plural(len(words), "preferred word") + letters)
    if summary.optimal:
        remarks.append(f"total score {summary.score:g}, proved optimal")
    elif summary.score is not None:
        bound = f"and no fill beats {summary.bound:g}" if words is None else "not proved optimal"
        remarks.append(f"total score {summary.score:g}, {bound}")
    if summary.weakest:
        weakest = ", ".join(map(str, summary.weakest))
        remarks.append(f"mean score {summary.mean_score:.1f}, weakest {weakest}")
    return [*remarks, unavoided(summary)]
