"""What kind of entry an English word or phrase is: an abbreviation, a name, a made-up form.

`scripts/build_kinds.py` makes the table, as a heading and then sorted lines of `ENTRY SCORE:MARKS`.
The score is the bundled list's, and each mark is the letter of a kind. An entry that has no line
is judged by its spelling.
"""

import mmap
import os
from collections.abc import Callable
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import crossword_cp

TABLE = os.path.join(crossword_cp.__path__[0], "data", "kinds.txt")


class EntryKind(StrEnum):
    """One thing that an editor would notice about an entry. Its value is a plain description."""

    GRIM = "a grim or unpleasant subject"
    MADE_UP = "a made-up form"
    FRAGMENT = "a phrase that does not stand alone"
    PARTIAL = "a partial"
    AFFIX = "a prefix or suffix"
    ABBREVIATION = "an abbreviation"
    FOREIGN = "a foreign word"
    LESSER_NAME = "a lesser-known name"
    CROSSWORDESE = "crosswordese"
    UNFAMILIAR = "unfamiliar"
    UNPROVEN = "a phrase that the lexicon lacks"
    NAME = "a name"
    LIVELY = "lively"
    EVERYDAY = "in everyday use"
    """It is so well known that being an abbreviation or foreign is no fault, like NASA or ALOHA."""
    COMMON = "a common word"
    """Phrases are recognised by being made of these."""


MARKS = dict(zip("gmdpxafLcu?nlew", EntryKind, strict=True))
"""The letter that stands for each kind in the table."""

_SHORTEST_PHRASE = 7
_MOST_WORDS = 5
_LONGEST_COMMON_WORD = 11
_LETTERS_PER_WORD = 2.7
_AFFIXES_THAT_MAKE_UP_WORDS = (
    *[("", ending, "") for ending in ("LESS", "NESS", "NESSES", "LIKE", "ISH", "LY", "ABLE")],
    *[("", ending, "") for ending in ("ER", "ERS", "EST")],
    *[("", ending, "E") for ending in ("ER", "ERS", "EST", "ABLE")],
    *[("", ending, "Y") for ending in ("ILY", "IER", "IEST", "INESS")],
    *[(prefix, "", "") for prefix in ("RE", "UN", "NON", "MIS", "DE", "PRE")],
)
"""A prefix, an ending, and the letter that the ending takes the place of."""
_PREFIXES = tuple(prefix for prefix, _, _ in _AFFIXES_THAT_MAKE_UP_WORDS if prefix)
_ENDINGS = tuple(ending for _, ending, _ in _AFFIXES_THAT_MAKE_UP_WORDS if ending)
_DANGLING_WORDS = frozenset(
    "A AN THE AND OR OF TO AT FOR FROM WITH INTO ONTO UPON AS ABOVE BELOW THAN".split()  # noqa: SIM905
)

Lookup = Callable[[str], str | None]
"""A function from an entry to the rest of its line in the table, if it has one."""


class Knowledge(NamedTuple):
    """What the lexicon knows of an entry."""

    score: int
    """Its score in the bundled list, or 0 if the table lacks it."""
    kinds: frozenset[EntryKind]


def kinds_of(entry: str) -> frozenset[EntryKind]:
    """The kinds of an entry that is spelt as in a grid. A plain word may have none."""
    return knowledge_of(entry).kinds


def knowledge_of(entry: str) -> Knowledge:
    """Look one entry up, without loading the table."""
    return parsed(label_of(entry, _search_table))


def label_of(entry: str, look_up: Lookup) -> str:
    """An entry's `SCORE:MARKS`, from the table or else from its spelling."""
    if label := look_up(entry):
        return label
    if _is_made_up(entry, look_up):
        return "0:m"
    if len(entry) >= _SHORTEST_PHRASE:
        most_words = min(_MOST_WORDS, int(len(entry) / _LETTERS_PER_WORD))
        if last_word := _last_word(entry, most_words, look_up):
            return "0:d" if last_word in _DANGLING_WORDS else "0:?"
    return "0:u"


@cache
def parsed(label: str) -> Knowledge:
    score, _, marks = label.partition(":")
    return Knowledge(int(score), frozenset(MARKS[mark] for mark in marks))


def whole_table() -> dict[str, str]:
    """Every entry of the table and its label, for work on a whole list."""
    table = _table()
    fields = iter(table[table.find(b"\n") :].decode().split())
    return dict(zip(fields, fields, strict=True))


def table_heading() -> str:
    """The table's first line, whose checksum changes whenever the table does."""
    table = _table()
    return table[: table.find(b"\n")].decode()


def _is_made_up(entry: str, look_up: Lookup) -> bool:
    """Whether an unknown entry is a known word with an affix, or the plural of a name."""
    if entry.endswith("S") and not set(look_up(entry[:-1]) or "").isdisjoint("nfm"):
        return True
    if not (entry.endswith(_ENDINGS) or entry.startswith(_PREFIXES)):
        return False
    for prefix, ending, replaced in _AFFIXES_THAT_MAKE_UP_WORDS:
        if entry.endswith(ending) and entry.startswith(prefix):
            base = entry[len(prefix) : len(entry) - len(ending)] + replaced
            if len(base) > 2 and look_up(base):
                return True
    return False


def _last_word(text: str, most_words: int, look_up: Lookup) -> str | None:
    """The last word of the text, if it divides into two to `most_words` common words."""
    for stop in range(min(len(text) - 1, _LONGEST_COMMON_WORD), 0, -1):
        label = look_up(text[:stop])
        if label and "w" in label:
            rest = text[stop:]
            if "w" in (look_up(rest) or ""):
                return rest
            if most_words > 2 and (last := _last_word(rest, most_words - 1, look_up)):
                return last
    return None


def _search_table(entry: str) -> str | None:
    """Find an entry's label by bisecting the table's text."""
    table, key = _table(), entry.encode()
    # Both ends of the range are always at the start of a line.
    low, high = table.find(b"\n") + 1, len(table)
    while low < high:
        start = table.rfind(b"\n", 0, (low + high) // 2) + 1
        stop = table.find(b"\n", start)
        listed, label = table[start:stop].split()
        if listed == key:
            return label.decode()
        low, high = (stop + 1, high) if listed < key else (low, start)
    return None


@cache
def _table() -> mmap.mmap:
    with open(TABLE, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
