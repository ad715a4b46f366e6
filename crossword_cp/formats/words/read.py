"""Read word lists from files."""

import os
from collections.abc import Sequence
from functools import partial

import crossword_cp
from crossword_cp.errors import note
from crossword_cp.formats.files import MEGABYTE, Source, decode, read_bytes, source_name, unpack
from crossword_cp.puzzle.words import WordList, assemble, tables_by_length, with_earlier

_DATA = os.path.join(crossword_cp.__path__[0], "data")
BUNDLED, FIRST_BUNDLED = (os.path.join(_DATA, f"english{n}.dict.gz") for n in ("", "-1"))
_BUNDLED_NAMES = {"bundled": BUNDLED, "bundled-1": FIRST_BUNDLED}
MAX_LIST_BYTES = 512 * MEGABYTE
_WORTH_CACHING = 100_000  # bytes


def read_words(*paths: Source, keep_accents: bool = False) -> WordList:
    """The words of these lists, or of the bundled English list if there are none.

    The first mention of a word sets its score, so put your own list before a general one.
    Unless there is a file of that name, `bundled` stands for the bundled list, and `bundled-1`
    for its first edition.
    """
    found = [
        path if os.path.isfile(path) else _BUNDLED_NAMES.get(os.fspath(path), path)
        for path in paths or [BUNDLED]
    ]
    contents = [(source_name(p), read_bytes(p, MAX_LIST_BYTES)) for p in found]
    words = words_from_bytes(contents, keep_accents)
    if BUNDLED not in found:
        return words
    others = [None if name == BUNDLED else (name, data) for name, data in contents]
    return with_earlier(words, partial(_with_first_edition, others, keep_accents))


def _with_first_edition(others: list[tuple[str, bytes] | None], keep_accents: bool) -> WordList:
    first = FIRST_BUNDLED, read_bytes(FIRST_BUNDLED)
    return words_from_bytes([other or first for other in others], keep_accents)


def words_from_bytes(contents: Sequence[tuple[str, bytes]], keep_accents: bool) -> WordList:
    """The words of files that are already in memory, each given with its name."""
    if sum(len(data) for _, data in contents) < _WORTH_CACHING:
        parsed = _parse(contents, keep_accents)
    else:
        from crossword_cp.formats.words import cache as word_cache

        key = word_cache.key(contents, keep_accents)
        cached = word_cache.load(key)
        parsed = cached or _parse(contents, keep_accents)
        if not cached:
            word_cache.store(key, *parsed)
    words, notes = parsed
    for message in notes:
        note(message)
    return words


def _parse(contents: Sequence[tuple[str, bytes]], keep_accents: bool) -> tuple[WordList, list[str]]:
    from crossword_cp.formats.words.text import parse_words

    scores: dict[str, float] = {}
    notes: list[str] = []
    for name, data in contents:
        text = decode(unpack(data, name, MAX_LIST_BYTES), name, notes.append)
        parse_words(text, name, keep_accents, scores, notes.append)
    return assemble(*tables_by_length(scores)), notes
