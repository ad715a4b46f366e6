"""A long listing is checked a batch at a time, and no less strictly."""

import random
from dataclasses import replace

import brute_force
import pytest
from random_problems import all_layouts, layout_problem

from crossword_cp import Grid, LayoutProblem, Numbering, solve
from crossword_cp.layout import solve as solving
from crossword_cp.layout.checker import all_pass, block_faults
from crossword_cp.layout.encodings.connectivity import Cuts
from crossword_cp.puzzle.grid import plain_grid

APART = ("...###",) * 3 + ("###...",) * 3
SPIRAL = (".......", "######.", ".....#.", ".###.#.", ".#...#.", ".#####.", ".......")


def test_one_wrong_layout_fails_its_batch():
    verdicts = []
    for seed in range(150):
        problem, rng = layout_problem(seed), random.Random(seed)
        right = sorted(map("".join, all_layouts(problem)))[:30]
        others = brute_force.valid_grids(problem.height, problem.width, problem.min_length)
        tried = [*map("".join, rng.sample(others, min(8, len(others)))), "#" * problem.cells]
        for pattern in right[:4]:
            at = rng.randrange(problem.cells)
            tried += [pattern, pattern[:at] + "#."[pattern[at] == "#"] + pattern[at + 1 :]]
        for pattern in tried:
            rows = [
                pattern[at : at + problem.width] for at in range(0, len(pattern), problem.width)
            ]
            at = rng.randint(0, len(right))
            verdicts.append(all_pass(problem, [*right[:at], pattern, *right[at:]]))
            assert verdicts[-1] == (not block_faults(problem, rows)), (problem, rows)
    assert 200 < sum(verdicts) < len(verdicts) - 200


def test_faults_that_random_layouts_seldom_have():
    problem, white = LayoutProblem(6, 6), "." * 36
    assert all_pass(problem, [white])
    for wrong in ("".join(APART), white[1:], "A" + white[1:]):
        assert not all_pass(problem, [white, wrong])
    one_more = Numbering([1, *range(7, 13)], range(1, 7))
    assert not all_pass(replace(problem, numbering=one_more), [white])
    winding = "".join("".join(cell * 3 for cell in row) * 3 for row in SPIRAL)
    assert all_pass(LayoutProblem(21, 21, symmetry="none"), [winding])


def test_a_wrong_layout_late_in_a_listing_is_never_shown(monkeypatch):
    problem = LayoutProblem(6, 6, symmetry="none")
    right = sorted(map("".join, all_layouts(problem)))
    listing = [*right[:1000], "".join(APART), *right[1000:]]
    monkeypatch.setattr(solving, "patterns_from", lambda *_: (each for each in listing))
    shown = []
    with pytest.raises(RuntimeError, match="not all connected"):
        for grid in solve(problem):
            shown.append("".join(grid.rows))
    assert shown == right[:1000]


@pytest.mark.parametrize(("height", "width"), [(1, 5), (7, 3), (8, 7), (15, 4)])
def test_stacked_layouts_flood_apart(height, width):
    rng = random.Random(height)
    grids = [
        tuple("".join(rng.choices("#...", k=width)) for _ in range(height)) for _ in range(200)
    ]
    grids = [rows for rows in grids if "." in "".join(rows)]
    whites = [sum(1 << at for at, x in enumerate("#".join(rows)) if x == ".") for rows in grids]
    cuts = Cuts(LayoutProblem(height, width), range(2, 2 + height * width))
    expected = ["".join(rows) for rows in grids if brute_force.is_connected(rows)]
    assert cuts.connected_patterns(whites) == expected and 0 < len(expected) < len(grids)


def test_a_plain_grid_is_like_any_other():
    quick, usual = plain_grid(APART), Grid(APART)
    assert (quick, hash(quick), quick.slots, str(quick)) == (
        usual, hash(usual), usual.slots, str(usual),
    )  # fmt: skip
