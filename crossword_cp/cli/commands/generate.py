"""`crossword-cp generate`."""

from contextlib import closing
from typing import Annotated

from typer import Option

from crossword_cp.cli import options
from crossword_cp.cli.report import Report, print_json, print_text, start_run
from crossword_cp.construct.design import Design
from crossword_cp.construct.generate import clueless_words, generated
from crossword_cp.errors import InputError
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.puzzles.read import read_grid
from crossword_cp.formats.words.read import read_words
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.numbering import Numbering

Entries = Annotated[
    str | None, Option("--entries", metavar="N|N-M", help="How many entries the grid has.")
]
Blocks = Annotated[str | None, Option("--blocks", metavar="N|N-M", help="How many blocks it has.")]
Theme = Annotated[
    list[str] | None, Option("--theme", metavar="WORD", help="An entry to place. Repeatable.")
]
Template = Annotated[
    str | None, Option("--template", metavar="GRID", help="Keep this grid's letters and blocks.")
]
Fill = Annotated[bool, Option("--fill", help="Fill the grid too; one that resists is replaced.")]
Fillable = Annotated[
    bool, Option("--fillable", help="As --fill, but show only the theme, not the fill found.")
]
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
HowMany = Annotated[int, Option("--limit", metavar="N", help="Make N different grids.")]


def command(
    size: options.Size = None,
    symmetry: options.SymmetryName = "rotational",
    entries: Entries = None,
    blocks: Blocks = None,
    theme: Theme = None,
    template: Template = None,
    fill: Fill = False,
    fillable: Fillable = False,
    words: options.Words = None,
    min_score: options.MinScore = None,
    keep_accents: options.KeepAccents = False,
    numbers: Numbers = False,
    numbers_of: NumbersOf = None,
    clueless: Clueless = None,
    decoys: Decoys = 10,
    near_decoys: NearDecoys = False,
    limit: HowMany = 1,
    timeout: options.Timeout = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Make random grids that look like published ones; 15x15 unless told otherwise.

    Example: crossword-cp generate --theme SNOWFLAKES --theme ICESKATING --fill --seed 3
    """
    mode = options.at_most_one(numbers=numbers, numbers_of=numbers_of, clueless=clueless)
    options.at_most_one(fillable=fillable, fill=fill, clueless=clueless)
    if mode and (limit != 1 or (output and not clueless)):
        raise InputError(f"--{mode} is for one grid, and goes with neither --limit nor -o")
    if numbers_of:
        _print_numbers(read_grid(numbers_of), as_json)
        return
    run = start_run(limit, timeout, seed, 1)
    report = Report("grid", run, as_json, output)
    with report.loading("annealing"):
        typed = read_grid(template, keep_accents=keep_accents) if template else None
        usual = f"{typed.height}x{typed.width}" if typed else "15"
        design = Design(
            *options.parse_size(size or usual),
            symmetry=symmetry,
            entries=options.parse_range(entries, "--entries") if entries else None,
            blocks=options.parse_range(blocks, "--blocks") if blocks else None,
            theme=[spell(word, keep_accents) for word in theme or ()],
            template=typed,
        )
        is_filled = fill or fillable or words or clueless or min_score is not None
        listed = read_words(*words or (), keep_accents=keep_accents) if is_filled else None

    def present(grid: Grid) -> Grid:
        if clueless and listed:
            chosen = clueless_words(grid, listed, decoys, near_decoys, seed)
            write_whole(clueless, "".join(f"{word}\n" for word in chosen).encode())
            return grid.with_cells(dict.fromkeys(grid.white_cells(), EMPTY))
        return _as_designed(grid, design) if fillable else grid

    search = generated(design, listed, min_score, run, present)
    if not numbers:
        report.finish(report.list(search))
    with closing(search):
        for grid in search:
            _print_numbers(grid, as_json)
    report.finish(search.summary)


def _as_designed(fill: Grid, design: Design) -> Grid:
    """The grid with no letters but those of the theme and the template."""
    themed = [s for s in fill.slots if s.direction == "A" and fill.entry(s) in design.theme]
    kept = {cell for slot in themed for cell in slot.cells}
    if typed := design.template:
        kept.update(cell for cell in typed.white_cells() if typed[cell] != EMPTY)
    return fill.with_cells({cell: EMPTY for cell in fill.white_cells() if cell not in kept})


def _print_numbers(grid: Grid, as_json: bool) -> None:
    numbering = Numbering.of(grid)
    if as_json:
        size = f"{grid.height}x{grid.width}"
        print_json({"size": size, "across": numbering.across, "down": numbering.down})
    else:
        lists = (("Across", numbering.across), ("Down", numbering.down))
        print_text("\n".join(f"{name}: {' '.join(map(str, found))}" for name, found in lists))
