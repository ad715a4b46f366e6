"""Read a pool of theme entries: a word list whose entries are kept as they were typed."""

import re

from crossword_cp.errors import note
from crossword_cp.formats.files import Source, naming, read_bytes, source_name
from crossword_cp.formats.words.read import list_as_text
from crossword_cp.formats.words.text import parse_words
from crossword_cp.puzzle.enumeration import ENUMERATION
from crossword_cp.puzzle.letters import Spelling, is_letter

# A word list's reader takes a bracket for a remark, and a comma for the end of a field. So those
# of circles and enumerations pass through it as characters from the private use area.
_BRACKET, _COMMA = "\ue000", "\ue001"


class _AsTyped(Spelling):
    """A spelling that keeps an entry's spaces, brackets and signs."""

    def lines(self, text: str) -> str:
        lines = text.split("\n")
        return "\n".join(" ".join(x.split()) if any(map(is_letter, x)) else "" for x in lines)


def read_pool(path: Source, *, charset: str | None = None) -> list[str]:
    """Read theme entries, one to a line, with their spaces, rebuses and circles.

    The file may have any form that a word list may. Scores and clues in it are left out.
    """
    name = source_name(path)
    text = list_as_text((name, read_bytes(path)), charset, note)
    text = re.sub(ENUMERATION, lambda found: found[0].replace(",", _COMMA), text)
    scores: dict[str, float] = {}
    with naming(name):
        phrases = parse_words(
            text.replace("(", _BRACKET), name, _AsTyped(), scores, lambda x: note(f"{name}: {x}")
        )
    return [phrases.get(x, x).replace(_BRACKET, "(").replace(_COMMA, ",") for x in scores]
