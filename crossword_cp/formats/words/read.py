"""Read word lists from files."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from crossword_cp.errors import note
from crossword_cp.formats.files import (
    MEGABYTE,
    InMemory,
    Source,
    decode,
    read_bytes,
    source_name,
    unpack,
)
from crossword_cp.lexicon.named import BUNDLED as BUNDLED
from crossword_cp.lexicon.named import FIRST_BUNDLED, is_kept, locate
from crossword_cp.puzzle.letters import Spelling, alphabet_of, is_mark
from crossword_cp.puzzle.words import (
    WordList,
    assemble,
    tables_by_length,
    unspaced,
    with_earlier,
    with_source,
)

MAX_LIST_BYTES = 512 * MEGABYTE
_WORTH_CACHING = 100_000  # bytes

_File = tuple[str, bytes]


def read_words(
    *paths: Source,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> WordList:
    """The words of these lists, or of the bundled English list if there are none.

    The first mention of a word sets its score, so put your own list before a general one.
    Unless there is a file of that name, a name stands for a list that `crossword-cp words` keeps,
    such as `bundled`. `language`, such as `es`, chooses a crossword alphabet, and `charset` is
    that of the files, if they are in neither Unicode nor Windows-1252.
    """
    found = [p if isinstance(p, InMemory) else locate(os.fspath(p)) for p in paths or [BUNDLED]]
    contents = [(source_name(p), read_bytes(p, MAX_LIST_BYTES)) for p in found]
    words = words_from_bytes(contents, keep_accents, language, charset)
    if BUNDLED not in found:
        return words
    others = [None if name == BUNDLED else (name, data) for name, data in contents]
    return with_earlier(
        words, partial(_with_first_edition, others, keep_accents, language, charset)
    )


def _with_first_edition(
    others: list[_File | None], keep_accents: bool, language: str | None, charset: str | None
) -> WordList:
    first = FIRST_BUNDLED, read_bytes(FIRST_BUNDLED)
    return words_from_bytes([other or first for other in others], keep_accents, language, charset)


def words_from_bytes(
    contents: Sequence[_File],
    keep_accents: bool,
    language: str | None = None,
    charset: str | None = None,
) -> WordList:
    """The words of files that are already in memory, each given with its name."""
    alphabet_of(language)
    spelling = Spelling(keep_accents, language)
    key = None
    if _is_small(contents):
        parsed = _parse(contents, spelling, charset)
    else:
        from crossword_cp.formats.words import cache as word_cache

        key = word_cache.key(contents, spelling, charset)
        cached = word_cache.load(key)
        parsed = cached or _parse(contents, spelling, charset)
        if not cached:
            word_cache.store(key, *parsed)
    words, notes = parsed
    for message in notes:
        note(message)
    spaced = spelling._replace(spaced=True)
    return with_source(words, spelling, partial(_phrases, contents, spaced, charset, key))


def _is_small(contents: Sequence[_File]) -> bool:
    return sum(len(data) for _, data in contents) < _WORTH_CACHING


def _parse(
    contents: Sequence[_File], spelling: Spelling, charset: str | None
) -> tuple[WordList, list[str]]:
    scores: dict[str, float] = {}
    notes: list[str] = []
    for file in contents:
        add_words(file, spelling, charset, scores, notes.append)
    alphabet, word_tables = tables_by_length(scores)
    if marks := [each for each in alphabet if is_mark(each)]:
        sign = f"a sign such as ◌{marks[0]} takes a cell of its own"
        notes.append(f"one syllable to a cell is not supported: {sign}")
    return assemble(alphabet, word_tables), notes


def _phrases(
    contents: Sequence[_File], spaced: Spelling, charset: str | None, key: str | None
) -> list[str]:
    """Find the entries whose first mention in a list has spaces or hyphens."""
    from crossword_cp.formats.words import cache as word_cache

    def find() -> str:
        phrases = []
        for file in contents:
            written: dict[str, float] = {}
            add_words(file, spaced, charset, written, lambda _: None)
            first = {phrase.replace(" ", ""): phrase for phrase in reversed(written)}
            phrases += [phrase for phrase in first.values() if " " in phrase.strip()]
        return "\n".join(sorted(phrases, key=unspaced))

    if key is None:
        return find().splitlines()
    return word_cache.remembered(f"{key}-phrases", find).splitlines()


def add_words(
    file: _File,
    spelling: Spelling,
    charset: str | None,
    scores: dict[str, float],
    warn: Callable[[str], None],
) -> None:
    """Add the words of a file to `scores`. A word that is already there keeps its score."""
    from crossword_cp.formats.words.text import parse_words

    parse_words(list_as_text(file, charset, warn), file[0], spelling, scores, warn)


def charset_of(path: str, charset: str | None) -> str | None:
    """Return `charset`, unless this is a named list: those are always saved in UTF-8."""
    return None if is_kept(path) else charset


def list_as_text(file: _File, charset: str | None, warn: Callable[[str], None]) -> str:
    """Unpack and decode a list, and refuse a file of any other kind."""
    from crossword_cp.formats.words.other_files import refuse_binary_kinds, refuse_text_kinds

    name, data = file
    data = unpack(data, name, MAX_LIST_BYTES)
    refuse_binary_kinds(data, name)
    text = decode(data, name, warn, charset_of(name, charset))
    refuse_text_kinds(text, name)
    return text
