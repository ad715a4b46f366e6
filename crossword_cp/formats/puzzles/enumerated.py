"""Give the entries of a British puzzle their enumerations, as the beginnings of their clues."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from crossword_cp.errors import note
from crossword_cp.formats.puzzles.output import format_of
from crossword_cp.formats.words.read import read_words
from crossword_cp.lexicon.phrases import guessed_words, known_words
from crossword_cp.puzzle.document import ClueSheet, Puzzle, carried_over
from crossword_cp.puzzle.enumeration import ENUMERATION, enumeration_of, enumerations, is_blank
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.words import WordList, spacing, spelling_of

# The later parts of a linked entry only point to the first, which has the enumeration.
_ENUMERATED = re.compile(rf"{ENUMERATION}\W*$|^see \d", re.IGNORECASE)


def enumerations_for(
    entries: Iterable[str], words: WordList | None, typed: Mapping[str, str]
) -> dict[str, str]:
    """Each entry's enumeration, such as (6,4) for TIEREDCAKE. A note names those that are guessed.

    `typed` holds the enumerations of the entries that the user spaced. Any other entry is spaced
    as its own list has it, or else as the bundled list does, or else by its likeliest words.
    """
    found, guessed = {}, []
    bundled = cache(read_words)
    is_english = words is None or spelling_of(words).language in (None, "en")
    for entry in dict.fromkeys(entries):
        pieces = None if words is None else spacing(words, entry)
        if is_english and not pieces and entry not in typed:
            pieces = known_words(entry, bundled())
            if pieces is None:
                pieces = guessed_words(entry, bundled())
                guessed.append(f"{' '.join(pieces)} {enumeration_of(pieces)}")
        found[entry] = typed.get(entry) or enumeration_of(pieces or [entry])
    if guessed:
        note(f"no list shows the spaces, so check these guessed enumerations: {'; '.join(guessed)}")
    return found


def keeping_enumerations(
    puzzle: Puzzle, output: str, words: WordList, typed: Iterable[str]
) -> Puzzle | ClueSheet:
    """What refills of a puzzle are written into: the puzzle, or one that adds enumerations.

    `typed` are new entries, as the user spaced them.
    """
    clues = puzzle.clues.values()
    if not clues or not all(map(_ENUMERATED.search, clues)) or format_of(output) == "text":
        return puzzle
    found = enumerations(typed, spelling_of(words).lines)
    return _Refills(puzzle=puzzle, words=words, typed=found)


@dataclass(frozen=True, kw_only=True)
class _Refills(ClueSheet):
    """A puzzle whose clues all end in enumerations, which gives each new entry one too."""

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
        entries = {
            slot.name: entry
            for slot in layout.slots
            if EMPTY not in (entry := layout.entry(slot)) and entry != old.grid.entry(slot)
        }
        unclued = {name: entry for name, entry in entries.items() if name not in new.clues}
        found = enumerations_for(unclued.values(), self.words, self.typed)
        fresh = {name: found[entry] for name, entry in unclued.items()}
        return replace(new, clues={**fresh, **new.clues})

    def _warn(self, message: str) -> None:
        if (kind := message.partition(":")[0]) not in self.said:
            self.said.add(kind)
            note(message)
