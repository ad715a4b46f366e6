"""Search only half of the fills of a problem that its own transpose leaves unchanged."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from crossword_cp.fill.encodings.bitset.engine import Engine, Path
from crossword_cp.fill.encodings.bitset.model import SYMBOLS
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.puzzle.grid import Cell

Part = tuple[Path, int]
"""A path, and 2 if its fills stand for their images too, or else 1."""


class Transposition:
    """Transposing swaps the letters of a cell and its image, so only one order is searched."""

    def __init__(self, tables: SlotTables, slot_images: Sequence[int], cell: Cell) -> None:
        self._tables = tables
        self._places = tables.crossings[cell][0], tables.crossings[cell[1], cell[0]][0]
        self.image: Callable[[Choice], Choice] = itemgetter(*slot_images)

    def halves(self, engine: Engine, first_letters: tuple[int, int] = (0, 1)) -> list[Part]:
        """Return the parts, starting with the one that allows the cell and image those letters."""
        here, there = (engine.model.firsts[slot] + column for slot, column in self._places)
        letters = range(len(self._tables.alphabet))
        parts = [
            (letter, others, multiplier)
            for letter in letters
            for others, multiplier in ((letters[letter + 1 :], 2), ([letter], 1))
            if others
        ]
        parts.sort(key=lambda part: part[0] != first_letters[0] or first_letters[1] not in part[1])
        return [
            (((here, 1 << letter), (there, sum(1 << other for other in others))), multiplier)
            for letter, others, multiplier in parts
        ]

    def halves_from(self, choice: Choice, engine: Engine) -> tuple[Choice, list[Part]]:
        """Return whichever of a fill and its image is searched, and the parts, its own first."""
        words = self._tables.words(choice)
        one, other = (self._tables.alphabet.index(words[at][column]) for at, column in self._places)
        if one > other:
            return self.image(choice), self.halves(engine, (other, one))
        return choice, self.halves(engine, (one, other))


def halves(tables: SlotTables, engine: Engine) -> list[Part]:
    """Return paths and multipliers, such that the multiplied counts add up to the total."""
    mirror = transposition(tables)
    return mirror.halves(engine) if mirror else [((), 1)]


def transposition(tables: SlotTables) -> Transposition | None:
    cells = [cell for cell in tables.crossings if cell[0] < cell[1]]
    slots = {(slot.cells, slot.word_table, slot.allowed): n for n, slot in enumerate(tables.slots)}
    images = [
        (tuple(cell and (cell[1], cell[0]) for cell in cells), word_table, allowed)
        for cells, word_table, allowed in slots
    ]
    is_its_own = len(slots) == len(tables.slots) and slots.keys() == set(images)
    if not cells or len(tables.alphabet) > SYMBOLS or not is_its_own:
        return None
    middle = sum(map(sum, tables.crossings)) / len(tables.crossings)

    def delay(cell: Cell) -> tuple[float, ...]:
        """The search would come early to a checked cell in the middle, so it costs little."""
        return -len(tables.crossings[cell]), cell[1] - cell[0], abs(sum(cell) - middle), cell[0]

    return Transposition(tables, [slots[image] for image in images], min(cells, key=delay))
