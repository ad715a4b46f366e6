"""What a change to a finished fill must leave alone, and the price of what it may alter."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from crossword_cp.errors import InputError
from crossword_cp.fill.editing import OFFENSIVE, Editor, Verdict
from crossword_cp.fill.optimise.refilling import Cells
from crossword_cp.fill.problem import FillProblem
from crossword_cp.lexicon.merit import Merit
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, Slot, short_slot_name
from crossword_cp.puzzle.words import WordList, spelling_of

_PRICE_OF_AN_ENTRY, _PRICE_OF_A_CLUE = 0.2, 0.6
_LONGEST_SHORT_ENTRY, _PRICE_OF_A_FURTHER_LETTER = 6, 0.3
_SHORTEST_THEME_ENTRY, _SHORTEST_CENTRAL_THEME_ENTRY, _USUAL_THEME_ENTRIES = 8, 7, 4

Prices = dict[tuple[Cells, str], float]
"""What it costs to lose each entry, which is given as its cells and its word."""


def whole_entries(grid: Grid) -> dict[Cells, str]:
    return {slot.cells: word for slot in grid.slots if EMPTY not in (word := grid.entry(slot))}


def prices_of(fill: Grid, editor: Editor, clued: Collection[str] = ()) -> Prices:
    """A little for a sound entry, more for each letter of a long one, and more for a clue."""
    prices = {}
    for slot in fill.slots:
        if EMPTY in (word := fill.entry(slot)):
            continue
        price = _PRICE_OF_A_CLUE if slot.name in clued else 0.0
        # An unproven entry may well be the constructor's own find.
        if editor.weakness(word).merit in (Merit.SOUND, Merit.UNPROVEN):
            further_letters = max(0, len(slot.cells) - _LONGEST_SHORT_ENTRY)
            price += _PRICE_OF_AN_ENTRY + _PRICE_OF_A_FURTHER_LETTER * further_letters
        prices[slot.cells, word] = price
    return prices


def price_paid(prices: Prices, grid: Grid) -> float:
    """The total price of the entries that a grid no longer has."""
    kept = whole_entries(grid)
    return sum(price for (cells, word), price in prices.items() if kept.get(cells) != word)


def verdict_on(problem: FillProblem, editor: Editor, grid: Grid) -> Verdict:
    """The editor's verdict, less what the problem expressly allows. Its letters are the theme."""
    locked = problem.grid
    verdict = editor.judge(grid, [cell for cell in locked.white_cells() if locked[cell] != EMPTY])
    allowed = {
        OFFENSIVE: problem.screen is False,
        "root": problem.no_shared_roots is False,
        "repeated": problem.allow_repeats,
    }
    weak = tuple(entry for entry in verdict.weak if not allowed.get(entry.reason))
    objections = tuple(each for each in verdict.objections if not allowed.get(each.kind))
    waived = sum(each.cost for each in verdict.weak if each not in weak)
    waived += sum(each.cost for each in verdict.objections if each not in objections)
    return replace(verdict, cost=round(verdict.cost - waived, 2), weak=weak, objections=objections)


def fixed_cells(problem: FillProblem, fill: Grid) -> set[Cell]:
    """The white cells that stay: the locked, and those of unfinished or unchosen slots."""
    chosen = [slot for slot in fill.slots if problem.slots is None or slot.name in problem.slots]
    free = {cell for slot in chosen for cell in slot.cells if problem.grid[cell] == EMPTY}
    free.difference_update(*(slot.cells for slot in fill.slots if EMPTY in fill.entry(slot)))
    return set(fill.white_cells()) - free


def slots_called(fill: Grid, text: str, words: WordList) -> list[Slot]:
    """The slot that text such as `17A` names, or else the slots whose entry it is."""
    try:
        name = short_slot_name(text)
    except InputError:
        name = None
    word = spelling_of(words)(text)
    slots = [slot for slot in fill.slots if slot.name == name]
    slots = slots or [slot for slot in fill.slots if fill.entry(slot) == word]
    if slots:
        return slots
    if name:
        raise InputError(f"the grid has no slot {name}")
    raise InputError(f"{text!r} is neither an entry of the grid nor a slot such as 1A or 5D")


def keeping(problem: FillProblem, fill: Grid, names: Collection[str]) -> FillProblem:
    """The problem with these entries of the fill locked. Each is a word or a slot's name."""
    if isinstance(names, str):
        raise InputError(f"expected a list, as in [{names!r}]")
    slots = [slot for name in names for slot in slots_called(fill, name, problem.words)]
    for word in map(fill.entry, slots):
        if word in problem.banned:
            raise InputError(f"{word} is both banned and kept")
    return locking(problem, fill, (cell for slot in slots for cell in slot.cells))


def locking(problem: FillProblem, fill: Grid, cells: Iterable[Cell]) -> FillProblem:
    """The problem with the fill's letters typed in these cells."""
    return replace(problem, grid=problem.grid.with_cells({cell: fill[cell] for cell in cells}))


def likely_theme(problem: FillProblem, fill: Grid) -> list[Slot]:
    """Guess the theme of a puzzle that has no locks. To guess too much is the lesser harm.

    A theme is usually the longest Across entries, which symmetry pairs, and often the central one.
    Down entries that are as long, and long entries that the list lacks, are taken too.
    """
    whole = [slot for slot in fill.slots if EMPTY not in fill.entry(slot)]
    long = [slot for slot in whole if len(slot.cells) >= _SHORTEST_THEME_ENTRY]
    lengths = sorted((len(slot.cells) for slot in long if slot.direction == "A"), reverse=True)
    # A large theme has more than four entries, so any that fills most of its row is taken.
    least_across = min([*lengths[:_USUAL_THEME_ENTRIES], fill.width * 3 // 5])
    least = {"A": least_across, "D": max(lengths, default=0), "P": 0}
    centre = fill.height // 2, fill.width // 2
    theme = []
    for slot in whole:
        word, length = fill.entry(slot), len(slot.cells)
        is_long = slot in long and length >= least[slot.direction]
        is_telling = word not in problem.words or (slot.direction == "A" and centre in slot.cells)
        is_ruled = word in problem.banned or slot.name in problem.rules
        if (is_long or (is_telling and length >= _SHORTEST_CENTRAL_THEME_ENTRY)) and not is_ruled:
            theme.append(slot)
    return theme
