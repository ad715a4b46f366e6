"""The word lengths that follow a British clue, such as (4,2,3)."""

import re
from collections.abc import Callable, Iterable

ENUMERATION = r"\(\s*(\d{1,2}(?:\s*[-–,/ '’]\s*\d{1,2})*|\d{1,2}\s*(?:\.\.+|to)\s*\d{1,2})\s*\)"


def enumeration_of(words: Iterable[str]) -> str:
    """The enumeration of an entry's words: (3,5) for ICE and CREAM."""
    return f"({','.join(str(len(word)) for word in words)})"


def enumerations(phrases: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    """Enumerations such as (6-2-3) for MOTHER-IN-LAW, under the entries of several words."""
    found = {}
    for phrase in phrases:
        lengths = []
        for word in re.split(r"[\s_/‒-―]", phrase):
            parts = [spell(part) for part in re.split("[-‐‑]", word)]
            lengths.append("-".join(str(len(part)) for part in parts if part))
        text = ",".join(filter(None, lengths))
        if not text.isdigit():
            found[spell(phrase)] = f"({text})"
    return found


def enumerated_letters(clue: str) -> int | None:
    """How many letters a clue's enumeration adds up to, or None if it does not end in one.

    A remark may follow the lengths, as in (9, two words) or (9, 2 wds.).
    """
    found = re.search(r"\(([^()]*)\)\W*$", clue)
    if found is None:
        return None
    lengths = re.sub(r"[,;]\s*(\d\s*)?[^\W\d].*", "", found[1])
    if not re.fullmatch(ENUMERATION, f"({lengths})") or re.search(r"\.\.|to", lengths):
        return None
    return sum(map(int, re.findall(r"\d+", lengths)))


def is_blank(clue: str) -> bool:
    """Whether a clue is yet to be written: an enumeration alone is no clue."""
    return bool(re.fullmatch(rf"\s*(?:{ENUMERATION}\s*)?", clue))
