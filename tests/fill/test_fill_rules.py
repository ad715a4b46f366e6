"""Bans, slot rules, required words, pangrams, shared letters and parts of grids."""

import random
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import combinations

import brute_force
import pytest
from random_problems import all_fills, fill_problem

from crossword_cp import FillProblem, Grid, InputError, SlotRule, WordList, check, count, solve
from crossword_cp.solvers import isolation

SEEDS_IN_A_CHILD_PROCESS = 3
both_encodings = pytest.mark.parametrize("encoding", ["bitset", "table"])


def entries(problem, cells):
    """For each run: its cells, its word, and whether it was typed in full."""
    given = problem.grid.cells
    return [
        (run, "".join(cells[r][c] for r, c in run), all(given[r][c] != "." for r, c in run))
        for run in brute_force.slots(given)
    ]


def ruled(seed):
    rng, problem = random.Random(seed), fill_problem(seed)
    words = list(problem.words)
    open_slots = [slot for slot in problem.grid.slots if "." in problem.grid.entry(slot)]
    own = WordList("".join(rng.choices("ABD", k=rng.randint(2, 4))) for _ in range(12))
    choices = [
        SlotRule(banned=rng.sample(words, 2)),
        SlotRule(pattern=rng.choice(["A*", "*[BC]", "?[!A]*"])),
        SlotRule(min_score=rng.choice([10, 60])),
        SlotRule(words=own),
    ]
    banned, required = rng.sample(words, 2)
    is_typed = banned in map(problem.grid.entry, problem.grid.slots)
    return replace(
        problem,
        rules={slot.name: rng.choice(choices) for slot in open_slots if rng.random() < 0.25},
        banned=[banned] * (rng.random() < 0.3 and not is_typed),
        required=[required] * (rng.random() < 0.3),
        pangram=rng.random() < 0.3,
        max_shared=rng.choice([None, None, 1, 2]),
    )


def obeys(problem, cells):
    rules = {slot.cells: problem.rules.get(slot.name) for slot in problem.grid.slots}
    found = entries(problem, cells)
    for run, word, typed in found:
        rule = rules.get(tuple(run)) or SlotRule()
        score = (rule.words or problem.words).score(word)
        listed = score is not None and score >= (rule.min_score or problem.min_score or 0)
        allowed = listed or (word in problem.required and not rule.words)
        banned = word in (*problem.banned, *rule.banned)
        if not typed and (banned or not allowed or not fnmatchcase(word, rule.pattern or "*")):
            return False
    words = [word for _, word, _ in found]
    size = (problem.max_shared or 99) + 1
    shares = any(
        one[at : at + size] in other and not (one_typed and other_typed)
        for (_, one, one_typed), (_, other, other_typed) in combinations(found, 2)
        for at in range(len(one) - size + 1)
    )
    is_pangram = set("".join(problem.words)) <= set("".join(words))
    return not shares and set(problem.required) <= set(words) and is_pangram >= problem.pangram


def ruled_fills(problem):
    words = {*problem.words, *(w for rule in problem.rules.values() for w in rule.words or ())}
    loose = brute_force.fills(problem.grid.cells, words, problem.allow_repeats)
    return loose, {cells for cells in loose if obeys(problem, cells)}


@both_encodings
def test_rules(encoding, monkeypatch):
    narrowed = 0
    for seed in range(250 if encoding == "bitset" else 80):
        if seed == SEEDS_IN_A_CHILD_PROCESS:
            # Each case that the rules cut short costs a new child, which imports CP-SAT again.
            monkeypatch.setattr(
                isolation, "isolated", lambda work, given, run, _: work(*given, run)
            )
        loose, expected = ruled_fills(problem := ruled(seed))
        assert sorted(fill.cells for fill in solve(problem, encoding=encoding)) == sorted(expected)
        assert count(problem, encoding=encoding).count == len(expected)
        for cells in sorted(loose)[:20]:
            assert (check(problem, Grid(cells)) == []) == (cells in expected)
        narrowed += 0 < len(expected) < len(loose)
    assert narrowed > 8


def partial_fills(problem):
    """Fill the chosen slots alone, and keep those fills that leave each crossing slot a word."""
    grid, floor = problem.grid, problem.min_score or 0
    words = [word for word in problem.words if problem.words.score(word) >= floor]
    chosen = [slot.cells for slot in grid.slots if slot.name in problem.slots]
    cells = sorted({cell for run in chosen for cell in run if grid[cell] == "."})
    found = [grid]
    for cell in cells:
        found = [each.with_cells({cell: letter}) for each in found for letter in "ABC"]

    def is_viable(fill):
        runs = entries(problem, fill.cells)
        typed = [] if problem.allow_repeats else [word for _, word, was_typed in runs if was_typed]
        touched = [word for run, word, _ in runs if set(run) & set(cells)]
        whole = [word for word in touched if "." not in word]
        return (problem.allow_repeats or len(set(whole)) == len(whole)) and all(
            any(fnmatchcase(w, pattern.replace(".", "?")) for w in words if w not in typed)
            for pattern in touched
        )

    return {fill.cells for fill in found if is_viable(fill)}


@both_encodings
def test_parts_of_a_grid(encoding):
    beyond_whole_fills = 0
    for seed in range(100):
        problem = fill_problem(seed)
        names = [slot.name for slot in problem.grid.slots]
        part = replace(problem, slots=random.Random(seed).sample(names, min(len(names), 2)))
        found = sorted(fill.cells for fill in solve(part, encoding=encoding))
        assert found == sorted(partial_fills(part))
        beyond_whole_fills += bool(found) and not all_fills(problem)
    assert beyond_whole_fills > 3


def test_a_required_word_need_not_be_listed():
    problem = FillProblem(Grid(["...#..."]), WordList(["CAT"]), required=["z-x q"])
    assert sorted(map(str, solve(problem))) == ["CAT#ZXQ", "ZXQ#CAT"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slots": ["9D"]}, "no slot 9D"),
        ({"slots": "1A"}, "expected a list"),
        ({"rules": {"1A": SlotRule(pattern="C*")}}, "typed in full"),
        ({"banned": ["cat"], "required": ["CAT"]}, "both banned and required"),
        ({"max_shared": 0}, "at least 1"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        FillProblem(Grid(["CAT#..."]), WordList(["CAT"]), **options)
