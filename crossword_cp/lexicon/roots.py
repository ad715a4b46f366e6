"""The roots of an English entry: what is left of its words without their endings.

Single words are looked up in a table that `scripts/build_roots.py` makes. Any other entry is a
phrase, which is divided as its list spaces it or else into its likeliest words.
"""

import math
import os
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import crossword_cp
from crossword_cp.puzzle.words import WordList, spacings

TABLE = os.path.join(crossword_cp.__path__[0], "data", "roots.txt")

FUNCTION_WORDS = frozenset(
    """A AN THE AND OR BUT NOR IF SO AS THAN NO NOT
    AT BY FOR FROM IN INTO OF OFF ON ONTO OUT TO UP WITH
    I ME MY YOU YOUR HE HIM HIS SHE HER IT ITS WE US OUR THEY THEM THEIR THIS THAT
    BE AM IS ARE WAS WERE BEEN DO DOES DID HAVE HAS HAD
    IM IVE YOURE HES SHES THATS DONT ISNT CANT WONT AINT""".split()  # noqa: SIM905
)
"""Phrases may share these. As whole entries, they still clash with their own other forms."""

ENDINGS = ("S", "ES", "ED", "ING", "ER", "ERS", "EST", "Y", "LY", "NESS", "LESS", "FUL", "ISH")
PREFIXES = ("RE", "UN", "NON", "PRE", "MIS", "DE")

# A piece's cost is roughly minus the log of its frequency.
_COST_OF_AN_AFFIX = 7
_MOST_COST, _MOST_COST_PER_LETTER = 8.0, 2.5
_LONGEST_PIECE = 15
_STRIDE = 2048


class Roots:
    """Gives an entry's roots, less those of the `allowed` words."""

    def __init__(self, words: WordList | None = None, allowed: Collection[str] = ()) -> None:
        self._spacings = {} if words is None else spacings(words)
        self._allowed = frozenset[str]().union(*map(roots_of, allowed))

    def __call__(self, entry: str) -> frozenset[str]:
        return roots_of(entry, self._spacings.get(entry)) - self._allowed


@lru_cache(maxsize=1 << 16)
def roots_of(entry: str, pieces: tuple[str, ...] | None = None) -> frozenset[str]:
    """`pieces` are the entry's words, if its list spaces it."""
    return frozenset([entry, *_content(pieces)] if pieces else _word_roots(entry))


def _word_roots(word: str) -> list[str]:
    if known := _look_up(word):
        return known[1]
    own = [word, word[:-1]] if len(word) > 3 and word[-1] == "S" != word[-2] else [word]
    cost, pieces = _likeliest_words(word)
    for base in bases(word, ENDINGS, PREFIXES):
        if len(base) > 3 and (known := _look_up(base)) and known[0] + _COST_OF_AN_AFFIX < cost:
            cost, pieces = known[0] + _COST_OF_AN_AFFIX, [base]
    is_likely = cost <= _MOST_COST + _MOST_COST_PER_LETTER * len(word)
    return own + _content(pieces) if is_likely else own


def _content(pieces: Sequence[str]) -> list[str]:
    """Phrases may share a function word, but not two in a row, as ONIT and INONIT would."""
    pairs = [" ".join(pair) for pair in pairwise(pieces) if FUNCTION_WORDS.issuperset(pair)]
    return pairs + [
        root
        for piece in pieces
        if len(piece) > 1 and piece not in FUNCTION_WORDS
        for root in _word_roots(piece)
        if root not in FUNCTION_WORDS
    ]


def bases(word: str, endings: tuple[str, ...], prefixes: tuple[str, ...] = ()) -> Iterator[str]:
    """What the word could be made from by one affix, under the rules of English spelling."""
    for ending in endings:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < 2:
            continue
        if ending[0] in "AEIOUY":
            yield stem + "E"
            if stem[-1] == stem[-2]:
                yield stem[:-1]
        yield stem[:-1] + "Y" if stem[-1] == "I" else stem
    yield from (word.removeprefix(prefix) for prefix in prefixes if word.startswith(prefix))


def _likeliest_words(text: str) -> tuple[float, list[str]]:
    """The cheapest way to write the text as known words, and its cost."""
    best: list[tuple[float, list[str]]] = [(0, [])] + [(math.inf, [])] * len(text)
    for start in range(len(text)):
        so_far, pieces = best[start]
        if so_far == math.inf:
            continue
        for stop in range(start + 1, min(start + _LONGEST_PIECE, len(text)) + 1):
            piece = text[start:stop]
            if piece == "S" and start:
                cost = _COST_OF_AN_AFFIX
            elif known := _look_up(piece):
                cost = known[0]
            else:
                continue
            if so_far + cost < best[stop][0]:
                best[stop] = so_far + cost, [*pieces, piece]
    return best[-1]


def _look_up(word: str) -> tuple[int, list[str]] | None:
    """A word's cost and its roots."""
    text, marks = _table()
    key = f"\n{word} "
    near = (bisect_left(marks, key) - 1) * _STRIDE
    if (start := text.find(key, max(near, 0), near + 2 * _STRIDE + len(key))) < 0:
        return None
    _, cost, *roots = text[start : text.index("\n", start + 1)].split()
    return int(cost), roots or [word]


@cache
def _table() -> tuple[str, list[str]]:
    """Sorted lines of `WORD COST ROOT…`, with no roots for a word that is its own.

    To unpack or split them would take as long as a search, so they are stored plain, and only one
    line in each stride is indexed.
    """
    with open(TABLE, "rb") as file:
        text = "\n" + file.read().decode("ascii")
    starts = (text.index("\n", at) for at in range(0, len(text) - _STRIDE, _STRIDE))
    return text, [text[start : start + 32] for start in starts]
