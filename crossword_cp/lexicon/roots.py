"""The roots of an English entry: what is left of its words without their endings.

Single words are looked up in a table that `scripts/build_roots.py` makes. Any other entry is a
phrase, which is divided as its list spaces it or else into its likeliest words.
"""

import math
import os
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache

import crossword_cp
from crossword_cp.puzzle.words import WordList, spacings

TABLE = os.path.join(crossword_cp.__path__[0], "data", "roots.txt.gz")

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
_COST_OF_AN_S = 7
_MOST_COST, _MOST_COST_PER_LETTER = 8.0, 2.5
_LONGEST_PIECE = 15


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
    if pieces := likeliest_words(word):
        return own + _content(pieces)
    for base in bases(word, ENDINGS, PREFIXES):
        if len(base) > 3 and (known := _look_up(base)):
            return own + known[1]
    return own


def _content(pieces: Sequence[str]) -> list[str]:
    return [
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


def likeliest_words(text: str) -> list[str]:
    """The cheapest way to write the text as known words; none if even that is far-fetched."""
    best: list[tuple[float, list[str]]] = [(0, [])] + [(math.inf, [])] * len(text)
    for start in range(len(text)):
        so_far, pieces = best[start]
        if so_far == math.inf:
            continue
        for stop in range(start + 1, min(start + _LONGEST_PIECE, len(text)) + 1):
            piece = text[start:stop]
            if piece == "S" and start:
                cost = _COST_OF_AN_S
            elif known := _look_up(piece):
                cost = known[0]
            else:
                continue
            if so_far + cost < best[stop][0]:
                best[stop] = so_far + cost, [*pieces, piece]
    total, pieces = best[-1]
    return pieces if total <= _MOST_COST + _MOST_COST_PER_LETTER * len(text) else []


def _look_up(word: str) -> tuple[int, list[str]] | None:
    """A word's cost and its roots."""
    lines, key = _table(), word + " "
    if not (line := lines[bisect_left(lines, key, hi=len(lines) - 1)]).startswith(key):
        return None
    _, cost, *roots = line.split()
    return int(cost), roots or [word]


@cache
def _table() -> list[str]:
    """Sorted lines of `WORD COST ROOT…`, with no roots for a word that is its own."""
    import gzip

    with gzip.open(TABLE, "rt", encoding="ascii") as file:
        return file.read().split("\n")[:-1]
