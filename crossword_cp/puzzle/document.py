"""A puzzle as a file holds it: a grid, its clues, its credits and its markings."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal

from crossword_cp.errors import InputError, note
from crossword_cp.puzzle.grid import (
    BLOCK,
    CLUE_HEADINGS,
    EMPTY,
    Cell,
    Grid,
    Slot,
    describe_cell,
    short_slot_name,
)
from crossword_cp.puzzle.references import LinkedClue, Links, follow, links_of

CREDITS = ("title", "author", "copyright")
SHARED_CREDITS = ("editor", "publisher")
_HINTS_HEADING = "Diagramless hints: "
_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Extra:
    """A part of a file that is not used but is written back, such as a header, comment or field.

    It is never printed, so it may give answers away. Only the writer of `format` knows what to do
    with `place`, `key` and `value`; a credit such as the editor's has no format, and any writer
    with room for it may use it. A file's own numbering and its headings for paths are the
    exceptions: pictures print them.
    """

    format: str
    place: str
    key: str
    value: Any
    name: str = ""
    """What a message calls it. One with no name says nothing that the puzzle itself does not."""
    cells: tuple[Cell, ...] = ()
    """The cell or the slot that it is about."""
    depends_on: Literal["", "entry", "numbers", "grid"] = ""
    """It becomes false if this changes: the entry in its slot, the numbering, or any cell."""

    def survives(self, old: Grid, new: Grid) -> bool:
        """Whether it is still true when the puzzle's grid changes from `old` to `new`."""
        if any(r >= new.height or c >= new.width for r, c in self.cells):
            return False
        if len(self.cells) > 1 and all(slot.cells != self.cells for slot in new.slots):
            return False
        if self.depends_on == "grid":
            return old == new
        if self.depends_on == "numbers" and old.slots != new.slots:
            return False
        return not self.depends_on or all(old.admits(c, new[c]) for c in self.cells)

    def is_lost_in(self, kind: str) -> bool:
        """Whether a file in this format would lack something that a person wrote."""
        holders = (self.format,) if self.format else ("ipuz", "xd")
        return bool(self.name) and kind not in holders


def credit(role: str, person: str) -> Extra:
    """An editor or a publisher, whom both .ipuz and .xd can name."""
    return Extra("", "credit", role, person, f"the {role}")


def own_numbering(cells: Mapping[Cell, str], slots: Mapping[str, str]) -> Extra:
    """What a file prints in its cells, and before the clue of each slot that is named here."""
    value = {"cells": [[r, c, label] for (r, c), label in cells.items()], "slots": dict(slots)}
    return Extra("ipuz", "numbering", "", value, "its own numbering", depends_on="numbers")


@dataclass(frozen=True)
class Puzzle:
    """A grid and what is published with it.

    `clues` are under slot names such as `1A`, and `shading` gives cells a colour such as
    `#c0c0c0`. `voids` are blocks that are not drawn, as around a shaped grid. `given` cells hold
    letters that the constructor has locked, such as a theme; `revealed` cells show theirs to the
    solver from the start. A cell with no letter is neither.
    """

    grid: Grid
    _: KW_ONLY
    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: str = ""
    clues: Mapping[str, str] = field(default_factory=dict, hash=False)
    circles: Set[Cell] = frozenset()
    shading: Mapping[Cell, str] = field(default_factory=dict, hash=False)
    voids: Set[Cell] = frozenset()
    diagramless: bool = False
    given: Set[Cell] = frozenset()
    revealed: Set[Cell] = frozenset()
    links: Mapping[str, Links] = field(default_factory=dict, compare=False, repr=False)
    """Under a clue's name, the entries that its cross-references were written for. A reference
    with no link means the entry that it names in this grid. Comparing puzzles ignores them."""
    extras: Sequence[Extra] = field(default=(), compare=False, repr=False)
    """What its file held besides, to be written back. Comparing puzzles ignores it."""
    source_digest: str = field(default="", compare=False, repr=False)
    """Identifies the file that this was read from, which a reworking of it may replace."""

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid):
            raise TypeError("a Puzzle takes a Grid")
        clues = {short_slot_name(n): text for n, text in self.clues.items() if text}
        if clues and (strays := clues.keys() - {slot.name for slot in self.grid.slots}):
            raise InputError(f"there is a clue for {min(strays)}, but the grid has no such slot")
        for cell in (*self.circles, *self.shading, *self.voids, *self.given, *self.revealed):
            if not _is_inside(self.grid, cell):
                raise InputError(f"{describe_cell(cell)} is marked, but is outside the grid")
            if cell in self.voids and self.grid[cell] != BLOCK:
                raise InputError(f"{describe_cell(cell)} is a void, so it must be a block")
        for colour in self.shading.values():
            if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
                raise InputError(f"{colour!r} is not a colour such as #c0c0c0")
        object.__setattr__(self, "clues", clues)
        object.__setattr__(self, "circles", frozenset(self.circles))
        object.__setattr__(self, "shading", {c: text.lower() for c, text in self.shading.items()})
        object.__setattr__(self, "voids", frozenset(self.voids))
        for name in ("given", "revealed"):
            lettered = (c for c in getattr(self, name) if self.grid[c] not in (BLOCK, EMPTY))
            object.__setattr__(self, name, frozenset(lettered))

    @property
    def has_own_numbering(self) -> bool:
        """Whether its file had other labels than the standard numbers, which name its slots."""
        return bool(self._own_labels())

    def _own_labels(self) -> dict[str, Any]:
        return next((extra.value for extra in self.extras if extra.place == "numbering"), {})

    def cell_labels(self) -> dict[Cell, str]:
        """Give what is printed in the corner of each cell that has a number or another label."""
        if own := self._own_labels():
            return {(r, c): label for r, c, label in own["cells"]}
        return {cell: str(number) for cell, number in self.grid.numbers.items()}

    def clue_lists(self) -> dict[str, dict[Slot, str]]:
        """Give the slots under each heading, with the label that stands before each one's clue."""
        own = self._own_labels()
        headings = {extra.cells: extra.value for extra in self.extras if extra.place == "list"}
        lists: dict[str, dict[Slot, str]] = {}
        for slot in self.grid.slots:
            label = own["slots"].get(slot.name) if own else slot.printed_number
            # A run that a file neither numbers nor clues is no entry to its solver.
            if label or slot.name in self.clues or self.grid.paths:
                heading = headings.get(slot.cells, CLUE_HEADINGS[slot.direction])
                lists.setdefault(heading, {})[slot] = label or slot.printed_number
        return lists

    def linked_clue(self, name: str, grid: Grid | None = None) -> LinkedClue:
        """Give a clue with its references as they are numbered in this puzzle, or in `grid`."""
        text = self.clues.get(name, "")
        return follow(text, links_of(text, self.grid, self.links.get(name, {})), grid or self.grid)

    def with_grid(self, grid: Grid) -> "Puzzle":
        """This puzzle with other letters or blocks.

        A clue follows its slot, under a new number if need be. It is dropped, with an
        `InputWarning`, if the slot is gone or any letter that was in it has changed. A
        cross-reference takes its entry's new number. If that entry has changed or gone, there is
        a warning, which `review` repeats. A cell stays given or revealed while its letter does.
        """
        old = self.grid
        clues = self._clues_in(grid)
        extras = [extra for extra in self.extras if extra.survives(old, grid)]
        if outdated := {x.name: None for x in self.extras if x.name and not x.survives(old, grid)}:
            note(f"dropped what the new grid makes false: {listed(list(outdated))}")

        def unchanged(cells: Set[Cell]) -> set[Cell]:
            return {cell for cell in cells if _is_inside(grid, cell) and grid[cell] == old[cell]}

        return replace(
            self,
            grid=grid,
            clues={name: clue.text for name, clue in clues.items()},
            links={name: clue.links for name, clue in clues.items() if clue.links},
            circles={cell for cell in self.circles if _is_inside(grid, cell)},
            shading={cell: self.shading[cell] for cell in self.shading if _is_inside(grid, cell)},
            voids={cell for cell in self.voids if _is_inside(grid, cell) and grid[cell] == BLOCK},
            given=unchanged(self.given),
            revealed=unchanged(self.revealed),
            extras=tuple(extras),
        )

    def _clues_in(self, grid: Grid) -> dict[str, LinkedClue]:
        """Give the clues that still apply under their new names, with notes on what befell them."""
        old = self.grid
        names = {slot.cells: slot.name for slot in grid.slots}
        clues, dropped, unsure, renumbered = {}, [], [], []
        for slot in old.slots:
            if slot.name not in self.clues:
                continue
            if slot.cells not in names or not all(old.admits(c, grid[c]) for c in slot.cells):
                dropped.append(slot.name)
                continue
            name = names[slot.cells]
            clues[name] = self.linked_clue(slot.name, grid)
            if old.entry(slot) != grid.entry(slot):
                unsure.append(name)
            if clues[name].text != self.clues[slot.name]:
                renumbered.append(name)
        faults = [f"{name} {fault}" for name, clue in clues.items() for fault in clue.faults]
        for heading, concerned in (
            ("dropped the clue of each entry that changed", dropped),
            ("check the clues that were written before their slots were full", unsure),
            ("renumbered the cross-references in these clues", renumbered),
        ):
            if concerned:
                note(f"{heading}: {listed(concerned)}")
        if faults:
            note(f"check these cross-references: {'; '.join(faults)}")
        return clues

    def with_hints(self, facts: Iterable[str]) -> "Puzzle":
        """This puzzle as a diagramless, with these facts about its layout in place of any others.

        They form a line of the notes, where a solving program shows them. A solver's copy
        prints that line as optional help, or leaves it out.
        """
        line = f"{_HINTS_HEADING}{'; '.join(facts)}."
        notes = f"{split_hints(self.notes)[0]}\n{line}".lstrip("\n")
        return replace(self, notes=notes, diagramless=True)

    def cleared_grid(self) -> Grid:
        """The grid to refill: its blocks, bars, rebus cells and given letters, and no others.

        Give the new fill to `with_grid`, and each entry that came out the same keeps its clue.
        """
        letters = [cell for cell in self.grid.white_cells() if len(self.grid[cell]) == 1]
        return self.grid.with_cells(dict.fromkeys(set(letters) - self.given, EMPTY))


@dataclass(frozen=True, kw_only=True)
class ClueSheet:
    """What the solver of a diagramless is handed: the credits and the clues, but no grid."""

    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: str = ""
    clues: Mapping[str, str] = field(default_factory=dict, hash=False)

    def on(self, layout: Grid) -> Puzzle:
        """The puzzle with this layout. Clues go by number alone."""
        clues = {slot.name: self.clues.get(slot.name, "") for slot in layout.slots}
        return Puzzle(layout, **vars(replace(self, clues=clues)), diagramless=True)


def split_hints(notes: str) -> tuple[str, str]:
    """Divide a puzzle's notes into the setter's own text and the hints of `Puzzle.with_hints`."""
    lines = notes.splitlines()
    hints = [line for line in lines if line.startswith(_HINTS_HEADING)]
    text = "\n".join(line for line in lines if line not in hints)
    return text.strip(), " ".join(line.removeprefix(_HINTS_HEADING) for line in hints)


def _is_inside(grid: Grid, cell: Cell) -> bool:
    return 0 <= cell[0] < grid.height and 0 <= cell[1] < grid.width


def listed(names: list[str]) -> str:
    """Name the first few, for a message."""
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
