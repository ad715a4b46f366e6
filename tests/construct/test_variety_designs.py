"""Designs with paths, two-letter cells and theme entries that turn."""

import random
from itertools import product

import brute_force
import pytest
from random_problems import all_layouts

import crossword_cp as cw
from crossword_cp.fill.checker import FillChecker

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
SIDE = 5
CELLS = list(product(range(SIDE), repeat=2))


def runs_of(rows):
    return [tuple(run) for run in brute_force.slots(rows)]


def with_path(text, replaces=False, side=SIDE):
    blank = cw.Puzzle(cw.Grid(["." * side] * side))
    return cw.add_path(blank, text, replaces=replaces, is_template=True)[0].grid


def entries(grid):
    return {slot.name: grid.entry(slot) for slot in grid.slots}


@pytest.mark.parametrize("symmetry", ["rotational", "left-right"])
@pytest.mark.parametrize(
    ("text", "replaces"),
    [("1,1-3,3", False), ("1,2-1,5-4,5", True), ("2,5-2,1", True), ("1,2-1,4-5,4", True)],
)
def test_every_pattern_is_listed_that_has_the_path(text, replaces, symmetry):
    template = with_path(text, replaces)
    expected = {
        tuple(rows)
        for rows in all_layouts(cw.Design(SIDE, SIDE, symmetry=symmetry).rules())
        if all(rows[r][c] != "#" for r, c in template.paths[0])
        and template.replaced <= set(runs_of(rows))
    }
    try:
        search = cw.generate(cw.Design(SIDE, SIDE, symmetry=symmetry, template=template))
    except cw.InputError as error:
        assert not expected and "needs a block at" in str(error)
        return
    found = list(search)
    assert {grid.rows for grid in found} == expected and search.summary.complete
    assert all((g.paths, g.replaced) == (template.paths, template.replaced) for g in found)


@pytest.mark.parametrize("is_down", [False, True])
@pytest.mark.parametrize("typed", ["AB{C}DE", "ABC{D}EF", "AB{C}DEFG", "ABCD{E}FGHI"])
def test_an_entry_that_turns_is_listed_in_every_place(typed, is_down):
    word = typed.replace("{", "").replace("}", "")
    design = cw.Design(SIDE, SIDE, theme=[typed], down=[word] * is_down)
    expected = {
        (tuple(rows), first + second[1:])
        for rows in all_layouts(design.rules())
        for first, second in product(runs_of(rows), repeat=2)
        if first[-1] == second[0] and (first[0][1] == first[1][1]) == is_down
        if len(first) == typed.index("{") + 1 and len(first + second[1:]) == len(word)
    }
    search = cw.generate(design)
    found = list(search)
    blocks = [grid.with_cells(dict.fromkeys(grid.white_cells(), ".")) for grid in found]
    assert {(grid.rows, *grid.paths) for grid in blocks} == expected and search.summary.complete
    assert all(entries(grid)["1P"] == word and len(grid.replaced) == 2 for grid in found)


def test_a_variety_design_is_impossible_only_if_no_pattern_has_a_fill():
    """The filler is held to brute force elsewhere, so here it tries each layout in turn."""
    outcomes = set()
    for seed in range(16):
        rng = random.Random(seed)
        path = rng.sample(CELLS, rng.randint(3, 5))
        pair = {rng.choice(CELLS): rng.choice(["A/B", "A|B", "./.", "B/.", ".|."])}
        template = cw.Grid(["." * SIDE] * SIDE, paths=[path]).with_cells(pair if seed % 4 else {})
        design = cw.Design(SIDE, SIDE, template=template)
        words = cw.WordList({"".join(rng.choices("AB", k=rng.randint(3, 5))) for _ in range(45)})
        rules = {"no_shared_roots": False, "screen": False}
        problems = {}
        for rows in all_layouts(design.rules()):
            blocks = {(r, c): "#" for r, c in CELLS if rows[r][c] == "#"}
            if blocks.keys().isdisjoint([*path, *template.pairs]):
                pattern = template.with_cells(blocks)
                problems[pattern] = cw.FillProblem(pattern, words, **rules)
        search = cw.generate(design, words, limit=1, **rules)
        found = list(search)
        assert bool(found) == any(cw.first(each).grid for each in problems.values()), seed
        assert all(not FillChecker(problems[x.pattern]).faults(x.grid) for x in search.designed)
        outcomes.add(search.summary.status)
    assert outcomes == {"solved", "impossible"}


@pytest.mark.parametrize(("pattern", "status"), [("B*", "solved"), ("A*", "impossible")])
def test_a_theme_that_covers_a_path_must_match_its_pattern(pattern, status):
    design = cw.Design(
        3,
        3,
        theme=["AAB"],
        pins={"AAB": (0, 0)},
        template=with_path("1,3-1,1", side=3),
        path_patterns={"1P": pattern},
    )
    words = cw.WordList(map("".join, product("ABC", repeat=3)))
    assert cw.generate(design, words, limit=1).last().summary.status == status


def test_a_path_that_no_word_fits_is_impossible_at_once():
    design = cw.Design(template=with_path("1,1-4,4", side=15), path_patterns={"1P": "Q*"})
    summary = cw.generate(design, cw.WordList(["CATS", "QUA"])).last().summary
    assert summary.status == "impossible" and "no word fits 1-Path" in summary.reason


def test_entries_that_turn_mirror_each_other():
    def half_turned(cells):
        return tuple((14 - r, 14 - c) for r, c in reversed(cells))

    grid = cw.generate(cw.Design(theme=["WATER{F}ALL", "TOUCH{D}OWNS"]), limit=1).last().grid
    assert half_turned(grid.paths[0][:6]) == grid.paths[1][:6]
    design = cw.Design(theme=["WATER{F}ALL", "SUN{D}OWNER"], down=["SUNDOWNER"], entries=(74, 74))
    grid = cw.generate(design, limit=1).last().grid
    assert half_turned(grid.paths[0]) == grid.paths[1] and len(grid.slots) == 74


def test_the_command_saves_paths_and_two_letter_cells(cli, tmp_path):
    saved = tmp_path / "new.ipuz"
    paths = "--path", "2,2-4,4=?A?", "--replacing-path", "7,7-7,4=STAR"
    template = "+......\n.......\n.......\n......[?/?]\n" + ".......\n" * 3
    cli("generate", "--template", "t", *paths, "-o", str(saved), t=template)
    grid = cw.read_grid(saved)
    words = entries(grid)
    assert words["1P"][1] == "A" and words["2P"] == "STAR" and "." not in "".join(words.values())
    assert grid.replaced == {((6, 3), (6, 4), (6, 5), (6, 6))} and set(grid.pairs) == {(3, 6)}


def test_a_path_keeps_the_marks_of_its_template():
    drawn = cw.Puzzle(cw.parse_grid("+....\n" + ".....\n" * 4))
    template = cw.add_path(drawn, "2,2-4,4=CAT", is_template=True)[0].grid
    found = list(cw.generate(cw.Design(SIDE, SIDE, template=template)))
    assert len(found) > 1 and all(grid[0, 0] == "." and grid.paths for grid in found)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"theme": ["WATER{FA}LL"]}, "can turn at one cell"),
        ({"theme": ["WA{T}ER{F}ALL"]}, "can turn at one cell"),
        ({"theme": ["WATERFA{L}L"]}, "3 to 15 letters from its corner on"),
        ({"theme": ["WATER{F}ALL", "WATERFALL"]}, "different brackets"),
        ({"theme": ["WATER{F}ALL"], "diagramless": True}, "a diagramless cannot take"),
        ({"template": with_path("1,1-3,3", side=15), "diagramless": True}, "a grid with paths"),
        ({"path_patterns": {"1P": "A*"}}, "not an unfilled path"),
    ],
)
def test_what_cannot_be_designed_is_refused_by_name(keywords, message):
    with pytest.raises(cw.InputError, match=message):
        cw.Design(**keywords)


@pytest.mark.parametrize(("text", "message"), [("1,1-3,3", "no run"), ("2,1-2,4", "ordinary")])
def test_a_replacing_path_must_replace_something(text, message):
    with pytest.raises(cw.InputError, match=message):
        with_path(text, replaces=True)
