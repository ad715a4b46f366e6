"""List a formula's layouts under the rules that are added only when a model breaks them."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import filterfalse, islice

from pysat.engines import Propagator
from pysat.solvers import Solver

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
    pattern = partial(pattern_of, white)

    def objections(true: set[int]) -> list[Clause]:
        broken = list(cuts(true))
        if not broken and veto and (hopeless := veto(pattern(true))) is not None:
            return [[-variable if variable in true else variable for variable in white[:hopeless]]]
        return broken

    shown, connectivity = sorted(set(white)), run.settings.get("connectivity")
    if connectivity == "propagator":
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


def pattern_of(white: list[int], true: set[int]) -> Pattern:
    return "".join([EMPTY if variable in true else BLOCK for variable in white])


def _is_worth_factoring(problem: LayoutProblem, run: Run) -> bool:
    """Whether to look for independent parts. Few exist unless clue numbers pin most cells down."""
    is_pinned = bool(problem.numbering) and problem.grid_style.checks_every_cell
    return is_pinned and (run.wanted is None or run.wanted >= _FEWEST_WANTED)


class WallPropagator(Propagator):  # type: ignore[misc]
    """Connectivity inside CaDiCaL's search: it objects to a wall once its last block is placed.

    It follows the solver's trail as two sets of cells. The method names are PySAT's.
    """

    def __init__(self, cuts: Cuts, variables: Sequence[int]) -> None:
        super().__init__()
        self._cuts, self._variables = cuts, variables
        # Each is the white cells and the blocks. What is fixed outlasts any backtracking.
        self._known, self._fixed = [0, 0], [0, 0]
        self._levels: list[list[int]] = []
        self._has_new_block = False
        self._pending: list[Clause] = []

    def join(self, solver: Solver) -> None:
        solver.connect_propagator(self)
        for variable in self._variables:
            solver.observe(variable)

    def on_assignment(self, lit: int, fixed: bool = False) -> None:
        is_block = lit < 0
        colours = self._fixed if fixed else self._known
        colours[is_block] |= self._cuts.cells_of(abs(lit))
        self._has_new_block |= is_block

    def on_new_level(self) -> None:
        self._levels.append(list(self._known))

    def on_backtrack(self, to: int) -> None:
        if to < len(self._levels):
            self._known = self._levels[to]
            del self._levels[to:]

    def check_model(self, model: list[int]) -> bool:
        self._pending = list(self._cuts({literal for literal in model if literal > 0}))
        return not self._pending

    def add_clause(self) -> Clause:
        if self._pending:
            return self._pending.pop()
        if not self._has_new_block:
            return []
        self._has_new_block = False
        white, blocks = self._known[0] | self._fixed[0], self._known[1] | self._fixed[1]
        return self._cuts.early(white & ~blocks, blocks) or []
