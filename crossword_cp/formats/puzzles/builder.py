"""Collect what a puzzle file says, and make a `Puzzle` of it by the same rules for every format."""

import re
from dataclasses import dataclass, field
from typing import TypedDict

from crossword_cp.errors import InputError, Message, note
from crossword_cp.formats.markup import clue_lines, one_line, printable
from crossword_cp.formats.puzzles.grid_text import MAX_REBUS, cell_letters
from crossword_cp.formats.puzzles.placing import Clue, Placement, place_clues, with_pointers
from crossword_cp.puzzle.document import ClueSheet, Puzzle
from crossword_cp.puzzle.extras import Extra
from crossword_cp.puzzle.grid import (
    BLOCK,
    EMPTY,
    MAX_SIDE,
    Cell,
    Grid,
    describe_cell,
)
from crossword_cp.puzzle.letters import Spelling
from crossword_cp.puzzle.numbering import Numbering

GREY = "#c0c0c0"
MAX_CLUES = 2 * MAX_SIDE**2
_AS_WRITTEN = Spelling(keep_accents=True)
_UNFILLED = {"", "-", "?", "_"}


class _Credits(TypedDict):
    title: str
    author: str
    copyright: str
    notes: str


@dataclass
class PuzzleBuilder:
    """What a reader has found in the file called `name`."""

    name: str
    rows: list[list[str]] = field(default_factory=list)
    format: str = ""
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
    extras: list[Extra] = field(default_factory=list)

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

    def stores_blocks(self) -> bool:
        """False for a diagramless whose grid is a dummy: all white, and at odds with its clues."""
        if self.bars or any(BLOCK in row for row in self.rows) or not self._listed_numbers():
            return True
        slots = self.grid().slots
        standard = [[slot.number for slot in slots if slot.direction == way] for way in "AD"]
        return self._listed_numbers() == standard

    def puzzle(self, spelling: Spelling = _AS_WRITTEN) -> Puzzle:
        grid = self.grid(spelling)
        white = grid.white_cells()
        if not self.stores_blocks():
            raise InputError("this diagramless does not store its blocks; `layout` can find them")
        clues, unplaced, about_clues = self._place_clues(grid)
        extras = [*self.extras, *about_clues]
        if len(about_clues) < sum(len(clue.extras) for clue in self.clues) and unplaced:
            self.unkept.add("the details of clues that belong to no slot")
        if len(white) > 1 and all(grid[cell] == "X" for cell in white):
            self.remark("an X in every cell means that no solution is stored; the cells are empty")
            grid = grid.with_cells(dict.fromkeys(white, EMPTY))
        if unplaced:
            self.remark(f"clues that belong to no slot ({len(unplaced)}) are moved to the notes")
        if self.labels and self.labels != {cell: str(n) for cell, n in grid.numbers.items()}:
            self.unkept.add("its own numbering, which is replaced by the standard one")
            extras = [extra for extra in extras if extra.depends_on != "numbers"]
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
            extras=tuple(extras),
        )

    def clue_sheet(self) -> ClueSheet:
        """The clues under the names that `numbering` gives them."""
        if self._listed_numbers():
            clues = {
                f"{int(c.label)}{c.direction}": clue_lines(c.text)
                for c in with_pointers(self.clues)
            }
            return ClueSheet(clues=clues, **self._credits([]))
        clues, unplaced, _ = self._place_clues(self.grid())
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
        clues = with_pointers(self.clues)
        numbered = all(re.fullmatch("[0-9]{1,9}", clue.label) for clue in clues)
        if not (self.diagramless and self.clues and numbered):
            return []
        return [sorted(int(c.label) for c in clues if c.direction == way) for way in "AD"]

    def _place_clues(self, grid: Grid) -> Placement:
        return place_clues(self.clues, grid, self.labels, self.remark)


def without_paragraph(notes: str, paragraph: str) -> str | None:
    """The notes less a paragraph that a reader put there, or None if it has since been edited.

    A writer uses this to put such text back where it was found, as in an .ipuz `intro`.
    """
    padded, wanted = f"\n\n{notes}\n\n", f"\n\n{printable(paragraph).strip()}\n\n"
    return padded.replace(wanted, "\n\n", 1).strip() if wanted in padded else None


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
