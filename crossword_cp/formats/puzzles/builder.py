"""Collect what a puzzle file says, and make a `Puzzle` of it by the same rules for every format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from crossword_cp.errors import InputError, note
from crossword_cp.formats.markup import clue_lines, one_line, printable
from crossword_cp.formats.puzzles.grid_text import MAX_REBUS, cell_letters
from crossword_cp.puzzle.document import ClueSheet, Extra, Puzzle, own_numbering
from crossword_cp.puzzle.grid import (
    BLOCK,
    CLUE_HEADINGS,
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
NO_CLUE = "(no clue)"
"""The heading for an entry that a file lists without a clue."""
MAX_CLUES = 2 * MAX_SIDE**2
_LONGEST_LABEL = 16
_AS_WRITTEN = Spelling(keep_accents=True)
_UNFILLED = {"", "-", "?", "_"}


class Clue(NamedTuple):
    """A clue as its file gives it, before it has been matched to a slot."""

    direction: str
    """`A`, `D`, or the heading of some other list."""
    label: str
    text: str
    cells: Sequence[Cell] = ()
    """Where the answer goes, if the file says so."""
    continued: Sequence[tuple[str, str]] = ()
    """The direction and the label of each further slot that the answer runs on through."""
    extras: Sequence[Extra] = ()
    """What else the file says of it. They get their cells when the clue is placed."""
    path_number: int = 0
    """Its place among the paths, if the file says that it is one."""


@dataclass
class PuzzleBuilder:
    """What a reader has found in the file called `name`."""

    name: str
    rows: list[list[str]] = field(default_factory=list)
    format: str = ""
    dot_is_block: bool = False
    charset: str | None = None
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
        """Read Across Lite's blocks: `.`, or `:` in a diagramless. With both, `:` is a void."""
        marks = {text for row in self.rows for text in row}
        if {".", ":"} <= marks and not self.diagramless:
            rows = enumerate(self.rows)
            self.voids = {(r, c) for r, row in rows for c, text in enumerate(row) if text == ":"}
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
        grid = self._with_paths(self.grid(spelling))
        white = grid.white_cells()
        if not self.stores_blocks():
            raise InputError("this diagramless does not store its blocks; `layout` can find them")
        clues, unplaced, about_clues, labels = self._place_clues(grid)
        extras = [*self.extras, *about_clues]
        if len(about_clues) < sum(len(clue.extras) for clue in self.clues) and unplaced:
            self.unkept.add("the details of clues that belong to no slot")
        if len(white) > 1 and all(grid[cell] == "X" for cell in white):
            self.remark("an X in every cell means that no solution is stored; the cells are empty")
            grid = grid.with_cells(dict.fromkeys(white, EMPTY))
        if grid.replaced and not any(clue.path_number for clue in self.clues):
            self.remark(f"runs that have no clue ({len(grid.replaced)}) are not taken as entries")
        if unplaced:
            self.remark(f"clues that belong to no slot ({len(unplaced)}) are moved to the notes")
        standard = {cell: str(number) for cell, number in grid.numbers.items()}
        in_cells = self.labels or standard
        has_own_labels = in_cells != standard or any(
            labels.get(slot.name, slot.name) != slot.name
            for slot in grid.slots
            if slot.direction == "P"
        )
        if has_own_labels and any(clue.cells for clue in self.clues):
            extras.append(own_numbering({c: _label(x) for c, x in in_cells.items()}, labels))
            if in_cells != standard:
                self.remark("its own numbering shows only in .ipuz, .pdf and .svg files")
        elif has_own_labels:
            self.unkept.add("its own numbering, which is replaced by the standard one")
            extras = [extra for extra in extras if extra.depends_on != "numbers"]
        if self.unkept:
            self.remark(f"not kept: {', '.join(sorted(self.unkept))}")
        return Puzzle(
            grid,
            **vars(self._sheet(clues, unplaced)),
            circles=self.circles,
            shading=self.shading,
            voids=self.voids,
            diagramless=self.diagramless,
            given=self.given,
            revealed=self.revealed,
            extras=tuple(extras),
        )

    def _with_paths(self, grid: Grid) -> Grid:
        """Add the paths of a variety puzzle, which is one whose clues list cells that turn or jump.

        In such a file, the cells of each clue are a path unless they are whole runs Across or
        Down, and a run that no clue names is no slot.
        """
        by_start = {run.cells[:2]: run for run in grid.runs}
        by_label = self._slots_by_label(grid)
        paths, clued, is_variety = [], set(), False
        for clue in sorted(self.clues, key=lambda clue: clue.path_number):
            run = by_label.get((clue.direction, clue.label))
            if clue.cells and not (run and _is_mistyped(clue, run)):
                runs = [] if clue.path_number else _runs_of(clue, by_start)
                is_variety |= bool(clue.path_number) or not (runs or _is_straight(clue))
                if runs and clue.direction in (*DIRECTION_NAMES, NO_CLUE):
                    clued.update(runs)
                else:
                    paths.append(clue)
            elif run:
                clued.add(run)
            clued.update(_continuations(clue, by_label))
        if not is_variety:
            return grid
        return Grid(
            grid.cells,
            bars_right=grid.bars_right,
            bars_below=grid.bars_below,
            paths=list(dict.fromkeys(tuple(clue.cells) for clue in paths)),
            replaced=[run.cells for run in grid.runs if run not in clued],
        )

    def _slots_by_label(self, grid: Grid) -> dict[tuple[str, str | None], Slot]:
        labels = self.labels or {cell: str(number) for cell, number in grid.numbers.items()}
        runs = (slot for slot in grid.slots if slot.direction != "P")
        return {(run.direction, labels.get(run.cells[0])): run for run in runs}

    def clue_sheet(self) -> ClueSheet:
        """The clues under the names that `numbering` gives them."""
        if self._listed_numbers():
            listed = _with_pointers(self.clues)
            clues = {f"{int(c.label)}{c.direction}": clue_lines(c.text) for c in listed}
            return self._sheet(clues, [])
        clues, unplaced, *_ = self._place_clues(self.grid())
        return self._sheet(clues, unplaced)

    def remark(self, message: str) -> None:
        note(f"{self.name}: ", message)

    def _sheet(self, clues: dict[str, str], unplaced: list[str]) -> ClueSheet:
        paragraphs = [printable(text).strip() for text in [*self.notes, "\n".join(unplaced)]]
        return ClueSheet(
            clues=clues,
            title=one_line(self.title),
            author=one_line(self.author),
            copyright=one_line(self.copyright),
            notes="\n\n".join(dict.fromkeys(filter(None, paragraphs))),
        )

    def _listed_numbers(self) -> list[list[int]]:
        clues = _with_pointers(self.clues)
        numbered = all(re.fullmatch("[0-9]{1,9}", clue.label) for clue in clues)
        if not (self.diagramless and self.clues and numbered):
            return []
        return [sorted(int(c.label) for c in clues if c.direction == way) for way in "AD"]

    def _place_clues(
        self, grid: Grid
    ) -> tuple[dict[str, str], list[str], list[Extra], dict[str, str]]:
        """Match each clue to a slot, by its cells or else by its label.

        Return the wording under each slot's name, the clues with no slot, the clues' extras, and
        the file's label under each slot's name.
        """
        by_label = self._slots_by_label(grid)
        by_start = {slot.cells[:2]: slot for slot in grid.slots if slot.direction != "P"}
        paths = {slot.cells: slot for slot in grid.slots if slot.direction == "P"}
        placed: dict[str, str] = {}
        pointers: dict[Slot, Slot] = {}
        unplaced, extras = [], []
        labels: dict[str, str] = {}
        for clue in self.clues:
            slot = by_label.get((clue.direction, clue.label))
            further = _continuations(clue, by_label)
            if tuple(clue.cells) in paths:
                slot = paths[tuple(clue.cells)]
                if clue.direction not in (*DIRECTION_NAMES, CLUE_HEADINGS["P"], NO_CLUE):
                    extras.append(Extra("ipuz", "list", "", clue.direction, cells=slot.cells))
            elif slot and _is_mistyped(clue, slot):
                self.remark(
                    f"the cells listed for {slot} do not start at its number, so are ignored"
                )
            elif clue.cells:
                slots = _runs_of(clue, by_start)
                if not slots and not _is_straight(clue):
                    raise _not_straight(clue)
                slot, further = next(iter(slots), None), [*further, *slots[1:]]
            elif clue.direction.lower().startswith(("diagonal", "zones")):
                raise _not_straight(clue)
            text = clue_lines(clue.text)
            if slot and not placed.get(slot.name):
                placed[slot.name] = text
                if clue.label and clue.direction != NO_CLUE:
                    labels[slot.name] = _label(clue.label)
                extras += [replace(extra, cells=slot.cells) for extra in clue.extras]
                pointers |= {other: slot for other in further if other != slot}
            elif text:
                unplaced.append(one_line(f"{_title(clue)}: {text}"))
        # A file keeps its own numbers only if its clues list their cells.
        in_cells = self.labels if any(clue.cells for clue in self.clues) else {}
        for other, first in pointers.items():
            labels.setdefault(other.name, _label(in_cells.get(other.cells[0], "")))
            number = in_cells.get(first.cells[0], str(first.number))
            if not placed.get(other.name):
                placed[other.name] = f"See {number} {DIRECTION_NAMES.get(first.direction, 'Path')}"
            elif not re.search(rf"\b{re.escape(number)}(?!\d)", placed[other.name]):
                self.remark(
                    f"not kept: the link from {first} to {other}, which has a clue of its own"
                )
        return placed, unplaced, extras, labels


def without_paragraph(notes: str, paragraph: str) -> str | None:
    """The notes less a paragraph that a reader put there, or None if it has since been edited.

    A writer uses this to put such text back where it was found, as in an .ipuz `intro`.
    """
    padded, wanted = f"\n\n{notes}\n\n", f"\n\n{printable(paragraph).strip()}\n\n"
    return padded.replace(wanted, "\n\n", 1).strip() if wanted in padded else None


def _label(text: str) -> str:
    return one_line(text)[:_LONGEST_LABEL]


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


def direction_named(heading: str) -> str:
    word = heading.strip().lower()
    if word.startswith(("across", "horizont", "waagerecht")):
        return "A"
    return "D" if word.startswith(("down", "vertical", "senkrecht")) else heading.strip()


def _with_pointers(clues: list[Clue]) -> list[Clue]:
    """Add a clue such as `See 1 Across` for each entry that only a link names."""
    own = {clue[:2]: clue.text for clue in clues}
    pointers = {
        link: Clue(*link, f"See {_title(clue)}")
        for clue in clues
        for link in clue.continued
        if link not in own and not own.get(_turned(link), "").startswith(f"See {clue.label}")
    }
    return [*clues, *pointers.values()]


def _turned(link: tuple[str, str]) -> tuple[str, str]:
    """Give the same number in the other list, where the 6 of a label `1, 6` may be."""
    return "D" if link[0] == "A" else "A", link[1]


def _is_mistyped(clue: Clue, slot: Slot) -> bool:
    """Whether the clue's cells have the slot's length and end, but a wrong start."""
    cells = clue.cells
    ends_alike = len(cells) == len(slot.cells) and cells[-1] == slot.cells[-1]
    return ends_alike and cells[0] != slot.cells[0]


def _continuations(clue: Clue, by_label: dict[tuple[str, str | None], Slot]) -> list[Slot]:
    found = (by_label.get(link) or by_label.get(_turned(link)) for link in clue.continued)
    return [slot for slot in found if slot]


def _runs_of(clue: Clue, by_start: dict[tuple[Cell, ...], Slot]) -> list[Slot]:
    """The whole runs that make up the clue's cells, if any do: several, for a linked answer."""
    cells = tuple(clue.cells)
    at, slots = 0, []
    while (slot := by_start.get(cells[at : at + 2])) and (
        cells[at : at + len(slot.cells)] == slot.cells
    ):
        at += len(slot.cells)
        slots.append(slot)
    return slots if at == len(cells) else []


def _is_straight(clue: Clue) -> bool:
    steps = {(r2 - r1, c2 - c1) for (r1, c1), (r2, c2) in pairwise(clue.cells)}
    return steps in (set(), {(0, 1)}, {(1, 0)})


def _title(clue: Clue) -> str:
    return f"{clue.label} {DIRECTION_NAMES.get(clue.direction, clue.direction)}".strip()


def _not_straight(clue: Clue) -> InputError:
    return InputError(
        "this is a variety puzzle whose entries are not all straight runs Across and Down "
        f"(see clue {_title(clue)[:40]!r})"
    )
