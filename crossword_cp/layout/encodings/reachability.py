"""Connectivity written out in full, so that a formula needs no cuts."""

from crossword_cp.layout.encodings.semi_closures import forbid_semi_closures
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.solvers.sat import FALSE, Formula


def require_reachable(formula: Formula, white: list[int], problem: LayoutProblem) -> None:
    """Paint spreads from the first white cell, and must reach every other.

    Passes go right and down, then left and up, by turns. Each carries the paint at least along
    the next entry of a path, and no path needs an entry twice. Semi-closures are ruled out too,
    if the style forbids them.
    """
    width, cells = problem.width, problem.cells
    painted = first_white(formula, white)
    passes = []
    for turn in range(_most_entries(problem) + 1):
        before, painted = painted, [formula.variable() for _ in white]
        step = 1 if turn % 2 else -1
        for cell, variable in enumerate(painted):
            beside, beyond = cell + step, cell + step * width
            formula.add(-variable, white[cell])
            formula.add(
                -variable,
                before[cell],
                painted[beside] if beside // width == cell // width else FALSE,
                painted[beyond] if 0 <= beyond < cells else FALSE,
            )
        passes.append(painted)
    for is_white, is_painted in zip(white, painted, strict=True):
        formula.add(-is_white, is_painted)
    formula.label(
        (variable, f"cell {cell} is reached in pass {turn}")
        for turn, variables in enumerate(passes, 1)
        for cell, variable in enumerate(variables, 1)
    )
    if not problem.grid_style.allows_semi_closures:
        forbid_semi_closures(formula, white, problem.width)


def first_white(formula: Formula, white: list[int]) -> list[int]:
    """Say for each cell whether it is square 1."""
    first, earlier = [], FALSE
    for cell in white:
        first.append(formula.all_of(cell, -earlier))
        earlier = formula.any_of(cell, earlier)
    return first


def _most_entries(problem: LayoutProblem) -> int:
    if problem.numbering:
        return len(problem.numbering.across) + len(problem.numbering.down)
    height, width, room = problem.height, problem.width, problem.min_length + 1
    return height * ((width + 1) // room) + width * ((height + 1) // room)
