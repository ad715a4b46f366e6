# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""A pattern of blocks, with running totals over the slots of its lines.

Cells are numbered row by row inside a border of blocks. Lines are the rows and then the columns.
Each slot has a vector of figures, which is looked up when the slot is first met.
"""

from array import array
from collections.abc import Mapping, Sequence

# Figures: entries, threes, long entries, faults, objections, cost, log mass, and that per cell.
FAULTS, LOG_MASS_PER_CELL, FIGURES = 3, 7, 8
REMEMBERED = 251
"""The sums of this many states of each line are kept. It is a prime."""


class Lines:
    def __init__(
        self,
        height: int,
        width: int,
        white: bytearray,
        texts: list[str],
        usual: tuple[Mapping[str, Sequence[float]], Mapping[str, Sequence[float]]],
        special: dict[tuple[int, int, int], Sequence[float]],
    ) -> None:
        """A slot's figures are the `special` ones of its line, start and length, or else the
        `usual` ones of its text, Across or Down. An empty text stands for a blank line.
        """
        self.height, self.width, self.stride, self.size = height, width, width + 2, len(white)
        self.white, self.texts, self.usual, self.special = white, texts, usual, special
        self.span, lines = max(height, width) + 1, height + width
        self.places = array("i", [-1]) * (lines * self.span * self.span)
        self.figures, self.used = array("d", [0.0]) * (FIGURES * 1024), 0
        self.masks, self.shared = array("Q", [0]) * lines, array("Q", [0]) * lines
        """Each line's white cells as bits; and as they were when `log_mass` was last written."""
        self.states = array("Q", [0]) * (lines * REMEMBERED)
        self.sums = array("d", [-1.0]) * (FIGURES * lines * REMEMBERED)
        self.current = array("d", [0.0]) * (FIGURES * lines)
        self.totals = array("d", [0.0]) * FIGURES
        self.log_mass = array("d", [0.0]) * (2 * self.size)
        """For each cell, its share of its Across slot's log mass; then of its Down slot's."""
        for cell in range(self.size):
            if self.white[cell]:
                self.white[cell] = 0
                self.flip(cell)
        for line in range(lines):
            self.scan(line)

    def flip(self, cell: int) -> None:
        """Turn a cell from white to block or back. The caller must scan its two lines."""
        row, column, bit = cell // self.stride - 1, cell % self.stride - 1, 1
        self.white[cell] ^= 1
        self.masks[row] ^= bit << column
        self.masks[self.height + column] ^= bit << row

    def scan(self, line: int) -> None:
        """Bring one line's part of the totals up to date."""
        mask = self.masks[line]
        state = line * REMEMBERED + mask % REMEMBERED
        sums = FIGURES * state
        if self.states[state] != mask or self.sums[sums] < 0:
            self.states[state] = mask
            self.add_up(line, sums)
        for figure in range(LOG_MASS_PER_CELL):
            self.totals[figure] += self.sums[sums + figure] - self.current[FIGURES * line + figure]
            self.current[FIGURES * line + figure] = self.sums[sums + figure]

    def add_up(self, line: int, sums: int) -> None:
        for figure in range(FIGURES):
            self.sums[sums + figure] = 0
        rest, at, length = self.masks[line], 0, 0
        while True:
            if rest & 1:
                length += 1
            elif length or not self.masks[line]:
                place = self.place_of(line, at - length, length)
                for figure in range(LOG_MASS_PER_CELL):
                    self.sums[sums + figure] += self.figures[place + figure]
                length = 0
            if not rest:
                return
            rest, at = rest >> 1, at + 1

    def share_out(self) -> None:
        """Bring `log_mass` up to date."""
        for line in range(self.height + self.width):
            rest, at, length = self.masks[line], 0, 0
            if rest == self.shared[line]:
                continue
            self.shared[line] = rest
            first, step = (line + 1) * self.stride + 1, 1
            if line >= self.height:
                first, step = self.size + self.stride + 1 + line - self.height, self.stride
            while rest or length:
                if rest & 1:
                    length += 1
                elif length:
                    place = self.place_of(line, at - length, length)
                    for back in range(at - length, at):
                        self.log_mass[first + back * step] = self.figures[place + LOG_MASS_PER_CELL]
                    length = 0
                rest, at = rest >> 1, at + 1

    def has_faults(self) -> bool:
        return self.totals[FAULTS] > 0

    def place_of(self, line: int, start: int, length: int) -> int:
        key = (line * self.span + start) * self.span + length
        if self.places[key] < 0:
            if self.used == len(self.figures):
                self.figures = array("d", bytes(self.figures) * 2)
            text, usual = self.texts[line][start : start + length], self.usual[line >= self.height]
            for figure, value in enumerate(self.special.get((line, start, length)) or usual[text]):
                self.figures[self.used + figure] = value
            self.places[key] = self.used
            self.used += FIGURES
        return self.places[key]
