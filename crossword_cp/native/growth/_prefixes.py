"""The states of one line in a beam: the unfinished words that its partial grids have there.

Many partial grids share a prefix, so what may follow it is worked out once.
"""

from __future__ import annotations

import cython
from cython.cimports.crossword_cp.native.growth._line import Line
from cython.cimports.crossword_cp.native.growth._prefixes import Option, Prefix
from cython.cimports.crossword_cp.native.growth._records import Records
from cython.cimports.crossword_cp.native.growth.scans import BLOCK, Node, bit, bit_count
from cython.cimports.libc.math import logf
from cython.cimports.libc.string import memset

# A word that is less likely than this to finish a prefix is not watched for repeats.
LEAST_CERTAINTY = cython.declare(cython.float, 0.25)


class Prefixes:
    """The `present` prefixes end before `place`, and the `following` before the next open place.

    A prefix's *outlook* is the chance of each symbol in each of the next `depth` places.
    """

    place: int
    next_place: int
    shared: int

    def __init__(self, line: Line, depth: int) -> None:
        self.line, self.depth = line, depth
        self.present = Records(cython.sizeof(Prefix))
        self.following = Records(cython.sizeof(Prefix))
        self.options = Records(cython.sizeof(Option))
        self.following_options = Records(cython.sizeof(Option))
        size: cython.int = 4 * depth * line.symbols
        self.outlooks, self.following_outlooks = Records(size), Records(size)
        self.after_blocks = Records(size)
        self.after_blocks.zeros(line.length + 1)
        place: cython.int
        for place in range(line.length - 1, 0, -1):
            if depth and line.rests[place] > 0:
                outlook: cython.p_float = cython.cast(cython.p_float, self.after_blocks.at(place))
                self.foresee(0, place, 1 / line.rests[place], 0, outlook)
        node: cython.int = 0
        while line.typed[self.next_place] >= 0:
            node = line.trie.child(node, line.typed[self.next_place])
            self.next_place += 1
        self.describe(node)
        self.advance()

    def at(self, index: cython.int) -> cython.pointer[Prefix]:
        return cython.cast(cython.pointer[Prefix], self.present.data) + index

    def option(self, prefix: cython.pointer[Prefix], symbol: cython.int) -> cython.pointer[Option]:
        """Give the option of one of a present prefix's `symbols`."""
        index: cython.int = prefix.first_option + bit_count(prefix.symbols & (bit(symbol) - 1))
        return cython.cast(cython.pointer[Option], self.options.data) + index

    def after(self, option: cython.pointer[Option], node: cython.int) -> cython.pointer[Prefix]:
        """Give what the prefix of `node` becomes by an option, or NULL at the end of the line.

        This also finds the option's `successor`, and the `words` that it finishes.
        """
        is_last: cython.bint = self.next_place == self.line.length
        if option.successor < 0:
            nodes: cython.pointer[Node] = self.line.nodes
            option.words[0] = nodes[node].word if option.symbol == BLOCK else -1
            node = option.node
            place: cython.int
            for place in range(self.place + 1, self.next_place):
                node = self.line.trie.child(node, self.line.typed[place])
            option.words[1] = nodes[node].word if is_last else -1
            if is_last:
                option.successor = 0
            elif option.symbol != BLOCK:
                option.successor = self.describe(node)
            else:
                # A block leads to one prefix, whatever came before it.
                if self.shared < 0:
                    self.shared = self.describe(node)
                option.successor = self.shared
        if is_last:
            return cython.NULL
        return cython.cast(cython.pointer[Prefix], self.following.data) + option.successor

    def outlook(self, prefix: cython.pointer[Prefix], is_present: cython.bint) -> cython.p_float:
        outlooks: Records = self.outlooks if is_present else self.following_outlooks
        if prefix.outlook < 0:
            prefix.outlook = outlooks.count
            place: cython.int = self.place if is_present else self.next_place
            chances: cython.p_void = memset(outlooks.add(), 0, outlooks.size)
            weight: cython.float = 1 / self.line.rest(prefix.node, place)
            self.foresee(prefix.node, place, weight, 0, cython.cast(cython.p_float, chances))
        return cython.cast(cython.p_float, outlooks.data + prefix.outlook * outlooks.size)

    def advance(self) -> cython.int:
        """Move on to the next open place."""
        self.present, self.following = self.following, self.present
        self.options, self.following_options = self.following_options, self.options
        self.outlooks, self.following_outlooks = self.following_outlooks, self.outlooks
        self.following.count = self.following_options.count = self.following_outlooks.count = 0
        self.place, self.shared = self.next_place, -1
        self.next_place += 1
        while self.next_place < self.line.length and self.line.typed[self.next_place] >= 0:
            self.next_place += 1
        return 0

    def describe(self, node: cython.int) -> cython.int:
        """Add a following prefix with its options, and give its index."""
        line: Line = self.line
        place: cython.int = self.next_place
        prefix: cython.pointer[Prefix] = cython.cast(cython.pointer[Prefix], self.following.add())
        prefix.node, prefix.first_option = node, self.following_options.count
        prefix.symbols, prefix.outlook = 0, -1
        total: cython.float = line.rest(node, place)
        self.add_option(prefix, BLOCK, 0, line.ending(node, place) / total)
        child: cython.int = node + 1
        while child < line.nodes[node].end:
            chance: cython.float = line.continuing(child, place) / total
            self.add_option(prefix, line.nodes[child].symbol, child, chance)
            child = line.nodes[child].end
        self.find_likely_word(prefix, total)
        return self.following.count - 1

    def add_option(
        self,
        prefix: cython.pointer[Prefix],
        symbol: cython.int,
        node: cython.int,
        chance: cython.float,
    ) -> cython.int:
        if chance > 0:
            option = cython.cast(cython.pointer[Option], self.following_options.add())
            option.symbol, option.node, option.successor = symbol, node, -1
            # The crossing line takes the place of the message, which only stood for it.
            option.log_chance = logf(chance / self.line.message(symbol, self.next_place))
            prefix.symbols |= bit(symbol)
        return 0

    def find_likely_word(self, prefix: cython.pointer[Prefix], total: cython.float) -> cython.void:
        """Follow the likeliest letters to a word, unless its chance falls too low."""
        line: Line = self.line
        node: cython.int = prefix.node
        place: cython.int = self.next_place
        scale: cython.float = 1 / total
        prefix.likely_word, prefix.certainty = -1, 0
        while node:
            best: cython.int = 0
            most: cython.float = line.ending(node, place)
            child: cython.int = node + 1
            while child < line.nodes[node].end:
                weight: cython.float = line.continuing(child, place)
                if weight > most:
                    best, most = child, weight
                child = line.nodes[child].end
            if scale * most < LEAST_CERTAINTY:
                return
            if best:
                scale *= line.message(line.nodes[best].symbol, place)
            else:
                prefix.likely_word, prefix.certainty = line.nodes[node].word, scale * most
            node, place = best, place + 1

    def foresee(
        self,
        node: cython.int,
        place: cython.int,
        weight: cython.float,
        ahead: cython.int,
        outlook: cython.p_float,
    ) -> cython.void:
        """Add to an outlook the ways to go on from a node that lies some places ahead."""
        line: Line = self.line
        if ahead == self.depth or place == line.length:
            return
        chances: cython.p_float = outlook + ahead * line.symbols
        ending: cython.float = weight * line.ending(node, place)
        if ending > 0:
            chances[BLOCK] += ending
            beyond: cython.p_float = cython.cast(cython.p_float, self.after_blocks.at(place + 1))
            at: cython.int
            for at in range((self.depth - ahead - 1) * line.symbols):
                chances[line.symbols + at] += ending * beyond[at]
        child: cython.int = node + 1
        while child < line.nodes[node].end:
            symbol: cython.int = line.nodes[child].symbol
            chance: cython.float = weight * line.continuing(child, place)
            if chance > 0:
                chances[symbol] += chance
                self.foresee(
                    child, place + 1, weight * line.message(symbol, place), ahead + 1, outlook
                )
            child = line.nodes[child].end
