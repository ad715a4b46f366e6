"""Count British grids with a half turn a whole row at a time.

Most partial rows of a lattice lead nowhere, so only the states between rows are stored. The half
turn joins the top of each column to the top of its mirror image. So a row is read in pairs of
cells, from both ends inwards, and each pair of columns has one automaton, as in `lines`.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache
from typing import Any

from crossword_cp.layout.encodings.frontier.lines import (
    BLOCK,
    Automaton,
    LineRules,
    Read,
    minimal_automaton,
)
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.native.layout._lattice import Lattice, StateCounts
from crossword_cp.native.layout.rows import LATTICE_RECORD, WIDEST_LATTICE, PairMoves
from crossword_cp.parallel.layers import Layer, MemoryWatch, Share
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.run import Run

_SHORTEST = 3
_BYTES_PER_EFFORT = 30_000_000
_GAINS = {"entries": 1, "blocks": 256}
"""The entries and the blocks so far are the two bytes of one number."""
_KINDS = [divmod(branch, 4) for branch in range(16)]
"""For each branch: the kinds of the left cell and the right cell, as their row sees them."""
_ANY = frozenset(range(16))
_ALIKE = frozenset(branch for branch, (left, right) in enumerate(_KINDS) if left == right)


def can_count(problem: LayoutProblem) -> bool:
    """Whether this method knows all of the problem's rules."""
    if problem.numbering or problem.start or problem.has_hints or problem.allow_blank_edges:
        return False
    is_usual = problem.grid_style.is_lattice and problem.min_length == _SHORTEST
    fits = max(problem.height, problem.width) <= WIDEST_LATTICE
    return is_usual and fits and problem.symmetry == Symmetry.ROTATIONAL


class LatticeSweep:
    """The steps of one count, which is a `Layered`. A layer's keys are hashes of its states."""

    def __init__(self, problem: LayoutProblem, by: str | None, run: Run) -> None:
        self._problem, self._by = problem, by
        # A grid that is laid on its side has as many layouts, and shorter rows.
        self._width, height = sorted((problem.width, problem.height))
        self.steps = (height + 1) // 2
        self._gains = {name: _GAINS[name] * (name in (*problem.spans, by)) for name in _GAINS}

        @cache
        def line(length: int, is_column: bool, is_middle: bool, needs_white: bool) -> Automaton:
            return self._automaton(length, is_column, is_middle, needs_white, run)

        self._rows = [
            line(self._width, False, 2 * r + 1 == height, True) for r in range(self.steps)
        ]
        self._columns = [
            line(height, True, 2 * column + 1 == self._width, column == 0)
            for column in range((self._width + 1) // 2)
        ]

    def _automaton(
        self, length: int, is_column: bool, is_middle: bool, needs_white: bool, run: Run
    ) -> Automaton:
        """Read a line in pairs of cells. A middle line is its own image, so it counts only once."""
        copies = 1 if is_middle else 2
        reads = [[Read(cell % 2, is_column)] for cell in range(length)]
        rules = LineRules(self._problem, reads, copies * self._gains["entries"])
        block_gain = 0 if is_column else copies * self._gains["blocks"]

        def step(state: Any, place: int, branch: int) -> tuple[Hashable, int] | None:
            (runs, lacks_white), gain = state, 0
            for cell, kind in zip(range(2 * place, length), _KINDS[branch], strict=False):
                if (move := rules.step(runs, cell, kind)) is None:
                    return None
                runs, entry_gain = move
                gain += block_gain + entry_gain if kind == BLOCK else entry_gain
                lacks_white = lacks_white and kind == BLOCK
            if lacks_white and 2 * place + 2 >= length:
                return None
            return (runs, lacks_white), gain

        allowed = [_ALIKE if is_middle else _ANY] * (length // 2) + [_ALIKE] * (length % 2)
        return minimal_automaton((rules.start, needs_white), step, allowed, len(_KINDS), run)

    def identity(self) -> Iterator[object]:
        # The automata fix the numbering of the states, as well as the rules.
        yield "lattice", self._width, self._rows, self._columns
        yield self._problem.entries, self._problem.blocks, self._by

    def step(
        self, number: int, layer: Layer, share: Share, memory: MemoryWatch, run: Run
    ) -> tuple[Layer, Counter[int]]:
        is_last = number == self.steps - 1
        lattice = Lattice(self._moves(number, is_last), is_last)
        if number == 0 and share.has(0):
            layer[0] = [LATTICE_RECORD.pack(0, 0, 1)]
        below, keys = StateCounts(), list(layer)
        for done, key in enumerate(keys):
            run.progress.share = (number + done / len(keys)) / self.steps
            run.tick()
            packets, before = layer.pop(key), below.size
            read = sum(map(len, packets))
            # On a cluster, each share of the row above has made a packet with the same states.
            if len(packets) > 1:
                packets = StateCounts(packets).packets()[key]
            lattice.advance(packets[0], below)
            # Many states merge, so those that are made first do not foretell the size of the layer.
            memory.record(read, below.size - before, 0, len(keys))
            statistics = run.progress.statistics
            statistics["nodes"] = statistics.get("nodes", 0) + read // LATTICE_RECORD.size
            run.spend(read / _BYTES_PER_EFFORT)
        held, packed = below.size, below.packets()
        memory.record(held, sum(len(packet) for (packet,) in packed.values()), 0, len(keys))
        return ({}, self._tally(packed)) if is_last else (packed, Counter())

    def _moves(self, number: int, is_last: bool) -> PairMoves:
        columns = self._columns
        return PairMoves(
            width=self._width,
            row=self._rows[number],
            columns=[column[number] for column in columns],
            images=[_images(column[: number + 1]) for column in columns],
            open_sides=[[3] if is_last else _open_sides(column[number + 1]) for column in columns],
            most_entries=self._problem.span_of("entries")[1],
            most_blocks=self._problem.span_of("blocks")[1],
        )

    def _tally(self, whole_grids: Layer) -> Counter[int]:
        tally, spans = Counter[int](), self._problem.spans.items()
        for (packet,) in whole_grids.values():
            for _, gain, grids in LATTICE_RECORD.iter_unpack(packet):
                totals = {name: gain // unit % 256 for name, unit in _GAINS.items()}
                if all(least <= totals[name] <= most for name, (least, most) in spans):
                    tally[totals[self._by] if self._by else 0] += grids
        return tally


def _images(automaton: Automaton) -> list[int]:
    """Give the mirror image of each state that these steps reach, by swapping every pair read."""
    images = {0: 0}
    for moves in automaton:
        images = {
            moves[16 * state + branch] & 0xFFFF: moves[16 * image + 4 * right + left] & 0xFFFF
            for state, image in images.items()
            for branch, (left, right) in enumerate(_KINDS)
            if moves[16 * state + branch] >= 0
        }
    return [images[state] for state in sorted(images)]


def _open_sides(moves: list[int]) -> list[int]:
    """Give for each state a 1 if its next left cell may be white, plus 2 if its right one may."""
    sides = [0] * (len(moves) // 16)
    for at, move in enumerate(moves):
        if move >= 0:
            left, right = _KINDS[at % 16]
            sides[at // 16] |= (left != BLOCK) + 2 * (right != BLOCK)
    return sides
