"""Write .ipuz, version 2, with whatever else the puzzle's own .ipuz file held."""

import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from crossword_cp.formats.markup import from_html, to_html
from crossword_cp.formats.puzzles.builder import GREY, without_paragraph
from crossword_cp.formats.puzzles.ipuz.reader import LOCKED
from crossword_cp.puzzle.document import CREDITS, Puzzle
from crossword_cp.puzzle.grid import BLOCK, DIRECTION_NAMES, EMPTY, Cell, Slot
from crossword_cp.puzzle.letters import written_out


def write(puzzle: Puzzle, warn: Callable[[str], None]) -> bytes:
    fields = _Writer(puzzle).fields()
    lines = (f"  {_json(key)}: {_json(value)}" for key, value in fields.items())
    # Half of a surrogate pair in an unused field is written as the escape that it was read from.
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="backslashreplace")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


class _Writer:
    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._grid = puzzle, puzzle.grid
        self._numbers = puzzle.grid.numbers
        # The usual mark of an empty cell could be taken for the digit.
        self._empty = "_" if any("0" in row for row in puzzle.grid.cells) else 0
        self._extras = [extra for extra in puzzle.extras if extra.format in ("ipuz", "")]
        self._by_place: defaultdict[object, dict[str, Any]] = defaultdict(dict)
        for extra in self._extras:
            self._by_place[extra.place, extra.cells][extra.key] = extra.value

    def _kept(self, place: str, *cells: Cell) -> dict[str, Any]:
        """The unused fields that were found in this place: in the file, a cell or a slot."""
        return self._by_place[place, cells]

    def fields(self) -> dict[str, object]:
        puzzle, grid = self._puzzle, self._grid
        places = [[(r, c) for c in range(grid.width)] for r in range(grid.height)]
        kind = "crossword/diagramless" if puzzle.diagramless else "crossword"
        other_kinds = [extra.value for extra in self._extras if extra.place == "kind"]
        headings = DIRECTION_NAMES | self._kept("heading")
        file: dict[str, object] = {
            "version": "http://ipuz.org/v2",
            "kind": [f"http://ipuz.org/{kind}#1", *other_kinds],
            **self._texts(),
            **self._kept("field"),
            "dimensions": {"width": grid.width, "height": grid.height},
            "block": BLOCK,
            "empty": self._empty,
            "puzzle": [list(map(self._face, row)) for row in places],
            "solution": [list(map(self._solution, row)) for row in places],
            "clues": {
                heading: [self._clue(slot) for slot in grid.slots if slot.direction == way]
                for way, heading in headings.items()
            },
        }
        if puzzle.given:
            file[LOCKED] = [[c + 1, r + 1] for r, c in sorted(puzzle.given)]
        return file

    def _texts(self) -> dict[str, str]:
        texts = {key: getattr(self._puzzle, key) for key in CREDITS} | self._kept("credit")
        notes, intro = self._puzzle.notes, from_html(self._kept("intro").get("", ""))
        if intro and (rest := without_paragraph(notes, intro)) is not None:
            texts["intro"], notes = intro, rest
        return {key: to_html(text) for key, text in (texts | {"notes": notes}).items() if text}

    def _face(self, cell: Cell) -> object:
        """What a solver sees of a cell at the start."""
        puzzle = self._puzzle
        label: object = BLOCK if self._grid[cell] == BLOCK else self._numbers.get(cell, self._empty)
        if cell in puzzle.voids:
            label = None
        elif puzzle.diagramless:
            label = self._empty
        details = dict(self._kept("cell", cell))
        if style := self._style(cell):
            details["style"] = style
        if cell in puzzle.revealed:
            details["value"] = written_out(self._grid[cell])
        return {"cell": label, **details} if details else label

    def _style(self, cell: Cell) -> dict[str, Any]:
        style = dict(self._kept("style", cell))
        if cell in self._puzzle.circles:
            style |= self._kept("shape", cell) or {"shapebg": "circle"}
        colour = self._puzzle.shading.get(cell)
        if colour == GREY and self._kept("highlight", cell):
            style["highlight"] = True
        elif colour:
            style["color"] = colour[1:].upper()
        if bars := "R" * (cell in self._grid.bars_right) + "B" * (cell in self._grid.bars_below):
            style["barred"] = bars
        return style

    def _solution(self, cell: Cell) -> object:
        if cell in self._puzzle.voids:
            return None
        if self._grid[cell] == EMPTY:
            return self._empty
        return self._kept("solution", cell).get("", written_out(self._grid[cell]))

    def _clue(self, slot: Slot) -> object:
        text, details = self._puzzle.clues.get(slot.name, ""), self._kept("clue", *slot.cells)
        if not details:
            return [slot.number, to_html(text)]
        # The reader adds an enumeration of several words to the wording, and will again.
        if not (enumeration := str(details.get("enumeration", 0))).isdigit():
            text = text.removesuffix(f" ({enumeration})")
        return {"number": slot.number, "clue": to_html(text), **details}
