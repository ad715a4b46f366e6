"""The compiled search's shortcuts may lose time, but never a fill or a proof."""

import random
from itertools import product

import pytest
from bitset_engines import encode, filler, no_tick
from random_problems import all_fills, fill_problem

from crossword_cp import (
    FillProblem,
    Grid,
    SlotRule,
    WordList,
    count,
    solve,
)
from crossword_cp.fill.encodings.bitset.beam import Portfolio
from crossword_cp.fill.encodings.bitset.transpose import halves
from crossword_cp.fill.tabulate import tabulate


def square(seed, size=3, **rules):
    rng = random.Random(seed)
    words = ["".join(rng.choices("ABCDEFGH", k=size)) for _ in range(rng.randint(15, 60))]
    scored = WordList((word, rng.choice([10, 50, 90])) for word in words)
    return FillProblem(Grid(["." * size] * size), scored, allow_repeats=seed % 2 == 0, **rules)


@pytest.mark.parametrize("threshold", [0.04, 1.0])
def test_beams_from_the_start_change_no_answer(monkeypatch, threshold):
    found, beam = [], Portfolio.search
    monkeypatch.setattr(Portfolio, "search", lambda *args: found.append(beam(*args)) or found[-1])
    schedule = ((2.0, threshold), (0.0, threshold), (0.0, threshold))
    eager = {"probes": (), "first_restart": 0.5, "restarts_before_beams": 0, "schedule": schedule}
    for seed in range(80):
        for problem in (fill_problem(seed), square(seed)):
            search = filler(problem, seed, **eager).search()
            assert sorted(fill.cells for fill in search) == sorted(all_fills(problem))
            assert search.summary.complete
    assert None in found and any(found)


def test_beams_give_way_to_a_proof_that_is_near():
    eager = {"probes": (), "first_restart": 0.5, "restarts_before_beams": 0}
    searches = {0: 0, 2: 0}
    for seed, left in product(range(8), searches):
        problem = square(seed)
        solver = filler(
            problem,
            seed,
            restarts_before_proof=0,
            left_near_proof=left,
            beam_share_if_hopeful=1e4,
            beam_share_otherwise=1e4,
            **eager,
        )
        assert sorted(fill.cells for fill in solver.search()) == sorted(all_fills(problem))
        searches[left] += solver.run.progress.statistics["beam_searches"]
    assert searches[2] < searches[0]


def test_a_paused_search_names_exactly_what_is_left():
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


def test_restarts_that_take_turns_with_a_count_never_change_it():
    turns = {"head_start_of_restarts": 0, "work_between_ticks": 1, "first_restart": 0.5}
    counts, work = [], {0: 0, 100: 0}
    for seed, share in product(range(40), work):
        problem = square(seed)
        solver = filler(problem, seed, restart_share=share, **turns)
        counts.append(solver.count().count)
        assert counts[-1] == len(all_fills(problem))
        work[share] += solver.run.progress.statistics["work"]
    assert 0 in counts and any(counts) and work[0] != work[100]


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
