"""No shared roots, and the screen."""

import random
from dataclasses import replace
from itertools import combinations

import brute_force
import pytest

from crossword_cp import FillProblem, Grid, WordList, check, count, explain, solve
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.solve import Filler
from crossword_cp.solvers import isolation
from crossword_cp.solvers.run import Run

FAMILIES = [
    ["EAT", "ATE", "EATS", "EATEN"],
    ["SEA", "SEAS"],
    ["TEA", "TEAS"],
    ["SET", "SETS"],
    ["SEE", "SEES", "SEEN"],
    ["TEN", "TENS"],
    ["NET", "NETS"],
    ["ANT", "ANTS"],
    ["TEST", "TESTS"],
    ["EAST"],
]
FAMILY = {word: family[0] for family in FAMILIES for word in family}
SHAPES = [
    ["...#...."],
    ["....", ".##.", ".##.", "###."],
    ["...#", ".#.#", "....", ".###"],
    ["EATS#...", "####.##.", "####...."],
    ["SEE#SEEN", "########", "...#...."],
    ["...", "###", "...", "###", "..."],
]


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setattr(isolation, "isolated", lambda work, given, run, _: work(*given, run))


def family_problem(seed):
    rng = random.Random(seed)
    words = WordList((word, rng.randint(1, 90)) for word in rng.sample(sorted(FAMILY), 11))
    return FillProblem(
        Grid(SHAPES[seed % len(SHAPES)]),
        words,
        allow_repeats=rng.random() < 0.3,
        no_shared_roots=True,
        allowed_roots=["EATING"] * (rng.random() < 0.3),
    )


def unrelated_fills(problem):
    given = problem.grid.cells
    runs = brute_force.slots(given)
    typed = [all(given[r][c] != "." for r, c in run) for run in runs]
    allowed = ["EAT"] if problem.allowed_roots else []

    def keeps_the_rule(cells):
        words = ["".join(cells[r][c] for r, c in run) for run in runs]
        return not any(
            one != other and FAMILY[one] == FAMILY[other] not in allowed and not (a and b)
            for (one, a), (other, b) in combinations(zip(words, typed, strict=True), 2)
        )

    loose = brute_force.fills(given, list(problem.words), problem.allow_repeats)
    return loose, set(filter(keeps_the_rule, loose))


@pytest.mark.parametrize("encoding", [encoding.name for encoding in ENCODINGS])
def test_the_root_rule_keeps_exactly_the_unrelated_fills(encoding):
    narrowed = 0
    for seed in range(60 if encoding == "bitset" else 10):
        loose, expected = unrelated_fills(problem := family_problem(seed))
        # A limit turns on repairs, which must neither repeat a fill nor lose one.
        found = [fill.cells for fill in solve(problem, encoding=encoding, limit=1000, seed=seed)]
        assert sorted(found) == sorted(expected)
        assert count(problem, encoding=encoding).count == len(expected)
        for cells in sorted(loose)[:20]:
            assert (check(problem, Grid(cells)) == []) == (cells in expected)
        narrowed += 0 < len(expected) < len(loose)
    assert narrowed > 3


def test_a_lists_own_spacing_divides_its_phrases():
    def fills(*words):
        return count(
            FillProblem(Grid(["....#......"]), WordList(words), no_shared_roots=True)
        ).count

    assert fills("ZORP", "GLZORP") == 1
    assert fills("ZORP", "gl zorp") == 0


def test_a_clash_is_named_with_its_remedy():
    problem = FillProblem(Grid(["SPA#...."]), WordList(["SPAS"]), no_shared_roots=True)
    assert check(problem, Grid(["SPA#SPAS"])) == [
        "1-Across, SPA, and 2-Across, SPAS, share the root SPA"
    ]
    explanation = explain(problem)
    assert "no_shared_roots" in explanation.summary.reason
    assert "drop no_shared_roots" in map(str, explanation.remedies)


def test_the_screen_spares_what_is_required():
    words = WordList(["PORNSITE", "SHIITAKE"])
    problem = FillProblem(Grid(["........#"]), words, screen=True)
    assert list(map(str, solve(problem))) == ["SHIITAKE#"]
    assert "offensive" in check(problem, Grid(["PORNSITE#"]))[0]
    assert list(map(str, solve(replace(problem, required=["PORNSITE"])))) == ["PORNSITE#"]


def test_a_checkpoint_is_not_shared_between_rules():
    plain = FillProblem(Grid(["........#"]), WordList(["PORNSITE", "SHIITAKE"]), pangram=True)
    rooted = replace(plain, no_shared_roots=True)
    problems = [plain, rooted, replace(rooted, allowed_roots=["SITE"]), replace(plain, screen=True)]
    assert len({Filler(each, "auto", Run())._space().fingerprint() for each in problems}) == 4
