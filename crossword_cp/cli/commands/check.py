"""`crossword-cp check`."""

from typing import Annotated

import typer
from typer import Option

from crossword_cp.api import check
from crossword_cp.cli import options
from crossword_cp.cli.inputs import numbering_from, require_one_stdin
from crossword_cp.cli.report import print_json, print_text
from crossword_cp.cli.terminal import say
from crossword_cp.fill.analysis.review import review
from crossword_cp.fill.problem import FillProblem
from crossword_cp.formats.puzzles.read import read_grid
from crossword_cp.formats.words.read import read_words
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY

Given = Annotated[
    str | None,
    Option(
        "--given",
        metavar="FILE",
        help="The grid before it was filled. Entries typed there may be unlisted or repeated.",
    ),
]
Clues = Annotated[
    str | None, Option("--clues", metavar="FILE", help="Clue lists that the numbers must match.")
]
RequiredSymmetry = Annotated[
    str | None, Option("--symmetry", metavar="NAME", help=f"Require {options.SYMMETRIES}.")
]


def command(
    grid: options.GridFile,
    words: options.Words = None,
    min_score: options.MinScore = None,
    allow_repeats: options.AllowRepeats = False,
    given: Given = None,
    keep_accents: options.KeepAccents = False,
    dot_is_block: options.DotIsBlock = False,
    clues: Clues = None,
    size: options.Size = None,
    across: options.Across = None,
    down: options.Down = None,
    symmetry: RequiredSymmetry = None,
    start: options.Start = None,
    allow_blank_edges: options.AllowBlankEdges = False,
    min_length: options.MinLength = 3,
    as_json: options.Json = False,
) -> None:
    """Check a fill or a layout; exit with 0 if it is valid and 1 if not.

    Word options check the letters, and layout options check the blocks. With neither, a grid that
    has letters is checked as a fill, and one that has none as a layout. What an editor would
    remark on is added as warnings, which do not affect the exit status.

    Example: crossword-cp check filled.txt --words mine.dict --given grid.txt
    """
    require_one_stdin(grid, given, clues, *words or ())
    checked = read_grid(grid, dot_is_block=dot_is_block, keep_accents=keep_accents)
    numbering, _ = numbering_from(clues, across, down)
    as_layout = any(
        [numbering, size, symmetry, start is not None, allow_blank_edges, min_length != 3]
    )
    as_fill = any([words, min_score is not None, allow_repeats, given])
    if not as_fill and not as_layout:
        as_fill = any(checked[cell] != EMPTY for cell in checked.white_cells())
        as_layout = not as_fill
        if as_fill and any(checked[cell] == EMPTY for cell in checked.white_cells()):
            say("note: to check only the blocks of an unfinished grid, add --symmetry rotational")

    faults, listed = [], None
    if as_layout:
        layout = LayoutProblem(
            *(options.parse_size(size) if size else (checked.height, checked.width)),
            numbering,
            symmetry=symmetry or "none",
            start=start,
            allow_blank_edges=allow_blank_edges,
            min_length=min_length,
        )
        faults += check(layout, checked)
    if as_fill:
        blank = checked.with_cells(dict.fromkeys(checked.white_cells(), EMPTY))
        fill = FillProblem(
            read_grid(given, keep_accents=keep_accents) if given else blank,
            listed := read_words(*words or (), keep_accents=keep_accents),
            min_score=min_score,
            allow_repeats=allow_repeats,
        )
        faults += check(fill, checked)
    warnings = review(checked, listed)
    counts = {"entries": len(checked.slots), "blocks": str(checked).count(BLOCK)}
    kinds = [kind for kind, wanted in (("layout", as_layout), ("fill", as_fill)) if wanted]
    if as_json:
        print_json(
            {"valid": not faults, "checked": kinds, "faults": faults, "warnings": warnings} | counts
        )
    else:
        verdict = f"{'not a' if faults else 'a'} valid {' and '.join(kinds)}"
        verdict += ": {entries} entries, {blocks} blocks".format(**counts)
        print_text("\n  ".join([verdict, *faults, *(f"warning: {text}" for text in warnings)]))
    raise typer.Exit(1 if faults else 0)
