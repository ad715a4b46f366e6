"""Tables whose words are scored anew, so that one optimiser serves any sum over the entries."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.puzzle.words import WordTable


class Objective:
    """A word is worth its score times `weight` of its length, plus its bonus if it has one."""

    def __init__(
        self, tables: SlotTables, weight: Callable[[int], float], bonuses: Mapping[str, float]
    ) -> None:
        self._original = tables
        rescored: dict[WordTable, tuple[WordTable, list[int]]]
        rescored = {table: (table, []) for table in tables.fragments}
        for table in {slot.word_table for slot in tables.slots} - tables.fragments:
            rescored[table] = _rescored(table, weight(table.length), bonuses)

        @cache
        def allowed(table: WordTable, rows: int) -> int:
            if not (order := rescored[table][1]) or rows.bit_count() == len(table):
                return rows
            bits = f"{rows:0{len(table)}b}"[::-1]
            return int("".join([bits[row] for row in reversed(order)]), 2)

        slots = (
            replace(
                slot,
                word_table=rescored[slot.word_table][0],
                allowed=allowed(slot.word_table, slot.allowed),
            )
            for slot in tables.slots
        )
        self.tables = replace(tables, slots=tuple(slots))

    def forth(self, choice: Choice) -> Choice:
        """Translate a choice of rows in the original tables into one in the rescored tables."""
        return self.tables.choice_of(self._original.words(choice))

    def back(self, choice: Choice) -> Choice:
        return self._original.choice_of(self.tables.words(choice))


def _rescored(
    table: WordTable, weight: float, bonuses: Mapping[str, float]
) -> tuple[WordTable, list[int]]:
    """Give the new table and, if their order has changed, the old row of each of its words."""
    rows = {table.row(word): bonus for word, bonus in bonuses.items() if len(word) == table.length}
    if weight == 1 and not rows:
        return table, []
    values = [weight * score + rows.get(row, 0) for row, score in enumerate(table.scores)]
    if not rows:
        return WordTable(table.length, table.text, values), []
    order, words = sorted(range(len(table)), key=values.__getitem__, reverse=True), list(table)
    text = "\n".join(["", *map(words.__getitem__, order), ""])
    return WordTable(table.length, text, map(values.__getitem__, order)), order
