"""The beam search's estimates, and that whatever it finds is a fill."""

import math
import random
from itertools import product

import pytest
from conftest import ROOT
from random_problems import all_fills, fill_problem

from crossword_cp import FillProblem, Grid, WordList, check, read_grid, read_words
from crossword_cp.fill.encodings.bitset import encode
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.native import beam as beam_module
from crossword_cp.native.beam import Beam, Trouble

HUGE_ALPHABET = [chr(0x4E00 + number) for number in range(70)]


def no_tick():
    pass


def beam_for(problem, greed=0.0, cut=0.0, seed=0):
    """With the tables; or None if propagation alone refutes the problem."""
    tables = tabulate(problem)
    engine = encode(tables, seed)
    if engine.exhausted:
        return tables, None
    return tables, Beam(engine.model, Trouble(engine.model, seed), greed, cut, no_tick)


def random_words(rng, letters, length, number):
    return ["".join(rng.choices(letters, k=length)) for _ in range(number)]


@pytest.fixture(scope="module")
def themed():
    return FillProblem(read_grid(ROOT / "examples/themed.txt"), read_words(), min_score=50)


@pytest.mark.parametrize("rows", [["...", ".#.", ".#."], ["#.#", "...", "#.#"], ["..."]])
def test_the_estimate_is_exact_where_slots_form_no_ring(rows):
    for seed in range(10):
        words = WordList(random_words(random.Random(seed), "ABCD", 3, 25))
        problem = FillProblem(Grid(rows), words, allow_repeats=True)
        _, beam = beam_for(problem)
        assert math.exp(beam.promise) == pytest.approx(len(list(all_fills(problem))), rel=1e-3)


def test_with_no_cut_and_room_for_all_it_finds_a_fill_if_there_is_one():
    outcomes = set()
    for seed in range(300):
        rng = random.Random(seed)
        words = WordList(random_words(rng, "ABCDEFG", 3, rng.randint(10, 30)))
        problem = FillProblem(Grid(["..."] * 3), words, allow_repeats=True)
        tables, beam = beam_for(problem, seed=seed)
        if beam:
            rows, fills = next(beam.solutions(10_000, no_tick), None), set(all_fills(problem))
            assert tables.decode(rows, problem.grid).cells in fills if rows else not fills
            assert not beam.was_too_narrow
            outcomes.add(rows is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize(("width", "greed", "cut"), [(1, 0, 0), (3, 2, 0.04), (50, 30, 1)])
def test_what_it_finds_is_a_fill(width, greed, cut):
    found = 0
    for seed in range(300):
        problem = fill_problem(seed)
        tables, beam = beam_for(problem, greed, cut, seed)
        for rows in beam.solutions(width, no_tick) if beam else ():
            found += 1
            assert tables.decode(rows, problem.grid).cells in set(all_fills(problem))
    assert found > 30


@pytest.mark.parametrize(
    ("letters", "length"), list(product(["AB", HUGE_ALPHABET[:64], HUGE_ALPHABET], [9, 17, 40]))
)
def test_wide_slots_and_large_alphabets(letters, length):
    rng = random.Random(length)
    grid = Grid(["." * length] * 2)
    pairs = [one + other for one, other in product(letters, repeat=2) if one != other]
    top = "".join(rng.choices(letters, k=length))
    bottom = "".join(rng.choice([other for other in letters if other != one]) for one in top)
    words = WordList([top, bottom, *pairs, *random_words(rng, letters, length, 100)])
    problem = FillProblem(grid, words, allow_repeats=True)
    tables, beam = beam_for(problem, cut=0.01)
    assert check(problem, tables.decode(next(beam.solutions(300, no_tick), None), grid)) == []


def test_greed_raises_the_score(themed):
    totals = []
    for greed in (0, 1):
        tables, beam = beam_for(themed, greed, 0.02)
        rows = next(beam.solutions(100, no_tick), None)
        assert check(themed, tables.decode(rows, themed.grid)) == []
        totals.append(tables.total(rows))
    assert totals[0] < totals[1]


def test_a_beam_keeps_within_its_memory_and_gives_it_back(themed, monkeypatch):
    _, beam = beam_for(themed, cut=0.02)
    held, at_rest = [], beam._weigher.bytes_held
    monkeypatch.setattr(beam_module, "_MOST_BYTES", at_rest + 500_000)
    list(beam.solutions(1000, lambda: held.append(beam._weigher.bytes_held)))
    assert beam.was_too_wide
    assert max(held) < 3 * at_rest + 500_000
    assert beam._weigher.bytes_held == at_rest
