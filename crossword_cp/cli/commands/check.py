"""`crossword-cp check`."""

from typing import Annotated

from typer import Option

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.fill_input import AllowRoot, LengthMinScore, floors_by_length
from crossword_cp.cli.inputs import (
    USUAL_READING,
    Reading,
    numbering_from,
    require_one_stdin,
    with_reading,
)
from crossword_cp.cli.layout_options import Style
from crossword_cp.cli.report import print_json, print_text
from crossword_cp.cli.terminal import worded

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
NoSharedRoots = Annotated[
    bool, Option("--no-shared-roots", help="A shared root is a fault, not only a warning.")
]
Screen = Annotated[
    bool, Option("--screen", help="An offensive entry is a fault, not only a warning.")
]
Scores = Annotated[bool, Option("--scores", help="List every entry with its score, worst first.")]
Familiar = Annotated[
    float,
    Option("--familiar", metavar="N", help="Warn where two entries that score under N cross."),
]


@with_reading
def command(
    grid: options.GridFile,
    words: options.Words = None,
    min_score: options.MinScore = None,
    allow_repeats: options.AllowRepeats = False,
    given: Given = None,
    length_min_score: LengthMinScore = None,
    no_shared_roots: NoSharedRoots = False,
    allow_root: AllowRoot = None,
    screen: Screen = False,
    scores: Scores = False,
    familiar: Familiar = 50.0,
    reading: Reading = USUAL_READING,
    dot_is_block: options.DotIsBlock = False,
    clues: Clues = None,
    size: options.Size = None,
    across: options.Across = None,
    down: options.Down = None,
    symmetry: RequiredSymmetry = None,
    style: Style = "american",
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
    numbering, _ = numbering_from(clues, across, down, reading["charset"], reading["language"])
    result = cw.check_puzzle(
        grid,
        cw.read_words(*words, **reading) if words else None,
        given=cw.read_grid(given, **reading) if given else None,
        min_score=min_score,
        min_score_by_length=floors_by_length(length_min_score),
        allow_repeats=allow_repeats,
        no_shared_roots=no_shared_roots,
        screen=screen,
        numbering=numbering,
        size=options.parse_size(size) if size else None,
        symmetry=symmetry,
        start=start,
        allow_blank_edges=allow_blank_edges,
        min_length=min_length,
        style=style,
        allowed_roots=allow_root or (),
        familiar=familiar,
        scores=scores,
        dot_is_block=dot_is_block,
        **reading,
    )
    if as_json:
        record = {
            "valid": result.valid,
            "checked": result.checked,
            "faults": [worded(fault) for fault in result.faults],
            "warnings": [worded(warning.text) for warning in result.warnings],
            "entries": result.entries,
            "blocks": result.blocks,
        }
        if scores:
            record["scores"] = [entry._asdict() for entry in result.scores]
        print_json(record)
    else:
        print_text(worded(str(result)))
    raise SystemExit(0 if result.valid else 1)
