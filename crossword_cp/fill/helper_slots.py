"""Helper slots, which say in tables what a crossing of two slots cannot.

The searches pair each place with one mate in another slot. So where a cell has more than two
places, or two in one slot, each place gets a copy of the cell, and a helper slot whose words are
AAA, BBB and so on crosses them all. Another kind keeps the two letters of a `[?/?]` apart.

A helper's words score nothing and may repeat. The entries settle them, so no count changes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from crossword_cp.errors import InputError
from crossword_cp.fill.tables import OpenSlot, SlotTables, copy_of
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.puzzle.pairs import cell_of, second_of
from crossword_cp.puzzle.words import WordTable

_MOST_LETTERS_FOR_A_FREE_PAIR = 500


def with_helpers(tables: SlotTables, grid: Grid, letters: Mapping[Cell, str]) -> SlotTables:
    """Add the helper slots that these tables need. `letters` has the text at each place."""
    slots = [*tables.slots, *_keeping_pairs_apart(tables, grid, letters)]
    places = defaultdict(list)
    for index, slot in enumerate(slots):
        for column, cell in enumerate(slot.cells):
            if cell:
                places[cell].append((index, column))
    for cell, holders in places.items():
        is_crossing = len(holders) == 2 and holders[0][0] != holders[1][0]
        if len(holders) == 1 or is_crossing:
            continue
        copies = [copy_of(cell, number) for number in range(len(holders))]
        for (index, column), copy in zip(holders, copies, strict=True):
            cells = slots[index].cells
            slots[index] = replace(
                slots[index], cells=(*cells[:column], copy, *cells[column + 1 :])
            )
        words = tuple(letter * len(copies) for letter in tables.alphabet)
        slots.append(_helper(grid.describe(cell_of(cell)), copies, words))
    helpers = slots[len(tables.slots) :]
    return replace(
        tables,
        slots=tuple(slots),
        fragments=tables.fragments | {slot.word_table for slot in helpers},
        helpers=len(helpers),
    )


def _keeping_pairs_apart(
    tables: SlotTables, grid: Grid, letters: Mapping[Cell, str]
) -> Iterator[OpenSlot]:
    for cell in grid.pairs:
        places = [cell, second_of(cell)]
        chosen = [place for place in places if place in tables.crossings]
        typed = [letters[place] for place in places if place not in chosen]
        if not chosen or EMPTY in typed:
            continue
        if len(chosen) == 2 and len(tables.alphabet) > _MOST_LETTERS_FOR_A_FREE_PAIR:
            raise InputError(
                f"the list has over {_MOST_LETTERS_FOR_A_FREE_PAIR} different letters, "
                f"so type one of the two at {grid.describe(cell)}"
            )
        others = [letter for letter in tables.alphabet if letter not in typed]
        words = tuple(map("".join, permutations(others, len(chosen))))
        yield _helper(grid.describe(cell), chosen, words)


def _helper(label: str, cells: Sequence[Cell], words: tuple[str, ...]) -> OpenSlot:
    word_table = _word_table(len(cells), words)
    return OpenSlot(label, EMPTY * len(cells), tuple(cells), word_table, (1 << len(words)) - 1)


@lru_cache(maxsize=32)
def _word_table(length: int, words: tuple[str, ...]) -> WordTable:
    """Make a helper's table. Helpers of one kind share it, so that it is indexed once."""
    return WordTable(length, "\n".join(["", *words, ""]), [0.0] * len(words))
