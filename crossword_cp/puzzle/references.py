"""Cross-references: the numbers in a clue that name other entries, and the links behind them.

A clue's text says `17-Across`, which is true of one numbering only. Its *link* says what was meant:
the cells and the letters of that entry. When the grid changes, the link finds the entry again and
only the number is rewritten, so the reference keeps the form in which it was typed.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from crossword_cp.puzzle.grid import DIRECTION_NAMES, EMPTY, Cell, Grid, Slot
from crossword_cp.puzzle.letters import spell

_DASH = "[-‐‑–—]"
# One number, or several that share a direction: "17-, 23- and 45".
_NUMBERS = rf"(?:\d{{1,3}}{_DASH}?(?:,? (?:and|or|&) |, ?|/)){{0,20}}\d{{1,3}}"
_START = r"(?<![\w.$£€#])"
# "9-Down", "9 dn" and "67 and 69 Across", but not "2 down, 3 to go".
_IN_WORDS = re.compile(
    rf"{_START}({_NUMBERS})(?:{_DASH}|\s)?(across|down|ac|dn)\b(?!,? (?:and )?\w+ to go)",
    re.IGNORECASE,
)
# "67A". Since "3D" is more often about films, 2D and 3D count only where they cannot be.
_SHORT = re.compile(rf"{_START}(?![23]D)(\d{{1,3}})([AD])\b")
_AFTER_A_CUE = re.compile(r"(?:\b[Ss]ee|^With|\dA(?:,| and| or)) ([23])(D)\b(?! (?!and |or )\w)")
_BEFORE_AN_ACROSS = re.compile(r"\b([23])(D)(?:,| and| or) \d{1,3}A\b")
# "See 9" and "See 9d", when no word follows.
_SEE = re.compile(rf"^\s*see ({_NUMBERS})(?:[- ]?([ad]))?\b\W*(?:\(.*\)\s*)?$", re.IGNORECASE)


class Reference(NamedTuple):
    """A number in a clue that names an entry. It prints as `9-Down`, or as `9`."""

    number: int
    direction: str
    """It is `A` or `D`, or empty if the clue gives none."""
    span: tuple[int, int]
    """Where the digits are in the clue."""

    @property
    def names(self) -> list[str]:
        """The names, such as `9D`, of the slots that it may mean."""
        return [f"{self.number}{direction}" for direction in self.direction or "AD"]

    def __str__(self) -> str:
        if not self.direction:
            return str(self.number)
        return f"{self.number}-{DIRECTION_NAMES[self.direction]}"


@dataclass(frozen=True)
class Link:
    """The entry that a reference was written for: its cells, and what each of them held."""

    cells: tuple[Cell, ...]
    letters: tuple[str, ...]

    @classmethod
    def to(cls, slot: Slot, grid: Grid) -> Self:
        return cls(slot.cells, tuple(grid[cell] for cell in slot.cells))

    def find(self, grid: Grid, direction: str) -> tuple[Slot | None, bool]:
        """Give the slot that this link leads to, and whether that still has the same entry.

        That is its own slot, or else the one that its word has moved to, or else the one that has
        taken most of its place.
        """
        slots = [slot for slot in grid.slots if slot.direction == direction]
        holders = [slot for slot in slots if self._is_held_by(slot, grid)]
        if own := [slot for slot in holders if slot.cells == self.cells]:
            return own[0], True
        if len(holders) == 1 and EMPTY not in self.letters:
            return holders[0], True
        shared = {slot: len(set(slot.cells).intersection(self.cells)) for slot in slots}
        overlapping = [slot for slot in slots if shared[slot]]
        return max(overlapping, key=shared.__getitem__, default=None), False

    def _is_held_by(self, slot: Slot, grid: Grid) -> bool:
        return len(slot.cells) == len(self.letters) and all(
            letter == EMPTY or _plain(letter) == _plain(grid[cell])
            for letter, cell in zip(self.letters, slot.cells, strict=True)
        )


Links = Mapping[str, Link]
"""The links of one clue, each under the name that the clue's text gives its entry, such as `9D`."""


class LinkedClue(NamedTuple):
    """A clue as it reads in one grid."""

    text: str
    links: Links
    faults: tuple[str, ...]
    """What is wrong with each reference that needs attention, as in `refers to 9-Down, but ...`."""


def references_in(clue: str) -> list[Reference]:
    """List the references in a clue's text, from left to right."""
    found = {reference.span: reference for reference in _references(clue)}
    return [found[span] for span in sorted(found)]


def _references(clue: str) -> Iterator[Reference]:
    for pattern in (_SEE, _SHORT, _AFTER_A_CUE, _BEFORE_AN_ACROSS, _IN_WORDS):
        for match in pattern.finditer(clue):
            direction = (match[2] or "")[:1].upper()
            for digits in re.compile(r"\d+").finditer(clue, *match.span(1)):
                yield Reference(int(digits[0]), direction, digits.span())


def links_of(clue: str, grid: Grid, known: Links) -> dict[str, Link]:
    """Link each reference of a clue to the entry that it names in this grid, unless it is known."""
    slots = {slot.name: slot for slot in grid.slots}
    links: dict[str, Link] = {}
    for reference in references_in(clue):
        kept = {name: known[name] for name in reference.names if name in known}
        named = {name: Link.to(slots[name], grid) for name in reference.names if name in slots}
        links |= kept or named
    return links


def follow(clue: str, links: Links, grid: Grid) -> LinkedClue:
    """Give a clue's references the numbers that their entries have in this grid.

    A link whose entry has changed or gone is kept as it was. So its fault lasts until the entry
    comes back, the clue stops naming it, or the link is dropped.
    """
    links = links_of(clue, grid, links)
    text, position, faults = "", 0, []
    sound: dict[str, Link] = {}
    broken: dict[str, Link] = {}
    for reference in references_in(clue):
        # Without a direction, a number may mean two entries. It goes with the first.
        targets = [
            (name[-1], links[name], *links[name].find(grid, name[-1]))
            for name in reference.names
            if name in links
        ]
        number = next((slot.number for _, _, slot, _ in targets if slot), reference.number)
        shown = reference._replace(number=number)
        if not targets:
            faults.append(f"refers to {shown}, but the grid has no such entry")
        for direction, link, slot, is_same in targets:
            if slot and is_same and slot.number == number:
                # Letters are taken up only once the entry is whole, as it may be half typed.
                is_whole = EMPTY not in grid.entry(slot)
                sound[slot.name] = Link.to(slot, grid) if is_whole else link
            else:
                broken[f"{number}{direction}"] = link
                faults.append(f"refers to {shown}, but {_what_became_of(link, slot, grid)}")
        start, end = reference.span
        text += clue[position:start] + (clue[start:end] if shown == reference else str(number))
        position = end
    return LinkedClue(text + clue[position:], sound | broken, tuple(dict.fromkeys(faults)))


def _what_became_of(link: Link, slot: Slot | None, grid: Grid) -> str:
    meant = "".join(link.letters)
    subject = "the entry that it meant" + (f", {meant}," if meant.strip(EMPTY) else "")
    if slot is None:
        return f"{subject} is gone"
    if grid.entry(slot) == meant:
        return f"{subject} is now {slot}"
    if EMPTY in grid.entry(slot):
        return f"{subject} has changed"
    return f"{subject} has changed to {grid.entry(slot)}"


def _plain(text: str) -> str:
    """A fill folds accents, which makes no other entry. A symbol stays as it is."""
    return spell(text) or text
