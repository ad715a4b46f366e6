"""A CP-SAT variable for each slot's word, from which element constraints look up its letters."""

from collections.abc import Iterator, Mapping

import numpy as np
from ortools.sat.python import cp_model

from crossword_cp.fill.encodings.pruning import Words, full_tables
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.cpsat_listing import listing
from crossword_cp.solvers.run import Run


def solutions(tables: SlotTables, run: Run) -> Iterator[Choice]:
    words = full_tables(tables)
    if all(words):
        model, word = encode(tables, dict(enumerate(words)))
        yield from listing(model, word, run)


def encode(
    tables: SlotTables, words: Mapping[int, Words]
) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    """word[slot] is a row of the slot's word table. Only a crossing has a letter."""
    model = cp_model.CpModel()
    word = [
        model.new_int_var_from_domain(cp_model.Domain.from_values(table.rows.tolist()), "")
        for table in words.values()
    ]
    for places in tables.crossings.values():
        if len(places) == 2:
            letter = model.new_int_var(0, len(tables.alphabet) - 1, "")
            for slot, column in places:
                letter_by_row = np.zeros(words[slot].rows.max() + 1, int)
                letter_by_row[words[slot].rows] = words[slot].letters[column]
                model.add_element(word[slot], letter_by_row.tolist(), letter)
    for group in tables.all_different:
        model.add_all_different(word[slot] for slot in group)
    return model, word
