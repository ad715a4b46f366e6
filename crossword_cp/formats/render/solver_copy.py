"""A newspaper's page: the grid at the top right, and columns of clues beside it and under it."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from reportlab.platypus import Flowable, HRFlowable, Paragraph

from crossword_cp.formats.render.figure import clue_lists
from crossword_cp.formats.render.typesetter import GridPicture, Typesetter
from crossword_cp.puzzle.document import Puzzle, split_hints
from crossword_cp.puzzle.grid import Grid, describe_cell
from crossword_cp.puzzle.symmetry import Symmetry, needs_square, orbit

MARGIN = 36
# Clues are set once, at this size, and the page is scaled to whichever size fits.
_SIZE = 10
_SIZES = [size / 4 for size in range(44, 19, -1)]
_GUTTER, _CLUE_SPACE, _HEADING_SPACE = 10, 2, 8
_SMALLEST_CELL, _ROOMY_CELL, _LARGEST_CELL = 12, 26, 46
_ROOMY_LINE = 13  # ems
_USELESS_SIZE, _USELESS_CELL = 4, 9
# How many columns the page has, and over how many of them the grid lies.
_COLUMNS = ((3, 2), (4, 3), (4, 2), (5, 4), (5, 3), (6, 4), (6, 3), (7, 5), (7, 4))
# The strictest comes first.
_SYMMETRIES = {
    Symmetry.SUPER: "every kind of symmetry",
    Symmetry.THREE_WAY: "left-right and up-down symmetry",
    Symmetry.DUAL_ROTATIONAL: "quarter-turn symmetry",
    Symmetry.ROTATIONAL: "standard half-turn symmetry",
    Symmetry.LEFT_RIGHT: "left-right symmetry",
    Symmetry.UP_DOWN: "up-down symmetry",
    Symmetry.DIAGONAL_TOP_LEFT: "symmetry about the diagonal from the top left",
    Symmetry.DIAGONAL_TOP_RIGHT: "symmetry about the diagonal from the top right",
    Symmetry.NONE: "no symmetry",
}


class _Plan(NamedTuple):
    """How many columns there are, how many the grid spans, its cells' side and the type's size."""

    columns: int
    span: int
    side: float
    size: float


class _Place(NamedTuple):
    paragraph: Paragraph
    column: int
    bottom: float


def story(
    puzzle: Puzzle, hints: bool, width: float, height: float, setter: Typesetter
) -> tuple[list[Flowable], bool]:
    """Give the flowables of a solver's copy, and say whether they fit on one page."""
    notes, setters_hints = split_hints(puzzle.notes)
    heading = list(_heading(replace(puzzle, notes=notes), setter))
    footing: list[Flowable] = []
    if puzzle.copyright:
        footing.append(setter.paragraph(puzzle.copyright, 7, spaceBefore=4))
    if hints and (puzzle.diagramless or setters_hints):
        text = f"Optional help: {setters_hints or _usual_hints(puzzle.grid)}"
        footing.append(_UpsideDown(setter.paragraph(text, 8), width))
    clues = _clues(puzzle, setter)
    body = _Body(puzzle, clues, width, _room_beside(heading + footing, width, height), setter)
    if body.fit_all_clues():
        return [*heading, body, *footing], True
    room = _room_beside(heading, width, height)
    if room < height / 3:
        # The notes fill most of the first page, so the grid starts the next.
        room = _room_beside([], width, height)
    body = _Body(puzzle, clues, width, room, setter)
    left_over = body.fit_first_clues()
    return [*heading, body, *left_over, *footing], False


def _room_beside(others: list[Flowable], width: float, height: float) -> float:
    """The height that is left on a page with these flowables, less a point for rounding."""
    taken = (x.wrap(width, height)[1] + x.getSpaceBefore() + x.getSpaceAfter() for x in others)
    return float(height - 1 - sum(taken))


def _heading(puzzle: Puzzle, setter: Typesetter) -> Iterator[Flowable]:
    yield setter.paragraph(f"<b>{puzzle.title or 'Crossword'}", 18, spaceAfter=2)
    if puzzle.author:
        yield setter.paragraph(puzzle.author, _SIZE, spaceAfter=2)
    if puzzle.diagramless:
        size = f"{puzzle.grid.width} squares wide by {puzzle.grid.height} squares deep"
        yield setter.paragraph(f"This diagramless is {size}.", _SIZE, spaceAfter=2)
    if puzzle.notes:
        yield setter.paragraph(f"<i>{puzzle.notes}", 9, spaceAfter=2)
    yield HRFlowable(width="100%", thickness=0.8, color="black", spaceBefore=0, spaceAfter=_GUTTER)


def _usual_hints(grid: Grid) -> str:
    """The symmetry and the starting square, which newspapers offer with a diagramless."""
    white = set(grid.white_cells())
    wording = next(
        wording
        for symmetry, wording in _SYMMETRIES.items()
        if (grid.height == grid.width or not needs_square(symmetry))
        and all(orbit(symmetry, cell, grid.height, grid.width) <= white for cell in white)
    )
    start = f" Square 1 is in {describe_cell(min(grid.numbers))}." if grid.runs else ""
    return f"the grid has {wording}.{start}"


def _clues(puzzle: Puzzle, setter: Typesetter) -> list[Paragraph]:
    """Set each clue with its number as a bullet, and a heading before each direction."""
    if not puzzle.clues:
        return []
    lists = clue_lists(puzzle)
    digits = max(len(label) for _, labels in lists for label in labels.values())
    end = 0.64 * _SIZE * digits
    style = {"bulletIndent": end, "leftIndent": end + 4, "leading": 1.14 * _SIZE}
    paragraphs = []
    for name, labels in lists:
        paragraphs.append(setter.paragraph(f"<b>{name.upper()}", 1.1 * _SIZE, keepWithNext=1))
        for slot, label in labels.items():
            clue = puzzle.clues.get(slot.name, "")
            paragraphs.append(setter.paragraph(clue, _SIZE, setter.plain(label), **style))
    return paragraphs


class _Body(Flowable):
    """The grid and columns of clues. One of the `fit_` methods must choose their sizes."""

    def __init__(
        self,
        puzzle: Puzzle,
        clues: list[Paragraph],
        width: float,
        height: float,
        setter: Typesetter,
    ) -> None:
        super().__init__()
        self.width, self.height = width, height
        self._puzzle, self._clues, self._setter = puzzle, clues, setter
        self._heights = cache(self._measure)
        # A small puzzle has its grid in the middle, over a column for each direction.
        self._plan = _Plan(2, 2, self._side(2, 2), _SIZES[0])

    def fit_all_clues(self) -> bool:
        """Choose the most comfortable plan that holds every clue, if there is one."""
        if self.height > 0 and self._fits(self._plan, self.height):
            return True
        plans = [plan for each in _COLUMNS if (plan := self._largest(*each))]
        if plans:
            self._plan = max(plans, key=self._comfort)
        return bool(plans)

    def fit_first_clues(self) -> list[Paragraph]:
        """Keep as many clues as fit at the usual size, and return the others."""
        is_wide = self._side(3, 2) < _SMALLEST_CELL
        columns, span = (7, 6) if is_wide else (3, 2)
        self._plan = _Plan(columns, span, self._side(columns, span), _SIZE)
        count = len(self._flow(self._plan, self.height))
        self._clues, left_over = self._clues[:count], self._clues[count:]
        return left_over

    def _fits(self, plan: _Plan, depth: float) -> bool:
        return len(self._flow(plan, depth)) == len(self._clues)

    def _comfort(self, plan: _Plan) -> float:
        """Small type is the hardest to bear, then small cells, then short lines."""
        ems = self._column_width(plan.columns) / plan.size
        reading = (plan.size - _USELESS_SIZE) / (_SIZE - _USELESS_SIZE)
        writing = (plan.side - _USELESS_CELL) / (_ROOMY_CELL - _USELESS_CELL)
        return math.pow(min(reading, 1), 1.5) * min(writing, 1) * min(ems / _ROOMY_LINE, 1)

    def _column_width(self, columns: int) -> float:
        return (self.width + _GUTTER) / columns - _GUTTER

    def _side(self, columns: int, span: int) -> float:
        grid = self._puzzle.grid
        across = span * (self._column_width(columns) + _GUTTER) - _GUTTER
        return min(_LARGEST_CELL, across / grid.width, self.height / grid.height)

    def _largest(self, columns: int, span: int) -> _Plan | None:
        if (side := self._side(columns, span)) < _SMALLEST_CELL:
            return None
        plans = [_Plan(columns, span, side, size) for size in _SIZES]
        at = bisect_left(plans, True, key=lambda plan: self._fits(plan, self.height))
        return plans[at] if at < len(plans) else None

    def _measure(self, columns: int, size: float) -> list[float]:
        scale = size / _SIZE
        width = self._column_width(columns) / scale
        return [(each.wrap(width, self.height)[1] + _CLUE_SPACE) * scale for each in self._clues]

    def _flow(self, plan: _Plan, depth: float) -> list[_Place]:
        """Place the clues in columns that end at `depth`, stopping at the first with no room."""
        under_grid = plan.side * self._puzzle.grid.height + _GUTTER
        tops = [0.0] * (plan.columns - plan.span) + [under_grid + 4] * plan.span
        heights = self._heights(plan.columns, plan.size)
        places: list[_Place] = []
        column, y = 0, tops[0]
        for at, (paragraph, height) in enumerate(zip(self._clues, heights, strict=False)):
            needed, is_heading = height, not paragraph.bulletText
            if is_heading:
                y += _HEADING_SPACE * (y > tops[column])
                needed += heights[at + 1]
                if at and plan.span == plan.columns:
                    y = depth
            while y + needed > depth:
                column += 1
                if column == plan.columns or (plan.span == plan.columns and not is_heading):
                    return places
                y = tops[column]
            y += height
            places.append(_Place(paragraph, column, y))
        return places

    def draw(self) -> None:
        plan, canvas = self._plan, self.canv
        grid = GridPicture(self._puzzle, plan.side, True, self._setter)
        spare = self.width - grid.width
        grid.drawOn(canvas, spare / (1 + (plan.span == plan.columns)), self.height - grid.height)
        # The least depth that holds the clues makes the columns end level.
        depths = [*range(int(self.height)), self.height]
        least = bisect_left(depths, True, hi=len(depths) - 1, key=lambda d: self._fits(plan, d))
        scale, width = plan.size / _SIZE, self._column_width(plan.columns)
        canvas.scale(scale, scale)
        for paragraph, column, bottom in self._flow(plan, depths[least]):
            paragraph.wrap(width / scale, self.height)
            x, y = column * (width + _GUTTER), self.height - bottom
            paragraph.drawOn(canvas, x / scale, y / scale + _CLUE_SPACE)


class _UpsideDown(Flowable):
    """Text that a solver will not read by accident."""

    def __init__(self, paragraph: Paragraph, width: float) -> None:
        super().__init__()
        self._paragraph = paragraph
        self.width, self.height = width, paragraph.wrap(width, width)[1] + 4

    def draw(self) -> None:
        self.canv.rotate(180)
        self._paragraph.drawOn(self.canv, -self.width, 4 - self.height)
