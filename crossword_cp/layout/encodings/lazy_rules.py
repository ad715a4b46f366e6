"""List a formula's layouts under the rules that are added only when a model breaks them."""

from collections.abc import Iterator

from crossword_cp.layout.encodings.connectivity import Cuts
from crossword_cp.layout.encodings.reachability import require_reachable
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.veto import veto_of
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import Clause, Formula, models


def layouts_of(
    formula: Formula, white: list[int], problem: LayoutProblem, run: Run
) -> Iterator[Pattern]:
    """The white cells must be connected and must pass the problem's veto, if it has one."""
    cuts, veto = Cuts(problem, white), veto_of(problem, run)

    def pattern(true: set[int]) -> Pattern:
        return "".join([EMPTY if variable in true else BLOCK for variable in white])

    def objections(true: set[int]) -> list[Clause]:
        broken = list(cuts(true))
        if not broken and veto and (hopeless := veto(pattern(true))) is not None:
            return [[-variable if variable in true else variable for variable in white[:hopeless]]]
        return broken

    shown, connectivity = sorted(set(white)), run.settings.get("connectivity")
    if connectivity == "propagator":
        from crossword_cp.layout.encodings.wall_propagator import WallPropagator

        return map(
            pattern, models(formula, shown, run, objections, WallPropagator(cuts, shown).join)
        )
    if connectivity == "eager":
        require_reachable(formula, white, problem)
    return map(pattern, models(formula, shown, run, objections))
