"""Count only half of the fills of a problem that its own transpose leaves unchanged."""

from crossword_cp.fill.encodings.bitset.engine import Engine, Path
from crossword_cp.fill.tables import SlotTables
from crossword_cp.native.fill.indexed import SYMBOLS
from crossword_cp.puzzle.grid import Cell


def halves(tables: SlotTables, engine: Engine) -> list[tuple[Path, int]]:
    """Paths and multipliers such that the paths' counts, multiplied, add up to the total.

    Transposing swaps the letters of a cell and its image, so as many fills have the earlier letter
    in the one as in the other.
    """
    cells = [cell for cell in tables.crossings if cell[0] < cell[1]]
    if not cells or len(tables.alphabet) > SYMBOLS or not _is_its_own_transpose(tables):
        return [((), 1)]
    middle = sum(map(sum, tables.crossings)) / len(tables.crossings)

    def delay(cell: Cell) -> tuple[float, ...]:
        """The search would come early to a checked cell in the middle, so it costs little."""
        return -len(tables.crossings[cell]), cell[1] - cell[0], abs(sum(cell) - middle), cell[0]

    row, column = min(cells, key=delay)
    here, image = tables.crossings[row, column][0], tables.crossings[column, row][0]
    letters = range(len(tables.alphabet))
    return [
        (engine.path_with({here: [letter], image: others}), multiplier)
        for letter in letters
        for others, multiplier in ((letters[letter + 1 :], 2), ([letter], 1))
        if others
    ]


def _is_its_own_transpose(tables: SlotTables) -> bool:
    slots = {(slot.cells, slot.word_table, slot.allowed) for slot in tables.slots}
    images = {
        (tuple(cell and (cell[1], cell[0]) for cell in cells), word_table, allowed)
        for cells, word_table, allowed in slots
    }
    return len(slots) == len(tables.slots) and slots == images
