"""Hints narrow the layouts exactly as brute force says, in each encoding that takes them."""

import random
from dataclasses import replace

import brute_force
import pytest
from random_problems import all_layouts, layout_problem

from crossword_cp import (
    Grid,
    InputError,
    LayoutProblem,
    Numbering,
    Symmetry,
    WordList,
    check,
    count,
    solve,
)
from crossword_cp.layout.analysis.explain import explain_layout
from crossword_cp.layout.analysis.hints import hints_in, with_only
from crossword_cp.layout.analysis.setter import hints_for_uniqueness
from crossword_cp.layout.checker import blocks_of
from crossword_cp.layout.encodings import ENCODINGS
from crossword_cp.solvers.run import Run

every_encoding = pytest.mark.parametrize("encoding", [each.name for each in ENCODINGS])


def hinted(seed, answers):
    """A numbered problem with hints taken from one or two of its layouts."""
    rng = random.Random(seed)
    problem = replace(layout_problem(seed), numbering=None, start=None)
    if seed % 2:
        problem = replace(problem, symmetry=rng.choice(["none", "rotational"]))
    grids = sorted(all_layouts(problem)) or [("." * problem.width,) * problem.height]
    numbers = brute_force.clue_numbers(rng.choice(grids))
    alike = [rows for rows in grids if brute_force.clue_numbers(rows) == numbers]
    one, other = rng.choice(alike), rng.choice(alike)
    entries = list(brute_force.numbered_runs(one).items())
    spelt = rng.sample(entries, rng.randint(1, 4) if answers else 0)
    sized = rng.sample([e for e in entries if e not in spelt], rng.randint(0, 2))
    numbering = Numbering(
        *numbers,
        lengths={name: len(run) + (rng.random() < 0.1) for name, run in sized},
        answers={name: "".join(rng.choices("AAAAB", k=len(run))) for name, run in spelt},
    )
    placed = rng.sample(list(brute_force.numbered_runs(other).items()), rng.randint(0, 1))
    drawn = ["".join(x if rng.random() < 0.1 else "?" for x in row) for row in other]
    positions = {int(name[:-1]): run[0] for name, run in placed}
    return replace(problem, numbering=numbering, positions=positions, drawn=drawn[: seed % 7])


def obeys_hints(problem, rows):
    runs, letters = brute_force.numbered_runs(rows), {}
    cells = {int(name[:-1]): run[0] for name, run in runs.items()}
    lengths, answers = problem.numbering.lengths, problem.numbering.answers
    return (
        all(len(runs[name]) == length for name, length in lengths.items())
        and all(len(runs[name]) == len(answer) for name, answer in answers.items())
        and all(
            letters.setdefault(cell, letter) == letter
            for name, answer in answers.items()
            for cell, letter in zip(runs[name], answer, strict=True)
        )
        and all(cells[number] == cell for number, cell in problem.positions.items())
        and all(x in ("?", y) for x, y in zip("".join(problem.drawn), "".join(rows), strict=False))
    )


def expected(problem):
    return sorted(rows for rows in all_layouts(problem) if obeys_hints(problem, rows))


@every_encoding
@pytest.mark.parametrize("answers", [False, True])
def test_hinted_problems(encoding, answers):
    if answers and any("answers" in e.lacks for e in ENCODINGS if e.name == encoding):
        crossing = Numbering([1, 4, 5], [1, 2, 3], answers={"1A": "CAT", "1D": "COW"})
        with pytest.raises(InputError, match="cannot honour answers"):
            solve(LayoutProblem(3, 3, crossing), encoding=encoding)
        return
    narrowed = 0
    for problem in (hinted(seed, answers) for seed in range(100)):
        found = sorted(tuple(blocks_of(grid)) for grid in solve(problem, encoding=encoding))
        assert found == expected(problem), problem
        narrowed += 0 < len(found) < len(all_layouts(problem))
    assert narrowed > 5


def test_the_checker_knows_the_hints():
    for problem in (hinted(seed, answers=True) for seed in range(60)):
        for rows in all_layouts(problem):
            assert (check(problem, Grid(rows)) == []) == obeys_hints(problem, rows)


def test_answers_and_drawn_letters_must_agree_and_are_shown():
    numbering = Numbering([1, 4, 5], [1, 2, 3], answers={"1-Across": "cat"})
    (grid,) = solve(LayoutProblem(3, 3, numbering, drawn=["?A?", "??E"]))
    assert grid.rows == ("CAT", "..E", "...")
    assert count(LayoutProblem(3, 3, numbering, drawn=["?O?"])).status == "impossible"


@every_encoding
def test_whole_puzzles(encoding):
    solved = 0
    for seed in range(40):
        rng = random.Random(seed)
        problem = replace(layout_problem(seed), start=None)
        grids = sorted(all_layouts(problem))
        if not 0 < len(grids) < 30:
            continue
        answer = [
            [x if x == "#" else rng.choice("ABCDEF") for x in row] for row in rng.choice(grids)
        ]
        words = {"".join(answer[r][c] for r, c in run) for run in brute_force.slots(answer)}
        repeats = seed % 3 == 0
        problem = replace(problem, words=WordList(words), allow_repeats=repeats)
        fills = [fill for rows in grids for fill in brute_force.fills(rows, words, repeats)]
        found = list(solve(problem, encoding=encoding))
        assert sorted(grid.cells for grid in found) == sorted(fills)
        assert all(check(problem, grid) == [] for grid in found)
        assert count(problem, encoding=encoding).count == len(fills)
        solved += bool(fills)
    assert solved > 10


def test_an_editors_hints_are_enough_and_none_is_spare():
    needed = 0
    for seed in range(40):
        problem = hinted(seed, answers=False)
        problem = with_only(problem, [])
        for rows in expected(problem)[:2]:
            hints = hints_for_uniqueness(problem, Grid(rows), "auto", Run())
            assert expected(with_only(problem, hints)) == [rows]
            for hint in hints:
                assert len(expected(with_only(problem, [h for h in hints if h != hint]))) > 1
            needed += bool(hints)
    assert needed > 5


def test_conflicting_hints_are_a_minimal_set():
    problems = [hinted(seed, answers=True) for seed in range(60)]
    impossible = [p for p in problems if all_layouts(p) and not expected(p)]
    assert len(impossible) > 5
    for problem in impossible[:10]:
        explanation = explain_layout(problem, count(problem), Run())
        conflict = [hint for hint in hints_in(problem) if hint in explanation.conflict]
        assert explanation.minimal and not expected(with_only(problem, conflict))
        for hint in conflict:
            assert expected(with_only(problem, [other for other in conflict if other != hint]))


def test_conflicting_numbers_are_a_minimal_set_and_remedies_are_all_that_work(monkeypatch):
    monkeypatch.setattr("crossword_cp.layout.analysis.explain._SECONDS_BESIDE_A_REMEDY", 60)
    possible = set(map(brute_force.clue_numbers, brute_force.layouts(6, 6, "rotational")))
    others = set(map(brute_force.clue_numbers, brute_force.layouts(6, 6, "none"))) - possible

    def fits(numbers, kept):
        return any(
            found[0][-1] == numbers[0][-1]
            and all(kept & set(a) == kept & set(b) for a, b in zip(found, numbers, strict=True))
            for found in possible
        )

    for numbers in [numbers for numbers in sorted(others) if fits(numbers, set())][::40]:
        problem = LayoutProblem(6, 6, Numbering(*numbers))
        explanation = explain_layout(problem, count(problem), Run())
        named = {premise.number for premise in explanation.conflict}
        assert not fits(numbers, named) and all(fits(numbers, named - {n}) for n in named)
        working = {s for s in Symmetry if brute_force.layouts(6, 6, s, numbers)}
        if "numbering" in explanation.remedies[0].changes:
            working.remove("none")
        changes = [remedy.changes for remedy in explanation.remedies]
        assert {each["symmetry"] for each in changes if list(each) == ["symmetry"]} == working
