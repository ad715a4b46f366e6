"""The second sweep: follow the first one's diagram, adding connectivity, edges and symmetry.

A key's bytes are: the node of the first diagram (four), flags (one), the region of each column's
last cell (0 for a block, numbered from the left), the colours that later cells must repeat, and
the blocks so far (two) if they are counted.
"""

import cython
from cython.cimports.crossword_cp.native.layout._diagram import Diagram, Rule
from cython.cimports.libc.stdint import int32_t, uint8_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

from crossword_cp.native.layout.sweep import Sweep

FLAGS = cython.declare(cython.int, 4)
REGIONS = cython.declare(cython.int, 5)
LEFT = cython.declare(cython.int, 1)
RIGHT = cython.declare(cython.int, 2)
BEGUN = cython.declare(cython.int, 4)
FINISHED = cython.declare(cython.int, 8)
NEW_REGION = cython.declare(cython.int, 65)


class Regions(Rule):
    def __init__(self, sweep: Sweep, runs: Diagram) -> None:
        self.runs, self.depth = runs, len(sweep.colours)
        self.width, self.is_folded, self.start = sweep.width, sweep.is_folded, sweep.start
        self.blank_edges, self.branches = sweep.blank_edges, 2
        self.recalls, self.remembers = sweep.recalls, sweep.remembers
        self.sizes, self.counts_blocks = sweep.sizes, sweep.blocks is not None
        self.fewest_blocks, self.most_blocks = sweep.blocks or (0, 0)
        self.blocks_at = REGIONS + self.width + (max(sweep.remembers) + 8) // 8
        self.key_words = (self.blocks_at + 2 * self.counts_blocks + 7) // 8

    def step(
        self, cell: cython.int, key: cython.pointer[uint64_t], white: cython.int
    ) -> cython.bint:
        at: cython.int
        node = cython.declare(int32_t)
        renamed = cython.declare(uint8_t[66])
        state: cython.pointer[uint8_t] = cython.cast(cython.pointer[uint8_t], key)
        region: cython.pointer[uint8_t] = state + REGIONS
        memcpy(cython.address(node), state, 4)
        node = self.runs.layers[cell].arcs[2 * node + white]
        if node < 0 or not self.follows_symmetry(cell, region + self.width, white):
            return False
        memcpy(state, cython.address(node), 4)
        if self.counts_blocks and not white:
            blocks: cython.int = self.measure(key) + self.sizes[cell]
            if blocks > self.most_blocks:
                return False
            state[self.blocks_at], state[self.blocks_at + 1] = blocks & 255, blocks >> 8

        column: cython.int = cell % self.width
        above: cython.int = region[column]
        left: cython.int = region[column - 1] if column else 0
        if white:
            if state[FLAGS] & FINISHED or not (state[FLAGS] & BEGUN or self.start in (-1, column)):
                return False
            if not state[FLAGS] & BEGUN and cell >= self.width and not self.blank_edges:
                return False
            state[FLAGS] |= BEGUN
            if not self.blank_edges and column in (0, self.width - 1):
                side: cython.int = RIGHT if column else LEFT
                state[FLAGS] |= LEFT | RIGHT if self.is_folded else side
        region[column] = (above or left or NEW_REGION) if white else 0

        memset(renamed, 0, 66)
        regions: cython.int = 0
        for at in range(self.width):
            old: cython.int = (
                above if white and above and left and region[at] == left else region[at]
            )
            if old and not renamed[old]:
                regions += 1
                renamed[old] = regions
            region[at] = renamed[old]
        if above and not renamed[above]:
            # A region is closed off, so it has to be the whole layout.
            state[FLAGS] |= FINISHED
            return regions == 0 and not self.is_folded and self.blank_edges
        return True

    def follows_symmetry(
        self, cell: cython.int, memory: cython.pointer[uint8_t], white: cython.int
    ) -> cython.bint:
        place: cython.int = self.recalls[cell]
        if place >= 0:
            if (memory[place >> 3] >> (place & 7) & 1) != white:
                return False
            memory[place >> 3] &= ~(1 << (place & 7))
        place = self.remembers[cell]
        if place >= 0:
            memory[place >> 3] |= white << (place & 7)
        return True

    def measure(self, key: cython.pointer[cython.const[uint64_t]]) -> cython.int:
        """Give the blocks so far, or 0 if they are not counted."""
        state: cython.pointer[cython.const[uint8_t]] = cython.cast(cython.pointer[uint8_t], key)
        return state[self.blocks_at] | state[self.blocks_at + 1] << 8 if self.counts_blocks else 0

    def accepts(self, key: cython.pointer[cython.const[uint64_t]]) -> cython.bint:
        at: cython.int
        state: cython.pointer[cython.const[uint8_t]] = cython.cast(cython.pointer[uint8_t], key)
        if self.measure(key) < self.fewest_blocks:
            return False
        if not self.blank_edges and state[FLAGS] & (LEFT | RIGHT) != LEFT | RIGHT:
            return False
        regions: cython.int = 0
        for at in range(self.width):
            regions = max(regions, state[REGIONS + at])
        if self.is_folded:
            return self.joins_its_image(state + REGIONS, regions)
        return regions == 1 or state[FLAGS] & FINISHED != 0

    def joins_its_image(
        self, region: cython.pointer[cython.const[uint8_t]], regions: cython.int
    ) -> cython.bint:
        """Whether the top half's regions and their images all meet along the seam."""
        at: cython.int
        parent = cython.declare(cython.int[132])
        for at in range(2 * regions + 1):
            parent[at] = at
        apart: cython.int = 2 * regions
        for at in range(self.width):
            top: cython.int = region[at]
            bottom: cython.int = region[self.width - 1 - at]
            if top and bottom:
                bottom += regions
                while parent[top] != top:
                    top = parent[top]
                while parent[bottom] != bottom:
                    bottom = parent[bottom]
                apart -= top != bottom
                parent[top] = bottom
        return apart == 1
