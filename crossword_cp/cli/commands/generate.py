"""`crossword-cp generate`."""

from collections.abc import Generator
from contextlib import closing, suppress
from functools import partial
from typing import Annotated

from typer import Option

from crossword_cp.cli import design_input, options
from crossword_cp.cli.design_output import NewPuzzles, figures
from crossword_cp.cli.fill_input import AllowRoot
from crossword_cp.cli.inputs import USUAL_READING, Reading, require_one_stdin, spelt, with_reading
from crossword_cp.cli.layout_options import Style
from crossword_cp.cli.report import Report, print_json, print_text, start_run
from crossword_cp.cli.terminal import say
from crossword_cp.construct.clueless import clueless_words
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.generate import generate
from crossword_cp.errors import InputError
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.puzzles.output import format_of
from crossword_cp.formats.puzzles.read import read_grid, read_puzzle
from crossword_cp.formats.words.read import read_words
from crossword_cp.puzzle.enumeration import enumerations
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.solvers.cores import jobs_for
from crossword_cp.solvers.search import Search, Summary

Fill = Annotated[
    bool, Option("--fill", help="Design blocks and fill together. Any word option implies it.")
]
Fillable = Annotated[
    bool, Option("--fillable", help="As --fill, but show only the theme, not the fill found.")
]
Floor = Annotated[
    float | None,
    Option("--min-score", metavar="N", help="Use no word that scores less. Bundled list: 50."),
]
Best = Annotated[
    bool, Option("--best", help="Keep improving both, for 30 s unless --timeout says otherwise.")
]
Prefer = Annotated[
    str | None,
    Option("--prefer", metavar="FILE", help="As --best, but first pack in this list's words."),
]
SharedRoots = Annotated[
    bool, Option("--allow-shared-roots", help="Let entries share a root, as SPA and SPAS do.")
]
NoScreen = Annotated[bool, Option("--no-screen", help="Do not leave out offensive words.")]
Numbers = Annotated[
    bool, Option("--numbers", help="Print the clue numbers, as input for layout, not the grid.")
]
NumbersOf = Annotated[
    str | None, Option("--numbers-of", metavar="GRID", help="Print this grid's clue numbers.")
]
Clueless = Annotated[
    str | None,
    Option(
        "--clueless",
        metavar="FILE",
        help="Make a Clueless Crossword: an empty grid, with its answers and decoys in FILE.",
    ),
]
Decoys = Annotated[int, Option("--decoys", metavar="N", min=0, help="Decoys for each answer.")]
NearDecoys = Annotated[bool, Option("--near-decoys", help="Make decoys differ by one letter.")]
HowMany = Annotated[
    int | None,
    Option("--limit", metavar="N", help="Make N grids that differ; with no theme, in every entry."),
]
Timeout = Annotated[
    float | None,
    Option("--timeout", metavar="SECONDS", help="Stop then. Default: 120 for each grid."),
]
Jobs = Annotated[
    int | None,
    Option("--jobs", metavar="N", help="Use N cores. Default: 1, so that a seed gives one result."),
]


@with_reading
def command(
    theme: design_input.Theme = None,
    theme_down: design_input.ThemeDown = None,
    pin: design_input.Pins = None,
    any_order: design_input.AnyOrder = False,
    size: options.Size = None,
    symmetry: options.SymmetryName = "rotational",
    style: Style = "american",
    entries: design_input.Entries = None,
    blocks: design_input.Blocks = None,
    template: design_input.Template = None,
    fill: Fill = False,
    fillable: Fillable = False,
    words: options.Words = None,
    min_score: Floor = None,
    reading: Reading = USUAL_READING,
    allow_shared_roots: SharedRoots = False,
    allow_root: AllowRoot = None,
    no_screen: NoScreen = False,
    best: Best = False,
    prefer: Prefer = None,
    numbers: Numbers = False,
    numbers_of: NumbersOf = None,
    clueless: Clueless = None,
    decoys: Decoys = 10,
    near_decoys: NearDecoys = False,
    limit: HowMany = None,
    timeout: Timeout = None,
    seed: options.Seed = 0,
    jobs: Jobs = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Design a grid round a theme, and fill it; 15x15 unless told otherwise.

    Example: crossword-cp generate --theme SNOWFLAKES --theme ICESKATING --fill --seed 3
    """
    mode = options.at_most_one(numbers=numbers, numbers_of=numbers_of, clueless=clueless)
    options.at_most_one(fillable=fillable, fill=fill, clueless=clueless)
    is_best, limit = best or prefer is not None, 1 if limit is None else limit
    if mode and (limit != 1 or is_best or (output and not clueless)):
        raise InputError(f"--{mode} is for one grid, and goes with none of --limit, --best and -o")
    if is_best and limit != 1:
        raise InputError("--best and --prefer improve one grid, so they do not go with --limit")
    if numbers_of:
        _print_numbers(read_grid(numbers_of, charset=reading["charset"]), as_json)
        return
    require_one_stdin(template, prefer, *words or ())
    run = start_run(None if is_best else limit, timeout, seed, jobs_for(jobs, cluster), cluster)
    report = Report("grid", run, as_json, output)
    run = report.run
    with report.loading("annealing"):
        drawn = read_puzzle(template, **reading) if template else None
        design = design_input.design_from(
            size=size, symmetry=symmetry, style=style, entries=entries, blocks=blocks,
            theme=theme, theme_down=theme_down, pins=pin, any_order=any_order,
            template=drawn.grid if drawn else None, reading=reading,
        )  # fmt: skip
        is_filled = fill or fillable or words or clueless or is_best or min_score is not None
        brief = DesignProblem(
            design,
            read_words(*words or (), **reading) if is_filled else None,
            min_score,
            no_shared_roots=not allow_shared_roots,
            screen=not no_screen,
            allowed_roots=[spelt(word, reading) for word in allow_root or ()],
            preferred=None if prefer is None else read_words(prefer, **reading),
        )
    typed = enumerations((theme or []) + (theme_down or []), partial(spelt, reading=reading))
    kind = format_of(report.output) if report.output else "text"
    puzzles = NewPuzzles(
        brief=brief, typed=typed, drawn=drawn, holds_locks=kind in ("ipuz", "xd") and not clueless
    )
    report.template, latest = puzzles, puzzles.latest

    def present(made: DesignedGrid) -> Grid:
        latest[:] = [made]
        if clueless and brief.words is not None:
            chosen = clueless_words(made.grid, brief.words, decoys, near_decoys, run)
            write_whole(clueless, "".join(f"{word}\n" for word in chosen).encode())
            return made.grid.with_cells(dict.fromkeys(made.grid.white_cells(), EMPTY))
        return made.pattern if fillable else made.grid

    if is_best:
        summary = _show_the_last(generate(brief, run, True, present), latest, report)
    elif numbers:
        with closing(search := generate(brief, run, present=present)):
            for grid in search:
                _print_numbers(grid, as_json)
        report.finish(search.summary)
    else:
        summary = report.list(generate(brief, run, present=present))
    if summary.count != 1:
        report.finish(summary)
    report.fields |= figures(latest[0])
    report.finish(summary, latest[0].description)


def _show_the_last(search: Search, latest: list[DesignedGrid], report: Report) -> Summary:
    def last_only() -> Generator[Grid]:
        grids = []
        with suppress(KeyboardInterrupt), search:
            for grid in search:
                grids = [grid]
                if not report.as_json:
                    say(f"{report.run.seconds:6.2f} s  {latest[0].description}")
        yield from grids

    report.show(last_only())
    return search.summary


def _print_numbers(grid: Grid, as_json: bool) -> None:
    numbering = Numbering.of(grid)
    if as_json:
        size = f"{grid.height}x{grid.width}"
        print_json({"size": size, "across": numbering.across, "down": numbering.down})
    else:
        lists = (("Across", numbering.across), ("Down", numbering.down))
        print_text("\n".join(f"{name}: {' '.join(map(str, found))}" for name, found in lists))
