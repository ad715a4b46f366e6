"""Turn the options of `layout` into problems."""

import os
import re
import warnings
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

from crossword_cp.cli.inputs import USUAL_READING, Reading, numbering_from, spelt
from crossword_cp.cli.options import parse_range, split_assignment
from crossword_cp.cli.terminal import say
from crossword_cp.errors import InputError, InputWarning
from crossword_cp.layout.fragment import Fragment
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import Cell, Grid, require_size
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.partial import spell_answer
from crossword_cp.puzzle.style import AMERICAN, STYLES
from crossword_cp.puzzle.symmetry import Symmetry

if TYPE_CHECKING:
    from crossword_cp.puzzle.document import ClueSheet

Size = tuple[int, int]
_USUAL_SIZES = "3-25"


def clues_and_size(
    clues: str | None,
    across: str | None,
    down: str | None,
    size: str | None,
    target: Grid | None,
    charset: str | None = None,
    language: str | None = None,
) -> tuple[Numbering | None, list[Size]]:
    """The sizes are none if neither the options nor the files give one."""
    numbering, stored = numbering_from(clues, across, down, charset, language)
    if target:
        numbering, stored = numbering or Numbering.of(target), (target.height, target.width)
    if size is None and stored:
        return numbering, [stored]
    if size is None and not numbering:
        raise InputError("give clue numbers, or --size, or both")
    return numbering, [] if size is None else parse_sizes(size)


def clue_sheet(
    clues: str | None, output: str | None, charset: str | None = None
) -> "ClueSheet | None":
    """The title and the clues that an output file keeps. A pipe cannot be read a second time."""
    if not (clues and output and clues != "-" and os.path.isfile(clues)):
        return None
    from crossword_cp.formats.puzzles.output import format_of
    from crossword_cp.formats.puzzles.read import read_clue_sheet

    # Reading the numbers has already made every note on this file.
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        return None if format_of(output) == "text" else read_clue_sheet(clues, charset)


def rules_of(grid: Grid, symmetry: str | None, style: str | None) -> tuple[str, str]:
    """Those given, or else the commonest symmetry and style that the grid has."""
    from crossword_cp.fill.analysis.shape import symmetry_of

    obeyed = (name for name, each in STYLES.items() if not each.badly_checked_slots(grid))
    found = symmetry or symmetry_of(grid), style or next(obeyed, AMERICAN.name)
    if not symmetry and found[0] != Symmetry.ROTATIONAL:
        say(f"note: the grid's symmetry is {found[0]}, which solvers are taken to know")
    return found


def parse_sizes(text: str) -> list[Size]:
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
    fragments: list[str] | None = None,
    reading: Reading = USUAL_READING,
) -> dict[str, Any]:
    """The fields of a problem that hold the clue numbers and the hints."""
    if not numbering and (lengths or answers or positions):
        raise InputError("--length, --answer and --at need clue numbers")
    return {
        "numbering": numbering and _with_entries(numbering, lengths or [], answers or [], reading),
        "positions": dict(map(_position, positions or ())),
        "drawn": _drawn_rows(drawn, reading) if drawn else (),
        "fragments": [_fragment(text, reading) for text in fragments or ()],
    }


def _with_entries(
    numbering: Numbering, lengths: list[str], answers: list[str], reading: Reading
) -> Numbering:
    """An option replaces what the clues say of that entry's length, or of its answer."""
    spans = {}
    for text in lengths:
        name, span = split_assignment(text, "--length", "1A=5 or 1A=5-7", r"[\d\s–-]+")
        spans[name] = parse_range(span.replace("–", "-"), "a --length")
    words = dict(split_assignment(text, "--answer", "1A=WORD") for text in answers)
    if known := len(numbering.length_bounds().keys() - spans.keys() - words.keys()):
        say(f"note: using the lengths or answers that the clues give for {known} entries")
    spans = {**numbering.length_ranges, **{n: (k, k) for n, k in numbering.lengths.items()}} | spans
    sizes = {name: least for name, (least, most) in spans.items() if least == most}
    return Numbering(
        numbering.across,
        numbering.down,
        lengths=sizes,
        length_ranges={name: span for name, span in spans.items() if name not in sizes},
        answers={
            name: spell_answer(word, sizes.get(name), partial(spelt, reading=reading))
            for name, word in {**numbering.answers, **words}.items()
        },
    )


def _fragment(text: str, reading: Reading) -> Fragment:
    numbered = re.fullmatch(r"(\d{1,9})=(.+)", text)
    number, path = (int(numbered[1]), numbered[2]) if numbered else (None, text)
    return Fragment(_drawn_rows(path, reading), number)


def _position(text: str) -> tuple[int, Cell]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*=\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", text)
    if not found:
        raise InputError(f"--at is written NUMBER=ROW,COLUMN, as in 17=3,1, not {text!r}")
    return int(found[1]), (int(found[2]) - 1, int(found[3]) - 1)


def _drawn_rows(path: str, reading: Reading) -> list[str]:
    from crossword_cp.formats.files import decode, read_bytes, source_name, unpack
    from crossword_cp.formats.puzzles.grid_text import parse_drawn_rows

    name = source_name(path)
    text = decode(unpack(read_bytes(path), name), name, charset=reading["charset"])
    return parse_drawn_rows(text, name, reading["keep_accents"], reading["language"])


def problems_for(sizes: list[Size], symmetry: str, **fields: Any) -> list[LayoutProblem]:
    """One for each size and symmetry that the other options make sense with."""
    if not sizes:
        say(f"note: no --size was given, so the squares {_USUAL_SIZES} are searched")
        sizes = parse_sizes(_USUAL_SIZES)
    problems, refusals = [], []
    for size, name in product(sizes, Symmetry if symmetry.lower() == "any" else [symmetry]):
        try:
            problems.append(LayoutProblem(*size, symmetry=name, **fields))
        except InputError as error:
            refusals.append(error)
    if not problems:
        raise refusals[-1]
    return problems
