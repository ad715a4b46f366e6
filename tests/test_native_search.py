"""The compiled search's shortcuts may lose time, but never a fill or a proof."""

import random
from itertools import product

import pytest
from random_problems import all_fills, fill_problem

from crossword_cp import (
    FillProblem,
    Grid,
    SlotRule,
    WordList,
    count,
    solve,
)
from crossword_cp.fill.encodings.bitset import encode
from crossword_cp.fill.mirror import halves
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.native import first_solution, gambling
from crossword_cp.native.gambling import Gambler


def no_tick():
    pass


def square(seed, size=3, **rules):
    rng = random.Random(seed)
    words = ["".join(rng.choices("ABCDEFGH", k=size)) for _ in range(rng.randint(15, 60))]
    scored = WordList((word, rng.choice([10, 50, 90])) for word in words)
    return FillProblem(Grid(["." * size] * size), scored, allow_repeats=seed % 2 == 0, **rules)


@pytest.mark.parametrize("cut", [0.04, 1.0])
def test_gambling_from_the_start_changes_no_answer(monkeypatch, cut):
    bets, gamble = [], Gambler.gamble
    monkeypatch.setattr(Gambler, "gamble", lambda *args: bets.append(gamble(*args)) or bets[-1])
    monkeypatch.setattr(first_solution, "_FUSSY_ATTEMPTS", ())
    monkeypatch.setattr(first_solution, "_FIRST_RESTART", 0.5)
    monkeypatch.setattr(first_solution, "_RESTARTS_BEFORE_GAMBLING", 0)
    monkeypatch.setattr(gambling, "_STAKES", ((2.0, cut), (0.0, cut), (0.0, cut)))
    for seed in range(80):
        for problem in (fill_problem(seed), square(seed)):
            search = solve(problem, encoding="bitset", seed=seed)
            assert sorted(fill.cells for fill in search) == sorted(all_fills(problem))
            assert search.summary.complete
    assert None in bets and any(bets)


def test_a_paused_walk_names_exactly_what_is_left():
    splits = 0
    for seed in range(60):
        problem = square(seed)
        tables, found, paths = tabulate(problem), [], [()]
        engine = encode(tables, seed)
        while paths:
            engine.follow(paths.pop())
            if engine.next_solution(no_tick, conflicts=1 + seed % 5):
                found.append(tables.decode(engine.rows(), problem.grid).cells)
            parts = engine.unfinished()
            assert sum(share for _, share in parts) <= 1 + 1e-9
            paths += [path for path, _ in parts]
            splits += len(parts) > 1
        assert sorted(found) == sorted(all_fills(problem))
    assert splits > 20


def test_counting_half_of_a_symmetric_problem():
    for seed in range(40):
        problem = square(seed)
        tables = tabulate(problem)
        assert {multiplier for _, multiplier in halves(tables, encode(tables, 0))} == {1, 2}
        assert count(problem, encoding="bitset").count == len(all_fills(problem))


@pytest.mark.parametrize(
    ("rows", "rules", "is_halved"),
    [
        (["A..", "...", "..#"], {}, True),
        ([".A.", "A..", "..."], {}, True),
        ([".A.", "...", "..."], {}, False),
        ([".A.", "B..", "..."], {}, False),
        (["..#", "...", "..."], {}, False),
        (["...", "...", "..."], {"rules": {"1A": SlotRule(banned=["ABA"])}}, False),
        (["...", "...", "..."], {"slots": ["1A", "2D"]}, False),
    ],
)
def test_only_a_problem_that_is_its_own_transpose_is_halved(rows, rules, is_halved):
    words = WordList("".join(each) for size in (2, 3) for each in product("AB", repeat=size))
    problem = FillProblem(Grid(rows), words, allow_repeats=True, **rules)
    tables = tabulate(problem)
    assert (len(halves(tables, encode(tables, 0))) > 1) == is_halved
    assert count(problem, encoding="bitset").count == len(list(solve(problem))) > 0
