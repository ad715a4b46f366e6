"""`crossword-cp layout`."""

from typing import Annotated

from typer import Argument, Option

from crossword_cp.cli import options
from crossword_cp.cli.layout_input import clue_sheet, clues_and_size, problems_for, with_hints
from crossword_cp.cli.report import Report, start_run
from crossword_cp.construct.finder import finder_for
from crossword_cp.errors import InputError
from crossword_cp.layout.encodings import ENCODINGS
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.solvers.cores import jobs_for
from crossword_cp.solvers.encoding import names

Clues = Annotated[
    str | None,
    Argument(metavar="[CLUES]", help="The Across and Down lists, or a puzzle file. - reads stdin."),
]
Sizes = Annotated[
    str | None,
    Option(
        "--size",
        metavar="ROWSxCOLS|N",
        help="As 15 or 15x16, or a range to search, as 13-17 or 15-17x9-17. Default: the size in "
        "the puzzle file, else the squares from 3 to 25.",
    ),
]
Symmetries = Annotated[
    str,
    Option("--symmetry", metavar="NAME", help=f"{options.SYMMETRIES}; any counts under each."),
]
Lengths = Annotated[
    list[str] | None, Option("--length", metavar="1A=5", help="An entry's length. Repeatable.")
]
Answers = Annotated[
    list[str] | None, Option("--answer", metavar="1A=WORD", help="An answer. Repeatable.")
]
Positions = Annotated[
    list[str] | None,
    Option("--at", metavar="17=ROW,COL", help="A number's cell, counted from 1. Repeatable."),
]
Drawn = Annotated[
    str | None,
    Option("--drawn", metavar="FILE", help="The top rows so far: # block, . white, ? unknown."),
]
Words = Annotated[
    list[str] | None,
    Option("--words", "-w", metavar="FILE", help="Find a layout together with a fill of these."),
]
Sample = Annotated[
    int | None, Option("--sample", metavar="N", help="Draw N different layouts, uniformly.")
]
ShowSummary = Annotated[
    bool, Option("--summary", help="Show the certain cells, and the odds of the rest.")
]
Hint = Annotated[bool, Option("--hint", help="Reveal one certain step and nothing more.")]
Steps = Annotated[bool, Option("--steps", help="Replay a layout row by row, marking the choices.")]
Intended = Annotated[
    str | None,
    Option("--intended", metavar="GRID", help="Is this layout unique, and which hints make it so?"),
]
LayoutEncoding = Annotated[str, Option("--encoding", metavar="NAME", help=names(ENCODINGS))]
_UNIQUENESS = {
    True: "",
    False: "it is not the only one: see --count and --all",
    None: "a brief search left open whether it is the only one: --limit 2 settles that",
}


def command(
    clues: Clues = None,
    size: Sizes = None,
    across: options.Across = None,
    down: options.Down = None,
    symmetry: Symmetries = "rotational",
    start: options.Start = None,
    allow_blank_edges: options.AllowBlankEdges = False,
    min_length: options.MinLength = 3,
    length: Lengths = None,
    answer: Answers = None,
    at: Positions = None,
    drawn: Drawn = None,
    words: Words = None,
    min_score: options.MinScore = None,
    allow_repeats: options.AllowRepeats = False,
    keep_accents: options.KeepAccents = False,
    all_: options.All = False,
    limit: options.Limit = None,
    count: options.Count = False,
    sample: Sample = None,
    summary: ShowSummary = False,
    hint: Hint = False,
    steps: Steps = False,
    intended: Intended = None,
    encoding: LayoutEncoding = "auto",
    timeout: options.Timeout = None,
    seed: options.Seed = 0,
    jobs: options.Cores = None,
    cluster: options.Cluster = None,
    checkpoint: options.Checkpoint = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Rebuild a diagramless puzzle's blocks from its clue numbers.

    Without clue numbers, every valid grid of the size is a solution.

    Example: crossword-cp layout --size 5 --across 1,4,6,7,8 --down 1,2,3,4,5
    """
    mode = options.at_most_one(
        all=all_, limit=limit, count=count, sample=sample,
        summary=summary, hint=hint, steps=steps, intended=intended,
    )  # fmt: skip
    if symmetry.lower() == "any":
        if mode not in (None, "count"):
            raise InputError(f"--symmetry any only counts; --{mode} needs one symmetry")
        mode = "symmetry any"
    if output and mode in ("count", "hint", "steps", "intended", "symmetry any"):
        raise InputError(f"--{mode} lists no grids, so there is nothing for -o to write")
    if sample is not None and sample < 1:
        raise InputError(f"--sample must be at least 1, not {sample}")
    wanted = 1 if mode is None else limit if sample is None else sample
    is_search = mode in (None, "all", "limit", "count")
    if not is_search:
        options.refuse_with(f"--{mode}", cluster=cluster, checkpoint=checkpoint)
    options.require_resumable(checkpoint, mode, output)
    jobs = jobs_for(jobs, cluster, every_core=is_search and not words)
    run = start_run(wanted, timeout, seed, jobs, cluster, checkpoint)
    report = Report("puzzle" if words else "layout", run, as_json, output)
    report.is_diagramless = True
    with report.loading(encoding):
        target = None
        if intended:
            from crossword_cp.formats.puzzles.read import read_grid

            target = read_grid(intended)
        numbering, sizes = clues_and_size(clues, across, down, size, target)
        report.template = clue_sheet(clues, output)
        known = with_hints(numbering, length, answer, at, drawn, keep_accents)
        if words:
            from crossword_cp.formats.words.read import read_words

            known["words"] = read_words(*words, keep_accents=keep_accents)
        problems = problems_for(
            sizes,
            symmetry,
            start=start,
            allow_blank_edges=allow_blank_edges,
            min_length=min_length,
            min_score=min_score,
            allow_repeats=allow_repeats,
            **known,
        )
    if len(problems) == 1 and is_search:
        _solve(problems[0], encoding, report, mode)
    options.refuse_with(
        "several sizes; choose one with --size", cluster=cluster, checkpoint=checkpoint
    )
    from crossword_cp.cli import layout_views

    layout_views.show(mode, problems, encoding, report, target)


def _solve(problem: LayoutProblem, encoding: str, report: Report, mode: str | None) -> None:
    first_only = report.run.wanted == 1
    finder = finder_for(problem, encoding, report.run, needs_all=mode == "count")
    summary = report.solve(finder, counting=mode == "count")
    if summary.status == "impossible":
        from crossword_cp.cli.layout_views import finish_impossible

        finish_impossible(problem, summary, report)
    if first_only and summary.count:
        report.fields["unique"] = summary.unique
        report.finish(summary, _UNIQUENESS[summary.unique])
    report.finish(summary)
