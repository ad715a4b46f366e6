"""A grid of cells, and the numbered slots that it contains."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from crossword_cp.errors import InputError

BLOCK = "#"
EMPTY = "."
WILD = "*"
MAX_SIDE = 64

Cell = tuple[int, int]
"""A row and a column, both counted from 0."""

Direction = Literal["A", "D"]
DIRECTION_NAMES = {"A": "Across", "D": "Down"}


class Slot(NamedTuple):
    """A maximal run of two or more white cells."""

    number: int
    direction: Direction
    cells: tuple[Cell, ...]

    @property
    def name(self) -> str:
        return f"{self.number}{self.direction}"

    def __str__(self) -> str:
        return f"{self.number}-{DIRECTION_NAMES[self.direction]}"


def parse_slot_name(text: str) -> tuple[int, Direction]:
    """The number and direction in a name such as `1A`, `17-Across` or `5 down`."""
    found = re.fullmatch(r"\s*(\d{1,9})[- ]?(a|across|d|down)\s*", text, re.IGNORECASE)
    if not found:
        raise InputError(f"{text!r} is not the name of a slot, such as 1A or 5D")
    return int(found[1]), "A" if found[2][0] in "aA" else "D"


def describe_cell(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def require_size(height: int, width: int) -> None:
    if height < 1 or width < 1:
        raise InputError("a grid needs at least one row and one column")
    if max(height, width) > MAX_SIDE:
        raise InputError(f"a {height}x{width} grid is past the limit of {MAX_SIDE} cells a side")


@dataclass(frozen=True, init=False, repr=False)
class Grid:
    """Rows of cells. A cell is `#` (a block), `.` (empty), a letter, or a rebus of several.

    A row may be a string with one character a cell. Letters are taken as they are given;
    `parse_grid` reads text as people type it. A `wild` cell is an empty one that a fill leaves
    empty: a slot through it need only match some word.
    """

    cells: tuple[tuple[str, ...], ...]
    bars_right: frozenset[Cell]
    bars_below: frozenset[Cell]
    wild: frozenset[Cell]

    def __init__(
        self,
        cells: Iterable[Iterable[str]],
        *,
        bars_right: Iterable[Cell] = (),
        bars_below: Iterable[Cell] = (),
        wild: Iterable[Cell] = (),
    ) -> None:
        if isinstance(cells, str):
            raise InputError("a Grid takes a list of rows; use parse_grid for text")
        rows = tuple(map(tuple, cells))
        require_size(len(rows), len(rows[0]) if rows else 0)
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise InputError(f"row {number} has {len(row)} cells, but row 1 has {len(rows[0])}")
            if not all(row):
                raise InputError(f"row {number} has a cell with no text; write an empty cell as .")
        object.__setattr__(self, "cells", rows)
        object.__setattr__(self, "bars_right", frozenset(bars_right))
        object.__setattr__(self, "bars_below", frozenset(bars_below))
        object.__setattr__(self, "wild", frozenset(cell for cell in wild if self[cell] == EMPTY))

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return len(self.cells[0])

    def __getitem__(self, cell: Cell) -> str:
        return self.cells[cell[0]][cell[1]]

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """The grid as text that reads back as the same grid."""
        plain = tuple(map("".join, self.cells))
        has_rebus = sum(map(len, plain)) > self.height * self.width
        if not (has_rebus or self.bars_right or self.bars_below or self.wild):
            return plain
        return tuple(
            "".join(self.cell_text((r, c)) for c in range(self.width)) for r in range(self.height)
        )

    def __str__(self) -> str:
        return "\n".join(self.rows)

    def __repr__(self) -> str:
        return f"<Grid {'/'.join(self.rows)}>"

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """The Across slots in number order, then the Down slots."""
        lines = [[(r, c) for c in range(self.width)] for r in range(self.height)]
        across = list(self._runs(lines, self.bars_right))
        down = sorted(self._runs(zip(*lines, strict=True), self.bars_below))
        starts = sorted({run[0] for run in across + down})
        number = {cell: index for index, cell in enumerate(starts, 1)}
        return (
            *(Slot(number[run[0]], "A", run) for run in across),
            *(Slot(number[run[0]], "D", run) for run in down),
        )

    @property
    def numbers(self) -> dict[Cell, int]:
        """The clue number of each cell that starts a slot."""
        return {slot.cells[0]: slot.number for slot in self.slots}

    def entry(self, slot: Slot) -> str:
        """The letters in a slot, with `.` for each empty cell."""
        return "".join([self.cells[r][c] for r, c in slot.cells])

    def white_cells(self) -> list[Cell]:
        return [(r, c) for r, row in enumerate(self.cells) for c, x in enumerate(row) if x != BLOCK]

    def with_cells(self, changes: Mapping[Cell, str]) -> "Grid":
        """A copy in which these cells are replaced."""
        rows = [list(row) for row in self.cells]
        for (r, c), text in changes.items():
            rows[r][c] = text
        return Grid(rows, bars_right=self.bars_right, bars_below=self.bars_below, wild=self.wild)

    def cell_text(self, cell: Cell, bracketed: bool = False) -> str:
        """One cell with its bars, as in a text grid. A rebus is always in brackets."""
        text = f"[{self[cell]}]" if bracketed or len(self[cell]) > 1 else self[cell]
        if cell in self.wild:
            # A star is read as a block unless there is a # beside it.
            text = WILD if any(BLOCK in row for row in self.cells) else f"[{EMPTY}]"
        return text + "|" * (cell in self.bars_right) + "~" * (cell in self.bars_below)

    def _runs(
        self, lines: Iterable[Iterable[Cell]], bars: frozenset[Cell]
    ) -> Iterator[tuple[Cell, ...]]:
        for line in lines:
            run: list[Cell] = []
            for cell in line:
                white = self.cells[cell[0]][cell[1]] != BLOCK
                if white:
                    run.append(cell)
                if not white or cell in bars:
                    if len(run) > 1:
                        yield tuple(run)
                    run = []
            if len(run) > 1:
                yield tuple(run)


_cells_of_row = lru_cache(maxsize=8192)(tuple)
_NO_CELLS: frozenset[Cell] = frozenset()


def plain_grid(rows: tuple[str, ...]) -> Grid:
    """Make `Grid(rows)` quickly, for a long listing: no checks, and rows that recur are shared."""
    grid = object.__new__(Grid)
    state = grid.__dict__
    state["cells"], state["rows"] = tuple(map(_cells_of_row, rows)), rows
    state["bars_right"] = state["bars_below"] = state["wild"] = _NO_CELLS
    return grid
