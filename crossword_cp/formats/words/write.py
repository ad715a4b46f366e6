"""Write word lists as plain `WORD;SCORE` text, and change single lines of one."""

import codecs
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping

from crossword_cp.errors import InputError, located, note
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.files import as_text, naming, read_bytes, source_name
from crossword_cp.formats.words.read import MAX_LIST_BYTES, add_words
from crossword_cp.lexicon.named import locate
from crossword_cp.puzzle.letters import Spelling, written_out
from crossword_cp.puzzle.words import MAX_WORD_LENGTH

_LARGEST_SCORE = 1e15
_OTHER_SEPARATOR = r"[^#;,\t]*[,\t][^;]*$"
RULES: dict[str, Callable[[float, float], float]] = {
    "first": lambda earlier, later: earlier,
    "highest": lambda earlier, later: earlier and later and max(earlier, later),
    "lowest": lambda earlier, later: earlier and later and min(earlier, later),
}
"""How two scores of a word become one. Neither `highest` nor `lowest` lifts a ban."""


def list_text(scored: Iterable[tuple[str, float]]) -> str:
    return "".join(f"{_line(word, score)}\n" for word, score in scored)


def _line(word: str, score: float) -> str:
    return f"{written_out(word)};{score:.15g}"


def scores_in(source: str, spelling: Spelling, charset: str | None) -> dict[str, float]:
    """Every word of a list, in its order, with the banned ones that a `WordList` leaves out."""
    scores: dict[str, float] = {}
    data = read_bytes(locate(source), MAX_LIST_BYTES)
    add_words((source_name(source), data), spelling, charset, scores, note)
    return scores


def merged(
    sources: Iterable[str], rule: str, language: str | None, charset: str | None
) -> list[tuple[str, float]]:
    """Bans, accents, spaces and order are kept, so it reads as the lists would, one by one."""
    scores: dict[str, float] = {}
    phrases: dict[str, str] = {}
    for source in sources:
        own: dict[str, float] = {}
        for phrase, score in scores_in(source, Spelling(True, language, True), charset).items():
            own.setdefault(entry := phrase.replace(" ", ""), score)
            if " " in phrase.strip():
                phrases.setdefault(entry, " ".join(phrase.split()))
        for entry, score in own.items():
            scores[entry] = RULES[rule](scores[entry], score) if entry in scores else score
    return [(phrases.get(entry, entry), score) for entry, score in scores.items()]


class OwnList:
    """A plain list being edited. The lines that are not changed stay exactly as they were."""

    def __init__(self, path: str, spelling: Spelling, charset: str | None = None) -> None:
        self._path, self._spelling = path, spelling
        data = read_bytes(path, MAX_LIST_BYTES) if os.path.exists(path) else b""
        if data.startswith(b"\x1f\x8b") or path.endswith(".gz"):
            raise self._not_plain()
        with naming(path):
            text, codec = as_text(data, charset)
        is_marked = data.startswith(codecs.BOM_UTF8)
        self._codec = "utf-8-sig" if is_marked else "utf-8" if codec == "ascii" else codec
        ending = re.search("\r\n|\r|\n", text)
        self._ending = ending[0] if ending else "\n"
        self._lines = re.split("\r\n|\r|\n", text.removeprefix("\ufeff"))
        if not self._lines[-1]:
            self._lines.pop()
        # A table can hold a stray WORD;SCORE line for us, but not for the program that made it.
        if 2 * sum(bool(re.match(_OTHER_SEPARATOR, x)) for x in self._lines) > len(self._lines):
            raise self._not_plain()
        self.scores = self._parse()

    def set(self, changes: Mapping[str, float]) -> None:
        """Give each word, as it was typed, its score, and save the list."""
        wanted = {self.entry(typed): score for typed, score in changes.items()}
        if not all(math.isfinite(x) and abs(x) < _LARGEST_SCORE for x in wanted.values()):
            raise InputError("a score is an ordinary number, such as 50")
        for at, line in enumerate(self._lines):
            fields, *comment = line.partition(" # ")
            word, *rest = fields.split(";")
            if not word.lstrip().startswith("#") and (entry := self._spelling(word)) in wanted:
                fields = ";".join([word, f"{wanted[entry]:.15g}", *rest[1:]])
                self._lines[at] = "".join([fields, *comment])
        as_typed = self._spelling._replace(keep_accents=True, spaced=True)
        new = {self.entry(typed): " ".join(as_typed(typed).split()) for typed in changes}
        self._lines += [_line(new[e], wanted[e]) for e in new if e not in self.scores]
        # A file that only looks plain, such as a table, would now read otherwise than intended.
        expected = self.scores | {e: float(f"{score:.15g}") for e, score in wanted.items()}
        if self._parse() != expected:
            raise self._not_plain()
        try:
            data = self._ending.join([*self._lines, ""]).encode(self._codec)
        except UnicodeEncodeError as error:
            cause = f"its character set, {self._codec}, has no {error.object[error.start]}"
            raise located(self._path, None, f"{cause}; save it as UTF-8") from None
        write_whole(self._path, data)
        self.scores = expected

    def entry(self, typed: str) -> str:
        entry = self._spelling(typed)
        if not 0 < len(entry) <= MAX_WORD_LENGTH:
            raise InputError(f"{typed!r} is not a word of 1 to {MAX_WORD_LENGTH} letters")
        return entry

    def _parse(self) -> dict[str, float]:
        scores: dict[str, float] = {}
        if any(line.strip()[:1] not in ("", "#") for line in self._lines):
            data = "\n".join(self._lines).encode()
            add_words((self._path, data), self._spelling, None, scores, lambda _: None)
        return scores

    def _not_plain(self) -> InputError:
        advice = "`crossword-cp words merge` writes a copy that is"
        return located(self._path, None, f"only plain WORD;SCORE text can be edited; {advice}")
