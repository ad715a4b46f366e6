# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""Simulated annealing of a pattern of blocks, with delayed acceptance.

A move flips whole orbits of the symmetry, and then whatever mends the runs that it left too short.
"""

from array import array
from collections.abc import Callable, Sequence
from math import log

from crossword_cp.native.construct._costs import Costs

MOST_FLIPS, STEPS_BETWEEN_TICKS = 12, 8192


class Annealer:
    def __init__(
        self, costs: Costs, images: Sequence[int], is_fixed: bytes, shortest: int, seed: int
    ) -> None:
        """`images` takes each cell to the next of its orbit. Runs under `shortest` are mended."""
        self.costs = costs
        self.lines, self.white = self.costs.lines, self.costs.lines.white
        self.images, self.is_fixed, self.shortest = images, is_fixed, shortest
        self.stride, self.state = self.lines.stride, seed % 0x7FFFFFFE + 1
        self.flipped, self.flips = array("i", [0]) * MOST_FLIPS, 0
        self.stamps, self.stamp = array("i", [0]) * len(is_fixed), 0
        self.scanned, self.scans = array("i", [0]) * (self.lines.height + self.lines.width), 0
        self.delays = array("d", [-log((step + 0.5) / 256) for step in range(256)])

    def anneal(
        self, cells: Sequence[int], steps: int, hot: float, cold: float, tick: Callable[[], None]
    ) -> bytes:
        """Anneal with moves that begin at `cells`; restore and return the cheapest pattern met."""
        first, second, third = self.costs.of_lines(), self.costs.of_shape(), self.costs.of_links()
        best, lowest = bytes(self.white), first + second + third
        heat, cooling = hot, (cold / hot) ** (1.0 / max(steps, 1))
        for step in range(steps if len(cells) else 0):
            if step % STEPS_BETWEEN_TICKS == 0:
                tick()
            heat *= cooling
            if not self.move(cells[self.random(len(cells))]):
                self.undo()
                continue
            self.rescan()
            limit = first + second + third + heat * self.delays[self.random(256)]
            new_first = self.costs.of_lines()
            # A move seldom saves more than a part of the dearer costs.
            if new_first + 0.7 * second - 2 <= limit:
                new_second = self.costs.of_shape()
                if new_first + new_second <= limit:
                    new_third = self.costs.of_links()
                    if new_first + new_second + new_third <= limit:
                        first, second, third = new_first, new_second, new_third
                        if first + second + third < lowest - 1e-9:
                            best, lowest = bytes(self.white), first + second + third
                        continue
            self.undo()
            self.rescan()
        for cell in range(len(self.white)):
            if self.white[cell] != best[cell]:
                self.costs.flip(cell)
        for line in range(len(self.scanned)):
            self.lines.scan(line)
        return best

    def move(self, cell: int) -> bool:
        """Flip a cell, or take a line of blocks away, or shift it, or swap a block for another."""
        self.stamp, self.flips = self.stamp + 1, 0
        kind, step = self.random(8), self.stride if self.random(2) else 1
        if self.white[cell] or kind < 1:
            # Most cells are white, and most moves should not add blocks.
            return kind < 2 and self.flip(cell) and self.mend()
        reach = 1 if kind < 5 else 2
        shift = (self.random(2 * reach + 1) - reach) * self.stride + self.random(2 * reach + 1)
        shift -= reach
        while kind < 4 and not (self.white[cell - step] or self.is_fixed[cell - step]):
            cell -= step
        length = 1
        while kind < 4 and not self.white[cell + length * step]:
            if self.is_fixed[cell + length * step]:
                break
            length += 1
        for at in range(length):
            if not self.white[cell + at * step]:
                self.flip(cell + at * step)
        for at in range(length if kind > 1 else 0):
            target = cell + at * step + shift
            if 0 <= target < len(self.white) and self.white[target]:
                self.flip(target)
        return self.flips > 0 and self.mend()

    def mend(self) -> bool:
        """Block each short run that a new block made, and lengthen each of a new white cell.

        If that fails, the move stands only in a pattern that has faults already.
        """
        done = 0
        while done < self.flips:
            cell = self.flipped[done]
            done += 1
            for way in range(4):
                step = self.stride if way & 1 else 1
                step = -step if (way ^ self.stamp) & 2 else step
                ahead = self.run(cell + step, step)
                if not self.white[cell]:
                    if 0 < ahead < self.shortest and not self.flip(cell + step):
                        return self.lines.has_faults()
                    continue
                while ahead + self.run(cell, -step) < self.shortest:
                    if not self.flip(cell + (ahead + 1) * step):
                        if way & 2:
                            return self.lines.has_faults()
                        break
                    ahead = self.run(cell + step, step)
        return True

    def run(self, cell: int, step: int) -> int:
        length = 0
        while length < self.shortest and self.white[cell + length * step]:
            length += 1
        return length

    def flip(self, cell: int) -> bool:
        """Flip a cell and its images, unless it is fixed or this move has flipped it already."""
        if self.is_fixed[cell] or self.stamps[cell] == self.stamp or self.flips == MOST_FLIPS:
            return False
        self.flipped[self.flips] = cell
        self.flips += 1
        self.flip_orbit(cell)
        return True

    def flip_orbit(self, cell: int) -> None:
        image = cell
        while True:
            self.costs.flip(image)
            self.stamps[image], image = self.stamp, self.images[image]
            if image == cell:
                return

    def undo(self) -> None:
        for at in range(self.flips):
            self.flip_orbit(self.flipped[at])

    def rescan(self) -> None:
        self.scans += 1
        for at in range(self.flips):
            image = self.flipped[at]
            while True:
                self.rescan_line(image // self.stride - 1)
                self.rescan_line(self.lines.height + image % self.stride - 1)
                image = self.images[image]
                if image == self.flipped[at]:
                    break

    def rescan_line(self, line: int) -> None:
        if self.scanned[line] != self.scans:
            self.scanned[line] = self.scans
            self.lines.scan(line)

    def random(self, bound: int) -> int:
        """Lehmer's generator, which gives the same numbers compiled or not."""
        self.state = self.state * 48271 % 0x7FFFFFFF
        return self.state * bound >> 31
