"""Prices, regions and their branch and bound, each made to run and held to brute force."""

import random
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from random_problems import all_fills, fill_problem
from test_constructing import assert_optimal
from test_fill_rules import ruled, ruled_fills

from crossword_cp import FillProblem, Grid, WordList, read_words
from crossword_cp.fill.abilities import Better, Bound, Task
from crossword_cp.fill.encodings.bitset import parameters, search
from crossword_cp.fill.encodings.bitset.decomposition import Decomposition
from crossword_cp.fill.encodings.bitset.maximiser import BitsetMaximiser
from crossword_cp.fill.optimise.bisection import bisection
from crossword_cp.fill.optimise.lns import LEAST_GAIN, improve
from crossword_cp.fill.optimise.objective import Objective
from crossword_cp.fill.optimise.prices import Points, Priced, Prices
from crossword_cp.fill.side_rules import SideRules
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.native.fill._bounding import BranchAndBound
from crossword_cp.native.fill._max_sum import MaxSum
from crossword_cp.solvers.run import OutOfEffort, Run

SCORINGS = [
    lambda rng: rng.choice([20, 50, 50, 60, 90]),
    lambda rng: rng.randint(1, 999) / 10,
    lambda rng: rng.randint(1, 100) / 3,
    lambda rng: rng.randint(1, 4) / 10**6 + 1,
    lambda rng: rng.randint(1, 9) + 10**10,
    lambda rng: rng.choice([1, 2, 3, 10**12]),
]
GRIDS = [
    ["...", "...", "..."],
    ["...", ".#.", "..."],
    ["..#...", "..#..."],
    ["..##", "....", "##.."],
    ["...#", "#...", "#.#."],
    ["..#...", "######", "..####"],
]


def every_choice(tables, most=1500):
    """By trying every row in every slot; none if they grow too many to be quick."""
    found = [([], {})]
    for slot in tables.slots:
        rows = [(r, word) for r, word in enumerate(slot.word_table) if slot.allowed >> r & 1]
        found = [
            ([*choice, row], letters | dict(zip(slot.cells, word, strict=True)))
            for choice, letters in found
            for row, word in rows
            if all(
                letters.get(cell, x) == x for cell, x in zip(slot.cells, word, strict=True) if cell
            )
        ]
        if len(found) > most:
            return []
    return [
        choice
        for choice, _ in found
        if all(len({choice[at] for at in group}) == len(group) for group in tables.all_different)
    ]


def scored(seed):
    rng = random.Random(seed)
    score, letters = SCORINGS[seed % len(SCORINGS)], "ABCD"[: rng.randint(3, 4)]
    words = ["".join(rng.choices(letters, k=rng.choice([2, 3, 3, 3, 3, 4]))) for _ in range(28)]
    listed = WordList((word, score(rng)) for word in words)
    return FillProblem(Grid(rng.choice(GRIDS)), listed, allow_repeats=rng.random() < 0.3)


@pytest.fixture(scope="module")
def solved():
    """Tables of many kinds, each with all of its fills from the worst up."""
    tables = [tabulate(problem) for problem in map(scored, range(120))]
    tables += [tabulate(kind(seed)) for seed in range(100) for kind in (fill_problem, ruled)]
    tables += [
        tabulate(replace(problem, slots=[slot.name for slot in problem.grid.slots[:2]]))
        for problem in map(scored, range(30))
    ]
    tables += [
        Objective(
            each, float, dict.fromkeys(each.slots[0].word_table.text.split()[::3], 900)
        ).tables
        for each in tables[:30]
    ]
    pairs = [(each, sorted(every_choice(each), key=each.total)) for each in tables if each.slots]
    pairs = [(each, choices) for each, choices in pairs if choices]
    assert len(pairs) > 150 and any(each.fragments for each, _ in pairs)
    return pairs


def test_points_never_understate_a_fill(solved):
    for tables, choices in solved:
        scale = Points(tables)
        for choice in choices[:: len(choices) // 10 + 1]:
            points = sum(
                scale.of[s.word_table][row] for s, row in zip(tables.slots, choice, strict=True)
            )
            assert scale.least_for(tables.total(choice) - 1e-8) <= points
            assert scale.total(int(points)) >= tables.total(choice) * (1 - 1e-15) - 1e-8


def test_prices_bound_every_fill_and_keep_the_rows_of_good_ones(solved):
    lowered = dropped = 0
    for tables, choices in solved:
        prices = Prices(tables, lambda _: None)
        unpriced = prices.bound
        list(prices.cooling())
        lowered += prices.bound < unpriced
        for choice in choices[-5:]:
            points = sum(
                prices.points.of[s.word_table][r] for s, r in zip(tables.slots, choice, strict=True)
            )
            assert points <= prices.bound
            rows = prices.rows_for(points)
            assert all(rows[slot] >> row & 1 for slot, row in enumerate(choice))
        dropped += any(rows[at].bit_count() < len(w) for at, w in enumerate(prices.words))
    assert lowered > 50 and dropped > 50


@pytest.mark.parametrize("first_region", [1, 3, 100])
def test_regions_come_down_to_the_optimum_and_never_pass_it(solved, first_region):
    pausing = replace(parameters.DEFAULTS, first_region=first_region, work_between_ticks=50)
    for seed, (tables, choices) in enumerate(solved[first_region % 2 :: 2]):
        top, known = tables.total(choices[-1]), random.Random(seed).choice(choices)
        bounds = Decomposition(tables, pausing)
        while not bounds.is_finished:
            wanted = tables.total(known) + LEAST_GAIN
            found = bounds.advance(wanted, known if seed % 3 else None)
            if top >= wanted:
                assert not bounds.rules_out(wanted) and bounds.bound >= top * (1 - 1e-15) - 1e-8
            if found:
                assert found in choices
                known = max(known, found, key=tables.total)
        # Scores too fine to count exactly are each flattered by a billionth of their range.
        slack = 1e-8 * sum(slot.word_table.scores[0] for slot in tables.slots)
        assert tables.total(known) >= top - slack - LEAST_GAIN
        assert bounds.bound <= top + slack


def test_the_kernel_finds_the_best_rows_of_any_network():
    for rng in map(random.Random, range(300)):
        count, alphabet = rng.randint(1, 4), rng.choice([1, 2, 2, 3, 64])
        cells = [rng.sample(range(count), 2) for _ in range(rng.randint(0, 12) * (count > 1))]
        places = sorted((slot, at) for at, cell in enumerate(cells) for slot in cell)
        mates = [places.index((sum(cells[at]) - slot, at)) for slot, at in places]
        answers = [[rng.randrange(alphabet) for _ in cells] for _ in range(3)]
        slots = []
        for slot in range(count):
            size = rng.randint(1, 7)
            rows = [[rng.choice(answers)[at] for s, at in places if s == slot] for _ in range(size)]
            rows[: len(answers)] = [[a[at] for s, at in places if s == slot] for a in answers][
                :size
            ]
            values = np.array([-rng.randrange(20) for _ in rows], np.int64)
            words = np.array(rng.sample(range(7), size), np.int32)
            slots.append((np.array(rows, np.uint8), values, words, rng.randint(-1, 1)))
        worth = {}
        for choice in product(*(range(len(slot[1])) for slot in slots)):
            letters = [x for slot, row in zip(slots, choice, strict=True) for x in slot[0][row]]
            words = [(slot[3], slot[2][row]) for slot, row in zip(slots, choice, strict=True)]
            grouped = [word for word in words if word[0] >= 0]
            if letters == [letters[mate] for mate in mates] and len(set(grouped)) == len(grouped):
                worth[tuple(w for _, w in words)] = sum(
                    s[1][r] for s, r in zip(slots, choice, strict=True)
                )
        kernel, met = BranchAndBound(MaxSum(slots, mates, alphabet, 0.5), 1.1, 2), None
        if (bound := kernel.narrow(-100)) >= -100:
            kernel.begin(-100)
            while not kernel.exhausted:
                if kernel.advance(30):
                    met = kernel.value
                    assert worth[tuple(kernel.words())] == met <= bound
                    kernel.require(met + 1)
        assert met == max(worth.values(), default=None)


@pytest.fixture
def regions_first(monkeypatch):
    """Leaves the plain search nothing to do until the regions have finished."""
    advances, advance = [], Decomposition.advance
    monkeypatch.setattr(Decomposition, "advance", lambda *a: advances.append(1) or advance(*a))
    monkeypatch.setattr(
        BitsetMaximiser,
        "_is_search_due",
        lambda self: self._decomposition and self._decomposition.is_finished,
    )
    monkeypatch.setattr(parameters, "DEFAULTS", replace(parameters.DEFAULTS, first_region=2))
    yield
    assert advances


@pytest.mark.parametrize("raise_worst", [False, True])
def test_optima_by_regions_under_rules(regions_first, raise_worst):
    for problem in map(ruled, range(80)):
        assert_optimal(problem, ruled_fills(problem)[1], "bitset", raise_worst)


def test_optima_by_regions_with_scores_of_every_kind(regions_first):
    for problem in map(scored, (seed for seed in range(36) if seed % len(SCORINGS) != 2)):
        assert_optimal(problem, all_fills(problem), "bitset")


def test_an_alphabet_too_large_for_regions_still_gets_its_optimum(regions_first):
    rng, letters = random.Random(0), [chr(0x4E00 + code) for code in range(70)]
    words = [a + b for a, b in pairwise(letters)]
    words += ["".join(rng.choices(letters[60:], k=2)) for _ in range(40)]
    problem = FillProblem(Grid(["..", ".."]), WordList((w, rng.randint(1, 99)) for w in words))
    assert_optimal(problem, all_fills(problem), "bitset")


class Listing:
    """A maximiser that tries everything, but only once it has failed for a round."""

    def __init__(self, tables, run):
        self.tables, self.exhausted = tables, False
        self.bound = sum(slot.word_table.scores[0] for slot in tables.slots)

    def better_than(self, total, effort):
        if effort < 2:
            return None
        top = max(every_choice(self.tables), key=self.tables.total, default=None)
        self.exhausted = top is None or self.tables.total(top) <= total + LEAST_GAIN
        return None if self.exhausted else top

    def part(self, choice, region):
        return Listing(self.tables, None)


def test_a_priced_maximiser_ends_with_the_optimum(solved):
    rules, fallen = SideRules(scored(0)), 0
    for tables, choices in solved[::5]:
        news = list(improve(Task(tables, choices[0], rules), Run(), lambda *a: Priced(Listing, *a)))
        fills = [choices[0], *(item.choice for item in news if isinstance(item, Better))]
        bounds = [item.total for item in news if isinstance(item, Bound)]
        assert tables.total(fills[-1]) > tables.total(choices[-1]) * (1 - 1e-15) - LEAST_GAIN
        assert bounds[-1] >= tables.total(choices[-1]) * (1 - 1e-15) - 1e-8
        assert bounds == sorted(bounds, reverse=True)
        fallen += bounds[-1] < bounds[0]
    assert fallen > 10


CORNERS = [
    "....#....",
    "....#....",
    ".........",
    "###...###",
    ".........",
    "....#....",
    "....#....",
]


def test_a_bisection_cuts_where_crossings_are_few():
    tables = tabulate(FillProblem(Grid(["...#...", "...#...", "...#..."]), WordList({"CAT": 50})))
    halves = bisection(tables, range(len(tables.slots)))
    sides = [{cell[1] < 3 for at in half for cell in tables.slots[at].cells} for half in halves]
    assert sorted(map(list, sides)) == [[False], [True]]


def news_within(effort):
    problem = FillProblem(Grid(CORNERS), read_words(), min_score=50)
    tables, news = tabulate(problem), []
    start = next(search.solutions(tables, Run(wanted=1)))
    with pytest.raises(OutOfEffort):
        news.extend(
            search.improvements(Task(tables, start, SideRules(problem)), Run(effort=effort))
        )
    return news


def test_the_bound_falls_as_a_search_runs():
    bounds = [item.total for item in news_within(1.5) if isinstance(item, Bound)]
    assert len(bounds) > 2 and bounds == sorted(bounds, reverse=True) and bounds[-1] < bounds[0]


def test_a_brief_search_spends_nothing_on_the_bound(monkeypatch):
    monkeypatch.delattr(Decomposition, "advance")
    assert any(isinstance(item, Better) for item in news_within(0.1))


def test_cp_sat_proves_the_optimum_among_the_words_that_prices_leave(solved):
    from crossword_cp.fill.encodings.table import search as table

    # So few words are allowed at first that prices are worked out before any proof.
    settings = table.TableSettings(words_per_effort=20)
    rules, fallen = SideRules(scored(0)), 0
    modest = [pair for pair in solved if pair[0].total(pair[1][-1]) < 1e6]
    for tables, choices in modest[:8]:
        news = list(table.improvements(Task(tables, choices[0], rules), Run(), settings))
        fills = [choices[0], *(item.choice for item in news if isinstance(item, Better))]
        bounds = [item.total for item in news if isinstance(item, Bound)]
        top = tables.total(choices[-1])
        assert tables.total(fills[-1]) > top - LEAST_GAIN and bounds[-1] > top - 1e-8
        fallen += bounds[-1] < bounds[0]
    assert fallen
