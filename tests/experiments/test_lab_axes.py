"""Every choice on an axis keeps the solutions."""

import pytest
from random_problems import all_fills, all_layouts, fill_problem, layout_problem

from crossword_cp import Grid, InputError, LayoutProblem, Numbering, count, solve
from crossword_cp.experiments.suite_grids import suite_grids
from crossword_cp.layout.auto import encoding_for
from crossword_cp.solvers.encoding import AXES


@pytest.mark.parametrize("choice", [each for axis in AXES.values() for each in axis[1:]])
def test_layouts_under_each_choice(choice):
    apart = Numbering.of(Grid(["...###"] * 3 + ["###..."] * 3))
    problems = [LayoutProblem(6, 6, apart), LayoutProblem(7, 4, allow_blank_edges=True)]
    for problem in [*problems, *map(layout_problem, range(27))]:
        found = solve(problem, encoding=f"sat+{choice}")
        assert sorted(grid.rows for grid in found) == sorted(all_layouts(problem)), problem
    if choice in AXES["connectivity"]:
        assert count(LayoutProblem(7, 7), encoding=f"sat+{choice}").count == 312


@pytest.mark.parametrize("solver", AXES["solver"])
def test_fills_under_each_solver(solver):
    for problem in map(fill_problem, range(25)):
        found = solve(problem, encoding=f"mdd+{solver}")
        assert sorted(grid.cells for grid in found) == sorted(all_fills(problem))


@pytest.mark.parametrize("solver", AXES["solver"])
def test_a_seed_changes_the_search_and_not_the_solutions(solver):
    problem, name = LayoutProblem(7, 7), f"sat+{solver}"
    orders = [tuple(solve(problem, encoding=name, seed=seed)) for seed in (0, 1, 1, 2, 3)]
    assert orders[1] == orders[2] and len({order[0] for order in orders}) > 2
    assert {frozenset(order) for order in orders} == {frozenset(orders[0])}


@pytest.mark.parametrize("symmetry", ["rotational", "up-down", "left-right", "three-way"])
def test_implied_counts_lose_no_layout_beyond_the_reach_of_brute_force(symmetry):
    for size in ((11, 11), (12, 9), (9, 12)):
        grid = next(suite_grids(*size, symmetry))
        problem = LayoutProblem(*size, Numbering.of(grid), symmetry=symmetry)
        found = set(solve(problem, encoding="sat"))
        assert grid in found and found == set(solve(problem, encoding="counter"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("sat+kissat", "has no choice 'kissat'"),
        ("sat+lazy+eager", "takes one connectivity"),
        ("sat+glucose4+propagator", "cannot use a propagator"),
        ("integer+eager", "takes nothing"),
        ("auto+eager", "makes its own choices"),
    ],
)
def test_choices_that_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        count(LayoutProblem(4, 4), encoding=name)


@pytest.mark.parametrize(
    ("side", "symmetry", "needs_all", "expected"),
    [
        (21, "rotational", False, "frontier"),
        (35, "rotational", True, "sat"),
        (17, "up-down", True, "sat"),
        (17, "none", False, "sat"),
        (17, "none", True, "frontier"),
    ],
)
def test_what_auto_chooses(side, symmetry, needs_all, expected):
    problem = LayoutProblem(side, side, Numbering([1, 2], [1]), symmetry=symmetry)
    assert encoding_for(problem, "auto", needs_all).name == expected


def test_auto_takes_a_wider_diagram_to_list_every_layout():
    problem = LayoutProblem(15, 15, Numbering([1, 2], [1]), symmetry="diagonal-top-left")
    chosen = [encoding_for(problem, "auto", False, lists_all).name for lists_all in (False, True)]
    assert chosen == ["sat", "frontier"]
