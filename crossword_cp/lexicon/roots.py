"""The roots of an English entry: what is left of its words without their endings.

A single word is looked up in the vocabulary. Any other entry is a phrase, which is divided as its
list spaces it or else into its likeliest words.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise

from crossword_cp.lexicon.phrases import is_likely, likeliest_base, likeliest_words
from crossword_cp.lexicon.vocabulary import EDITION, look_up
from crossword_cp.puzzle.words import WordList, spacing

FUNCTION_WORDS = frozenset(
    """A AN THE AND OR BUT NOR IF SO AS THAN NO NOT
    AT BY FOR FROM IN INTO OF OFF ON ONTO OUT TO UP WITH
    I ME MY YOU YOUR HE HIM HIS SHE HER IT ITS WE US OUR THEY THEM THEIR THIS THAT
    BE AM IS ARE WAS WERE BEEN DO DOES DID HAVE HAS HAD
    IM IVE YOURE HES SHES THATS DONT ISNT CANT WONT AINT""".split()  # noqa: SIM905
)
"""Phrases may share these. As whole entries, they still clash with their own other forms."""


class Roots:
    """A function from an entry to its roots, less the roots of the `allowed` words."""

    def __init__(
        self, words: WordList | None = None, allowed: Collection[str] = (), edition: int = EDITION
    ) -> None:
        self._words, self._edition = words, edition
        self._allowed = {root for word in allowed for root in roots_of(word, None, edition)}
        self._known: dict[str, frozenset[str]] = {}

    def __call__(self, entry: str) -> frozenset[str]:
        # A search asks about the same entries again after every refill.
        if entry not in self._known:
            pieces = None if self._words is None else spacing(self._words, entry)
            self._known[entry] = roots_of(entry, pieces, self._edition) - self._allowed
        return self._known[entry]


@lru_cache(maxsize=1 << 16)
def roots_of(
    entry: str, pieces: tuple[str, ...] | None = None, edition: int = EDITION
) -> frozenset[str]:
    """The roots of an entry. `pieces` are its words, if its list spaces it."""
    if pieces:
        return frozenset([entry, *_phrase_roots(pieces, edition)])
    return frozenset(_word_roots(entry, edition))


def _word_roots(word: str, edition: int) -> list[str]:
    """A word outside the vocabulary is read as a phrase or as a known word with an affix."""
    if known := look_up(word, edition):
        return known.roots
    looks_plural = len(word) > 3 and word.endswith("S") and not word.endswith("SS")
    own = [word, word[:-1]] if looks_plural else [word]
    cost, pieces = likeliest_words(word)
    cost_as_one_word, base = likeliest_base(word)
    if cost_as_one_word < cost:
        cost, pieces = cost_as_one_word, [base]
    return own + _phrase_roots(pieces, edition) if is_likely(cost, word) else own


def _phrase_roots(pieces: Sequence[str], edition: int) -> list[str]:
    """Phrases may share a function word, but not two in a row, as ONIT and INONIT would."""
    pairs = [" ".join(pair) for pair in pairwise(pieces) if FUNCTION_WORDS.issuperset(pair)]
    return pairs + [
        root
        for piece in pieces
        if len(piece) > 1 and piece not in FUNCTION_WORDS
        for root in _word_roots(piece, edition)
        if root not in FUNCTION_WORDS
    ]
