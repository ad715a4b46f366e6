"""A fill as a constraint model: a table for each slot, as in the `full-table` encoding."""

from crossword_cp.experiments.export.constraints import (
    CELLS,
    AllDifferent,
    ConstraintModel,
    TableConstraint,
)
from crossword_cp.experiments.export.objective import IntegerObjective
from crossword_cp.fill.tables import SlotTables
from crossword_cp.lexicon.matching import each_row
from crossword_cp.puzzle.grid import Grid


def fill_constraints(
    tables: SlotTables, grid: Grid, objective: IntegerObjective | None
) -> ConstraintModel:
    """The cells are in the order of `tables.crossings`."""
    model, slots = ConstraintModel(symbols=tables.alphabet), tables.slots
    if not all(slot.allowed for slot in slots):
        model.require("Some slot has no word", False)
        return model
    codes = {letter: code for code, letter in enumerate(tables.alphabet)}
    meaning = f"Each empty cell's letter, as its place from 0 in {tables.alphabet}"
    cells = model.array(CELLS, meaning, len(tables.crossings), range(len(codes)))
    letter = dict(zip(tables.crossings, cells, strict=True))
    rows = range(max((slot.allowed.bit_length() for slot in slots), default=0))
    word = model.array("word", "Each slot's word, among those of its length", len(slots), rows)
    if objective:
        values = sorted({points for each in objective.points for points in each.values()})
        meaning = f"The score of each slot's word, times {objective.scale}"
        model.objective = model.array("points", meaning, len(slots), values)

    shared: dict[object, TableConstraint] = {}
    for index, slot in enumerate(slots):
        empty = {column: cell for column, cell in enumerate(slot.cells) if cell}
        if (key := (slot.word_table, slot.allowed, tuple(empty))) not in shared:
            tuples = [
                [*(codes[text[column]] for column in empty), row]
                + ([objective.points[index][row]] if objective else [])
                for row in each_row(slot.allowed)
                for text in [slot.word_table.word(row)]
            ]
            shared[key] = TableConstraint(tuples, [])
        points = (model.objective or [])[index : index + 1]
        shared[key].scopes.append([*map(letter.__getitem__, empty.values()), word[index], *points])
    model.require("Each slot holds a word", *shared.values())
    for group in tables.all_different:
        model.require("No word is used twice", AllDifferent([word[index] for index in group]))

    model.picture = [
        [letter.get((r, c), text) for c, text in enumerate(row)] for r, row in enumerate(grid.cells)
    ]
    # Words are in order of score, so this tries the best first.
    model.branching = ("word", "dom_w_deg", "indomain_split")
    return model
