"""An estimate is unbiased, its interval is honest, and it never passes for a count."""

import random
from dataclasses import replace
from itertools import islice, product

import pytest
from random_problems import all_fills, fill_problem

import crossword_cp as cw
from crossword_cp.api.estimates import interval
from crossword_cp.fill.abilities import Sample
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.solvers.run import Run, RunState

pytestmark = pytest.mark.skipif(not cw.is_compiled(), reason="it samples the compiled search")


def roomy_problem(seed, share=0.02):
    rng = random.Random(seed)
    words = ["".join(x) for x in product("ABCDEFGHIJKL", repeat=4) if rng.random() < share]
    return cw.FillProblem(cw.Grid(["...."] * 4), cw.WordList(words))


def test_the_interval_holds_the_count_nine_times_in_ten_or_so():
    from crossword_cp.fill.encodings.bitset.search import samples

    held = 0
    for seed in range(20):
        problem = roomy_problem(seed)
        taken = list(islice(samples(tabulate(problem), Run(seed=seed)), 14))
        _, low, high = interval(taken)
        assert low < high < 10 * low
        held += low <= cw.count(problem).count <= high
    assert held >= 16


def test_a_small_search_is_sampled_whole():
    for problem in map(fill_problem, range(40)):
        found = cw.estimate(problem, timeout=60)
        assert found.low == found.about == found.high == len(all_fills(problem))


def test_samples_that_reach_no_fill_say_nothing():
    assert interval([Sample(0, 10, False)] * 30) == (None, 0, None)
    assert str(cw.estimate(roomy_problem(0), timeout=0)).startswith("no estimate: ")


def test_one_lucky_sample_sets_no_upper_end():
    assert interval([Sample(0, 10, False)] * 9 + [Sample(5000, 10, False)]) == (500, 50, None)


def test_the_ends_of_an_interval_are_rounded_outwards():
    shown = str(cw.Estimate(70_123.4, 65_900, 74_100, samples=50, seconds=5))
    assert shown == "estimated fills: about 70,000, probably between 65,000 and 75,000 (90%)"
    assert "at least 1.2e30 " in str(cw.Estimate(1.29e31, 1.29e30, None, samples=9, seconds=5))


def test_rules_that_span_the_grid_are_refused_by_name():
    with pytest.raises(cw.InputError, match="pangram"):
        cw.estimate(replace(roomy_problem(0), pangram=True))


def test_the_command_never_shows_an_estimate_as_a_count(cli):
    command = ("fill", "grid", "--words", "words", "--estimate", "--timeout", 60)
    done = cli(*command, grid="..\n..\n", words="AB\nCD\nAC\nBD\n")
    assert done.code == 0 and done.out.startswith("estimated fills: 2, ")
    record = cli(*command, "--json").summary
    assert list(record) == ["estimate"] and record["estimate"]["about"] == 2


def test_a_listing_reports_its_share():
    run = Run()
    from crossword_cp.fill.encodings.bitset.search import solutions

    shares = [run.progress.share or 0 for _ in solutions(tabulate(roomy_problem(0)), run)]
    assert shares[0] == 0 and 0.2 < shares[len(shares) // 2] < 0.8 < shares[-1] <= 1


def test_the_time_left_goes_by_the_share_gained_in_this_run():
    state = RunState()
    state.share = 0.5
    assert state.seconds_left(1) is None
    state.share = 0.625
    assert state.seconds_left(11) == 30
