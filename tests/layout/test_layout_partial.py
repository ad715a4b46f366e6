"""Partial answers, ranges of lengths, fragments and the British styles agree with brute force."""

import random
import re
from dataclasses import replace
from itertools import product

import brute_force
import pytest

from crossword_cp import (
    Grid,
    InputError,
    InputWarning,
    LayoutProblem,
    Numbering,
    WordList,
    check,
    count,
    solve,
)
from crossword_cp.layout.analysis.hints import hints_in, with_only
from crossword_cp.layout.checker import blocks_of
from crossword_cp.layout.cubes import Layouts
from crossword_cp.layout.encodings import ENCODINGS
from crossword_cp.layout.fragment import Fragment

every_encoding = pytest.mark.parametrize("encoding", ENCODINGS, ids=lambda each: each.name)
STYLES = ("american", "british", "british-loose")
SYMMETRIES = ("none", "none", "rotational", "left-right", "up-down", "diagonal-top-right")


def bare_layouts(problem):
    clues = problem.numbering
    return sorted(
        brute_force.layouts(
            problem.height,
            problem.width,
            problem.symmetry,
            clues and (clues.across, clues.down),
            problem.start,
            problem.allow_blank_edges,
            problem.min_length,
            problem.style,
        )
    )


def partly_known(seed):
    rng = random.Random(seed)
    style, symmetry = STYLES[seed % 3], rng.choice(SYMMETRIES)
    size = (6, 6) if style == "american" else (5, 5) if "dia" in symmetry or seed % 2 else (4, 5)
    problem = LayoutProblem(*size, symmetry=symmetry, style=style, allow_blank_edges=seed % 5 == 0)
    rows = rng.choice(bare_layouts(problem) or [("." * size[1],) * size[0]])
    runs = brute_force.numbered_runs(rows)
    names = rng.sample(sorted(runs), min(len(runs), 4))
    answers, ranges, fragments = {}, {}, []
    for name in names[: rng.randint(0, 3)]:
        text = "".join(rng.choices("AAB?", k=len(runs[name])))
        at = rng.randrange(len(text))
        answers[name] = text if rng.random() < 0.5 else f"{text[:at]}*{text[at + 1 :]}"
    for name in names[3 : 3 + rng.randint(0, 1)]:
        least = len(runs[name]) - rng.randint(-1, 2)
        ranges[name] = least, least + rng.randint(0, 2)
    for _ in range(rng.choice([0, 0, 1, 2])):
        r, c = rng.choice(runs[name := rng.choice(names)][:2])
        piece = [(row + "#")[c : c + 3] for row in (*rows, "#" * size[1])[r : r + 2]]
        marks = rng.choice([".", "..AB"])
        piece = ["".join(x if x == "#" else rng.choice(marks) for x in row) for row in piece]
        fragments.append(Fragment(piece, rng.choice([None, int(name[:-1])])))
    numbering = Numbering(*brute_force.clue_numbers(rows), answers=answers, length_ranges=ranges)
    return replace(problem, numbering=numbering, fragments=fragments)


def obeys(problem, rows):
    runs, clues, letters = brute_force.numbered_runs(rows), problem.numbering, []
    if any(not low <= len(runs[n]) <= high for n, (low, high) in clues.length_ranges.items()):
        return False
    for name, answer in clues.answers.items():
        spare = len(runs[name]) - len(answer.replace("*", ""))
        if spare < 0 or (spare and "*" not in answer):
            return False
        letters += zip(runs[name], answer.replace("*", "?" * spare), strict=True)
    white = {cell for run in runs.values() for cell in run}
    numbers = {run[0]: int(name[:-1]) for name, run in runs.items()}

    def places(fragment):
        for top, left in product(range(-3, len(rows)), range(-3, len(rows[0]))):
            marks = [
                ((top + r, left + c), x)
                for r, row in enumerate(fragment.rows)
                for c, x in enumerate(row)
            ]
            first = next(cell for cell, x in marks if x != "#")
            fits = all((cell in white) == (x != "#") for cell, x in marks)
            if fits and fragment.number in (None, numbers.get(first)):
                yield marks

    for chosen in product(*map(places, problem.fragments)):
        written = {(cell, x) for marks in (letters, *chosen) for cell, x in marks if x.isalpha()}
        if len(written) == len(dict(written)):
            return True
    return False


@every_encoding
def test_what_a_solver_knows_narrows_the_layouts(encoding):
    narrowed = 0
    for problem in map(partly_known, range(75)):
        if encoding.refusal(problem.options):
            with pytest.raises(InputError, match="cannot honour"):
                solve(problem, encoding=encoding.name)
            continue
        expected = [rows for rows in bare_layouts(problem) if obeys(problem, rows)]
        found = solve(problem, encoding=encoding.name)
        assert sorted(tuple(blocks_of(grid)) for grid in found) == expected, problem
        narrowed += 0 < len(expected) < len(bare_layouts(problem))
    assert narrowed > 1


def test_the_diagram_takes_every_range_of_lengths():
    numbers = brute_force.clue_numbers(("#....#", *["......"] * 4, "#....#"))
    for name, least, most in product(("1A", "5D", "10A"), range(1, 8), range(1, 9)):
        if least <= most:
            clues = Numbering(*numbers, length_ranges={name: (least, most)})
            problem = LayoutProblem(6, 6, clues, symmetry="none")
            expected = sum(obeys(problem, rows) for rows in bare_layouts(problem))
            assert count(problem, encoding="frontier").count == expected


def test_the_checker_and_the_list_of_hints_know_them_too():
    for problem in map(partly_known, range(60)):
        assert replace(with_only(problem, list(hints_in(problem))), drawn=()) == problem
        for rows in bare_layouts(problem)[:20]:
            assert (check(problem, Grid(rows)) == []) == obeys(problem, rows)


@pytest.mark.parametrize("style", STYLES[1:])
def test_british_grids_without_numbers(style):
    for size, edges, shortest in [((5, 5), False, 3), ((4, 5), True, 3), ((4, 4), False, 2)]:
        problem = LayoutProblem(
            *size, symmetry="none", style=style, allow_blank_edges=edges, min_length=shortest
        )
        assert sorted(grid.rows for grid in solve(problem)) == bare_layouts(problem)
    problem = LayoutProblem(3, 4, symmetry="none", style=style)
    every = [tuple(re.findall("....", "".join(cells))) for cells in product("#.", repeat=12)]
    assert [rows for rows in every if not check(problem, Grid(rows))] == bare_layouts(problem)


@pytest.mark.parametrize(("side", "published"), [(5, 17), (7, 650)])
def test_keiths_counts(side, published):
    assert count(LayoutProblem(side, side, style="british")).count == published


def test_cubes_lose_no_layout_and_tell_problems_apart():
    problems = list(map(partly_known, range(30)))
    spaces = [Layouts(problem, ENCODINGS[0]) for problem in problems]
    for problem, space in zip(problems, spaces, strict=True):
        paths = [path for part in space.divide(()) for path in space.divide(part)]
        beginnings = tuple("".join("#."[white] for white in path[0]) for path in paths)
        assert all("".join(rows).startswith(beginnings) for rows in bare_layouts(problem))
    plain = LayoutProblem(3, 3, Numbering([1, 4, 5], [1, 2, 3]))
    variants = [
        plain,
        *(replace(plain, style=style) for style in STYLES[1:]),
        *(replace(plain, fragments=[Fragment(["."], number)]) for number in (None, 1)),
        replace(plain, numbering=Numbering([1, 4, 5], [1, 2, 3], length_ranges={"1A": (3, 4)})),
    ]
    identities = {repr(list(Layouts(each, ENCODINGS[0]).identity())) for each in variants}
    assert len(identities) == len(variants)


def test_a_lattice_is_found_together_with_its_fill():
    words = WordList(["CAT", "COW", "TEN", "WIN"])
    problem = LayoutProblem(3, 3, style="british", words=words)
    assert {grid.rows for grid in solve(problem)} == {("CAT", "O#E", "WIN"), ("COW", "A#I", "TEN")}


@pytest.mark.parametrize(
    ("typed", "read"),
    [("osc??", "OSC??"), ("o_ c..", "O?C??"), ("St. Louis", "STLOUIS"), ("A-list…", "ALIST*")],
)
def test_wildcards_are_kept(typed, read):
    assert Numbering([1], [1], answers={"1A": typed}).answers == {"1A": read}


def test_dots_that_may_be_punctuation():
    with pytest.warns(InputWarning, match="write USA"):
        assert Numbering([1], [1], answers={"1A": "U.S.A."}).answers == {"1A": "U?S?A?"}
    assert Numbering([1], [1], answers={"1A": "U.S.A."}, lengths={"1A": 3}).answers == {"1A": "USA"}
    for typed, cause in [("C--T", "dashes"), ("*A*", "more than one"), ("CAT??", "answer has 5")]:
        with pytest.raises(InputError, match=cause):
            Numbering([1], [1], answers={"1A": typed}, lengths={"1A": 3})
