"""Draw a printable numbered puzzle, or the odds of a block in each cell, as SVG."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from crossword_cp.errors import InputError
from crossword_cp.formats.markup import escape, one_line
from crossword_cp.formats.render import figure
from crossword_cp.formats.render.figure import BLACK, CELL, WHITE, Bar, Box, Label, Ring, Shape
from crossword_cp.puzzle.document import Puzzle, split_hints
from crossword_cp.puzzle.grid import Cell, require_size

_MARGIN, _LINE = 24, 16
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


def write(puzzle: Puzzle, warn: Callable[[str], None], **choices: bool) -> bytes:
    return puzzle_svg(puzzle, **choices).encode()


def puzzle_svg(puzzle: Puzzle, *, unsolved: bool = False, hints: bool = True) -> str:
    """Draw the title, the grid and the clues.

    `unsolved` hides the letters, and the blocks of a diagramless. `hints=False` leaves a
    diagramless's hints out of the notes.
    """
    if not hints:
        puzzle = replace(puzzle, notes=split_hints(puzzle.notes)[0])
    grid = puzzle.grid
    width = max(grid.width * CELL, _NARROWEST_PAGE if puzzle.clues or puzzle.notes else 0)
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
    parts += [
        f'<g transform="translate(0 {y})">',
        *map(_shape, figure.shapes(puzzle, unsolved)),
        "</g>",
    ]
    y += grid.height * CELL
    if puzzle.clues or puzzle.notes or puzzle.copyright:
        y += 12
    paragraph(puzzle.notes, 12)
    if puzzle.clues:
        y = _clue_columns(puzzle, width, y, parts) + 8
    paragraph(puzzle.copyright, 10)
    return _page(width, y, puzzle.title or "Crossword", parts)


def _shape(shape: Shape) -> str:
    match shape:
        case Box(x, y, width, height, colour, outlined):
            place = f'x="{x}" y="{y}" width="{width}" height="{height}"'
            outline = f' stroke="{BLACK}"' * outlined
            return f'<rect {place} fill="{colour}"{outline}/>'
        case Ring(x, y, radius):
            place = f'cx="{x}" cy="{y}" r="{radius}"'
            return f'<circle {place} fill="none" stroke="{figure.RING_COLOUR}"/>'
        case Label(x, y, text, size, colour, centred):
            anchor = 'text-anchor="middle" ' * centred
            return _text(x, y, escape(text), size, f'{anchor}fill="{colour}"')
        case Bar(x, y, across, down):
            line = f"M{x} {y}l{across} {down}"
            return f'<path d="{line}" stroke="{BLACK}" stroke-width="{figure.BAR_WIDTH}"/>'
        case figure.Trace(points):
            line = " ".join(f"{x},{y}" for x, y in points)
            return (
                f'<polyline points="{line}" fill="none" stroke="{figure.TRACE_COLOUR}" '
                f'stroke-width="{figure.TRACE_WIDTH}" stroke-opacity="{figure.TRACE_OPACITY}" '
                'stroke-linecap="round" stroke-linejoin="round"/>'
            )


def _clue_columns(puzzle: Puzzle, width: int, top: int, parts: list[str]) -> int:
    """Flow the clues through columns of about equal height, and return where the longest ends."""
    columns = max(1, width // _COLUMN)
    column_width = width // columns
    # A heading stays with its first clue, and a clue's lines stay together.
    blocks: list[list[tuple[str, str]]] = []
    for heading, labels in figure.clue_lists(puzzle):
        lines = [("", "")] * bool(blocks) + [
            ("", f"<tspan {_STYLES['b']}>{escape(heading)}</tspan>")
        ]
        for slot, label in labels.items():
            clue = _clue_lines(puzzle.clues.get(slot.name, ""), column_width - _NUMBER_WIDTH - 8)
            blocks.append([*lines, (escape(label), clue[0]), *(("", x) for x in clue[1:])])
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
    plain, lines, at = "", [], 0
    styles: list[str] = []
    for run, tags in figure.emphasised(one_line(clue)):
        # An attribute may be given only once, so of two tags that set it the inner one wins.
        chosen = {_STYLES[tag].partition("=")[0]: _STYLES[tag] for tag in tags}
        styles += [" ".join(chosen.values())] * len(run)
        plain += run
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
    legend = height * CELL + 48
    parts.append(f'<g transform="translate(0 {legend})">')
    parts.append(_text(0, -8, "Key", 12, _STYLES["b"]))
    for c, share in enumerate((0.001, 0.25, 0.5, 0.75, 0.999)):
        parts += _odds_cell((0, c), share)
    parts += [*_odds_cell((1, 0), 0), *_odds_cell((2, 0), 1)]
    parts.append(_text(5 * CELL + 8, 22, "% of layouts with a block", 12))
    parts.append(_text(CELL + 8, CELL + 22, "white in every layout", 12))
    parts.append(_text(CELL + 8, 2 * CELL + 22, "a block in every layout", 12))
    parts.append("</g>")
    return _page(max(width, 10) * CELL, legend + 3 * CELL, "The odds of a block", parts)


def _odds_cell(cell: Cell, share: float) -> list[str]:
    if share in (0, 1):
        return [_shape(figure.square(cell, BLACK if share else WHITE))]
    mixed = (round(a + (b - a) * share) for a, b in zip(_UNLIKELY, _LIKELY, strict=True))
    colour = "#" + bytes(mixed).hex()
    label = "<1" if share < 0.01 else ">99" if share > 0.99 else str(round(100 * share))
    x, y = cell[1] * CELL + CELL // 2, cell[0] * CELL + 22
    number = Label(x, y, label, 12, figure.ink_on(colour), centred=True)
    return [_shape(figure.square(cell, colour)), _shape(number)]


def _wrap(text: str, width: float) -> list[str]:
    # Most characters from here on are a whole em wide, and Cyrillic is wider than Latin.
    widest = max(text, default="")
    stretch = 1.9 if "\u2e80" <= widest <= "\uffff" else 1.1 if "\u0370" <= widest < "\u2000" else 1
    return textwrap.wrap(text, max(4, int(width / _CHARACTER / stretch)))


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
