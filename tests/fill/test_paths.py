"""Slots along any path, and two-letter cells, have exactly the fills that brute force finds."""

import random
from collections import Counter
from itertools import product

import pytest

import crossword_cp as cw
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.encodings.table import search as table_search
from crossword_cp.fill.encodings.table.splitter import TableSettings
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.solvers.run import Run

NAMES = [encoding.name for encoding in ENCODINGS]


def brute_force(slots, typed, words, allow_repeats, unequal=()):
    """List each assignment of letters to the cells, as a dict."""
    cells = sorted({cell for slot in slots for cell in slot} - typed.keys(), key=str)
    is_open = [any(cell not in typed for cell in slot) for slot in slots]
    found = []
    for letters in product("ABC", repeat=len(cells)):
        fill = typed | dict(zip(cells, letters, strict=True))
        entries = ["".join(fill[cell] for cell in slot) for slot in slots]
        chosen = [entry for entry, wanted in zip(entries, is_open, strict=True) if wanted]
        is_listed = all(entry in words for entry in chosen)
        is_fresh = allow_repeats or all(entries.count(entry) == 1 for entry in chosen)
        if is_listed and is_fresh and all(fill[one] != fill[other] for one, other in unequal):
            found.append(fill)
    return found


def random_words(rng, share):
    every = ("".join(word) for n in range(1, 5) for word in product("ABC", repeat=n))
    return {word: rng.choice([50, 60, 90]) for word in every if rng.random() < share}


def random_slots(seed):
    """Give a problem whose cells have up to four places, its slots, and its fills."""
    rng = random.Random(seed)
    places = [cell for cell in "pqrstuv"[: rng.randint(3, 7)] for _ in range(rng.randint(1, 4))]
    rng.shuffle(places)
    slots = []
    while places:
        length = rng.choice([1, 2, 3, 3, 4, 4])
        slots.append(places[:length])
        places = places[length:]
    typed = {slots[0][0]: rng.choice("ABC")} if rng.random() < 0.3 else {}
    words, allow_repeats = random_words(rng, rng.choice([0.5, 0.8])), rng.random() < 0.4
    grid = cw.Grid.of_slots(slots, typed)
    problem = cw.FillProblem(grid, cw.WordList(words.items()), allow_repeats=allow_repeats)
    return problem, slots, brute_force(slots, typed, words, allow_repeats)


def as_counts(fills):
    return Counter(frozenset(fill.items()) for fill in fills)


@pytest.mark.parametrize("encoding", NAMES)
def test_random_slots(encoding):
    counts = []
    for seed in range(150 if encoding == "bitset" else 30):
        problem, _, expected = random_slots(seed)
        search = cw.solve(problem, encoding=encoding, seed=seed)
        assert as_counts(fill.by_name for fill in search) == as_counts(expected), seed
        assert search.summary.complete
        assert cw.count(problem, encoding=encoding).count == len(expected), seed
        first = [fill.by_name for fill in cw.solve(problem, encoding=encoding, limit=1)]
        assert len(first) == min(1, len(expected)) and all(fill in expected for fill in first)
        counts.append(len(expected))
    assert counts.count(0) >= 3 and sum(n > 1 for n in counts) >= 10


def test_slots_that_cross_twice_in_the_compiled_search():
    """These tables are large enough for its endgame."""
    every = ["".join(word) for word in product("ABCDEF", repeat=4)]
    for seed in range(3):
        rng = random.Random(seed)
        words = set(rng.sample(every, 100))
        slots = ["".join(rng.sample(cells, 4)) for cells in ("pqrs", "pqtu", "rsvw", "tuvx")]
        fills = [{}]
        for slot in slots:
            fills = [
                fill | dict(zip(slot, word, strict=True))
                for fill in fills
                for word in words
                if all(fill.get(cell, x) == x for cell, x in zip(slot, word, strict=True))
            ]
        fresh = sum(len({tuple(map(fill.get, slot)) for slot in slots}) == 4 for fill in fills)
        problem = cw.FillProblem(cw.Grid.of_slots(slots), cw.WordList(sorted(words)))
        assert cw.count(problem).count == len(set(cw.solve(problem))) == fresh > 0


def test_the_table_encodings_cuts_lose_no_fill():
    settings = TableSettings(first_cut=1, effort_per_tuple=1e-3, few_words=1, few_words_in_cover=1)
    for seed in range(20):
        problem, _, expected = random_slots(seed)
        tables = tabulate(problem)
        choices = table_search.solutions(tables, Run(), settings)
        fills = [tables.decode(choice, problem.grid).by_name for choice in choices]
        assert as_counts(fills) == as_counts(expected), seed


@pytest.mark.parametrize(("encoding", "seeds"), [("bitset", 80), ("table", 12)])
def test_the_best_fill(encoding, seeds):
    for problem, slots, expected in map(random_slots, range(seeds)):
        typed = problem.grid.by_name
        chosen = [slot for slot in slots if any(typed[cell] == "." for cell in slot)]
        totals = [
            sum(problem.words.score("".join(map(fill.get, slot))) for slot in chosen)
            for fill in expected
        ]
        summary = cw.best(problem, encoding=encoding).last().summary
        assert summary.score == max(totals, default=None)
        assert summary.optimal or not expected


def test_the_checker_passes_the_fills_and_nothing_else():
    for seed in range(25):
        problem, slots, expected = random_slots(seed)
        rng = random.Random(seed)
        guesses = [{name: rng.choice("ABC") for name in problem.grid.names} for _ in range(20)]
        for fill in guesses + expected[:5]:
            assert (not cw.check(problem, cw.Grid.of_slots(slots, fill))) == (fill in expected)


@pytest.mark.parametrize("encoding", NAMES)
@pytest.mark.parametrize("text", ["A/B", "./.", "A/.", "A|B", ".|.", ".|C"])
def test_two_letter_cells(encoding, text):
    slots = [["x", "b"], ["c", "d"], ["y", "c"], ["b", "d"]]
    if "/" in text:
        slots += [["y", "b"], ["x", "c"]]
    typed = {cell: letter for cell, letter in zip("xy", text[::2], strict=True) if letter != "."}
    for seed in range(3):
        words = random_words(random.Random(seed), 0.9)
        grid = cw.Grid([[text, "."], [".", "."]])
        problem = cw.FillProblem(grid, cw.WordList(words.items()), allow_repeats=seed > 0)
        expected = [
            ((fill["x"] + text[1] + fill["y"], fill["b"]), (fill["c"], fill["d"]))
            for fill in brute_force(slots, typed, words, seed > 0, [("x", "y")])
        ]
        assert sorted(fill.cells for fill in cw.solve(problem, encoding=encoding)) == sorted(
            expected
        )


@pytest.mark.parametrize(
    "paths",
    [
        [[(0, 0), (1, 1)]],
        [[(0, 1), (1, 0)]],
        [[(0, 1), (1, 0)], [(1, 0), (0, 1)]],
        [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 0), (1, 1)]],
    ],
)
@pytest.mark.parametrize("has_runs", [True, False])
def test_a_count_uses_the_transpose_only_where_paths_allow(paths, has_runs):
    runs = [run.cells for run in cw.Grid(["..", ".."]).runs]
    grid = cw.Grid(["..", ".."], paths=paths, replaced=[] if has_runs else runs)
    slots = [*paths, *runs] if has_runs else list(paths)
    slots += [[cell] for cell in grid.white_cells() if all(cell not in slot for slot in slots)]
    words = random_words(random.Random(1), 0.9)
    problem = cw.FillProblem(grid, cw.WordList(words.items()), allow_repeats=True)
    expected = len(brute_force(slots, {}, words, True))
    assert cw.count(problem).count == len(set(cw.solve(problem))) == expected > 0


def test_a_path_replaces_the_runs_that_it_follows_from_end_to_end():
    grid = cw.Grid(["...", "##.", "##."]).with_path([(0, 0), (0, 1), (0, 2), (1, 2)], True)
    assert [slot.name for slot in grid.slots] == ["2D", "1P"]
    fills = cw.solve(cw.FillProblem(grid, cw.WordList(["CART", "RTE", "CAR"])))
    assert [fill.rows for fill in fills] == [("CAR", "##T", "##E")]


def test_an_explanation_names_cells_and_never_a_helper():
    grid = cw.Grid.of_slots(["abc", "ade", "afg"], {"a": "C"})
    found = cw.explain(cw.FillProblem(grid, cw.WordList(["CAT", "COW", "DOG", "DIG", "DEN"])))
    assert [str(each) for each in found.conflict] == [
        *(f"{number}-Path (C..)" for number in (1, 2, 3)),
        "the C typed at cell a",
    ]
    assert "erase the C at cell a" in map(str, found.remedies)


def test_an_explanation_of_a_two_letter_cell():
    problem = cw.FillProblem(cw.Grid([["B/X", ".", "."]]), cw.WordList(["BAT", "CAT"]))
    found = cw.explain(problem)
    assert "the X typed at row 1, column 1" in map(str, found.conflict)
    fixed = [cw.first(remedy.apply(problem)).grid.rows for remedy in found.remedies]
    assert fixed == [("[B/C]AT",)]


def test_reworking_keeps_a_path():
    grid = cw.Grid(["..", ".."]).with_path([(0, 0), (1, 1)])
    words = cw.WordList(["AB", "CD", "AC", "BD", "AD", "CE", "BE", "CF", "BF", "AF"])
    fill = grid.with_cells({(0, 0): "A", (0, 1): "B", (1, 0): "C", (1, 1): "D"})
    found = list(cw.rework(cw.FillProblem(grid, words), fill, {"1P": None}))
    assert found and all(each.entry(each.slots[-1]) == "AF" for each in found)


def test_reworking_refuses_two_letter_cells_by_name():
    grid = cw.Grid([["A/B", "."], [".", "."]])
    with pytest.raises(cw.InputError, match="cannot take a grid with two-letter cells"):
        cw.refill(cw.FillProblem(grid, cw.WordList(["AB"])), grid, "1A")
