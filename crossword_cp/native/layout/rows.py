"""What the compiled counts by rows are told about the rows of one width, as flat tables.

A row is the set of its white columns. A partition says which of a row's runs are joined by the
rows above: its nibble i is the set of runs in the region of run i.
"""

from array import array
from dataclasses import dataclass
from struct import Struct

MOST_RUNS, MOST_PARTITIONS = 4, 14
WIDEST = 18
"""A wider row could hold more runs."""

GROUP = Struct("<IHB")
"""A packet starts with the columns where its row starts Down entries, and two marks.

The marks are the caller's own, and describe the rows above: a number, and two bits for the sides.
"""
SOURCE = Struct("<7xBH")
"""Then comes whether the packet was mirrored on its way, and the place of the row above."""


@dataclass(frozen=True, kw_only=True)
class Rows:
    width: int
    whites: "array[int]"
    """Every row that is not blank and has no short run, in ascending order."""
    keepers: "array[int]"
    """For each row: the place of the row that keeps its counts, itself or its mirror image."""
    runs: "array[int]"
    """For each row: `MOST_RUNS` sets of columns, the unused ones empty."""
    partitions: "array[int]"
    """For each row: `MOST_PARTITIONS` partitions, the unused ones 0. The first joins nothing."""
    reversals: "array[int]"
    """For each set of columns: its mirror image."""


WIDEST_LATTICE = 14
"""A longer line of a British grid would not fit in a `LATTICE_RECORD`."""
LATTICE_RECORD = Struct("<Q6xHQ")
"""A state between two rows of a British grid: its columns, regions (skipped), gain and count."""


@dataclass(frozen=True, kw_only=True)
class PairMoves:
    """The rules of one row of a British grid. Each list has an item for each pair of columns.

    A branch is 4 times the kind of the left cell, plus that of the right. Kind 0 is a block.
    """

    width: int
    row: list[list[int]]
    """For each state of the row and branch: the next state, plus 2**16 times the gain; or -1."""
    columns: list[list[int]]
    """The same for the states of the pair of columns."""
    images: list[list[int]]
    """For each state of the pair below the row: its mirror image."""
    open_sides: list[list[int]]
    """For each of those: 1 if a white cell may come next on the left, plus 2 if on the right."""
    most_entries: int
    most_blocks: int
    """The limits of a gain's low byte and of its high byte."""
