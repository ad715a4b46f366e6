"""Search a word list, at every length, by pattern, regular expression, anagram or hidden word."""

import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from time import monotonic

from crossword_cp.errors import InputError, Parameter
from crossword_cp.lexicon.expressions import expression_test
from crossword_cp.lexicon.matching import each_row
from crossword_cp.lexicon.screen import offensive_rows
from crossword_cp.puzzle.words import WordList, parts, spacings, spelling_of

_Test = Callable[[str], object]

_USUAL_TIMEOUT = 30  # seconds
_ANY_LETTER, _ANY_RUN = ".?_", "*"
_CLASSES = {"@": "[AEIOU]", "#": "[B-DF-HJ-NP-TV-Z]"} | dict.fromkeys(_ANY_LETTER, ".")
_REGEX_SIGNS = "^$+|(){}\\[]"


def search_words(
    words: WordList,
    query: str,
    kind: str = "pattern",
    *,
    min_score: float | None = None,
    lengths: range | None = None,
    screen: bool = False,
    timeout: float | None = None,
) -> list[tuple[str, float]]:
    """The words that match, each with its score: best first, then longest first.

    - `pattern`: `.` or `?` is a letter, `*` any letters or none, `@` a vowel, `#` a consonant,
      and `[ABC]` or `[^ABC]` a choice.
    - `regex`: a regular expression, found anywhere in the word unless it has `^` or `$`.
    - `anagram`: the same letters; `?` is one more letter, and `*` any more.
    - `hidden`: the query lies inside the word, and touches neither end.
    - `spanning`: it runs over a break between words, in a list that spaces its phrases.

    `screen` leaves out slurs and obscenities. A regular expression that is still at work after
    `timeout` seconds, by default 30, or is stuck on one word, raises `InputError`.
    """
    if kind not in KINDS:
        raise InputError(f"unknown kind of search {kind!r}; choose from {', '.join(KINDS)}")
    if not query.strip():
        raise InputError("there is nothing to search for")
    if min_score is not None and math.isnan(min_score):
        raise InputError(Parameter("min_score"), " must be a number")
    test = KINDS[kind](words, unicodedata.normalize("NFC", query.strip()))
    if kind == "regex":
        test = _with_deadline(test, _USUAL_TIMEOUT if timeout is None else timeout)
    found: list[tuple[str, float]] = []
    for length, word_table in parts(words)[1].items():
        if lengths is None or length in lengths:
            kept = word_table if min_score is None else word_table.at_least(min_score)
            offensive = (
                set(map(kept.word, each_row(offensive_rows(kept, words)))) if screen else set()
            )
            scored = zip(kept, kept.scores, strict=True)
            found += [pair for pair in scored if test(pair[0]) and pair[0] not in offensive]
    return sorted(found, key=lambda pair: (-pair[1], -len(pair[0]), pair[0]))


def _pattern(words: WordList, query: str) -> _Test:
    pieces = []
    for token in re.findall(r"\[[^][]+]|[^.?_*@#[]+|.", query):
        if token == _ANY_RUN or token in _CLASSES:
            pieces.append(_CLASSES.get(token, token))
        elif token.startswith("[") and len(token) > 1:
            pieces.append(_choice(words, token))
        else:
            pieces.append(_letters(words, token, _REGEX_SIGNS))
    if not any(pieces):
        raise InputError(f"a pattern is written as in C.T or *FISH, not {query!r}")
    first, *rest = "".join(pieces).split(_ANY_RUN)
    # Taking each middle part at its first place loses no match, and rules out backtracking.
    tail = "".join(f"(?>.*?{part})" for part in rest[:-1]) + "".join(f".*{p}" for p in rest[-1:])
    return re.compile(first + tail).fullmatch


def _choice(words: WordList, token: str) -> str:
    def between(ends: re.Match[str]) -> str:
        return "".join(map(chr, range(ord(ends[1].upper()[0]), ord(ends[2].upper()[0]) + 1)))

    written = re.sub(r"(\w)-(\w)", between, token[1:-1])
    if not (letters := "".join(spelling_of(words)(each) for each in written)):
        raise InputError(f"there is no letter in {token}")
    return f"[^{letters}]" if token.startswith(("[^", "[!")) else f"[{letters}]"


def _regex(words: WordList, query: str) -> _Test:
    return expression_test(spelling_of(words).pattern(query), whole_word=False)


def _with_deadline(test: _Test, seconds: float) -> _Test:
    deadline = monotonic() + seconds

    def timed(word: str) -> object:
        if monotonic() >= deadline:
            cause = f"the search was not finished after {seconds:g} seconds; simplify it, or raise "
            raise InputError(cause, Parameter("timeout"))
        return test(word)

    return timed


def _anagram(words: WordList, query: str) -> _Test:
    letters = _letters(words, query, _REGEX_SIGNS + "@#")
    shortest = len(letters) + sum(map(query.count, _ANY_LETTER))
    longest = sys.maxsize if _ANY_RUN in query else shortest
    if not letters:
        raise InputError("an anagram needs at least one letter")
    needed = Counter(letters).items()
    return lambda word: (
        shortest <= len(word) <= longest and all(word.count(x) >= n for x, n in needed)
    )


def _hidden(words: WordList, query: str) -> _Test:
    letters = _whole_word(words, query)
    return lambda word: letters in word[1:-1]


def _spanning(words: WordList, query: str) -> _Test:
    letters, phrases = _whole_word(words, query), spacings(words)
    if not phrases:
        raise InputError("this list has no spaces in its phrases; search for a hidden word instead")

    def spans(word: str) -> bool:
        breaks = accumulate(map(len, phrases[word][:-1]))
        reach = len(letters) - 1
        return any(letters in word[max(0, at - reach) : at + reach] for at in breaks)

    return lambda word: word in phrases and spans(word)


def _whole_word(words: WordList, query: str) -> str:
    if letters := _letters(words, query, _REGEX_SIGNS + _ANY_RUN + "".join(_CLASSES)):
        return letters
    raise InputError("a hidden word needs at least one letter")


def _letters(words: WordList, text: str, refused: str) -> str:
    """Spell the text as entries are spelt, but refuse a sign that would be dropped unheeded."""
    if sign := next((each for each in text if each in refused), None):
        raise InputError(f"{sign} has no meaning in this search; use a regular expression")
    return spelling_of(words)(text)


KINDS: dict[str, Callable[[WordList, str], _Test]] = {
    "pattern": _pattern,
    "regex": _regex,
    "anagram": _anagram,
    "hidden": _hidden,
    "spanning": _spanning,
}
