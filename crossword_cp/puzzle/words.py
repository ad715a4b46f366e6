"""A scored word list, kept by length in the form that the encodings read."""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from operator import neg

from crossword_cp.errors import InputError
from crossword_cp.puzzle.letters import PLAIN, Spelling, alphabet_of

DEFAULT_SCORE = 50.0
MAX_WORD_LENGTH = 64
# A scan of the text is cheaper than building a dictionary until about this many look-ups.
_SCANS_BEFORE_INDEXING = 200


class WordTable:
    """The words of one length, highest score first. A word's place is its *row*.

    `text` is every word with a newline before and after it: one string loads from the cache and
    reaches compiled code without any work per word.
    """

    def __init__(self, length: int, text: str = "\n", scores: Iterable[float] = ()) -> None:
        self.length = length
        self.text = text
        self.scores = scores if isinstance(scores, array) else array("d", scores)
        self._top: WordTable | None = None
        self._scans = 0
        self._rows: dict[str, int] = {}

    def __reduce__(self) -> tuple[type["WordTable"], tuple[object, ...]]:
        return WordTable, (self.length, self.text, self.scores)

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[str]:
        return iter(self.text.split("\n")[1:-1])

    def word(self, row: int) -> str:
        start = row * (self.length + 1) + 1
        return self.text[start : start + self.length]

    def row(self, word: str) -> int | None:
        self._scans += 1
        if self._scans == _SCANS_BEFORE_INDEXING:
            self._rows = {listed: row for row, listed in enumerate(self)}
        if self._rows:
            return self._rows.get(word)
        start = self.text.find(f"\n{word}\n")
        return start // (self.length + 1) if start >= 0 and len(word) == self.length else None

    def at_least(self, min_score: float) -> "WordTable":
        kept = bisect_right(self.scores, -min_score, key=neg)
        if kept == len(self):
            return self
        # The same word table is given again, so that whatever was built from it can be used again.
        if self._top is None or len(self._top) != kept:
            text = self.text[: kept * (self.length + 1) + 1]
            self._top = WordTable(self.length, text, self.scores[:kept])
        return self._top


class WordList:
    """Words and their scores.

    Give plain words, which score 50, pairs of a word and a score, or a mapping. Words are
    upper-cased and lose their spaces and punctuation. The first mention of a word sets its
    score, and a score of 0 leaves it out. `language`, such as `es`, chooses a crossword alphabet.
    """

    _read_earlier: Callable[[], "WordList"] | None = None

    def __init__(
        self,
        words: Mapping[str, float] | Iterable[str | tuple[str, float]],
        *,
        keep_accents: bool = False,
        language: str | None = None,
    ) -> None:
        if isinstance(words, str):
            raise InputError("a WordList takes a list of words; use read_words for a file")
        alphabet_of(language)  # This refuses an unknown language, even if there are no words.
        self._spelling = Spelling(keep_accents, language)
        spaced = self._spelling._replace(spaced=True)
        scores: dict[str, float] = {}
        phrases = []
        for item in words.items() if isinstance(words, Mapping) else words:
            word, score = (item, DEFAULT_SCORE) if isinstance(item, str) else item
            if not math.isfinite(score):
                raise InputError(f"the score of {word!r} is {score}, not a number")
            phrase = spaced(word)
            if (entry := phrase.replace(" ", "")) not in scores:
                scores[entry] = score
                if " " in phrase.strip():
                    phrases.append(phrase)
        # The phrases are in the order of their entries, so that one is found without an index.
        self._phrases = sorted(phrases, key=unspaced)
        self._alphabet, self._word_tables = tables_by_length(scores)

    def __len__(self) -> int:
        return sum(map(len, self._word_tables.values()))

    def __iter__(self) -> Iterator[str]:
        return (word for length in sorted(self._word_tables) for word in self._word_tables[length])

    def __contains__(self, word: str) -> bool:
        return self.score(word) is not None

    def __repr__(self) -> str:
        return f"<WordList of {len(self):,} words>"

    def score(self, word: str) -> float | None:
        """The score of a word as it is spelt in a grid, or None if it is not listed."""
        word_table = self._word_tables.get(len(word))
        if word_table is None or (row := word_table.row(word)) is None:
            return None
        return word_table.scores[row]


def tables_by_length(scores: Mapping[str, float]) -> tuple[str, dict[int, WordTable]]:
    """The alphabet and the word tables of words that are already spelt as entries."""
    by_length: defaultdict[int, list[str]] = defaultdict(list)
    for word, score in scores.items():
        if score:
            by_length[len(word)].append(word)
    letters: set[str] = set()
    word_tables = {}
    for length, words in by_length.items():
        if 0 < length <= MAX_WORD_LENGTH:
            words.sort(key=scores.__getitem__, reverse=True)
            text = "\n".join(["", *words, ""])
            letters.update(text.translate(dict.fromkeys(map(ord, letters))))
            word_tables[length] = WordTable(length, text, map(scores.__getitem__, words))
    return "".join(sorted(letters - {"\n"})), word_tables


def assemble(
    alphabet: str,
    word_tables: dict[int, WordTable],
    spelling: Spelling = PLAIN,
    phrases: Iterable[str] = (),
) -> WordList:
    """Make the word list that has these parts, which are trusted as they are."""
    words = WordList(())
    words._alphabet, words._word_tables = alphabet, word_tables
    words._spelling, words._phrases = spelling, list(phrases)
    return words


def rescored(words: WordList, word_tables: dict[int, WordTable]) -> WordList:
    """The list with other tables of its own words. It keeps its alphabet, spelling and phrases."""
    result = assemble(words._alphabet, word_tables, words._spelling)
    result._phrases = words._phrases
    return result


def with_any_letters(words: WordList, longest: int, letters: str) -> WordList:
    """The list in which every string of these letters, up to this length, is a word."""
    strings = (each for n in range(1, longest + 1) for each in product(letters, repeat=n))
    _, added = tables_by_length(dict.fromkeys(map("".join, strings), DEFAULT_SCORE))
    result = rescored(words, words._word_tables | added)
    result._alphabet = "".join(sorted({*words._alphabet, *letters}))
    return result


def spelling_of(words: WordList) -> Spelling:
    """How the list's words became entries; text that is to match them must go the same way."""
    return words._spelling


def spacings(words: WordList) -> Mapping[str, tuple[str, ...]]:
    """Each entry that a list wrote with spaces or hyphens, and its words, spelt as entries."""
    return {unspaced(phrase): tuple(phrase.split()) for phrase in words._phrases}


def spacing(words: WordList, entry: str) -> tuple[str, ...] | None:
    """`("ICE", "CREAM")` for ICECREAM; None if no list shows a break in the entry."""
    phrases = words._phrases
    place = bisect_left(phrases, entry, key=unspaced)
    is_found = place < len(phrases) and unspaced(phrases[place]) == entry
    return tuple(phrases[place].split()) if is_found else None


def unspaced(phrase: str) -> str:
    return phrase.replace(" ", "")


def with_earlier(words: WordList, read: Callable[[], WordList]) -> WordList:
    """Record how `earlier` is to read the same lists again."""
    words._read_earlier = read
    return words


def earlier(words: WordList) -> WordList:
    """The same lists with the first edition of the bundled one, which checkpoints may be of."""
    return words._read_earlier() if words._read_earlier else words


def parts(words: WordList) -> tuple[str, dict[int, WordTable]]:
    """A list's alphabet and word tables, which are not part of the public interface."""
    return words._alphabet, words._word_tables
