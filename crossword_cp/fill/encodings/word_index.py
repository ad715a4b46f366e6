"""A CP-SAT variable for each slot's word, from which element constraints look up its letters."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from crossword_cp.fill.encodings import full_table
from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.tables import SlotTables


def encode(tables: SlotTables, words: Mapping[int, Words]) -> tuple[CpModel, list[IntVar]]:
    """word[slot] is a row of the slot's word table. Only a crossing has a letter."""
    model = CpModel()
    word = [
        model.new_int_var_from_domain(Domain.from_values(table.rows.tolist()), "")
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


solutions = partial(full_table.solutions, encode=encode)
