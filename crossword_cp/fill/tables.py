"""The rules of a fill, reduced to what every encoding sees: slots, their cells and their tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from crossword_cp.fill.problem import FillProblem
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.words import Shelf, parts

Choice = Sequence[int]
"""A solution as encodings give it: for each open slot, the row of its word on its shelf."""


@dataclass(frozen=True)
class OpenSlot:
    """A slot with an empty cell, or an empty cell that lies in no slot."""

    label: str
    pattern: str
    """Its typed letters, a rebus spelt out, with `.` for each empty cell."""
    cells: tuple[Cell | None, ...]
    """For each character of the pattern, the empty cell that it stands for."""
    shelf: Shelf
    allowed: int
    """The rows of the shelf that it may take, as bits."""


@dataclass(frozen=True)
class SlotTables:
    """Choose an allowed word for each slot, so that slots agree on the cells that they share."""

    slots: tuple[OpenSlot, ...]
    alphabet: str
    allow_repeats: bool
    fragments: frozenset[Shelf] = frozenset()
    """Shelves that hold parts of words, which may always repeat."""

    @cached_property
    def crossings(self) -> dict[Cell, list[tuple[int, int]]]:
        """For each empty cell, the one or two slots that hold it, and its column in each."""
        places = defaultdict(list)
        for index, slot in enumerate(self.slots):
            for column, cell in enumerate(slot.cells):
                if cell:
                    places[cell].append((index, column))
        return dict(places)

    @cached_property
    def rivals(self) -> list[list[int]]:
        """Groups of slots in which no two may take the same row."""
        groups = defaultdict(list)
        for index, slot in enumerate(self.slots):
            if slot.shelf not in self.fragments:
                groups[slot.shelf].append(index)
        return [] if self.allow_repeats else [group for group in groups.values() if len(group) > 1]

    def decode(self, choice: Choice, grid: Grid) -> Grid:
        words = [slot.shelf.word(row) for slot, row in zip(self.slots, choice, strict=True)]
        return grid.with_cells(
            {cell: words[at[0][0]][at[0][1]] for cell, at in self.crossings.items()}
        )


class Matcher:
    """Finds the rows of shelves that fit patterns."""

    def __init__(self, alphabet: str) -> None:
        self._zeros = dict.fromkeys(map(ord, alphabet), "0")
        self._masks: dict[tuple[Shelf, int, str], int] = {}

    def rows(self, shelf: Shelf, pattern: str) -> int:
        rows = (1 << len(shelf)) - 1
        for column, letter in enumerate(pattern):
            if rows and letter != EMPTY:
                rows &= self._rows_with(shelf, column, letter)
        return rows

    def _rows_with(self, shelf: Shelf, column: int, letter: str) -> int:
        key = (shelf, column, letter)
        if key not in self._masks:
            last_first = shelf.text[1 + column :: shelf.length + 1][::-1]
            self._masks[key] = int(last_first.translate(self._zeros | {ord(letter): "1"}), 2)
        return self._masks[key]


def runs(grid: Grid) -> Iterator[tuple[str, tuple[Cell, ...]]]:
    """The label and the cells of everything that takes a word."""
    in_slots: set[Cell] = set()
    for slot in grid.slots:
        in_slots.update(slot.cells)
        yield str(slot), slot.cells
    for cell in grid.white_cells():
        if cell not in in_slots:
            yield f"the lone cell at {describe_cell(cell)}", (cell,)


def tabulate(problem: FillProblem) -> SlotTables:
    grid = problem.grid
    alphabet, listed = parts(problem.words)
    patterns = [(label, cells, "".join(grid[c] for c in cells)) for label, cells in runs(grid)]
    shelves = {}
    for length in {len(pattern) for _, _, pattern in patterns if EMPTY in pattern}:
        shelf = listed.get(length, Shelf(length))
        shelves[length] = shelf if problem.min_score is None else shelf.at_least(problem.min_score)

    taken: defaultdict[int, int] = defaultdict(int)
    for _, _, entry in patterns:
        if not problem.allow_repeats and EMPTY not in entry and len(entry) in shelves:
            row = shelves[len(entry)].row(entry)
            taken[len(entry)] |= 0 if row is None else 1 << row

    matcher = Matcher(alphabet)
    slots = tuple(
        OpenSlot(
            label=label,
            pattern=pattern,
            cells=tuple(c if letter == EMPTY else None for c in cells for letter in grid[c]),
            shelf=shelves[len(pattern)],
            allowed=matcher.rows(shelves[len(pattern)], pattern) & ~taken[len(pattern)],
        )
        for label, cells, pattern in patterns
        if EMPTY in pattern
    )
    return SlotTables(slots, alphabet, problem.allow_repeats)
