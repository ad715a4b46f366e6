"""One fill's preferences, the blame for `impossible` and warm starts, held to brute force."""

import random
from dataclasses import replace
from itertools import combinations

import pytest
from random_problems import all_fills

import crossword_cp as cw
from crossword_cp.lexicon.roots import roots_of
from crossword_cp.lexicon.screen import is_offensive

RING = ["...", ".#.", "..."]
THREES = """EAT ATE RUN RAN SIT SAT GET GOT MAN MEN SEE SAW SET TEN TEA TAN TON TOE TAR NET NUT ARE
ERA EAR SEA SON SUN RAT ROT GAS GEM MAT MET TIT FAG FAT FAN TAG"""
OFF = {"screen": False, "no_shared_roots": False, "min_score": 0}


def english_problem(seed):
    rng = random.Random(seed)
    words = rng.sample(THREES.split(), rng.randint(10, 20))
    scores = {word: rng.choice([20, 50, 60]) for word in words} | {"UNUSED": 50}
    rows = [rng.choice(words) if rng.random() < 0.3 else RING[0], *RING[1:]]
    return cw.FillProblem(cw.Grid(rows), cw.WordList(scores))


def flaws(problem, fill):
    """The offensive entries, the pairs with one root and the low scores, found independently."""
    entries = [fill.entry(slot) for slot in fill.slots]
    added = [fill.entry(slot) for slot in fill.slots if "." in problem.grid.entry(slot)]
    return (
        set(filter(is_offensive, added)),
        {frozenset((a, b)) for a, b in combinations(entries, 2) if roots_of(a) & roots_of(b)},
        {word for word in added if problem.words.score(word) < 50},
    )


def tally(problem, fill):
    return [len(kind) for kind in flaws(problem, fill)]


def solvable(seeds):
    for problem in map(english_problem, seeds):
        if fills := list(map(cw.Grid, all_fills(problem))):
            yield problem, fills


def test_one_fill_has_the_fewest_excesses_and_names_them():
    named, avoided = [], []
    for problem, fills in solvable(range(250)):
        answer = cw.first(problem, jobs=1)
        fewest = min(tally(problem, fill) for fill in fills)
        assert tally(problem, answer.grid) == fewest
        said = answer.summary.objections or ()
        assert len(said) == sum(fewest)
        assert flaws(problem, answer.grid) == (
            {each.word for each in said if "offence" in each.reason},
            {frozenset((o.word, o.reason.split()[-1])) for o in said if "root" in o.reason},
            {each.word for each in said if "scores" in each.reason},
        )
        plain = cw.first(replace(problem, **OFF), jobs=1)
        assert plain.summary.objections is None
        named.append(fewest)
        avoided.append([a > b for a, b in zip(tally(problem, plain.grid), fewest, strict=True)])
    assert all(map(any, zip(*named, strict=True))) and all(map(any, zip(*avoided, strict=True)))


def test_preferences_change_no_count_listing_optimum_or_verdict():
    for problem in map(english_problem, range(30)):
        fills = list(map(cw.Grid, all_fills(problem)))
        assert cw.count(problem, jobs=1).count == len(fills)
        assert set(cw.solve(problem, jobs=1)) == set(fills)
        assert (cw.first(problem, jobs=1).summary.status == "impossible") == (not fills)
        if fills:
            top = max(total(problem, fill) for fill in fills)
            assert cw.best(problem, jobs=1).last().summary.score == top


@pytest.mark.parametrize(("kind", "rule"), [(0, "screen"), (1, "no_shared_roots")])
def test_true_makes_a_rule_that_is_blamed_only_if_it_is_the_cause(kind, rule):
    blamed = 0
    # The first grid has only an offensive fill, and the second only one with a shared root.
    words = cw.WordList(["FAG", "SAT"])
    forced = [cw.FillProblem(cw.Grid([row]), words) for row in ("F..", "SIT#S..")]
    for problem in [*forced, *map(english_problem, range(60))]:
        fills = list(map(cw.Grid, all_fills(problem)))
        kept = {fill for fill in fills if not flaws(problem, fill)[kind]}
        ruled = replace(problem, **{rule: True})
        assert set(cw.solve(ruled, jobs=1)) == kept
        answer = cw.first(ruled, jobs=1)
        assert answer.grid in kept if kept else answer.summary.status == "impossible"
        if rule in str(answer.summary.reason):
            assert fills
            blamed += 1
    assert blamed


def test_a_typed_entry_cannot_be_banned_but_can_be_replaced():
    words = cw.WordList(["CAT", "COW", "CAW", "TEN", "TIN", "WIN"])
    fill = cw.Grid(["CAT", "O#E", "WIN"])
    with pytest.raises(cw.InputError, match="TEN is banned, but is typed"):
        cw.first(cw.FillProblem(cw.Grid(["..T", ".#E", "..N"]), words, banned=["TEN"]))
    problem = cw.FillProblem(cw.Grid(RING), words, banned=["TEN"])
    assert next(cw.rework(problem, fill, {"1D": None})).rows == ("CAT", "A#I", "WIN")


def total(problem, fill):
    return sum(entry.score for entry in cw.scores(problem, fill))


def test_a_warm_start_only_rises_to_the_optimum():
    for problem, fills in solvable(range(40)):
        found = list(cw.best(problem, start=fills[0], jobs=1))
        totals = [total(problem, fill) for fill in found]
        assert found[0] == fills[0]
        assert totals == sorted(totals)
        assert totals[-1] == max(total(problem, fill) for fill in fills)


def test_a_start_with_a_rebus_of_its_own_is_passed_over():
    problem = cw.FillProblem(cw.Grid(["..."]), cw.WordList(["CAT", "CART"]))
    assert cw.best(problem, start=cw.Grid(["C[AR]T"]), jobs=1).last().grid.rows == ("CAT",)


def test_the_familiar_word_wins_a_tie_but_never_beats_a_higher_score():
    tied = dict.fromkeys(["AAHINGLY", "PANCAKES", "SWEATILY", "ZESTLESS"], 90)
    for seed in range(4):
        problem = cw.FillProblem(cw.Grid(["........"]), cw.WordList(tied))
        assert cw.first(problem, seed=seed).grid.rows == ("PANCAKES",)
    problem = cw.FillProblem(cw.Grid(["........"]), cw.WordList({"SWEATILY": 90, "PANCAKES": 51}))
    assert cw.first(problem).grid.rows == ("SWEATILY",)
