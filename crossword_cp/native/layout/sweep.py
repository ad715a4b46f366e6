"""What the compiled sweeps are told about a layout, as flat tables."""

from array import array
from dataclasses import dataclass

SLACK = 64 + 1
"""It is more than any length, so that one integer holds a length and its slack."""


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """The tables of a layout with clue numbers."""

    height: int
    width: int
    shortest: int
    is_folded: bool
    """Whether only the top half is swept, and the bottom half is its image under a half turn."""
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
    sizes: "array[int]"
    """For each swept cell: the size of its orbit if it is the first of it, or else 0."""
    blocks: tuple[int, int] | None
    """The fewest and the most blocks, if they are to be counted."""
    kinds: bytes
    """For each number, and 0 on both sides: bit 0 if it is Across, bit 1 if it is Down."""
    across_lengths: "array[int]"
    down_lengths: "array[int]"
    """Laid out like `kinds`: the most cells, plus `SLACK` for each that may be left off; or 0."""
    windows: bytes
    """A row for each cell boundary, with a 1 for each count of numbers that it may have."""


@dataclass(frozen=True, kw_only=True)
class OrbitSweep:
    """The tables of a layout without clue numbers. It has a layer for each orbit of cells."""

    branches: int
    fields: int
    """How many automata can be under way at once. Each keeps its state in a field of the key."""
    reads: "array[int]"
    """Layer after layer, for each automaton that reads it: its field, and its place in `moves`."""
    first_reads: "array[int]"
    """Where each layer's part of `reads` begins, and where the last one ends."""
    moves: "array[int]"
    """For each state and branch: the next state, plus 2**16 for each entry completed; or -1."""
    sizes: "array[int]"
    """For each layer: the blocks that a block there adds, or 0 if they are not counted."""
    entries: tuple[int, int]
    blocks: tuple[int, int]
    """The fewest and the most. What is not counted stays at 0."""
    by: str | None
    """Which of those two a tally is broken down by."""
    slots: int
    """How many cells can be waiting for a neighbour at once. Each has a slot in the key."""
    own_slots: "array[int]"
    """For each layer: the slot of its cell."""
    neighbours: "array[int]"
    """Layer after layer, for each neighbour swept: twice its slot, plus 1 if it is an odd turn."""
    first_neighbours: "array[int]"
    leaves: bytes
    """A row for each layer, with a 1 for each slot whose cell has met its last neighbour."""
    must_wind: bool
    """Whether the symmetry is a turn alone, so that some loop must go round the centre."""
