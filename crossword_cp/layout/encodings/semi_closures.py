"""The ban on semi-closures written out in full, for a layout that is connected.

Call a cell *open* if it is white and has at least two white neighbours, and *shut* otherwise. A
semi-closure is a cell that parts the open cells. In a plane, it does so exactly when a wall of shut
cells, which may touch at corners, leaves it and comes back to it with an open neighbour on either
side. All that lies outside the grid is one shut cell.
"""

from itertools import combinations

from crossword_cp.puzzle.grid import Cell
from crossword_cp.solvers.sat import FALSE, Formula

_OUTSIDE = (-1, -1)
# The steps go clockwise, so those at even places cross an edge.
_ROUND = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


def forbid_semi_closures(formula: Formula, white: list[int], width: int) -> None:
    """joined[a][b] is true at least where a wall of shut cells leads from a to b."""
    is_white = {divmod(at, width): literal for at, literal in enumerate(white)}
    rings = {
        (r, c): [(r + y, c + x) if (r + y, c + x) in is_white else _OUTSIDE for y, x in _ROUND]
        for r, c in is_white
    }
    is_open = {_OUTSIDE: FALSE}
    for cell, ring in rings.items():
        beside = [is_white.get(each, FALSE) for each in ring[::2]]
        has_two = formula.any_of(*(formula.all_of(*two) for two in combinations(beside, 2)))
        is_open[cell] = formula.all_of(is_white[cell], has_two)
    joined = {start: _wall_from(formula, start, rings, is_open) for start in is_open}
    for cell, ring in rings.items():
        for one, other in combinations(range(len(ring)), 2):
            sides = range(one + 1, other), range(other + 1, one + len(ring))
            has_open = [
                formula.any_of(*(is_open[ring[at % len(ring)]] for at in side if at % 2 == 0))
                for side in sides
            ]
            wall = joined[ring[one]][ring[other]]
            formula.add(-is_open[cell], -wall, -has_open[0], -has_open[1])


def _wall_from(
    formula: Formula, start: Cell, rings: dict[Cell, list[Cell]], is_open: dict[Cell, int]
) -> dict[Cell, int]:
    """Give each cell a variable that spreads from a shut `start` through the shut cells."""
    reached = {cell: formula.variable() for cell in is_open}
    formula.add(is_open[start], reached[start])
    for cell, ring in rings.items():
        for near in dict.fromkeys(ring):
            formula.add(-reached[near], is_open[cell], reached[cell])
        if _OUTSIDE in ring:
            formula.add(-reached[cell], reached[_OUTSIDE])
    formula.label(
        (variable, f"a wall may join the cells {start} and {cell}")
        for cell, variable in reached.items()
    )
    return reached
