"""The plain CP-SAT model of a fill: a table constraint for each slot.

`full-table` solves it once with every word. `table` solves it with smaller tables first.
"""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
from ortools.sat.python.cp_model import (
    CHOOSE_MIN_DOMAIN_SIZE,
    SELECT_MIN_VALUE,
    CpModel,
    Domain,
    IntVar,
)

from crossword_cp.fill.encodings.pruning import Words, full_tables
from crossword_cp.fill.tables import Choice, OpenSlot, SlotTables
from crossword_cp.puzzle.grid import Cell
from crossword_cp.solvers.cpsat import listing
from crossword_cp.solvers.run import Run

Encode = Callable[[SlotTables, Mapping[int, Words]], tuple[CpModel, list[IntVar]]]


def encode(tables: SlotTables, words: Mapping[int, Words]) -> tuple[CpModel, list[IntVar]]:
    """letter[cell] is the cell's letter; word[slot] is the row of the slot's word in its table.

    Slots that cross agree, because they share a `letter`. Only the slots in `words` are modelled.
    """
    model = CpModel()
    letter = {
        cell: model.new_int_var(0, len(tables.alphabet) - 1, "")
        for cell, places in tables.crossings.items()
        if any(slot in words for slot, _ in places)
    }
    word = {slot: require_a_word(model, tables.slots[slot], words[slot], letter) for slot in words}
    require_no_repeats(model, tables, word)
    model.add_decision_strategy(list(letter.values()), CHOOSE_MIN_DOMAIN_SIZE, SELECT_MIN_VALUE)
    return model, list(word.values())


def require_a_word(
    model: CpModel, slot: OpenSlot, words: Words, letter: Mapping[Cell, IntVar]
) -> IntVar:
    """The slot's empty cells spell one of its words. Returns the variable for that word's row."""
    word = model.new_int_var_from_domain(Domain.from_values(words.rows.tolist()), "")
    columns = [column for column, cell in enumerate(slot.cells) if cell]
    spelling = [letter[cell] for cell in slot.cells if cell]
    tuples = np.vstack([words.letters[columns], words.rows]).T
    model.add_allowed_assignments([*spelling, word], tuples.tolist())
    return word


def require_no_repeats(model: CpModel, tables: SlotTables, word: Mapping[int, IntVar]) -> None:
    for group in tables.all_different:
        model.add_all_different(word[slot] for slot in group if slot in word)


def solutions(tables: SlotTables, run: Run, encode: Encode = encode) -> Iterator[Choice]:
    """List the fills with every word, by this model or another that has a `word` for each slot."""
    words = full_tables(tables)
    if all(words):
        model, word = encode(tables, dict(enumerate(words)))
        yield from listing(model, word, run)
