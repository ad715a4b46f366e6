"""The nine symmetries that a layout may be required to have."""

from collections.abc import Callable
from enum import StrEnum

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import Cell


class Symmetry(StrEnum):
    ROTATIONAL = "rotational"
    LEFT_RIGHT = "left-right"
    UP_DOWN = "up-down"
    DIAGONAL_TOP_LEFT = "diagonal-top-left"
    DIAGONAL_TOP_RIGHT = "diagonal-top-right"
    DUAL_ROTATIONAL = "dual-rotational"
    THREE_WAY = "three-way"
    SUPER = "super"
    NONE = "none"


_Move = Callable[[int, int, int, int], Cell]

# Each move takes a row, a column, the last row and the last column.
_MOVES: dict[Symmetry, _Move] = {
    Symmetry.ROTATIONAL: lambda r, c, bottom, right: (bottom - r, right - c),
    Symmetry.LEFT_RIGHT: lambda r, c, bottom, right: (r, right - c),
    Symmetry.UP_DOWN: lambda r, c, bottom, right: (bottom - r, c),
    Symmetry.DIAGONAL_TOP_LEFT: lambda r, c, bottom, right: (c, r),
    Symmetry.DIAGONAL_TOP_RIGHT: lambda r, c, bottom, right: (right - c, bottom - r),
    Symmetry.DUAL_ROTATIONAL: lambda r, c, bottom, right: (c, bottom - r),
}
_COMPOUNDS = {
    Symmetry.NONE: (),
    Symmetry.DUAL_ROTATIONAL: (Symmetry.DUAL_ROTATIONAL, Symmetry.ROTATIONAL),
    Symmetry.THREE_WAY: (Symmetry.LEFT_RIGHT, Symmetry.UP_DOWN, Symmetry.ROTATIONAL),
    Symmetry.SUPER: tuple(_MOVES),
}
_TURNS_ROWS_INTO_COLUMNS = {
    Symmetry.DIAGONAL_TOP_LEFT,
    Symmetry.DIAGONAL_TOP_RIGHT,
    Symmetry.DUAL_ROTATIONAL,
}


def symmetry_named(name: str) -> Symmetry:
    try:
        return Symmetry(name.lower())
    except ValueError:
        raise InputError(f"unknown symmetry {name!r}; choose from {', '.join(Symmetry)}") from None


def implied(symmetry: str) -> tuple[Symmetry, ...]:
    """The single mirrorings and turns that leave a grid with this symmetry unchanged."""
    return _COMPOUNDS.get(Symmetry(symmetry), (Symmetry(symmetry),))


def needs_square(symmetry: str) -> bool:
    return not _TURNS_ROWS_INTO_COLUMNS.isdisjoint(implied(symmetry))


def orbit(symmetry: str, cell: Cell, height: int, width: int) -> set[Cell]:
    """The cells that must have the colour of `cell`, itself included."""
    cells = [cell]
    for r, c in cells:
        images = {_MOVES[move](r, c, height - 1, width - 1) for move in implied(symmetry)}
        cells.extend(images.difference(cells))
    return set(cells)
