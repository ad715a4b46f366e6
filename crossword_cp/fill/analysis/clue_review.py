"""What an editor would remark on in a puzzle's clues."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from crossword_cp.fill.analysis.remark import Remark, about_slots
from crossword_cp.lexicon.roots import FUNCTION_WORDS, Roots
from crossword_cp.lexicon.screen import is_offensive_text
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.enumeration import enumerated_letters, is_blank
from crossword_cp.puzzle.grid import Grid, Slot
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.references import references_in

# A clue that only points to another, as the later parts of a linked entry do.
_POINTER = re.compile(r"see \d+\W*(across|down|a|d)?\W*|-+", re.IGNORECASE)
_SHORTEST_NOTICED_ELSEWHERE = 4


def clue_remarks(puzzle: Puzzle, whole: Mapping[Slot, str], roots: Roots) -> Iterator[Remark]:
    """The remarks on every clue. `whole` has the entry of each slot that is full."""
    grid = puzzle.grid
    clues = {slot: " ".join(puzzle.clues.get(slot.name, "").split()) for slot in grid.slots}
    blank = {slot: entry for slot, entry in whole.items() if is_blank(clues[slot])}
    yield from about_slots("blank clue", "blank clues", blank)
    written = {
        slot: clues[slot]
        for slot in whole
        if slot not in blank and not _POINTER.fullmatch(clues[slot])
    }
    yield from _repeated_clues(written)
    yield from _answers_in_clues(written, whole, roots)
    yield from _broken_references(puzzle)
    yield from _wrong_enumerations(clues, grid)
    for slot, clue in clues.items():
        if is_offensive_text(_words_of(clue)):
            yield Remark.on("offensive clue", f"the clue for {slot} is offensive: {clue}", [slot])


def _repeated_clues(written: Mapping[Slot, str]) -> Iterator[Remark]:
    users = defaultdict(list)
    for slot, clue in written.items():
        users[clue.casefold()].append(slot)
    for slots in users.values():
        if len(slots) > 1:
            text = f"{' and '.join(map(str, slots))} have the same clue: {written[slots[0]]}"
            yield Remark.on("repeated clue", text, slots)


def _answers_in_clues(
    written: Mapping[Slot, str], whole: Mapping[Slot, str], roots: Roots
) -> Iterator[Remark]:
    """Clues that hold their own answer, a relative of it, or the answer to another clue."""
    answers = {spell(entry): slot for slot, entry in whole.items()}
    for slot, clue in written.items():
        words = _words_of(clue)
        phrases = {"".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)}
        content = [word for word in words if len(word) > 1 and word not in FUNCTION_WORDS]
        answer = whole[slot]
        if spell(answer) in phrases:
            text = f"the clue for {slot} has its answer, {answer}"
            yield Remark.on("answer in clue", text, [slot])
        elif related := [word for word in content if roots(word) & roots(answer)]:
            text = f"the clue for {slot}, {answer}, has the related word {related[0]}"
            yield Remark.on("answer in clue", text, [slot])
        for entry in sorted(phrases.intersection(answers) - FUNCTION_WORDS - {spell(answer)}):
            if len(entry) >= _SHORTEST_NOTICED_ELSEWHERE:
                text = f"the clue for {slot} has the answer to {answers[entry]}, {entry}"
                yield Remark.on("answer in clue", text, [slot, answers[entry]])


def _broken_references(puzzle: Puzzle) -> Iterator[Remark]:
    for slot in puzzle.grid.slots:
        for fault in puzzle.linked_clue(slot.name).faults:
            yield Remark.on("reference", f"the clue for {slot} {fault}", [slot])


def _wrong_enumerations(clues: Mapping[Slot, str], grid: Grid) -> Iterator[Remark]:
    """An enumeration counts its own entry's letters, or those of the entries linked to it too."""
    referred_to = {slot: _slots_named_in(clue, grid) for slot, clue in clues.items()}
    for slot, clue in clues.items():
        stated = enumerated_letters(clue)
        if stated is None or stated == len(slot.cells):
            continue
        letters = len(grid.entry(slot))
        linked = referred_to[slot] | {other for other in clues if slot in referred_to[other]}
        totals = {letters}
        for other in linked - {slot}:
            totals |= {total + len(grid.entry(other)) for total in totals}
        if stated not in totals:
            text = f"the enumeration of {slot} adds up to {stated}, but it has {letters} letters"
            yield Remark.on("enumeration", text, [slot])


def _slots_named_in(clue: str, grid: Grid) -> set[Slot]:
    names = {name for reference in references_in(clue) for name in reference.names}
    return {slot for slot in grid.slots if slot.name in names}


def _words_of(clue: str) -> list[str]:
    """A clue's words, spelt as entries."""
    return [word for text in re.split(r"[\s/–—-]+|['’]s\b", clue) if (word := spell(text))]
