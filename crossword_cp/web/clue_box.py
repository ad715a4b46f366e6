"""Read the clues and answers that a solver types, and edit that text to apply a remedy."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress

from crossword_cp import CorrectNumber, Hint, InputError, Numbering, NumberingError, parse_clues
from crossword_cp.puzzle.grid import parse_slot_name
from crossword_cp.puzzle.partial import enumerated_length

_NAME = re.compile(r"(\d+[- ]?(?:across|down|a|d))\s*[=:]", re.IGNORECASE)
_LENGTHS = re.compile(r"(\d{1,3})(?:\s*[-–]\s*(\d{1,3}))?")
_BETWEEN = " \t\n,;"


def numbering_of(clues: str, answers: str) -> Numbering:
    lengths, words = {}, {}
    for name, value in _items(answers):
        if span := _lengths_in(value):
            lengths[name] = span
        else:
            words[name] = value
    try:
        return parse_clues(clues).with_known(lengths, words)
    except NumberingError as error:
        error.add_known(lengths, words)
        raise


def answers_without(answers: str, hint: Hint) -> str | None:
    """Remove the hint from the typed answers. Return None if it is not among them."""
    items = _items(answers)
    kept = [
        (name, value)
        for name, value in items
        if (name, "length" if _lengths_in(value) else "answer") != (hint.subject, hint.kind)
    ]
    return None if kept == items else "  ".join(map("=".join, kept))


def answers_renamed(answers: str, correction: CorrectNumber) -> str:
    """Move what was typed under a wrong clue number to the right one, as the correction does."""
    known, items = correction.numbering.length_bounds(), _items(answers)
    old, new = (clue and "{}{}".format(*clue) for clue in (correction.typed, correction.meant))
    renamed = [(new if name == old else name, value) for name, value in items]
    kept = [(name, value) for name, value in renamed if name and name in known]
    return answers if kept == items else "  ".join(map("=".join, kept))


def corrected(clues: str, correction: CorrectNumber) -> str | None:
    """Put one number right and leave the rest as typed. Return None if no edit does that."""
    wanted = correction.numbering
    for edited in _edits(clues, correction):
        with suppress(InputError), warnings.catch_warnings(action="ignore"):
            found = parse_clues(edited)
            if (found.across, found.down) == (wanted.across, wanted.down):
                return edited
    return None


def _items(answers: str) -> list[tuple[str, str]]:
    stray, *parts = (part.strip(_BETWEEN) for part in _NAME.split(answers))
    if stray:
        raise InputError(f"write an answer as 17A=WORD, or its length as 17A=5, not {stray[:30]!r}")
    names = ("{}{}".format(*parse_slot_name(name)) for name in parts[::2])
    return [(name, value) for name, value in zip(names, parts[1::2], strict=True) if value]


def _lengths_in(value: str) -> tuple[int, int] | None:
    """Read a length, a range such as `5-7`, or the lengths of words such as `4,7`."""
    if span := _LENGTHS.fullmatch(value):
        return int(span[1]), int(span[2] or span[1])
    length = enumerated_length(value)
    return (length, length) if length else None


def _edits(text: str, correction: CorrectNumber) -> Iterator[str]:
    typed, meant = correction.typed, correction.meant
    if meant:
        # In a pasted list, a clue whose number is far out is read as a part of the one before.
        for found in re.finditer(rf"\b{typed[0]}\b" if typed else r"(?m)^\d+\b", text):
            yield f"{text[: found.start()]}{meant[0]}{text[found.end() :]}"
    removals = [(text, "")]
    if typed:
        removals = [(text[: c.start()] + text[c.end() :], c[1]) for c in _clues(text, typed[0])]
    for rest, wording in removals:
        if not meant:
            yield rest
            continue
        numbers = correction.numbering.across if meant[1] == "A" else correction.numbering.down
        at, clue = numbers.index(meant[0]), f"{meant[0]}{wording}"
        for other in (found for n in numbers[at + 1 : at + 2] for found in _clues(rest, n)):
            gap = "\n" if other[0].endswith("\n") else " "
            yield f"{rest[: other.start()]}{clue}{gap}{rest[other.start() :]}"
        for other in (found for n in numbers[max(at - 1, 0) : at] for found in _clues(rest, n)):
            gap = "\n" if other.re.flags & re.MULTILINE else " "
            yield f"{rest[: other.end(1)]}{gap}{clue}{rest[other.end(1) :]}"


def _clues(text: str, number: int) -> Iterator[re.Match[str]]:
    """Find where this clue may be, as a line or as a bare number, with what follows its number."""
    yield from re.finditer(rf"(?m)^[ \t]*{number}\b(.*)\n?", text)
    yield from re.finditer(rf"\b{number}\b((?:\([\d,-]+\))?(?:=[^\s,]+)?),? ?", text)
