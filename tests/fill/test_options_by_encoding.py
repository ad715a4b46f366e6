"""Every option of a fill, alone and mixed with others, under every encoding."""

import random
import re
from dataclasses import replace
from itertools import product

import pytest
from random_problems import fill_problem

from crossword_cp import FillProblem, Grid, InputError, SlotRule, WordList, best, count, solve
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.solvers import isolation


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setattr(isolation, "isolated", lambda work, given, run, _: work(*given, run))


def small_problems():
    for seed in range(1000):
        problem = fill_problem(seed)
        if 3 <= str(problem.grid).count(".") <= 5 and open_slots(problem):
            yield seed, problem


def open_slots(problem):
    return [slot.name for slot in problem.grid.slots if "." in problem.grid.entry(slot)]


def options(problem, rng):
    banned, required = rng.sample(list(problem.words), 2)
    own = WordList("".join(rng.choices("ABC", k=rng.randint(2, 3))) for _ in range(8))
    slot = rng.choice(open_slots(problem))
    return [
        {"slots": [slot]},
        {"banned": [banned]},
        {"required": [required]},
        {"pangram": True},
        {"max_shared": 1},
        {"no_shared_roots": True, "screen": True},
        {"min_score_by_length": {2: 60, 3: 10}},
        {"preferred": own},
        {"rules": {slot: SlotRule(pattern="^(A|C)", extra=list(own))}},
        {"rules": {slot: SlotRule(words=own)}},
    ]


def accepted(problem):
    """Every way to letter the cells, less those that the independent checker faults."""
    grid, checker = problem.grid, FillChecker(problem)
    named = {c for slot in grid.slots if slot.name in (problem.slots or ()) for c in slot.cells}
    cells = [cell for cell in sorted(named) or grid.white_cells() if grid[cell] == "."]
    letterings = (dict(zip(cells, x, strict=True)) for x in product("ABC", repeat=len(cells)))
    return [fill for fill in map(grid.with_cells, letterings) if not checker.faults(fill)]


@pytest.fixture(scope="module")
def cases():
    found = []
    for number, (seed, plain) in zip(range(60), small_problems(), strict=False):
        rng = random.Random(seed)
        offered = options(plain, rng)
        mixed = rng.choice([{}, offered[0], rng.choice(offered)])
        problem = replace(plain, **mixed | offered[number % len(offered)])
        found.append((problem, sorted(map(str, accepted(problem)))))
    assert sum(bool(fills) for _, fills in found) > 15
    return found


@pytest.mark.parametrize("encoding", [encoding.name for encoding in ENCODINGS])
def test_the_same_fills(encoding, cases):
    for problem, expected in cases:
        assert sorted(map(str, solve(problem, encoding=encoding))) == expected
        assert count(problem, encoding=encoding).count == len(expected)


@pytest.mark.parametrize("encoding", ["bitset", "table"])
def test_the_best_fill_by_preferred_letters_and_by_length(encoding):
    compared = 0
    for _, (seed, plain) in zip(range(24), small_problems(), strict=False):
        preferred = options(plain, random.Random(seed))[7] if seed % 3 else {}
        problem = replace(plain, weigh_by_length=seed % 2 == 0, **preferred)
        if {*problem.grid.white_cells()} - {c for s in problem.grid.slots for c in s.cells}:
            continue

        def worth(fill, problem=problem):
            words = [fill.entry(s) for s in fill.slots if s.name in open_slots(problem)]
            weights = [len(word) if problem.weigh_by_length else 1 for word in words]
            scores = [problem.words.score(word) or 50 for word in words]
            letters = sum(len(word) for word in words if word in (problem.preferred or ()))
            return letters, sum(map(float.__mul__, map(float, weights), map(float, scores)))

        if fills := accepted(problem):
            *_, last = search = best(problem, encoding=encoding)
            assert worth(last) == max(map(worth, fills)) and search.summary.optimal
            assert search.summary.score == worth(last)[1] <= search.summary.bound
            compared += 1
    assert compared > 5


@pytest.mark.parametrize(
    ("pattern", "words"),
    [(r"^(.)\1.*", ["EEL"]), ("(cat|e.)", ["CAT"]), ("T$", ["CAT"]), ("é?[^T]", ["EEL"])],
)
def test_patterns(pattern, words):
    rules = {"1A": SlotRule(pattern=pattern)}
    problem = FillProblem(Grid(["..."]), WordList(["EEL", "CAT"]), rules=rules)
    assert list(map(str, solve(problem))) == words


@pytest.mark.parametrize("pattern", ["(CA", "C_T", "[CA"])
def test_a_pattern_that_cannot_be_read_is_not_impossible(pattern):
    with pytest.raises(InputError, match=re.escape(pattern)):
        FillProblem(Grid(["..."]), WordList(["CAT"]), rules={"1A": SlotRule(pattern=pattern)})
