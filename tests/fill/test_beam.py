"""The beam search's estimates, and that whatever it finds is a fill."""

import math
import random
from itertools import product

import pytest
from bitset_engines import encode, no_tick
from conftest import ROOT
from random_problems import all_fills, fill_problem

from crossword_cp import FillProblem, Grid, WordList, check, read_grid, read_words
from crossword_cp.fill.encodings.bitset.beam import Beam, FailureCounts, erosions
from crossword_cp.fill.tabulate import tabulate

HUGE_ALPHABET = [chr(0x4E00 + number) for number in range(70)]


def beam_for(problem, inverse_temperature=0.0, threshold=0.0, seed=0, **parameters):
    """With the tables; or None if propagation alone refutes the problem."""
    tables = tabulate(problem)
    engine = encode(tables, seed, **parameters)
    if engine.exhausted:
        return tables, None
    return tables, Beam(
        engine.model, FailureCounts(engine.model, seed), inverse_temperature, threshold, no_tick
    )


def random_words(rng, letters, length, number):
    return ["".join(rng.choices(letters, k=length)) for _ in range(number)]


@pytest.fixture(scope="module")
def themed():
    # A beam may miss, so its tests use the edition of the list that never changes.
    words = read_words("bundled-1")
    return FillProblem(read_grid(ROOT / "examples/themed.txt"), words, min_score=50)


@pytest.mark.parametrize("rows", [["...", ".#.", ".#."], ["#.#", "...", "#.#"], ["..."]])
def test_the_estimate_is_exact_where_slots_form_no_ring(rows):
    for seed in range(10):
        words = WordList(random_words(random.Random(seed), "ABCD", 3, 25))
        problem = FillProblem(Grid(rows), words, allow_repeats=True)
        _, beam = beam_for(problem)
        assert math.exp(beam.log_count) == pytest.approx(len(list(all_fills(problem))), rel=1e-3)


def test_with_no_pruning_and_room_for_all_it_finds_a_fill_if_there_is_one():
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


@pytest.mark.parametrize(
    ("width", "inverse_temperature", "threshold"), [(1, 0, 0), (3, 2, 0.04), (50, 30, 1)]
)
def test_what_it_finds_is_a_fill(width, inverse_temperature, threshold):
    found = 0
    for seed in range(300):
        problem = fill_problem(seed)
        tables, beam = beam_for(problem, inverse_temperature, threshold, seed)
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
    tables, beam = beam_for(problem, threshold=0.01)
    assert check(problem, tables.decode(next(beam.solutions(300, no_tick), None), grid)) == []


def test_erosion_takes_the_letters_next_to_an_open_cell_one_ring_at_a_time():
    words = WordList(random_words(random.Random(0), "AB", 7, 100))
    tables = tabulate(FillProblem(Grid(["." * 7] * 7), words))
    model = encode(tables, 0, least_foothold=1, erosion_depths=(1, 2, 4, 99)).model
    cells = [cell for slot in tables.slots for cell in slot.cells]
    letters = {place: place % 2 for place, cell in enumerate(cells) if cell != (0, 0)}
    assert list(erosions(model, letters)) == [
        {place: symbol for place, symbol in letters.items() if sum(cells[place]) > depth}
        for depth in (1, 2, 4)
    ]


def test_a_search_from_a_partial_solution_keeps_its_letters(themed):
    tables, first = beam_for(themed, threshold=0.02, seed=1)
    known = tables.words(next(first.solutions(100, no_tick)))
    _, beam = beam_for(themed, threshold=0.02, seed=2, worth_of_a_cell=10)
    partial = {
        beam._model.firsts[slot] + column: tables.alphabet.index(letter)
        for slot in range(12)
        for column, letter in enumerate(known[slot])
    }
    assert tables.words(next(beam.solutions(100, no_tick)))[:12] != known[:12]
    assert tables.words(next(beam.solutions(100, no_tick, partial)))[:12] == known[:12]


def test_partial_solutions_lead_only_to_fills_and_to_more_than_one_sweep_does(themed):
    found = {5: 0, 1000: 0}
    for seed, least_foothold in product(range(12), found):
        tables, beam = beam_for(
            themed, threshold=0.02, seed=seed, least_foothold=least_foothold, worth_of_a_cell=1
        )
        if rows := next(beam.solutions(3, no_tick), None):
            assert check(themed, tables.decode(rows, themed.grid)) == []
            found[least_foothold] += 1
    assert found[5] > found[1000]


def test_a_lower_temperature_raises_the_score(themed):
    totals = []
    for inverse_temperature in (0, 1):
        tables, beam = beam_for(themed, inverse_temperature, 0.02)
        rows = next(beam.solutions(100, no_tick), None)
        assert check(themed, tables.decode(rows, themed.grid)) == []
        totals.append(tables.total(rows))
    assert totals[0] < totals[1]


def test_a_beam_keeps_within_its_memory_and_gives_it_back(themed):
    _, unbounded = beam_for(themed, threshold=0.02)
    held, at_rest = [], unbounded._propagator.bytes_held
    _, beam = beam_for(themed, threshold=0.02, beam_bytes=at_rest + 500_000)
    list(beam.solutions(1000, lambda: held.append(beam._propagator.bytes_held)))
    assert beam.was_too_wide
    assert max(held) < 3 * at_rest + 500_000
    assert beam._propagator.bytes_held == at_rest
