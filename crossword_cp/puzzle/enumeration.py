"""The word lengths that follow a British clue, such as (4,2,3)."""

import re
from collections.abc import Iterable

ENUMERATION = r"\(\s*(\d{1,2}(?:\s*[-–,/ '’]\s*\d{1,2})*|\d{1,2}\s*(?:\.\.+|to)\s*\d{1,2})\s*\)"


def enumeration_of(words: Iterable[str]) -> str:
    return f"({','.join(str(len(word)) for word in words)})"


def is_blank(clue: str) -> bool:
    """Whether a clue is yet to be written: an enumeration alone is no clue."""
    return bool(re.fullmatch(rf"\s*(?:{ENUMERATION}\s*)?", clue))
