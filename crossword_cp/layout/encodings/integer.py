"""Integer counts and distances in CP-SAT, on top of the clauses that shape the grid."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from ortools.sat.python import cp_model

from crossword_cp.layout.encodings.known import require_known
from crossword_cp.layout.encodings.reachability import first_white
from crossword_cp.layout.encodings.sat import grid_rules
from crossword_cp.layout.encodings.windows import count_windows, counts_in, mirrored_boundaries
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.solvers.cpsat import listing
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import Formula


def solutions(problem: LayoutProblem, run: Run) -> Iterator[Pattern]:
    for values in listing(*encode(problem), run):
        yield "".join([EMPTY if is_white else BLOCK for is_white in values])


def encode(problem: LayoutProblem) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    """count[i] is the numbers in i cells; distance[cell] is the steps to it from square 1."""
    model = _Model()
    white, starts = grid_rules(model.formula, problem)
    if numbering := problem.numbering:
        require_numbering(model, white, starts, problem, numbering)
    else:
        require_known(model.formula, white, problem)
    require_distances(model, white, problem)
    for clause in model.formula.clauses:
        model.cp.add_bool_or(map(model.boolean, clause))
    return model.cp, [model.variable(cell) for cell in white]


class _Model:
    """A CP-SAT model that has a Boolean for each variable of a formula."""

    def __init__(self) -> None:
        self.cp = cp_model.CpModel()
        self.formula = Formula()
        self._booleans: dict[int, cp_model.IntVar] = {}

    def variable(self, number: int) -> cp_model.IntVar:
        if number not in self._booleans:
            self._booleans[number] = self.cp.new_bool_var("")
        return self._booleans[number]

    def boolean(self, literal: int) -> Any:
        return self.variable(literal) if literal > 0 else ~self.variable(-literal)


def require_numbering(
    model: _Model,
    white: list[int],
    starts: list[tuple[int, int]],
    problem: LayoutProblem,
    numbering: Numbering,
) -> None:
    """The count rises at each numbered cell, and a table gives the entries that each k starts."""
    cp, formula = model.cp, model.formula
    windows = count_windows(problem, numbering)
    if not all(windows):
        formula.add()
        return
    kinds = [(k in numbering.across, k in numbering.down) for k in range(numbering.last + 1)]
    across_by = list(accumulate(int(across) for across, _ in kinds))
    count, across_count = [cp.new_constant(0)], [cp.new_constant(0)]
    numbered = [formula.any_of(*each) for each in starts]
    for cell, window in enumerate(windows[1:]):
        counts = counts_in(window)
        count.append(cp.new_int_var(counts[0], counts[-1], f"count {cell + 1}"))
        across_count.append(cp.new_int_var(0, across_by[-1], f"across {cell + 1}"))
        across, down = map(model.boolean, starts[cell])
        cp.add(count[-1] == count[-2] + model.boolean(numbered[cell]))
        cp.add(across_count[-1] == across_count[-2] + across)
        unnumbered_rows = {(k, across_by[k], 0, 0) for k in counts}
        numbered_rows = {(k, across_by[k], *map(int, kinds[k])) for k in counts}
        rows = sorted(unnumbered_rows | numbered_rows)
        cp.add_allowed_assignments([count[-1], across_count[-1], across, down], rows)
    for near, far in mirrored_boundaries(problem):
        inside = formula.all_of(white[near - 1], white[near])
        excess = model.boolean(inside) if near % problem.width else 0
        cp.add(across_count[near] + across_count[far] == across_by[-1] + excess)

    def is_at(number: int, cell: int) -> int:
        equal = formula.variable()
        cp.add(count[cell + 1] == number).only_enforce_if(model.boolean(equal))
        cp.add(count[cell + 1] != number).only_enforce_if(model.boolean(-equal))
        return formula.all_of(numbered[cell], equal)

    require_known(formula, white, problem, is_at)


def require_distances(model: _Model, white: list[int], problem: LayoutProblem) -> None:
    """A white cell is one step beyond its nearest neighbour. A block is infinitely far.

    Distances are exact, not bounds, so that a layout is only one solution.
    """
    cp, width, far = model.cp, problem.width, problem.cells
    distance = [cp.new_int_var(0, far, f"distance {cell + 1}") for cell in range(problem.cells)]
    for cell, first in enumerate(first_white(model.formula, white)):
        beside = [each for each in (cell - 1, cell + 1) if each // width == cell // width]
        beside += [each for each in (cell - width, cell + width) if 0 <= each < problem.cells]
        nearest = cp.new_int_var(0, far, "")
        cp.add_min_equality(nearest, [far, *(distance[each] for each in beside)])
        is_white, is_first = model.boolean(white[cell]), model.boolean(first)
        cp.add(distance[cell] == far).only_enforce_if(~is_white)
        cp.add(distance[cell] < far).only_enforce_if(is_white)
        cp.add(distance[cell] == 0).only_enforce_if(is_first)
        cp.add(distance[cell] == nearest + 1).only_enforce_if(is_white, ~is_first)
