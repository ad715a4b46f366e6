"""Count American grids by a transfer over whole rows, which is far faster than cell by cell.

With entries of three cells a row has few runs, so few rows are valid and their runs can be joined
in few ways. A left-right mirror halves each row, and a half turn or an up-down mirror halves the
number of rows. Entries or blocks are tallied by keeping each count as a polynomial, with the number
so far as the exponent. If both are needed, the blocks are the exponent and the entries are a mark
that keeps states apart.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from crossword_cp.layout.encodings.frontier.row_tables import (
    connecting_partitions,
    rows_of,
    runs_in,
)
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.native.layout._transfer import Transfer
from crossword_cp.native.layout.rows import GROUP, WIDEST, Rows
from crossword_cp.parallel.layers import Layer, MemoryWatch, Share
from crossword_cp.puzzle.symmetry import Symmetry, implied, needs_square
from crossword_cp.solvers.run import Run

_SHORTEST = 3
_BYTES_PER_EFFORT = 200_000_000
_LEFT, _RIGHT = 1, 2
_TRANSPOSED = {Symmetry.LEFT_RIGHT: Symmetry.UP_DOWN, Symmetry.UP_DOWN: Symmetry.LEFT_RIGHT}


def can_count(problem: LayoutProblem) -> bool:
    """Whether this method knows all of the problem's rules."""
    if problem.numbering or problem.start or problem.has_hints or needs_square(problem.symmetry):
        return False
    is_usual = problem.grid_style.checks_every_cell and problem.min_length == _SHORTEST
    return is_usual and _breadth(_narrowest(problem)) <= WIDEST


def _narrowest(problem: LayoutProblem) -> LayoutProblem:
    """Lay the grid on its side if that shortens the swept rows. It has as many layouts."""
    symmetry = _TRANSPOSED.get(Symmetry(problem.symmetry), problem.symmetry)
    on_its_side = replace(problem, height=problem.width, width=problem.height, symmetry=symmetry)
    return min(problem, on_its_side, key=_breadth)


def _breadth(problem: LayoutProblem) -> int:
    """Give the swept columns. A half row counts one more, since its last run may be shorter."""
    if Symmetry.LEFT_RIGHT in implied(problem.symmetry):
        return (problem.width + 1) // 2 + 1
    return problem.width


class Group(NamedTuple):
    """What the states of a row have in common, if they are passed on together."""

    mark: int
    """The entries so far, if they are kept apart; or else 0."""
    sides: int
    """A bit for each side of the swept part that a white cell has touched."""
    starts: int
    """The columns in which the row starts Down entries."""


class Ending(NamedTuple):
    """Some states that are whole grids, picked out as in `Transfer.total`."""

    packets: list[bytes]
    accepted: int
    fixed: int
    exponent: int
    grids: int
    value: int
    """The number of what the tally is broken down by."""


class RowSweep:
    """The steps of one count, which is a `Layered`. A layer has the packets for each row."""

    def __init__(self, problem: LayoutProblem, by: str | None) -> None:
        self._asked, self._by = problem, by
        self.problem = _narrowest(problem)
        self.is_transposed = self.problem != problem
        moves = implied(self.problem.symmetry)
        self.is_halved = Symmetry.LEFT_RIGHT in moves
        self.is_turned = self.problem.symmetry == Symmetry.ROTATIONAL
        self.is_folded = self.is_turned or Symmetry.UP_DOWN in moves
        self.steps = (self.problem.height + 1) // 2 if self.is_folded else self.problem.height
        self._has_middle = self.is_folded and self.problem.height % 2 == 1
        counted: list[str] = [
            name for name in ("blocks", "entries") if name in (*problem.spans, by)
        ]
        self._exponent = counted[0] if counted else None
        self._mark = counted[1] if counted[1:] else None

    @property
    def rows(self) -> Rows:
        return rows_of(self.problem.width, self.is_halved)

    def identity(self) -> Iterator[object]:
        problem = self._asked
        yield "rows", problem.height, problem.width, str(problem.symmetry)
        yield problem.allow_blank_edges, problem.entries, problem.blocks, self._by

    def transfer(self) -> Transfer:
        return Transfer(self.rows, self._exponent is not None)

    def step(
        self, number: int, layer: Layer, share: Share, memory: MemoryWatch, run: Run
    ) -> tuple[Layer, Counter[int]]:
        transfer, tally = self.transfer(), Counter[int]()
        below: Layer = defaultdict(list)
        self.add_top_rows(transfer, number, layer, share)
        next_rows = self._next_rows(number)
        # In a random order, the rows so far say how large the whole layer will be.
        order = Random(0).sample(sorted(layer), len(layer))
        for done, row in enumerate(order):
            run.progress.share = (number + done / len(order)) / self.steps
            run.tick()
            packets = layer.pop(row)
            groups, read = self.groups(row, packets), sum(map(len, packets))
            for ending in self.endings(transfer, number, row, groups):
                tally[ending.value] += ending.grids
            transfer.begin(row, next_rows)
            written = self._advance(transfer, row, groups, below, run) if next_rows else 0
            memory.record(read, written, done + 1, len(order))
            run.progress.statistics["nodes"] = run.progress.statistics.get("nodes", 0) + len(groups)
            run.spend(written / _BYTES_PER_EFFORT)
        return below, tally

    def add_top_rows(self, transfer: Transfer, number: int, layer: Layer, share: Share) -> None:
        """Let grids begin at this row, if the rows above may be blank."""
        if number == 0 or self.problem.allow_blank_edges:
            exponent = number * self.problem.width if self._exponent == "blocks" else 0
            for row, keeper in enumerate(self.rows.keepers):
                if share.has(keeper):
                    layer.setdefault(keeper, []).append(transfer.top(row, exponent))

    def _next_rows(self, number: int) -> list[int]:
        rows, left = self.rows, self.steps - 1 - number
        if left == 1 and self.is_turned and self._has_middle:
            return [row for row, white in enumerate(rows.whites) if white == rows.reversals[white]]
        return list(range(len(rows.whites))) if left else []

    def groups(self, row: int, packets: list[bytes]) -> dict[Group, list[bytes]]:
        """Sort a row's packets into groups, counting in what the row itself adds."""
        by_header = defaultdict(list)
        for packet in packets:
            by_header[packet[: GROUP.size]].append(packet)
        white = self.rows.whites[row]
        groups: dict[Group, list[bytes]] = defaultdict(list)
        own_sides = self._sides(white)
        for header, alike in by_header.items():
            starts, mark, sides = GROUP.unpack(header)
            mark += self._gain(self._mark, white, starts)
            groups[Group(mark, sides | own_sides, starts)] += alike
        return groups

    def _sides(self, white: int) -> int:
        """Say which sides a row touches, or excuses. The right side of a half row is the mirror."""
        sides = _LEFT * (white & 1) | _RIGHT * (white >> self.rows.width - 1)
        if self.problem.allow_blank_edges:
            return sides | _LEFT if self.is_halved else _LEFT | _RIGHT
        return _LEFT | _RIGHT if sides and self.is_turned else sides

    def _advance(
        self, transfer: Transfer, row: int, groups: dict[Group, list[bytes]], below: Layer, run: Run
    ) -> int:
        """Pass a row's groups on to the next layer, and say how many bytes that adds to it."""
        white, written = self.rows.whites[row], 0
        highest_exponent, highest_mark = self._highest(self._exponent), self._highest(self._mark)
        batches = defaultdict(list)
        for group in groups:
            if group.mark <= highest_mark:
                batches[group.mark, group.sides].append(group)
        for (mark, sides), batch in batches.items():
            for group in batch:
                gain = self.exponent_gain(white, group.starts)
                transfer.advance(groups[group], group.starts, gain, highest_exponent)
            written += transfer.send(below, mark, sides)
            run.tick()
        return written

    def _highest(self, name: str | None) -> int:
        """Bound the entries or the blocks of the rows before the last swept one."""
        if name is None:
            return 0
        _, most = self.problem.span_of(name)
        if not self.is_folded:
            return most
        # The Down entries that cross the fold are in both halves, and count only once.
        return (most + self.problem.width) // 2 if name == "entries" else most // 2

    def exponent_gain(self, white: int, starts: int) -> int:
        return self._gain(self._exponent, white, starts)

    def _gain(self, name: str | None, white: int, starts: int) -> int:
        """Count the blocks of a whole row, or the entries that start in it."""
        if name is None:
            return 0
        if name == "blocks":
            return self.problem.width - self.whole(white).bit_count()
        return len(runs_in(self.whole(white))) + self.whole(starts).bit_count()

    def whole(self, columns: int) -> int:
        """Add to some swept columns their images, if the rows are halved."""
        if not self.is_halved:
            return columns
        return columns | self.rows.reversals[columns] << self.problem.width // 2

    def endings(
        self, transfer: Transfer, number: int, row: int, groups: dict[Group, list[bytes]]
    ) -> Iterator[Ending]:
        """Find the whole grids in which this is the last swept row with a white cell."""
        rows_left, rows = self.steps - 1 - number, self.rows
        if rows_left and (self.is_folded or not self.problem.allow_blank_edges):
            return
        white = rows.whites[row]
        accepted = connecting_partitions(rows, white, self.is_turned)
        for (mark, sides, starts), packets in groups.items():
            continued = self._continued(white, starts)
            # An entry that starts here needs two more cells, so its image cannot start here too.
            too_short = starts & (~continued | rows.reversals[starts]) if self.is_turned else starts
            if too_short or sides != _LEFT | _RIGHT:
                continue
            gain = self.exponent_gain(white, starts)
            for exponent, count in transfer.total(packets, accepted, ~continued, 0).items():
                so_far = {self._exponent: exponent + gain, self._mark: mark}
                totals = {
                    name: self._total(name, swept, white, rows_left)
                    for name, swept in so_far.items()
                    if name
                }
                spans = self.problem.spans.items()
                if all(least <= totals[name] <= most for name, (least, most) in spans):
                    value = totals[self._by] if self._by else 0
                    yield Ending(packets, accepted, ~continued, exponent, count, value)

    def _continued(self, white: int, starts: int) -> int:
        """Give the white columns of the last swept row in which the row below is white too."""
        if not self.is_folded:
            return 0
        if not self.is_turned:
            return white & ~starts if self._has_middle else white
        return white & self.rows.reversals[white & ~starts if self._has_middle else white]

    def _total(self, name: str, swept: int, white: int, rows_left: int) -> int:
        """Count the entries or the blocks of the whole grid, given those of the swept rows."""
        if not self.is_folded:
            return swept + (rows_left * self.problem.width if name == "blocks" else 0)
        if self._has_middle:
            in_both_halves = self._gain(name, white, white)
        else:
            crossing = self.whole(self._continued(white, 0))
            in_both_halves = crossing.bit_count() if name == "entries" else 0
        return 2 * swept - in_both_halves
