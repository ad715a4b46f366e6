"""The first sweep of a British grid: an automaton reads each line. Branch 1 is a white cell.

A cell is read once it is known whether an entry crosses it: by its column when the next cell is
swept, and by its row when the cell below is. A key has 16 bits for the state of each column, for
that of the row above, and for the colours of the last two cells of this row.
"""

import cython
from cython.cimports.crossword_cp.native.layout._diagram import Rule
from cython.cimports.libc.stdint import uint16_t, uint64_t
from cython.cimports.libc.string import memcpy

from crossword_cp.native.layout.sweep import Automaton, Sweep

HALF_TURN = cython.declare(cython.int, 2)


class Lattice(Rule):
    def __init__(self, sweep: Sweep, automaton: Automaton) -> None:
        self.width, self.height, self.depth = sweep.width, sweep.height, len(sweep.colours)
        self.fold, self.colours, self.copies = sweep.fold, sweep.colours, sweep.copies
        self.moves, self.arrivals = automaton.moves, automaton.arrivals
        self.lengths, self.needs = automaton.lengths, automaton.needs
        self.key_words = (self.width + 2 + 3) // 4

    def read(
        self, state: cython.int, white: cython.bint, crossed: cython.bint, cells_left: cython.int
    ) -> cython.int:
        """Give the state after one more cell, or -1 if the line cannot then be finished."""
        state = self.moves[3 * state + (1 + crossed if white else 0)]
        return state if state >= 0 and self.needs[state] <= cells_left else -1

    def step(
        self, cell: cython.int, key: cython.pointer[uint64_t], white: cython.int
    ) -> cython.bint:
        down = cython.declare(uint16_t[68])
        memcpy(down, key, 8 * self.key_words)
        column: cython.int = cell % self.width
        rows_left: cython.int = self.height - 1 - cell // self.width
        columns_left: cython.int = self.width - 1 - column
        recent: cython.int = down[self.width + 1]
        copied: cython.int = self.copies[cell]
        if not self.colours[cell] >> white & 1:
            return False
        if copied >= 0:
            original: cython.int = recent if copied == column - 1 else down[copied]
            if (original > 0) != white:
                return False
        above: cython.int = self.lengths[down[column]]
        state: cython.int = self.read(down[self.width], above > 0, above > 1 or white, columns_left)
        if state < 0:
            return False
        down[self.width] = state if columns_left else 0
        down[self.width + 1] = (recent << 1 | white) & (3 if white else 0) if columns_left else 0
        if column:
            state = self.read(down[column - 1], recent & 1, recent > 1 or white, rows_left)
            if state < 0:
                return False
            down[column - 1] = state
        if not columns_left:
            state = self.read(down[column], white, recent & 1, rows_left)
            if state < 0:
                return False
            down[column] = state
        memcpy(key, down, 8 * self.key_words)
        return True

    def accepts(self, key: cython.pointer[cython.const[uint64_t]]) -> cython.bint:
        """Read the last row, and in a folded sweep each column's image."""
        column: cython.int
        down = cython.declare(uint16_t[68])
        memcpy(down, key, 8 * self.key_words)
        shared: cython.int = self.height % 2
        across: cython.int = 0
        for column in range(self.width):
            image: cython.int = 0
            if self.fold:
                image = down[self.width - 1 - column if self.fold == HALF_TURN else column]
            length: cython.int = self.lengths[down[column]]
            crossed: cython.bint = length > 1 or self.lengths[image] > shared
            across = self.read(across, length > 0, crossed, self.width - 1 - column)
            if across < 0 or not self.meets(down[column], image, shared):
                return False
        return True

    def meets(
        self, state: cython.int, image: cython.int, shares_a_cell: cython.bint
    ) -> cython.bint:
        """Whether a run is valid if it goes on with the run of another state, backwards."""
        if image and shares_a_cell:
            image = self.arrivals[image] // 3
        while image and state >= 0:
            state = self.moves[3 * state + self.arrivals[image] % 3]
            image = self.arrivals[image] // 3
        return state >= 0 and self.needs[state] == 0
