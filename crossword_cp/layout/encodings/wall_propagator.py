"""Connectivity inside CaDiCaL's search: object to a wall as soon as its last block is placed."""

from collections.abc import Sequence

from pysat.engines import Propagator
from pysat.solvers import Solver

from crossword_cp.layout.encodings.connectivity import Cuts
from crossword_cp.solvers.sat import Clause


class WallPropagator(Propagator):  # type: ignore[misc]
    """Follows the solver's trail as two sets of cells. The method names are PySAT's."""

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
