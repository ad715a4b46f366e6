"""Draw a grid with its clue numbers for a terminal."""

import unicodedata
from collections.abc import Mapping

from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid

_TO_ASCII = str.maketrans("┌┬┐├┼┤└┴┘─│━┃█", "+++++++++-|=I#")


def draw(grid: Grid, ascii_only: bool = False, styles: Mapping[Cell, str] | None = None) -> str:
    """Each number sits in the rule above its cell. `styles` are ANSI codes, such as `41`."""
    numbers = grid.numbers
    size = max(3, *(_width(text) for row in grid.cells for text in row))
    lines = []
    for r, row in enumerate(grid.cells):
        left, middle, right = "├┼┤" if r else "┌┬┐"
        rules = [
            str(numbers.get((r, c), "")).ljust(size, "━" if (r - 1, c) in grid.bars_below else "─")
            for c in range(grid.width)
        ]
        lines.append(left + middle.join(rules) + right)
        line = "│"
        for c, text in enumerate(row):
            face = _face(text, size)
            line += f"\x1b[{styles[r, c]}m{face}\x1b[0m" if styles and (r, c) in styles else face
            line += "┃" if (r, c) in grid.bars_right else "│"
        lines.append(line)
    lines.append("└" + "┴".join(["─" * size] * grid.width) + "┘")
    drawing = "\n".join(lines)
    return drawing.translate(_TO_ASCII) if ascii_only else drawing


def _face(text: str, size: int) -> str:
    if text in (BLOCK, EMPTY):
        return ("█" if text == BLOCK else " ") * size
    spare = size - _width(text)
    return " " * (spare // 2) + text + " " * (spare - spare // 2)


def _width(text: str) -> int:
    return sum(
        0
        if unicodedata.category(c) == "Mn"
        else 2
        if unicodedata.east_asian_width(c) in "WF"
        else 1
        for c in text
    )
