"""A SAT variable for each word of each slot, tied to the letters by support clauses.

For such encodings of tables, see Bacchus, "GAC via Unit Propagation" (CP 2007).
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

from crossword_cp.fill.encodings.letters import (
    Letters,
    allowed_words,
    columns_of,
    fills_of,
    one_letter_per_cell,
)
from crossword_cp.fill.tables import Choice, OpenSlot, SlotTables
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import Formula


def solutions(tables: SlotTables, run: Run) -> Iterator[Choice]:
    return fills_of(*encode(tables, run.seed), tables, run)


def encode(tables: SlotTables, seed: int = 0) -> tuple[Formula, Letters]:
    """letters[cell][x] is true if the cell holds x; chosen[slot][row] if the slot has that word."""
    formula = Formula()
    words = [allowed_words(slot) for slot in tables.slots]
    if seed:
        # Solvers break ties by the order of the variables.
        random = Random(seed)
        words = [dict(random.sample(list(table.items()), len(table))) for table in words]
    letters = one_letter_per_cell(formula, tables, words)
    chosen = [
        word_selectors(formula, slot, table, letters)
        for slot, table in zip(tables.slots, words, strict=True)
    ]
    for group in tables.all_different:
        require_no_repeats(formula, [chosen[slot] for slot in group])
    return formula, letters


def word_selectors(
    formula: Formula, slot: OpenSlot, words: dict[int, str], letters: Letters
) -> dict[int, int]:
    """A word implies its letters, and a letter implies one of the words that have it there.

    A cell has one letter, so the slot has exactly one word without a clause to say so.
    """
    chosen = {row: formula.variable() for row in words}
    formula.label((chosen[row], f"{slot.label} is {word}") for row, word in words.items())
    for column, literals in enumerate(columns_of(slot, letters)):
        if slot.cells[column]:
            supports: dict[str, list[int]] = {letter: [] for letter in literals}
            for row, word in words.items():
                supports[word[column]].append(chosen[row])
            for letter, literal in literals.items():
                formula.clauses += [[-selector, literal] for selector in supports[letter]]
                formula.add(-literal, *supports[letter])
    return chosen


def require_no_repeats(formula: Formula, group: list[dict[int, int]]) -> None:
    uses = defaultdict(list)
    for chosen in group:
        for row, selector in chosen.items():
            uses[row].append(selector)
    for selectors in uses.values():
        formula.at_most_one(selectors)
