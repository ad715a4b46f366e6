"""Draw a printable numbered puzzle, or the odds of a block in each cell, as SVG."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from crossword_cp.errors import InputError
from crossword_cp.formats.markup import escape, one_line, split_emphasis
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, DIRECTION_NAMES, EMPTY, Cell, Grid, require_size

_CELL, _MARGIN, _LINE = 36, 24, 16
_COLUMN, _NUMBER_WIDTH = 200, 26
# No font is embedded, so lines are broken by a generous mean width of a 12-pixel character.
_CHARACTER = 6.4
_NARROWEST_PAGE = 400
# Four columns of clues give a daily puzzle about the shape of a sheet of paper.
_CLUES_FOR_FOUR_COLUMNS = 30
_STYLES = {
    "b": 'font-weight="bold"',
    "i": 'font-style="italic"',
    "u": 'text-decoration="underline"',
    "s": 'text-decoration="line-through"',
    "sub": 'baseline-shift="sub" font-size="9"',
    "sup": 'baseline-shift="super" font-size="9"',
}
# Doubt is always blue, from pale to deep, so that white and black can only mean certainty.
_UNLIKELY, _LIKELY = (204, 226, 246), (24, 84, 168)


def write(puzzle: Puzzle, warn: Callable[[str], None]) -> bytes:
    return puzzle_svg(puzzle).encode()


def puzzle_svg(puzzle: Puzzle, *, unsolved: bool = False) -> str:
    """The title, the grid and the clues. `unsolved` hides letters, and a diagramless's blocks."""
    grid = puzzle.grid
    width = max(grid.width * _CELL, _NARROWEST_PAGE if puzzle.clues or puzzle.notes else 0)
    width = max(width, min(_NARROWEST_PAGE, 12 * max(len(puzzle.title), len(puzzle.author))))
    if len(puzzle.clues) > _CLUES_FOR_FOUR_COLUMNS:
        width = max(width, 4 * _COLUMN)
    parts: list[str] = []
    y = 0

    def paragraph(text: str, size: int, style: str = "") -> None:
        nonlocal y
        for given in text.splitlines():
            for line in _wrap(given, width * 12 / size / (1.1 if style else 1)):
                y += size + 4
                parts.append(_text(0, y - 4, escape(line), size, style))
        y += 8 if text else 0

    paragraph(puzzle.title, 20, _STYLES["b"])
    paragraph(puzzle.author, 14)
    parts += [f'<g transform="translate(0 {y})">', *_grid(puzzle, unsolved), "</g>"]
    y += grid.height * _CELL
    if puzzle.clues or puzzle.notes or puzzle.copyright:
        y += 12
    paragraph(puzzle.notes, 12)
    if puzzle.clues:
        y = _clue_columns(puzzle, width, y, parts) + 8
    paragraph(puzzle.copyright, 10)
    return _page(width, y, puzzle.title or "Crossword", parts)


def _grid(puzzle: Puzzle, unsolved: bool) -> Iterator[str]:
    grid = puzzle.grid
    if unsolved and puzzle.diagramless:
        puzzle = Puzzle(grid := Grid([EMPTY * grid.width] * grid.height))
        numbers = {}
    else:
        numbers = grid.numbers
    for r, row in enumerate(grid.cells):
        for c, letters in enumerate(row):
            cell, x, y = (r, c), c * _CELL, r * _CELL
            if cell in puzzle.voids:
                continue
            colour = "#000000" if letters == BLOCK else puzzle.shading.get(cell, "#ffffff")
            yield _square(cell, colour)
            ink = _ink_on(colour)
            if cell in puzzle.circles:
                centre = f'cx="{x + _CELL // 2}" cy="{y + _CELL // 2}"'
                yield f'<circle {centre} r="{_CELL // 2 - 1}" fill="none" stroke="#777777"/>'
            if cell in numbers:
                if cell in puzzle.circles:
                    box = f'width="{6 * len(str(numbers[cell])) + 2}" height="10"'
                    yield f'<rect x="{x + 1}" y="{y + 1}" {box} fill="{colour}"/>'
                yield _text(x + 2, y + 10, str(numbers[cell]), 10, ink)
            if letters not in (BLOCK, EMPTY) and not unsolved:
                size = max(2, min(20, 42 // len(letters)))
                style = f'text-anchor="middle" {ink}'
                yield _text(x + _CELL // 2, y + 22 + size // 3, escape(letters), size, style)
    bars = [f"M{(c + 1) * _CELL} {r * _CELL}v{_CELL}" for r, c in sorted(grid.bars_right)]
    bars += [f"M{c * _CELL} {(r + 1) * _CELL}h{_CELL}" for r, c in sorted(grid.bars_below)]
    if bars:
        yield f'<path d="{"".join(bars)}" stroke="#000000" stroke-width="4"/>'


def _clue_columns(puzzle: Puzzle, width: int, top: int, parts: list[str]) -> int:
    """Flow the clues through columns of about equal height, and return where the longest ends."""
    columns = max(1, width // _COLUMN)
    column_width = width // columns
    # A heading stays with its first clue, and a clue's lines stay together.
    blocks: list[list[tuple[str, str]]] = []
    for way, heading in DIRECTION_NAMES.items():
        lines = [("", "")] * bool(blocks) + [("", f"<tspan {_STYLES['b']}>{heading}</tspan>")]
        for slot in (slot for slot in puzzle.grid.slots if slot.direction == way):
            clue = _clue_lines(puzzle.clues.get(slot.name, ""), column_width - _NUMBER_WIDTH - 8)
            blocks.append([*lines, (str(slot.number), clue[0]), *(("", x) for x in clue[1:])])
            lines = []
    share = sum(map(len, blocks)) / columns
    column = row = done = longest = 0
    for block in blocks:
        if done + len(block) / 2 > share * (column + 1) and row:
            column, row = column + 1, 0
        done += len(block)
        for number, line in block:
            row += bool(row or number or line)
            x, y = column * column_width + _NUMBER_WIDTH, top + row * _LINE
            if number:
                parts.append(_text(x - 6, y, number, 12, f'text-anchor="end" {_STYLES["b"]}'))
            if line:
                parts.append(_text(x, y, line, 12))
        longest = max(longest, row)
    return top + longest * _LINE + 4


def _clue_lines(clue: str, width: int) -> list[str]:
    """The clue, wrapped and escaped, with its emphasis."""
    parts = split_emphasis(one_line(clue))
    styles: list[str] = []
    active: dict[str, None] = {}
    for at, part in enumerate(parts):
        if at % 2 == 0:
            # An attribute may be given only once, so of two tags that set it the inner one wins.
            chosen = {_STYLES[tag].partition("=")[0]: _STYLES[tag] for tag in active}
            styles += [" ".join(chosen.values())] * len(part)
        elif part[1] == "/":
            active.pop(part[2:-1], None)
        else:
            active[part[1:-1]] = None
    plain, lines, at = "".join(parts[::2]), [], 0
    for line in _wrap(plain, width):
        at = plain.index(line, at)
        runs = groupby(zip(line, styles[at : at + len(line)], strict=True), lambda pair: pair[1])
        spans = [(style, escape("".join(letter for letter, _ in run))) for style, run in runs]
        lines.append("".join(f"<tspan {s}>{text}</tspan>" if s else text for s, text in spans))
        at += len(line)
    return lines or [""]


def odds_svg(odds: Sequence[Sequence[float]]) -> str:
    """A heat map, in which `odds[r][c]` is the share of layouts that have a block there."""
    height, width = len(odds), len(odds[0]) if len(odds) else 0
    require_size(height, width)
    if any(len(row) != width or not all(0 <= share <= 1 for share in row) for row in odds):
        raise InputError("odds are rows of equal length, of numbers from 0 to 1")
    parts = []
    for r, row in enumerate(odds):
        for c, share in enumerate(row):
            parts += _odds_cell((r, c), share)
    legend = height * _CELL + 48
    parts.append(f'<g transform="translate(0 {legend})">')
    parts.append(_text(0, -8, "Key", 12, _STYLES["b"]))
    for c, share in enumerate((0.001, 0.25, 0.5, 0.75, 0.999)):
        parts += _odds_cell((0, c), share)
    parts += [*_odds_cell((1, 0), 0), *_odds_cell((2, 0), 1)]
    parts.append(_text(5 * _CELL + 8, 22, "% of layouts with a block", 12))
    parts.append(_text(_CELL + 8, _CELL + 22, "white in every layout", 12))
    parts.append(_text(_CELL + 8, 2 * _CELL + 22, "a block in every layout", 12))
    parts.append("</g>")
    return _page(max(width, 10) * _CELL, legend + 3 * _CELL, "The odds of a block", parts)


def _odds_cell(cell: Cell, share: float) -> list[str]:
    if share in (0, 1):
        return [_square(cell, "#000000" if share else "#ffffff")]
    mixed = (round(a + (b - a) * share) for a, b in zip(_UNLIKELY, _LIKELY, strict=True))
    colour = "#" + bytes(mixed).hex()
    label = "&lt;1" if share < 0.01 else "&gt;99" if share > 0.99 else str(round(100 * share))
    x, y = cell[1] * _CELL + _CELL // 2, cell[0] * _CELL + 22
    return [
        _square(cell, colour),
        _text(x, y, label, 12, f'text-anchor="middle" {_ink_on(colour)}'),
    ]


def _wrap(text: str, width: float) -> list[str]:
    # Most characters from here on are a whole em wide, and Cyrillic is wider than Latin.
    widest = max(text, default="")
    stretch = 1.9 if "\u2e80" <= widest <= "\uffff" else 1.1 if "\u0370" <= widest < "\u2000" else 1
    return textwrap.wrap(text, max(4, int(width / _CHARACTER / stretch)))


def _ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return 'fill="#ffffff"' if 0.3 * red + 0.59 * green + 0.11 * blue < 135 else 'fill="#000000"'


def _square(cell: Cell, colour: str) -> str:
    place = f'x="{cell[1] * _CELL}" y="{cell[0] * _CELL}" width="{_CELL}" height="{_CELL}"'
    return f'<rect {place} fill="{colour}" stroke="#000000"/>'


def _text(x: int, y: int, markup: str, size: int, style: str = "") -> str:
    attributes = f'x="{x}" y="{y}" font-size="{size}" {style}'.rstrip()
    return f"<text {attributes}>{markup}</text>"


def _page(width: int, height: int, title: str, parts: list[str]) -> str:
    width, height = width + 2 * _MARGIN, height + 2 * _MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
        f'<g transform="translate({_MARGIN} {_MARGIN})">',
        *parts,
        "</g>",
        "</svg>",
    ]
    return "\n".join(lines) + "\n"
