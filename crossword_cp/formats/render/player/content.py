"""What the player's script is told about a puzzle.

Cells are listed in reading order. Whatever would spoil the puzzle is *sealed*: scrambled with a key
that lies beside it. That deters a glance at the source, and is not encryption.
"""

import base64
import hashlib
import json
import re
from collections.abc import Callable
from itertools import cycle
from typing import Any

from crossword_cp.formats.markup import from_html, printable
from crossword_cp.formats.render.figure import emphasised, ink_on
from crossword_cp.puzzle.document import CREDITS, Extra, Puzzle, split_hints
from crossword_cp.puzzle.enumeration import is_blank
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell
from crossword_cp.puzzle.letters import written_out
from crossword_cp.puzzle.references import references_in

Json = dict[str, Any]
Runs = list[tuple[str, tuple[str, ...]]]
"""Pieces of text, each with the tags of its emphasis. The script never parses markup."""

_SEE_ONLY = re.compile(r"see \d+\W*[a-z]*\W*", re.IGNORECASE)
# As a header, as a section's heading, or as a line about one clue.
_XD_EXPLANATION = re.compile(r"(?:## *|\^)?explanation *[:\n](.*)", re.IGNORECASE | re.DOTALL)


def content_of(puzzle: Puzzle, warn: Callable[[str], None], hints: bool) -> Json:
    grid = puzzle.grid
    cells = [(r, c) for r in range(grid.height) for c in range(grid.width)]
    has_answers = all(grid[cell] != EMPTY for cell in cells)
    _warn_of_gaps(puzzle, has_answers, warn)
    numbers = grid.numbers
    drawing = [_drawn(puzzle, cell, numbers.get(cell)) for cell in cells]
    notes, setters_hints = split_hints(puzzle.notes)
    secrets: Json = {"hints": setters_hints if hints else ""}
    if has_answers:
        secrets["answers"] = [written_out(grid[cell]) for cell in cells]
        secrets["explanations"] = _explanations(puzzle)
        secrets["drawing"] = drawing if puzzle.diagramless else None
    identity = _identity(puzzle, has_answers)
    return {
        "id": identity,
        "height": grid.height,
        "width": grid.width,
        **{part: _runs(getattr(puzzle, part)) for part in CREDITS},
        "notes": _runs(notes),
        "clues": _clues(puzzle),
        "drawing": None if puzzle.diagramless else drawing,
        "sealed": _sealed(secrets, identity),
    }


def _warn_of_gaps(puzzle: Puzzle, has_answers: bool, warn: Callable[[str], None]) -> None:
    grid = puzzle.grid
    if not has_answers and any(grid[c] != EMPTY for c in set(grid.white_cells()) - puzzle.revealed):
        warn("some cells have no letter, so the page holds no answers, and cannot check or reveal")
    if blank := [slot for slot in grid.slots if is_blank(puzzle.clues.get(slot.name, ""))]:
        warn(f"{len(blank)} of the {len(grid.slots)} entries have no clue, from {blank[0]} on")
    if puzzle.diagramless and (puzzle.circles or puzzle.shading or puzzle.revealed):
        warn("circles, shading and revealed letters give the layout away, so a solver lacks them")


def _identity(puzzle: Puzzle, has_answers: bool) -> str:
    """The name under which a browser keeps the solver's progress. It must never change.

    The solution names a puzzle, so a corrected clue costs a solver nothing. Without a solution, it
    is the clues and as much of the grid as the solver is shown.
    """
    grid = puzzle.grid
    parts: list[object] = [puzzle.diagramless, grid.height, grid.width]
    if has_answers:
        parts += [grid.cells]
    else:
        parts += [(slot.name, puzzle.clues.get(slot.name, "")) for slot in grid.slots]
    if not puzzle.diagramless:
        parts += [grid.white_cells(), sorted(grid.bars_right), sorted(grid.bars_below)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _drawn(puzzle: Puzzle, cell: Cell, number: int | None) -> Json:
    """What the setter put in a cell."""
    grid, shade = puzzle.grid, puzzle.shading.get(cell)
    marks = {
        "block": grid[cell] == BLOCK,
        "void": cell in puzzle.voids,
        "number": number,
        "circle": cell in puzzle.circles,
        "shade": shade,
        "ink": shade and ink_on(shade),
        "barRight": cell in grid.bars_right,
        "barBelow": cell in grid.bars_below,
        "given": cell in puzzle.revealed and written_out(grid[cell]),
    }
    return {name: value for name, value in marks.items() if value}


def _clues(puzzle: Puzzle) -> list[Json]:
    """Each clue, with the entries that it refers to. One such as "See 9" has that as its `head`."""
    names = {slot.name for slot in puzzle.grid.slots}
    clues = []
    for slot in puzzle.grid.slots:
        text = puzzle.clues.get(slot.name, "")
        named = {name for reference in references_in(text) for name in reference.names}
        referred = sorted((named & names) - {slot.name})
        clue = {"number": slot.number, "direction": slot.direction, "text": _runs(text)}
        head = referred[0] if len(referred) == 1 and _SEE_ONLY.fullmatch(text) else None
        clues.append(clue | {"name": slot.name, "refers": referred, "head": head})
    return clues


def _explanations(puzzle: Puzzle) -> dict[str, Runs]:
    """The explanations of clues under their names, and that of the whole puzzle under `puzzle`."""
    names = {slot.cells: slot.name for slot in puzzle.grid.slots} | {(): "puzzle"}
    return {
        names[extra.cells]: _runs(text)
        for extra in puzzle.extras
        if extra.cells in names and (text := _explanation_in(extra))
    }


def _explanation_in(extra: Extra) -> str:
    if not isinstance(extra.value, str):
        return ""
    if extra.format == "ipuz" and extra.key == "explanation":
        return from_html(extra.value).strip()
    found = _XD_EXPLANATION.match(extra.value) if extra.format == "xd" else None
    return found[1].strip() if found else ""


def _runs(text: str) -> Runs:
    return [(run, tags) for run, tags in emphasised(printable(text)) if run]


def _sealed(secrets: Json, key: str) -> str:
    plain = json.dumps(secrets, separators=(",", ":")).encode()
    scrambled = bytes(byte ^ mask for byte, mask in zip(plain, cycle(bytes.fromhex(key))))
    return base64.b64encode(scrambled).decode()
