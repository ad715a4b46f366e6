"""Fix the cells that a template and a theme decide, before any other block is placed.

Places for the theme are chosen as constructors do: in order, spread out, clear of the edges.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Set
from itertools import chain, combinations, product
from random import Random
from typing import NamedTuple

from crossword_cp.construct.design import Design
from crossword_cp.construct.theme.groups import Group, Option, Spot
from crossword_cp.errors import InputError
from crossword_cp.layout.checker import block_faults, blocks_of
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.puzzle.template import GridWithWhites

_CELLS_NAMED = 12
# A white cell where a lattice has a block counts this much against choosing that lattice.
_OFF_THE_LATTICE = 3

# In the units of `Taste`.
_ON_AN_EDGE, _TOUCHING, _UNEVEN, _INDENTED, _UNSTACKED, _OUT_OF_ORDER = 10, 14, 0.6, 0.4, 90, 60
_TEMPERATURE, _OPTIONS_TRIED = 2.0, 300
_DEEPEST_STACK, _WIDEST_STACK = 3, 11


class Template(NamedTuple):
    """The cells that the user drew."""

    letters: dict[Cell, str]
    white: frozenset[Cell]
    """The cells with letters, those on paths and those marked to stay white, and their images."""
    blocks: frozenset[Cell]
    """The drawn blocks, and their images under the symmetry."""
    is_sketch: bool
    """Whether no legal grid has all of the blocks, so that as few as possible must go."""
    mended: frozenset[Cell]
    """The cells that the blocks leave in runs too short for an entry."""
    lattice: tuple[int, int]
    """The first row and the first column that hold entries, if the grid is a lattice."""
    paths: tuple[tuple[Cell, ...], ...]
    replaced: frozenset[tuple[Cell, ...]]
    """The runs that paths replace. Every pattern has them, and they take no words."""
    ends: frozenset[Cell]
    """The blocks at the ends of those runs, and their images. Even a sketch keeps them."""

    def removed_from(self, grid: Grid) -> int:
        """Count the drawn blocks that the grid lacks."""
        return sum(grid[cell] != BLOCK for cell in self.blocks)


def template_of(design: Design) -> Template:
    blank = Grid([EMPTY * design.width] * design.height)
    template = design.template or blank
    letters = {cell: template[cell] for cell in template.white_cells() if template[cell] != EMPTY}
    kept_white = template.kept_white if isinstance(template, GridWithWhites) else ()
    paths, replaced = template.paths, template.replaced
    white = frozenset(_images(design, chain(letters, kept_white, *paths, *replaced)))
    drawn = frozenset(_images(design, _blocks_in(template)))
    ends = frozenset(_images(design, _just_beyond(replaced, template)))
    if clash := ends & white:
        raise InputError(
            f"a replacing path needs a block at {describe_cell(min(clash))}, but under "
            f"{design.symmetry} symmetry a path, a letter or a + keeps that cell white"
        )
    # The rules of blocks are about runs, so the paths are left out.
    plain = Grid(template.cells, bars_right=template.bars_right, bars_below=template.bars_below)
    grid = _mended(design, plain, drawn | ends)
    blocks, rules = _blocks_in(grid), design.rules()
    # A lattice's faults may all be mended by more blocks.
    is_faulty = rules.grid_style.checks_every_cell and block_faults(rules, blocks_of(grid))
    is_sketch = bool(is_faulty or blocks & white)
    mended = frozenset(blocks - drawn - _blocks_in(_mended(design, blank, ends)))
    lattice = _lattice_for(design, letters, white, drawn | ends) if design.is_lattice else (0, 0)
    return Template(letters, white, drawn, is_sketch, mended, lattice, paths, replaced, ends)


def _just_beyond(runs: Iterable[tuple[Cell, ...]], grid: Grid) -> Iterator[Cell]:
    """Yield the cell before each run and the cell after it, if the grid has them."""
    for run in runs:
        (top, left), (bottom, right) = run[0], run[-1]
        down, across = (0, 1) if top == bottom else (1, 0)
        for row, column in (top - down, left - across), (bottom + down, right + across):
            if 0 <= row < grid.height and 0 <= column < grid.width:
                yield row, column


def _mended(design: Design, grid: Grid, blocks: Set[Cell]) -> Grid:
    """Add these blocks to a grid, and then more in each run that is too short for an entry."""
    style = design.rules().grid_style
    grid = grid.with_cells(dict.fromkeys(blocks, BLOCK))
    while style.checks_every_cell:
        short = [cell for slot in style.short_slots(grid) for cell in slot.cells]
        if not (mending := _images(design, short + style.unchecked_cells(grid))):
            break
        grid = grid.with_cells(dict.fromkeys(mending, BLOCK))
    return grid


def _lattice_for(
    design: Design, letters: Collection[Cell], white: Set[Cell], blocks: Set[Cell]
) -> tuple[int, int]:
    """Choose the lattice that suits the drawn cells best. The usual one has entries on its edges.

    Letters that stand apart on an edge are a message, so no entry should run along that edge.
    """
    size = design.height, design.width
    apart = [
        (r, c)
        for r, c in letters
        if not any(near in letters for near in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)))
    ]

    def misfit(lattice: tuple[int, int]) -> float:
        cost = float(sum(lattice))
        cost += _OFF_THE_LATTICE * sum(lines_through(design, lattice, cell) == 0 for cell in white)
        cost += sum(lines_through(design, lattice, cell) == 2 for cell in blocks)
        for axis in (0, 1):
            if lattice[axis] == 0:
                cost += sum(cell[axis] in (0, size[axis] - 1) for cell in apart)
        return cost

    return min([(0, 0), (0, 1), (1, 0), (1, 1)], key=misfit)


def lines_through(design: Design, lattice: tuple[int, int], cell: Cell) -> int:
    """Count the lattice's lines of entries that pass through a cell. With none, it is a block."""
    row, column = min(orbit(design.symmetry, cell, design.height, design.width))
    return (row % 2 == lattice[0]) + (column % 2 == lattice[1])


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


def _listed(cells: Set[Cell]) -> str:
    more = len(cells) - _CELLS_NAMED
    named = "; ".join(map(describe_cell, sorted(cells)[:_CELLS_NAMED]))
    return named + (f" and {more} more" if more > 0 else "")


class ThemePlacement(NamedTuple):
    """Where the theme lies, and the cells that it and the template fix."""

    options: tuple[Option, ...]
    """One from each group, or from the first few."""
    letters: dict[Cell, str]
    white: frozenset[Cell]
    black: frozenset[Cell]

    @property
    def spots(self) -> list[Spot]:
        return [spot for option in self.options for spot in option]

    @property
    def theme(self) -> list[str]:
        """The theme's words, in reading order."""
        return [spot.word for spot in sorted(self.spots) if spot.rank >= 0]

    @property
    def circles(self) -> set[Cell]:
        return {spot.cell(at) for spot in self.spots for at in spot.entry.circled}

    def is_from(self, groups: list[Group]) -> bool:
        """Whether its first options come from these groups, one from each."""
        chosen = zip(self.options, groups, strict=False)
        return len(self.options) >= len(groups) and all(option in group for option, group in chosen)


class Placer:
    """Makes placements from the groups' options, and says what each costs in looks."""

    def __init__(self, design: Design, groups: list[Group]) -> None:
        self.design, self.groups, self._are_seeds = design, groups, design.is_themeless
        self.template = template = template_of(design)
        theme_texts = (text for word in design.theme for text in design.entry(word).cells)
        texts = {*template.letters.values(), *theme_texts}
        self.rebuses = sorted(text for text in texts if len(text) > 1)
        self._is_lattice = design.is_lattice
        self._shortest, size = design.rules().min_length, (design.height, design.width)
        cells = product(range(design.height), range(design.width))
        self.orbits = {cell: orbit(design.symmetry, cell, *size) for cell in cells}
        blocks = template.ends if template.is_sketch else template.ends | template.blocks
        self.bare = ThemePlacement((), template.letters, template.white, blocks)
        self._ideal_rows = self._spread()
        self._costs = [list(map(self._own_cost, group)) for group in groups]

    def placed(self, options: Iterable[Option]) -> ThemePlacement | None:
        placement: ThemePlacement | None = self.bare
        for option in options:
            placement = placement and self._with(placement, option)
        return placement

    def random_placement(
        self, random: Random, like: ThemePlacement | None = None
    ) -> ThemePlacement | None:
        """Draw a placement, or move one group of `like`. None only means that some tries failed."""
        if like and not like.is_from(self.groups):
            like = None  # Another job made it, from a looser arrangement.
        moved = random.randrange(len(self.groups)) if like and self.groups else None
        tries = _OPTIONS_TRIED

        def extended(placement: ThemePlacement) -> ThemePlacement | None:
            nonlocal tries
            if (index := len(placement.options)) == len(self.groups):
                return placement
            if like and index != moved:
                options = [like.options[index]]
            else:
                options = self._shuffled(index, random, like and like.options[index])
            for option in options:
                if (tries := tries - 1) < 0:
                    break
                if (more := self._with(placement, option)) and (found := extended(more)):
                    return found
            return None

        return extended(self.bare)

    def cost(self, placement: ThemePlacement) -> float:
        cost = sum(map(self._own_cost, placement.options))
        for one, other in combinations(placement.spots, 2):
            if self._are_seeds:
                cost += _TOUCHING * (not set(self._stack_of(one)).isdisjoint(other.cells))
            elif one.is_down == other.is_down:
                cost += _TOUCHING * (abs(one.line - other.line) == 1)
                cost += _OUT_OF_ORDER * self._are_swapped(one, other)
        return cost

    def are_in_order(self, spots: Iterable[Spot]) -> bool:
        """Whether the Across entries keep their order. Pins make that a wish, not a rule."""
        ranks = [spot.rank for spot in sorted(spots) if spot.is_ordered]
        return self.design.any_order or bool(self.design.pins) or ranks == sorted(ranks)

    def stacked_cells(self, placement: ThemePlacement) -> frozenset[Cell]:
        """The cells that should be white, so that each of a themeless's seeds lies in a stack."""
        return self._images(cell for spot in placement.spots for cell in self._stack_of(spot))

    def unstacked(self, placement: ThemePlacement) -> list[str]:
        seeds = placement.spots if self._are_seeds else []
        return [spot.word for spot in seeds if not self._stack_of(spot)]

    def _ends_of(self, spot: Spot) -> list[Cell]:
        """The blocks that an entry needs: one at each end, or all of a gap too short to use."""
        reach, length = 1 if self._is_lattice else self._shortest, spot.length
        ends = []
        for first, step in ((-1, -1), (length, 1)):
            beyond = [spot.cell(first + n * step) for n in range(reach + 1)]
            cells = [cell for cell in beyond if cell in self.orbits]
            ends += cells[:1] if len(cells) > reach else cells
        return ends

    def _stack_of(self, spot: Spot) -> list[Cell]:
        """The cells of the stack that a seed lies in. It has none unless it is in a corner."""
        size = self.design.height, self.design.width
        line, start = spot.line, spot.start
        lines, room, length = size[spot.is_down], size[not spot.is_down], spot.length
        depth = _DEEPEST_STACK - (length > _WIDEST_STACK)
        if not self._are_seeds or start not in (0, room - length):
            return []
        band = next((b for b in (range(depth), range(lines - depth, lines)) if line in b), ())
        wide = min(length, _WIDEST_STACK)
        along = range(room - wide, room) if start else range(wide)
        return [(at, n) if spot.is_down else (n, at) for n in band for at in along]

    def _with(self, placement: ThemePlacement, option: Option) -> ThemePlacement | None:
        """Add an option to a placement, unless they clash."""
        letters, white, black = dict(placement.letters), placement.white, placement.black
        spots = [*placement.spots, *option]
        legs = [leg for spot in spots for leg in spot.legs]
        if len({leg[:3] for leg in legs}) < len(legs) or not self.are_in_order(spots):
            return None
        for spot in option:
            for cell, letter in zip(spot.cells, spot.entry.cells, strict=True):
                if letters.setdefault(cell, letter) != letter:
                    return None
            white |= self._images(spot.cells)
            for leg in spot.legs:
                if tuple(leg.cells) in self.template.replaced:
                    return None
                black |= self._images(self._ends_of(leg))
        options = (*placement.options, option)
        return None if white & black else ThemePlacement(options, letters, white, black)

    def _shuffled(self, index: int, random: Random, near: Option | None) -> list[Option]:
        """Shuffle a group so that cheap options tend to come first, by adding Gumbel noise."""

        def key(option: Option, cost: float) -> float:
            distance = 2 * abs(option[0].row - near[0].row) if near else 0
            return cost + distance + _TEMPERATURE * math.log(random.expovariate(1) + 1e-300)

        keys = map(key, self.groups[index], self._costs[index])
        ranked = sorted(zip(keys, self.groups[index], strict=True))
        return [option for _, option in ranked if option != near]

    def _own_cost(self, option: Option) -> float:
        cost, size = 0.0, (self.design.height, self.design.width)
        for spot in (leg for whole in option for leg in whole.legs):
            line, start = spot.line, spot.start
            lines, spare = size[spot.is_down], size[not spot.is_down] - spot.length
            if self._are_seeds:
                cost += 0 if self._stack_of(spot) else _UNSTACKED
                continue
            if self._is_lattice:
                # Lattices have their entries in every other line.
                first = self.template.lattice[spot.is_down]
                cost += _UNSTACKED * (min(line, lines - 1 - line) % 2 != first)
            elif min(line, lines - 1 - line) < 2:
                cost += _ON_AN_EDGE
            if spot.is_ordered and not (self.design.any_order or self._is_lattice):
                cost += _UNEVEN * (spot.row - self._ideal_rows[spot.rank]) ** 2
            gaps = start, spare - start
            cost += _INDENTED * (0 not in gaps and gaps[0] != gaps[1])
            # A gap too short for an entry is all blocks.
            cost += sum(gap - 1 for gap in gaps if 1 < gap < 4)
        return cost

    def _spread(self) -> dict[int, float]:
        """Map each Across entry's rank to the row that it would have in an evenly spread theme."""
        lines: list[list[int]] = []
        for group in self.groups:
            across = [spot for spot in group[0] if spot.is_ordered]
            shares_a_row = all(option[0].row == option[-1].row for option in group)
            ranks = [spot.rank for spot in across]
            lines += [ranks] if ranks and shares_a_row else [[rank] for rank in ranks]
        height = self.design.height
        margin = min(max(2.2, (height - 1) / (len(lines) + 2)), (height - 1) / 2)
        step = (height - 1 - 2 * margin) / max(len(lines) - 1, 1)
        first = margin if len(lines) > 1 else (height - 1) / 2
        return {rank: first + at * step for at, ranks in enumerate(sorted(lines)) for rank in ranks}

    def _are_swapped(self, one: Spot, other: Spot) -> bool:
        is_ordered = one.is_ordered and other.is_ordered and not self.design.any_order
        return is_ordered and (one.rank < other.rank) != (one[:2] < other[:2])

    def _images(self, cells: Iterable[Cell]) -> frozenset[Cell]:
        return frozenset(image for cell in cells for image in self.orbits[cell])
