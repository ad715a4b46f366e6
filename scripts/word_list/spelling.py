"""How a source's text becomes an entry."""

import re
import unicodedata
from pathlib import Path

MAX_LENGTH = 25
# A minimum score of 65 or 80 leaves about as many entries as it did in the first edition.
DOUBTFUL, ACCEPTABLE, GOOD, FAMILIAR, LIVELY = 45, 50, 65, 80, 85

# An entry in capitals, with a space between its words, and its score.
Scored = tuple[str, int]


def spaced(text: str) -> str:
    """Capitals without accents or punctuation. Digits stay, so that they disqualify."""
    words = re.split("[-_ ]+", unicodedata.normalize("NFKD", text))
    return " ".join("".join(filter(str.isalnum, word)) for word in words).strip().upper()


def letters(entry: str) -> str:
    return entry.replace(" ", "")


def is_entry(entry: str) -> bool:
    return bool(re.fullmatch(f"[AIO]|[A-Z]{{2,{MAX_LENGTH}}}", letters(entry)))


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()
