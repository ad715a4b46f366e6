"""Turns are measured in effort, so the speed of the machine changes nothing."""

import time
from itertools import islice

import pytest

from crossword_cp import FillProblem, Grid, read_words, solve
from crossword_cp.fill.solve import Filler
from crossword_cp.solvers.retries import Retries
from crossword_cp.solvers.run import OutOfEffort, Run


def costly(case, run):
    run.spend(case)
    yield case
    run.spend(100)
    yield -case


def test_a_stubborn_case_waits_and_a_fruitful_one_is_never_cut_short():
    retries = Retries(costly, Run(), 1.0)
    found = [each for case in (20, 0.5, 2) for each in retries.turn(case)]
    while retries:
        found += retries.retry()
    assert found == [0.5, -0.5, 2, -2, 20, -20]


def test_retries_end_with_the_budget_of_their_run():
    retries = Retries(costly, Run(effort=5), 1.0)
    with pytest.raises(OutOfEffort):
        assert list(retries.turn(1e9)) == []
        list(retries.retry())


@pytest.mark.parametrize("encoding", ["bitset", "table", "support"])
def test_every_kind_of_solver_runs_out_of_effort(encoding):
    problem = FillProblem(Grid(["." * 6] * 6), read_words(), min_score=70)
    run = Run(effort=0.01, wanted=1)
    with pytest.raises(OutOfEffort):
        next(Filler(problem, encoding, run).fills())
    assert run.meter.spent >= 0.01


def test_a_slow_machine_finds_the_same_fills():
    grid = Grid(["....#....#...."] * 4)
    problem = FillProblem(grid, read_words(), required=["QUIZ", "JINX"], max_shared=2)
    slowed = iter(range(10))

    def dawdle():
        if next(slowed, None) is not None:
            time.sleep(0.16)

    slow = Filler(problem, "bitset", Run(watch=dawdle)).fills()
    assert list(islice(slow, 2)) == list(solve(problem, limit=2))
