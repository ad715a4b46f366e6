"""What an editor would remark on in a grid, finished or not. None of it makes a grid invalid."""

from collections.abc import Collection, Iterator, Set
from itertools import combinations
from typing import Literal

from crossword_cp.errors import Message, Parameter
from crossword_cp.fill.analysis.clue_review import clue_remarks
from crossword_cp.fill.analysis.remark import Remark, about_cells, about_slots, some
from crossword_cp.fill.analysis.shape import has_symmetry, is_in_one_piece, symmetry_of
from crossword_cp.fill.editing import OFFENSIVE, Editor, Verdict, crossings_of
from crossword_cp.lexicon.merit import Merit, least_acceptable
from crossword_cp.lexicon.roots import Roots
from crossword_cp.lexicon.screen import is_offensive
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid, Slot, describe_cell
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.pairs import letters_of, readings
from crossword_cp.puzzle.style import AMERICAN, BRITISH_LOOSE, GridStyle, style_named
from crossword_cp.puzzle.symmetry import Symmetry, symmetry_named
from crossword_cp.puzzle.words import WordList

_WEAK_ENTRIES_SHOWN = 12
_ONLY_IN_ENGLISH = ("root", "offensive", "answer in clue", "offensive clue")


def review(
    grid: Grid | Puzzle,
    words: WordList | None = None,
    *,
    given: Grid | None = None,
    symmetry: str | None = None,
    style: str = "american",
    allowed_roots: Collection[str] = (),
    familiar: float | None = None,
    preferred: WordList | None = None,
) -> list[Remark]:
    """What an editor would remark on in the blocks, the entries and, for a `Puzzle`, the clues.

    The blocks should have the `symmetry` that is named, or else the usual one, and suit
    the `style`. With `words`, the review names unlisted entries, weak ones and glue. It also names
    two entries that cross and score under `familiar`, which is 50 on the usual scale of scores.
    Entries that are typed in the `given` grid or locked in the puzzle are taken to be meant, so
    they may be unlisted, weak or like each other. The `preferred` words may be unlisted or weak.
    A style that is not English has no remarks on roots, offence or weak entries.
    """
    puzzle = grid if isinstance(grid, Puzzle) else Puzzle(grid)
    filled, locked = puzzle.grid, set(puzzle.given)
    if given is not None and (given.height, given.width) == (filled.height, filled.width):
        locked.update(cell for cell in given.white_cells() if given[cell] == filled[cell])
    whole = {slot: entry for slot in filled.slots if EMPTY not in (entry := filled.entry(slot))}
    # The entries through a two-letter cell are the theme.
    locked.update(*(slot.cells for slot in whole if not filled.pairs.keys().isdisjoint(slot.cells)))
    declared = {slot for slot in whole if locked.issuperset(slot.cells)}
    roots = Roots(words, [spell(word, keep_accents=True) for word in allowed_roots])

    rules = style_named(style)
    found = list(_symmetry(filled, None if symmetry is None else symmetry_named(symmetry), rules))
    found += _shape(filled, rules)
    if words is not None:
        meant = declared | {slot for slot in whole if preferred and whole[slot] in preferred}
        locked.update(*(slot.cells for slot in meant))
        fill = {slot: entry for slot, entry in whole.items() if slot not in meant}
        unlisted = {
            slot: entry
            for slot, entry in fill.items()
            if len(entry) > rules.longest_free_run and entry not in words
        }
        found += about_slots("unlisted", "entries that are not in the list", unlisted)
        if rules.is_english:
            verdict = Editor(words).judge(filled, locked)
            found += _entries(fill, unlisted, words, verdict, familiar)
    found += _duplicates(whole, declared, roots)
    letters = letters_of(filled)
    offensive = {
        slot: entry
        for slot in whole
        for cells in readings(filled, slot)
        if is_offensive(entry := "".join(letters[cell] for cell in cells), words)
    }
    found += about_slots("offensive", "offensive entries", offensive)
    if isinstance(grid, Puzzle):
        found += clue_remarks(grid, whole, roots)
    return [each for each in found if rules.is_english or each.kind not in _ONLY_IN_ENGLISH]


def _symmetry(grid: Grid, declared: Symmetry | None, style: GridStyle) -> Iterator[Remark]:
    if declared is None and style.symmetry == Symmetry.NONE:
        return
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
        yield from about_cells("unchecked", heading, unchecked)
        if (
            style is AMERICAN
            and len(grid.slots) > 9
            and not BRITISH_LOOSE.badly_checked_slots(grid)
        ):
            yield Remark("style", Message("this is a British lattice; see ", Parameter("style")))
    if style.is_lattice:
        yield from about_slots("checking", "badly checked entries", style.badly_checked_slots(grid))
    yield from about_cells("touching", "blocks that share an edge", style.touching_blocks(grid))
    yield from about_cells("semi-closure", "semi-closures", style.semi_closures(grid))
    most = style.most_entries.get((grid.height, grid.width))
    if most and len(grid.slots) > most:
        yield Remark("entries", f"{len(grid.slots)} entries; the usual most at this size is {most}")
    area, blocks = grid.height * grid.width, sum(row.count(BLOCK) for row in grid.cells)
    most = style.usual_most_blocks(grid.height, grid.width)
    if blocks > most and (area > 100 or style.limits_blocks):
        yield Remark("blocks", f"{blocks} blocks; the usual most at this size is {most}")
    short = dict.fromkeys(style.short_slots(grid), "")
    yield from about_slots("short", "entries of two cells", short)


def _entries(
    fill: dict[Slot, str],
    unlisted: Collection[Slot],
    words: WordList,
    verdict: Verdict,
    familiar: float | None,
) -> Iterator[Remark]:
    """Remarks on the entries outside the theme, each alone and as they cross."""
    scores = {slot: words.score(entry) for slot, entry in fill.items()}
    least = least_acceptable(words) if familiar is None else familiar
    unfamiliar = [slot for slot, score in scores.items() if score is None or score < least]
    unfair = crossings_of(unfamiliar)
    # A grid that is mostly unlisted is in another language, or was filled from another list.
    if len(unlisted) <= len(fill) / 2:
        yield from _weak_entries(verdict, unlisted)
        yield from _objections(verdict, "names")
        yield from _objections(verdict, "particle")
        if familiar is None:
            crossings = [each.slots for each in verdict.objections if each.kind == "crossing"]
            unfair += [(across, down) for across, down in crossings]
    yield from _unfair_crossings(fill, unfair)


def _weak_entries(verdict: Verdict, unlisted: Collection[Slot]) -> Iterator[Remark]:
    """Name the verdict's flaws, but for the unlisted and offensive, which have other remarks."""
    weak: dict[Slot, str] = {}
    glue: dict[Slot, str] = {}
    for entry in verdict.flaws:
        if entry.slot not in unlisted and entry.reason != OFFENSIVE:
            group = glue if entry.merit == Merit.GLUE else weak
            group[entry.slot] = f"{entry.word} ({entry.reason})"
    yield from about_slots("weak", "weak entries", weak, _WEAK_ENTRIES_SHOWN)
    yield from about_slots("glue", "glue and doubtful entries", glue, _WEAK_ENTRIES_SHOWN)


def _objections(verdict: Verdict, kind: Literal["names", "particle"]) -> Iterator[Remark]:
    """Gather the verdict's objections of one kind into one remark."""
    if found := [objection for objection in verdict.objections if objection.kind == kind]:
        slots = dict.fromkeys(slot for objection in found for slot in objection.slots)
        yield Remark.on(kind, some([objection.text for objection in found], shown=2), slots)


def _unfair_crossings(fill: dict[Slot, str], pairs: list[tuple[Slot, Slot]]) -> Iterator[Remark]:
    by_cell = {(across.cells[0][0], down.cells[0][1]): (across, down) for across, down in pairs}
    if crossings := dict(sorted(by_cell.items())):
        texts = [
            f"{fill[across]} and {fill[down]} at {describe_cell(cell)}"
            for cell, (across, down) in crossings.items()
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
