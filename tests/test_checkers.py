"""The checkers accept exactly the solutions, and name what is wrong with anything else."""

import random
from dataclasses import replace

import pytest
from random_problems import all_fills, all_layouts, fill_problem, layout_problem

from crossword_cp import FillProblem, Grid, LayoutProblem, Numbering, WordList, check, solve
from crossword_cp.fill.encodings.bitset import search as bitset

RING = FillProblem(Grid(["C..", ".#.", "..."]), WordList(["CAT", "COW", "TEN", ("WIN", 20), "TOT"]))


def changed(grid, rng, texts):
    cell = (rng.randrange(grid.height), rng.randrange(grid.width))
    return grid.with_cells({cell: rng.choice(texts)})


def test_fill_checker_agrees_with_brute_force():
    rng = random.Random(0)
    for problem in map(fill_problem, range(200)):
        fills = all_fills(problem)
        for fill in map(Grid, sorted(fills)[:5]):
            assert check(problem, fill) == []
            other = changed(fill, rng, "ABC#.")
            assert (check(problem, other) == []) == (other.cells in fills)


def test_layout_checker_agrees_with_brute_force():
    rng = random.Random(0)
    for seed in range(90):
        problem = layout_problem(seed)
        layouts = all_layouts(problem)
        loose = sorted(all_layouts(replace(problem, numbering=None, symmetry="none", start=None)))
        for rows in [*sorted(layouts)[:5], *rng.sample(loose, min(10, len(loose)))]:
            for grid in (Grid(rows), changed(Grid(rows), rng, "#.")):
                assert (check(problem, grid) == []) == (grid.rows in layouts)


@pytest.mark.parametrize(
    ("problem", "rows", "fault"),
    [
        (RING, ["CAT", "O#E", "WAN"], "3-Across, WAN, is not in the word list"),
        (RING, ["CAT", "A#O", "TOT"], "CAT is repeated: 1-Across and 1-Down"),
        (RING, ["TOT", "O#E", "TEN"], "row 1, column 1 has T, not C"),
        (RING, ["CAT", "O#.", "WIN"], "row 2, column 3 has no letter"),
        (RING, ["CAT"], "the fill is 1x3, not 3x3"),
        (replace(RING, min_score=50), ["CAT", "O#E", "WIN"], "scores 20, under the minimum 50"),
        (LayoutProblem(3, 3), ["...", ".#.", "..."], "Across run at row 2, column 1 has length 1"),
        (LayoutProblem(4, 4), ["#..."] + ["...."] * 3, "rotational symmetry"),
        (LayoutProblem(5, 3), ["###", "...", "...", "...", "###"], "top edge has no white cell"),
        (LayoutProblem(6, 6), ["...###"] * 3 + ["###..."] * 3, "not all connected"),
        (LayoutProblem(3, 3, start=2), ["..."] * 3, "square 1 is in column 1, not 2"),
        (
            LayoutProblem(3, 3, Numbering([1, 3, 5], [1, 2, 4])),
            ["..."] * 3,
            "3-Across is in the cl",
        ),
    ],
)
def test_faults_are_named(problem, rows, fault):
    assert any(fault in found for found in check(problem, Grid(rows)))


def test_a_wrong_answer_from_an_encoding_is_never_passed_on(monkeypatch):
    monkeypatch.setattr(bitset, "solutions", lambda tables, run: iter([[0] * len(tables.slots)]))
    with pytest.raises(RuntimeError, match="wrong fill"):
        list(solve(RING, encoding="bitset"))
