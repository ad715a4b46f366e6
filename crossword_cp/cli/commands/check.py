"""`crossword-cp check`."""

from dataclasses import asdict, dataclass
from typing import Annotated

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.fill_input import AllowRoot, LengthMinScore, floors_by_length
from crossword_cp.cli.layout_input import read_numbers
from crossword_cp.cli.modes import Modes
from crossword_cp.cli.options import Reading, option, require_one_stdin
from crossword_cp.cli.terminal import print_json, print_text, worded

command = Modes(
    """Check a fill, a layout or a proof; exit with 0 if it is valid and 1 if not.

    Word options check the letters, and layout options check the blocks. With neither, a grid that
    has letters is checked as a fill, and one that has none as a layout. What an editor would
    remark on is added as warnings, which do not affect the exit status.

    Example: crossword-cp check filled.txt --words mine.dict --given grid.txt
    """,
    heading="Options",
)

Proof = Annotated[
    str | None,
    option(
        "--proof FILE",
        "Check this proof from `fill --proof`, against the unfilled grid and the words.",
    ),
]
Given = Annotated[
    str | None,
    option(
        "--given FILE",
        "The grid before it was filled. Entries typed there may be unlisted or repeated.",
    ),
]
Clues = Annotated[str | None, option("--clues FILE", "Clue lists that the numbers must match.")]
RequiredSymmetry = Annotated[
    str | None, option("--symmetry NAME", f"Require {options.SYMMETRIES}.")
]
NoSharedRoots = Annotated[
    bool, option("--no-shared-roots", "A shared root is a fault, not only a warning.")
]
Screen = Annotated[bool, option("--screen", "An offensive entry is a fault, not only a warning.")]
Prefer = Annotated[
    options.Texts,
    options.repeatable("--prefer", "FILE", "Allow these words too, and count the letters in them."),
]
Scores = Annotated[bool, option("--scores", "List every entry with its score, worst first.")]
Familiar = Annotated[
    float | None, option("--familiar N", "Warn where two entries under N cross. Usually 50.")
]


@dataclass
class Listed:
    """Checking the letters."""

    words: options.Words = None
    min_score: options.MinScore = None
    length_min_score: LengthMinScore = None
    allow_repeats: options.AllowRepeats = False


@dataclass
class AsFill(Listed):
    """Checking the letters."""

    given: Given = None
    no_shared_roots: NoSharedRoots = False
    allow_root: AllowRoot = None
    screen: Screen = False
    familiar: Familiar = None
    prefer: Prefer = None


@dataclass
class AsLayout:
    """Checking the blocks."""

    clues: Clues = None
    across: options.Across = None
    down: options.Down = None
    size: options.Size = None
    symmetry: RequiredSymmetry = None
    style: options.Style = None
    start: options.Start = None
    allow_blank_edges: options.AllowBlankEdges = False
    min_length: options.MinLength = None


@command.mode()
def puzzle(
    grid: options.GridFile,
    fill: AsFill,
    layout: AsLayout,
    reading: Reading,
    dot_is_block: options.DotIsBlock,
    scores: Scores,
    as_json: options.Json,
) -> None:
    require_one_stdin(grid, fill.given, layout.clues, *fill.words or (), *fill.prefer or ())
    result = cw.check_puzzle(
        grid,
        cw.read_words(*fill.words, **reading) if fill.words else None,
        given=cw.read_grid(fill.given, **reading) if fill.given else None,
        min_score=fill.min_score,
        min_score_by_length=floors_by_length(fill.length_min_score),
        allow_repeats=fill.allow_repeats,
        no_shared_roots=fill.no_shared_roots,
        allowed_roots=fill.allow_root or (),
        screen=fill.screen,
        preferred=cw.read_words(*fill.prefer, **reading) if fill.prefer else None,
        numbering=read_numbers(layout.clues, layout.across, layout.down, reading)[0],
        size=options.parse_size(layout.size) if layout.size else None,
        symmetry=layout.symmetry,
        start=layout.start,
        allow_blank_edges=layout.allow_blank_edges,
        familiar=fill.familiar,
        scores=scores,
        dot_is_block=dot_is_block,
        **options.given(min_length=layout.min_length, style=layout.style),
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
        if fill.prefer:
            record["preferred_letters"] = result.preferred_letters
        if scores:
            record["scores"] = [
                asdict(each) | {"score": each.score or None} for each in result.scores
            ]
        print_json(record)
    else:
        print_text(worded(str(result)))
    raise SystemExit(0 if result.valid else 1)


@command.mode("proof")
def proved(
    grid: options.GridFile,
    proof: Proof,
    listed: Listed,
    reading: Reading,
    dot_is_block: options.DotIsBlock,
    as_json: options.Json,
) -> None:
    require_one_stdin(grid, proof, *listed.words or ())
    problem = cw.FillProblem(
        cw.read_puzzle(grid, dot_is_block=dot_is_block, **reading).grid,
        cw.read_words(*listed.words or (), **reading),
        min_score=listed.min_score,
        min_score_by_length=floors_by_length(listed.length_min_score),
        allow_repeats=listed.allow_repeats,
    )
    result = cw.check_proof(problem, proof or "")
    if as_json:
        faults = [result.fault] if result.fault else []
        print_json(
            {"valid": result.valid, "checked": ["proof"], "faults": faults, "fills": result.fills}
        )
    else:
        print_text(str(result))
    raise SystemExit(0 if result.valid else 1)
