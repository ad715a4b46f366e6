"""An exported model of a variety grid has the grid's fills, and its answers decode to them."""

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import crossword_cp as cw
from crossword_cp.experiments.export.answers import solutions_in
from crossword_cp.experiments.export.exported import Exported

WORDS = cw.WordList([first + second for first in "ABC" for second in "ABCD"])
GRIDS = [cw.Grid.of_slots(["pq", "pr", "sp", "qq"]), cw.Grid([["./.", "."], [".", "#"]])]


@pytest.mark.parametrize("encoding", ["support", "mdd"])
@pytest.mark.parametrize("grid", GRIDS)
def test_the_models_of_a_formula_are_the_fills(grid, encoding):
    problem = cw.FillProblem(grid, WORDS)
    exported, found = Exported(problem, "cnf", encoding), []
    clauses = CNF(from_string=exported.as_bytes().decode()).clauses
    with Solver(name="minisat22", bootstrap_with=clauses) as solver:
        while solver.solve():
            model = solver.get_model()
            answer = f"s SATISFIABLE\nv {' '.join(map(str, model))} 0\n"
            found.append(exported.whole.decode(*solutions_in(answer, "cnf")))
            solver.add_clause([-model[variable - 1] for variable in exported.whole.shown])
    assert len(found) == len(set(found)) > 0 and set(found) == set(cw.solve(problem))
