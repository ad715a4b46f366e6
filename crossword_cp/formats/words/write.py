"""Write word lists as plain `WORD;SCORE` text, and change single lines of one."""

import codecs
import os
import re
from collections.abc import Iterable, Mapping

from crossword_cp.errors import InputError, located, note
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.files import GZIP_MAGIC, as_text, naming, read_bytes, source_name
from crossword_cp.formats.words.read import MAX_LIST_BYTES, add_words, charset_of
from crossword_cp.lexicon.named import locate
from crossword_cp.puzzle.letters import Spelling, written_out
from crossword_cp.puzzle.words import MAX_WORD_LENGTH

_OTHER_SEPARATOR = r"[^#;,\t]*[,\t][^;]*$"


def list_line(word: str, score: float) -> str:
    """Write an entry as a line of a list, such as `CAT;50`."""
    return f"{written_out(word)};{score:.15g}"


def scores_in(source: str, spelling: Spelling, charset: str | None) -> dict[str, float]:
    """Every word of a list, in its order, with the banned ones that a `WordList` leaves out."""
    scores: dict[str, float] = {}
    path = locate(source)
    add_words(
        (source_name(path), read_bytes(path, MAX_LIST_BYTES)), spelling, charset, scores, note
    )
    return scores


def merged(
    sources: Iterable[str], keep: str, language: str | None, charset: str | None
) -> list[tuple[str, float]]:
    """Join lists, with their bans, accents, spaces and order. `keep` is as in `merge_lists`."""
    as_written = Spelling(keep_accents=True, language=language, spaced=True)
    scores: dict[str, float] = {}
    phrases: dict[str, str] = {}
    for source in sources:
        own: dict[str, float] = {}
        for phrase, score in scores_in(source, as_written, charset).items():
            entry = phrase.replace(" ", "")
            own.setdefault(entry, score)
            if " " in phrase.strip():
                phrases.setdefault(entry, " ".join(phrase.split()))
        for entry, score in own.items():
            scores[entry] = _kept_score(keep, scores.get(entry, score), score)
    return [(phrases.get(entry, entry), score) for entry, score in scores.items()]


def _kept_score(keep: str, earlier: float, later: float) -> float:
    if keep == "first":
        return earlier
    if earlier == 0 or later == 0:
        return 0
    return max(earlier, later) if keep == "highest" else min(earlier, later)


def entry_of(typed: str, spelling: Spelling) -> str:
    """Spell a word that the user typed, or raise an error if it cannot be an entry."""
    entry = spelling(typed)
    if not 0 < len(entry) <= MAX_WORD_LENGTH:
        raise InputError(f"{typed!r} is not a word of 1 to {MAX_WORD_LENGTH} letters")
    return entry


class OwnList:
    """A plain list being edited. The lines that are not changed stay exactly as they were.

    Hold `store.locked` from making one until its last change, or another's edit may be lost.
    """

    def __init__(self, path: str, spelling: Spelling, charset: str | None = None) -> None:
        self._path, self._spelling = path, spelling
        data = read_bytes(path, MAX_LIST_BYTES) if os.path.exists(path) else b""
        if data.startswith(GZIP_MAGIC) or path.endswith(".gz"):
            raise self._not_plain()
        with naming(path):
            text, codec = as_text(data, charset_of(path, charset))
        self._codec = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else codec
        ending = re.search("\r\n|\r|\n", text)
        self._ending = ending[0] if ending else "\n"
        self._lines = re.split("\r\n|\r|\n", text.removeprefix("\ufeff"))
        if not self._lines[-1]:
            self._lines.pop()
        # We could read a WORD;SCORE line added to a CSV table, but the program that made it cannot.
        table_rows = sum(bool(re.match(_OTHER_SEPARATOR, line)) for line in self._lines)
        if 2 * table_rows > len(self._lines):
            raise self._not_plain()
        self.scores = self._parse()

    def set(self, changes: Mapping[str, float]) -> None:
        """Give each word, as it was typed, its score, and save the list."""
        wanted = {self._spelling(typed): score for typed, score in changes.items()}
        self._lines = [self._rescored(line, wanted) for line in self._lines]
        as_typed = self._spelling._replace(keep_accents=True, spaced=True)
        phrases = {self._spelling(typed): " ".join(as_typed(typed).split()) for typed in changes}
        for entry, phrase in phrases.items():
            if entry not in self.scores:
                self._lines.append(list_line(phrase, wanted[entry]))
        # A file that only looks plain, such as a table, would now read otherwise than intended.
        expected = self.scores | {entry: float(f"{score:.15g}") for entry, score in wanted.items()}
        if self._parse() != expected:
            raise self._not_plain()
        try:
            data = self._ending.join([*self._lines, ""]).encode(self._codec)
        except UnicodeEncodeError as error:
            cause = f"its character set, {self._codec}, has no {error.object[error.start]}"
            raise located(self._path, None, f"{cause}; save it as UTF-8") from None
        write_whole(self._path, data)
        self.scores = expected

    def _rescored(self, line: str, wanted: Mapping[str, float]) -> str:
        """Give the line its word's new score, if it has one, and keep its clue and comment."""
        fields, *comment = line.partition(" # ")
        word, *rest = fields.split(";")
        entry = self._spelling(word)
        if word.lstrip().startswith("#") or entry not in wanted:
            return line
        return ";".join([word, f"{wanted[entry]:.15g}", *rest[1:]]) + "".join(comment)

    def _parse(self) -> dict[str, float]:
        scores: dict[str, float] = {}
        if any(line.strip()[:1] not in ("", "#") for line in self._lines):
            data = "\n".join(self._lines).encode()
            add_words((self._path, data), self._spelling, None, scores, lambda _: None)
        return scores

    def _not_plain(self) -> InputError:
        advice = "`crossword-cp words merge` writes a copy that is"
        return located(self._path, None, f"only plain WORD;SCORE text can be edited; {advice}")
