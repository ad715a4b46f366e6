"""`crossword-cp check`."""

from typing import Annotated, Any

from typer import Option

from crossword_cp.api.searches import check
from crossword_cp.cli import options
from crossword_cp.cli.fill_input import AllowRoot, LengthMinScore, floors_by_length
from crossword_cp.cli.inputs import (
    USUAL_READING,
    Reading,
    numbering_from,
    require_one_stdin,
    spelt,
    with_reading,
)
from crossword_cp.cli.layout_options import Style
from crossword_cp.cli.report import print_json, print_text
from crossword_cp.cli.terminal import say
from crossword_cp.fill.analysis.review import review
from crossword_cp.fill.problem import FillProblem
from crossword_cp.formats.puzzles.read import read_grid, read_puzzle
from crossword_cp.formats.words.read import read_words
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid
from crossword_cp.puzzle.words import DEFAULT_SCORE, WordList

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
_HOLD_CLUES = (".puz", ".ipuz", ".xd", ".jpz", ".cfp")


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
    familiar: Familiar = DEFAULT_SCORE,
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
    puzzle = read_puzzle(grid, dot_is_block=dot_is_block, **reading)
    checked = puzzle.grid
    numbering, _ = numbering_from(clues, across, down, reading["charset"], reading["language"])
    allowed_roots = [spelt(word, reading) or word for word in allow_root or ()]
    as_layout = any(
        [numbering, size, symmetry, start is not None, allow_blank_edges, min_length != 3]
    )
    as_fill = any(
        [
            words,
            min_score is not None,
            allow_repeats,
            given,
            length_min_score,
            no_shared_roots,
            screen,
        ]
    )
    if not as_fill and not as_layout:
        as_fill = any(checked[cell] != EMPTY for cell in checked.white_cells())
        as_layout = not as_fill
        if as_fill and any(checked[cell] == EMPTY for cell in checked.white_cells()):
            say("note: to check only the blocks of an unfinished grid, add --symmetry rotational")
    as_layout |= style != "american"

    faults, typed = [], read_grid(given, **reading) if given else None
    listed = read_words(*words or (), **reading) if as_fill or scores else None
    if as_layout:
        layout = LayoutProblem(
            *(options.parse_size(size) if size else (checked.height, checked.width)),
            numbering,
            symmetry=symmetry or "none",
            start=start,
            allow_blank_edges=allow_blank_edges,
            min_length=min_length,
            style=style,
        )
        faults += check(layout, checked)
    if as_fill and listed is not None:
        blank = checked.with_cells(dict.fromkeys({*checked.white_cells()} - puzzle.given, EMPTY))
        fill = FillProblem(
            blank if typed is None else typed,
            listed,
            min_score=min_score,
            allow_repeats=allow_repeats,
            min_score_by_length=floors_by_length(length_min_score),
            no_shared_roots=no_shared_roots,
            allowed_roots=allowed_roots,
            screen=screen,
        )
        faults += check(fill, checked)
    warnings = review(
        puzzle if puzzle.clues or grid.lower().endswith(_HOLD_CLUES) else checked,
        listed,
        given=typed,
        symmetry=symmetry,
        style=style,
        allowed_roots=allowed_roots,
        familiar=familiar,
    )
    entries = _scored(checked, listed) if scores and listed is not None else []
    counts = {"entries": len(checked.slots), "blocks": str(checked).count(BLOCK)}
    kinds = [kind for kind, wanted in (("layout", as_layout), ("fill", as_fill)) if wanted]
    if as_json:
        print_json(
            {"valid": not faults, "checked": kinds, "faults": faults, "warnings": warnings}
            | counts
            | ({"scores": entries} if scores else {})
        )
    else:
        verdict = f"{'not a' if faults else 'a'} valid {' and '.join(kinds)}"
        verdict += ": {entries} entries, {blocks} blocks".format(**counts)
        print_text("\n  ".join([verdict, *faults, *(f"warning: {text}" for text in warnings)]))
        width = max((len(entry["word"]) for entry in entries), default=0)
        for entry in entries:
            score = "unlisted" if entry["score"] is None else f"{entry['score']:g}"
            print_text(f"{entry['slot']:>4}  {entry['word']:{width}}  {score}")
    raise SystemExit(1 if faults else 0)


def _scored(grid: Grid, words: WordList) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = [
        {"slot": slot.name, "word": entry, "score": words.score(entry)}
        for slot in grid.slots
        if EMPTY not in (entry := grid.entry(slot))
    ]
    return sorted(entries, key=lambda entry: (entry["score"] is not None, entry["score"] or 0))
