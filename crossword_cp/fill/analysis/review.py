"""What an editor would remark on in a grid and its clues. None of it makes a grid invalid."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Set
from itertools import combinations

from crossword_cp.errors import Message, Parameter
from crossword_cp.fill.analysis.remark import Remark, about_slots, some
from crossword_cp.fill.analysis.shape import has_symmetry, is_in_one_piece, symmetry_of
from crossword_cp.lexicon.roots import FUNCTION_WORDS, Roots
from crossword_cp.lexicon.screen import is_offensive, is_offensive_text
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.enumeration import enumerated_letters, is_blank
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, Slot, describe_cell
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.style import AMERICAN, BRITISH_LOOSE, GridStyle, style_named
from crossword_cp.puzzle.symmetry import Symmetry, symmetry_named
from crossword_cp.puzzle.words import DEFAULT_SCORE, WordList

# A clue that only points to another, as the later parts of a linked entry do.
_POINTER = re.compile(r"see \d+\W*(across|down|a|d)?\W*|-+", re.IGNORECASE)
# "9-Down", "9 dn" and "17-, 23- and 45-Across". A bare "3-D" is more often about films.
_REFERENCE = re.compile(
    r"(?<![\w.$])((?:\d{1,3}-?(?:,? (?:and|or|&) |, ?|/))*\d{1,3})[-‐‑– ]?(across|down|ac|dn)\b",
    re.IGNORECASE,
)
# "See 9" and "See 9D", when no word follows.
_SEE = re.compile(r"^see (\d{1,3})(?:[- ]?([ad]))?\W*(?:\(.*\))?$", re.IGNORECASE)
_SHORTEST_NOTICED_ELSEWHERE = 4


def review(
    grid: Grid | Puzzle,
    words: WordList | None = None,
    *,
    given: Grid | None = None,
    symmetry: str | None = None,
    style: str = "american",
    allowed_roots: Collection[str] = (),
    familiar: float = DEFAULT_SCORE,
) -> list[Remark]:
    """What an editor would remark on in the blocks, the entries and, for a `Puzzle`, the clues.

    The blocks should have the `symmetry` that is named, or else the usual rotational one, and suit
    the `style`. With `words`, an unlisted entry is named, and so are two that cross and score under
    `familiar`. Entries that are typed in the `given` grid or locked in the puzzle are taken to be
    meant, so they may be unlisted or like each other.
    """
    puzzle = grid if isinstance(grid, Puzzle) else Puzzle(grid)
    filled, locked = puzzle.grid, set(puzzle.given)
    if given is not None and (given.height, given.width) == (filled.height, filled.width):
        locked.update(cell for cell in given.white_cells() if given[cell] == filled[cell])
    whole = {slot: entry for slot in filled.slots if EMPTY not in (entry := filled.entry(slot))}
    declared = {slot for slot in whole if locked.issuperset(slot.cells)}
    roots = Roots(words, [spell(word, keep_accents=True) for word in allowed_roots])

    found = list(_symmetry(filled, None if symmetry is None else symmetry_named(symmetry)))
    found += _shape(filled, style_named(style))
    if words is not None:
        found += _familiarity(whole, declared, words, familiar)
    found += _duplicates(whole, declared, roots)
    offensive = {slot: entry for slot, entry in whole.items() if is_offensive(entry, words)}
    found += about_slots("offensive", "offensive entries", offensive)
    if isinstance(grid, Puzzle):
        found += _clues(grid, whole, roots)
    return found


def _symmetry(grid: Grid, declared: Symmetry | None) -> Iterator[Remark]:
    if declared is not None and has_symmetry(grid, declared):
        return
    if (symmetry := symmetry_of(grid)) == Symmetry.NONE:
        yield Remark("symmetry", "the blocks have no symmetry")
    elif declared is not None:
        yield Remark("symmetry", f"the blocks have {symmetry} symmetry, not {declared}")
    elif symmetry != Symmetry.ROTATIONAL:
        yield Remark("symmetry", f"the blocks have {symmetry} symmetry, not the usual rotational")


def _shape(grid: Grid, style: GridStyle) -> Iterator[Remark]:
    if not is_in_one_piece(grid):
        yield Remark("connection", "the white cells are not all connected")
    if unchecked := style.unchecked_cells(grid):
        heading = "unchecked cells" if style.checks_every_cell else "cells in no entry"
        text = f"{heading}: {some(list(map(describe_cell, unchecked)))}"
        yield Remark("unchecked", text, cells=tuple(unchecked))
        if (
            style is AMERICAN
            and len(grid.slots) > 9
            and not BRITISH_LOOSE.badly_checked_slots(grid)
        ):
            yield Remark("style", Message("this is a British lattice; see ", Parameter("style")))
    if not style.checks_every_cell:
        yield from about_slots("checking", "badly checked entries", style.badly_checked_slots(grid))
    most = style.most_entries.get((grid.height, grid.width))
    if most and len(grid.slots) > most:
        yield Remark("entries", f"{len(grid.slots)} entries; the usual most at this size is {most}")
    area, blocks = grid.height * grid.width, sum(row.count(BLOCK) for row in grid.cells)
    if area > 100 and blocks > (most := style.usual_most_blocks(grid.height, grid.width)):
        yield Remark("blocks", f"{blocks} blocks; the usual most at this size is {most}")
    short = dict.fromkeys(style.short_slots(grid), "")
    yield from about_slots("short", "entries of two cells", short)


def _familiarity(
    whole: dict[Slot, str], declared: Set[Slot], words: WordList, familiar: float
) -> Iterator[Remark]:
    scores = {slot: words.score(entry) for slot, entry in whole.items() if slot not in declared}
    unlisted = {slot: whole[slot] for slot, score in scores.items() if score is None}
    yield from about_slots("unlisted", "entries that are not in the list", unlisted)
    holders: defaultdict[Cell, list[Slot]] = defaultdict(list)
    for slot, score in scores.items():
        if score is None or score < familiar:
            for cell in slot.cells:
                holders[cell].append(slot)
    if crossings := {cell: slots for cell, slots in sorted(holders.items()) if len(slots) > 1}:
        texts = [
            f"{whole[one]} and {whole[other]} at {describe_cell(cell)}"
            for cell, (one, other) in crossings.items()
        ]
        names = dict.fromkeys(slot.name for slots in crossings.values() for slot in slots)
        text = f"unfamiliar entries cross: {some(texts)}"
        yield Remark("crossing", text, tuple(names), tuple(crossings))


def _duplicates(whole: dict[Slot, str], declared: Set[Slot], roots: Roots) -> Iterator[Remark]:
    repeated: dict[Slot, str] = {}
    related = []
    found = {slot: roots(entry) for slot, entry in whole.items()}
    for one, other in combinations(whole, 2):
        if one in declared and other in declared:
            continue
        if whole[one] == whole[other]:
            repeated[one] = repeated[other] = whole[one]
        elif shared := found[one] & found[other]:
            pair = f"{one} {whole[one]} and {other} {whole[other]}"
            text = f"{pair} share the root {min(shared)}"
            related.append(Remark.on("root", text, [one, other]))
    if repeated:
        text = f"repeated entries: {some(list(dict.fromkeys(repeated.values())))}"
        yield Remark.on("repeated", text, repeated)
    yield from related


def _clues(puzzle: Puzzle, whole: Mapping[Slot, str], roots: Roots) -> Iterator[Remark]:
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
    yield from _references_to_nothing(clues, grid)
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


def _references_to_nothing(clues: Mapping[Slot, str], grid: Grid) -> Iterator[Remark]:
    for slot, clue in clues.items():
        for name in _references(clue):
            if not _slots_named(name, grid):
                shown = name.replace("A", "-Across").replace("D", "-Down")
                text = f"the clue for {slot} refers to {shown}, but the grid has no such entry"
                yield Remark.on("reference", text, [slot])


def _wrong_enumerations(clues: Mapping[Slot, str], grid: Grid) -> Iterator[Remark]:
    """An enumeration counts its own entry's letters, or those of the entries linked to it too."""
    referred_to = {
        slot: {other for name in _references(clue) for other in _slots_named(name, grid)}
        for slot, clue in clues.items()
    }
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


def _references(clue: str) -> list[str]:
    """The slots that a clue refers to, as names such as `9D`, or `9` if it gives no direction."""
    names = [
        f"{int(number)}{direction[0].upper()}"
        for numbers, direction in _REFERENCE.findall(clue)
        for number in re.findall(r"\d+", numbers)
    ]
    if see := _SEE.match(clue):
        names.append(f"{int(see[1])}{(see[2] or '').upper()}")
    return list(dict.fromkeys(names))


def _slots_named(name: str, grid: Grid) -> list[Slot]:
    return [slot for slot in grid.slots if name in (slot.name, slot.name[:-1])]


def _words_of(clue: str) -> list[str]:
    """A clue's words, spelt as entries."""
    return [word for text in re.split(r"[\s/–—-]+|['’]s\b", clue) if (word := spell(text))]
