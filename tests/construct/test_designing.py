"""Themes are placed as constructors place them, and what the designer proves is true."""

import random
import re
import subprocess
import sys
import time
from itertools import combinations

import pytest
from random_problems import all_fills, all_layouts

from crossword_cp import (
    Design,
    FillProblem,
    Grid,
    InputError,
    InputWarning,
    LayoutProblem,
    WordList,
    check,
    generate,
    read_words,
    solve,
)
from crossword_cp.construct.blocks.legal import legal_patterns
from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.designer import Designer
from crossword_cp.construct.theme.groups import arrangements
from crossword_cp.solvers.run import OutOfTime, Run

WEATHER = ["SNOWLEOPARD", "RAINCHECK", "THUNDERBIRD"]


@pytest.fixture(scope="module")
def words():
    return read_words()


def one(design, *words, **options):
    (grid,) = generate(design, *words, limit=1, **options)
    assert check(design.rules(), grid) == []
    return grid


def entries(grid, direction="AD"):
    return {grid.entry(slot): slot for slot in grid.slots if slot.direction in direction}


def blocks(grid):
    return [re.sub("[^#]", ".", row) for row in grid.rows]


def test_a_theme_keeps_its_order_mirrors_itself_and_is_filled_by_the_editors_rules(words):
    grid = one(Design(15, 15, theme=WEATHER), words, min_score=50)
    across = [grid.entry(slot) for slot in grid.slots if slot.direction == "A"]
    places = [across.index(word) for word in WEATHER]
    assert places == sorted(places) == [len(across) - 1 - place for place in reversed(places)]
    assert max(len(word) for word in across if word not in WEATHER) <= len("RAINCHECK")
    assert len(grid.slots) <= 78 and str(grid).count("#") <= 42
    kept = {cell for word in WEATHER for cell in entries(grid)[word].cells}
    typed = grid.with_cells({cell: "." for cell in grid.white_cells() if cell not in kept})
    rules = FillProblem(typed, words, min_score=50, no_shared_roots=True, screen=True)
    assert check(rules, grid) == []


def test_lengths_that_pair_only_in_another_order_keep_the_last_entry_last():
    with pytest.warns(InputWarning, match="the order is SNOWLEOPARD, RAINCHECK, THUNDERBIRD"):
        grid = one(Design(15, 15, theme=["RAINCHECK", "SNOWLEOPARD", "THUNDERBIRD"]))
    assert [word for word in entries(grid, "A") if word in WEATHER] == WEATHER


def test_the_order_may_float():
    design = Design(15, 15, theme=["SNOWFLAKES", "ICESKATING"], any_order=True)
    firsts = {str(one(design, seed=seed)).find("SNOWFLAKES") < 120 for seed in range(4)}
    assert firsts == {True, False}


@pytest.mark.parametrize(
    ("theme", "symmetry", "advice"),
    [
        (["SNOWFLAKES", "WINTERSPORTS", "ICESKATING"], "rotational", "WINTERSPORTS .12.*15x16"),
        (["RAINCHECK", "SNOWLEOPARD", "MITTENS"], "rotational", "left-right symmetry"),
        (["SNOWFLAKES", "WINTERSPORTS", "MITTENS"], "rotational", "try symmetry=.none., or pin"),
        (["SNOWFLAKES", "ICESKATING"], "left-right", "rotational symmetry"),
    ],
)
def test_lengths_that_cannot_pair_are_an_error_that_says_what_would_work(theme, symmetry, advice):
    with pytest.raises(InputError, match=advice):
        generate(Design(15, 15, theme=theme, symmetry=symmetry))


def test_two_entries_of_unequal_length_are_placed_with_a_note():
    with pytest.warns(InputWarning) as notes:
        grid = one(Design(15, 15, theme=["CROSSWORD", "PUZZLE"]))
    assert "CROSSWORD (9) and PUZZLE (6) differ in length" in str(notes[0].message)
    assert [word for word in entries(grid, "A") if word.isalpha()] == ["CROSSWORD", "PUZZLE"]


def test_pins_that_clash_are_named():
    search = generate(Design(7, 7, theme=["RAIN", "SNOW"], pins={"RAIN": (2, 0), "SNOW": (2, 0)}))
    assert list(search) == [] and "with RAIN and SNOW as pinned" in search.summary.reason


def test_a_minimum_score_that_no_word_reaches_is_impossible_at_once():
    search = generate(Design(15, 15), WordList({"CAT": 60}), min_score=61, limit=1)
    assert list(search) == [] and search.summary.status == "impossible"
    assert search.summary.reason == "no word reaches min_score 61; the best scores 60"


def test_entries_that_clash_in_the_centre_are_placed_elsewhere():
    design = Design(15, 15, theme=["SNOWLEOPARD", "WINTERS"], down=["WINTERS"])
    with pytest.warns(InputWarning, match="no grid has the whole theme in symmetric places"):
        grid = one(design)
    assert "WINTERS" in entries(grid, "D") and grid.rows[7] == "##SNOWLEOPARD##"


def test_a_pin_that_rules_out_the_mirrored_places_frees_the_rest():
    theme = ["SNOWLEOPARD", "RAINCHECK", "THUNDERBIRD"]
    with pytest.warns(InputWarning):
        slots = entries(one(Design(15, 15, theme=theme, pins={"SNOWLEOPARD": (7, None)})), "A")
    assert slots["SNOWLEOPARD"].cells[0][0] == 7 and set(theme) <= set(slots)


def test_an_even_entry_is_centred_in_an_even_width():
    grid = one(Design(15, 16, theme=["SNOWFLAKES", "WINTERSPORTS", "ICESKATING"]))
    assert grid.rows[7] == "##WINTERSPORTS##"


def test_pins_and_down_entries():
    theme = ["SNOWFLAKES", "ICESKATING", "MITTENS"]
    design = Design(15, 15, theme=theme, down=["MITTENS"], pins={"ICESKATING": (12, 0)})
    slots = entries(one(design))
    assert slots["ICESKATING"].cells[0] == (12, 0) and slots["SNOWFLAKES"].cells[0] == (2, 5)
    assert (slots["MITTENS"].direction, slots["MITTENS"].cells[0]) == ("D", (4, 7))


def test_a_mirror_centres_each_entry_or_shares_its_row():
    theme = ["SNOWLEOPARD", "WINTER", "SUMMER"]
    slots = entries(one(Design(15, 15, theme=theme, symmetry="left-right")))
    (top, _), (row, left), (same, right) = (slots[word].cells[0] for word in theme)
    assert slots["SNOWLEOPARD"].cells[0][1] == 2 and top < row == same and left + right == 9


def test_seeds_of_a_themeless_go_into_stacks():
    grid = one(Design(15, 15, theme=["SPACEOPERA", "HOTMUSTARD"], entries=(70, 70)))
    long = [slot for slot in grid.slots if slot.direction == "A" and len(slot.cells) >= 10]
    assert len(grid.slots) == 70 and {slot.cells[0][0] for slot in long} >= {0, 1, 2, 12, 13, 14}
    assert {entries(grid)[word].cells[0][0] for word in ("SPACEOPERA", "HOTMUSTARD")} <= {
        *(0, 1, 2, 12, 13, 14)
    }


@pytest.mark.parametrize("style", ["british", "british-loose"])
def test_a_british_grid_is_a_lattice(words, style):
    grid = one(Design(15, 15, theme=WEATHER, style=style), words, min_score=50)
    assert 26 <= len(grid.slots) <= 32 and set(WEATHER) <= set(entries(grid))
    assert sum(grid[r, c] == "#" for r in range(1, 15, 2) for c in range(1, 15, 2)) >= 45


def placed(rows, theme, symmetry):
    """Whether the theme's lengths lie Across in order, opposite each other under a half turn."""
    runs = [(r, x.start(), x.end()) for r, row in enumerate(rows) for x in re.finditer(r"\.+", row)]
    return any(
        [end - start for _, start, end in some] == list(map(len, theme))
        and (
            symmetry == "none"
            or len(theme) == 1
            or some == tuple((len(rows) - 1 - r, 5 - e, 5 - s) for r, s, e in reversed(some))
        )
        for some in combinations(runs, len(theme))
    )


@pytest.mark.parametrize("symmetry", ["rotational", "none"])
def test_the_legal_patterns_are_those_of_brute_force(symmetry):
    outcomes = set()
    for seed in range(25):
        rng = random.Random(seed)
        lengths = rng.choice([[], [3], [4, 4], [3, 3], [3, 5, 3], [4, 3, 4], [5, 3, 3, 5]])
        theme = [letter * length for letter, length in zip("ABCD", lengths, strict=False)]
        height, span = rng.choice([4, 5]) | len(theme) % 2, (rng.randint(0, 4), rng.randint(4, 8))
        design = Design(height, 5, symmetry=symmetry, theme=theme, blocks=span)
        expected = {
            tuple(rows)
            for rows in all_layouts(LayoutProblem(height, 5, symmetry=symmetry))
            if span[0] <= "".join(rows).count("#") <= span[1] and placed(rows, theme, symmetry)
        }
        found = {
            tuple("".join("#."[(r, c) in white] for c in range(5)) for r in range(height))
            for _, white in legal_patterns(design, arrangements(design)[0], Run())
        }
        assert found == expected
        outcomes.add(bool(found))
    assert outcomes == {True, False}


@pytest.mark.parametrize("style", ["american", "british"])
def test_a_listing_that_ends_has_every_pattern(style):
    search = generate(Design(5, 5, style=style))
    assert sorted(map(str, search)) == sorted(map(str, solve(LayoutProblem(5, 5, style=style))))
    assert search.summary.complete


def test_a_preferred_word_need_not_be_listed():
    search = generate(Design(3, 3), WordList(["ZZZZ"]), best=True, no_shared_roots=False)
    assert list(search) == [] and search.summary.status == "impossible"
    preferred = WordList(["CAT", "ORE", "WED", "COW", "ARE", "TED"])
    with generate(Design(3, 3), WordList(["ZZZZ"]), preferred=preferred) as search:
        assert next(search).rows in {("CAT", "ORE", "WED"), ("COW", "ARE", "TED")}


def test_impossible_means_that_no_pattern_has_a_fill():
    layouts, outcomes = all_layouts(LayoutProblem(4, 4)), set()
    for seed in range(12):
        rng = random.Random(seed)
        listed = WordList(
            "".join(rng.choices("AB", k=rng.choice([3, 4]))) for _ in range(3 * seed + 1)
        )
        search = generate(Design(4, 4), listed, limit=1, no_shared_roots=False, screen=False)
        fills = {fill for rows in layouts for fill in all_fills(FillProblem(Grid(rows), listed))}
        found = [grid.cells for grid in search]
        assert fills >= set(found) and len(found) == bool(fills)
        assert search.summary.status == ("solved" if fills else "impossible")
        outcomes.add(bool(fills))
    assert outcomes == {True, False}


def test_a_time_out_names_the_crossings_that_failed(monkeypatch):
    def one_step(designer, step=Designer.step):
        step(designer)
        raise OutOfTime

    monkeypatch.setattr(Designer, "step", one_step)
    # Only a word that is too long has a Q, so a crossing fails whatever the first pattern is.
    listed = WordList(["CAT", "CATS", "Q" * 8])
    search = generate(Design(7, 7, theme=["Q" * 7]), listed, limit=1)
    assert list(search) == [] and search.summary.status == "timeout"
    assert re.match(r"the crossings that failed most are Q*\[Q\]", search.summary.reason)


def test_a_time_out_before_any_legal_pattern_says_so(monkeypatch):
    def no_step(designer):
        raise OutOfTime

    monkeypatch.setattr(Designer, "step", no_step)
    search = generate(Design(7, 7), limit=1)
    assert list(search) == [] and search.summary.reason == "no legal pattern of blocks was found"


def test_a_letter_that_no_word_has_is_impossible_at_once(words):
    search = generate(Design(15, 15, theme=["CATCH22"]), words, limit=1)
    assert list(search) == [] and search.summary.status == "impossible"
    assert search.summary.reason.startswith("no listed word has a 2")


def test_a_limit_that_pins_force_it_past_is_noted():
    pins = {"SNOWLEOPARD": (2, 0), "THUNDERBIRD": (11, 0)}
    with pytest.warns(InputWarning, match="an Across entry longer than a theme entry"):
        one(Design(15, 15, theme=WEATHER, pins=pins))


def test_a_batch_reuses_patterns_and_repeats_no_entry(words):
    grids = list(generate(Design(5, 5), words, min_score=50, limit=16))
    used = [word for grid in grids for word in entries(grid)]
    assert len(grids) == 16 and len(used) == len(set(used)) == 160


def test_versions_of_a_theme_really_differ():
    grids = ["".join(blocks(grid)) for grid in generate(Design(15, 15, theme=WEATHER), limit=3)]
    assert all(sum(map(str.__ne__, *pair)) >= 10 for pair in combinations(grids, 2))


def test_a_template_keeps_its_entries_and_its_rebus(words):
    rows = [list("." * 9) for _ in range(9)]
    rows[2][:5], rows[6][6] = "ZQXJ#", "CAT"
    grid = one(Design(9, 9, template=Grid(rows)))
    assert grid.rows[2].startswith("ZQXJ#") and grid[6, 6] == "CAT"


def test_a_sketch_that_breaks_the_rules_is_changed_as_little_as_it_can_be():
    rows = ["....#...."] * 4 + ["#########"] + ["....#...."] * 4
    with pytest.warns(InputWarning, match="blocks were removed at row") as notes:
        grid = one(Design(9, 9, template=Grid(rows)))
    drawn = [(r, c) for r in range(9) for c in range(9) if rows[r][c] == "#"]
    removed = [(r, c) for r, c in drawn if grid[r, c] != "#"]
    assert 0 < len(removed) <= 9
    assert all(f"row {r + 1}, column {c + 1}" in str(notes[0].message) for r, c in removed)


def test_best_yields_valid_grids_and_prefers_what_it_is_told_to(words):
    preferred = WordList(["OTTER", "TERN", "SEAL", "EEL", "RAY", "COD", "ORCA", "CRAB", "TUNA"])
    search = generate(Design(5, 5), words, min_score=50, preferred=preferred, timeout=120)
    letters = (sum(len(word) for word in entries(grid) if word in preferred) for grid in search)
    assert any(count >= 9 for count in letters)
    search.close()


@pytest.mark.parametrize("spread", [{"jobs": 2}, {"cluster": "local", "jobs": 1}])
def test_other_jobs_help(words, monkeypatch, spread):
    monkeypatch.setattr("crossword_cp.parallel.head_start.SECONDS", 0)
    # Only in this process, so that whatever is found comes from the others.
    monkeypatch.setattr(Designer, "_search", lambda self: time.sleep(0.05))
    grids = list(generate(Design(5, 5), words, min_score=50, limit=2, timeout=40, **spread))
    assert len(grids) == 2 and not entries(grids[0]).keys() & entries(grids[1]).keys()


def test_the_odds_count_the_words_that_match():
    rng = random.Random(0)
    listed = WordList("".join(rng.choices("ABC", k=4)) for _ in range(50))
    odds = Odds(listed, None, 0)
    for pattern in ("".join(rng.choices("ABCD...", k=4)) for _ in range(200)):
        assert odds(pattern)[0] == sum(bool(re.fullmatch(pattern, word)) for word in listed)


def test_the_kernels_give_the_same_pattern_uncompiled():
    program = """
import importlib.util, pathlib, sys
import crossword_cp.native.construct as kernels
for name in ("_mass", "_lines", "_shape", "_costs", "_annealer") * int(sys.argv[1]):
    path = pathlib.Path(kernels.__path__[0], name + ".py")
    spec = importlib.util.spec_from_file_location(f"{kernels.__name__}.{name}", path)
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
from crossword_cp.construct.blocks import annealing
annealing.is_compiled = lambda: False
from crossword_cp import Design, generate
print(next(generate(Design(9, 9, theme=["WINTERS"]), limit=1)))
"""
    run = [subprocess.check_output([sys.executable, "-c", program, flag]) for flag in "01"]
    assert run[0] == run[1] and b"WINTERS" in run[0]
