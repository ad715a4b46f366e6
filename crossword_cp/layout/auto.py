"""Choose a layout encoding. The widths come from `encodings/suites/layout.toml`."""

from crossword_cp.layout.encodings import ENCODINGS
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.symmetry import Symmetry, implied
from crossword_cp.solvers.encoding import Encoding, choose


def encoding_for(
    problem: LayoutProblem, name: str, needs_all: bool, lists_all: bool = False
) -> Encoding:
    """Choose the named encoding or, for `auto`, between `frontier` and `sat`.

    The diagram of `frontier` is faster while it is narrow, and alone can count a huge set.
    """
    numbering, moves = problem.numbering, implied(problem.symmetry)
    width = (problem.width + 1) // 2 if Symmetry.LEFT_RIGHT in moves else problem.width
    is_read_from_both_ends = Symmetry.ROTATIONAL in moves or Symmetry.UP_DOWN in moves
    are_few = numbering and (numbering.known_lengths() or is_read_from_both_ends)
    widest = _widest_diagram(problem)
    if lists_all and numbering and not are_few:
        # SAT pays for each layout that it lists, and the diagram only for being built.
        widest = max(widest, 15)
    if not problem.grid_style.checks_every_cell:
        # A lattice has far more states.
        pays_off = needs_all or lists_all
        widest = 9 if pays_off else 5
        are_few = not pays_off or problem.has_hints or problem.words is not None
    favourite = "frontier" if width <= widest or (needs_all and not are_few) else "sat"
    return choose(name, ENCODINGS, problem.options, favourite)


def _widest_diagram(problem: LayoutProblem) -> int:
    """Give the width past which SAT finds a layout before the diagram has been built."""
    numbering, moves = problem.numbering, implied(problem.symmetry)
    if not numbering:
        return 9
    if Symmetry.ROTATIONAL in moves and not numbering.length_bounds():
        return 29
    if numbering.known_lengths() or Symmetry.LEFT_RIGHT in moves:
        return 17
    # The other symmetries make the sweep remember cells until it meets their images.
    return 13 if moves else 15
