"""The words that a grid is grown from, with their values."""

import math
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

from crossword_cp.construct.design import longest_line
from crossword_cp.errors import InputError
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.tabulate import Tabulator
from crossword_cp.lexicon.merit import COSTS, level_of, ranked
from crossword_cp.native.growth._trie import Trie
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.puzzle.style import GridStyle
from crossword_cp.puzzle.words import parts

_MOST_LETTERS = 63
_WORDS_SAMPLED = 2000
_VALUE_OF_A_LETTER, _VALUE_OF_A_REQUIRED_LETTER = 1.2, 2.5
"""With more for a letter, a beam commits to so many preferred words that it seldom finishes."""
_VALUE_OF_A_COST = -0.3


class Vocabulary:
    """A word's *value* is the log of its weight: the search makes the total as high as it can.

    A word is known by its index, and the `preferred` ones come first. A word of one letter stands
    for an unchecked cell, so it may be repeated.
    """

    def __init__(
        self,
        values: Mapping[str, float],
        letters: str,
        preferred: Collection[str] = (),
        allows_repeats: bool = False,
    ) -> None:
        """`letters` has all that are in the words or in the grid."""
        if not values:
            raise InputError("there are no words to design a grid with")
        if len(letters) > _MOST_LETTERS:
            cause = f"blocks and words can be searched together in up to {_MOST_LETTERS} letters"
            raise InputError(f"{cause}, and these words have {len(letters)}")
        self.words = list(dict.fromkeys([*preferred, *values]))
        self.preferred_count = len(preferred)
        self.wanted: list[int] = []
        """The preferred words that have not been taken out."""
        self.index = {word: index for index, word in enumerate(self.words)}
        self.values = array("f", map(values.__getitem__, self.words))
        self.keys = array("i", range(len(self.words)))
        """Two entries may not have the same key, unless it is -1."""
        for word in self.index.keys() & (self.words if allows_repeats else letters):
            self.keys[self.index[word]] = -1
        self.alphabet = BLOCK + letters
        """The text of each symbol."""
        self.symbols = -(-len(self.alphabet) // 8) * 8
        sample = "".join(self.words[:: len(self.words) // _WORDS_SAMPLED + 1])
        self.frequencies = [(sample.count(letter) + 1) / (len(sample) + 1) for letter in letters]
        codes = {ord(letter): code for code, letter in enumerate("\n" + letters)}
        spelt = "\n".join(self.words).translate(codes).encode().split(b"\0")
        weights = list(map(math.exp, self.values))
        self.forwards = Trie(spelt, weights, self.symbols)
        self.backwards = Trie([word[::-1] for word in spelt], weights, self.symbols)

    def reweigh(self, word: int, weight: float) -> None:
        """Change what beliefs make of a word, but not its value."""
        self.forwards.reweigh(word, weight)
        self.backwards.reweigh(word, weight)

    @contextmanager
    def without(self, entries: Iterable[str]) -> Iterator[None]:
        """Take out some words for a while. Afterwards, every word has its own weight again."""
        known = (self.index[entry] for entry in entries if entry in self.index)
        taken = [word for word in known if self.keys[word] >= 0]
        self.wanted = sorted(set(range(self.preferred_count)).difference(taken))
        for word in taken:
            self.reweigh(word, 0)
        try:
            yield
        finally:
            for word in (*taken, *self.wanted):
                self.reweigh(word, math.exp(self.values[word]))


def vocabulary_of(rules: FillProblem, style: GridStyle) -> Vocabulary:
    """Value each word that the rules permit, and each run of letters in their grid."""
    template, tabulator = rules.grid, Tabulator(rules)
    values = dict.fromkeys(tabulator.alphabet, 0.0)
    for length in range(2, longest_line(template) + 1):
        values |= dict.fromkeys(tabulator.permitted_words(length), 0.0)
    for length, table in parts(ranked(rules.words))[1].items():
        if length > style.longest_free_run:
            by_rank = {rank: _VALUE_OF_A_COST * COSTS[level_of(rank)] for rank in set(table.scores)}
            listed = zip(table, table.scores, strict=True)
            values |= {word: by_rank[rank] for word, rank in listed if word in values}
    typed = [run for slot in template.slots for run in template.entry(slot).split(EMPTY) if run]
    values |= {run: 0.0 for run in typed if run not in values}
    wanted = {w: _VALUE_OF_A_LETTER * len(w) for w in rules.preferred or () if w in values}
    wanted |= {w: _VALUE_OF_A_REQUIRED_LETTER * len(w) for w in rules.required if w in values}
    letters = "".join(sorted(set(tabulator.alphabet).union(*typed)))
    return Vocabulary(values | wanted, letters, wanted)
