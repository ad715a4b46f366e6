"""`crossword-cp layout`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from typer import Argument, Option

from crossword_cp.cli import layout_options, options
from crossword_cp.cli.inputs import USUAL_READING, Reading, require_one_stdin, with_reading
from crossword_cp.cli.layout_input import (
    clue_sheet,
    clues_and_size,
    parse_sizes,
    problems_for,
    rules_of,
    with_hints,
)
from crossword_cp.cli.report import Report, start_run
from crossword_cp.construct.finder import finder_for
from crossword_cp.errors import InputError
from crossword_cp.layout.encodings import ENCODINGS
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.numbering import NumberingError
from crossword_cp.solvers.cores import jobs_for
from crossword_cp.solvers.encoding import names

if TYPE_CHECKING:
    from crossword_cp.puzzle.document import Puzzle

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
    str | None,
    Option(
        "--symmetry",
        metavar="NAME",
        help=f"{options.SYMMETRIES}. Default: rotational. any counts under each; with no --size, "
        "it finds the likeliest sizes and symmetries.",
    ),
]
Style = Annotated[str | None, layout_options.STYLE]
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
Reveal = Annotated[
    str | None,
    Option(
        "--reveal",
        metavar="WHAT",
        help="Reveal only this: size, symmetry, start, block (the next one), an entry such as 17A "
        "(its length), clue (the one that would settle most) or cells (all that are certain).",
    ),
]
Check = Annotated[
    bool, Option("--check", help="Is the work so far right? Name its mistakes, and nothing else.")
]
Steps = Annotated[bool, Option("--steps", help="Replay a layout row by row, marking the choices.")]
Intended = Annotated[
    str | None,
    Option(
        "--intended",
        metavar="GRID",
        help="Is this layout unique, and which hints make it so? -o writes the puzzle with them in "
        "its notes.",
    ),
]
LayoutEncoding = Annotated[str, Option("--encoding", metavar="NAME", help=names(ENCODINGS))]
_SHAPE_TOPICS = ("size", "symmetry")
_UNIQUENESS = {
    True: "",
    False: "it is not the only one: see --count and --all",
    None: "a brief search left open whether it is the only one: --limit 2 settles that",
}


@with_reading
def command(
    clues: Clues = None,
    size: Sizes = None,
    across: options.Across = None,
    down: options.Down = None,
    symmetry: Symmetries = None,
    style: Style = None,
    start: options.Start = None,
    allow_blank_edges: options.AllowBlankEdges = False,
    min_length: options.MinLength = 3,
    length: layout_options.Lengths = None,
    answer: layout_options.Answers = None,
    at: layout_options.Positions = None,
    drawn: layout_options.Drawn = None,
    fragment: layout_options.Fragments = None,
    words: Words = None,
    min_score: options.MinScore = None,
    allow_repeats: options.AllowRepeats = False,
    reading: Reading = USUAL_READING,
    all_: options.All = False,
    limit: options.Limit = None,
    count: options.Count = False,
    sample: Sample = None,
    summary: ShowSummary = False,
    hint: Hint = False,
    reveal: Reveal = None,
    check: Check = False,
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
        all=all_, limit=limit, count=count, sample=sample, summary=summary,
        hint=hint, reveal=reveal, check=check, steps=steps, intended=intended,
    )  # fmt: skip
    about = "next" if reveal is None else _topic(reveal)
    is_any = (symmetry or "").lower() == "any"
    if (
        is_any
        and mode not in (None, "count", "all", "limit", "hint")
        and about not in _SHAPE_TOPICS
    ):
        raise InputError(f"--symmetry any only counts or searches; --{mode} needs one symmetry")
    if output and mode in ("count", "hint", "reveal", "check", "steps") and about != "cells":
        raise InputError(f"--{mode} lists no grids, so there is nothing for -o to write")
    if sample is not None and sample < 1:
        raise InputError(f"--sample must be at least 1, not {sample}")
    wanted = 1 if mode is None else limit if sample is None else sample
    is_search = mode in (None, "all", "limit", "count") and not is_any
    if not is_search:
        options.refuse_with(
            "--symmetry any" if is_any else f"--{mode}", cluster=cluster, checkpoint=checkpoint
        )
    options.require_resumable(checkpoint, mode, output)
    jobs = jobs_for(jobs, cluster, every_core=is_search and not words)
    run = start_run(wanted, timeout, seed, jobs, cluster, checkpoint)
    report = Report("puzzle" if words else "layout", run, as_json, output)
    run = report.run
    report.is_diagramless = True
    require_one_stdin(clues, drawn, intended, *(fragment or ()))
    known: dict[str, Any] = {"allow_blank_edges": allow_blank_edges, "min_length": min_length}
    symmetries, styles = None if is_any or not symmetry else [symmetry], [style] if style else None
    try:
        with report.loading(encoding):
            target = None
            if intended:
                from crossword_cp.formats.puzzles.read import read_puzzle

                target = read_puzzle(intended, **reading)
                symmetry, style = rules_of(target.grid, symmetry, style)
            grid, charset = target.grid if target else None, reading["charset"]
            numbering, sizes = clues_and_size(
                clues, across, down, size, grid, charset, reading["language"]
            )
            report.template = None if intended else clue_sheet(clues, output, charset)
            known |= with_hints(numbering, length, answer, at, drawn, fragment, reading)
            known |= {"start": start, "min_score": min_score, "allow_repeats": allow_repeats}
            if words:
                from crossword_cp.formats.words.read import read_words

                known["words"] = read_words(*words, **reading)
    except NumberingError as error:
        from crossword_cp.cli.layout_views.ending import with_corrections

        given = parse_sizes(size) if size else None
        raise with_corrections(error, run, given, symmetries, styles, **known) from None

    if mode == "hint" and (is_any or len(sizes) != 1):
        about = "symmetry" if len(sizes) == 1 else "size"
    lists_fits = len(sizes) != 1 if mode in ("all", "limit") else mode is None and not sizes
    if about in _SHAPE_TOPICS or (is_any and lists_fits and numbering and not words):
        from crossword_cp.cli.layout_views.shapes import show_fits

        symmetries = None if about == "symmetry" else symmetries
        asked = about if about in _SHAPE_TOPICS else mode
        show_fits(sizes or None, symmetries, styles, known, encoding, report, asked)
    problems = problems_for(sizes, symmetry or "rotational", style=style or "american", **known)
    if len(problems) == 1 and is_search:
        _solve(problems[0], encoding, report, mode)
    options.refuse_with(
        "several sizes; choose one with --size", cluster=cluster, checkpoint=checkpoint
    )
    if is_any and mode in ("all", "limit"):
        raise InputError(f"here --symmetry any only counts; --{mode} needs one symmetry")
    _show("count" if is_any else mode, about, problems, encoding, report, target)


def _topic(text: str) -> str:
    if text.lower() in (*_SHAPE_TOPICS, "start", "block", "clue", "cells"):
        return text.lower()
    if not text.strip()[:1].isdigit():
        raise InputError(
            f"--reveal is size, symmetry, start, block, clue, cells or an entry, not {text!r}"
        )
    return text


def _show(
    mode: str | None,
    about: str,
    problems: list[LayoutProblem],
    encoding: str,
    report: Report,
    intended: "Puzzle | None",
) -> NoReturn:
    from crossword_cp.cli.layout_views import hints, shapes, survey

    if mode == "count":
        if report.output:
            raise InputError("counting lists no grids, so there is nothing for -o to write")
        shapes.count_each(problems, encoding, report)
    if mode in (None, "all", "limit"):
        shapes.list_each(problems, encoding, report)
    if len(problems) > 1:
        raise InputError(f"--{mode} needs one size; --reveal size gives the likeliest")
    if intended:
        hints.show_review(problems[0], encoding, report, intended)
    view = {
        "sample": survey.show_sample,
        "summary": survey.show_summary,
        "steps": survey.show_steps,
        "check": hints.show_check,
        "cells": survey.show_certain,
    }.get(about if mode == "reveal" else str(mode), partial(hints.show_hint, about=about))
    view(problems[0], encoding, report)


def _solve(problem: LayoutProblem, encoding: str, report: Report, mode: str | None) -> None:
    first_only = report.run.wanted == 1
    finder = finder_for(problem, encoding, report.run, needs_all=mode == "count")
    summary = report.solve(finder, counting=mode == "count")
    if summary.status == "impossible":
        from crossword_cp.cli.layout_views.ending import finish_impossible

        finish_impossible([problem], summary, report)
    if first_only and summary.count:
        report.fields["unique"] = summary.unique
        report.finish(summary, _UNIQUENESS[summary.unique])
    report.finish(summary)
