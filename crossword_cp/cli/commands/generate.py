"""`crossword-cp generate`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, NoReturn

from typer import Option

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.design_input import DesignOptions, Filling
from crossword_cp.cli.modes import Modes
from crossword_cp.cli.options import Reading, Searching, Writing, option
from crossword_cp.cli.report import Report
from crossword_cp.cli.terminal import print_json, print_text
from crossword_cp.errors import note

_WORDS_NAMED = 40

command = Modes(
    """Design a grid round a theme, and fill it; 15x15 unless told otherwise.

    Example: crossword-cp generate --theme SNOWFLAKES --theme ICESKATING --fill --seed 3
    """,
    heading="What to make",
)

HowMany = Annotated[
    int | None,
    option("--limit N", "Make N grids that differ; with no theme, in every entry."),
]
Fillable = Annotated[
    bool, option("--fillable", "As --fill, but show only the theme, not the fill found.")
]
Best = Annotated[
    bool, option("--best", "Keep improving both, for 30 s unless --timeout says otherwise.")
]
Prefer = Annotated[
    str | None,
    option("--prefer FILE", "As --best, but pack in this list's words, with its clues."),
]
Numbers = Annotated[
    bool, option("--numbers", "Print the clue numbers, as input for layout, not the grid.")
]
NumbersOf = Annotated[str | None, option("--numbers-of GRID", "Print this grid's clue numbers.")]


@dataclass
class Decoys:
    """A Clueless Crossword."""

    clueless: Annotated[
        str | None,
        option(
            "--clueless FILE",
            "Make an empty grid, with its answers and decoys in FILE.",
        ),
    ] = None
    decoys: Annotated[
        int | None, Option("--decoys", metavar="N", min=0, help="For each answer. Default: 10.")
    ] = None
    near_decoys: Annotated[bool, option("--near-decoys", "Make decoys differ by one letter.")] = (
        False
    )


@dataclass
class Designing:
    """The search."""

    timeout: Annotated[
        float | None,
        option("--timeout SECONDS", "Stop then. Default: 120 for each grid."),
    ] = None
    seed: options.Seed = 0
    jobs: Annotated[
        int | None,
        option("--jobs N", "Use N cores. Default: 1, so a seed gives one result."),
    ] = None
    cluster: options.Cluster = None
    as_json: options.Json = False

    def report(self) -> Report:
        return Report("grid", Searching("auto", self.timeout, self.seed, self.jobs, self.as_json))


@command.mode()
def new_grids(
    limit: HowMany,
    fillable: Fillable,
    shape: DesignOptions,
    filling: Filling,
    designing: Designing,
    writing: Writing,
) -> None:
    with designing.report() as report:
        goal = {"limit": 1 if limit is None else limit, "fillable": fillable}
        search = _start(shape, filling, designing, writing, report, fillable, goal)
        _finish(report.list(search), search, report)


@command.mode("best", "prefer")
def best_grid(
    best: Best,
    prefer: Prefer,
    fillable: Fillable,
    shape: DesignOptions,
    filling: Filling,
    designing: Designing,
    writing: Writing,
) -> None:
    with designing.report() as report:
        goal = {"best": True, "fillable": fillable}
        search = _start(shape, filling, designing, writing, report, True, goal, prefer)
        summary = report.last_of(search, lambda _: search.designed[-1].headline)
        _finish(summary, search, report)


@command.mode("clueless")
def answers_among_decoys(
    hiding: Decoys, shape: DesignOptions, filling: Filling, designing: Designing, writing: Writing
) -> None:
    assert hiding.clueless is not None
    inputs = [shape.template, shape.theme.pool, *(filling.words or ())]
    cw.require_replaceable(
        hiding.clueless, inputs=inputs, outputs=[writing.path], force=writing.force
    )
    with designing.report() as report:
        search = _start(shape, filling, designing, Writing(), report, True, {"limit": 1})
        report.write_to(writing, inputs=inputs)
        answer = search.last()
        if answer.grid and search.problem.words:
            made = cw.clueless(
                answer.grid,
                search.problem.words,
                near_decoys=hiding.near_decoys,
                output=hiding.clueless,
                force=True,
                seed=designing.seed,
                **options.given(decoys=hiding.decoys),
            )
            report.show([made.grid])
        _finish(answer.summary, search, report)


@command.mode("numbers")
def new_numbers(
    numbers: Numbers,
    fillable: Fillable,
    shape: DesignOptions,
    filling: Filling,
    designing: Designing,
) -> None:
    with designing.report() as report:
        answer = _start(shape, filling, designing, Writing(), report, fillable, {"limit": 1}).last()
        if answer.grid:
            _print_numbers(answer.grid, designing.as_json)
        report.finish(answer.summary)


@command.mode("numbers_of")
def numbers_in_a_grid(numbers_of: NumbersOf, reading: Reading, designing: Designing) -> None:
    assert numbers_of is not None
    _print_numbers(cw.read_grid(numbers_of, **reading), designing.as_json)


def _start(
    shape: DesignOptions,
    filling: Filling,
    designing: Designing,
    writing: Writing,
    report: Report,
    needs_words: bool,
    goal: dict[str, Any],
    prefer: str | None = None,
) -> "cw.DesignSearch":
    """Read the input, open the output, and return the search, which has not yet begun."""
    inputs = [shape.template, shape.theme.pool, prefer, *(filling.words or ())]
    options.require_one_stdin(*inputs)
    clues: dict[str, str] = {}
    with report.reading():
        design, template = shape.load()
        needs_words = needs_words or bool(design.path_patterns) or shape.theme.pool is not None
        keywords = filling.load(shape.reading, needs_words)
        keywords |= shape.theme.choice(shape.reading)
        if prefer is not None:
            keywords["preferred"], clues = cw.read_clued_words(prefer, **shape.reading)
    keywords |= {**goal, **report.options(), "cluster": designing.cluster}
    search = cw.generate(design, **keywords)
    name = (writing.path or "").lower()
    has_circles = any(entry.circled for entry in search.problem.design.marked.values())
    if has_circles and not name.endswith((".puz", ".ipuz", ".xd", ".pdf", ".svg")):
        note("a text grid leaves out the circles; to keep them, save it with -o as .ipuz or .puz")
    if not name and (design.turning or (template and template.grid.paths)):
        note("a text grid leaves out the paths; to keep them, save it with -o as .ipuz")
    holds_locks = name.endswith((".xd", ".ipuz"))
    as_puzzle = partial(cw.new_puzzle, search, template=template, lock=holds_locks, clues=clues)
    report.write_to(writing, template, as_puzzle=as_puzzle, inputs=inputs)
    return search


def _finish(summary: cw.Summary, search: "cw.DesignSearch", report: Report) -> NoReturn:
    description = search.designed[-1].description if summary.count == 1 else ""
    design, fairness = search.problem.design, ""
    if design.diagramless and summary.count:
        fairness = "one layout fits the numbers, given the size, symmetry and starting square"
    if themes := [designed.theme for designed in search.designed if designed.theme]:
        report.fields["themes"] = themes[-summary.count :]
    report.details += _placed_and_left_out(summary)
    report.finish(summary, description, fairness)


def _placed_and_left_out(summary: cw.Summary) -> Iterator[str]:
    for name, words in (("placed", summary.preferred), ("left out", summary.left_out)):
        if words:
            more = f" and {len(words) - _WORDS_NAMED} more" if words[_WORDS_NAMED:] else ""
            yield f"{len(words)} {name}: {', '.join(words[:_WORDS_NAMED])}{more}"


def _print_numbers(grid: cw.Grid, as_json: bool) -> None:
    if grid.replaced:
        grid.require_ordinary("a list of clue numbers")
    numbering = cw.Numbering.of(grid)
    if as_json:
        size = f"{grid.height}x{grid.width}"
        print_json({"size": size, "across": numbering.across, "down": numbering.down})
    else:
        lists = (("Across", numbering.across), ("Down", numbering.down))
        print_text("\n".join(f"{name}: {' '.join(map(str, found))}" for name, found in lists))
