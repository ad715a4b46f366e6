"""Replacing entries, packing in required words, fillability, block remedies and the review."""

import random
from dataclasses import replace

import pytest
from random_problems import all_fills, fill_problem

from crossword_cp import (
    FillProblem,
    Grid,
    InputError,
    Puzzle,
    WordList,
    explain,
    fillability,
    read_words,
    review,
    solve,
)
from crossword_cp.fill.optimise.rework import Rework
from crossword_cp.solvers.run import Run

RING = Grid(["CAT", "O#E", "WIN"])
WORDS = WordList(["BAT", "BOW", "COW", "CAW", "TEN", "WIN"])


def replaced(fill, entries, locked=("...", ".#.", "...")):
    problem = FillProblem(Grid(locked), WORDS)
    return [each.rows for each in Rework(problem, fill, "auto", Run(wanted=5)).replacing(entries)]


def test_the_least_change_comes_first():
    assert replaced(RING, {"1D": None}) == [
        ("CAT", "A#E", "WIN"),
        ("BAT", "O#E", "WIN"),
        ("BOW", "A#I", "TEN"),
    ]
    assert replaced(RING, {"1D": "bow"}) == [("BAT", "O#E", "WIN")]
    assert replaced(Grid(["CAT", ".#E", "WIN"]), {"1D": "COW"}) == [RING.rows]


def test_locked_letters_stay():
    locked = ["CAT", ".#.", "..."]
    assert replaced(RING, {"1D": None}, locked) == [("CAT", "A#E", "WIN")]
    with pytest.raises(InputError, match="locked"):
        replaced(RING, {"1A": None}, locked)


def test_an_entry_is_irreplaceable_only_if_every_fill_has_it():
    verdicts = []
    for problem in map(fill_problem, range(150)):
        fills = sorted(all_fills(problem))
        slots = [slot for slot in problem.grid.slots if "." in problem.grid.entry(slot)]
        if not fills or not slots or not problem.allow_repeats:
            continue
        fill, slot = Grid(fills[0]), slots[0]
        search = Rework(problem, fill, "auto", Run(wanted=3)).replacing({slot.name: None})
        found = list(search)
        assert all(new.cells in fills and new.entry(slot) != fill.entry(slot) for new in found)
        if not found:
            assert search.summary.status == "impossible"
            for other in map(Grid, fills):
                assert fill.entry(slot) in map(other.entry, slots)
        verdicts.append(bool(found))
    assert 3 < sum(verdicts) < len(verdicts)


def test_the_command_keeps_locks_in_its_file_and_reports_differences(cli):
    files = {"g": str(RING), "theme": "CAT\n.#.\n...\n", "w": "\n".join(WORDS)}
    cli("fill", "g", "--given", "theme", "-w", "w", "-o", "p.ipuz", **files)
    done = cli("fill", "p.ipuz", "-w", "w", "--replace", "1D", "--json")
    assert done.summary["alternatives"] == [
        [{"slot": "1D", "old": "COW", "new": "CAW", "score": 50}]
    ]
    done = cli("fill", "g", "-w", "w", "--clear", "--slots", "1D", "--json")
    assert done.summary["changed"] == [{"slot": "1A", "old": "CAT", "new": "BAT", "score": 50}]


def test_many_required_words_from_a_known_fill():
    rows = ["....#....", "....#....", ".........", "###...###"]
    problem = FillProblem(Grid([*rows, *rows[2::-1]]), read_words(), min_score=50)
    known = next(solve(problem, limit=1, seed=5))
    words = random.Random(0).sample([known.entry(slot) for slot in known.slots], 14)
    (fill,) = solve(replace(problem, required=words), limit=1, timeout=120)
    assert set(words) <= set(map(fill.entry, fill.slots))


def test_fillability_never_denies_what_some_fill_has():
    for problem in map(fill_problem, range(120)):
        found, fills = fillability(problem), list(map(Grid, all_fills(problem)))
        for slot in (slot for slot in problem.grid.slots if slot.name in found.words):
            assert found.words[slot.name] >= len({fill.entry(slot) for fill in fills})
        assert all(fill[cell] == x for cell, x in found.forced.items() for fill in fills)
    found = fillability(FillProblem(Grid(["B..#Q..", ".######", ".######"]), WORDS))
    assert found.words["2A"] == 0 < found.words["1A"]


def test_blocks_are_changed_before_a_typed_entry_is_dropped():
    grid = Grid(["ZAP#...", "...#...", "...#...", ".......", ".......", "......."])
    words = WordList([*("A" * n for n in (3, 4, 6, 7)), "PAAAAA", "PAAAA", "ZAAAA", "AAAAA"])
    problem = FillProblem(grid, words, allow_repeats=True)
    remedies = explain(problem).remedies
    assert "block" in str(remedies[0]) and str(remedies[-1]) == "drop 1-Across (ZAP)"
    for remedy in remedies:
        assert list(solve(remedy.apply(problem), limit=1))


def test_the_review_of_entries():
    grid = Grid(["SPAS", "P##E", "A##T"])
    words = WordList({"SPAS": 30, "SPA": 60, "SET": 40})
    found = [each.text for each in review(grid, words, symmetry="left-right")]
    assert "1-Across SPAS and 1-Down SPA share the root SPA" in found
    assert "unfamiliar entries cross: SPAS and SET at row 1, column 4" in found
    assert not any("symmetry" in text for text in found)
    assert any(each.kind == "symmetry" for each in review(grid))
    assert len(review(grid, WordList(["CAT"]), given=grid, symmetry="left-right")) == 1
    assert review(Grid(["PORNSITE"]))[-1].kind == "offensive"


def test_the_review_of_clues():
    clues = {"1A": "Cats, singly", "1D": "Win, say", "2D": "win,  say"}
    assert list(map(str, review(Puzzle(RING, clues=clues))))[1:] == [
        "blank clues: 3-Across WIN",
        "1-Down and 2-Down have the same clue: Win, say",
        "the clue for 1-Across, CAT, has the related word CATS",
    ]


def test_a_lattice_is_checked_in_its_own_style(cli):
    lattice = ".....\n.#.#.\n.....\n.#.#.\n.....\n"
    assert cli("check", "g", g=lattice).code == 1
    done = cli("check", "g", "--style", "british", "--json")
    assert (done.code, done.summary["warnings"]) == (0, [])
