"""The limits that a finished grid keeps when its blocks move: its own symmetry and style."""

from crossword_cp.construct.blocks.taste import Taste
from crossword_cp.fill.analysis.shape import has_symmetry, is_in_one_piece
from crossword_cp.puzzle.grid import BLOCK, Grid
from crossword_cp.puzzle.style import DAILY_AREA, GUESSED_STYLES, GridStyle
from crossword_cp.puzzle.symmetry import Symmetry, implied

_MOST_BLOCKS_ADDED, _MOST_THREES_ADDED, _USUAL_THREES = 4, 4, 22


class BlockLimits:
    def __init__(self, fill: Grid) -> None:
        self.symmetry, self._style = fullest_symmetry(fill), style_of(fill)
        self.taste, self._breaches = _taste_for(fill, self._style), _breaches(fill, self._style)

    def allow(self, grid: Grid) -> bool:
        """Check a plan. An annealer only counts faults, so it may trade an old one for a new."""
        return (
            _breaches(grid, self._style) <= self._breaches
            and len(grid.slots) <= self.taste.entries[1]
            and grid.height * grid.width - len(grid.white_cells()) <= self.taste.blocks[1]
        )


def _taste_for(fill: Grid, style: GridStyle) -> Taste:
    """Give limits that a draft keeps: the usual ones, or its own where they are looser."""
    area = fill.height * fill.width
    threes = sum(len(slot.cells) == 3 for slot in fill.slots)
    return Taste(
        entries=(0, max(len(fill.slots), style.usual_most_entries(fill.height, fill.width))),
        blocks=(0, area - len(fill.white_cells()) + _MOST_BLOCKS_ADDED),
        most_cheaters=area,
        stack=(0, 0),
        usual_entries=(0, area),
        usual_blocks=(0, area),
        most_threes=max(threes + _MOST_THREES_ADDED, round(_USUAL_THREES * area / DAILY_AREA)),
        longest_across=None,
        objects_to_necks=False,
        long_entries=0,
        min_length=style.min_length,
        checks_every_cell=style.checks_every_cell,
        rounds_down=style.rounds_down,
        cheater=0.3,
        neck=3.0,
    )


def fullest_symmetry(grid: Grid) -> Symmetry:
    """The symmetry that implies all of those that the blocks have."""
    found = [symmetry for symmetry in Symmetry if has_symmetry(grid, symmetry)]
    return max(found, key=lambda symmetry: len(implied(symmetry)))


def style_of(grid: Grid) -> GridStyle:
    """The style whose rules the grid breaks least."""
    return min(GUESSED_STYLES, key=lambda style: len(_breaches(grid, style)))


def _breaches(grid: Grid, style: GridStyle) -> set[object]:
    """Each place where the blocks break a rule. A move may keep these, but add none."""
    found: set[object] = {slot.cells for slot in style.short_slots(grid)}
    found.update(style.unchecked_cells(grid))
    if not style.checks_every_cell:
        found.update(slot.cells for slot in style.badly_checked_slots(grid))
    for direction, lines in (("row", grid.cells), ("column", zip(*grid.cells, strict=True))):
        found.update((direction, at) for at, line in enumerate(lines) if set(line) == {BLOCK})
    if not is_in_one_piece(grid):
        found.add("in pieces")
    return found
