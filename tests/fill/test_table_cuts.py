"""The splitting behind `table`, forced to run on problems small enough for brute force."""

import math
import random
from dataclasses import replace
from itertools import product

import pytest
from random_problems import all_fills, fill_problem

from crossword_cp import FillProblem, Grid, WordList
from crossword_cp.fill.encodings.pruning import arc_consistent, full_tables
from crossword_cp.fill.encodings.table import search as table
from crossword_cp.fill.encodings.table.beliefs import FactorGraph
from crossword_cp.fill.encodings.table.decimation import Decimation
from crossword_cp.fill.encodings.table.ranking import most_promising
from crossword_cp.fill.encodings.table.splitter import Cover, Splitter
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.solvers.run import OutOfEffort, Run

# With these, no table is small enough to go to the solver as it is.
TINY = table.TableSettings(
    first_cut=1, few_words=2, least_held=1, few_words_in_cover=2, nodes_per_batch=5, least_effort=0
)


def square(seed, words=45, letters="ABCDEFGH"):
    """About half have a fill, and arc consistency refutes few of the rest."""
    rng = random.Random(seed)
    scores = {"".join(rng.choices(letters, k=3)): rng.choice([1, 50, 1e6]) for _ in range(words)}
    return FillProblem(Grid(["..."] * 3), WordList(scores), allow_repeats=seed % 4 == 0)


def splittable(problems):
    for problem in problems:
        tables = tabulate(problem)
        if words := arc_consistent(tables, full_tables(tables)):
            splitter = Splitter(FactorGraph(tables, words), TINY, Run())
            if splitter.can_split:
                yield problem, tables, splitter


def fills_in(cuts, problem, tables):
    choices = (choice for cut in cuts for choice in table._all(tables, cut, Run()))
    return {tables.decode(choice, problem.grid).cells for choice in choices}


def test_a_complete_cover_holds_every_fill():
    counts = []
    for problem, tables, splitter in splittable(
        [*map(fill_problem, range(80)), *map(square, range(10))]
    ):
        whole = Cover(splitter)
        found = fills_in(whole.cuts(math.inf), problem, tables)
        assert whole.is_complete and found == all_fills(problem)
        counts.append(len(found))
    assert counts.count(0) > 4 and sum(count > 1 for count in counts) > 10


def test_a_cover_that_is_cut_short_is_not_complete():
    ((_, _, splitter),) = splittable([square(1, words=90)])
    whole = Cover(splitter)
    list(whole.cuts(1e-9))
    assert not whole.is_complete
    next(whole.cuts(math.inf))
    assert not whole.is_complete


def test_a_cover_keeps_a_fill_however_unlikely_its_words():
    """Beliefs are products over 64 crossings here, and the scores are all against the answer."""
    grid = Grid(["." * 64, "." * 64])
    rng = random.Random(0)
    pairs = [a + b for a in "ABCDEFGHI" for b in "ABCDEFGHI"]
    answer = ["".join(row) for row in zip(*rng.sample(pairs, 64), strict=True)]
    decoys = {"".join(rng.choices("ABCDEFGHI", k=64)): 100 for _ in range(30)}
    problem = FillProblem(grid, WordList(dict.fromkeys(pairs + answer, 50) | decoys))
    ((_, tables, splitter),) = splittable([problem])
    whole = Cover(splitter)
    splitter.root = lambda _, thresholds, root=splitter.root: root(1000, thresholds)
    assert Grid(answer).cells in fills_in(whole.cuts(math.inf), problem, tables)


def test_decimation_finds_rare_fills_and_only_fills():
    fillable = 0
    for problem, tables, splitter in splittable(map(square, range(12))):
        search, expected = Decimation(tables, splitter), all_fills(problem)
        found = set()
        for cut in filter(None, (search.sweep() for _ in range(12))):
            found |= fills_in([cut], problem, tables)
            search.back_off(cut, table._conflict(tables, cut, Run()))
        assert found <= expected and bool(found) == bool(expected)
        fillable += bool(found)
    assert fillable > 2


def two_rooms():
    """Two squares that share no cell, with words enough for many fills of each."""
    words = WordList(map("".join, product("ABCD", repeat=3)))
    ((_, tables, splitter),) = splittable([FillProblem(Grid(["...#..."] * 3), words)])
    west = [at for at, slot in enumerate(tables.slots) if slot.cells[0][1] < 3]
    return tables, splitter, west


def test_the_solver_names_the_slots_whose_words_conflict():
    tables, _, west = two_rooms()
    cut = full_tables(tables)
    across, down = west[0], west[3]
    cut[across], cut[down] = cut[across].take(slice(0, 4)), cut[down].take(slice(16, 20))
    assert table._conflict(tables, cut, Run()) == [across, down]


def test_backing_off_keeps_the_words_far_from_its_site_and_frees_the_rest():
    tables, splitter, west = two_rooms()
    search = Decimation(tables, splitter)
    first = search.sweep()
    search.back_off(first, west[:1])
    search.back_off(first, west[:1])
    again = search.sweep()
    kept = {at for at, words in enumerate(again) if set(words.rows) <= set(first[at].rows)}
    assert kept >= set(range(len(first))) - set(west) and not kept >= set(west)


def test_slots_that_may_not_repeat_a_word_are_cut_to_different_ones():
    words = WordList({"CAT": 100, "DOG": 50, "EMU": 40, "FOX": 30})
    tables = tabulate(FillProblem(Grid(["...#...#..."]), words))
    cut = most_promising(FactorGraph(tables, full_tables(tables)), 1, Run())
    assert len({int(each.rows[0]) for each in cut}) == 3


@pytest.mark.parametrize("most_bytes", [0, 1000, TINY.most_bytes])
def test_each_fill_is_listed_once_whatever_the_memory(most_bytes):
    settings = replace(TINY, most_bytes=most_bytes)
    for problem in [*map(fill_problem, range(25)), *map(square, range(8))]:
        tables = tabulate(problem)
        choices = table.solutions(tables, Run(), settings)
        found = [tables.decode(each, problem.grid).cells for each in choices]
        assert sorted(found) == sorted(all_fills(problem))


def test_splitting_alone_settles_a_first_fill_and_a_seed_repeats_it():
    settings = replace(TINY, effort_per_tuple=math.inf)
    for problem in map(square, range(12)):
        tables = tabulate(problem)
        first, again = (
            next(table.solutions(tables, Run(seed=3, wanted=1), settings), None) for _ in "12"
        )
        assert first == again and bool(first) == bool(all_fills(problem))


def test_a_cut_that_the_solver_leaves_undecided_proves_nothing(monkeypatch):
    first = table._first
    settings = replace(TINY, effort_per_tuple=1e-3)
    monkeypatch.setattr(
        table, "_first", lambda *asked: first(*asked) if asked[-1] == math.inf else ()
    )
    for problem in map(square, range(6)):
        found = next(table.solutions(tabulate(problem), Run(wanted=1), settings), None)
        assert bool(found) == bool(all_fills(problem))


def test_splitting_spends_the_budget(monkeypatch):
    monkeypatch.setattr(table, "_first", lambda *_: ())
    run = Run(wanted=1, effort=0.005)
    with pytest.raises(OutOfEffort):
        next(table.solutions(tabulate(square(1, words=90)), run, TINY))
    assert run.meter.spent < 0.01
