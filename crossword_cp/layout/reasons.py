"""Reasons why no layout fits that need no search."""

from crossword_cp.errors import Message, joined
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.symmetry import Symmetry, needs_square


def why_no_layout(problem: LayoutProblem) -> str:
    """Word the reason, once a search has shown that there is no layout."""
    numbering = problem.numbering
    conditions = [
        "these clue numbers" if numbering else "",
        f"{problem.style} checking" if not problem.grid_style.checks_every_cell else "",
        Message(problem.symmetry, " symmetry") if problem.symmetry != Symmetry.NONE else "",
        f"square 1 in column {problem.start}" if problem.start else "",
        "these hints" if problem.has_hints else "",
        "a fill from these words" if problem.words is not None else "",
    ]
    asked = joined(" and ", filter(None, conditions)) or "all that is asked"
    return plain_obstacle(problem) or Message(f"no {problem.size} grid has ", asked)


def plain_obstacle(problem: LayoutProblem) -> str | None:
    """Give a reason why there can be no layout, if counting alone shows one."""
    size, shortest, numbering = problem.size, problem.min_length, problem.numbering
    if min(problem.height, problem.width) < shortest:
        return f"a {size} grid has no room for entries of {shortest} cells in both directions"
    if not numbering:
        return None
    across, down = numbering.across, numbering.down
    is_checked = problem.grid_style.checks_every_cell
    if is_checked and (across[0] != 1 or down[0] != 1):
        return "square 1 always starts both an Across and a Down entry, except in a British grid"
    if is_checked and down[-1] >= across[-1]:
        return f"{down[-1]}-Down needs rows below it, but no Across entry follows it"
    for name, clues, lines, length in (
        ("Across", across, problem.height, problem.width),
        ("Down", down, problem.width, problem.height),
    ):
        room = lines * ((length + 1) // (shortest + 1))
        if len(clues) > room:
            return f"a {size} grid holds at most {room} {name} entries, not {len(clues)}"
        if is_checked and len(clues) < lines and not problem.allow_blank_edges:
            return f"a {size} grid has at least {lines} {name} entries, not {len(clues)}"
    if needs_square(problem.symmetry) and len(across) != len(down):
        needs = f" symmetry needs as many Across as Down entries, not {len(across)} and {len(down)}"
        return Message(problem.symmetry, needs)
    for name, (least, _) in numbering.length_bounds().items():
        if least > (problem.width if name.endswith("A") else problem.height):
            return f"a {size} grid has no room for the {least} cells of {name}"
    return None
