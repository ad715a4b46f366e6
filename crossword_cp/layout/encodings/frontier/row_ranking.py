"""Find the grid at any rank from the layers of a count by rows, by walking back up through them."""

from bisect import bisect_right
from functools import partial
from itertools import accumulate

from crossword_cp.layout.encodings.frontier.transfer import Ending, Group, RowSweep
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.native.layout.rows import GROUP, SOURCE
from crossword_cp.parallel.layers import Layer, MemoryWatch, Share
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.solvers.run import Run


class RowRanking:
    """A `Ranking` that keeps every layer of the sweep, where a count keeps only one."""

    def __init__(self, problem: LayoutProblem, run: Run) -> None:
        self._sweep = sweep = RowSweep(problem, None)
        self._transfer = sweep.transfer()
        self._layers: list[Layer] = []
        self._endings: list[tuple[int, int, Ending]] = []
        layer: Layer = {}
        memory = MemoryWatch(keeps_all=True)
        for number in range(sweep.steps):
            run.progress.note = memory.begin(number, sweep.steps)
            kept = {row: list(packets) for row, packets in layer.items()}
            sweep.add_top_rows(self._transfer, number, kept, Share())
            self._layers.append(kept)
            for row, packets in sorted(kept.items()):
                run.tick()
                endings = sweep.endings(self._transfer, number, row, sweep.groups(row, packets))
                self._endings += [(number, row, ending) for ending in endings]
            if number < sweep.steps - 1:
                layer, _ = sweep.step(number, layer, Share(), memory, run)
        run.progress.note, run.progress.share = "", None
        self._ranks = list(accumulate((ending.grids for *_, ending in self._endings), initial=0))
        self.total = self._ranks[-1]

    def pattern(self, rank: int) -> Pattern:
        place = bisect_right(self._ranks, rank) - 1
        number, row, ending = self._endings[place]
        whites = self._rows_down_to(number, row, ending, rank - self._ranks[place])
        return self._unfolded([0] * (number + 1 - len(whites)) + whites)

    def _rows_down_to(self, number: int, row: int, ending: Ending, rank: int) -> list[int]:
        """Choose for each row the packet, and the state in it, among whose grids the rank falls."""
        sweep, tables = self._sweep, self._sweep.rows
        packets, accepted, fixed, exponent, *_ = ending
        whites: list[int] = []
        while True:
            whites.insert(0, tables.whites[row])
            count_in = partial(self._count_in, accepted=accepted, exponent=exponent)
            for packet in packets:
                if rank < (count := count_in(packet, fixed, 0)):
                    break
                rank -= count
            starts, mark, sides = GROUP.unpack_from(packet)
            is_mirrored, upper = SOURCE.unpack_from(packet)
            is_top = starts == whites[0]

            upper_starts = 0
            for column in range(tables.width):
                if not fixed >> column & 1:
                    fixed |= 1 << column
                    if rank >= (count := count_in(packet, fixed, upper_starts)):
                        rank -= count
                        upper_starts |= 1 << column
            if is_mirrored:
                whites = [tables.reversals[white] for white in whites]
                upper_starts = tables.reversals[upper_starts]
                sides = (sides >> 1 | sides << 1) & 3
            if is_top:
                return whites

            accepted = self._transfer.leading_to(upper, is_mirrored, row, accepted)
            number, row, fixed = number - 1, upper, ~whites[0]
            packets = sweep.groups(row, self._layers[number][row])[Group(mark, sides, upper_starts)]
            exponent -= sweep.exponent_gain(tables.whites[row], upper_starts)

    def _count_in(self, packet: bytes, fixed: int, value: int, accepted: int, exponent: int) -> int:
        return self._transfer.total([packet], accepted, fixed, value).get(exponent, 0)

    def _unfolded(self, whites: list[int]) -> Pattern:
        """Complete the grid from its swept rows, and stand it as the problem asked."""
        sweep, height, width = self._sweep, self._sweep.problem.height, self._sweep.problem.width
        rows = [
            "".join(EMPTY if white >> column & 1 else BLOCK for column in range(width))
            for white in map(sweep.whole, whites)
        ]
        if sweep.is_folded:
            images = reversed(rows[: height // 2])
            rows += [row[::-1] if sweep.is_turned else row for row in images]
        text = "".join(rows).ljust(height * width, BLOCK)
        if sweep.is_transposed:
            return "".join(text[column::width] for column in range(width))
        return text
