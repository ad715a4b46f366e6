"""The premises that a fill's conflict can have, and the remedies that can resolve it."""

from dataclasses import dataclass

from crossword_cp.fill.tabulate import Space
from crossword_cp.puzzle.grid import Cell, describe_cell
from crossword_cp.solvers.explanation import Premise, Remedy


@dataclass(frozen=True)
class SlotNeedsAWord(Premise):
    space: Space

    def __str__(self) -> str:
        return f"{self.space.label} ({self.space.pattern})"


@dataclass(frozen=True)
class TypedLetter(Premise):
    letter: str
    cell: Cell

    def __str__(self) -> str:
        return f"the {self.letter} typed at {describe_cell(self.cell)}"


@dataclass(frozen=True)
class DropEntries(Remedy):
    entries: tuple[Space, ...]

    def __str__(self) -> str:
        return f"drop {' and '.join(f'{each.label} ({each.pattern})' for each in self.entries)}"


@dataclass(frozen=True)
class EraseLetter(Remedy):
    letter: str
    cell: Cell

    def __str__(self) -> str:
        return f"erase the {self.letter} at {describe_cell(self.cell)}"


@dataclass(frozen=True)
class DropBans(Remedy):
    def __str__(self) -> str:
        return "drop the bans"


@dataclass(frozen=True)
class DropSlotRules(Remedy):
    slot: str

    def __str__(self) -> str:
        return f"drop the rules for {self.slot}"


@dataclass(frozen=True)
class AddBlocks(Remedy):
    cells: tuple[Cell, ...]

    def __str__(self) -> str:
        where = " and ".join(map(describe_cell, self.cells))
        return f"add {'blocks' if len(self.cells) > 1 else 'a block'} at {where}"
