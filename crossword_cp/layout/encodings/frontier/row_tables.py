"""The valid rows of one width, and the ways in which their runs can be joined."""

from array import array
from functools import cache, lru_cache
from itertools import chain, product

from crossword_cp.native.layout.rows import MOST_PARTITIONS, MOST_RUNS, Rows

_CROSSED_PARTITION = 0xA5A5
"""Regions cannot join the first run to the third, and apart from them the second to the fourth."""


@lru_cache(maxsize=2)
def rows_of(width: int, is_halved: bool) -> Rows:
    """List the rows of a grid this wide or, under a left-right mirror, their left halves."""
    swept = (width + 1) // 2 if is_halved else width
    reversals = [0]
    for column in reversed(range(swept)):
        reversals += [image | 1 << column for image in reversals]
    whites = []
    for white in range(1, 1 << swept):
        whole = white | reversals[white] << width - swept if is_halved else white
        run_starts = whole & ~(whole << 1)
        if not run_starts & ~(whole >> 1 & whole >> 2):
            whites.append(white)
    places = {white: place for place, white in enumerate(whites)}
    keepers = [places[white if is_halved else min(white, reversals[white])] for white in whites]
    runs = list(map(runs_in, whites))
    return Rows(
        width=swept,
        whites=array("i", whites),
        keepers=array("i", keepers),
        runs=_padded(runs, MOST_RUNS),
        partitions=_padded([_partitions(len(each)) for each in runs], MOST_PARTITIONS),
        reversals=array("i", reversals),
    )


def connecting_partitions(rows: Rows, white: int, is_turned: bool) -> int:
    """Give a bit for each partition of the last swept row that leaves the grid in one piece."""
    runs = runs_in(white)
    seam = [
        (top, bottom)
        for top, bottom in product(range(len(runs)), repeat=2)
        if runs[top] & rows.reversals[runs[bottom]]
    ]
    every, accepted = (1 << len(runs)) - 1, 0
    rounds = 2 * len(runs) if is_turned else 0
    for rank, partition in enumerate(_partitions(len(runs))):
        above, below = partition & 15, 0 if is_turned else every
        # Flood from the first run's region, back and forth across the seam between the halves.
        for top, bottom in seam * rounds:
            if above >> top & 1:
                below |= partition >> 4 * bottom & 15
            if below >> bottom & 1:
                above |= partition >> 4 * top & 15
        if above == below == every:
            accepted |= 1 << rank
    return accepted


def runs_in(white: int) -> list[int]:
    runs = []
    while white:
        # Adding the lowest bit carries through the first run, and clears it.
        runs.append(white & ~(white + (white & -white)))
        white ^= runs[-1]
    return runs


def _padded(lists: list[list[int]], length: int) -> "array[int]":
    return array("i", chain.from_iterable(each + [0] * (length - len(each)) for each in lists))


@cache
def _partitions(runs: int) -> list[int]:
    """List the ways to group runs into regions, starting with the one that joins none."""
    found = {
        sum(
            1 << 4 * one + other
            for one, other in product(range(runs), repeat=2)
            if regions[one] == regions[other]
        )
        for regions in product(range(runs), repeat=runs)
    }
    return sorted(found - {_CROSSED_PARTITION})
