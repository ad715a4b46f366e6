"""Choose a layout encoding."""

from crossword_cp.layout.encodings import ENCODINGS
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.symmetry import Symmetry, implied
from crossword_cp.solvers.encoding import Encoding, choose

# The widest grids whose diagram is built in a few seconds. It grows exponentially with the width.
_WIDEST_BARE, _WIDEST_NUMBERED, _WIDEST_FROM_BOTH_ENDS = 9, 17, 27


def encoding_for(problem: LayoutProblem, name: str, needs_all: bool) -> Encoding:
    """The diagram wins while it is narrow, and is the only hope of counting a huge set."""
    numbering, moves = problem.numbering, implied(problem.symmetry)
    has_lengths = bool(numbering and numbering.lengths)
    widest = _WIDEST_NUMBERED if numbering else _WIDEST_BARE
    if numbering and Symmetry.ROTATIONAL in moves and not has_lengths:
        widest = _WIDEST_FROM_BOTH_ENDS
    width = (problem.width + 1) // 2 if Symmetry.LEFT_RIGHT in moves else problem.width
    are_few = has_lengths or (numbering and {Symmetry.ROTATIONAL, Symmetry.UP_DOWN} & {*moves})
    favourite = "frontier" if width <= widest or (needs_all and not are_few) else "sat"
    return choose(
        name, ENCODINGS, ["answers"] if numbering and numbering.answers else [], favourite
    )
