"""Draw for a terminal: a grid with its clue numbers, and how likely each cell is a block."""

import unicodedata
from collections.abc import Mapping, Sequence

from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid

_TO_ASCII = str.maketrans("┌┬┐├┼┤└┴┘─│━┃█", "+++++++++-|=I#")
# Codes in the 256-colour palette: pale yellow for "rarely a block" to dark red for "nearly always".
_RAMP = (230, 229, 228, 221, 214, 208, 202, 160, 124, 88)
_BLACK, _WHITE = 16, 231


def draw(grid: Grid, ascii_only: bool = False, styles: Mapping[Cell, str] | None = None) -> str:
    """Each number sits in the rule above its cell. `styles` are ANSI codes, such as `41`."""
    if grid.names:
        return str(grid)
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
    """The columns that text takes: none for a combining mark, and two for a wide character."""
    shown = (c for c in text if unicodedata.category(c) != "Mn")
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)


def heat_map(odds: Sequence[Sequence[float]], unicode: bool) -> str:
    """The percentage is written in each doubtful cell, so the colours are only an aid."""
    rows = ["".join(_cell(share, unicode) for share in row) + "\x1b[0m" for row in odds]
    return "\n".join([*rows, "Numbers are the percentage of layouts with a block in that cell."])


def _cell(share: float, unicode: bool) -> str:
    if share == 1:
        return f"\x1b[38;5;{_BLACK};48;5;{_BLACK}m" + ("███" if unicode else "###")
    if share == 0:
        return f"\x1b[38;5;250;48;5;{_WHITE}m . "
    ink = _BLACK if share < 0.7 else _WHITE
    percent = min(max(round(100 * share), 1), 99)
    return f"\x1b[38;5;{ink};48;5;{_RAMP[int(share * len(_RAMP))]}m{percent:>2} "
