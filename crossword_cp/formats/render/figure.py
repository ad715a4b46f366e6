"""What every picture of a puzzle shares: the shapes of its grid, and the emphasis in its text.

Lengths are in units of which a cell has `CELL`, and y runs down the page.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from crossword_cp.formats.markup import split_emphasis
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Slot

CELL, BAR_WIDTH = 36, 4
BLACK, WHITE, RING_COLOUR = "#000000", "#ffffff", "#777777"
TRACE_COLOUR, TRACE_WIDTH, TRACE_OPACITY = "#1854a8", 6, 0.25
_ARROW_REACH, _BARB = 12, 8
_LONGEST_REBUS_LINE = 5


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    colour: str
    outlined: bool


class Ring(NamedTuple):
    x: int
    y: int
    radius: int


class Label(NamedTuple):
    """`y` is the baseline."""

    x: int
    y: int
    text: str
    size: int
    colour: str
    centred: bool


class Bar(NamedTuple):
    x: int
    y: int
    across: int
    down: int


class Trace(NamedTuple):
    """A faint line through the middles of a path's cells, which ends in an arrowhead."""

    points: tuple[tuple[int, int], ...]


Shape = Box | Ring | Label | Bar | Trace


def shapes(puzzle: Puzzle, unsolved: bool) -> Iterator[Shape]:
    """List the shapes to draw. `unsolved` hides letters, and all of a diagramless but its size."""
    grid = puzzle.grid
    cells = [(r, c) for r in range(grid.height) for c in range(grid.width)]
    if unsolved and puzzle.diagramless:
        yield from (square(cell, WHITE) for cell in cells)
        return
    numbers = puzzle.cell_labels()
    if not puzzle.has_own_numbering:
        # A number whose runs have all given way to paths would have no clue.
        starts = {slot.cells[0] for slot in grid.slots if slot.direction != "P"}
        numbers = {cell: number for cell, number in numbers.items() if cell in starts}
    for cell in cells:
        if cell in puzzle.voids:
            continue
        x, y, letters = cell[1] * CELL, cell[0] * CELL, grid[cell]
        colour = BLACK if letters == BLOCK else puzzle.shading.get(cell, WHITE)
        yield square(cell, colour)
        if cell in puzzle.circles:
            yield Ring(x + CELL // 2, y + CELL // 2, CELL // 2 - 1)
        if cell in numbers:
            number = numbers[cell]
            if cell in puzzle.circles:
                yield Box(x + 1, y + 1, 6 * len(number) + 2, 10, colour, outlined=False)
            yield Label(x + 2, y + 10, number, 10, ink_on(colour), centred=False)
        if cell in grid.pairs:
            letters = letters.replace(EMPTY, "_")
        if letters not in (BLOCK, EMPTY) and (not unsolved or cell in puzzle.revealed):
            yield from _lettering(x + CELL // 2, y + 22, letters, ink_on(colour))
    yield from (Bar((c + 1) * CELL, r * CELL, 0, CELL) for r, c in sorted(grid.bars_right))
    yield from (Bar(c * CELL, (r + 1) * CELL, CELL, 0) for r, c in sorted(grid.bars_below))
    yield from _paths(puzzle, numbers)


def _paths(puzzle: Puzzle, numbers: dict[Cell, str]) -> Iterator[Shape]:
    """Trace each path, and name it at the foot of its first cell, unless that is its number."""
    names = defaultdict(list)
    for labels in puzzle.clue_lists().values():
        for path in (slot for slot in labels if slot.direction == "P"):
            if labels[path] != numbers.get(path.cells[0]):
                names[path.cells[0]].append(labels[path])
            middles = [(c * CELL + CELL // 2, r * CELL + CELL // 2) for r, c in path.cells]
            yield Trace((*middles, *_arrowhead(middles)))
    for (r, c), starting in names.items():
        text = " ".join(starting)
        yield Label(c * CELL + 2, (r + 1) * CELL - 2, text, 8, TRACE_COLOUR, centred=False)


def _arrowhead(line: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Give the points that carry a line on to a tip, and out to each of its two barbs."""
    if len(set(line[-2:])) < 2:
        return []
    (from_x, from_y), (x, y) = line[-2:]
    length = math.hypot(x - from_x, y - from_y)
    across, down = (x - from_x) / length, (y - from_y) / length

    def point(ahead: int, aside: int) -> tuple[int, int]:
        return round(x + ahead * across - aside * down), round(y + ahead * down + aside * across)

    tip, behind = point(_ARROW_REACH, 0), _ARROW_REACH - _BARB
    return [tip, point(behind, _BARB), tip, point(behind, -_BARB)]


def clue_lists(puzzle: Puzzle) -> list[tuple[str, dict[Slot, str]]]:
    """Give the lists as they are printed. Of a heading `Diagonal:Southeast`, the end is shown."""
    lists = puzzle.clue_lists().items()
    return [(heading.partition(":")[2] or heading, labels) for heading, labels in lists]


def _lettering(x: int, middle: int, letters: str, colour: str) -> Iterator[Label]:
    half = (len(letters) + 1) // 2
    lines = [letters] if len(letters) <= _LONGEST_REBUS_LINE else [letters[:half], letters[half:]]
    size = max(2, min(20 // len(lines), 42 // len(lines[0])))
    top = middle + size // 3 - size // 2 * (len(lines) - 1)
    for at, line in enumerate(lines):
        yield Label(x, top + at * size, line, size, colour, centred=True)


def square(cell: Cell, colour: str) -> Box:
    return Box(cell[1] * CELL, cell[0] * CELL, CELL, CELL, colour, outlined=True)


def ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return WHITE if 0.3 * red + 0.59 * green + 0.11 * blue < 135 else BLACK


def emphasised(text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each run of text and the tags that hold it, outermost first, however badly they nest."""
    active: dict[str, None] = {}
    for at, part in enumerate(split_emphasis(text)):
        if at % 2 == 0:
            yield part, tuple(active)
        elif part[1] == "/":
            active.pop(part[2:-1], None)
        else:
            active[part[1:-1]] = None
