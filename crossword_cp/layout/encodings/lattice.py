"""The rules of a British grid as SAT clauses, for one row or column at a time.

`white[i]` is true for a letter square, and `crossed[i]` if an entry runs through it the other way.
"""

from itertools import pairwise

from crossword_cp.puzzle.style import GridStyle
from crossword_cp.solvers.sat import FALSE, TRUE, Formula


def in_an_entry(formula: Formula, white: list[int]) -> list[int]:
    """Say for each cell whether it is white and has a white neighbour in this line."""
    pairs = [formula.all_of(*pair) for pair in pairwise([FALSE, *white, FALSE])]
    return [formula.any_of(*either_side) for either_side in pairwise(pairs)]


def require_british_checking(
    formula: Formula, white: list[int], crossed: list[int], style: GridStyle
) -> None:
    unchecked = [formula.all_of(cell, -cross) for cell, cross in zip(white, crossed, strict=True)]
    forbid_lone_cells(formula, white, crossed)
    forbid_three_unchecked_in_a_row(formula, unchecked)
    forbid_two_unchecked_at_an_end(formula, white, unchecked)
    require_half_checked(formula, white, crossed, style.rounds_down)


def forbid_lone_cells(formula: Formula, white: list[int], crossed: list[int]) -> None:
    for cell, along, across in zip(white, in_an_entry(formula, white), crossed, strict=True):
        formula.add(-cell, along, across)


def forbid_three_unchecked_in_a_row(formula: Formula, unchecked: list[int]) -> None:
    for at in range(len(unchecked) - 2):
        formula.add(*(-cell for cell in unchecked[at : at + 3]))


def forbid_two_unchecked_at_an_end(
    formula: Formula, white: list[int], unchecked: list[int]
) -> None:
    padded = [FALSE, *white, FALSE]
    for at, (one, other) in enumerate(pairwise(unchecked)):
        formula.add(-one, -other, padded[at])
        formula.add(-one, -other, padded[at + 3])


def require_half_checked(
    formula: Formula, white: list[int], crossed: list[int], rounds_down: bool
) -> None:
    """Where an entry ends, its checked cells outnumber the others by 0 or 1; by -1 if rounded down.

    lead[d] is true if they do so far by at least d. Since no three cells in a row are unchecked,
    the lead can fall by only one in three cells, which bounds it on both sides.
    """
    lead: dict[int, int] = {}
    lowest = 0

    def at_least(margin: int) -> int:
        return lead.get(margin, TRUE if margin <= lowest else FALSE)

    for at, (cell, following) in enumerate(pairwise([*white, FALSE])):
        left = len(white) - 1 - at
        least, most = -2 - at // 3, min(at + 1, 3 + left // 3)
        formula.add(-crossed[at], -at_least(most))
        next_lead = {}
        for margin in range(least + 1, most + 1):
            if_white = formula.choice(crossed[at], at_least(margin - 1), at_least(margin + 1))
            if_block = TRUE if margin <= 0 else FALSE
            next_lead[margin] = formula.choice(cell, if_white, if_block)
        lead, lowest = next_lead, least
        formula.add(following, at_least(-1 if rounds_down else 0))
        formula.add(following, -at_least(2))
