"""Where a theme's entries may lie: which of them mirror each other, and every place for each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import Any, NamedTuple

from crossword_cp.construct.design import Design
from crossword_cp.construct.theme.entry import ThemeEntry
from crossword_cp.errors import InputError, Parameter, joined
from crossword_cp.puzzle.grid import Cell, describe_cell
from crossword_cp.puzzle.symmetry import Symmetry, implied, orbit

_KEEP_DIRECTION = (Symmetry.ROTATIONAL, Symmetry.LEFT_RIGHT, Symmetry.UP_DOWN)
_DIAGONALS = (Symmetry.DIAGONAL_TOP_LEFT, Symmetry.DIAGONAL_TOP_RIGHT)


class Spot(NamedTuple):
    """One entry in one place. `rank` is its place in the theme, or -1 if it is no part of that."""

    row: int
    column: int
    is_down: bool
    entry: ThemeEntry
    rank: int

    @property
    def word(self) -> str:
        return self.entry.word

    @property
    def is_ordered(self) -> bool:
        """Whether the theme's order applies to it."""
        return self.rank >= 0 and not self.is_down

    @property
    def length(self) -> int:
        """How many cells it takes in its line. A rebus or a corner leaves it more letters."""
        return len(self.entry.legs[0])

    def cell(self, at: int) -> Cell:
        along = at if self.entry.corner is None else min(at, self.entry.corner)
        down, across = (along, at - along) if self.is_down else (at - along, along)
        return self.row + down, self.column + across

    @property
    def legs(self) -> list["Spot"]:
        """The runs that it fills: itself, or the two parts of an entry that turns."""
        if self.entry.corner is None:
            return [self]
        first, second = map(ThemeEntry, self.entry.legs)
        row, column = self.cell(self.entry.corner)
        return [self._replace(entry=first), Spot(row, column, not self.is_down, second, -1)]

    def is_like(self, other: "Spot") -> bool:
        """Whether the two may mirror each other. Entries that turn do so as far as the corner."""
        return self.length == other.length and self.entry.turns == other.entry.turns

    @property
    def line(self) -> int:
        return self.column if self.is_down else self.row

    @property
    def start(self) -> int:
        """How far along its line it begins."""
        return self.row if self.is_down else self.column

    @property
    def cells(self) -> list[Cell]:
        return [self.cell(at) for at in range(len(self.entry.cells))]


Option = tuple[Spot, ...]
"""Places for one entry, or for two that mirror each other."""

Group = list[Option]
"""A placement takes one option from each group."""


def arrangements(design: Design) -> list[list[Group]]:
    """The ways to group the theme, from the most symmetric to the loosest.

    The Down entries are set free first, and then all. Only the last arrangement allows every
    placement, so only a search of that one can prove that a design has no grid.
    """
    symmetric, across, down = symmetric_groups(design), [], []
    for group in symmetric:
        if any(spot.is_down for spot in group[0]):
            down += [_alone(design, spot._replace(row=0, column=0)) for spot in group[0]]
        else:
            across.append(group)
    found: list[list[Group]] = []
    for groups in (symmetric, across + down, [_alone(design, spot) for spot in _entries(design)]):
        if groups and groups not in found:
            found.append(groups)
    further = [_anywhere(design, word) for word in design.anywhere]
    return [groups + further for groups in found or [[]]]


def symmetric_groups(design: Design) -> list[Group]:
    """Group the theme as the symmetry suggests. Two entries that cannot pair give no groups."""
    try:
        return list(_groups(design))
    except _Unpaired as error:
        spots = _entries(design)
        if len(spots) == 2 and not spots[0].is_like(spots[1]):
            return []
        remedies = joined(", or ", _what_would_pair(design, error.words))
        advice = _lengths_that_would_pair(design, error.words)
        raise InputError(f"{error}; {advice}. Or try ", remedies) from None


def paired_order(design: Design) -> list[str] | None:
    """Give the theme in the order in which it has symmetric places, or None if it has none."""
    try:
        spots = [spot for group in _groups(design) for spot in group[0]]
    except _Unpaired:
        return None
    return [spot.word for spot in sorted(spots, key=lambda spot: spot.rank)]


def _entries(design: Design) -> list[Spot]:
    ranked = enumerate(design.theme)
    return [Spot(0, 0, word in design.down, design.entry(word), rank) for rank, word in ranked]


class _Unpaired(Exception):
    def __init__(self, design: Design, words: list[str]) -> None:
        listed = " and ".join(f"{word} ({len(design.entry(word).cells)})" for word in words)
        size, one = f"{design.height}x{design.width}", len(words) == 1
        super().__init__(
            f"under {design.symmetry} symmetry, {listed} {'has' if one else 'have'} no entry of "
            f"the same length to mirror, and cannot {'' if one else 'all '}be centred in a {size}"
        )
        self.words = words


def _groups(design: Design) -> Iterator[Group]:
    spots = _entries(design)
    is_free = design.is_themeless or design.is_lattice
    if is_free or len(spots) < 2:
        yield from (_alone(design, spot) for spot in spots)
        return
    moves = implied(design.symmetry)
    if len(moves) == 1 and moves[0] in _DIAGONALS:
        yield from _reflected(design, spots)
        return
    if Symmetry.ROTATIONAL in moves:
        for one, other in combinations([spot for spot in spots if spot.entry.turns], 2):
            if one in spots and other in spots and (group := _half_turned(design, one, other)):
                spots = [spot for spot in spots if spot not in (one, other)]
                yield group
    for is_down in (False, True):
        own = [spot for spot in spots if spot.is_down == is_down]
        sideways = Symmetry.LEFT_RIGHT if is_down else Symmetry.UP_DOWN
        from_the_ends = Symmetry.ROTATIONAL in moves or sideways in moves
        yield from (_from_the_ends if from_the_ends else _line_by_line)(design, own)


def _half_turned(design: Design, one: Spot, other: Spot) -> Group:
    """Pair two entries that turn, if a half turn takes the whole of one onto the other."""
    last_row, last_column = design.height - 1, design.width - 1
    places = {tuple(spot.cells): spot for spot in _places(design, other)}
    group: Group = []
    for spot in _places(design, one):
        image = tuple((last_row - r, last_column - c) for r, c in reversed(spot.cells))
        if image in places:
            group.append((spot, places[image]))
    return group


def _may_stand_alone(design: Design, spot: Spot) -> bool:
    return spot.word in design.pins or spot.entry.turns


def _from_the_ends(design: Design, spots: list[Spot]) -> Iterator[Group]:
    """Pair the first entry with the last, and so on. If lengths forbid it, the last stays last."""
    pairs, odd, left = [], [], list(spots)
    while left:
        last = left.pop()
        partner = next((spot for spot in left if spot.is_like(last)), None)
        if partner:
            left.remove(partner)
            pairs.append((partner, last))
        else:
            odd.append(last)
    ranks = sorted(spot.rank for spot in spots)
    for one, other in pairs:
        one, other = one._replace(rank=ranks.pop(0)), other._replace(rank=ranks.pop())
        yield from _pair(design, one, other)
    loose = [spot for spot in odd if not _may_stand_alone(design, spot)]
    for spot in odd:
        spot = spot._replace(rank=ranks.pop())
        group = _alone(design, spot) if _may_stand_alone(design, spot) else _centred(design, spot)
        if not group or len(loose) > 1:
            raise _Unpaired(design, [each.word for each in reversed(loose)])
        yield group


def _line_by_line(design: Design, spots: list[Spot]) -> Iterator[Group]:
    """Centre each entry in its line, or share the line with the next entry of its length."""
    left = list(spots)
    while left:
        spot = left.pop(0)
        partner = next((other for other in left if other.is_like(spot)), None)
        if centred := _centred(design, spot):
            yield centred
        elif partner and (shared := list(_mirrored(design, spot, partner))):
            left.remove(partner)
            yield shared
        elif _may_stand_alone(design, spot):
            yield _alone(design, spot)
        else:
            raise _Unpaired(design, [spot.word])


def _reflected(design: Design, spots: list[Spot]) -> Iterator[Group]:
    """Pair Across entries with Down entries, which is all that a diagonal can mirror."""
    down = [spot for spot in spots if spot.is_down]
    for spot in (spot for spot in spots if not spot.is_down):
        if partner := next((other for other in down if other.is_like(spot)), None):
            down.remove(partner)
            yield from _pair(design, spot, partner)
        else:
            yield _alone(design, spot)
    yield from (_alone(design, spot) for spot in down)


def _pair(design: Design, one: Spot, other: Spot) -> list[Group]:
    """Group two entries as mirror images, or each alone if their pins or corners forbid that."""
    if group := list(_mirrored(design, one, other)):
        return [group]
    if not (_may_stand_alone(design, one) or _may_stand_alone(design, other)):
        raise _Unpaired(design, [one.word, other.word])
    return [_alone(design, one), _alone(design, other)]


def _mirrored(design: Design, one: Spot, other: Spot) -> Iterator[Option]:
    is_ordered = not design.any_order and {one.word, other.word}.isdisjoint(design.pins)
    for spot in _places(design, one):
        images = _images(design, spot, other.is_down)
        for row, column in images if len(images) == 1 else ():
            image = other._replace(row=row, column=column)
            is_in_order = spot[:2] < image[:2] or not is_ordered
            is_apart = spot.line != image.line or abs(spot.start - image.start) > spot.length
            may_both_stand = spot.is_down != image.is_down or (is_in_order and is_apart)
            last_row, last_column = image.cells[-1]
            is_inside = last_row < design.height and last_column < design.width
            if may_both_stand and is_inside and _is_where_pinned(design, image):
                yield spot, image


def _centred(design: Design, entry: Spot) -> Group:
    return [(spot,) for spot in _places(design, entry) if not _images(design, spot, spot.is_down)]


def _alone(design: Design, entry: Spot) -> Group:
    if spots := list(_places(design, entry)):
        return [(spot,) for spot in spots]
    row, column = design.pins[entry.word]
    where = describe_cell((row or 0, column or 0))
    raise InputError(f"{entry.word} does not fit the grid if it starts at {where}")


def _anywhere(design: Design, word: str) -> Group:
    entries = (Spot(0, 0, is_down, design.entry(word), -1) for is_down in (False, True))
    return [(spot,) for entry in entries for spot in _places(design, entry)]


def _places(design: Design, entry: Spot) -> Iterator[Spot]:
    last_row, last_column = entry.cells[-1]
    for row, column in product(range(design.height - last_row), range(design.width - last_column)):
        if _is_where_pinned(design, spot := entry._replace(row=row, column=column)):
            yield spot


def _is_where_pinned(design: Design, spot: Spot) -> bool:
    row, column = design.pins.get(spot.word, (None, None))
    return row in (None, spot.row) and column in (None, spot.column)


def _images(design: Design, spot: Spot, are_down: bool) -> set[Cell]:
    """The first cells of the other slots in that direction that the symmetry ties to this one."""
    moves = _KEEP_DIRECTION if are_down == spot.is_down else _DIAGONALS
    ends, size = (spot.cell(0), spot.cell(spot.length - 1)), (design.height, design.width)
    starts = {
        min(next(iter(orbit(move, end, *size) - {end}), end) for end in ends)
        for move in implied(design.symmetry)
        if move in moves
    }
    return starts - {ends[0]} if are_down == spot.is_down else starts


def _can_pair(design: Design, **changes: Any) -> bool:
    """Whether the theme would have symmetric places after these changes to the design."""
    try:
        list(_groups(replace(design, **changes)))
    except (InputError, _Unpaired):
        return False
    return True


def _lengths_that_would_pair(design: Design, words: list[str]) -> str:
    """Say which lengths would do in place of one unpaired entry, or else beside them all."""
    swaps = []
    for word in words:
        lengths = []
        for length in range(design.rules().min_length, max(design.height, design.width) + 1):
            stand_in = "X" * length
            theme = [stand_in if each == word else each for each in design.theme]
            down = [stand_in if each == word else each for each in design.down]
            if _can_pair(design, theme=theme, down=down):
                lengths.append(length)
        if lengths:
            swaps.append(f"of {_listed(lengths, 'or')} letters in place of {word}")
    if swaps:
        return f"it would pair with an entry {', or '.join(swaps)}"
    lengths = [len(design.entry(word).cells) for word in words]
    return f"it lacks partners of {_listed(lengths, 'and')} letters"


def _listed(numbers: list[int], conjunction: str) -> str:
    *others, last = map(str, numbers)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def _what_would_pair(design: Design, words: list[str]) -> list[str]:
    """List the changes to the grid that would let the theme stay as it is."""
    height, width = design.height, design.width
    changes: dict[str, dict[str, Any]] = {}
    for rows, columns in ((height, width + 1), (height + 1, width), (height, width - 1)):
        changes[f"a {rows}x{columns} grid"] = {"height": rows, "width": columns}
    for symmetry in _KEEP_DIRECTION:
        changes[f"{symmetry} symmetry"] = {"symmetry": symmetry}
    free = replace(design, template=None, path_patterns={})
    works = [name for name, change in changes.items() if _can_pair(free, **change)]
    always = Parameter("symmetry", "none"), f"pinning {words[-1]} where you want it"
    return [*works[:3], *always]
