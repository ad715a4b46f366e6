"""List a formula's layouts under the rules that are added only when a model breaks them."""

from collections.abc import Iterator
from contextlib import closing
from itertools import filterfalse, islice

from crossword_cp.layout.encodings.connectivity import Cuts
from crossword_cp.layout.encodings.products import connected_layouts
from crossword_cp.layout.encodings.reachability import require_reachable
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.veto import veto_of
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import Clause, Formula, models

_LISTED_ONE_BY_ONE, _FEWEST_WANTED = 40, 2000


def layouts_of(
    formula: Formula, white: list[int], problem: LayoutProblem, run: Run
) -> Iterator[Pattern]:
    """Yield the formula's layouts that are connected and pass the problem's veto, if it has one."""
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

        joining = WallPropagator(cuts, shown).join
        yield from map(pattern, models(formula, shown, run, objections, joining))
        return
    if connectivity == "eager":
        require_reachable(formula, white, problem)
    # A veto or written-out connectivity ties every cell to every other, so nothing would split.
    if veto or connectivity == "eager" or not _is_worth_factoring(problem, run):
        yield from map(pattern, models(formula, shown, run, objections))
        return
    seen = set()
    with closing(models(formula, shown, run, objections)) as found:
        for layout in map(pattern, islice(found, _LISTED_ONE_BY_ONE)):
            seen.add(layout)
            yield layout
    if len(seen) == _LISTED_ONE_BY_ONE:
        every = connected_layouts(formula, shown, cuts, run)
        yield from filterfalse(seen.__contains__, every)


def _is_worth_factoring(problem: LayoutProblem, run: Run) -> bool:
    """Whether to look for independent parts. Few exist unless clue numbers pin most cells down."""
    is_pinned = bool(problem.numbering) and problem.grid_style.checks_every_cell
    return is_pinned and (run.wanted is None or run.wanted >= _FEWEST_WANTED)
