"""The premises that a fill's conflict can have, and the remedies that can resolve it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from crossword_cp.fill.tabulate import Space
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, describe_cell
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


class GridRemedy(Remedy, ABC):
    @property
    @abstractmethod
    def changes(self) -> dict[Cell, str]:
        """What to give to `Grid.with_cells`."""


@dataclass(frozen=True)
class DropEntries(GridRemedy):
    entries: tuple[Space, ...]
    erased: tuple[Cell, ...]
    """Their cells, less those of the typed entries that stay."""

    @property
    def changes(self) -> dict[Cell, str]:
        return dict.fromkeys(self.erased, EMPTY)

    def __str__(self) -> str:
        return f"drop {' and '.join(f'{each.label} ({each.pattern})' for each in self.entries)}"


@dataclass(frozen=True)
class EraseLetter(GridRemedy):
    letter: str
    cell: Cell

    @property
    def changes(self) -> dict[Cell, str]:
        return {self.cell: EMPTY}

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
class DropLengthFloors(Remedy):
    def __str__(self) -> str:
        return "drop the minimum scores by length"


@dataclass(frozen=True)
class ChangeBlocks(GridRemedy):
    added: tuple[Cell, ...]
    removed: tuple[Cell, ...] = ()

    @property
    def changes(self) -> dict[Cell, str]:
        return dict.fromkeys(self.added, BLOCK) | dict.fromkeys(self.removed, EMPTY)

    def __str__(self) -> str:
        added, removed = (" and ".join(map(describe_cell, c)) for c in (self.added, self.removed))
        old = f"the block{'s' if len(self.removed) > 1 else ''} at {removed}"
        if len(self.added) == len(self.removed):
            return f"move {old} to {added}"
        new = f"{'blocks' if len(self.added) > 1 else 'a block'} at {added}"
        if added and removed:
            return f"remove {old} and add {new}"
        return f"add {new}" if added else f"remove {old}"
