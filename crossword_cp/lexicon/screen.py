"""Find slurs and obscenities in any word list, even inside phrases that have lost their spaces.

The patterns in `data/screen.txt` are first sought as plain text. A match is then judged by where
the entry's words begin and end: as its list spaces it, or else as it most likely divides.
"""

import codecs
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, chain, pairwise
from weakref import WeakKeyDictionary

import crossword_cp
from crossword_cp.lexicon.cache import remembered
from crossword_cp.lexicon.matching import each_row
from crossword_cp.lexicon.phrases import is_likely, likeliest_words
from crossword_cp.lexicon.vocabulary import EDITION, look_up
from crossword_cp.puzzle.words import WordList, WordTable, spacing

PATTERNS = os.path.join(crossword_cp.__path__[0], "data", "screen.txt")
_END_OF_THE_FIRST_EDITION = "# SECOND EDITION"
# What a matched word costs when a phrase is divided. An obscenity counts as one of the commonest
# words, so that a phrase which could be read either way is screened out.
_COST_OF_A_FRAGMENT, _COST_OF_A_WHOLE_WORD = 7, 12
# A pattern this long is itself a phrase or a compound, which does not come about by chance.
_LETTERS_OF_A_LONG_PATTERN = 6
_SHORTEST_PATTERN = 3

_Span = tuple[int, int]
"""Where a match starts and stops in an entry."""

_screened: WeakKeyDictionary[WordTable, dict[int, tuple[int, int]]] = WeakKeyDictionary()


class _Texts:
    """Texts to be sought in entries. A line end in one stands for the start or end of an entry."""

    def __init__(self) -> None:
        self._by_beginning: dict[str, list[str]] = {}

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._by_beginning.values())

    def beginnings(self) -> Iterable[str]:
        return self._by_beginning.keys()

    def add(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._by_beginning.setdefault(text[:_SHORTEST_PATTERN], []).append(text)

    def found_in(self, line: str) -> list[_Span]:
        """Where their letters are in an entry, which is given with a line end on each side."""
        spans = []
        for place in range(len(line) - _SHORTEST_PATTERN + 1):
            for text in self._by_beginning.get(line[place : place + _SHORTEST_PATTERN], ()):
                if line.startswith(text, place):
                    start = max(place - 1, 0)
                    spans.append((start, start + len(text.strip())))
        return spans


class _Patterns:
    """The screen's patterns, by kind."""

    def __init__(self) -> None:
        self.entries: set[str] = set()
        self.fragments = _Texts()
        self.words = _Texts()
        """Offensive as whole words of a phrase."""
        self.double_meanings = _Texts()
        """Offensive as whole words straight after one of the `qualifiers`."""
        self.qualifiers: list[str] = []
        self.innocent = _Texts()
        self.innocent_in_clues: set[str] = set()
        self.beginnings: set[str] = set()
        """How the texts that could make an entry offensive begin."""

    def may_match(self, entry: str) -> bool:
        """A quick test that nearly every innocent short entry fails."""
        line = f"\n{entry}\n"
        pieces = [line[place : place + _SHORTEST_PATTERN] for place in range(len(entry))]
        return entry in self.entries or not self.beginnings.isdisjoint(pieces)


def is_offensive(entry: str, words: WordList | None = None, edition: int = EDITION) -> bool:
    """Whether an entry, spelt as in a grid, is or holds a slur or an obscenity.

    `words` is the entry's list, which may show where it has spaces.
    """
    if not _patterns(edition).may_match(entry):
        return False
    return _is_offensive(entry, None if words is None else spacing(words, entry), edition)


def is_offensive_text(words: Sequence[str]) -> bool:
    """Whether a clue has a slur or an obscenity. Each of its words is spelt as in a grid."""
    innocent = _patterns(EDITION).innocent_in_clues
    doubtful = [word for word in words if word not in innocent]
    if any(_is_offensive(word, [word], EDITION) for word in doubtful):
        return True
    # Some patterns are phrases. The full stops keep those that stand for whole entries from
    # matching, since "Hard on" is a harmless clue.
    phrase = [".", *words, "."]
    return _is_offensive("".join(phrase), phrase, EDITION, innocent)


def _is_offensive(
    entry: str, spaced: Sequence[str] | None, edition: int, passed: Collection[str] = ()
) -> bool:
    """`spaced` are the entry's words if they are known; `passed` ones may be among them."""
    patterns, line = _patterns(edition), f"\n{entry}\n"
    fragments = patterns.fragments.found_in(line)
    if entry in patterns.entries:
        fragments.append((0, len(entry)))
    whole_words = patterns.words.found_in(line)
    lewd_pairs = _lewd_pairs(line, patterns)
    if not (fragments or whole_words or lewd_pairs):
        return False
    innocent = patterns.innocent.found_in(line)
    fragments, whole_words = _clear_of(innocent, fragments), _clear_of(innocent, whole_words)
    lewd_pairs = [pair for pair in lewd_pairs if _clear_of(innocent, [pair[1:]])]
    # However its list spaces it, a solver sees an entry without its spaces.
    if (0, len(entry)) in fragments + whole_words or (fragments and edition == 1):
        return True
    for start, stop in fragments:
        breaks = _breaks(spaced or _divided(entry, start, stop, _COST_OF_A_FRAGMENT))
        if not _meets_by_chance(start, stop, breaks):
            return True
    for start, stop in whole_words:
        breaks = _breaks(spaced or _divided(entry, start, stop, _COST_OF_A_WHOLE_WORD))
        if (start, stop) in pairwise(breaks) and entry[start:stop] not in passed:
            return True
    for start, middle, stop in lewd_pairs:
        breaks = _breaks(spaced or _divided(entry, middle, stop, _COST_OF_A_WHOLE_WORD))
        if start in breaks and (middle, stop) in pairwise(breaks):
            return True
    return False


def offensive_rows(
    word_table: WordTable, words: WordList | None = None, edition: int = EDITION
) -> int:
    """The rows for which `is_offensive` holds, as bits."""
    known = _screened.setdefault(word_table, {})
    if edition not in known:
        scan = partial(_scan, word_table, edition)
        known[edition] = remembered("screen", [word_table.text.encode()], _written(edition), scan)
    suspects, offensive = known[edition]
    if words is None:
        return offensive
    # The scan is shared by every list that has these words, so it knows nothing of their spaces.
    for row in each_row(suspects):
        entry = word_table.word(row)
        if spaced := spacing(words, entry):
            offensive &= ~(1 << row)
            offensive |= _is_offensive(entry, spaced, edition) << row
    return offensive


def _scan(word_table: WordTable, edition: int) -> tuple[int, int]:
    """Find the rows in which a pattern occurs at all, and those of them that are offensive."""
    stride = word_table.length + 1
    # A match may begin with the line end before its entry, which is where the entry's row begins.
    rows = {found.start() // stride for found in _any_pattern(edition).finditer(word_table.text)}
    offensive = [row for row in rows if is_offensive(word_table.word(row), None, edition)]
    return sum(1 << row for row in rows), sum(1 << row for row in offensive)


@cache
def _any_pattern(edition: int) -> re.Pattern[str]:
    """A regular expression that matches somewhere in each line that the screen must judge."""
    patterns = _patterns(edition)
    entries = [f"\n{entry}\n" for entry in patterns.entries]
    expression = _any_of([*entries, *patterns.fragments, *patterns.words])
    if patterns.qualifiers:
        expression += "|" + _any_of(patterns.qualifiers) + _any_of(patterns.double_meanings)
    return re.compile(expression)


def _any_of(texts: Iterable[str]) -> str:
    """Alternatives that share their beginnings, which match many times faster than a flat list."""
    endings = defaultdict(set)
    for text in texts:
        endings[text[:1]].add(text[1:])
    choices = []
    for first, rest in sorted(endings.items()):
        if first == "\n" and rest == {""}:
            choices.append("(?=\n)")  # The line end is left for the next entry to begin with.
        else:
            choices.append(first + _any_of(rest) if first else "")
    return choices[0] if len(choices) == 1 else f"(?:{'|'.join(choices)})"


def _lewd_pairs(line: str, patterns: _Patterns) -> list[tuple[int, int, int]]:
    """Where a qualifier starts, and where a double meaning straight after it starts and stops."""
    return [
        (start - len(qualifier), start, stop)
        for start, stop in patterns.double_meanings.found_in(line)
        for qualifier in patterns.qualifiers
        if line.endswith(qualifier, 0, start + 1)
    ]


def _clear_of(innocent: list[_Span], spans: list[_Span]) -> list[_Span]:
    """The spans that share no letter with an innocent word."""
    return [
        (start, stop)
        for start, stop in spans
        if not any(
            start < other_stop and other_start < stop for other_start, other_stop in innocent
        )
    ]


def _divided(entry: str, start: int, stop: int, cost: int) -> list[str]:
    """The entry's words, if it plainly divides when the match may be a word of this cost."""
    if look_up(entry) or look_up(entry.removesuffix("S")):
        return [entry]
    total, pieces = likeliest_words(entry, {entry[start:stop]: cost})
    return pieces if is_likely(total, entry) else [entry]


def _breaks(pieces: Sequence[str]) -> list[int]:
    """The places where a phrase's words begin or end."""
    return list(accumulate(map(len, pieces), initial=0))


def _meets_by_chance(start: int, stop: int, breaks: list[int]) -> bool:
    """Whether a match only arises where one word runs into the next, as in TAKES HITS."""
    if any(first <= start and stop <= last for first, last in pairwise(breaks)):
        return False
    is_long = stop - start >= _LETTERS_OF_A_LONG_PATTERN
    return not (start in breaks and (stop in breaks or is_long))


@cache
def _written(edition: int) -> str:
    with open(PATTERNS, encoding="ascii") as file:
        text = file.read()
    if edition == 1:
        text = text.partition(_END_OF_THE_FIRST_EDITION)[0]
    return " ".join(line for line in text.splitlines() if not line.startswith("#"))


@cache
def _patterns(edition: int) -> _Patterns:
    patterns = _Patterns()
    for written in codecs.decode(_written(edition), "rot13").upper().split():
        mark, word = written[0], written.lstrip("!+=?~")
        forms = [word] if word.endswith("*") else [word, _plural(word)]
        if mark == "!":
            patterns.innocent.add([_as_text(word)])
        elif mark == "+":
            patterns.qualifiers.append(word)
        elif mark == "=":
            patterns.words.add(forms)
        elif mark == "?":
            patterns.double_meanings.add(forms)
        elif mark == "~":
            patterns.innocent_in_clues.update(forms)
        elif "*" in word:
            patterns.fragments.add(map(_as_text, forms))
        else:
            patterns.entries.update(forms)
    for texts in (patterns.fragments, patterns.words, patterns.double_meanings):
        patterns.beginnings.update(texts.beginnings())
    return patterns


def _as_text(pattern: str) -> str:
    return f"\n{pattern}\n".replace("\n*", "").replace("*\n", "")


def _plural(word: str) -> str:
    if word.endswith(("S", "X", "Z", "CH", "SH")):
        return word + "ES"
    if word[-1] == "Y" and word[-2] not in "AEIOU":
        return word[:-1] + "IES"
    return word + "S"
