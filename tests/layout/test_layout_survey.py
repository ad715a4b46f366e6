"""Odds, certain cells, samples and choices, held to brute force."""

from collections import Counter
from dataclasses import replace
from os.path import commonprefix

import pytest
from random_problems import all_layouts, layout_problem

from crossword_cp import Design, LayoutProblem, Numbering, count, generate, sample, solve, survey
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.solvers.run import Run

both_encodings = pytest.mark.parametrize("encoding", ["frontier", "sat"])


@both_encodings
def test_odds_and_certain_cells(encoding):
    for problem in map(layout_problem, range(60)):
        layouts, found = all_layouts(problem), survey(problem, encoding=encoding)
        assert (found.summary.count, found.summary.complete) == (len(layouts), True)
        assert len(found.odds) == (problem.height if layouts else 0)
        for r, row in enumerate(found.odds):
            for c, share in enumerate(row):
                colours = [rows[r][c] for rows in layouts]
                assert share == pytest.approx(colours.count("#") / len(layouts))
                assert found.certain[r][c] == (colours[0] if len(set(colours)) == 1 else "?")


@both_encodings
def test_choices_are_where_layouts_part(encoding):
    for problem in map(layout_problem, range(40)):
        patterns = ["".join(rows) for rows in sorted(all_layouts(problem))]
        solution_set = LayoutFinder(problem, encoding, Run()).solution_set()
        for pattern in patterns[:3]:
            partings = {len(commonprefix([pattern, other])) for other in patterns}
            assert solution_set.choices(pattern) == partings - {len(pattern)}


@both_encodings
def test_a_sample_larger_than_the_set_is_the_set(encoding):
    problem = LayoutProblem(5, 5, symmetry="none")
    search = sample(problem, 500, encoding=encoding)
    assert sorted(grid.rows for grid in search) == sorted(all_layouts(problem))
    assert search.summary.complete


def test_samples_are_uniform():
    problem, draws = LayoutProblem(5, 5), 600
    for place in (0, 1):
        seen = Counter(list(sample(problem, 2, seed=seed))[place].rows for seed in range(draws))
        assert seen.keys() == all_layouts(problem)
        chi_squared = sum((n - draws / 12) ** 2 / (draws / 12) for n in seen.values())
        assert chi_squared < 31.3  # the 99.9% point for 11 degrees of freedom


def test_counts_past_64_bits_agree_however_the_grid_is_swept():
    def total(height, width, **options):
        return count(LayoutProblem(height, width, symmetry="none", **options)).count

    tall = total(64, 5)
    parts = [total(64, 5, drawn=["?????"] * 30 + [mark + "????"]) for mark in "#."]
    assert tall > 2**64 and sum(parts) == tall and total(11, 5) == total(5, 11)
    assert survey(LayoutProblem(64, 5, symmetry="none")).odds[30][0] == pytest.approx(
        parts[0] / tall
    )
    assert len(set(sample(LayoutProblem(64, 5, symmetry="none"), 3))) == 3


@pytest.mark.parametrize("symmetry", ["rotational", "up-down", "diagonal-top-right", "three-way"])
@pytest.mark.parametrize("side", [10, 11])
def test_sat_and_frontier_agree_beyond_brute_force(symmetry, side):
    (grid,) = generate(Design(side, side, symmetry=symmetry), limit=1)
    problem = LayoutProblem(side, side, Numbering.of(grid), symmetry=symmetry)
    for variant in (problem, replace(problem, allow_blank_edges=True, start=1)):
        assert set(solve(variant, encoding="sat")) == set(solve(variant, encoding="frontier"))
    assert grid in set(solve(problem))


def test_a_diagram_that_outgrows_memory_says_which_hints_help(monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_MEMORY", "5")
    summary = count(LayoutProblem(15, 15, symmetry="none"))
    assert (summary.status, summary.complete) == ("out-of-memory", False)
    assert "clue numbers" in summary.reason and "symmetry" in summary.reason
