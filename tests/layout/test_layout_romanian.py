"""The Romanian style: its rules in the checker, the encodings, a fill and a review."""

from random import Random

import brute_force
import pytest

import crossword_cp as cw
from crossword_cp.experiments.export.layout_constraints import layout_constraints
from crossword_cp.fill.styled import in_style
from crossword_cp.layout.checker import block_faults
from crossword_cp.puzzle.style import ROMANIAN
from crossword_cp.puzzle.symmetry import Symmetry, needs_square


def romanian(height, width, numbering=None, **keywords):
    return cw.LayoutProblem(height, width, numbering, style="romanian", **keywords)


@pytest.mark.parametrize("encoding", ["auto", "sat+eager", "sat+propagator", "counter", "binary"])
def test_random_problems_have_the_layouts_of_brute_force(encoding):
    counts = []
    for seed in range(24):
        rng = Random(seed)
        size = rng.choice([(2, 5), (3, 3), (3, 5), (4, 4), (4, 4), (5, 3)])
        symmetry = rng.choice([s for s in Symmetry if size[0] == size[1] or not needs_square(s)])
        symmetry, most = rng.choice([symmetry, "none"]), rng.choice([2, 4, 16])
        expected = [
            rows
            for rows in brute_force.romanian_grids(*size)
            if brute_force.is_symmetric(rows, symmetry) and "".join(rows).count("#") <= most
        ]
        numbering = None
        if seed % 2:
            numbers = brute_force.clue_numbers(rng.choice(expected))
            expected = [rows for rows in expected if brute_force.clue_numbers(rows) == numbers]
            numbering = cw.Numbering(*numbers)
        problem = romanian(*size, numbering, symmetry=symmetry, blocks=(0, most))
        found = [grid.rows for grid in cw.solve(problem, encoding=encoding, seed=seed)]
        assert sorted(found) == sorted(expected), problem
        counts.append(len(found))
    assert max(counts) > 100


@pytest.mark.parametrize("encoding", ["sat", "sat+eager"])
def test_walls_that_reach_no_edge(encoding):
    halves = brute_force.grids_with_blocks_apart(7, 4)
    # Only the middle is left open, so that any ring of blocks stands free.
    inner = {g for g in halves if g[0] == g[-1] == "...." and all(row[0] == "." for row in g)}
    grids = [tuple(row + row[-2::-1] for row in half) for half in inner if half == half[::-1]]
    connected = list(filter(brute_force.is_connected, grids))
    expected = [rows for rows in connected if not brute_force.has_semi_closure(rows)]
    drawn = [".......", *[".?????."] * 5, "......."]
    problem = romanian(7, 7, symmetry="three-way", blocks=(0, 49), drawn=drawn)
    assert sorted(grid.rows for grid in cw.solve(problem, encoding=encoding)) == sorted(expected)
    ring = ("........", "...#....", "..#.#...", ".#......", "..#.#...", "...#....", "........")
    assert brute_force.is_connected(ring) and brute_force.has_semi_closure(ring)
    assert cw.count(romanian(7, 8, drawn=ring), encoding=encoding).count == 0


def test_the_checker_agrees_with_brute_force():
    problem, valid = romanian(4, 4, blocks=(0, 16)), set(brute_force.romanian_grids(4, 4))
    for rows in [*brute_force.grids_with_blocks_apart(4, 4), ("##..", "....", "....", "....")]:
        assert (not block_faults(problem, list(rows))) == (rows in valid), rows


def test_the_defaults():
    (problem,) = cw.LayoutFamily(style="romanian").problems
    assert (problem.size, problem.symmetry, problem.blocks) == ("13x13", "none", (0, 26))
    assert not cw.check(problem, next(iter(cw.solve(problem, limit=1))))
    assert all(romanian(13, width).blocks == (0, 2 * width) for width in range(1, 65))


def test_what_cannot_keep_the_style_refuses_it_by_name():
    for encoding in ("frontier", "integer"):
        with pytest.raises(cw.InputError, match="cannot honour the romanian style"):
            cw.count(romanian(4, 4), encoding=encoding)
    with pytest.raises(cw.InputError, match="cannot hold the romanian style"):
        layout_constraints(romanian(4, 4))


def test_a_slot_of_two_cells_takes_any_pair_once():
    words = cw.WordList({"ABC": 60})
    problem = in_style(cw.FillProblem(cw.Grid(["..", ".."]), words, min_score=55), ROMANIAN)
    pairs = [a + b for a in "ABC" for b in "ABC"]
    assert cw.count(problem).count == len(brute_force.fills(["..", ".."], pairs)) > 0


def test_a_check_gives_the_score_and_no_english_remarks():
    grid = cw.Grid(["TIT#", "ORAS", "PAQZ"])
    theme = cw.WordList(["PAQZ", "ORAS"])
    words = cw.WordList(["TIT", "TOP", "IRA", "TAQ"])
    found = cw.check_puzzle(grid, words, style="romanian", size=(3, 4), preferred=theme)
    assert (found.faults, found.warnings, found.preferred_letters) == ((), (), 8)
    assert cw.check_puzzle(grid, words, style="romanian", preferred=theme).faults == (
        "the grid is 3x4, not 13x13",
    )


@pytest.mark.parametrize(
    ("rows", "fault", "kind"),
    [
        (["AB", "BC"], "AB", "repeated"),
        (["ABC", "DEF"], "ABC", "unlisted"),
        (["##..", "....", "....", "...."], "shares an edge", "touching"),
        (["..#..", ".....", "..#.."], "semi-closure", "semi-closure"),
        (["#.#", "...", "..."], "number of blocks is 2", "blocks"),
    ],
)
def test_each_fault_is_found_and_remarked_on(rows, fault, kind):
    grid = cw.Grid(rows)
    found = cw.check_puzzle(
        grid, cw.WordList(["DEF"]), style="romanian", size=(len(rows), len(rows[0]))
    )
    assert any(fault in each for each in found.faults)
    assert [remark.kind for remark in found.warnings] == [kind]
