"""Optima, candidates, conflicts and remedies, held to brute force."""

import random
import re
from dataclasses import replace
from string import ascii_uppercase

import brute_force
import pytest
from random_problems import all_fills, fill_problem
from test_fill_rules import entries, ruled, ruled_fills

from crossword_cp import (
    FillProblem,
    Grid,
    WordList,
    best,
    candidates,
    diverse,
    explain,
    read_words,
    review,
    solve,
)
from crossword_cp.fill.encodings.bitset import parameters
from crossword_cp.fill.encodings.bitset.maximiser import ScoringBeams

both_encodings = pytest.mark.parametrize("encoding", ["bitset", "table"])


def scores(problem, cells):
    lists = [problem.words, *(rule.words for rule in problem.rules.values() if rule.words)]
    chosen = [word for _, word, typed in entries(problem, cells) if not typed]
    return [next(words.score(word) for words in lists if word in words) for word in chosen]


def assert_optimal(problem, fills, encoding, raise_worst=False):
    def rank(cells):
        found = scores(problem, cells)
        return min(found, default=0) * raise_worst, round(sum(found), 6)

    search = best(problem, encoding=encoding, raise_worst=raise_worst)
    ranks = [rank(fill.cells) for fill in search]
    summary = search.summary
    if not fills:
        assert (ranks, summary.status) == ([], "impossible")
        return
    assert ranks == sorted(set(ranks)) and ranks[-1] == max(map(rank, fills))
    assert (summary.status, summary.optimal) == ("solved", True)
    assert summary.score == ranks[-1][1]
    assert summary.bound >= max(total for _, total in map(rank, fills))
    assert raise_worst or summary.bound == summary.score


@both_encodings
@pytest.mark.parametrize("raise_worst", [False, True])
def test_optima(encoding, raise_worst):
    for problem in map(fill_problem, range(100)):
        assert_optimal(problem, all_fills(problem), encoding, raise_worst)


def test_optima_under_rules():
    for problem in map(ruled, range(150)):
        assert_optimal(problem, ruled_fills(problem)[1], "bitset")


@pytest.mark.parametrize(
    ("encoding", "middle"), [("bitset", "..."), ("bitset", ".#."), ("table", ".#.")]
)
def test_optima_with_large_tables_and_decimal_scores(encoding, middle):
    rng = random.Random(0)
    words = WordList(
        ("".join(rng.choices("ABCDEFGHIJKLMNOP", k=3)), rng.randint(1, 999) / 10)
        for _ in range(150)
    )
    problem = FillProblem(Grid(["...", middle, "..."]), words)
    assert_optimal(problem, all_fills(problem), encoding)


@pytest.fixture
def beams(monkeypatch):
    """The rows that each scoring beam was told to keep."""
    kept, search = [], ScoringBeams.search
    monkeypatch.setattr(ScoringBeams, "search", lambda *args: kept.append(args[1]) or search(*args))
    return kept


def test_optima_when_beams_go_before_the_proof(monkeypatch, beams):
    eager = replace(parameters.DEFAULTS, head_start_of_proof=-3e6, head_start_of_whole=1e6)
    monkeypatch.setattr(parameters, "DEFAULTS", eager)
    for problem in map(ruled, range(60)):
        assert_optimal(problem, ruled_fills(problem)[1], "bitset")
    assert {} in beams and any(beams)


def test_fills_that_are_no_pangrams_do_not_take_all_the_turns(beams):
    grid = Grid(["...#...#...#..."] * 3 + ["#" * 15] + ["...#...#...#..."] * 3)
    search = best(FillProblem(grid, read_words(), pangram=True), timeout=60)
    refilled = next(fill for fill in search if any(beams))
    assert set(str(refilled)) >= set(ascii_uppercase)


def test_a_best_fill_cut_short_is_solved_but_not_optimal():
    rows = [".....#.....#.....#....."] * 5
    search = best(FillProblem(Grid(rows), read_words()), timeout=2)
    assert list(search)
    summary = search.summary
    assert (summary.status, summary.optimal, summary.complete) == ("solved", False, False)
    assert summary.score < summary.bound


@both_encodings
def test_candidates_are_exactly_the_words_of_fills(encoding):
    for problem in map(fill_problem, range(80)):
        for slot in [s for s in problem.grid.slots if "." in problem.grid.entry(s)][:1]:
            ranked = candidates(problem, slot.name, limit=None, encoding=encoding)
            expected = {Grid(cells).entry(slot) for cells in all_fills(problem)}
            assert {each.word for each in ranked.words} == expected
            assert all(each.proved for each in ranked.words) and ranked.summary.complete
            listed = [problem.words.score(each.word) for each in ranked.words]
            assert [each.score for each in ranked.words] == listed == sorted(listed, reverse=True)
            assert candidates(problem, slot.name, limit=2).words == ranked.words[:2]


def test_candidates_that_time_did_not_settle_are_not_called_proved():
    ranked = candidates(FillProblem(Grid(["." * 8] * 8), read_words()), "1A", timeout=0.5)
    assert ranked.summary.status == "timeout" and len(ranked.words) == 20
    assert not any(each.proved for each in ranked.words)


def can_hold(problem, members):
    """Whether the named slots can be filled, keeping only the named letters."""
    grid, floor = problem.grid, problem.min_score or 0
    words = [word for word in problem.words if problem.words.score(word) >= floor]
    runs = {str(slot): slot.cells for slot in grid.slots}
    chosen, kept = [], set()
    for text in members:
        if at := re.search(r"row (\d+), column (\d+)", text):
            cell = (int(at[1]) - 1, int(at[2]) - 1)
            kept.add(cell) if "typed" in text else chosen.append((cell,))
        else:
            chosen.append(runs[text.split()[0]])
    typed = [run for run in chosen if all(grid[cell] != "." for cell in run)]

    def place(letters, rest, used):
        if not rest:
            return True
        pattern = re.compile("".join(f"({letters.get(cell, '.')})" for cell in rest[0]))
        return any(
            place(
                letters | dict(zip(rest[0], hit.groups(), strict=True)), rest[1:], used | {hit[0]}
            )
            for hit in map(pattern.fullmatch, words)
            if hit and (problem.allow_repeats or hit[0] not in used)
        )

    letters = {c: grid[c] for c in grid.white_cells() if c in kept or len(grid[c]) > 1}
    used = {"".join(grid[cell] for cell in run) for run in typed}
    return place(letters, [run for run in chosen if run not in typed], used)


@both_encodings
def test_conflicts_are_minimal_and_remedies_work(encoding):
    conflicts = floors = 0
    for problem in map(fill_problem, range(150 if encoding == "bitset" else 30)):
        explanation = explain(problem, encoding=encoding)
        if all_fills(problem):
            assert explanation.summary.status == "solved" and not explanation.conflict
            continue
        members = set(map(str, explanation.conflict))
        assert explanation.minimal and not can_hold(problem, members)
        assert all(can_hold(problem, members - {member}) for member in members)
        repeats = bool(all_fills(replace(problem, allow_repeats=True)))
        changed = [remedy.apply(problem) for remedy in explanation.remedies]
        assert all(map(all_fills, changed))
        assert (replace(problem, allow_repeats=True) in changed) == repeats
        lower = bool(all_fills(replace(problem, min_score=20)))
        assert (replace(problem, min_score=20) in changed) == lower
        conflicts, floors = conflicts + (len(members) > 1), floors + lower
    assert conflicts > 3 and (floors or encoding == "table")


def test_remedies_that_change_the_grid():
    words = WordList(["CAT", "DOG", "EMU", "COW", "TEN", "WIN"])
    for rows, text in [
        (["QQQ", ".#.", "..."], "drop 1-Across (QQQ)"),
        (["....."], "add blocks at row 1, column 1 and row 1, column 5"),
    ]:
        assert list(map(str, explain(FillProblem(Grid(rows), words)).remedies)) == [text]


def test_a_time_out_shows_where_the_search_struggled():
    grid = Grid(["." * 9 + "#..."] * 3 + ["." * 9 + "####"] * 6)
    explanation = explain(FillProblem(grid, read_words()), timeout=0.5)
    assert explanation.summary.status == "timeout" and not explanation.conflict
    assert explanation.trouble and all(column < 9 for _, column in explanation.cells)


def test_diverse_fills_share_no_entry_when_they_need_not():
    grid = Grid(["...."] * 4)
    fills = list(diverse(FillProblem(grid, read_words()), 4))
    assert all(len({fill.entry(slot) for fill in fills}) == 4 for slot in grid.slots)


def test_a_diverse_listing_still_ends_with_every_fill():
    for problem in map(fill_problem, range(40)):
        if len(expected := all_fills(problem)) < 50:
            search = diverse(problem, 50)
            assert sorted(fill.cells for fill in search) == sorted(expected)
            assert search.summary.complete


def test_a_pangram_on_a_real_list():
    grid = Grid(["...#...#...#..."] * 3 + ["#" * 15] + ["...#...#...#..."] * 3)
    (fill,) = solve(FillProblem(grid, read_words(), pangram=True, max_shared=2), limit=1)
    assert set(str(fill)) >= set("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    assert len(brute_force.slots(fill.rows)) == 48


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        (["#...", "....", "....", "...."], "diagonal-top-left symmetry"),
        (["#....", ".....", "....."], "no symmetry"),
        (["...#..."] * 3, "not all connected"),
        (["...", ".#.", "..."], "unchecked cells: row 1, column 2"),
        (["..", ".."], "two cells: 1-Across"),
        (["CAT", "A..", "T.."], "repeated entries: CAT"),
        (["COT", "...", "..."], "not in the list: 1-Across COT"),
        (["...#...#...#..."] * 15, "; the usual most at this size is 42"),
    ],
)
def test_review(rows, warning):
    assert any(warning in each.text for each in review(Grid(rows), WordList(["CAT"])))
    assert review(Grid(["CAT", "...", "..."]), WordList(["CAT"])) == []


@both_encodings
def test_raising_the_worst_entry_leaves_the_bound_true_of_every_fill(encoding):
    scores = {"AB": 100, "CD": 100, "AC": 100, "BD": 10} | dict.fromkeys(
        ["EF", "GH", "EG", "FH"], 20
    )
    problem = FillProblem(Grid(["..", ".."]), WordList(scores))
    search = best(problem, raise_worst=True, encoding=encoding)
    assert list(search)[-1].cells[0][0] == "E"
    assert search.summary.optimal and search.summary.score == 80 and search.summary.bound >= 310


@both_encodings
@pytest.mark.parametrize("top", [10**10, 10**14])
def test_ties_among_huge_scores_are_no_improvement(encoding, top):
    words = WordList((first + second, top - (first == "A")) for first in "ABC" for second in "ABC")
    search = best(FillProblem(Grid(["..", ".."]), words), encoding=encoding)
    assert len(list(search)) <= 3
    assert search.summary.optimal and search.summary.score == 4 * top
