"""Ranges of entries and blocks, and tallies by them, agree with brute force."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import brute_force
import pytest

import crossword_cp as cw
from crossword_cp import Grid, InputError, LayoutProblem, Numbering, Symmetry, count, sample, solve
from crossword_cp.layout.encodings import ENCODINGS
from crossword_cp.layout.encodings.frontier import ranking, solution_set
from crossword_cp.layout.encodings.frontier.diagram import tally_by_cells
from crossword_cp.layout.solution_set import ListedSet
from crossword_cp.puzzle.symmetry import needs_square
from crossword_cp.solvers.run import Run

MEASURES = {
    "entries": lambda rows: len(brute_force.slots(rows)),
    "blocks": lambda rows: "".join(rows).count("#"),
}
STYLES = ["american", "british", "british-loose"]


def layouts_of(problem):
    clues = problem.numbering
    every = brute_force.layouts(
        problem.height,
        problem.width,
        problem.symmetry,
        clues and (clues.across, clues.down),
        problem.start,
        problem.allow_blank_edges,
        problem.min_length,
        problem.style,
    )
    spans = problem.spans.items()
    return sorted(rows for rows in every if all(a <= MEASURES[n](rows) <= b for n, (a, b) in spans))


def random_problems(each):
    """Problems of every symmetry and style, whose ranges are near those of one of their grids."""
    rng = random.Random(0)
    for symmetry, style, _ in product(Symmetry, STYLES, range(each)):
        sizes = [(5, 5), (6, 6)] if style == "american" else [(5, 5), (4, 4)]
        if not needs_square(symmetry):
            sizes += [(7, 4), (4, 8), (5, 6)] if style == "american" else [(4, 5)]
        problem = LayoutProblem(
            *rng.choice(sizes), symmetry=symmetry, style=style, allow_blank_edges=rng.random() < 0.5
        )
        if not (every := layouts_of(problem)):
            continue
        model = rng.choice(every)
        if style == "american" and rng.random() < 0.3:
            problem = replace(problem, numbering=Numbering(*brute_force.clue_numbers(model)))
        for name in rng.choice([["entries"], ["blocks"], MEASURES]):
            least = max(0, MEASURES[name](model) + rng.choice([-3, -1, 0, 0, 0, 1]))
            problem = replace(problem, **{name: (least, least + rng.choice([0, 1, 4]))})
        yield problem


@pytest.mark.parametrize("encoding", [encoding.name for encoding in ENCODINGS])
def test_every_encoding_keeps_to_the_ranges(encoding):
    sizes = []
    for problem in random_problems(12 if encoding == "frontier" else 2):
        expected = layouts_of(problem)
        assert sorted(grid.rows for grid in solve(problem, encoding=encoding)) == expected, problem
        if encoding == "frontier":
            assert count(problem, encoding=encoding).count == len(expected), problem
        sizes.append(len(expected))
    assert sizes.count(0) > 3 and sum(size > 1 for size in sizes) > 10


@pytest.mark.parametrize(("encoding", "each"), [("frontier", 10), ("sat", 1)])
def test_tallies(encoding, each):
    for ranged, name in product(random_problems(each), MEASURES):
        for problem in (ranged, replace(ranged, entries=None, blocks=None)):
            summary = count(problem, by=name, encoding=encoding)
            assert summary.by == Counter(map(MEASURES[name], layouts_of(problem))), problem
            assert summary.count == sum(summary.by.values()) and summary.complete
            assert list(summary.by) == sorted(summary.by)


def test_a_sample_of_everything_has_each_layout_once():
    for problem in random_problems(8):
        assert sorted(grid.rows for grid in sample(problem, 10_000)) == layouts_of(problem), problem


@pytest.mark.parametrize(
    ("size", "symmetry", "ranges"),
    [
        ((9, 9), "rotational", {"entries": (30, 32)}),
        ((8, 9), "rotational", {"entries": (24, 26), "blocks": (10, 14)}),
        ((7, 7), "none", {"entries": (17, 22), "blocks": (0, 9)}),
        ((8, 9), "left-right", {"blocks": (9, 12)}),
        ((12, 7), "up-down", {"blocks": (8, 10)}),
        ((12, 11), "three-way", {"entries": (40, 44)}),
    ],
)
def test_rows_and_cells_agree_past_brute_force(size, symmetry, ranges):
    for blank_edges in (False, True):
        problem = LayoutProblem(*size, symmetry=symmetry, allow_blank_edges=blank_edges, **ranges)
        for name in MEASURES:
            assert count(problem, by=name).by == tally_by_cells(problem, name, Run()) != {}
        by_rows, by_cells = ranking(problem, Run()), solution_set(problem, Run())
        assert sorted(map(by_rows.pattern, range(by_rows.total))) == sorted(by_cells.patterns(None))


def test_the_choices_and_odds_of_a_british_grid():
    for symmetry in ("none", "diagonal-top-right", "left-right"):
        problem = LayoutProblem(5, 5, symmetry=symmetry, style="british")
        every, listed = solution_set(problem, Run()), list(map("".join, layouts_of(problem)))
        listed = ListedSet(listed, Run())
        assert every.odds() == pytest.approx(listed.odds())
        for pattern in map(listed.pattern, range(0, listed.total, 7)):
            assert every.choices(pattern) == listed.choices(pattern)


def test_the_checker_and_the_hints_know_the_ranges():
    grid = Grid(["#...#", *["....."] * 3, "#...#"])
    problem = LayoutProblem(5, 5, Numbering.of(grid), blocks=(4, 4), entries=(9, 10))
    assert cw.check(problem, grid) == []
    wrong = replace(problem, blocks=(5, 6))
    assert cw.check(wrong, grid) == ["the number of blocks is 4, not 5-6"]
    assert str(cw.mistakes(wrong)) == "wrong: the number of blocks is 5-6"
    assert "for 10 entries, not 12" in count(replace(problem, entries=(12, 12))).reason


@pytest.mark.parametrize("span", [5, (3,), (4, 3), (-1, 2), "34", (1.0, 2.0)])
def test_a_bad_range_is_refused(span):
    with pytest.raises(InputError, match="a least and a most"):
        LayoutProblem(5, 5, blocks=span)


def test_a_range_far_past_the_grid():
    for symmetry in ("rotational", "super"):
        problem = LayoutProblem(5, 5, symmetry=symmetry)
        assert count(replace(problem, blocks=(0, 10**12))).count == count(problem).count
        assert count(replace(problem, entries=(10**11, 10**12))).status == "impossible"


def test_a_tally_that_is_cut_short_is_not_given():
    summary = count(LayoutProblem(15, 15), by="blocks", timeout=0.05)
    assert (summary.status, summary.by) == ("timeout", None)


def test_the_command_line(cli):
    asked = ["layout", "--size", "7", "--count", "--by", "entries", "--entries", "16-20"]
    assert cli(*asked).out == "16\t112\n18\t3\n20\t2\n"
    assert cli(*asked, "--json").summary["by"] == {"16": 112, "18": 3, "20": 2}
    for wrong, cause in [
        ("--size 7 --count --by words", "--by is entries or blocks"),
        ("--size 5-7 --count --by blocks", "one size"),
        ("--size 7 --by blocks", "--count"),
        ("--size 7 --blocks 9-3", "--blocks"),
        ("--size 7 --symmetry super --count --by blocks --checkpoint kept", "count by rows"),
    ]:
        done = cli("layout", *wrong.split())
        assert done.code == 2 and cause in done.err
