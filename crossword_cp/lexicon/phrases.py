"""Divide an English phrase that has lost its spaces, such as TIEREDCAKE, into its words.

Each word has a cost, which is low for a common word. The likeliest division is the one whose
words cost least in all.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations

from crossword_cp.lexicon.vocabulary import cost_of, look_up
from crossword_cp.puzzle.words import WordList, spacing

ENDINGS = ("S", "ES", "ED", "ING", "ER", "ERS", "EST", "Y", "LY", "NESS", "LESS", "FUL", "ISH")
PREFIXES = ("RE", "UN", "NON", "PRE", "MIS", "DE")

_COST_OF_AN_AFFIX = 7
_MOST_COST, _MOST_COST_PER_LETTER = 8.0, 2.5
_LONGEST_WORD = 15
_COST_OF_A_LISTED_WORD, _LEAST_SCORE_OF_A_LISTED_WORD = 14, 45


def known_words(entry: str, reference: WordList) -> tuple[str, ...] | None:
    """An entry's words, if the reference list or the vocabulary has it as a phrase or a word."""
    if spaced := spacing(reference, entry):
        return spaced
    return (entry,) if entry in reference or look_up(entry) else None


def guessed_words(entry: str, reference: WordList) -> tuple[str, ...]:
    """The likeliest words of an entry, which is left whole if no division is likely.

    The reference list adds the names, slang and set phrases that the vocabulary lacks.
    """
    listed = {}
    for start, stop in combinations(range(len(entry) + 1), 2):
        text = entry[start:stop]
        if len(text) > 2 and (reference.score(text) or 0) >= _LEAST_SCORE_OF_A_LISTED_WORD:
            listed[text] = _COST_OF_A_LISTED_WORD
    cost, pieces = likeliest_words(entry, listed)
    if not is_likely(cost, entry) or likeliest_base(entry)[0] < cost:
        return (entry,)
    words: list[str] = []
    for piece in pieces:
        if piece == "S":
            words[-1] += piece
        else:
            words += known_words(piece, reference) or [piece]
    return tuple(words)


def likeliest_words(
    text: str, more_words: Mapping[str, float] | None = None
) -> tuple[float, list[str]]:
    """The cheapest way to write the text as known words, and its cost, which may be infinite.

    `more_words` gives the costs of words that the vocabulary lacks or takes to be rarer. An S that
    ends a possessive or a plural may come as a word of its own.
    """
    best: list[tuple[float, list[str]]] = [(0, [])] + [(math.inf, [])] * len(text)
    for start in range(len(text)):
        so_far, words = best[start]
        if so_far == math.inf:
            continue
        for word, cost in _words_from(text, start, more_words or {}):
            stop = start + len(word)
            if so_far + cost < best[stop][0]:
                best[stop] = so_far + cost, [*words, word]
    return best[-1]


def likeliest_base(word: str) -> tuple[float, str]:
    """The known word that makes this one with an affix, as STRIP makes RESTRIP, and the cost."""
    best: tuple[float, str] = math.inf, word
    for base in bases(word, ENDINGS, PREFIXES):
        if len(base) > 3 and (known := look_up(base)) and known.cost + _COST_OF_AN_AFFIX < best[0]:
            best = known.cost + _COST_OF_AN_AFFIX, base
    return best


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


def is_likely(cost: float, text: str) -> bool:
    """Whether a division is cheap enough to be more than a chance run of short or rare words."""
    return cost <= _MOST_COST + _MOST_COST_PER_LETTER * len(text)


def _words_from(text: str, start: int, more_words: Mapping[str, float]) -> list[tuple[str, float]]:
    """The words that begin at this place in the text, with their costs."""
    found = [(word, cost) for word, cost in more_words.items() if text.startswith(word, start)]
    if start and text[start] == "S":
        found.append(("S", _COST_OF_AN_AFFIX))
    for stop in range(start + 1, min(start + _LONGEST_WORD, len(text)) + 1):
        if (cost := cost_of(text[start:stop])) is None:
            break
        found.append((text[start:stop], cost))
    return found
