"""The sweep of a grid without clue numbers, which takes one cell from each orbit of its symmetry.

A key starts with 16-bit fields: the entries and the blocks so far, and the state of each automaton
that is under way. Then come a byte of flags, and a label for each cell that has a neighbour still
to come. A label is 0 for a block, and else twice the number of the cell's region, plus 1 if the
cell is joined to the region's first cell only after an odd number of turns.
"""

import cython
from cython.cimports.crossword_cp.native.layout._diagram import Rule
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint64_t
from cython.cimports.libc.string import memset

from crossword_cp.native.layout.sweep import OrbitSweep

ENTRIES = cython.declare(cython.int, 0)
BLOCKS = cython.declare(cython.int, 1)
AUTOMATA = cython.declare(cython.int, 2)
WOUND = cython.declare(cython.int, 1)
FINISHED = cython.declare(cython.int, 2)
NEW_REGION = cython.declare(cython.int, 79)


class Orbits(Rule):
    def __init__(self, sweep: OrbitSweep) -> None:
        self.depth, self.branches = len(sweep.sizes), sweep.branches
        self.reads, self.first_reads = sweep.reads, sweep.first_reads
        self.moves, self.sizes = sweep.moves, sweep.sizes
        self.fewest_entries, self.most_entries = sweep.entries
        self.fewest_blocks, self.most_blocks = sweep.blocks
        self.measured = {None: -1, "entries": ENTRIES, "blocks": BLOCKS}[sweep.by]
        self.slots, self.own_slots, self.leaves = sweep.slots, sweep.own_slots, sweep.leaves
        self.neighbours, self.first_neighbours = sweep.neighbours, sweep.first_neighbours
        self.must_wind = sweep.must_wind
        self.flags_at = 2 * (AUTOMATA + sweep.fields)
        self.key_words = (self.flags_at + 1 + self.slots + 7) // 8

    def step(
        self, layer: cython.int, key: cython.pointer[uint64_t], branch: cython.int
    ) -> cython.bint:
        fields: cython.pointer[uint16_t] = cython.cast(cython.pointer[uint16_t], key)
        at: cython.int = self.first_reads[layer]
        while at < self.first_reads[layer + 1]:
            field: cython.int = AUTOMATA + self.reads[at]
            state: cython.int = fields[field]
            move: cython.int = self.moves[self.reads[at + 1] + state * self.branches + branch]
            if move < 0:
                return False
            fields[field] = move & 0xFFFF
            fields[ENTRIES] += move >> 16
            at += 2
        if not branch:
            fields[BLOCKS] += self.sizes[layer]
        if fields[ENTRIES] > self.most_entries or fields[BLOCKS] > self.most_blocks:
            return False
        flags: cython.pointer[uint8_t] = cython.cast(cython.pointer[uint8_t], key) + self.flags_at
        return self.connect(layer, flags, branch != 0)

    def connect(
        self, layer: cython.int, flags: cython.pointer[uint8_t], white: cython.bint
    ) -> cython.bint:
        """Merge the regions beside a white cell, and number the regions afresh from the left."""
        at: cython.int
        region: cython.int
        turn: cython.int
        # For each region beside the cell: 1, or 2 if they are joined after an odd turn.
        joined = cython.declare(uint8_t[80])
        renamed = cython.declare(uint8_t[80])
        departed = cython.declare(uint8_t[80])
        memset(joined, 0, 80)
        memset(renamed, 0, 80)
        labels: cython.pointer[uint8_t] = flags + 1
        if white:
            if flags[0] & FINISHED:
                return False
            labels[self.own_slots[layer]] = 2 * NEW_REGION
            joined[NEW_REGION] = 1
            for at in range(self.first_neighbours[layer], self.first_neighbours[layer + 1]):
                label: cython.int = labels[self.neighbours[at] >> 1]
                if label:
                    turn = 1 + ((label ^ self.neighbours[at]) & 1)
                    if joined[label >> 1] and joined[label >> 1] != turn:
                        flags[0] |= WOUND
                    joined[label >> 1] = turn

        kept_bits: cython.int = 254 if flags[0] & WOUND else 255
        regions: cython.int = 0
        departures: cython.int = 0
        for at in range(self.slots):
            if not labels[at]:
                continue
            region, turn = labels[at] >> 1, labels[at] & 1
            if joined[region]:
                turn ^= joined[region] - 1
                region = NEW_REGION
            if self.leaves[layer * self.slots + at]:
                departed[departures] = region
                departures += 1
                labels[at] = 0
                continue
            if not renamed[region]:
                regions += 1
                renamed[region] = 2 * regions + turn
            labels[at] = (renamed[region] ^ turn) & kept_bits

        for at in range(departures):
            if not renamed[departed[at]]:
                # A region is closed off, so it has to be the whole layout.
                if regions or departed[at] != departed[0]:
                    return False
                flags[0] |= FINISHED
        return not (flags[0] & FINISHED and self.must_wind and not flags[0] & WOUND)

    def accepts(self, key: cython.pointer[cython.const[uint64_t]]) -> cython.bint:
        fields: cython.pointer[uint16_t] = cython.cast(cython.pointer[uint16_t], key)
        if fields[ENTRIES] < self.fewest_entries or fields[BLOCKS] < self.fewest_blocks:
            return False
        return cython.cast(cython.pointer[uint8_t], key)[self.flags_at] & FINISHED != 0

    def measure(self, key: cython.pointer[cython.const[uint64_t]]) -> cython.int:
        if self.measured < 0:
            return 0
        return cython.cast(cython.pointer[uint16_t], key)[self.measured]
