"""Read a theme entry as a constructor types it: `POL[ICE]`, `HOT(DOG) (3,3)`, `RAIN{F}ALL`."""

import re
from typing import NamedTuple

from crossword_cp.errors import InputError, note
from crossword_cp.puzzle.enumeration import ENUMERATION, enumerations
from crossword_cp.puzzle.letters import Spelling, is_letter

# What a phrase is written with, and a crossword is expected to leave out.
_PUNCTUATION = re.compile(
    r"""[\s\-‐-―'‘’ʻʼ"“”«»,:;!¡¿/()\[\]{}]|(?<!\.)\.(?!\.)|(?<!\?)\?["”!]?\s*$"""
)
_PIECE = re.compile(r"\[(?P<rebus>[^\[\](){}]*)\]|(?P<letters>[^\[\](){}]+)|(?P<bracket>.)")


class ThemeEntry(NamedTuple):
    """A theme entry, cell by cell."""

    cells: tuple[str, ...]
    """What each cell holds: a letter, or a rebus of several."""
    circled: tuple[int, ...] = ()
    """The places of the circled cells, counted from 0."""
    enumeration: str = ""
    """Such as (4,7), if it was typed with one or as several words."""
    corner: int | None = None
    """The place of the cell at which it turns, from Across to Down or from Down to Across."""

    @property
    def word(self) -> str:
        return "".join(self.cells)

    @property
    def is_marked(self) -> bool:
        """Whether it has a rebus, a circle or a corner."""
        return bool(self.circled) or self.turns or len(self.cells) < len(self.word)

    @property
    def turns(self) -> bool:
        return self.corner is not None

    @property
    def legs(self) -> list[tuple[str, ...]]:
        """The cells of each run that it fills. The corner is in both."""
        if self.corner is None:
            return [self.cells]
        return [self.cells[: self.corner + 1], self.cells[self.corner :]]

    def pointing_at(self, place: int) -> str:
        """Write the word with one cell in brackets, for a message."""
        return "".join(f"[{text}]" if at == place else text for at, text in enumerate(self.cells))


def parse_entry(typed: str, spelling: Spelling) -> ThemeEntry:
    """Read `[ICE]` as a cell, `(DOG)` as circles, `{F}` as a corner and `(3,5)` as lengths."""
    phrase, lengths = _split_enumeration(typed)
    cells: list[str] = []
    circled: list[int] = []
    circle_start = None
    braces: list[tuple[str, int]] = []
    for piece in _PIECE.finditer(phrase):
        if piece["letters"]:
            cells += spelling(piece["letters"])
        elif piece["rebus"] is not None:
            if not (rebus := spelling(piece["rebus"])):
                raise InputError(f"{piece[0]} in the theme entry {typed} has no letters")
            cells.append(rebus)
        elif piece["bracket"] in "{}":
            braces.append((piece["bracket"], len(cells)))
        elif piece["bracket"] == "(" and circle_start is None:
            circle_start = len(cells)
        elif piece["bracket"] == ")" and circle_start is not None:
            circled += range(circle_start, len(cells))
            circle_start = None
        else:
            raise _unmatched(piece["bracket"], typed)
    if circle_start is not None:
        raise _unmatched("(", typed)
    word = "".join(cells)
    if not lengths:
        enumeration = enumerations([phrase], spelling.__call__).get(word, "")
    elif sum(map(int, re.findall(r"\d+", lengths))) in (len(word), len(cells)):
        enumeration = f"({lengths})"
    else:
        raise InputError(f"the theme entry {typed} has {len(word)} letters, not ({lengths})")
    return ThemeEntry(tuple(cells), tuple(circled), enumeration, _corner(braces, typed))


def _corner(braces: list[tuple[str, int]], typed: str) -> int | None:
    """Give the place of the cell in braces. Each brace comes with the number of cells before it."""
    if not braces:
        return None
    place = braces[0][1]
    if braces != [("{", place), ("}", place + 1)]:
        raise InputError(
            f"the theme entry {typed} can turn at one cell, which is in braces, as in WATER{{F}}ALL"
        )
    return place


def note_dropped(typed: str) -> None:
    """Say so if a theme entry has signs that may have been meant as cells."""
    phrase, _ = _split_enumeration(typed)
    if signs := dict.fromkeys(x for x in _PUNCTUATION.sub("", phrase) if not is_letter(x)):
        note(
            f"dropped {' '.join(signs)} from the theme entry {typed}, which takes one cell for "
            "each letter; spell it out, or write a rebus such as [AND]"
        )


def _split_enumeration(typed: str) -> tuple[str, str]:
    """Divide `HOT DOG (3, 3)` into the phrase and `3,3`."""
    found = re.search(rf"{ENUMERATION}\s*$", typed)
    if not found:
        return typed, ""
    lengths = re.sub(r"\s*[-–]\s*", "-", found[1])
    return typed[: found.start()], re.sub(r"[^\d-]+", ",", lengths)


def _unmatched(bracket: str, typed: str) -> InputError:
    return InputError(
        f"the theme entry {typed} has an unmatched {bracket}; "
        "a rebus is written as in POL[ICE], and circles as in HOT(DOG)"
    )
