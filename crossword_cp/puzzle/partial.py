"""An answer that may be known only in part: `?` is one unknown cell, and `*` any number."""

import re
from collections.abc import Callable
from functools import partial

from crossword_cp.errors import InputError, note
from crossword_cp.puzzle.enumeration import enumerated_letters
from crossword_cp.puzzle.grid import EMPTY, MAX_SIDE
from crossword_cp.puzzle.letters import spell

ONE, ANY = "?", "*"
_WILDCARDS = {"?": ONE, "？": ONE, "_": ONE, ".": ONE, "·": ONE, "*": ANY, "…": ANY}
_as_typed = partial(spell, keep_accents=True)


def spell_answer(
    text: str, length: int | None = None, spelt: Callable[[str], str] = _as_typed
) -> str:
    """Spell an answer in letters and wildcards. `.` and `_` mean `?`, unless they are punctuation.

    They are if `length` is that of the letters alone, and a dot is if a space and a word follow it.
    """
    letters = spelt(text)
    if len(letters) == length and not re.search(r"[_*]|[.?]{2}", text):
        return letters
    if re.search(r"--|^\s*-|-\s*$", text):
        raise InputError(f"the answer {text!r} has dashes; write ? for each unknown letter")
    plain = re.sub(r"(?<=[^\W_])\.\s+(?=[^\W_])", "", text)
    pieces = re.split(f"([{re.escape(''.join(_WILDCARDS))}])", plain)
    answer = "".join(_WILDCARDS.get(piece) or spelt(piece) for piece in pieces)
    answer = re.sub(r"\*+", ANY, answer)
    if answer.count(ANY) > 1:
        raise InputError(f"the answer {text!r} has more than one *; write ? for an unknown letter")
    if length is None and "." in plain and re.fullmatch(r"(?:[^\W_]+\.)+[^\W_]*", plain.strip()):
        note(f"{text.strip()} is read as {answer}; if no letter is missing, write {letters}")
    return answer


def enumerated_length(text: str) -> int | None:
    """Add up word lengths such as `4,7` or `(4-7)`. Other text, and a bare number, give None."""
    text = text.strip()
    is_list = re.fullmatch(r"\d{1,2}(?:[,\s]+[1-9]\d?)+", text)
    if is_list or re.fullmatch(r"\([^()]*\)", text):
        return enumerated_letters(f"({text.strip('()')})")
    return None


def is_whole(answer: str) -> bool:
    return ONE not in answer and ANY not in answer


def lengths_of(answer: str) -> tuple[int, int]:
    """Give the least and the greatest length that an answer may have."""
    return (max(len(answer) - 1, 1), MAX_SIDE) if ANY in answer else (len(answer), len(answer))


def written_in(answer: str, length: int) -> str:
    """Write an answer into a slot that it fits, with an empty cell for each unknown letter."""
    return answer.replace(ANY, ONE * (length - len(answer) + 1)).replace(ONE, EMPTY)
