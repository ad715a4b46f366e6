"""What the SAT encodings of a fill share: a variable for each letter that a cell may hold."""

from collections.abc import Iterator, Set

from crossword_cp.fill.tables import Choice, OpenSlot, SlotTables, original_of
from crossword_cp.lexicon.matching import each_row
from crossword_cp.puzzle.grid import Cell, describe_cell
from crossword_cp.puzzle.pairs import cell_of
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import TRUE, Formula, models

Letters = dict[Cell, dict[str, int]]


def allowed_words(slot: OpenSlot) -> dict[int, str]:
    """Return the slot's words, by their rows."""
    return {row: slot.word_table.word(row) for row in each_row(slot.allowed)}


def one_letter_per_cell(
    formula: Formula, tables: SlotTables, words: list[dict[int, str]]
) -> Letters:
    """A cell has the letters that some word of either of its slots would put there."""
    letters = {}
    for cell, places in tables.crossings.items():
        offered = {word[column] for slot, column in places for word in words[slot].values()}
        letters[cell] = {letter: formula.variable() for letter in sorted(offered)}
        formula.add(*letters[cell].values())
        formula.at_most_one(list(letters[cell].values()))
    formula.label(
        (variable, f"{_described(cell)} is {letter}")
        for cell, variables in letters.items()
        for letter, variable in variables.items()
    )
    return letters


def _described(place: Cell) -> str:
    original = original_of(place)
    cell = cell_of(original)
    text = describe_cell(cell)
    if original != cell:
        text += " (second letter)"
    return text if place == original else f"{text} (copy)"


def columns_of(slot: OpenSlot, letters: Letters) -> list[dict[str, int]]:
    """Return the literals of each column's letters. A typed letter is simply true."""
    # A slot that is only partly to be filled has a column for each of those cells alone.
    return [
        letters[cell] if cell else {slot.pattern[column]: TRUE}
        for column, cell in enumerate(slot.cells)
    ]


def projection(letters: Letters) -> list[int]:
    return [variable for variables in letters.values() for variable in variables.values()]


def fills_of(formula: Formula, letters: Letters, tables: SlotTables, run: Run) -> Iterator[Choice]:
    columns = [columns_of(slot, letters) for slot in tables.slots]
    for true in models(formula, projection(letters), run):
        true.add(TRUE)
        yield [_row(slot, each, true) for slot, each in zip(tables.slots, columns, strict=True)]


def _row(slot: OpenSlot, columns: list[dict[str, int]], true: Set[int]) -> int:
    word = "".join([letter for each in columns for letter in each if each[letter] in true])
    if (row := slot.word_table.row(word)) is None:
        raise RuntimeError(f"the formula let {slot.label} be {word}")
    return row
