# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""The features of a pattern that span several lines: clumps, tight regions and connection."""

from array import array

from crossword_cp.native.construct._lines import Lines


def ones(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


class Geometry:
    def __init__(self, lines: Lines, is_open: bytes) -> None:
        """`is_open` marks the cells that have no typed letter."""
        self.lines, self.is_open = lines, is_open
        self.white, self.stride, self.size = self.lines.white, self.lines.stride, len(is_open)
        self.first, self.last = self.stride + 1, self.size - self.stride - 1
        self.cheaters = self.clumps = self.walls = self.necks = self.strays = 0
        self.integral = array("d", [0.0]) * self.size
        self.order, self.low, self.stack, self.turn = (array("i", [0]) * self.size for _ in "1234")

    def count_blocks(self) -> None:
        """Count cheaters (which add no entry), clumps (two by two) and walls (four in a line)."""
        self.cheaters = self.clumps = self.walls = 0
        lines = self.lines.height + self.lines.width
        for line in range(lines):
            white, cells = self.lines.masks[line], self.lines.width
            cells = cells if line < self.lines.height else self.lines.height
            bit = 1
            every = (bit << cells - 1) - 1 << 1 | 1
            black = every ^ white
            self.walls += ones(black & black >> 1 & black >> 2 & black >> 3)
            if line < self.lines.height:
                above = self.lines.masks[line - 1] if line else 0
                below = self.lines.masks[line + 1] if line + 1 < self.lines.height else 0
                self.cheaters += ones(black & ~(white << 1 & white >> 1 | above & below))
                black &= ~above if line else 0
                self.clumps += ones(black & black >> 1)

    def fewest_blocks_in(self, rows: int, length: int) -> int:
        """Count the blocks in the whitest rectangle of this size."""
        bit, fewest = 1, rows * length
        window = (bit << length - 1) - 1 << 1 | 1
        for left in range(self.lines.width - length + 1):
            blocks = 0
            for row in range(self.lines.height):
                blocks += ones(window << left & ~self.lines.masks[row])
                if row >= rows:
                    blocks -= ones(window << left & ~self.lines.masks[row - rows])
                if row >= rows - 1:
                    fewest = min(fewest, blocks)
        return fewest

    def shortfall(self, wanted: float, side: int) -> float:
        """The sum of the squares of what each window's open cells lack of `wanted` log mass each.

        Windows overhang the edges, so that a corner counts as often as the middle.
        """
        height, width, down = self.lines.height, self.lines.width, self.stride
        for row in range(height):
            lack = 0.0
            for cell in range(self.first + row * down, self.first + row * down + width):
                if self.white[cell] & self.is_open[cell]:
                    lack += wanted - self.lines.log_mass[cell]
                    lack -= self.lines.log_mass[self.size + cell]
                self.integral[cell] = self.integral[cell - down] + lack
        total = 0.0
        for row in range(3, height + side - 1, 2):
            top, bottom = max(row - side, 0) * down, min(row, height) * down
            for column in range(3, width + side - 1, 2):
                left, right = max(column - side, 0), min(column, width)
                lack = self.integral[bottom + right] - self.integral[bottom + left]
                lack -= self.integral[top + right] - self.integral[top + left]
                lack = max(lack, 0.0)
                total += lack * lack
        return total

    def badly_checked(self, rounds_down: bool) -> int:
        """Count a lattice's entries that do not have half of their cells checked, evenly spread."""
        faults = 0
        for way in range(2):
            along, aside = self.stride if way else 1, 1 if way else self.stride
            for start in range(self.first, self.last):
                if not self.white[start] or self.white[start - along]:
                    continue
                cell, length, checked, unchecked, is_bad = start, 0, 0, 0, False
                while self.white[cell]:
                    is_checked = self.white[cell - aside] | self.white[cell + aside]
                    length, checked = length + 1, checked + is_checked
                    unchecked = 0 if is_checked else unchecked + 1
                    is_bad |= unchecked > 2 or unchecked == length == 2
                    cell += along
                least = (length + 1 - rounds_down) // 2
                is_bad |= unchecked > 1 or not least <= checked <= (length + 1) // 2
                faults += is_bad
        return faults

    def explore(self) -> None:
        """Count the `strays` that the first white cell does not reach, and the cut vertices."""
        self.strays = self.necks = 0
        root = 0
        for cell in range(self.last, self.first - 1, -1):
            self.order[cell] = self.turn[cell] = 0
            if self.white[cell]:
                self.strays, root = self.strays + 1, cell
        depth, reached = 0 if root else -1, 0
        self.stack[0] = root
        while depth >= 0:
            cell = self.stack[depth]
            if not self.order[cell]:
                reached += 1
                self.order[cell] = self.low[cell] = reached
            if self.turn[cell] < 4:
                step = self.stride if self.turn[cell] & 1 else 1
                near = cell + step if self.turn[cell] & 2 else cell - step
                self.turn[cell] += 1
                if self.white[near] and self.order[near]:
                    self.low[cell] = min(self.low[cell], self.order[near])
                elif self.white[near]:
                    depth += 1
                    self.stack[depth] = near
                continue
            depth -= 1
            if depth > 0:
                parent = self.stack[depth]
                self.necks += self.low[cell] >= self.order[parent]
                self.low[parent] = min(self.low[parent], self.low[cell])
        self.strays -= reached
