"""`crossword-cp layout`."""

from dataclasses import asdict, replace
from typing import Annotated, Any

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.layout_input import LayoutOptions, WholePuzzle
from crossword_cp.cli.layout_report import LayoutReport
from crossword_cp.cli.modes import Modes
from crossword_cp.cli.options import Searching, Spreading, Writing, option
from crossword_cp.cli.terminal import print_json, print_text

command = Modes(
    """Rebuild a diagramless puzzle's blocks from its clue numbers.

    Without clue numbers, every valid grid of the size is a solution.

    Example: crossword-cp layout --size 5 --across 1,4,6,7,8 --down 1,2,3,4,5
    """
)

By = Annotated[
    str | None, option("--by entries|blocks", "Count the layouts with each number of these.")
]
Sample = Annotated[int | None, option("--sample N", "Draw N different layouts, uniformly.", min=1)]
ShowSummary = Annotated[
    bool, option("--summary", "Show the certain cells, and the odds of the rest.")
]
Hint = Annotated[bool, option("--hint", "Reveal one certain step and nothing more.")]
Reveal = Annotated[
    str | None,
    option(
        "--reveal WHAT",
        "Reveal only this: size, symmetry, start, block (the next one), an entry such as 17A (its "
        "length), clue (the one that would settle most) or cells (all that are certain).",
    ),
]
Check = Annotated[
    bool, option("--check", "Is the work so far right? Name its mistakes, and nothing else.")
]
Steps = Annotated[bool, option("--steps", "Replay a layout row by row, marking the choices.")]
Intended = Annotated[
    str | None,
    option(
        "--intended GRID",
        "Is this layout unique, and which hints make it so? -o writes the puzzle as a diagramless "
        "with those hints.",
    ),
]

_UNIQUENESS = {
    True: "",
    False: "it is not the only one: see --count and --all",
    None: "a brief search left open whether it is the only one: --limit 2 settles that",
}
_NOTHING_TO_REVEAL = {
    "start": "the starting square is not certain",
    "block": "no further block is certain",
    "clue": "no entry's length is in doubt",
}


@command.mode()
def one(
    layout: LayoutOptions,
    whole: WholePuzzle,
    searching: Searching,
    spreading: Spreading,
    writing: Writing,
) -> None:
    with LayoutReport(searching, layout, whole) as report:
        family = report.load(writing)
        if not family.has_any_symmetry:
            _list(report, 1, spreading)
        elif family.numbering and not family.sizes and not whole.words:
            report.finish_fits(cw.guess(family, **report.options(spreading)))
        elif writing.path:
            raise cw.InputError("--symmetry any counts here, so there is nothing for -o to write")
        else:
            report.finish_count(cw.count(family, **report.options(spreading)))


@command.mode("all_")
def every(
    all_: options.All,
    checkpoint: options.Checkpoint,
    layout: LayoutOptions,
    whole: WholePuzzle,
    searching: Searching,
    spreading: Spreading,
    writing: Writing,
) -> None:
    with LayoutReport(searching, layout, whole) as report:
        report.load(writing, checkpoint)
        _list(report, None, spreading, checkpoint)


@command.mode("limit")
def some(
    limit: options.Limit,
    layout: LayoutOptions,
    whole: WholePuzzle,
    searching: Searching,
    spreading: Spreading,
    writing: Writing,
) -> None:
    with LayoutReport(searching, layout, whole) as report:
        report.load(writing)
        _list(report, limit, spreading)


def _list(
    report: LayoutReport, limit: int | None, spreading: Spreading, checkpoint: str | None = None
) -> None:
    family, keywords = report.family, report.options(spreading, checkpoint)
    if family.has_any_symmetry and family.numbering and len(family.sizes) != 1:
        report.finish_fits(cw.fits(family, limit, **keywords))
    summary = report.list(cw.solve(family, limit=limit, **keywords))
    if limit != 1 or not report.last:
        report.conclude(summary)
    report.fields["unique"] = summary.unique
    if family.is_one_problem:
        report.conclude(summary, _UNIQUENESS[summary.unique])
    size = f"{report.last.height}x{report.last.width}"
    report.conclude(summary, f"{size} is the smallest size that fits; --count tries them all")


@command.mode("count")
def how_many(
    count: options.Count,
    by: By,
    checkpoint: options.Checkpoint,
    layout: LayoutOptions,
    whole: WholePuzzle,
    searching: Searching,
    spreading: Spreading,
) -> None:
    with LayoutReport(searching, layout, whole) as report:
        family = report.load()
        summary = cw.count(family, by=by, **report.options(spreading, checkpoint))
        if by and summary.by:
            report.show_tally(by, summary.by)
        report.finish_count(summary)


@command.mode("sample")
def at_random(
    sample: Sample, layout: LayoutOptions, searching: Searching, writing: Writing
) -> None:
    assert sample is not None
    with LayoutReport(searching, layout) as report:
        family = report.load(writing)
        report.conclude(report.list(cw.sample(family, sample, **report.options())))


@command.mode("summary")
def shared_cells(
    summary: ShowSummary, layout: LayoutOptions, searching: Searching, writing: Writing
) -> None:
    with LayoutReport(searching, layout) as report:
        family = report.load()
        report.guard(writing)
        try:
            found = cw.survey(family, **report.options())
        except cw.Interrupted as stop:
            found = stop.partial or cw.Survey(summary=stop.summary)
        report.conclude(found.summary, report.show_cells(found, writing))


@command.mode("steps")
def replay(steps: Steps, layout: LayoutOptions, searching: Searching) -> None:
    with LayoutReport(searching, layout) as report:
        found = cw.steps(report.load(), **report.options())
        if found.replay and report.as_json:
            print_json(
                {"grid": found.replay.grid.rows, "choices": sorted(found.replay.choices or ())}
            )
        elif found.replay:
            print_text(str(found.replay))
        report.conclude(found.summary)


@command.mode("hint")
def next_hint(hint: Hint, layout: LayoutOptions, searching: Searching) -> None:
    one_fact("next", layout, searching, Writing())


@command.mode("reveal")
def one_fact(reveal: Reveal, layout: LayoutOptions, searching: Searching, writing: Writing) -> None:
    about = (reveal or "").lower()
    if writing.path and about != "cells":
        raise cw.InputError("--reveal lists no grids, so there is nothing for -o to write")
    with LayoutReport(searching, layout) as report:
        family = report.load()
        if about == "cells":
            report.guard(writing)
            cells = cw.certain(family, **report.options())
            shown = cw.Survey(summary=cells.summary, certain=cells.certain, settled=cells.settled)
            report.conclude(cells.summary, report.show_cells(shown, writing), verdict=False)
        found, remarks = cw.hint(family, about, **report.options()), []
        if found.hint or found.summary.status == cw.Status.SOLVED:
            report.fields["hint"] = found.hint and _hint_record(found.hint)
        if found.hint and not report.as_json:
            print_text(str(found.hint))
        if not found.hint and found.summary.status == cw.Status.SOLVED:
            remarks.append(_NOTHING_TO_REVEAL.get(about, "nothing more is certain"))
        if found.assumed and not (found.hint and found.hint.kind in ("size", "symmetry")):
            remarks.append("this assumes the likeliest size and symmetry")
        if found.corrections or (not found.assumed and not family.is_one_problem):
            report.finish_guess(found.summary, found.corrections, *remarks)
        report.conclude(found.summary, *remarks, verdict=False)


@command.mode("check")
def work_so_far(
    check: Check, layout: LayoutOptions, whole: WholePuzzle, searching: Searching
) -> None:
    with LayoutReport(searching, layout, whole) as report:
        found = cw.mistakes(report.load(), **report.options())
        report.fields["mistakes"] = [list(map(_hint_record, each)) for each in found.mistakes]
        if not report.as_json and (found.mistakes or found.summary.status == cw.Status.SOLVED):
            print_text(str(found))
        if found.mistakes:
            report.finish(found.summary)
        report.conclude(found.summary, verdict=False)


@command.mode("intended")
def is_it_fair(
    intended: Intended, layout: LayoutOptions, searching: Searching, writing: Writing
) -> None:
    assert intended is not None
    options.require_one_stdin(intended, *layout.files)
    with LayoutReport(searching, layout) as report:
        with report.reading():
            puzzle = cw.read_puzzle(intended, **layout.reading)
            told = layout.load(numbering=cw.Numbering.of(puzzle.grid))
        report.guard(writing, carried=replace(puzzle, diagramless=True), inputs=[intended])
        found = cw.fairness(puzzle, told, **report.options())
        if found.summary.unique is not None and not report.as_json:
            print_text(str(found))
        if found.hints is not None:
            report.fields["hints"] = list(map(_hint_record, found.hints))
        if found.puzzle and writing.path:
            cw.write_puzzle(found.puzzle, writing.path, force=True)
            report.finish(found.summary, f"wrote {writing.path}", verdict=False)
        report.finish(found.summary, verdict=False)


def _hint_record(hint: cw.Hint) -> dict[str, Any]:
    return asdict(hint) | {"text": str(hint)}
