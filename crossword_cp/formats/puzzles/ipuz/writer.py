"""Write .ipuz, version 2."""

import json
from collections.abc import Callable

from crossword_cp.formats.markup import to_html
from crossword_cp.formats.puzzles.ipuz.reader import LOCKED
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, DIRECTION_NAMES, EMPTY, Cell
from crossword_cp.puzzle.letters import written_out


def write(puzzle: Puzzle, warn: Callable[[str], None]) -> bytes:
    grid = puzzle.grid
    # The usual mark of an empty cell could be taken for the digit.
    empty = "_" if any("0" in row for row in grid.cells) else 0
    numbers = grid.numbers

    def face(cell: Cell) -> object:
        if cell in puzzle.voids:
            label = None
        elif puzzle.diagramless:
            label = empty
        else:
            label = BLOCK if grid[cell] == BLOCK else numbers.get(cell, empty)
        style = {
            "shapebg": "circle" * (cell in puzzle.circles),
            "color": puzzle.shading.get(cell, "")[1:].upper(),
            "barred": "R" * (cell in grid.bars_right) + "B" * (cell in grid.bars_below),
        }
        extras = {
            "style": {key: value for key, value in style.items() if value},
            "value": answer(cell) if cell in puzzle.revealed else "",
        }
        extras = {key: value for key, value in extras.items() if value}
        return {"cell": label, **extras} if extras else label

    def answer(cell: Cell) -> object:
        return (
            None
            if cell in puzzle.voids
            else empty
            if grid[cell] == EMPTY
            else written_out(grid[cell])
        )

    places = [[(r, c) for c in range(grid.width)] for r in range(grid.height)]
    credits = {key: getattr(puzzle, key) for key in ("title", "author", "copyright", "notes")}
    file: dict[str, object] = {
        "version": "http://ipuz.org/v2",
        "kind": [f"http://ipuz.org/crossword{'/diagramless' * puzzle.diagramless}#1"],
        **{key: to_html(text) for key, text in credits.items() if text},
        "dimensions": {"width": grid.width, "height": grid.height},
        "block": BLOCK,
        "empty": empty,
        "puzzle": [list(map(face, row)) for row in places],
        "solution": [list(map(answer, row)) for row in places],
        "clues": {
            heading: [
                [slot.number, to_html(puzzle.clues.get(slot.name, ""))]
                for slot in grid.slots
                if slot.direction == way
            ]
            for way, heading in DIRECTION_NAMES.items()
        },
    }
    if puzzle.given:
        file[LOCKED] = [[c + 1, r + 1] for r, c in sorted(puzzle.given)]
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in file.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()
