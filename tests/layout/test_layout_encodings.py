"""Every layout encoding has exactly the solutions that brute force finds."""

import pytest
from random_problems import all_layouts, layout_problem

from crossword_cp import Grid, LayoutProblem, Numbering, count, solve
from crossword_cp.layout.encodings import ENCODINGS

pytestmark = pytest.mark.parametrize("encoding", [encoding.name for encoding in ENCODINGS])

# Two squares that meet only at a corner obey every rule but connectivity.
APART = Grid(["...###"] * 3 + ["###..."] * 3)


def test_random_problems(encoding):
    counts = []
    for seed in range(180):
        problem = layout_problem(seed)
        expected = all_layouts(problem)
        search = solve(problem, encoding=encoding, seed=seed)
        assert sorted(grid.rows for grid in search) == sorted(expected), problem
        assert search.summary.complete
        counted = count(problem, encoding=encoding)
        assert (counted.count, counted.complete) == (len(expected), True), problem
        counts.append(len(expected))
    assert counts.count(0) > 15 and sum(n > 1 for n in counts) > 30


def test_the_first_layout_says_whether_it_is_unique(encoding):
    for problem in map(layout_problem, range(200, 240)):
        expected = all_layouts(problem)
        search = solve(problem, encoding=encoding, limit=1)
        assert len(list(search)) == min(1, len(expected))
        assert search.summary.unique == (len(expected) == 1 if expected else None)
        assert search.summary.complete == (len(expected) < 2)


def test_a_long_listing_has_each_layout_once(encoding):
    problem = LayoutProblem(6, 6, symmetry="none")
    assert sorted(g.rows for g in solve(problem, encoding=encoding)) == sorted(all_layouts(problem))


@pytest.mark.parametrize(
    ("size", "symmetry", "blank_edges", "published"),
    [(7, "rotational", False, 312), (7, "rotational", True, 397), (9, "three-way", False, 269)],
)
def test_counts_in_the_oeis(encoding, size, symmetry, blank_edges, published):
    problem = LayoutProblem(size, size, symmetry=symmetry, allow_blank_edges=blank_edges)
    assert count(problem, encoding=encoding).count == published


@pytest.mark.parametrize("blank_edges", [False, True])
def test_disconnected_layouts_are_left_out(encoding, blank_edges):
    problem = LayoutProblem(6, 6, Numbering.of(APART), allow_blank_edges=blank_edges)
    assert {grid.rows for grid in solve(problem, encoding=encoding)} == all_layouts(problem)
    assert APART.rows not in all_layouts(problem)


@pytest.mark.parametrize("size", [(1, 1), (2, 5), (5, 2)])
def test_a_grid_too_small_for_an_entry(encoding, size):
    summary = count(LayoutProblem(*size, allow_blank_edges=True), encoding=encoding)
    assert summary.status == "impossible" and "no room" in summary.reason


def test_a_time_out_is_neither_impossible_nor_complete(encoding):
    summary = count(LayoutProblem(25, 25, symmetry="none"), encoding=encoding, timeout=0.3)
    assert (summary.status, summary.complete) == ("timeout", False)
