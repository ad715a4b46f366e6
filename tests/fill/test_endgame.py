"""The packed search of the last region, and the quick paths of a long listing."""

import random
from itertools import islice

import pytest
from bitset_engines import encode, filler, no_tick
from random_problems import all_fills, fill_problem

from crossword_cp import FillProblem, Grid, SlotRule, WordList
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.tabulate import tabulate

SHAPES = [
    ["...", "...", "..."],
    ["..#", "...", "#.."],
    ["....", "....", "#..."],
    ["..#..", "..#..", "#...#"],
    [".......", ".#.##..", "#######"],
]
WIDE = "".join(map(chr, [*range(0x410, 0x430), *range(0x391, 0x3A2), *range(65, 91)]))


def crowded(seed):
    """Few letters, so that fills are many and repeats are a real risk."""
    rng = random.Random(seed)
    grid = Grid(SHAPES[seed % len(SHAPES)])
    letters = rng.sample(WIDE, rng.randint(2, 4))
    lengths = sorted({len(slot.cells) for slot in grid.slots})
    words = ["".join(rng.choices(letters, k=n)) for n in lengths for _ in range(rng.randint(8, 24))]
    # Words that fit no slot widen the alphabet: past five bits, and then past one digit.
    words += [letter * 9 for letter in WIDE[: rng.choice([0, 50, len(WIDE)])]]
    return FillProblem(grid, WordList(words, keep_accents=True), allow_repeats=seed % 3 == 0)


def problems(seeds):
    for seed in range(seeds):
        yield seed, fill_problem(seed)
        yield seed, crowded(seed)


def test_endgames_list_and_count_what_brute_force_does():
    played = 0
    for seed, problem in problems(70):
        cells = random.Random(seed).choice([2, 5, 36])
        expected = sorted(all_fills(problem))
        listing = filler(problem, seed, endgame_cells=cells)
        assert sorted(fill.cells for fill in listing.search()) == expected
        counting, plain = (filler(problem, seed, endgame_cells=n) for n in (cells, 0))
        assert counting.count().count == plain.count().count == len(expected)
        played += counting.run.progress.statistics != plain.run.progress.statistics
    assert played > 20


def test_an_endgame_paused_at_any_step_names_exactly_what_is_left():
    class Pause(Exception):
        pass

    def pause_at_random():
        if ticks.pop():
            raise Pause

    splits = 0
    for seed in range(40):
        problem, rng = crowded(seed), random.Random(seed)
        tables, found, paths = tabulate(problem), [], [()]
        engine = encode(tables, seed, work_between_ticks=1, endgame_cells=rng.choice([4, 36]))
        while paths:
            engine.follow(paths.pop())
            ticks = [True, *[False] * rng.randint(3, 30)]
            try:
                while engine.next_solution(pause_at_random):
                    found.append(tables.decode(engine.rows(), problem.grid).cells)
            except Pause:
                left, parts = engine.share_left(), engine.unfinished()
                assert sum(share for _, share in parts) <= left + 1e-9 <= 1 + 2e-9
                paths += [path for path, _ in parts]
                splits += len(parts) > 1
        assert sorted(found) == sorted(all_fills(problem))
    assert splits > 50


@pytest.mark.parametrize("seed", range(4))
def test_every_vector_width_takes_the_same_steps_through_long_lists(seed):
    rng = random.Random(seed)
    letters = WIDE[: rng.choice([32, 40])]
    weights = [0.75**rank for rank in range(len(letters))]
    words = ["".join(rng.choices(letters, weights, k=n)) for n in (3, 6) for _ in range(130)]
    tables = tabulate(FillProblem(Grid(["......"] * 3), WordList(words, keep_accents=True)))

    def listing(**parameters):
        engine = encode(tables, **parameters)
        engine.follow(())
        return list(engine.the_rest(no_tick)), engine.statistics

    fills, statistics = listing(widest_vector=0)
    assert listing(widest_vector=256) == listing(widest_vector=512) == (fills, statistics)
    plain, plain_statistics = listing(endgame_cells=0)
    assert fills and sorted(fills) == sorted(plain) and statistics != plain_statistics


def test_statistics_keep_up_with_a_listing_and_a_count():
    problem = crowded(0)
    listing, counting = filler(problem), filler(problem)
    seen = [dict(listing.run.progress.statistics) for _ in listing.search()]
    counting.count()
    for name in ("work", "nodes"):
        assert 0 < seen[0][name] < seen[-1][name] <= listing.run.progress.statistics[name]
        assert counting.run.progress.statistics[name] > seen[0][name]


def test_the_decoder_of_a_listing_agrees_with_the_plain_one():
    for seed, problem in problems(60):
        solver = filler(problem, seed)
        tables = solver.tables
        decode = tables.decoder(problem.grid)
        for choice in islice(solver.choices(tables, solver.run), 20):
            quick, plain = decode(choice), tables.decode(choice, problem.grid)
            assert (quick, hash(quick), quick.rows) == (plain, hash(plain), plain.rows)


def test_a_checker_that_has_passed_every_word_still_finds_every_fault():
    faulty = 0
    for seed, problem in problems(40):
        rng, checker = random.Random(seed), FillChecker(problem)
        fills = list(islice(filler(problem, seed).search(), 100))
        assert not any(map(checker.faults, fills))
        for fill in fills[:15]:
            other, row = rng.choice(fills), rng.randrange(fill.height)
            cell = row, rng.randrange(fill.width)
            mixed = {(row, c): other[row, c] for c in range(fill.width)}
            changes = [mixed, *({cell: text} for text in (".", "#", "AB", other[0, 0]))]
            for changed in map(fill.with_cells, changes):
                faults = FillChecker(problem).faults(changed)
                assert checker.faults(changed) == faults
                faulty += bool(faults)
    assert faulty > 1000


def test_a_word_that_has_passed_is_still_held_to_repeats_rules_and_bars():
    grid, words = Grid(["..", ".."]), WordList(["AB", "CD", "AC", "BD", "BA"])
    checker = FillChecker(FillProblem(grid, words, rules={"1A": SlotRule(banned=["AC"])}))
    assert checker.faults(Grid(["AB", "CD"])) == []
    assert checker.faults(Grid(["AC", "BD"])) == ["1-Across, AC, is banned"]
    assert checker.faults(Grid(["AB", "CD"], bars_right=[(0, 0)]))
    assert checker.faults(Grid(["ABCD"]))
    for _ in range(2):
        assert "AB is repeated: 1-Across and 1-Down" in checker.faults(Grid(["AB", "BA"]))
