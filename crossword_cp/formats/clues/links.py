"""Linked clues: one clue, and one enumeration, for an answer that runs through several entries."""

import re
from bisect import insort

from crossword_cp.formats.clues.clue import Clue, Lists
from crossword_cp.puzzle.grid import DIRECTION_NAMES

_SEE = r"\W*see (?:clue )?(\d{1,4})[- ]?(?:(a|ac|across|d|dn|down)\b)?[\W\d]*"


def add_continuations(lists: Lists) -> None:
    """Some papers list no `6 See 1` for the 6 of `1, 6`."""
    numbered = {way: {clue.number: clue for clue in lists.get(way, [])} for way in "AD"}
    last = max((number for way in "AD" for number in numbered[way]), default=0)
    for way, first in [(way, clue) for way, clues in lists.items() for clue in clues]:
        for number, stated in first.links:
            other = numbered["D" if way == "A" else "A"].get(number)
            if number in numbered[stated or way] or number > last + len(first.links):
                continue
            if stated or other is None or not _pointer(other):
                clue = Clue(first.line, number, f"See {first.number} {DIRECTION_NAMES[way]}")
                insort(lists.setdefault(stated or way, []), clue, key=lambda each: each.number)
                numbered[stated or way][number] = clue


def shared_enumerations(lists: Lists) -> set[Clue]:
    """The clues whose enumeration, and any answer, may be that of several entries."""
    numbered = {(way, clue.number): clue for way, clues in lists.items() for clue in clues}
    shared = {clue for clue in numbered.values() if clue.links}
    for clue in numbered.values():
        if not (found := _pointer(clue)):
            continue
        own = clue.parts()[1]
        ways = found[2][0].upper() if found[2] else "AD"
        firsts = [first for each in ways if (first := numbered.get((each, int(found[1]))))]
        if labelled := [f for f in firsts if clue.number in (number for number, _ in f.links)]:
            firsts = labelled
        for first in firsts:
            if own == first.parts()[1] and not own.isdigit():
                shared |= {first, clue}
            elif not own:
                shared.add(first)
    return shared


def _pointer(clue: Clue) -> re.Match[str] | None:
    return re.fullmatch(_SEE, clue.parts()[0][:100], re.IGNORECASE)
