"""A grid of cells, and the numbered slots that it contains."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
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
CLUE_HEADINGS = DIRECTION_NAMES | {"P": "Paths"}

EITHER, BY_DIRECTION = "/", "|"
_PAIR = re.compile(r"([^\W\d_]+|\.)([/|])([^\W\d_]+|\.)")


class Pair(NamedTuple):
    """The text of a two-letter cell. A value that is yet to be chosen is `.`."""

    first: str
    mark: str
    """`/` if entries must work with either value; `|` for the first Across and the second Down."""
    second: str


class Slot(NamedTuple):
    """The cells of one entry: a maximal run of two or more white cells, or a path.

    Paths have the direction `P`, and are numbered from 1 in the order in which they were given.
    """

    number: int
    direction: Literal["A", "D", "P"]
    cells: tuple[Cell, ...]

    @property
    def name(self) -> str:
        return f"{self.number}{self.direction}"

    @property
    def printed_number(self) -> str:
        """What stands before its clue, and in its first cell."""
        return self.name if self.direction == "P" else str(self.number)

    def __str__(self) -> str:
        return f"{self.number}-{DIRECTION_NAMES.get(self.direction, 'Path')}"


def parse_slot_name(text: str) -> tuple[int, Direction]:
    """The number and direction in a name such as `1A`, `17-Across` or `5 down`."""
    found = re.fullmatch(r"\s*(\d{1,9})[- ]?(a|across|d|down)\s*", text, re.IGNORECASE)
    if not found:
        raise InputError(f"{text!r} is not the name of a slot, such as 1A or 5D")
    return int(found[1]), "A" if found[2][0] in "aA" else "D"


def short_slot_name(text: str) -> str:
    """Write the name of a run or a path as `Slot.name` does, such as `17A` or `2P`."""
    if path := re.fullmatch(r"\s*(\d{1,9})[- ]?(p|path)\s*", text, re.IGNORECASE):
        return f"{int(path[1])}P"
    return "{}{}".format(*parse_slot_name(text))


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

    A cell such as `B/C` or `B|C` holds two values, as `Pair` says. `paths` are further slots, each
    through any white cells in any order, and `replaced` are the runs that are not slots. A grid
    with `names` comes from `of_slots`, and has paths alone.
    """

    cells: tuple[tuple[str, ...], ...]
    bars_right: frozenset[Cell]
    bars_below: frozenset[Cell]
    wild: frozenset[Cell]
    paths: tuple[tuple[Cell, ...], ...] = ()
    replaced: frozenset[tuple[Cell, ...]] = frozenset()
    names: tuple[Hashable, ...] = ()

    def __init__(
        self,
        cells: Iterable[Iterable[str]],
        *,
        bars_right: Iterable[Cell] = (),
        bars_below: Iterable[Cell] = (),
        wild: Iterable[Cell] = (),
        paths: Iterable[Iterable[Cell]] = (),
        replaced: Iterable[Iterable[Cell]] = (),
        names: Iterable[Hashable] = (),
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
        if paths or replaced or names:
            object.__setattr__(self, "paths", tuple(map(self._checked_path, paths)))
            object.__setattr__(self, "replaced", frozenset(map(tuple, replaced)))
            object.__setattr__(self, "names", tuple(names))

    def _checked_path(self, cells: Iterable[Cell]) -> tuple[Cell, ...]:
        path = tuple((r, c) for r, c in cells)
        if not path:
            raise InputError("a path needs at least one cell")
        for r, c in path:
            if not (0 <= r < self.height and 0 <= c < self.width):
                size = f"{self.height}x{self.width}"
                raise InputError(f"a path goes to {describe_cell((r, c))}, outside the {size} grid")
            if self[r, c] == BLOCK:
                raise InputError(f"a path goes through the block at {describe_cell((r, c))}")
        return path

    @staticmethod
    def of_slots(
        slots: Iterable[Iterable[Hashable]], letters: Mapping[Hashable, str] | None = None
    ) -> "Grid":
        """Make a grid of any shape from its slots, each a sequence of any hashable cells.

        The slots are named `1P`, `2P` and so on. `letters` are typed in, and `by_name` reads a
        fill. The rows of such a grid only store its cells; as text, it is its entries.
        """
        named = [tuple(slot) for slot in slots]
        names = list(dict.fromkeys(name for slot in named for name in slot))
        if not 0 < len(names) <= MAX_SIDE**2:
            raise InputError(f"the slots need from 1 to {MAX_SIDE**2:,} cells, not {len(names):,}")
        places = {name: divmod(at, MAX_SIDE) for at, name in enumerate(names)}
        letters = letters or {}
        if strays := [name for name in letters if name not in places]:
            raise InputError(f"there is a letter for the cell {strays[0]!r}, which is in no slot")
        texts = [letters.get(name, EMPTY) for name in names]
        width = min(len(names), MAX_SIDE)
        texts += [BLOCK] * (-len(texts) % width)
        rows = [texts[at : at + width] for at in range(0, len(texts), width)]
        return Grid(rows, paths=[[places[name] for name in slot] for slot in named], names=names)

    @property
    def by_name(self) -> dict[Hashable, str]:
        """The text in each cell of a grid that was made by `of_slots`."""
        return {name: self[divmod(at, MAX_SIDE)] for at, name in enumerate(self.names)}

    def describe(self, cell: Cell) -> str:
        """Say which cell this is, for a message."""
        if self.names:
            return f"cell {self.names[cell[0] * MAX_SIDE + cell[1]]}"
        return describe_cell(cell)

    @cached_property
    def pairs(self) -> Mapping[Cell, Pair]:
        """The two-letter cells."""
        return {
            (r, c): Pair(*found.groups())
            for r, row in enumerate(self.cells)
            if len("".join(row)) > len(row)
            for c, text in enumerate(row)
            if (found := _PAIR.fullmatch(text))
        }

    def admits(self, cell: Cell, text: str) -> bool:
        """Whether this text could come of filling the cell: it keeps whatever is typed there."""
        if cell in self.pairs and (found := _PAIR.fullmatch(text)):
            parts = zip(self.pairs[cell], found.groups(), strict=True)
            return all(typed in (EMPTY, new) for typed, new in parts)
        return self[cell] in (EMPTY, text)

    @property
    def is_variety(self) -> bool:
        """Whether the entries are anything but one word in each run Across and Down."""
        return bool(self.paths or self.replaced or self.pairs)

    def require_ordinary(self, job: str) -> None:
        """Refuse a variety grid, for a job that knows only runs Across and Down."""
        if self.is_variety:
            feature = "paths" if self.paths or self.replaced else "two-letter cells"
            raise InputError(f"{job} cannot take a grid with {feature}")

    def require_no_pairs(self, job: str) -> None:
        """Refuse two-letter cells, for a job that reads each slot in one way."""
        if self.pairs:
            raise InputError(f"{job} cannot take a grid with two-letter cells")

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
        """The grid as text that reads back as the same grid, but for any paths."""
        plain = tuple(map("".join, self.cells))
        has_rebus = sum(map(len, plain)) > self.height * self.width
        if not (has_rebus or self.bars_right or self.bars_below or self.wild):
            return plain
        return tuple(
            "".join(self.cell_text((r, c)) for c in range(self.width)) for r in range(self.height)
        )

    def __str__(self) -> str:
        return "\n".join(map(self.entry, self.slots) if self.names else self.rows)

    def __repr__(self) -> str:
        return f"<Grid {'/'.join(self.rows)}>"

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """The Across slots in number order, then the Down slots, then the paths."""
        if not (self.paths or self.replaced):
            return self.runs
        return (
            *(run for run in self.runs if run.cells not in self.replaced),
            *(Slot(number, "P", cells) for number, cells in enumerate(self.paths, 1)),
        )

    @cached_property
    def runs(self) -> tuple[Slot, ...]:
        """The numbered runs Across and Down, including any that paths replace."""
        if self.names:
            return ()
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
        """The clue number of each cell that starts a run."""
        return {slot.cells[0]: slot.number for slot in self.runs}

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
        return self._copy(rows, self.paths, self.replaced)

    def with_path(self, cells: Iterable[Cell], replaces: bool = False) -> "Grid":
        """Copy the grid with a slot through these cells, unless it has that path already.

        With `replaces`, each run that the path follows from end to end, either way, is no longer
        a slot. That makes an entry turn a corner, jump a block or read backwards.
        """
        path = self._checked_path(cells)
        covered = set()
        for run in self.runs:
            if run.cells == path:
                raise InputError(f"the path is {run}, which is a slot already")
            stretches = {path[at : at + len(run.cells)] for at in range(len(path))}
            if replaces and not stretches.isdisjoint([run.cells, run.cells[::-1]]):
                covered.add(run.cells)
        if replaces and not covered:
            raise InputError("the path follows no run from end to end, so it can replace none")
        paths = self.paths if path in self.paths else (*self.paths, path)
        return self._copy(self.cells, paths, self.replaced | covered)

    def _copy(
        self,
        rows: Iterable[Iterable[str]],
        paths: Iterable[Iterable[Cell]],
        replaced: Iterable[Iterable[Cell]],
    ) -> "Grid":
        return Grid(
            rows,
            bars_right=self.bars_right,
            bars_below=self.bars_below,
            wild=self.wild,
            paths=paths,
            replaced=replaced,
            names=self.names,
        )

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
