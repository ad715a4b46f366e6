"""One factor of belief propagation: all the ways to put words and blocks in a line of cells.

A way weighs the product of its words' weights, and of the message for the symbol at each place.
No two blocks touch.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.crossword_cp.native.growth._records import Records
from cython.cimports.crossword_cp.native.growth._trie import Trie
from cython.cimports.crossword_cp.native.growth.scans import (
    BLOCK,
    LONGEST,
    PLACES,
    Node,
    scan_backward,
    scan_forward,
)


class Line:
    scan: Any
    rests: list[float]
    """For each place, the weight of all that may follow a block just before it."""

    def __init__(self, trie: Trie, typed: Sequence[int]) -> None:
        """`typed` has the letter at each place, or -1 if it is open and needs a message."""
        if len(typed) >= LONGEST:
            raise ValueError(f"a line of {len(typed)} places is too long")
        self.trie, self.nodes, self.symbols = trie, trie.nodes, trie.symbols
        self.typed, self.length = array("i", typed), len(typed)
        self.messages, self.answers = Records(4 * PLACES), Records(4 * PLACES)
        self.memos, self.pairs = Records(4), Records(4 * PLACES)
        self.scan.nodes, self.scan.node_count = trie.nodes, trie.size
        self.scan.symbols = self.symbols
        self.scan.messages = cython.cast(cython.p_float, self.messages.zeros(self.symbols))
        for place, letter in enumerate(typed):
            if letter >= 0:
                self.scan.messages[letter * PLACES + place] = 1

    def tell(self, place: cython.int, message: Sequence[float]) -> None:
        symbol: cython.int
        for symbol, weight in enumerate(message):
            self.scan.messages[symbol * PLACES + place] = weight

    def answer(self, place: cython.int) -> list[float]:
        """Give the chance of each symbol at a place, divided by the message that it was told."""
        answers: cython.p_float = cython.cast(cython.p_float, self.answers.at(0))
        return [answers[symbol * PLACES + place] for symbol in range(self.symbols)]

    def weigh(self, uses: cython.float[::1], for_beam: bool, with_pairs: bool) -> bool:
        """Work out the answers. False means that there is no way to fill the line.

        The chances of the first words are added to `uses`, which has one spare number.
        """
        self.find_fits()
        self.trie.prefixes.reserve(self.trie.size * self.scan.lanes)
        self.scan.visited = cython.cast(cython.p_int, self.trie.visited.at(0))
        self.scan.prefixes = cython.cast(cython.p_float, self.trie.prefixes.at(0))
        self.scan.counted_words = len(uses) - 1
        scan_forward(cython.address(self.scan))
        answers: cython.p_float = cython.cast(cython.p_float, self.answers.zeros(self.symbols))
        self.join_spans(answers)
        if not 1e-30 < self.rests[0] < 1e37:
            return False
        memos: cython.p_void = cython.NULL
        pairs: cython.p_void = cython.NULL
        if for_beam:
            memos = self.memos.zeros(self.trie.memos * self.scan.lanes)
        if with_pairs:
            pairs = self.pairs.zeros(self.symbols * self.symbols)
        scan_backward(
            cython.address(self.scan),
            answers,
            cython.address(uses[0]),
            cython.cast(cython.p_float, memos),
            cython.cast(cython.p_float, pairs),
        )
        return True

    def find_fits(self) -> cython.void:
        """Find where words may start and end, and how many lanes that takes."""
        start: cython.int
        self.scan.lanes = 8
        ends: cython.uint = cython.cast(cython.uint, 1) << self.length
        for start in range(self.length):
            ends |= cython.cast(cython.uint, self.message(BLOCK, start) > 0) << start
        for start in range(self.length):
            self.scan.fits[start] = 0
            if start == 0 or self.message(BLOCK, start - 1) > 0:
                self.scan.fits[start] = ends >> start & self.nodes[0].lengths
            while self.scan.fits[start] and start >= self.scan.lanes:
                self.scan.lanes *= 2

    def join_spans(self, answers: cython.p_float) -> cython.void:
        """Join words into whole lines, from the end and then from the start."""
        start: cython.int
        end: cython.int
        total: cython.float
        spans: cython.p_float = self.scan.spans
        self.rests[self.length] = self.scan.after[self.length] = 1
        for start in range(self.length - 1, -1, -1):
            self.scan.after[start] = self.message(BLOCK, start) * self.rests[start + 1]
            total = self.ending(0, start)
            for end in range(start + 1, self.length + 1):
                total += spans[(end - start) * LONGEST + start] * self.scan.after[end]
            self.rests[start] = total
        self.scan.before[0] = 1 / self.rests[0]
        for end in range(self.length):
            total = 0 if end else self.scan.before[0]
            for start in range(end):
                total += self.scan.before[start] * spans[(end - start) * LONGEST + start]
            answers[BLOCK * PLACES + end] = total * self.rests[end + 1]
            self.scan.before[end + 1] = total * self.message(BLOCK, end)

    def message(self, symbol: cython.int, place: cython.int) -> cython.float:
        return self.scan.messages[symbol * PLACES + place]

    def ending(self, at: cython.int, place: cython.int) -> cython.float:
        """Weigh the rest of the line, if the word so far is whole and ends before this place."""
        # Only the first place may have a block with no word before it.
        return (self.nodes[at].weight if at else place == 0) * self.scan.after[place]

    def continuing(self, child: cython.int, place: cython.int) -> cython.float:
        """Weigh the rest of the line, if this node's letter stands at this place."""
        node: cython.pointer[Node] = self.nodes + child
        if not node.lengths & self.scan.fits[place + 1 - node.depth]:
            return 0
        message: cython.float = self.message(node.symbol, place)
        return message * self.rest(child, place + 1) if message > 0 else 0

    def rest(self, at: cython.int, place: cython.int) -> cython.float:
        """Weigh all the ways to go on from this place, after the prefix of this node."""
        node: cython.pointer[Node] = self.nodes + at
        if not at:
            return self.rests[place]
        if node.memo >= 0:
            memo: cython.int = node.memo * self.scan.lanes + place - node.depth
            return cython.cast(cython.p_float, self.memos.data)[memo]
        total: cython.float = node.weight * self.scan.after[place]
        child: cython.int = at + 1
        while child < node.end:
            total += self.continuing(child, place)
            child = self.nodes[child].end
        return total

    def affinities(self, place: cython.int, ratios: cython.p_float) -> cython.void:
        """Write how many times likelier than by chance each two symbols are, ending at a place."""
        pairs: cython.p_float = cython.cast(cython.p_float, self.pairs.data) + place
        firsts = cython.declare(cython.float[64])
        seconds = cython.declare(cython.float[64])
        one: cython.int
        other: cython.int
        for one in range(self.symbols):
            firsts[one] = seconds[one] = 0
        for one in range(self.symbols):
            for other in range(self.symbols):
                firsts[one] += pairs[(one * self.symbols + other) * PLACES]
                seconds[other] += pairs[(one * self.symbols + other) * PLACES]
        for one in range(self.symbols):
            for other in range(self.symbols):
                chance: cython.float = firsts[one] * seconds[other]
                together: cython.float = pairs[(one * self.symbols + other) * PLACES]
                ratios[one * self.symbols + other] = together / chance if chance > 1e-20 else 1
