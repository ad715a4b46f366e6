"""The cheap answers to why no layout fits."""

from crossword_cp.errors import Message, joined
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.symmetry import Symmetry


def why_no_layout(problem: LayoutProblem) -> str:
    """Called once a search has shown that there is none."""
    size, shortest = f"{problem.height}x{problem.width}", problem.min_length
    is_checked = problem.grid_style.checks_every_cell
    if min(problem.height, problem.width) < shortest:
        return f"a {size} grid has no room for entries of {shortest} cells in both directions"
    if numbering := problem.numbering:
        if is_checked and (numbering.across[0] != 1 or numbering.down[0] != 1):
            return "square 1 always starts both an Across and a Down entry, except in a lattice"
        if is_checked and numbering.down[-1] >= numbering.across[-1]:
            return f"{numbering.down[-1]}-Down needs rows below it, but no Across entry follows it"
        for name, clues, lines, length in (
            ("Across", numbering.across, problem.height, problem.width),
            ("Down", numbering.down, problem.width, problem.height),
        ):
            room = lines * ((length + 1) // (shortest + 1))
            if len(clues) > room:
                return f"a {size} grid holds at most {room} {name} entries, not {len(clues)}"
            if is_checked and len(clues) < lines and not problem.allow_blank_edges:
                return f"a {size} grid has at least {lines} {name} entries, not {len(clues)}"
    lengths = numbering and numbering.length_bounds()
    conditions = [
        "these clue numbers" if numbering else "",
        f"{problem.style} checking" if not is_checked else "",
        Message(problem.symmetry, " symmetry") if problem.symmetry != Symmetry.NONE else "",
        f"square 1 in column {problem.start}" if problem.start else "",
        "these hints" if problem.drawn or problem.positions or problem.fragments or lengths else "",
        "a fill from these words" if problem.words is not None else "",
    ]
    asked = joined(" and ", filter(None, conditions))
    return Message(f"no {size} grid has ", asked or "all that is asked")
