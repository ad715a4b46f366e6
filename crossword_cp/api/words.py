"""Keep, edit, merge, compare and export word lists.

Wherever a function takes a list, give its path or its name. `keep_accents`, `language` and
`charset` are as in `read_words`.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from crossword_cp.errors import InputError, Parameter, note
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.files import Source, source_name
from crossword_cp.formats.markup import printable
from crossword_cp.formats.words import read, write
from crossword_cp.lexicon import named
from crossword_cp.lexicon.search import search_words
from crossword_cp.puzzle.letters import Spelling, written_out
from crossword_cp.puzzle.words import DEFAULT_SCORE, MAX_WORD_LENGTH

_LARGEST_SCORE = 1e15
_MERGE_RULES = ("first", "highest", "lowest")


@dataclass(frozen=True)
class NamedList:
    """A list that goes by a name. If it cannot be read, `error` says why and `size` is 0."""

    name: str
    path: str
    size: int
    error: str | None = None

    def __str__(self) -> str:
        return f"{self.name:<12} {self.size:>9,}  {self.error or self.path}"


@dataclass(frozen=True)
class NamedLists:
    """The lists that are here, and the name and title of each that `get_list` could add."""

    lists: Sequence[NamedList]
    downloadable: Mapping[str, str]

    def __str__(self) -> str:
        return "\n".join(map(str, self.lists))


@dataclass(frozen=True)
class SavedList:
    """A list that was saved: its file, its number of words, and its licence if it came with one."""

    path: str
    size: int
    licence: str

    def __str__(self) -> str:
        return f"saved {self.size:,} {'word' if self.size == 1 else 'words'} in {self.path}"


@dataclass(frozen=True)
class ScoreChange:
    """A word's score before and after. None means that it is not listed, and 0 is a ban."""

    word: str
    old: float | None
    new: float | None

    def __str__(self) -> str:
        sign = "~"
        if self.old is None:
            sign = "+"
        elif self.new is None:
            sign = "-"
        scores = [f"{score:.15g}" for score in (self.old, self.new) if score is not None]
        return f"{sign} {written_out(self.word)};{' -> '.join(scores)}"


@dataclass(frozen=True)
class ListEdit:
    """What an edit did to each word that it named. `is_new` says that it made the file."""

    path: str
    changes: Sequence[ScoreChange]
    is_new: bool

    def __str__(self) -> str:
        lines = []
        for change in self.changes:
            if change.old is None:
                effect = "new"
            else:
                effect = "unchanged" if change.old == change.new else f"was {change.old:.15g}"
            lines.append(f"{written_out(change.word)};{change.new:.15g} ({effect})")
        return "\n".join(lines)


@dataclass(frozen=True)
class ListComparison:
    """The words in which two lists differ, in alphabetical order, and how many are alike."""

    changes: Sequence[ScoreChange]
    alike: int

    @property
    def lost(self) -> list[ScoreChange]:
        """The words that only the old list has."""
        return [change for change in self.changes if change.new is None]

    @property
    def gained(self) -> list[ScoreChange]:
        """The words that only the new list has."""
        return [change for change in self.changes if change.old is None]

    @property
    def rescored(self) -> list[ScoreChange]:
        """The words that both lists have, with different scores."""
        return [change for change in self.changes if None not in (change.old, change.new)]

    def __str__(self) -> str:
        return "\n".join(map(str, self.changes))


@dataclass(frozen=True)
class ScoredWords:
    """Words and their scores, in order. It prints as the text of a word list."""

    words: Sequence[tuple[str, float]]
    with_scores: bool = True

    def __str__(self) -> str:
        if self.with_scores:
            return "\n".join(write.list_line(word, score) for word, score in self.words)
        return "\n".join(written_out(word) for word, _ in self.words)


def read_scores(
    path: Source,
    *,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> dict[str, float]:
    """Give each word of one list its score. Unlike a `WordList`, this has the bans, as 0."""
    scores: dict[str, float] = {}
    spelling = Spelling(keep_accents, language)
    read.add_words(read.read_list_file(path), spelling, charset, scores, note)
    return scores


def list_paths() -> dict[str, str]:
    """Give the name and the path of the bundled list and each named one, without reading them."""
    return {"bundled": named.BUNDLED} | named.stored()


def named_lists() -> NamedLists:
    """Describe the bundled list and each list in the user's data folder."""
    stored = list_paths()
    lists = []
    for name, path in stored.items():
        try:
            lists.append(NamedList(name, path, len(read.read_words(path))))
        except InputError as error:
            lists.append(NamedList(name, path, 0, error.message))
    absent = {name: each.title for name, each in named.PUBLISHED.items() if name not in stored}
    return NamedLists(lists, absent)


def get_list(
    name: str, source: Source | None = None, *, replace: bool = False, charset: str | None = None
) -> SavedList:
    """Keep a copy of a file or a URL under a name. The published list `nexus` needs no source.

    Nothing is written until all of it has arrived and has been read as a word list. `charset`
    overrules the one that a server states.
    """
    path = named.stored_path(name)
    _require_free(name, path, replace)
    licence_url = None
    if source is None:
        if name.lower() not in named.PUBLISHED:
            known = ", ".join(named.PUBLISHED)
            raise InputError(f"give a file or a URL for {name}; only {known} needs none")
        _, source, licence_url = named.PUBLISHED[name.lower()]
    licence = ""
    if re.match("(?i)https?://", source := os.fspath(source)):
        from crossword_cp.formats.words.download import download_licence, download_list

        if licence_url:
            licence = download_licence(licence_url)
        text = download_list(source, charset, replaces=path)
    else:
        text = read.list_as_text(read.read_list_file(source), charset, note)
    words = read.words_from_bytes([(source_name(source), text.encode())], keep_accents=False)
    write.make_folder()
    with write.locked(path):
        # Another command may have made the list during the download.
        _require_free(name, path, replace)
        write.save(path, text, licence)
    if named.is_file(name) and not (os.path.exists(source) and os.path.samefile(name, source)):
        note(f"in this folder, {name} means the file of that name, and not this list")
    return SavedList(path, len(words), printable(licence).strip())


def _require_free(name: str, path: str, replace: bool) -> None:
    if os.path.exists(path) and not replace:
        cause = f"there is a list named {name} already, in {path}; to replace it, use "
        raise InputError(cause, Parameter("replace", True))


def remove_list(name: str) -> str:
    """Delete a named list, and return the path that it had."""
    path = named.stored_path(name)
    if not os.path.exists(path):
        raise InputError(f"there is no list named {name}")
    with write.locked(path):
        write.delete(path)
    return path


def add_words(
    own: Source,
    words: Iterable[str],
    *,
    score: float | None = None,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> ListEdit:
    """Add words to a list, at `score` or else 50. Those already in it keep their scores."""
    scores = dict.fromkeys(_unscored(words), DEFAULT_SCORE if score is None else score)
    return _edit(own, scores, Spelling(keep_accents, language), charset, only_new=True)


def set_scores(
    own: Source,
    scores: Mapping[str, float],
    *,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> ListEdit:
    """Set the scores of words in a list, and add any that it lacks.

    Like `add_words` and `ban_words`, it makes the list if need be, keeps its comments and clues,
    and waits for any other edit of it to end.
    """
    return _edit(own, scores, Spelling(keep_accents, language), charset)


def ban_words(
    own: Source,
    words: Iterable[str],
    *,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> ListEdit:
    """Score words 0 in a list, which bans them from the lists that are read after it."""
    scores = dict.fromkeys(_unscored(words), 0)
    return _edit(own, scores, Spelling(keep_accents, language), charset)


def _unscored(words: Iterable[str]) -> list[str]:
    """Refuse text such as `CAT;60` or `CAT,DOG`, which would be spelt as one word."""
    if isinstance(words, str):
        raise InputError(f"expected a list of words, as in [{words!r}]")
    words = list(words)
    for text in words:
        if re.search(r"[=;]|,\S|^[-+]?[\d.]+$", text):
            raise InputError(
                f"{text!r} is not one word; give each by itself, and a score with ",
                Parameter("score"),
            )
    return words


def _edit(
    own: Source,
    scores: Mapping[str, float],
    spelling: Spelling,
    charset: str | None,
    only_new: bool = False,
) -> ListEdit:
    entries = {typed: spelling(typed) for typed in scores}
    for typed, entry in entries.items():
        if not 0 < len(entry) <= MAX_WORD_LENGTH:
            raise InputError(f"{typed!r} is not a word of 1 to {MAX_WORD_LENGTH} letters")
    if not all(abs(score) < _LARGEST_SCORE for score in scores.values()):
        raise InputError("a score is an ordinary number, such as 50")
    path = _path_to_edit(os.fspath(own))
    with write.locked(path):
        existed = os.path.exists(path)
        listed = write.OwnList(path, spelling, charset)
        before = listed.scores
        if only_new:
            scores = {typed: scores[typed] for typed in scores if entries[typed] not in before}
        if scores:
            listed.set(scores)
    changes = [
        ScoreChange(entry, before.get(entry), listed.scores[entry])
        for entry in dict.fromkeys(entries.values())
    ]
    return ListEdit(path, changes, is_new=bool(scores) and not existed)


def _path_to_edit(own: str) -> str:
    if own == "-":
        raise InputError("standard input cannot be edited; name a list or a file")
    if named.is_file(own):
        return own
    # A published list must be downloaded first: a few words under its name would pass for it.
    path = named.locate(own) if own.lower() in named.PUBLISHED else named.stored_path(own)
    write.make_folder()
    return path


def compare_lists(
    old: Source,
    new: Source,
    *,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> ListComparison:
    """Find the words that `new` lacks, gains or scores otherwise. A ban counts as a score of 0."""
    before = read_scores(old, keep_accents=keep_accents, language=language, charset=charset)
    after = read_scores(new, keep_accents=keep_accents, language=language, charset=charset)
    differing = {word for word, _ in before.items() ^ after.items()}
    changes = [ScoreChange(word, before.get(word), after.get(word)) for word in sorted(differing)]
    return ListComparison(changes, alike=len(before.keys() - differing))


def merge_lists(
    *lists: Source,
    keep: str = "first",
    output: Source | None = None,
    force: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> ScoredWords:
    """Join lists into one that can be edited, with their bans, accents and spaces.

    A word in several lists keeps its `first`, `highest` or `lowest` score; under the last two, any
    ban holds. Comments and clues are not copied. `output` and `force` are as in `export_words`.
    """
    if keep not in _MERGE_RULES:
        raise InputError(Parameter("keep"), f" is one of {', '.join(_MERGE_RULES)}, not {keep!r}")
    if not lists:
        raise InputError("there are no lists to merge")
    _require_writable(output, lists, force)
    as_written = Spelling(keep_accents=True, language=language)
    scores: dict[str, float] = {}
    phrases: dict[str, str] = {}
    for source in lists:
        own: dict[str, float] = {}
        file = read.read_list_file(source)
        phrases = read.add_words(file, as_written, charset, own, note) | phrases
        for entry, score in own.items():
            scores[entry] = _kept_score(keep, scores.get(entry, score), score)
    spaced = {entry: " ".join(phrase.split()) for entry, phrase in phrases.items()}
    words = [(spaced.get(entry, entry), score) for entry, score in scores.items()]
    return _written(ScoredWords(words), output)


def _kept_score(keep: str, earlier: float, later: float) -> float:
    if keep == "first":
        return earlier
    if earlier == 0 or later == 0:
        return 0
    return max(earlier, later) if keep == "highest" else min(earlier, later)


def export_words(
    *lists: Source,
    output: Source | None = None,
    force: bool = False,
    min_score: float | None = None,
    lengths: range | None = None,
    screen: bool = False,
    with_scores: bool = True,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> ScoredWords:
    """List the words that a fill could use, sorted and spelt as in a grid, for another program.

    They are also written to `output`, if it is given. A file that holds someone's work, such as
    another list, is replaced only under `force`. The filters are as in `search_words`.
    """
    _require_writable(output, lists, force)
    words = read.read_words(*lists, keep_accents=keep_accents, language=language, charset=charset)
    found = search_words(words, "*", min_score=min_score, lengths=lengths, screen=screen)
    if not found:
        raise InputError("no word is left to export")
    return _written(ScoredWords(sorted(found), with_scores), output)


def _written(result: ScoredWords, output: Source | None) -> ScoredWords:
    if output is not None:
        write_whole(output, f"{result}\n".encode())
    return result


def _require_writable(output: Source | None, lists: Sequence[Source], force: bool) -> None:
    if output is None:
        return
    from crossword_cp.formats.overwriting import require_replaceable
    from crossword_cp.formats.puzzles.output import FORMATS, WELL_KNOWN

    name = os.fspath(output)
    extension = os.path.splitext(name)[1][1:].lower()
    if extension in WELL_KNOWN or (extension in FORMATS and extension != "text"):
        raise InputError(f"{name}: a list is written as WORD;SCORE text; name it .dict or .txt")
    inputs = [named.locate(os.fspath(each)) for each in lists]
    require_replaceable(output, inputs=inputs, force=force)
    if name.lower() in named.stored():
        note(f"in this folder, the file {name} will hide the list of that name")
