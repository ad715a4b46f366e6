"""What the crossings alone show of a grid being typed: dead slots, tight ones and forced letters.

The compiled search stops at the first dead slot. This leaves one aside and goes on, so that every
part of the grid is described, and with no compiled code.
"""

from typing import NamedTuple

from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.tabulate import spaces, tabulate
from crossword_cp.lexicon.matching import rows_with
from crossword_cp.puzzle.grid import Cell


class Fillability(NamedTuple):
    """What each slot and cell can still take."""

    words: dict[str, int]
    """For each open slot, such as `1A`, the most words it can take. A 0 proves there is no fill."""
    forced: dict[Cell, str]
    """The empty cells that can take only one letter."""


def narrow_by_crossings(problem: FillProblem) -> Fillability:
    tables = tabulate(problem)
    live = [slot.allowed for slot in tables.slots]
    letters = dict.fromkeys(tables.crossings, tables.alphabet)
    waiting = set(range(len(live)))
    while waiting:
        # The tightest slot first, so that a dead end is met where it begins.
        index = min(waiting, key=lambda at: (live[at].bit_count(), at))
        waiting.remove(index)
        slot = tables.slots[index]
        columns = [(column, cell) for column, cell in enumerate(slot.cells) if cell]
        for column, cell in columns:
            if letters[cell] != tables.alphabet:
                live[index] &= sum(rows_with(slot.word_table, column, x) for x in letters[cell])
        for column, cell in columns if live[index] else ():
            left = [x for x in letters[cell] if live[index] & rows_with(slot.word_table, column, x)]
            if len(left) < len(letters[cell]):
                letters[cell] = "".join(left)
                waiting.update(other for other, _ in tables.crossings[cell] if other != index)
    names = {space.label: space.name for space in spaces(problem.grid) if space.name}
    words: dict[str, int] = {}
    for slot, rows in zip(tables.slots, live, strict=True):
        if name := names.get(slot.label):
            # A slot through a two-letter cell comes twice.
            words[name] = min(rows.bit_count(), words.get(name, rows.bit_count()))
    plain = set(problem.grid.white_cells()).difference(problem.grid.pairs)
    forced = {cell: left for cell, left in letters.items() if len(left) == 1 and cell in plain}
    return Fillability(words, forced)
