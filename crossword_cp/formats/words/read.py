"""Read word lists from files."""

import os
from array import array
from collections.abc import Callable, Sequence
from functools import partial

from crossword_cp.errors import Parameter, note, parts_of
from crossword_cp.formats.files import (
    MEGABYTE,
    InMemory,
    Source,
    decode,
    naming,
    read_bytes,
    source_name,
    unpack,
)
from crossword_cp.lexicon.cache import remembered
from crossword_cp.lexicon.named import BUNDLED, FIRST_BUNDLED, is_kept, locate
from crossword_cp.puzzle.letters import Spelling, alphabet_of, is_mark
from crossword_cp.puzzle.words import WordList, WordTable, assemble, tables_by_length, with_earlier

MAX_LIST_BYTES = 512 * MEGABYTE

_File = tuple[str, bytes]
"""A file's name and its content."""
_Parsed = tuple[str, dict[int, tuple[str, bytes]], str, list[list[tuple[bool, str]]]]
"""Lists as they are cached: the alphabet, each length's text and scores, the phrases, the notes."""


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
    contents = [read_list_file(path) for path in paths or [BUNDLED]]
    words = words_from_bytes(contents, keep_accents, language, charset)
    if BUNDLED not in dict(contents):
        return words
    others = [None if name == BUNDLED else (name, data) for name, data in contents]
    return with_earlier(
        words, partial(_with_first_edition, others, keep_accents, language, charset)
    )


def read_list_file(source: Source) -> _File:
    """Read the file of a list that is given by its path or by its name."""
    path = source if isinstance(source, InMemory) else locate(os.fspath(source))
    return source_name(path), read_bytes(path, MAX_LIST_BYTES)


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
    names = [name for name, _ in contents]  # The notes quote them.
    alphabet, stored, phrases, notes = remembered(
        "words",
        [data for _, data in contents],
        (spelling, charset, names),
        partial(_parse, contents, spelling, charset),
    )
    for parts in notes:
        note(*(Parameter(text) if is_parameter else text for is_parameter, text in parts))
    word_tables = {
        length: WordTable(length, text, array("d", scores))
        for length, (text, scores) in stored.items()
    }
    return assemble(alphabet, word_tables, spelling, phrases.splitlines())


def _parse(contents: Sequence[_File], spelling: Spelling, charset: str | None) -> _Parsed:
    scores: dict[str, float] = {}
    phrases: dict[str, str] = {}
    notes: list[str] = []
    for file in contents:
        phrases = add_words(file, spelling, charset, scores, notes.append) | phrases
    alphabet, word_tables = tables_by_length(scores)
    if marks := [each for each in alphabet if is_mark(each)]:
        sign = f"a sign such as ◌{marks[0]} takes a cell of its own"
        notes.append(f"one syllable to a cell is not supported: {sign}")
    return (
        alphabet,
        {length: (each.text, each.scores.tobytes()) for length, each in word_tables.items()},
        "\n".join(phrases[entry] for entry in sorted(phrases)),
        [[(isinstance(part, Parameter), str(part)) for part in parts_of(each)] for each in notes],
    )


def add_words(
    file: _File,
    spelling: Spelling,
    charset: str | None,
    scores: dict[str, float],
    warn: Callable[[str], None],
) -> dict[str, str]:
    """Add the words of a file to `scores`. A word that is already there keeps its score.

    Return the phrase of each entry whose first mention in the file has spaces or hyphens.
    """
    from crossword_cp.formats.words.text import parse_words

    name, _ = file
    text = list_as_text(file, charset, warn)
    with naming(name):
        return parse_words(text, name, spelling, scores, lambda said: warn(f"{name}: {said}"))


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
