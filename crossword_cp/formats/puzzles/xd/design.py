"""The `## Design` part of an .xd file: a style sheet, and a map of which cells take which style."""

from itertools import chain, count
from string import ascii_uppercase

from crossword_cp.errors import InputError
from crossword_cp.formats.puzzles.builder import PuzzleBuilder
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import Cell

_BARS = {"bar-top": "T", "bar-right": "R", "bar-bottom": "B", "bar-left": "L"}
_COLOURS = ("background", "background-color", "background-light")
_MAX_SHEET = 1 << 20


def read_design(lines: list[str], builder: PuzzleBuilder) -> None:
    sheet, _, drawing = "\n".join(lines).rpartition("</style>")
    if len(sheet) > _MAX_SHEET:
        raise InputError("its Design is past the limit of 1 MB of styles")
    styles: dict[str, dict[str, str]] = {}
    for rule in sheet.replace("<style>", "").split("}"):
        marks, _, body = rule.partition("{")
        pairs = (declaration.partition(":") for declaration in body.replace("\n", ";").split(";"))
        stated = {key.strip(): value.strip() for key, _, value in pairs}
        known = {key: stated[key][:20] for key in (*_BARS, *_COLOURS) if key in stated}
        if stated.keys() - known.keys() - {""}:
            builder.unkept.add("styles other than circles, colours and bars")
        for mark in marks.split(","):
            styles.setdefault(mark.strip(), {}).update(known)
    rows = drawing.split()
    if rows and list(map(len, rows)) != list(map(len, builder.rows)):
        raise InputError("its Design is not of the same size as its Grid")
    for r, row in enumerate(rows):
        for c, mark in enumerate(row):
            for key, value in styles.get(mark, {}).items():
                if value == "circle":
                    builder.circles.add((r, c))
                elif key in _COLOURS:
                    builder.shade((r, c), value)
                elif value == "true":
                    builder.bars.add(((r, c), _BARS[key]))


def write_design(puzzle: Puzzle) -> list[str]:
    grid = puzzle.grid

    def style(cell: Cell) -> str:
        r, c = cell
        declarations = {
            "background: circle": cell in puzzle.circles,
            f"background-light: {puzzle.shading.get(cell)}": cell in puzzle.shading,
            "bar-top: true": (r - 1, c) in grid.bars_below,
            "bar-left: true": (r, c - 1) in grid.bars_right,
        }
        return "; ".join(text for text, applies in declarations.items() if applies)

    rows = [[style((r, c)) for c in range(grid.width)] for r in range(grid.height)]
    styles = sorted({text for row in rows for text in row if text})
    marks = dict(zip(styles, chain(ascii_uppercase, map(chr, count(0x4E00))), strict=False))
    if not marks:
        return []
    sheet = [f"{mark} {{ {text} }}" for text, mark in marks.items()]
    drawing = ["".join(marks.get(text, ".") for text in row) for row in rows]
    return ["<style>", *sheet, "</style>", "", *drawing]
