"""Count every grid of a size by a transfer over whole rows, which keeps only two layers of counts.

With entries of three cells a row has few runs, so few rows are valid and their runs can be joined
in few ways. The states then fit in dense arrays, with no keys to store or hash.
"""

from array import array
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, chain, product

from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.native.layout._transfer import Transfer
from crossword_cp.native.layout.rows import MOST_PARTITIONS, MOST_RUNS, WIDEST, Rows
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.memory import memory_budget
from crossword_cp.solvers.run import Run

_SHORTEST = 3
_STATES_PER_EFFORT = 50_000_000
_CROSSED_PARTITION = 0xA5A5
"""Regions cannot join the first run to the third, and apart from them the second to the fourth."""


def can_count(problem: LayoutProblem) -> bool:
    """Whether the problem has the rules that this count knows. It ignores numbers and hints."""
    return (
        problem.symmetry in (Symmetry.ROTATIONAL, Symmetry.NONE)
        and problem.grid_style.checks_every_cell
        and problem.min_length == _SHORTEST
        and min(problem.height, problem.width) <= WIDEST
    )


def count(problem: LayoutProblem, run: Run) -> int:
    """Count the grids, as a weighted sum of sweeps of several sizes.

    A sweep allows no blank row, so blank edges add the counts of lower grids. It does allow blank
    sides, which inclusion and exclusion over narrower grids takes out.
    """
    width, height = sorted((problem.height, problem.width))
    is_turned = problem.symmetry == Symmetry.ROTATIONAL
    heights, widths = {height: 1}, {0: 1}
    if not problem.allow_blank_edges:
        widths = {0: 1, 2: -1} if is_turned else {0: 1, 1: -2, 2: 1}
    elif is_turned:
        heights = dict.fromkeys(range(height, _SHORTEST - 1, -2), 1)
    else:
        heights = {rows: height - rows + 1 for rows in range(_SHORTEST, height + 1)}
    total = sum(
        weight * _Sweep(width - blank, is_turned, run).count(heights)
        for blank, weight in widths.items()
        if width - blank >= _SHORTEST
    )
    run.progress.note = ""
    return total


class _Sweep:
    def __init__(self, width: int, is_turned: bool, run: Run) -> None:
        self._is_turned, self._run, self._budget = is_turned, run, memory_budget()
        self._rows = rows = _rows(width, run)
        self._transfer = Transfer(rows)
        self._states: dict[int, int] = {}
        """The number of states of each row that comes no later than its mirror image."""
        for row, image in enumerate(rows.images):
            if row <= image:
                self._states[row] = self._transfer.lay_out(row)
                self._require_room(digits=1)
                run.tick()

    def count(self, heights: dict[int, int]) -> int:
        """Add up the counts for these heights, each times its weight."""
        last_rows = {(h + 1) // 2 if self._is_turned else h: h for h in heights}
        run, total = self._run, 0
        for row in range(2, max(last_rows) + 1):
            states = sum(self._states.values())
            run.progress.note = f"counting row {row} of width {self._rows.width}, {states:,} states"
            run.progress.statistics["nodes"] = run.progress.statistics.get("nodes", 0) + states
            self._carry()
            for upper in self._kept_rows():
                self._transfer.step(upper, row == 2)
                run.spend(self._states[upper] / _STATES_PER_EFFORT)
            self._transfer.end_step()
            if height := last_rows.get(row):
                total += heights[height] * sum(self._completions(height))
        return total

    def _kept_rows(self) -> Iterator[int]:
        for row in self._states:
            self._run.tick()
            yield row

    def _require_room(self, digits: int) -> None:
        if 2 * 8 * digits * sum(self._states.values()) > self._budget:
            raise MemoryError

    def _carry(self) -> None:
        if (digits := self._transfer.digits_needed()) > 1:
            self._require_room(digits)
            for row in self._kept_rows():
                self._transfer.carry(row, digits)
            self._transfer.end_carry(digits)

    def _completions(self, height: int) -> Iterator[int]:
        """Count the grids that can end with each pair of last rows, given the rows that follow."""
        whites, images, image_of = self._rows.whites, self._rows.images, self._rows.reversals
        has_middle = self._is_turned and height % 2
        last_rows = [row for row, image in enumerate(images) if row == image or not has_middle]
        accepted = {row: self._connecting_partitions(row) for row in last_rows}
        for upper in self._kept_rows():
            above = whites[upper]
            for lower in last_rows:
                following = later = 0
                if has_middle:
                    # An entry that starts in the middle row is the image of one that starts above.
                    following = later = image_of[above]
                elif self._is_turned:
                    following, later = image_of[whites[lower]], image_of[above]
                if not whites[lower] & ~above & ~(following & later):
                    found = self._transfer.total(upper, lower, following, accepted[lower])
                    yield found if upper == images[upper] else 2 * found

    def _connecting_partitions(self, row: int) -> int:
        """Give a bit for each partition of the last row that leaves the grid in one piece."""
        runs = _runs(self._rows.whites[row])
        seam = [
            (top, bottom)
            for top, bottom in product(range(len(runs)), repeat=2)
            if runs[top] & self._rows.reversals[runs[bottom]]
        ]
        every, accepted = (1 << len(runs)) - 1, 0
        rounds = 2 * len(runs) if self._is_turned else 0
        for rank, partition in enumerate(_partitions(len(runs))):
            above, below = partition & 15, 0 if self._is_turned else every
            # Flood from the first run's region, back and forth across the seam between the halves.
            for top, bottom in seam * rounds:
                if above >> top & 1:
                    below |= partition >> 4 * bottom & 15
                if below >> bottom & 1:
                    above |= partition >> 4 * top & 15
            if above == below == every:
                accepted |= 1 << rank
        return accepted


def _rows(width: int, run: Run) -> Rows:
    reversals = [0]
    for column in reversed(range(width)):
        reversals += [image | 1 << column for image in reversals]
    whites = [row for row in range(1, 1 << width) if not row & ~(row << 1) & ~(row >> 1 & row >> 2)]
    places = {white: place for place, white in enumerate(whites)}
    runs, starts = list(map(_runs, whites)), []
    blocks = [-1, *(~white for white in whites)]
    for white in whites:
        run.tick()
        # Only the row that holds the counts of a mirror pair needs them.
        starts.append(sorted(set(map(white.__and__, blocks))) if white <= reversals[white] else [])
    return Rows(
        width=width,
        whites=array("i", whites),
        images=array("i", [places[reversals[white]] for white in whites]),
        runs=_padded(runs, MOST_RUNS),
        partitions=_padded([_partitions(len(each)) for each in runs], MOST_PARTITIONS),
        starts=array("i", chain.from_iterable(starts)),
        first_starts=array("i", accumulate(map(len, starts), initial=0)),
        reversals=array("i", reversals),
    )


def _padded(lists: list[list[int]], length: int) -> "array[int]":
    return array("i", chain.from_iterable(each + [0] * (length - len(each)) for each in lists))


def _runs(white: int) -> list[int]:
    runs = []
    while white:
        runs.append(white & ~(white + (white & -white)))
        white ^= runs[-1]
    return runs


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
