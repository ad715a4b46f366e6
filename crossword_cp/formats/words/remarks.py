"""Take out of a word list's text what is written around the words: a licence, flags, clues.

Every line keeps its number. A list is judged by its opening, and each judgement gets a note.
"""

import re
from collections.abc import Callable

from crossword_cp.formats.words.columns import NUMBER, from_header, is_content, opening, sample

_RULE = re.compile(r"\s*([-=_*])\1{2,}\s*")
_SCORED = re.compile(rf'[;,\t|] ?"?{NUMBER}"?\s*($|[;,\t|])')
_DIVIDED = re.compile(r'[;\t|] ?"?\w|,"?\w')
_LEGAL = re.compile(r"copyright\W|licen[cs]e(:|d under)|©|https?://", re.IGNORECASE)
_LINES_OF_LICENCE = 1000
_LONGEST_ENTRY = 25
_MOST = 0.8
_NUMBERED = re.compile(r"\s*\d+[.)]\s+\S.*")
_BRACKETED = re.compile(r"[^;,\t]+ \(.*\)\s*")


def without_remarks(text: str, name: str, warn: Callable[[str], None]) -> str:
    """Take out what is neither a word, a score nor a clue."""
    if _is_hunspell(text, name):
        warn("this is a Hunspell dictionary, so the inflections of its words are missing")
        text = re.sub(r"\A\s*?^\d+ *$", lambda count: "\n" * count[0].count("\n"), text, flags=re.M)
        return re.sub(r"(?:(?<!\\)/|\t| \w\w:).*", "", text)
    if lines := _preamble(opening(text)[:_LINES_OF_LICENCE]):
        *skipped, text = text.split("\n", lines)
        text = "\n" * lines + text
        first = next(filter(is_content, skipped)).strip()[:40]
        warn(f"the text above line {lines + 1} ({first!r}) is taken as a heading, not as words")
    if _mostly(_NUMBERED.fullmatch, sample(text)):
        warn("the number before each word is left out")
        text = re.sub(r"^ *\d+[.)] +", "", text, flags=re.M)
    return text


def without_loose_clues(text: str, warn: Callable[[str], None]) -> str:
    """Take out the clues that no separator parts from their words."""
    if _mostly(_BRACKETED.fullmatch, sample(text)):
        warn("what follows each word in brackets is not taken as part of the word")
        text = re.sub(r" \(.*", "", text)
    return _without_spaced_clues(text, warn)


def _mostly(test: Callable[[str], object], lines: list[str]) -> bool:
    return len(lines) > 1 and sum(map(bool, map(test, lines))) >= _MOST * len(lines)


def _is_hunspell(text: str, name: str) -> bool:
    """Whether this is a Hunspell dictionary: a rough count of words, then lines like `cat/SM`."""
    lines = sample(text)
    flagged = sum(bool(re.match(r"[^;,\t/]*[^\W\dA-Z]/[A-Z\d][^\s;]*(\s|$)", x)) for x in lines)
    if not (lines and re.fullmatch(r"[1-9]\d{0,8}", lines[0])):
        return flagged > 0 and 2 * flagged >= len(lines)
    is_count = 0.5 <= text.count("\n") / int(lines[0]) <= 3
    if ".dic" in name.lower() and ".dict" not in name.lower():
        return True
    return 5 * flagged >= len(lines) or (is_count and 20 * text.count("/") > int(lines[0]))


def _preamble(lines: list[str]) -> int:
    """How many lines stand above the list: prose that ends in a rule, or in a blank line."""
    end = 0
    for at in (at for at, line in enumerate(lines) if _RULE.fullmatch(line)):
        above = list(filter(is_content, lines[end:at]))
        is_title = not end and len(above) == 1 and not re.search("[;,\t|]", above[0])
        if not (is_title or _is_prose(above) or not above):
            break
        end = at + 1
    if any(is_content(line) and not _RULE.fullmatch(line) for line in lines[:end]):
        return end if any(map(is_content, lines[end:])) else 0
    first = next((at for at, line in enumerate(lines) if is_content(line)), 0)
    end = next((at for at in range(first, len(lines)) if not lines[at].strip(' \t;,"')), 0)
    above, below = (list(filter(is_content, part)) for part in (lines[:end], lines[end:]))
    if not above or from_header(lines) or any(_SCORED.search(line) for line in above):
        return 0
    is_title = (
        len(above) < 4
        and " " in above[0]
        and not _DIVIDED.search(above[0])
        and _mostly(_DIVIDED.search, below)
    )
    is_licence = _is_prose(above) and _mostly(lambda line: " " not in line.split(";")[0], below)
    return end if is_title or is_licence else 0


def _is_prose(lines: list[str]) -> bool:
    """Whether these lines are sentences. One that would fit in a grid may be a theme entry."""
    sizes = [len(line.split()) for line in lines]
    if not lines or 2 * sum(bool(_SCORED.search(line)) for line in lines) > len(lines):
        return False
    is_sentences = any(
        (size >= 6 and sum(map(str.isalnum, line)) > _LONGEST_ENTRY)
        or (size > 1 and _LEGAL.search(line))
        for line, size in zip(lines, sizes, strict=True)
    )
    return is_sentences and 2 * sum(size > 1 for size in sizes) > len(lines)


def _without_spaced_clues(text: str, warn: Callable[[str], None]) -> str:
    """Cut clues that only a space parts from their words. Letter case tells them from phrases."""
    lines = sample(text)
    if _mostly(re.compile(rf"[;\t|]|^[^\s:=]+(,|[:=]|  )|,\S| [-–—=] | {NUMBER}$").search, lines):
        return text

    def starts_with_word(line: str) -> bool:
        word, _, clue = line.partition(" ")
        if word.isupper():
            return len(word) > 1 and clue != clue.upper()
        return word.islower() and clue.lstrip()[:1].isupper()

    def ends_with_word(line: str) -> bool:
        clue, _, word = line.rpartition(" ")
        return word.isupper() and len(word) > 1 and clue != clue.upper()

    if _mostly(starts_with_word, lines):
        warn("what follows the first word of each line is taken as its clue")
        return re.sub(r"(?<=\S) .*", "", text)
    if _mostly(ends_with_word, lines):
        warn("what precedes the last word of each line is taken as its clue")
        return re.sub(r"^.* (?=\S)", "", text, flags=re.M)
    if _mostly(lambda line: len(line.split()) > 2, lines):
        warn("each line is read as one phrase; if it is a word and a clue, put ; between them")
    return text
