"""What a template fixes, and the nearest that a sketch can come to the rules."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from crossword_cp.construct.design import Design
from crossword_cp.errors import note
from crossword_cp.layout.checker import block_faults, blocks_of
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.symmetry import orbit

_CELLS_NAMED = 12


class Drawing(NamedTuple):
    letters: dict[Cell, str]
    blocks: frozenset[Cell]
    """With their images."""
    is_sketch: bool
    """Whether no legal grid has all of the blocks, so that as few as possible must go."""
    mended: frozenset[Cell]
    """The cells that the blocks leave in runs too short for an entry."""


def drawing_of(design: Design) -> Drawing:
    template = design.template or Grid([EMPTY * design.width] * design.height)
    letters = {cell: template[cell] for cell in template.white_cells() if template[cell] != EMPTY}
    drawn = frozenset(images_of(design, _blocks_in(template)))
    blocks, style = set(drawn), design.rules().grid_style
    grid = template.with_cells(dict.fromkeys(blocks, BLOCK))
    while style.checks_every_cell and (short := _in_short_runs(design, grid)):
        blocks |= images_of(design, short)
        grid = grid.with_cells(dict.fromkeys(blocks, BLOCK))
    # A lattice's faults may all be mended by more blocks.
    is_faulty = style.checks_every_cell and block_faults(design.rules(), blocks_of(grid))
    is_sketch = bool(is_faulty or blocks & letters.keys())
    return Drawing(letters, drawn, is_sketch, frozenset(blocks - drawn))


def note_changes(design: Design, drawing: Drawing, grid: Grid) -> None:
    """Say what was done to a template that broke the rules."""
    if design.template:
        blocks = _blocks_in(grid)
        changes = {
            "blocks were removed at": _blocks_in(design.template) - blocks,
            "blocks were added at": drawing.mended & blocks,
        }
        if made := [f"{what} {_listed(cells)}" for what, cells in changes.items() if cells]:
            note(f"to keep to the rules, {'; and '.join(made)}")


def images_of(design: Design, cells: Iterable[Cell]) -> set[Cell]:
    size = design.height, design.width
    return {image for cell in cells for image in orbit(design.symmetry, cell, *size)}


def _blocks_in(grid: Grid) -> set[Cell]:
    return {(r, c) for r, row in enumerate(grid.cells) for c, x in enumerate(row) if x == BLOCK}


def _in_short_runs(design: Design, grid: Grid) -> list[Cell]:
    style = design.rules().grid_style
    return style.unchecked_cells(grid) + [c for slot in style.short_slots(grid) for c in slot.cells]


def _listed(cells: Set[Cell]) -> str:
    more = len(cells) - _CELLS_NAMED
    named = "; ".join(map(describe_cell, sorted(cells)[:_CELLS_NAMED]))
    return named + (f" and {more} more" if more > 0 else "")
