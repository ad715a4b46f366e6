"""What a template fixes, and the nearest that a sketch can come to the rules."""

from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from crossword_cp.construct.design import Design
from crossword_cp.layout.checker import block_faults, blocks_of
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.symmetry import orbit

_CELLS_NAMED = 12


class Template(NamedTuple):
    """The cells that the user drew."""

    letters: dict[Cell, str]
    blocks: frozenset[Cell]
    """The drawn blocks, and their images under the symmetry."""
    is_sketch: bool
    """Whether no legal grid has all of the blocks, so that as few as possible must go."""
    mended: frozenset[Cell]
    """The cells that the blocks leave in runs too short for an entry."""

    def removed_from(self, grid: Grid) -> int:
        """Count the drawn blocks that the grid lacks."""
        return sum(grid[cell] != BLOCK for cell in self.blocks)


def template_of(design: Design) -> Template:
    template = design.template or Grid([EMPTY * design.width] * design.height)
    letters = {cell: template[cell] for cell in template.white_cells() if template[cell] != EMPTY}
    drawn = frozenset(_images(design, _blocks_in(template)))
    blocks, style = set(drawn), design.rules().grid_style
    grid = template.with_cells(dict.fromkeys(blocks, BLOCK))
    while style.checks_every_cell and (short := _in_short_runs(design, grid)):
        blocks |= _images(design, short)
        grid = grid.with_cells(dict.fromkeys(blocks, BLOCK))
    # A lattice's faults may all be mended by more blocks.
    is_faulty = style.checks_every_cell and block_faults(design.rules(), blocks_of(grid))
    is_sketch = bool(is_faulty or blocks & letters.keys())
    return Template(letters, drawn, is_sketch, frozenset(blocks - drawn))


def template_changes(design: Design, template: Template, grid: Grid) -> Iterator[str]:
    """Say what was done to a template that broke the rules."""
    blocks, changes = _blocks_in(grid), []
    if design.template and (removed := _blocks_in(design.template) - blocks):
        changes.append(f"blocks were removed at {_listed(removed)}")
    if added := template.mended & blocks:
        changes.append(f"blocks were added at {_listed(added)}")
    if changes:
        yield f"to keep to the rules, {'; and '.join(changes)}"


def _images(design: Design, cells: Iterable[Cell]) -> set[Cell]:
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
