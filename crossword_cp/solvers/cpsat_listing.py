"""List the solutions of a CP-SAT model that holds the whole problem."""

from collections.abc import Iterator, Sequence
from random import Random

from ortools.sat.python import cp_model

from crossword_cp.solvers.cpsat import all_solutions, first_solution
from crossword_cp.solvers.run import Run


def listing(
    model: cp_model.CpModel, variables: Sequence[cp_model.IntVar], run: Run
) -> Iterator[list[int]]:
    """Yield the variables' values in each solution. They must determine all other variables.

    When only one solution is wanted, it comes from CP-SAT's usual search, which is quicker.
    """
    if run.seed and variables:
        # One worker's search hardly depends on CP-SAT's own seed, so a hint varies its first step.
        random = Random(run.seed)
        variable = random.choice(variables)
        bounds = variable.domain.flattened_intervals()
        at = 2 * random.randrange(len(bounds) // 2)
        model.add_hint(variable, random.randint(bounds[at], bounds[at + 1]))
    if run.wanted != 1:
        yield from all_solutions(model, variables, run)
    elif (first := first_solution(model, variables, run)) is not None:
        yield first
