"""Where every clue ends in an enumeration, a new entry's clue starts as its enumeration."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from crossword_cp.errors import note
from crossword_cp.formats.puzzles.output import format_of
from crossword_cp.puzzle.document import ClueSheet, Puzzle, carried_over
from crossword_cp.puzzle.enumeration import ENUMERATION, enumeration_of, enumerations, is_blank
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.words import WordList, spacing, spelling_of

# The later parts of a linked entry only point to the first, which has the enumeration.
_ENUMERATED = re.compile(rf"{ENUMERATION}\W*$|^see \d", re.IGNORECASE)


def keeping_enumerations(
    puzzle: Puzzle, output: str, words: WordList, typed: Iterable[str]
) -> Puzzle | ClueSheet:
    """The template for refills of a puzzle. `typed` are new entries, as the user spaced them."""
    clues = puzzle.clues.values()
    if not clues or not all(map(_ENUMERATED.search, clues)) or format_of(output) == "text":
        return puzzle
    found = enumerations(typed, spelling_of(words).lines)
    return _Refills(puzzle=puzzle, words=words, typed=found)


@dataclass(frozen=True, kw_only=True)
class _Refills(ClueSheet):
    puzzle: Puzzle
    words: WordList
    typed: Mapping[str, str]
    said: set[str] = field(default_factory=set)

    def on(self, layout: Grid) -> Puzzle:
        old = self.puzzle
        # To lose a bare enumeration is to lose no clue, and deserves no note.
        clues = {
            slot.name: clue
            for slot in old.grid.slots
            if not is_blank(clue := old.clues.get(slot.name, ""))
            or all(old.grid[cell] in (EMPTY, layout[cell]) for cell in slot.cells)
        }
        new = carried_over(replace(old, clues=clues), layout, self._warn)
        fresh = {
            slot.name: self._enumeration(entry)
            for slot in layout.slots
            if EMPTY not in (entry := layout.entry(slot)) and entry != old.grid.entry(slot)
        }
        return replace(new, clues={**fresh, **new.clues})

    def _enumeration(self, entry: str) -> str:
        return self.typed.get(entry) or enumeration_of(spacing(self.words, entry) or [entry])

    def _warn(self, message: str) -> None:
        if (kind := message.partition(":")[0]) not in self.said:
            self.said.add(kind)
            note(message)
