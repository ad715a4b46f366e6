"""Give the entries of a British puzzle their enumerations, as the beginnings of their clues."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

from crossword_cp.errors import note
from crossword_cp.formats.words.read import read_words
from crossword_cp.lexicon.phrases import guessed_words, known_words
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.enumeration import ENUMERATION, enumeration_of, enumerations, is_blank
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.letters import PLAIN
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


def refilled(
    puzzle: Puzzle, fill: Grid, words: WordList | None = None, typed: Iterable[str] = ()
) -> Puzzle:
    """Like `Puzzle.with_grid`; but if all its clues end in enumerations, each new entry gets one.

    `typed` are new entries, as the user spaced them.
    """
    if not puzzle.clues or not all(map(_ENUMERATED.search, puzzle.clues.values())):
        return puzzle.with_grid(fill)
    # To lose a bare enumeration is to lose no clue, and deserves no note.
    clues = {
        slot.name: clue
        for slot in puzzle.grid.slots
        if not is_blank(clue := puzzle.clues.get(slot.name, ""))
        or all(puzzle.grid[cell] in (EMPTY, fill[cell]) for cell in slot.cells)
    }
    new = replace(puzzle, clues=clues).with_grid(fill)
    unclued = {
        slot.name: entry
        for slot in fill.slots
        if EMPTY not in (entry := fill.entry(slot)) and slot.name not in new.clues
        if entry != puzzle.grid.entry(slot)
    }
    spelling = PLAIN if words is None else spelling_of(words)
    found = enumerations_for(unclued.values(), words, enumerations(typed, spelling.lines))
    return replace(
        new, clues={name: found[entry] for name, entry in unclued.items()} | {**new.clues}
    )
