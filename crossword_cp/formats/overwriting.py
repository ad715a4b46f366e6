"""The rule for every writer: a file is replaced only if nothing that a person put in it is lost."""

import os
import re
import warnings
from collections.abc import Iterable

from crossword_cp.errors import InputError, InputWarning, Parameter, located
from crossword_cp.formats.files import MAX_PUZZLE_BYTES, MEGABYTE, Source
from crossword_cp.formats.player_stamp import is_unedited_player
from crossword_cp.formats.puzzles.grid_rows import has_remarks
from crossword_cp.formats.puzzles.read import digest_of, open_puzzle
from crossword_cp.puzzle.document import CREDITS, ClueSheet, Puzzle, listed, split_hints
from crossword_cp.puzzle.enumeration import is_blank
from crossword_cp.puzzle.grid import BLOCK, MAX_SIDE, Grid

# How each model and picture that this product writes begins.
_OWN_OPENING = re.compile(
    rb"""[^\n]{0,60}crossword-cp[ ]\S+:[ ]a[ ](fill|layout)    # DIMACS, MiniZinc and XCSP3
    | variables[ ]\{ | \x12[\0-\x7f][\n\x12]                    # CP-SAT, as text and in binary
    | <svg[ ][^>\n]*font-family="Helvetica,[ ]Arial,[ ]sans-serif">\n<title>""",
    re.VERBOSE,
)
_DRAT_STEP = re.compile(rb"(d )?(-?\d+ )*0")
_WRITTEN_CELL = re.compile(r"(?:\[[^\[\]]+\]|[^\W_]|[#.?*])\|?~?")
_UNKNOWN = "what is in it, which is no result of a search"


def require_replaceable(
    path: Source,
    *,
    carried: Puzzle | ClueSheet | None = None,
    inputs: Iterable[Source | None] = (),
    outputs: Iterable[Source | None] = (),
    force: bool = False,
    kind: str | None = None,
    refills: bool = False,
) -> None:
    """Raise `InputError` if writing to `path` would lose someone's work. Call it before a search.

    `carried` is the puzzle or clue sheet that the output is made from, and `kind` the output's
    format if its name does not tell. `refills` says that a search will give the output new letters.
    `inputs` are all the files that the command reads, and `outputs` the others that it writes.
    """
    name = os.fspath(path)
    is_device = os.path.exists(name) and not os.path.isfile(name)
    if name == "-" or is_device:
        return
    if _is_among(name, outputs):
        raise located(name, None, "another output goes to this file too; name another file")
    if force or not os.path.exists(name):
        return
    try:
        with open(name, "rb") as file:
            data = file.read(MAX_PUZZLE_BYTES)
    except OSError as error:
        raise _refusal(name, f"it cannot be read ({error.strerror}), so it may hold work") from None
    is_input = _is_among(name, inputs)
    if not data.strip() or (not is_input and _is_plain_result(data, carried)):
        return
    if is_input and carried is None:
        raise _refusal(name, "this file is also an input, and writing to it would erase it")
    # Notes on how the old file is read would only confuse: it is not being used.
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        lost = _losses(data, name, carried, kind, is_input, refills)
    if lost:
        raise _refusal(name, f"writing to this file would erase {listed(lost)}")


def _refusal(name: str, cause: str) -> InputError:
    return located(name, None, cause, "; name another file, or use ", Parameter("force"))


def _is_among(name: str, others: Iterable[Source | None]) -> bool:
    """Whether one of `others` is the same file, by any path or link."""
    for other in filter(None, others):
        if os.path.realpath(other) == os.path.realpath(name):
            return True
        if os.path.exists(other) and os.path.exists(name) and os.path.samefile(other, name):
            return True
    return False


def _is_plain_result(data: bytes, carried: Puzzle | ClueSheet | None) -> bool:
    """Whether this is a picture, a playable page, a model, a proof or a list of bare grids."""
    if data.startswith(b"%PDF"):
        # A program that annotates a PDF appends to it, and ends it a second time.
        return b"/Creator (crossword-cp)" in data and data.count(b"%%EOF") == 1
    if _OWN_OPENING.match(data) or is_unedited_player(data):
        return True
    # A proof or a listing may be gigabytes long, so its opening stands for the whole.
    opening = data[:MEGABYTE].replace(b"\r\n", b"\n").strip()
    steps, grids = opening.split(b"\n"), opening.split(b"\n\n")
    if len(data) > MEGABYTE:
        steps, grids = steps[:-1] or steps, grids[:-1] or grids
    if all(map(_DRAT_STEP.fullmatch, steps)):
        return True
    return all(_is_bare_grid(grid.decode(errors="replace"), carried) for grid in grids)


def _is_bare_grid(text: str, carried: Puzzle | ClueSheet | None) -> bool:
    """Whether the text is a grid as this product writes one."""
    lines = text.split("\n")
    if len(lines) > MAX_SIDE or text != text.upper():
        return False
    rows = [_WRITTEN_CELL.findall(line) for line in lines]
    height, width = len(rows), len(rows[0])
    if lines != ["".join(row) for row in rows] or any(len(row) != width for row in rows):
        return False
    if not "".join(lines).isalnum():
        return True
    # Rows of letters alone may as well be a list of words of one length.
    if isinstance(carried, Puzzle) and (height, width) == (carried.grid.height, carried.grid.width):
        return True
    return height == width


def _losses(
    data: bytes,
    name: str,
    carried: Puzzle | ClueSheet | None,
    kind: str | None,
    is_input: bool,
    refills: bool,
) -> list[str]:
    """What a file holds that the output would not."""
    is_reworked = isinstance(carried, Puzzle) and carried.source_digest == digest_of(data)
    try:
        found = open_puzzle(data, name)
        if isinstance(found, str):
            # Text in no puzzle format may be replaced only by a reworking of the grid in it.
            if is_reworked:
                return ["the text around its grid"] if has_remarks(found) else []
            is_same = isinstance(carried, Puzzle) and found.split() == list(carried.grid.rows)
            return [] if is_same else [_UNKNOWN]
        old = found.puzzle() if found.stores_blocks() else found.clue_sheet()
    except InputError:
        return [_UNKNOWN]
    lost = sorted(found.unkept)
    if found.format != (kind or os.path.splitext(name)[1][1:].lower()):
        # The output has another format, which need not hold what this one does.
        carried = None
    elif is_reworked:
        return lost
    if isinstance(old, ClueSheet):
        lost += sorted({extra.name for extra in found.extras if extra.name})
    lost += _wording_losses(old, carried)
    is_plain = not (lost or is_input or _wording_losses(old, None))
    if isinstance(old, Puzzle) and not is_plain:
        lost += _grid_losses(old, carried, is_input, refills)
    return lost


def _wording_losses(old: Puzzle | ClueSheet, carried: Puzzle | ClueSheet | None) -> list[str]:
    new = carried or ClueSheet()
    lost = [f"its {key}" for key in CREDITS if getattr(old, key) not in ("", getattr(new, key))]
    # The hints of a diagramless are the result of a search.
    if split_hints(old.notes)[0] not in split_hints(new.notes)[0]:
        lost.append("its notes")
    kept = set(new.clues.values())
    if any(not is_blank(clue) and clue not in kept for clue in old.clues.values()):
        lost.append("its clues")
    if isinstance(old, Puzzle):
        extras = new.extras if isinstance(new, Puzzle) else ()
        lost += sorted({extra.name for extra in old.extras if extra.name and extra not in extras})
    return lost


def _grid_losses(
    old: Puzzle, carried: Puzzle | ClueSheet | None, is_input: bool, refills: bool
) -> list[str]:
    new = carried if isinstance(carried, Puzzle) else None
    cells = old.grid.white_cells()
    if new and refills and not is_input:
        # An earlier run of the same search chose the letters that nobody has written a clue for.
        clued = (s for s in old.grid.slots if not is_blank(old.clues.get(s.name, "")))
        cells = [cell for slot in clued for cell in slot.cells]
    lost = []
    kept = {cell: new.grid[cell] for cell in new.grid.white_cells()} if new else {}
    if not all(old.grid.admits(cell, kept.get(cell, "")) for cell in cells):
        lost.append("its solution")
    elif is_input and not (new and _blocks(old.grid) == _blocks(new.grid)):
        lost.append("its blocks")
    if not set(old.grid.paths) <= set(new.grid.paths if new else ()):
        lost.append("its paths")
    # A .puz file shows shading as circles.
    if not {*old.circles, *old.shading} <= ({*new.circles, *new.shading} if new else set()):
        lost.append("its circles and shading")
    return lost


def _blocks(grid: Grid) -> list[list[bool]]:
    return [[text == BLOCK for text in row] for row in grid.cells]
