"""The word lengths that follow a British clue, such as (4,2,3)."""

import re
from collections.abc import Callable, Iterable

ENUMERATION = r"\(\s*(\d{1,2}(?:\s*[-–,/ '’]\s*\d{1,2})*|\d{1,2}\s*(?:\.\.+|to)\s*\d{1,2})\s*\)"


def enumeration_of(words: Iterable[str]) -> str:
    return f"({','.join(str(len(word)) for word in words)})"


def enumerations(phrases: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    """(6-2-3) for MOTHER-IN-LAW and (4,7) for SNOW LEOPARD, under their entries."""
    found = {}
    for phrase in phrases:
        words = (
            "-".join(str(len(x)) for part in re.split("[-‐‑]", word) if (x := spell(part)))
            for word in re.split(r"[\s_/‒-―]", phrase)
        )
        if not (text := ",".join(filter(None, words))).isdigit():
            found[spell(phrase)] = f"({text})"
    return found


def is_blank(clue: str) -> bool:
    """Whether a clue is yet to be written: an enumeration alone is no clue."""
    return bool(re.fullmatch(rf"\s*(?:{ENUMERATION}\s*)?", clue))
