"""Collect what a puzzle file says, and make a `Puzzle` of it by the same rules for every format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypedDict

from crossword_cp.errors import InputError, Message, note
from crossword_cp.formats.markup import clue_lines, one_line, printable
from crossword_cp.formats.puzzles.grid_text import MAX_REBUS, cell_letters
from crossword_cp.puzzle.document import ClueSheet, Puzzle
from crossword_cp.puzzle.grid import (
    BLOCK,
    DIRECTION_NAMES,
    EMPTY,
    MAX_SIDE,
    Cell,
    Grid,
    Slot,
    describe_cell,
)
from crossword_cp.puzzle.letters import Spelling
from crossword_cp.puzzle.numbering import Numbering

GREY = "#c0c0c0"
MAX_CLUES = 2 * MAX_SIDE**2
_AS_WRITTEN = Spelling(keep_accents=True)
_UNFILLED = {"", "-", "?", "_"}


class Clue(NamedTuple):
    direction: str
    """`A`, `D`, or the heading of some other list."""
    label: str
    text: str
    cells: Sequence[Cell] = ()
    """Where the answer goes, if the file says so."""
    continued: Sequence[tuple[str, str]] = ()
    """The direction and the label of each further slot that the answer runs on through."""


class _Credits(TypedDict):
    title: str
    author: str
    copyright: str
    notes: str


@dataclass
class PuzzleBuilder:
    name: str
    rows: list[list[str]] = field(default_factory=list)
    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: list[str] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    labels: dict[Cell, str] = field(default_factory=dict)
    """The numbers that the file prints in cells, which need not be the standard ones."""
    circles: set[Cell] = field(default_factory=set)
    shading: dict[Cell, str] = field(default_factory=dict)
    voids: set[Cell] = field(default_factory=set)
    bars: set[tuple[Cell, str]] = field(default_factory=set)
    """A cell and one of its sides: `T`, `R`, `B` or `L`."""
    diagramless: bool = False
    given: set[Cell] = field(default_factory=set)
    revealed: set[Cell] = field(default_factory=set)
    unkept: set[str] = field(default_factory=set)
    """Features of the file that a `Puzzle` has no place for."""

    def add_clue(self, clue: Clue, enumeration: str = "") -> None:
        if len(self.clues) >= MAX_CLUES:
            raise InputError(f"past the limit of {MAX_CLUES:,} clues")
        # The grid gives an answer's length, but not where its words break.
        is_telling = enumeration and (clue.continued or not enumeration.isdigit())
        if is_telling and clue.text and not clue.text.rstrip().endswith(f"({enumeration})"):
            clue = clue._replace(text=f"{clue.text} ({enumeration})")
        self.clues.append(clue)

    def read_blocks(self) -> None:
        """Across Lite's marks: `:` is a block to be found, or beside `.` a missing cell."""
        marks = {text for row in self.rows for text in row}
        if {".", ":"} <= marks and not self.diagramless:
            places = (
                ((r, c), text) for r, row in enumerate(self.rows) for c, text in enumerate(row)
            )
            self.voids = {cell for cell, text in places if text == ":"}
        elif ":" in marks:
            self.diagramless = True
        self.rows = [[BLOCK if text in (".", ":") else text for text in row] for row in self.rows]

    def shade(self, cell: Cell, colour: str) -> None:
        digits = colour.strip().removeprefix("#").lower()
        if re.fullmatch("[0-9a-f]{3}", digits):
            digits = "".join(2 * digit for digit in digits)
        self.shading[cell] = f"#{digits}" if re.fullmatch("[0-9a-f]{6}", digits) else GREY

    def grid(self, spelling: Spelling = _AS_WRITTEN) -> Grid:
        height, width = len(self.rows), len(self.rows[0]) if self.rows else 0
        right = {(r, c - (side == "L")) for (r, c), side in self.bars if side in "LR"}
        below = {(r - (side == "T"), c) for (r, c), side in self.bars if side in "TB"}
        return Grid(
            [
                [_cell(text, (r, c), spelling) for c, text in enumerate(row)]
                for r, row in enumerate(self.rows)
            ],
            bars_right=[(r, c) for r, c in right if 0 <= c < width - 1],
            bars_below=[(r, c) for r, c in below if 0 <= r < height - 1],
        )

    def numbering(self) -> Numbering:
        """The clue numbers. A diagramless need not store its grid, so there its lists decide."""
        if numbers := self._listed_numbers():
            return Numbering(*numbers)
        grid = self.grid()
        self._place_clues(grid)
        return Numbering.of(grid)

    def puzzle(self, spelling: Spelling) -> Puzzle:
        grid = self.grid(spelling)
        white = grid.white_cells()
        is_open = len(white) == grid.height * grid.width
        standard = [[s.number for s in grid.slots if s.direction == way] for way in "AD"]
        if is_open and not self.bars and self._listed_numbers() not in ([], standard):
            raise InputError("this diagramless does not store its blocks; `layout` can find them")
        clues, unplaced = self._place_clues(grid)
        if len(white) > 1 and all(grid[cell] == "X" for cell in white):
            self.remark("an X in every cell means that no solution is stored; the cells are empty")
            grid = grid.with_cells(dict.fromkeys(white, EMPTY))
        if unplaced:
            self.remark(f"clues that belong to no slot ({len(unplaced)}) are moved to the notes")
        if self.labels and self.labels != {cell: str(n) for cell, n in grid.numbers.items()}:
            self.remark("its own numbering is replaced by the standard one")
        if self.unkept:
            self.remark(f"not kept: {', '.join(sorted(self.unkept))}")
        return Puzzle(
            grid,
            **self._credits(unplaced),
            clues=clues,
            circles=self.circles,
            shading=self.shading,
            voids=self.voids,
            diagramless=self.diagramless,
            given=self.given,
            revealed=self.revealed,
        )

    def clue_sheet(self) -> ClueSheet:
        """The clues under the names that `numbering` gives them."""
        if self._listed_numbers():
            clues = {f"{int(c.label)}{c.direction}": clue_lines(c.text) for c in self._unlinked()}
            return ClueSheet(clues=clues, **self._credits([]))
        clues, unplaced = self._place_clues(self.grid())
        return ClueSheet(clues=clues, **self._credits(unplaced))

    def remark(self, message: str) -> None:
        note(Message(f"{self.name}: ", message))

    def _credits(self, unplaced: list[str]) -> _Credits:
        paragraphs = [printable(text).strip() for text in [*self.notes, "\n".join(unplaced)]]
        return _Credits(
            title=one_line(self.title),
            author=one_line(self.author),
            copyright=one_line(self.copyright),
            notes="\n\n".join(dict.fromkeys(filter(None, paragraphs))),
        )

    def _listed_numbers(self) -> list[list[int]]:
        clues = self._unlinked()
        numbered = all(re.fullmatch("[0-9]{1,9}", clue.label) for clue in clues)
        if not (self.diagramless and self.clues and numbered):
            return []
        return [sorted(int(c.label) for c in clues if c.direction == way) for way in "AD"]

    def _unlinked(self) -> list[Clue]:
        """The clues, with one such as `See 1 Across` for each slot that only continues another."""
        own = {clue[:2] for clue in self.clues}
        pointers = {
            link: Clue(*link, f"See {_title(clue)}")
            for clue in self.clues
            for link in clue.continued
            if link not in own
        }
        return [*self.clues, *pointers.values()]

    def _place_clues(self, grid: Grid) -> tuple[dict[str, str], list[str]]:
        labels = self.labels or {cell: str(number) for cell, number in grid.numbers.items()}
        by_label: dict[tuple[str, str | None], Slot] = {
            (slot.direction, labels.get(slot.cells[0])): slot for slot in grid.slots
        }
        by_start = {slot.cells[:2]: slot for slot in grid.slots}
        placed: dict[str, str] = {}
        unplaced = []
        pointers: dict[str, Slot] = {}
        for clue in self.clues:
            slot = by_label.get((clue.direction, clue.label))
            further = [_continuation(link, by_label) for link in clue.continued]
            if slot and _is_mistyped(clue, slot):
                self.remark(
                    f"the cells listed for {slot} do not start at its number, so are ignored"
                )
            elif clue.cells:
                slot, *others = _slots_of(clue, by_start) or [None]
                further += others
            elif clue.direction.lower().startswith(("diagonal", "zones")):
                raise _not_straight(clue)
            text = clue_lines(clue.text)
            if slot and not placed.get(slot.name):
                placed[slot.name] = text
                pointers |= {other.name: slot for other in further if other and other != slot}
            elif text:
                unplaced.append(one_line(f"{_title(clue)}: {text}"))
        for name, first in pointers.items():
            if not placed.get(name):
                placed[name] = f"See {first.number} {DIRECTION_NAMES[first.direction]}"
            elif not re.search(rf"\b{first.number}(?!\d)", placed[name]):
                self.unkept.add("links between entries that each have a clue")
        return placed, unplaced


def direction_named(heading: str) -> str:
    word = heading.strip().lower()
    if word.startswith(("across", "horizont", "waagerecht")):
        return "A"
    return "D" if word.startswith(("down", "vertical", "senkrecht")) else heading.strip()


def _cell(text: str, cell: Cell, spelling: Spelling) -> str:
    if text in (BLOCK, EMPTY):
        return text
    if text.strip(" \0") in _UNFILLED:
        return EMPTY
    if len(text) > MAX_REBUS or len(letters := cell_letters(text, spelling)) > MAX_REBUS:
        raise InputError(f"{describe_cell(cell)} is past the limit of {MAX_REBUS} letters")
    if letters:
        return letters
    raise InputError(f"{describe_cell(cell)} holds {text!r}, which is no letter or symbol")


def _is_mistyped(clue: Clue, slot: Slot) -> bool:
    """The cells would be the slot's, in number and in where they end, but for a wrong start."""
    cells = clue.cells
    ends_alike = len(cells) == len(slot.cells) and cells[-1] == slot.cells[-1]
    return ends_alike and cells[0] != slot.cells[0]


def _continuation(
    link: tuple[str, str], by_label: dict[tuple[str, str | None], Slot]
) -> Slot | None:
    """In a label such as `1, 6`, the 6 may be in the other list."""
    return by_label.get(link) or by_label.get(("D" if link[0] == "A" else "A", link[1]))


def _slots_of(clue: Clue, by_start: dict[tuple[Cell, ...], Slot]) -> list[Slot]:
    """The slots that have the clue's cells: several, if the answer runs on through others."""
    cells = tuple(clue.cells)
    at, slots = 0, []
    while (slot := by_start.get(cells[at : at + 2])) and (
        cells[at : at + len(slot.cells)] == slot.cells
    ):
        at += len(slot.cells)
        slots.append(slot)
    if at == len(cells):
        return slots
    steps = {(r2 - r1, c2 - c1) for (r1, c1), (r2, c2) in pairwise(cells)}
    if steps not in (set(), {(0, 1)}, {(1, 0)}):
        raise _not_straight(clue)
    return []


def _title(clue: Clue) -> str:
    return f"{clue.label} {DIRECTION_NAMES.get(clue.direction, clue.direction)}".strip()


def _not_straight(clue: Clue) -> InputError:
    return InputError(
        "this is a variety puzzle whose entries are not all straight runs Across and Down "
        f"(see clue {_title(clue)[:40]!r})"
    )
