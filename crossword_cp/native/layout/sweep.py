"""What the compiled sweeps are told about a layout, as flat tables."""

from array import array
from dataclasses import dataclass
from enum import IntEnum

SLACK = 64 + 1
"""It is more than any length, so that one integer holds a length and its slack."""


class Fold(IntEnum):
    """How the bottom half follows from the top half, if only that is swept."""

    NONE = 0
    MIRROR = 1
    HALF_TURN = 2


@dataclass(frozen=True, kw_only=True)
class Sweep:
    height: int
    width: int
    shortest: int
    fold: Fold
    blank_edges: bool
    start: int
    """The column of the first white cell, from 0; or -1."""
    colours: bytes
    """For each swept cell: bit 0 if it may be a block, bit 1 if it may be white."""
    copies: "array[int]"
    """For each swept cell: an earlier column of its row whose colour it repeats, or -1."""
    recalls: "array[int]"
    """For each swept cell: the memory bit that holds its colour, or -1."""
    remembers: "array[int]"
    """For each swept cell: the memory bit that keeps its colour for a later row, or -1."""
    kinds: bytes
    """For each number, and 0 on both sides: bit 0 if it is Across, bit 1 if it is Down."""
    across_lengths: "array[int]"
    down_lengths: "array[int]"
    """Laid out like `kinds`: the most cells, plus `SLACK` for each that may be left off; or 0."""
    windows: bytes
    """A row for each cell boundary, with a 1 for each count of numbers that it may have."""


@dataclass(frozen=True, kw_only=True)
class Automaton:
    """Reads one line of a British grid. State 0 is the start, and follows each block."""

    moves: "array[int]"
    """Three for each state: the next after a block, an uncrossed and a crossed cell; or -1."""
    arrivals: "array[int]"
    """For each state: the place in `moves` of the last step of a shortest run that leads to it."""
    lengths: "array[int]"
    """For each state: the length of that run."""
    needs: "array[int]"
    """For each state: the fewest further cells with which its run can end."""
