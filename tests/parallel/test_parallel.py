"""Split and raced searches have exactly the solutions that brute force finds."""

import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from parallel_problems import ENDLESS, HOPELESS, SQUARES, split_finely
from random_problems import all_fills, all_layouts, fill_problem, layout_problem

from crossword_cp import (
    FillProblem,
    Grid,
    InputError,
    LayoutProblem,
    best,
    check,
    count,
    read_words,
    solve,
)
from crossword_cp.fill import cubes as fills
from crossword_cp.layout.cubes import Layouts
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.parallel import race, split
from crossword_cp.parallel.cubes import Cube, Outcome
from crossword_cp.parallel.split import Tally
from crossword_cp.solvers.run import Run


def assert_exact(problem, expected, view, **options):
    search = solve(problem, **options)
    assert sorted(map(view, search)) == sorted(expected), problem
    assert search.summary.complete
    assert search.summary.status == ("solved" if expected else "impossible")
    counted = count(problem, **options)
    assert (counted.count, counted.complete) == (len(expected), True), problem
    return len(expected)


def cells(grid):
    return grid.cells


def rows(grid):
    return grid.rows


@pytest.fixture(autouse=True)
def tiny_cubes(monkeypatch):
    split_finely(monkeypatch)


@pytest.fixture
def cubes_only(monkeypatch):
    monkeypatch.setattr(split.Split, "have_overtaken", lambda *_: True)


@pytest.mark.parametrize(("encoding", "problems"), [("bitset", 150), ("support", 10), ("table", 3)])
def test_split_fills(cubes_only, encoding, problems):
    counts = [
        assert_exact(problem, all_fills(problem), cells, encoding=encoding, jobs=2)
        for problem in map(fill_problem, range(problems))
    ]
    assert max(counts) > 3


def test_a_lone_search_beside_the_cubes_repeats_nothing():
    for seed, problem in enumerate(map(fill_problem, range(150))):
        assert_exact(problem, all_fills(problem), cells, jobs=3, seed=seed)


@pytest.mark.parametrize("rule", [{"pangram": True}, {"max_shared": 1}, {"required": ["AB"]}])
def test_split_fills_with_side_rules(cubes_only, rule):
    counts = []
    for problem in (replace(fill_problem(seed), **rule) for seed in range(15)):
        counts.append(assert_exact(problem, list(map(cells, solve(problem))), cells, jobs=2))
    assert max(counts) > 3


@pytest.mark.parametrize("repeats", [False, True])
def test_a_walk_that_is_paused_again_and_again(cubes_only, repeats):
    problem = replace(SQUARES, allow_repeats=repeats)
    assert assert_exact(problem, list(map(cells, solve(problem))), cells, jobs=3) > 500


def test_split_layouts(cubes_only):
    problems = [p for p in map(layout_problem, range(18)) if len(all_layouts(p)) < 15]
    counts = [assert_exact(p, all_layouts(p), rows, encoding="sat", jobs=2) for p in problems]
    assert max(counts) > 3


def test_a_layouts_cubes_are_disjoint_and_lose_nothing():
    for problem in map(layout_problem, range(120)):
        space = Layouts(problem, LayoutFinder(problem, "frontier", Run()).encoding)
        paths = [part for path in space.divide(()) for part in space.divide(path)]
        found = [pattern for path in paths for pattern in space.solutions(path, Run())]
        assert sorted(found) == sorted(map("".join, all_layouts(problem))), problem


def test_cubes_keep_what_is_drawn(cubes_only):
    problem = LayoutProblem(5, 5, symmetry="none", drawn=["#?A??", "?????", "????."])
    assert assert_exact(problem, list(map(rows, solve(problem))), rows, encoding="sat", jobs=2) > 9


def test_a_cube_closes_only_once():
    tally = Tally([Cube((), 1.0, weight=2)], set())
    tally.close(0, Outcome(5, [], [(((0, 1),), 0.25)]))
    with pytest.raises(KeyError):
        tally.close(0, Outcome(5, [], []))
    assert (tally.count, tally.share) == (10, 0.75)
    tally.close(1, Outcome(1, [], []))
    assert (tally.count, tally.share) == (12, 1)


def test_a_limit_is_kept(cubes_only):
    search = solve(SQUARES, limit=25, jobs=2)
    assert len(set(search)) == 25
    assert (search.summary.status, search.summary.complete) == ("solved", False)


@pytest.fixture
def lone_search_stalls(monkeypatch):
    have_overtaken = race.Race.have_overtaken

    def wait_for_the_others(self, found):
        while not have_overtaken(self, found):
            threading.Event().wait(0.001)
        return True

    monkeypatch.setattr(race.Race, "have_overtaken", wait_for_the_others)


def test_another_seed_may_settle_a_first_fill(lone_search_stalls):
    for problem in map(fill_problem, range(60)):
        search, expected = solve(problem, limit=1, jobs=3), all_fills(problem)
        found = set(map(cells, search))
        assert found <= expected and len(found) == min(1, len(expected))
        assert search.summary.status == ("solved" if expected else "impossible")


def test_another_seed_may_settle_whether_a_layout_is_unique(lone_search_stalls):
    for problem in map(layout_problem, range(200, 212)):
        search, expected = solve(problem, encoding="sat", limit=1, jobs=2), all_layouts(problem)
        assert len(list(search)) == min(1, len(expected))
        assert search.summary.unique == (len(expected) == 1 if expected else None)


def test_the_best_fill_on_several_jobs():
    for problem in [*map(fill_problem, range(30)), SQUARES]:
        alone, together = best(problem), best(problem, jobs=2)
        list(alone)
        assert all(check(problem, fill) == [] for fill in together)
        assert replace(together.summary, seconds=0) == replace(alone.summary, seconds=0)


def test_an_unproved_best_fill_is_not_called_optimal():
    problem = FillProblem(Grid(["....#...."] * 4 + ["#" * 9] + ["....#...."] * 4), read_words())
    with best(problem, jobs=2, timeout=2.5) as search:
        totals = [sum(problem.words.score(f.entry(s)) for s in f.slots) for f in search]
    summary = search.summary
    assert totals == sorted(set(totals)) and totals[-1] == summary.score <= summary.bound
    assert (summary.status, summary.optimal) == ("solved", False)


@pytest.mark.parametrize("encoding", ["bitset", "support"])
def test_a_time_out_settles_nothing_and_leaves_no_thread(encoding):
    options = {"encoding": encoding, "jobs": 2, "timeout": 0.3}
    searches = [solve(HOPELESS, limit=limit, **options) for limit in (1, None)]
    assert [list(search) for search in searches] == [[], []]
    for summary in (*(search.summary for search in searches), count(HOPELESS, **options)):
        assert (summary.status, summary.complete) == ("timeout", False)
    assert not [thread for thread in threading.enumerate() if "task" in thread.name]


def test_a_cube_that_runs_out_of_memory_settles_nothing(cubes_only, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(fills.PausedFills, "work", fail)
    summary = count(SQUARES, jobs=2)
    assert (summary.status, summary.complete) == ("out-of-memory", False)


def test_closing_a_split_listing_interrupts_it(cubes_only):
    with solve(ENDLESS, jobs=2) as search:
        assert len({next(search) for _ in range(50)}) == 50
    assert (search.summary.status, search.summary.complete) == ("interrupted", False)


def test_progress_has_the_share_that_is_done(cubes_only, monkeypatch):
    monkeypatch.setattr("crossword_cp.solvers.run.REPORT_INTERVAL", 0)
    reports = []
    count(SQUARES, jobs=2, on_progress=reports.append)
    shares = [report.share for report in reports if report.share is not None]
    assert shares == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1 and len(set(shares)) > 5


def test_an_easy_problem_starts_nothing_and_gives_what_one_job_gives():
    program = """
import sys, threading, crossword_cp as cw
from crossword_cp.parallel import head_start
head_start.SECONDS = head_start.SECONDS_BEFORE_THREADS_COUNT = 100
problem = cw.FillProblem(cw.Grid(["...", ".#.", "..."]), cw.read_words("bundled-1"), min_score=90)
alone = list(cw.solve(problem, limit=5, seed=3))
assert alone == list(cw.solve(problem, limit=5, seed=3, jobs=4))
assert alone == list(cw.solve(problem, limit=5, seed=3, cluster="local"))
assert cw.count(cw.FillProblem(cw.Grid(["..."]), problem.words), jobs=4).complete
print(threading.active_count(), {"distributed", "crossword_cp.parallel.pool"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1 set()\n"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"crossword-cp\[cluster\]"):
        count(SQUARES, cluster="local")


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("fill grid --checkpoint f", "--checkpoint needs --all or --count"),
        ("fill grid --best --checkpoint f", "--best and --checkpoint cannot be used"),
        ("fill grid --all --checkpoint f -o f", "another output goes to this file"),
        ("fill grid --limit 2 --diverse --cluster local", "--diverse"),
        ("fill grid --cluster elsewhere", "tcp://HOST:8786"),
        ("fill grid --cluster 127.0.0.1:8786 --jobs 2", "--jobs"),
        ("layout --size 5 --summary --cluster local", "--summary"),
        ("layout --size 4-5 --count --checkpoint f", "cannot use a --checkpoint"),
        ("layout --size 3 --all --words grid --checkpoint f", "--words"),
    ],
)
def test_options_that_cannot_be_honoured_are_refused(cli, tmp_path, command, named):
    outcome = cli(*command.split(), grid="CAT\n")
    assert outcome.code == 2 and named in outcome.err
    assert not (tmp_path / "f").exists()
