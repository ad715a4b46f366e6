"""Every fill encoding has exactly the solutions that brute force finds."""

import random
from itertools import product

import pytest
from random_problems import all_fills, fill_problem

from crossword_cp import FillProblem, Grid, WordList, count, read_words, solve
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.solvers.run import Run

pytestmark = pytest.mark.parametrize("encoding", [encoding.name for encoding in ENCODINGS])


def assert_same_fills(problem, encoding, seed=0):
    expected = all_fills(problem)
    search = solve(problem, encoding=encoding, seed=seed)
    assert sorted(fill.cells for fill in search) == sorted(expected)
    assert search.summary.complete
    assert search.summary.status == ("solved" if expected else "impossible")
    counted = count(problem, encoding=encoding, seed=seed)
    assert (counted.count, counted.complete) == (len(expected), True)
    first = [fill.cells for fill in solve(problem, encoding=encoding, limit=1, seed=seed)]
    assert len(first) == min(1, len(expected)) and expected.issuperset(first)
    return len(expected)


def test_random_problems(encoding):
    counts = [assert_same_fills(fill_problem(seed), encoding, seed) for seed in range(150)]
    assert counts.count(0) > 20 and sum(n > 1 for n in counts) > 20


def test_impossibility_is_proved_without_the_cheap_reasons(encoding):
    (declared,) = [each for each in ENCODINGS if each.name == encoding]
    for problem in map(fill_problem, range(60)):
        assert declared.count(tabulate(problem), Run()) == len(all_fills(problem))


@pytest.mark.parametrize("size", [33, 64, 65, 300, 4200])
def test_large_alphabets(encoding, size):
    alphabet = [chr(0x4E00 + index) for index in range(size)]
    spare = ["".join(alphabet[at : at + 7]) + alphabet[0] * 5 for at in range(0, size, 7)]
    assert sum(assert_same_fills(fill_problem(s, alphabet, spare), encoding) for s in range(8))


@pytest.mark.parametrize("size", [1, 2, 48, 49, 63, 64, 65, 127, 128, 129, 200])
def test_table_sizes_round_a_machine_word(encoding, size):
    words = ["".join(letters) for letters in product("ABCDEF", repeat=3)][-size:]
    problem = FillProblem(Grid(["...", "##.", "##F"]), WordList(words), allow_repeats=size < 3)
    assert_same_fills(problem, encoding)


@pytest.mark.parametrize("seed", range(3))
def test_tables_larger_than_any_first_cut(encoding, seed):
    rng = random.Random(seed)
    words = WordList("".join(rng.choices("ABCDEFGHIJKLMNOP", k=3)) for _ in range(130))
    assert_same_fills(FillProblem(Grid(["..."] * 3), words, allow_repeats=seed == 1), encoding)


def test_a_fill_made_of_the_least_promising_words(encoding):
    rng = random.Random(1)
    decoys = ["".join(rng.choices("ABCDE", k=2)) + rng.choice("VWXYZ") for _ in range(200)]
    scores = dict.fromkeys(decoys, 90) | {"ZZQ": 1, "QZQ": 1, "ZAQ": 1, "QAQ": 1, "ZAZ": 1}
    assert assert_same_fills(FillProblem(Grid(["...", ".#.", "..."]), WordList(scores)), encoding)


def test_regions_that_touch_only_through_repeats(encoding):
    words = WordList(["AB", "BA", "AA", "BB", "AC", "CA", "CB", "BC", "CC"])
    assert assert_same_fills(FillProblem(Grid(["..#..", "..#.."]), words), encoding)


def test_largest_grid(encoding):
    rng = random.Random(0)
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    answer = Grid(
        ["#" if r % 2 and c % 9 else rng.choice(letters) for c in range(64)] for r in range(64)
    )
    blank = answer.with_cells(dict.fromkeys(answer.white_cells(), "."))
    problem = FillProblem(blank, WordList(map(answer.entry, answer.slots)))
    assert list(solve(problem, encoding=encoding)) == [answer]


def test_a_seed_repeats_its_fill_and_seeds_differ(encoding):
    problem = FillProblem(Grid(["...", ".#.", "..."]), read_words("bundled-1"), min_score=90)
    fills = [next(solve(problem, encoding=encoding, limit=1, seed=s)) for s in (1, 1, 2, 3, 4)]
    assert fills[0] == fills[1] and len(set(fills)) > 1


def test_a_time_out_is_neither_impossible_nor_complete(encoding):
    problem = FillProblem(Grid(["." * 9] * 9), read_words())
    search = solve(problem, encoding=encoding, timeout=0.3)
    assert list(search) == []
    for summary in (search.summary, count(problem, encoding=encoding, timeout=0.3)):
        assert (summary.status, summary.complete, summary.reason) == ("timeout", False, None)
