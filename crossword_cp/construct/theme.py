"""Place theme entries as constructors do: Across, spread out, equal lengths opposite each other."""

from collections.abc import Sequence
from itertools import groupby
from random import Random

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import Symmetry, implied, orbit

_ATTEMPTS = 400


def place_theme(grid: Grid, theme: Sequence[str], symmetry: str, random: Random) -> Grid:
    """The grid with each entry typed in and closed by blocks."""
    for word in theme:
        if not AMERICAN.min_length <= len(word) <= grid.width:
            raise InputError(f"the theme entry {word} needs from 3 to {grid.width} letters")
    for attempt in range(_ATTEMPTS):
        spacing = 3 if attempt < _ATTEMPTS // 2 else 2
        changes = _attempt(grid, theme, symmetry, spacing, random)
        if changes is not None and _suits_symmetry(placed := grid.with_cells(changes), symmetry):
            return placed
    if not theme:
        return grid
    raise InputError(
        "the theme entries found no places that suit the symmetry; type them in a grid"
    )


def _attempt(
    grid: Grid, theme: Sequence[str], symmetry: str, spacing: int, random: Random
) -> dict[Cell, str] | None:
    moves = implied(symmetry)
    is_turned = Symmetry.ROTATIONAL in moves
    is_paired = is_turned or Symmetry.UP_DOWN in moves
    changes: dict[Cell, str] = {}
    rows: list[int] = []
    for length, group in groupby(sorted(theme, key=len, reverse=True), len):
        words, spare = list(group), grid.width - length
        # The blocks round an entry leave either room for another entry, or one block.
        columns = [c for c in range(spare + 1) if {c, spare - c}.isdisjoint({2, 3})] or [0]
        while words:
            row = random.randrange(2, max(3, grid.height - 2))
            column = random.choice(columns + [0, spare] * 3)
            places = [(row, column)]
            if Symmetry.LEFT_RIGHT in moves and spare % 2 == 0:
                places = [(row, spare // 2)]
            elif len(words) == 1 and spare % 2 == 0 and random.random() < 0.7:
                places = [(grid.height // 2, spare // 2)]
            if is_paired and len(words) > 1:
                column = places[0][1]
                places.append((grid.height - 1 - row, spare - column if is_turned else column))
            for row, column in sorted(places):
                if any(abs(row - other) < spacing for other in rows):
                    return None
                rows.append(row)
                for c, text in enumerate(BLOCK + words.pop(0) + BLOCK, column - 1):
                    if 0 <= c < grid.width:
                        changes[row, c] = text
    return changes if all(grid[cell] in (EMPTY, changes[cell]) for cell in changes) else None


def _suits_symmetry(grid: Grid, symmetry: str) -> bool:
    letters = [cell for cell in grid.white_cells() if grid[cell] != EMPTY]
    images = (orbit(symmetry, cell, grid.height, grid.width) for cell in letters)
    return all(grid[image] != BLOCK for cells in images for image in cells)
