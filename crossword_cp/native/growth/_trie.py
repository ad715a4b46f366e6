"""A trie of weighted words."""

from __future__ import annotations

from array import array
from collections.abc import Sequence

import cython
from cython.cimports.crossword_cp.native.growth._records import Records
from cython.cimports.crossword_cp.native.growth.scans import BLOCK, LONGEST, Node

# What may follow a node is remembered if it has more descendants than this, and else worked out.
MOST_DESCENDANTS_WALKED = cython.declare(cython.int, 24)


class Trie:
    memos: int

    def __init__(self, words: Sequence[bytes], weights: Sequence[float], symbols: int) -> None:
        """A word is known by its index. Its letters are under `symbols`, a multiple of 8."""
        self.symbols, self.storage = symbols, Records(cython.sizeof(Node))
        self.node_of = array("i", [0]) * len(words)
        self.nodes = cython.cast(cython.pointer[Node], self.storage.zeros(1))
        self.nodes[0].word = -1
        path = cython.declare(cython.int[32])
        path[0] = 0
        depth: cython.int = 0
        index: cython.int
        for index in sorted(range(len(words)), key=words.__getitem__):
            word: bytes = words[index]
            letters: cython.p_uchar = word
            length: cython.int = len(word)
            if not 0 < length < LONGEST:
                raise ValueError(f"a word cannot have {length} letters")
            shared: cython.int = 0
            while shared < depth and self.nodes[path[shared + 1]].symbol == letters[shared]:
                shared += 1
            for deeper in range(depth, shared, -1):
                self.close(path[deeper])
            for depth in range(shared + 1, length + 1):
                path[depth] = self.storage.count
                node: cython.pointer[Node] = cython.cast(cython.pointer[Node], self.storage.add())
                node.word, node.weight, node.lengths = -1, 0, 0
                node.symbol, node.depth = letters[depth - 1], depth
                node.previous = letters[depth - 2] if depth > 1 else BLOCK
            self.nodes = cython.cast(cython.pointer[Node], self.storage.at(0))
            for shared in range(length + 1):
                self.nodes[path[shared]].lengths |= cython.cast(cython.uint, 1) << length
            self.nodes[path[length]].word, self.node_of[index] = index, path[length]
            self.nodes[path[length]].weight = weights[index]
        for deeper in range(depth, -1, -1):
            self.close(path[deeper])
        self.size = self.storage.count
        # The scans of all lines share these.
        self.visited, self.prefixes = Records(4), Records(4)
        self.visited.reserve(self.size)

    def close(self, at: cython.int) -> cython.int:
        """Note that all of a node's descendants have been added."""
        self.nodes[at].end, self.nodes[at].memo = self.storage.count, -1
        if self.storage.count - at > MOST_DESCENDANTS_WALKED:
            self.nodes[at].memo = self.memos
            self.memos += 1
        return 0

    def child(self, at: cython.int, symbol: cython.int) -> cython.int:
        """Give a child that is known to exist."""
        at += 1
        while self.nodes[at].symbol != symbol:
            at = self.nodes[at].end
        return at

    def reweigh(self, word: cython.int, weight: cython.float) -> None:
        self.nodes[self.node_of[word]].weight = weight
