"""Turn the options of `layout` into problems."""

import os
import re
import warnings
from itertools import product
from typing import TYPE_CHECKING, Any

from crossword_cp.cli.inputs import numbering_from
from crossword_cp.cli.options import parse_range, split_assignment
from crossword_cp.cli.terminal import say
from crossword_cp.errors import InputError, InputWarning
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import Cell, Grid, require_size
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.symmetry import Symmetry

if TYPE_CHECKING:
    from crossword_cp.puzzle.document import ClueSheet

Size = tuple[int, int]
_USUAL_SIZES = "3-25"


def clues_and_size(
    clues: str | None, across: str | None, down: str | None, size: str | None, target: Grid | None
) -> tuple[Numbering | None, list[Size]]:
    numbering, stored = numbering_from(clues, across, down)
    if target:
        numbering, stored = numbering or Numbering.of(target), (target.height, target.width)
    if size is None and stored:
        return numbering, [stored]
    if size is None and not numbering:
        raise InputError("give clue numbers, or --size, or both")
    if size is None:
        say(f"note: no --size was given, so the squares {_USUAL_SIZES} are searched")
    return numbering, _sizes(size or _USUAL_SIZES)


def clue_sheet(clues: str | None, output: str | None) -> "ClueSheet | None":
    """The title and the clues that an output file keeps. A pipe cannot be read a second time."""
    if not (clues and output and clues != "-" and os.path.isfile(clues)):
        return None
    from crossword_cp.formats.puzzles.output import format_of
    from crossword_cp.formats.puzzles.read import read_clue_sheet

    # Reading the numbers has already made every note on this file.
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        return None if format_of(output) == "text" else read_clue_sheet(clues)


def _sizes(text: str) -> list[Size]:
    """Smallest first."""
    spans = [
        parse_range(side, "--size", "N or ROWSxCOLS")
        for side in re.split("[xX×*]", text, maxsplit=1)
    ]
    require_size(spans[0][1], spans[-1][1])
    sides = [range(low, high + 1) for low, high in spans]
    sizes = [(side, side) for side in sides[0]] if len(sides) == 1 else product(sides[0], sides[1])
    return sorted(sizes, key=lambda size: size[0] * size[1])


def with_hints(
    numbering: Numbering | None,
    lengths: list[str] | None,
    answers: list[str] | None,
    positions: list[str] | None,
    drawn: str | None,
    keep_accents: bool,
) -> dict[str, Any]:
    """The fields of a problem that hold the clue numbers and the hints."""
    if not numbering and (lengths or answers or positions):
        raise InputError("--length, --answer and --at need clue numbers")
    if numbering:
        sizes = dict(
            split_assignment(text, "--length", "1A=5", r"\d{1,4}") for text in lengths or ()
        )
        words = dict(split_assignment(text, "--answer", "1A=WORD") for text in answers or ())
        numbering = Numbering(
            numbering.across,
            numbering.down,
            lengths={**numbering.lengths, **{name: int(size) for name, size in sizes.items()}},
            answers={n: spell(w, keep_accents) for n, w in {**numbering.answers, **words}.items()},
        )
        if known := len(numbering.known_lengths()) - len(sizes.keys() | words.keys()):
            say(f"note: using the lengths or answers that the clues give for {known} entries")
    return {
        "numbering": numbering,
        "positions": dict(map(_position, positions or ())),
        "drawn": _drawn_rows(drawn, keep_accents) if drawn else (),
    }


def _position(text: str) -> tuple[int, Cell]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*=\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", text)
    if not found:
        raise InputError(f"--at is written NUMBER=ROW,COLUMN, as in 17=3,1, not {text!r}")
    return int(found[1]), (int(found[2]) - 1, int(found[3]) - 1)


def _drawn_rows(path: str, keep_accents: bool) -> list[str]:
    from crossword_cp.formats.files import decode, read_bytes, source_name, unpack
    from crossword_cp.formats.puzzles.grid_text import parse_drawn_rows

    name = source_name(path)
    return parse_drawn_rows(decode(unpack(read_bytes(path), name), name), name, keep_accents)


def problems_for(sizes: list[Size], symmetry: str, **fields: Any) -> list[LayoutProblem]:
    """One for each size and symmetry that the other options make sense with."""
    problems, refusals = [], []
    for size, name in product(sizes, Symmetry if symmetry.lower() == "any" else [symmetry]):
        try:
            problems.append(LayoutProblem(*size, symmetry=name, **fields))
        except InputError as error:
            refusals.append(error)
    if not problems:
        raise refusals[-1]
    return problems
