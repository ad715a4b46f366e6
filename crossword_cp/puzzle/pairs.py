"""Two-letter cells, as the slots through them read them.

To a fill, such a cell is two cells. Its first value lies at the cell's own place, and its second at
a place past the edge of any grid.
"""

from collections.abc import Mapping

from crossword_cp.puzzle.grid import EITHER, MAX_SIDE, Cell, Grid, Slot


def second_of(cell: Cell) -> Cell:
    """Give the place of a two-letter cell's second value."""
    return cell[0] + MAX_SIDE, cell[1]


def cell_of(place: Cell) -> Cell:
    """Give the cell of the grid that holds a first or a second value."""
    return place[0] % MAX_SIDE, place[1]


def letters_of(grid: Grid) -> dict[Cell, str]:
    """Give the text of each white cell, with the values of a two-letter cell apart."""
    letters = {cell: grid[cell] for cell in grid.white_cells()}
    for cell, pair in grid.pairs.items():
        letters[cell], letters[second_of(cell)] = pair.first, pair.second
    return letters


def with_letters(grid: Grid, letters: Mapping[Cell, str]) -> Grid:
    """Copy the grid with this text at these places, which are those of `letters_of`."""
    changes = dict(letters)
    for cell, pair in grid.pairs.items():
        first, second = changes.get(cell, pair.first), changes.pop(second_of(cell), pair.second)
        changes[cell] = first + pair.mark + second
    return grid.with_cells(changes)


def readings(grid: Grid, slot: Slot) -> list[tuple[Cell, ...]]:
    """Give the places that spell each of a slot's entries.

    A slot through cells such as `B/C` has two: one with all their first values, and one with all
    their second values. In a cell such as `B|C`, only a Down slot reads the second value.
    """
    if not grid.pairs:
        return [slot.cells]
    marks = {cell: grid.pairs[cell].mark for cell in slot.cells if cell in grid.pairs}
    either = {cell for cell, mark in marks.items() if mark == EITHER}
    down = marks.keys() - either if slot.direction == "D" else set()
    return [
        tuple(second_of(cell) if cell in seconds else cell for cell in slot.cells)
        for seconds in ([down, down | either] if either else [down])
    ]
