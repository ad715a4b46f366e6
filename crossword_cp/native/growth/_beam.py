"""A beam of partial grids, which all grow by the same cell at each step.

A partial grid has a *strand* for each column and one for the present row: the prefix in which that
line stands. Its `estimate` is the log of the total weight of the grids that complete it, as the
Bethe approximation gives it. Two things that this misses are added as a strand's `adjustment`:
how well two neighbouring columns will agree, and that a word cannot be used twice.

Partial grids that share an ancestor also share its errors, so a crowd of them ranks lower.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.crossword_cp.native.growth._beam import (
    BINS,
    FILTER_BLOCKS,
    GENERATIONS,
    Candidate,
    Partial,
    Strand,
)
from cython.cimports.crossword_cp.native.growth._line import Line
from cython.cimports.crossword_cp.native.growth._patterns import Patterns
from cython.cimports.crossword_cp.native.growth._prefixes import Option, Prefix, Prefixes
from cython.cimports.crossword_cp.native.growth._records import Records
from cython.cimports.crossword_cp.native.growth.scans import BLOCK, bit, dot, lowest_bit, scrambled
from cython.cimports.libc.math import logf
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcpy, memset


class Beam:
    steps: int

    def __init__(
        self,
        patterns: Patterns,
        values: Sequence[float],
        keys: Sequence[int],
        cells: int,
        capacity: int,
        salt: int,
        settings: Any,
    ) -> None:
        """Each word has a value, and a key that no two entries may share. -1 may be shared."""
        self.patterns, self.values, self.keys = patterns, values, keys
        self.capacity, self.salt, self.strands = capacity, salt, patterns.width + 1
        self.margin, self.least_affinity = settings.margin, settings.least_affinity
        self.crowd_penalty = settings.crowd_penalty
        self.steps_per_generation = settings.steps_per_generation
        size = cython.sizeof(Partial) + self.strands * cython.sizeof(Strand) + (cells + 7) // 8 * 8
        self.partials, self.children = Records(size), Records(size)
        self.partials.reserve(capacity + 1)
        self.children.reserve(capacity + 1)
        first: cython.pointer[Partial] = cython.cast(
            cython.pointer[Partial], self.partials.zeros(1)
        )
        for index in range(self.strands):
            self.strand(first, index).likely_word = -1
        self.candidates = Records(cython.sizeof(Candidate))
        self.candidates.reserve(2 * capacity)
        self.crowding, self.members, self.table = Records(4), Records(4), Records(4)
        self.crowding.zeros(GENERATIONS * capacity)
        self.affinities, self.expected = Records(4), Records(4)

    def __len__(self) -> int:
        return self.partials.count

    def step(
        self,
        across: Prefixes,
        down: Prefixes,
        column: int,
        priors: Sequence[float],
        left: Any,
        below: Sequence[tuple[Line, int]],
    ) -> bool:
        """Put each likely symbol in a cell. If none fits, say so and leave the beam as it was.

        `priors` are logs. `below` gives the places in their rows of this column's next cells, as
        far as the previous column is open too. If there are any, `left` has its `Prefixes`.
        """
        self.across, self.down, self.left, self.column = across, down, left, column
        self.priors, self.depth = priors, len(below)
        if self.depth:
            square: cython.int = down.line.symbols * down.line.symbols
            ratios = cython.cast(cython.p_float, self.affinities.zeros(self.depth * square))
            row: Line
            for row, place in below:
                row.affinities(place, ratios)
                ratios += square
            self.expectations = Records(4 * self.depth * down.line.symbols)
            self.expected.zeros(self.left.present.count)
        self.weigh_crowds()
        self.candidates.count, self.threshold = 0, -1e30
        index: cython.int
        for index in range(self.partials.count):
            self.expand(index)
        self.cut()
        self.children.count = 0
        self.table.zeros(2 << int(self.candidates.count).bit_length())
        for index in range(self.candidates.count):
            self.admit(cython.cast(cython.pointer[Candidate], self.candidates.data) + index)
        if not self.children.count:
            return False
        self.partials, self.children = self.children, self.partials
        self.steps += 1
        across.advance()
        down.advance()
        return True

    def best_by_pattern(self) -> list[bytes]:
        """Give the symbols of each pattern's best partial grid, the best first."""
        best: dict[int, tuple[float, int]] = {}
        index: cython.int
        for index in range(self.partials.count):
            partial: cython.pointer[Partial] = self.partial(index)
            if partial.pattern not in best or partial.worth > best[partial.pattern][0]:
                best[partial.pattern] = partial.worth, index
        ranked = sorted(best.values(), reverse=True)
        return [self.symbols(self.partial(index))[: self.steps] for _, index in ranked]

    def partial(self, index: cython.int) -> cython.pointer[Partial]:
        return cython.cast(cython.pointer[Partial], self.partials.data + index * self.partials.size)

    def strand(self, partial: cython.pointer[Partial], index: cython.int) -> cython.pointer[Strand]:
        """The strands follow a `Partial` in its record: the row's, and then each column's."""
        return cython.cast(cython.pointer[Strand], partial + 1) + index

    def symbols(self, partial: cython.pointer[Partial]) -> cython.p_uchar:
        return cython.cast(cython.p_uchar, self.strand(partial, self.strands))

    def weigh_crowds(self) -> cython.int:
        """Bring each ancestor's penalty halfway to the log of its number of descendants."""
        crowding: cython.p_float = cython.cast(cython.p_float, self.crowding.data)
        members = cython.cast(cython.p_int, self.members.zeros(GENERATIONS * self.capacity))
        is_new: cython.bint = self.steps % self.steps_per_generation == 0
        newest: cython.int = self.steps // self.steps_per_generation % GENERATIONS
        index: cython.int
        generation: cython.int
        for index in range(self.partials.count):
            ancestors: cython.p_int = self.partial(index).ancestors
            if is_new:
                ancestors[newest], crowding[newest * self.capacity + index] = index, 0
            for generation in range(GENERATIONS):
                members[generation * self.capacity + ancestors[generation]] += 1
        for index in range(GENERATIONS * self.capacity):
            if members[index]:
                crowding[index] = (crowding[index] + self.crowd_penalty * logf(members[index])) / 2
        return 0

    def expand(self, index: cython.int) -> cython.int:
        """Make a candidate of each symbol that may follow one partial grid, and is good enough."""
        partial: cython.pointer[Partial] = self.partial(index)
        row: cython.pointer[Strand] = self.strand(partial, 0)
        column: cython.pointer[Strand] = self.strand(partial, self.column + 1)
        across: cython.pointer[Prefix] = self.across.at(row.prefix)
        down: cython.pointer[Prefix] = self.down.at(column.prefix)
        crowding: cython.float = 0
        generation: cython.int
        for generation in range(GENERATIONS):
            at: cython.int = generation * self.capacity + partial.ancestors[generation]
            crowding += cython.cast(cython.p_float, self.crowding.data)[at]
        candidate = cython.declare(Candidate)
        candidate.parent = index
        symbols: uint64_t = across.symbols & down.symbols
        while symbols:
            candidate.symbol = lowest_bit(symbols)
            symbols &= symbols - 1
            option: cython.pointer[Option] = self.down.option(down, candidate.symbol)
            candidate.estimate = (
                partial.estimate
                - row.adjustment
                - column.adjustment
                + self.across.option(across, candidate.symbol).log_chance
                + option.log_chance
                + self.priors[candidate.symbol]
            )
            # Pace only lowers a priority, and a pairing seldom raises it by more than the margin.
            room: cython.float = self.margin if self.depth else 0
            if candidate.estimate - crowding + room <= self.threshold:
                continue
            candidate.pattern = self.patterns.after(partial.pattern, candidate.symbol == BLOCK)
            if candidate.pattern < 0:
                continue
            candidate.adjustment = 0
            if self.depth:
                candidate.adjustment = self.pairing(partial, self.down.after(option, down.node))
            candidate.estimate += candidate.adjustment
            pace: cython.float = self.patterns.pace(candidate.pattern)
            candidate.priority = candidate.estimate - crowding + pace
            if candidate.priority > self.threshold:
                cython.cast(cython.pointer[Candidate], self.candidates.add())[0] = candidate
                if self.candidates.count == 2 * self.capacity:
                    self.cut()
        return 0

    def pairing(
        self, partial: cython.pointer[Partial], below: cython.pointer[Prefix]
    ) -> cython.float:
        """Give the log of how much better than by chance a column will suit the one to its left."""
        size: cython.int = self.down.line.symbols
        index: cython.int = self.strand(partial, self.column).prefix
        known: cython.p_int = cython.cast(cython.p_int, self.expected.data) + index
        at: cython.int
        other: cython.int
        if not known[0]:
            chances: cython.p_float = self.left.outlook(self.left.at(index), True)
            ratios: cython.p_float = cython.cast(cython.p_float, self.affinities.data)
            new: cython.p_float = cython.cast(cython.p_float, self.expectations.add())
            memset(new, 0, self.expectations.size)
            for at in range(self.depth * size):
                if chances[at] > 0:
                    for other in range(size):
                        new[at // size * size + other] += chances[at] * ratios[at * size + other]
            known[0] = self.expectations.count
        expectation = cython.cast(cython.p_float, self.expectations.at(known[0] - 1))
        outlook: cython.p_float = self.down.outlook(below, False)
        product: cython.float = 1
        for at in range(self.depth):
            product *= dot(expectation + at * size, outlook + at * size, size) + self.least_affinity
        return logf(product)

    def cut(self) -> cython.void:
        """Keep about `capacity` of the best candidates, in their order, and raise the threshold."""
        count: cython.int = self.candidates.count
        if count <= self.capacity:
            return
        candidates = cython.cast(cython.pointer[Candidate], self.candidates.data)
        index: cython.int
        best: cython.float = candidates[0].priority
        worst: cython.float = best
        for index in range(count):
            best = max(best, candidates[index].priority)
            worst = min(worst, candidates[index].priority)
        scale: cython.float = (BINS - 1) / (best - worst + 1e-3)
        sizes = cython.declare(cython.int[BINS])
        memset(sizes, 0, cython.sizeof(sizes))
        for index in range(count):
            sizes[cython.cast(cython.int, (best - candidates[index].priority) * scale)] += 1
        last: cython.int = 0
        room: cython.int = self.capacity
        while sizes[last] < room:
            room -= sizes[last]
            last += 1
        self.threshold, self.candidates.count = best - (last + 1) / scale, 0
        for index in range(count):
            rank = cython.cast(cython.int, (best - candidates[index].priority) * scale)
            if rank < last or (rank == last and room > 0):
                room -= rank == last
                candidates[self.candidates.count] = candidates[index]
                self.candidates.count += 1

    def admit(self, candidate: cython.pointer[Candidate]) -> cython.int:
        """Add a candidate's grid, unless it repeats a word or a better one has the same future."""
        size: cython.size_t = self.children.size
        start: cython.p_char = self.children.data
        child = cython.cast(cython.pointer[Partial], start + self.children.count * size)
        memcpy(child, self.partial(candidate.parent), size)
        child.estimate, child.pattern = candidate.estimate, candidate.pattern
        self.symbols(child)[self.steps] = candidate.symbol
        if not self.extend(child, 0, self.across, candidate.symbol):
            return 0
        if not self.extend(child, self.column + 1, self.down, candidate.symbol):
            return 0
        self.strand(child, self.column + 1).adjustment = candidate.adjustment
        self.watch_repeats(child, 0)
        self.watch_repeats(child, self.column + 1)

        table: cython.p_int = cython.cast(cython.p_int, self.table.data)
        at: cython.int = scrambled(child.frontier + child.pattern) & (self.table.count - 1)
        while table[at]:
            twin = cython.cast(cython.pointer[Partial], start + (table[at] - 1) * size)
            if twin.frontier == child.frontier and twin.pattern == child.pattern:
                if child.worth > twin.worth:
                    memcpy(twin, child, size)
                return 0
            at = (at + 1) & (self.table.count - 1)
        self.children.count += 1
        table[at] = self.children.count
        return 0

    def extend(
        self,
        child: cython.pointer[Partial],
        index: cython.int,
        prefixes: Prefixes,
        symbol: cython.int,
    ) -> cython.int:
        """Add a symbol to one strand. 0 means that it finishes a word that has been used."""
        strand: cython.pointer[Strand] = self.strand(child, index)
        prefix: cython.pointer[Prefix] = prefixes.at(strand.prefix)
        option: cython.pointer[Option] = prefixes.option(prefix, symbol)
        longer: cython.pointer[Prefix] = prefixes.after(option, prefix.node)
        at: cython.int
        for at in range(2):
            if option.words[at] >= 0:
                if self.has_used(child, option.words[at], True):
                    return 0
                child.worth += self.values[option.words[at]]
        place: uint64_t = cython.cast(uint64_t, index + 1) << 32
        child.frontier ^= scrambled(scrambled(place + strand.prefix))
        child.frontier ^= scrambled(scrambled(place + option.successor))
        strand.prefix, strand.adjustment = option.successor, 0
        strand.likely_word = longer.likely_word if longer else -1
        strand.certainty = longer.certainty if longer else 0
        return 1

    def watch_repeats(self, child: cython.pointer[Partial], index: cython.int) -> cython.void:
        """Take away the hope that a strand has of a word that is used, or likely elsewhere."""
        strands: cython.pointer[Strand] = self.strand(child, 0)
        word: cython.int = strands[index].likely_word
        if word < 0 or self.keys[word] < 0:
            return
        taken: cython.float = self.has_used(child, word, False)
        other: cython.int
        for other in range(self.strands):
            if strands[other].likely_word == word and other != index:
                taken = max(taken, strands[other].certainty)
        if taken:
            loss: cython.float = logf(max(1 - taken * strands[index].certainty, 1e-4))
            strands[index].adjustment += loss
            child.estimate += loss

    def has_used(
        self, partial: cython.pointer[Partial], word: cython.int, adds: cython.bint
    ) -> cython.bint:
        """Ask a Bloom filter. A false alarm only loses a grid, and another salt has others."""
        if self.keys[word] < 0:
            return False
        bits: uint64_t = scrambled(scrambled(self.salt + self.keys[word]))
        is_there: cython.bint = True
        for _ in range(4):
            block: cython.int = (bits >> 6) % FILTER_BLOCKS
            is_there &= partial.used[block] >> (bits & 63) & 1
            if adds:
                partial.used[block] |= bit(bits & 63)
            bits >>= 16
        return is_there
