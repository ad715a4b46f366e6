"""Growing blocks and letters together, held to brute force; and the Romanian designs it makes."""

import math
import random
from array import array
from itertools import product

import pytest

import crossword_cp as cw
from crossword_cp.construct.growth.grower import Grower
from crossword_cp.construct.growth.vocabulary import Vocabulary
from crossword_cp.native.growth._line import Line
from crossword_cp.solvers.run import Run


def random_values(rng, letters, longest, share):
    """Give every letter, and a share of the longer strings, a value."""
    strings = ("".join(x) for n in range(2, longest + 1) for x in product(letters, repeat=n))
    values = {word: rng.uniform(-1, 2) for word in strings if rng.random() < share}
    return values | dict.fromkeys(letters, 0.0)


@pytest.mark.parametrize("seed", range(12))
def test_a_line_gives_the_exact_chance_of_each_symbol(seed):
    rng = random.Random(seed)
    # The long lines are mostly typed, and take the kernel's wider vectors.
    length = (5, 7, 12, 20)[seed % 4]
    values = random_values(rng, "AB", 6, 0.7)
    vocabulary = Vocabulary(values, "AB")
    places = sorted({*rng.sample(range(length), 3), *range(length - 2, 0, -4)})
    typed = [-1 if at in places else rng.randint(1, 2) for at in range(length)]
    messages = {at: [rng.uniform(0.1, 1) for _ in "#AB"] for at in places}

    totals = {at: [0.0, 0.0, 0.0] for at in places}
    for choice in product(range(3), repeat=len(places)):
        chosen = dict(zip(places, choice, strict=True))
        text = "".join("#AB"[chosen.get(at, typed[at])] for at in range(length))
        words = [word for word in text.split("#") if word]
        if "##" not in text and all(word in values for word in words):
            weight = math.exp(sum(map(values.get, words)))
            weight *= math.prod(messages[at][symbol] for at, symbol in chosen.items())
            for at, symbol in chosen.items():
                totals[at][symbol] += weight

    line = Line(
        vocabulary.forwards,
        typed,
    )
    for at in places:
        line.tell(at, messages[at])
    whole = sum(totals[places[0]])
    assert line.weigh(array("f", [0]), False, False) == (whole > 0)
    for at in places if whole else ():
        chances = [
            answer * told for answer, told in zip(line.answer(at), messages[at], strict=False)
        ]
        assert chances == pytest.approx([total / whole for total in totals[at]], abs=1e-4)


@pytest.mark.parametrize("symmetry", ["none", "rotational"])
@pytest.mark.parametrize("seed", range(3))
def test_a_beam_that_keeps_everything_finds_the_best_grid(seed, symmetry):
    rng = random.Random(seed)
    values = random_values(rng, "AB", 4, 0.8)
    blank = cw.Grid(["...."] * 3)
    rules = cw.LayoutProblem(3, 4, style="romanian", symmetry=symmetry, blocks=(0, 3))

    def worth(text):
        lines = [*text.split(), *(text[column::5] for column in range(4))]
        return sum(values.get(run, -math.inf) for run in "#".join(lines).split("#") if run)

    def grown(allows_repeats):
        vocabulary = Vocabulary(values, "AB", allows_repeats=allows_repeats)
        grower = Grower(vocabulary, symmetry, 3, (), rng)
        return grower.regrown(blank, set(blank.white_cells()), 5000, Run())

    best = max(
        worth(str(layout).replace(".", "{}").format(*letters))
        for layout in cw.solve(rules)
        for letters in product("AB", repeat=len(layout.white_cells()))
    )
    assert worth(str(grown(allows_repeats=True)[0])) == pytest.approx(best)
    # Partial grids are merged whatever words they have used, so this search is not exact.
    distinct = grown(allows_repeats=False)
    assert distinct
    for grid in distinct:
        assert len(set(map(grid.entry, grid.slots))) == len(grid.slots)
        assert not cw.check(rules, grid) and -math.inf < worth(str(grid)) <= best + 1e-6


@pytest.fixture(scope="module")
def words():
    bundled = cw.read_words()
    return cw.WordList(
        [word for word in bundled if 3 <= len(word) <= 7 and bundled.score(word) > 50]
    )


def faults_of(grid, words, **keywords):
    size = grid.height, grid.width
    return cw.check_puzzle(grid, words=words, style="romanian", size=size, **keywords).faults


def test_empty_romanian_grids_have_the_styles_defaults_and_differ():
    grids = list(cw.generate(cw.Design(style="romanian"), limit=2))
    assert grids[0] != grids[1]
    for grid in grids:
        assert not cw.check(cw.LayoutProblem(13, 13, style="romanian"), grid)
        assert str(grid).count("#") == 26


def test_preferred_words_are_packed_ever_better(words):
    preferred = cw.WordList(["OTTER", "TERN", "SEAL", "EEL", "RAY", "COD", "ORCA", "QQQQQQQQQ"])
    search = cw.generate(cw.Design(7, 7, style="romanian"), words, preferred=preferred, timeout=60)
    with search:
        for grid in search:
            assert not faults_of(grid, words, preferred=preferred)
            if search.designed[-1].preferred_letters >= 20:
                break
    entries = set(map(grid.entry, grid.slots))
    assert set(search.summary.preferred) == entries.intersection(preferred)
    assert set(search.summary.left_out) == set(preferred) - entries
    assert sum(map(len, search.summary.preferred)) >= 20


def test_a_template_and_the_rules_of_the_fill_are_kept(words):
    template = cw.parse_grid("ZQXJ#..\n.......\n...+...\n" + ".......\n" * 4)
    template = template.with_cells({(0, 1): "E", (0, 2): "R", (0, 3): "A"})
    design = cw.Design(7, 7, style="romanian", template=template, blocks=(5, 6))
    banned = [word for word in words if len(word) == 3 and "E" in word]
    grid = cw.generate(design, words, limit=1, banned=banned, required=["TUNA"]).last().grid
    entries = set(map(grid.entry, grid.slots))
    assert grid.rows[0].startswith("ZERA#") and 5 <= str(grid).count("#") <= 6
    assert "TUNA" in entries and entries.isdisjoint(banned)


def test_every_empty_grid_is_listed_and_a_faulty_template_has_none(words):
    search = cw.generate(cw.Design(3, 3, style="romanian", blocks=(0, 2)))
    rules = cw.LayoutProblem(3, 3, style="romanian", blocks=(0, 2))
    assert sorted(grid.rows for grid in search) == sorted(grid.rows for grid in cw.solve(rules))
    assert search.summary.complete
    touching = cw.Design(5, 5, style="romanian", template=cw.Grid([".##..", *["....."] * 4]))
    assert cw.generate(touching, words, limit=1).last().summary.status == "impossible"
    with pytest.raises(cw.InputError, match="no words"):
        cw.generate(cw.Design(5, 5, style="romanian"), cw.WordList([]), limit=1).last()


def test_no_grid_is_a_time_out_and_never_impossible():
    design = cw.Design(5, 5, style="romanian", blocks=(0, 0))
    summary = cw.generate(design, cw.WordList(["ABCDE"]), limit=1, timeout=0.2).last().summary
    assert (summary.status, summary.complete) == ("timeout", False)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"theme": ["OTTER"]}, "round a theme"),
        ({"height": 22}, "21 cells a side"),
        ({"entries": (60, 62)}, "with entries"),
        (
            {"height": 3, "width": 3, "template": cw.Grid([["A" * 30, ".", "."], "...", "..."])},
            "31 letters",
        ),
        ({"diagramless": True}, "only in the american"),
    ],
)
def test_what_growth_cannot_do_is_refused_by_name(keywords, cause):
    with pytest.raises(cw.InputError, match=cause):
        cw.Design(style="romanian", **keywords)
