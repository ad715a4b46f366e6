"""What a solver is told about shapes, certain cells, hints and mistakes is true of brute force."""

import random
from dataclasses import replace
from itertools import product

import brute_force
import pytest
from random_problems import all_layouts, layout_problem

from crossword_cp import Grid, LayoutProblem, Numbering, corrections, count, fits, solve
from crossword_cp.layout.analysis.certain import find_certain
from crossword_cp.layout.analysis.explain import explain_layout
from crossword_cp.layout.analysis.reveal import reveal
from crossword_cp.layout.analysis.slips import slips
from crossword_cp.layout.analysis.work import check_work
from crossword_cp.layout.encodings import lazy_rules, products, sat
from crossword_cp.layout.family import SYMMETRY_COSTS, LayoutFamily
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.numbering import NumberingError
from crossword_cp.solvers.run import OutOfTime, Run

MINI = ((1, 4, 6, 7, 8), (1, 2, 3, 4, 5))
both_ways = pytest.mark.parametrize("encoding", ["frontier", "sat"])


def shared_marks(layouts):
    cells = zip(*map("".join, layouts), strict=True)
    return "".join(marks[0] if len(set(marks)) == 1 else "?" for marks in cells)


def test_listing_by_independent_parts_loses_and_repeats_nothing(monkeypatch):
    monkeypatch.setattr(lazy_rules, "_LISTED_ONE_BY_ONE", 1)
    monkeypatch.setattr(products, "_MODELS_BEFORE_SPLITTING", 2)
    for problem in map(layout_problem, range(90)):
        expected = sorted(map("".join, all_layouts(problem)))
        assert sorted(sat.solutions(problem, Run())) == expected, problem


def test_a_long_listing_in_parts_is_that_of_the_diagram():
    rows = (
        "....#.....#....", "....#.....#....", "....#.....#....", "...............",
        ".......#.......", ".......#.......", "###....#....###", "....##...##....",
        "...............", "...#.......#...", "......###......", "###.........###",
        "....#.....#....", "....#.....#....", "....#.....#....",
    )  # fmt: skip
    problem = LayoutProblem(15, 15, Numbering.of(Grid(rows)), symmetry="left-right")
    swept, listed = ([g.rows for g in solve(problem, encoding=e)] for e in ("frontier", "sat"))
    assert sorted(listed) == sorted(swept) and len(swept) > 1000


@both_ways
def test_certain_cells(encoding):
    for problem in map(layout_problem, range(50)):
        found = find_certain(LayoutFinder(problem, encoding, Run()))
        assert "".join(found.certain)[: found.settled] == shared_marks(all_layouts(problem))
        assert not found.summary.complete or found.summary.count == len(all_layouts(problem))


def test_a_time_out_keeps_the_cells_proved_so_far():
    def stop(marks):
        if len(marks) == 9:
            raise OutOfTime

    found = find_certain(LayoutFinder(LayoutProblem(5, 5, Numbering(*MINI)), "sat", Run()), stop)
    assert (found.summary.status, found.settled) == ("timeout", 9)
    assert found.certain == ("#?..?", "....?", "?????", "?????", "?????")


@both_ways
def test_every_hint_holds_of_every_layout(encoding):
    for problem in map(layout_problem, range(25)):
        layouts = sorted(all_layouts(problem))
        if not layouts or not problem.numbering:
            continue
        name, marks = f"{problem.numbering.down[-1]}D", shared_marks(layouts)
        told = {
            about: reveal(LayoutFinder(problem, encoding, Run()), about).hint
            for about in ("start", "block", "clue", name)
        }
        firsts = {"".join(rows).index(".") for rows in layouts}
        start = str(min(firsts) % problem.width + 1) if len(firsts) == 1 else None
        assert (told["start"] and told["start"].value) == start
        block = divmod(marks.index("#"), problem.width) if "#" in marks else None
        assert (told["block"] and told["block"].cell) == block
        runs = list(map(brute_force.numbered_runs, layouts))
        lengths = {entry: {len(each[entry]) for each in runs} for entry in runs[0]}
        ends = sorted({min(lengths[name]), max(lengths[name])})
        assert told[name].value == "-".join(map(str, ends))
        doubtful = [entry for entry in lengths if len(lengths[entry]) > 1]
        assert told["clue"].subject in doubtful if doubtful else told["clue"] is None


def test_each_mistake_named_is_a_least_set_that_cannot_be_right():
    named = 0
    for seed in range(50):
        problem, rng = replace(layout_problem(seed), start=None), random.Random(seed)
        drawn = ["".join(rng.choices("????????..#", k=problem.width)) for _ in range(3)]
        marks = {(r, c): x for r, row in enumerate(drawn) for c, x in enumerate(row) if x != "?"}

        def fit(cells, problem=problem, marks=marks):
            return any(all(g[r][c] == marks[r, c] for r, c in cells) for g in all_layouts(problem))

        found = check_work(LayoutFinder(replace(problem, drawn=drawn), "auto", Run()))
        assert (found.summary.status == "solved") == fit(marks)
        assert bool(found.mistakes) == (fit([]) and not fit(marks))
        for cells in ({hint.cell for hint in mistake} for mistake in found.mistakes):
            assert not fit(cells) and all(fit(cells - {cell}) for cell in cells)
            named += 1
    assert named > 10


def test_the_shapes_offered_are_all_that_fit():
    sizes = [(4, 5), (5, 4), (5, 5), (5, 6), (6, 5), (6, 6)]
    numbering = Numbering(*MINI)
    family = LayoutFamily(numbering, sizes, style="american")
    found = fits(family, None).fits
    offered = [(fit.problem.height, fit.problem.width, fit.problem.symmetry) for fit in found]
    expected = {
        (*size, symmetry)
        for size, symmetry in product(
            sizes, [*SYMMETRY_COSTS, "super", "three-way", "dual-rotational"]
        )
        if size[0] == size[1]
        or symmetry in ("rotational", "left-right", "up-down", "three-way", "none")
        if brute_force.layouts(*size, symmetry, MINI)
    }
    assert sorted(offered) == sorted(expected) and offered[0][:2] == (5, 5)
    assert fits(family, 1, timeout=0).summary.status == "timeout"


def test_the_corrections_are_all_the_lists_one_slip_away():
    def one_apart(typed, meant):
        gone, new = (
            [(n, way) for way in (0, 1) for n in set(a[way]) - set(b[way])]
            for a, b in ((typed, meant), (meant, typed))
        )
        if len(gone) == len(new) == 1:
            (old, way), (number, other) = gone[0], new[0]
            return (
                old == number if way != other else typed[way].index(old) == meant[way].index(number)
            )
        return len(gone) + len(new) == 1

    possible = set(map(brute_force.clue_numbers, brute_force.layouts(6, 6, "none")))
    for typed in sorted(possible)[::25]:
        found = {(c.numbering.across, c.numbering.down) for c in slips(Numbering(*typed), Run())}
        assert found & possible == {meant for meant in possible if one_apart(typed, meant)}


@pytest.mark.parametrize(
    ("across", "down", "said"),
    [
        ((1, 4, 6, 7, 8), (1, 2, 3, 5), "4 Down is missing"),
        ((1, 4, 6, 7, 8), (1, 2, 3, 4, 5, 6), "6 Down should be left out"),
        ((1, 4, 7, 8), (1, 2, 3, 4, 5, 6), "6 Down should be 6 Across"),
        ((1, 5, 6, 7, 8), (1, 2, 3, 4, 5), "5 Across should be 4"),
        ((1, 4, 60, 7, 8), (1, 2, 3, 4, 5), "60 Across should be 6"),
        ((1, 4, 7, 6, 8), (1, 2, 3, 4, 5), "7 Across is out of order"),
    ],
)
def test_a_slip_is_named_and_its_lengths_follow_it(across, down, said):
    lengths = {f"{across[1]}A": 5} if len(across) == 5 else {}
    try:
        problem = LayoutProblem(5, 5, Numbering(across, down, lengths=lengths))
    except NumberingError as error:
        remedies = corrections(error, LayoutFamily(sizes=[(5, 5)])).remedies
    else:
        remedies = explain_layout(problem, count(problem), Run()).remedies
    (named,) = [each for each in remedies if str(each) == said]
    assert named.numbering == Numbering(*MINI, lengths={"4A": 5} if lengths else {})
