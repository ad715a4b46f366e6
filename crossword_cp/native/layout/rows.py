"""What the compiled count is told about the rows of one width, as flat tables.

A row is the set of its white columns. A partition says which of a row's runs are joined by the
rows above: its nibble i is the set of runs in the region of run i.
"""

from array import array
from dataclasses import dataclass

MOST_RUNS, MOST_PARTITIONS = 4, 14
WIDEST = 18
"""A wider row could hold more runs."""


@dataclass(frozen=True, kw_only=True)
class Rows:
    width: int
    whites: "array[int]"
    """Every row that is not blank and has no short run, in ascending order."""
    images: "array[int]"
    """For each row: the place of its mirror image. Only the earlier of the two holds counts."""
    runs: "array[int]"
    """For each row: `MOST_RUNS` sets of columns, the unused ones empty."""
    partitions: "array[int]"
    """For each row: `MOST_PARTITIONS` partitions, the unused ones 0. The first joins nothing."""
    starts: "array[int]"
    """Row after row: the sets of columns in which it can start Down entries."""
    first_starts: "array[int]"
    """Where each row's part of `starts` begins, and where the last one ends."""
    reversals: "array[int]"
    """For each set of columns: its mirror image."""
