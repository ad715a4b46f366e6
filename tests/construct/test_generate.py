import brute_force
import pytest

from crossword_cp import (
    Design,
    Grid,
    InputWarning,
    LayoutProblem,
    Symmetry,
    WordList,
    check,
    generate,
    read_puzzle,
    read_words,
)
from crossword_cp.construct.blocks.taste import taste_for
from crossword_cp.construct.designer import Designer
from crossword_cp.fill.analysis.review import _shape
from crossword_cp.puzzle.style import GUESSED_STYLES, STYLES


@pytest.mark.parametrize("symmetry", Symmetry)
def test_grids_are_valid_and_differ(symmetry):
    grids = list(generate(Design(11, 11, symmetry=symmetry), limit=2))
    assert len(set(grids)) == 2
    assert all(check(LayoutProblem(11, 11, symmetry=symmetry), grid) == [] for grid in grids)


def test_default_grids_have_the_proportions_of_published_ones():
    for grid in generate(Design(15, 15), limit=4):
        lengths = [len(run) for run in brute_force.slots(grid.rows)]
        assert 70 <= len(lengths) <= 80 and lengths.count(3) <= 24
        assert 28 <= str(grid).count("#") <= 44


def test_ranges_theme_and_template_are_kept():
    template = Grid(["Q" + "." * 14] + ["." * 15] * 14)
    theme = ["SNOWFLAKES", "ICESKATING", "MITTENS"]
    design = Design(15, 15, entries=(76, 78), blocks=(36, 38), theme=theme, template=template)
    for grid in generate(design, limit=2):
        assert 76 <= len(grid.slots) <= 78 and 36 <= str(grid).count("#") <= 38
        assert grid[0, 0] == "Q" and set(theme) <= set(map(grid.entry, grid.slots))


def test_a_design_with_no_legal_pattern_is_proved_impossible():
    search = generate(Design(5, 5, entries=(40, 50)))
    assert list(search) == [] and search.summary.status == "impossible"
    assert search.summary.reason == "no legal 5x5 grid has rotational symmetry and 40-50 entries"


def test_few_entries_do_not_cost_a_flood_of_blocks():
    search = generate(Design(15, 15, entries=(54, 54)), limit=1)
    (grid,) = search
    assert len(grid.slots) == 54 and str(grid).count("#") <= 47
    assert search.designed[0].remarks == ()


# The pins force an Across entry that is longer than a theme entry.
FORCED = Design(
    15, 15, theme=["SNOWLEOPARD", "RAINCHECK"], pins={"SNOWLEOPARD": (2, 0), "RAINCHECK": (7, 3)}
)


def test_a_grid_with_objections_waits_until_the_time_is_up(monkeypatch):
    def step(designer, step=Designer.step):
        """Each step takes 100 seconds on the run's clock."""
        designer._run.meter.started -= 100
        return step(designer)

    monkeypatch.setattr(Designer, "step", step)
    search = generate(FORCED, limit=2, timeout=3000)
    with pytest.warns(InputWarning, match="longer than a theme entry$"):
        assert len(list(search)) == 2
    assert search.summary.status == "solved" and search.summary.seconds >= 3000


def test_with_no_time_limit_a_grid_with_objections_says_how_to_search_on():
    with pytest.warns(
        InputWarning, match="^this grid has .*; give timeout to search for that long"
    ):
        next(generate(FORCED, limit=1))


def test_a_new_grid_has_its_figures_and_remarks():
    words, theme = read_words(), ["WINTER", "SNOW"]
    search = generate(Design(7, 7, theme=theme), words, limit=1)
    with pytest.warns(InputWarning) as notes:
        (grid,) = search
    (designed,) = search.designed
    lengths = [len(run) for run in brute_force.slots(grid.rows)]
    scores = [words.score(word) for word in map(grid.entry, grid.slots) if word not in theme]
    figures = len(lengths), lengths.count(3), str(grid).count("#"), sum(scores) / len(scores)
    line = "{} entries, {} of three letters, {} blocks, mean score {:.1f}; ".format(*figures)
    assert designed.description.startswith(f"{line}editor's cost {designed.cost:g}; ")
    remarks = [str(note.message) for note in notes]
    assert str(designed).splitlines() == [*grid.rows, designed.description, *remarks]
    assert len(designed.theme_cells) == 10


def test_a_list_of_low_scores_still_gives_a_grid():
    bundled = read_words()
    weak = {word: bundled.score(word) for word in bundled if len(word) < 6}
    weak = {word: score if score < 50 else 1 for word, score in weak.items()}
    search = generate(Design(4, 4), WordList(weak), limit=1)
    assert len(list(search)) == 1 and search.designed[0].remarks == ()


def test_the_default_floor_never_makes_a_design_impossible():
    bundled = read_words()
    # Only a weak word can complete the first row.
    strong = {word[:2] for word in bundled if len(word) == 3 and bundled.score(word) >= 50}
    weak = next(word for word in bundled if len(word) == 3 and word[:2] not in strong)
    design = Design(3, 3, template=Grid([weak[:2] + ".", "...", "..."]))
    search = generate(design, bundled, limit=1, min_score=50)
    assert list(search) == [] and search.summary.status == "impossible"
    answer = generate(design, bundled, limit=1).last()
    assert answer.grid.rows[0][:2] == weak[:2]
    assert ("1A", answer.grid.rows[0]) in [(each.slot, each.word) for each in answer.summary.weak]


def test_the_size_is_the_templates_or_a_dailys(cli):
    assert list(map(len, cli("generate").out.split())) == [15] * 15
    assert cli("generate", "--template", "t", t="....\n" * 3).out.split() == ["...."] * 3


@pytest.mark.parametrize("style", [style.name for style in GUESSED_STYLES])
@pytest.mark.parametrize("side", [15, 21])
def test_check_and_generate_agree_on_what_is_usual(style, side):
    taste = taste_for(Design(side, side, style=style), 0)
    crowded = Grid([("..#" * 7)[:side], "#" * side] * (side // 2) + ["." * side])
    blocks = next(remark for remark in _shape(crowded, STYLES[style]) if remark.kind == "blocks")
    assert blocks.text.endswith(f"usual most at this size is {taste.usual_blocks[1]}")
    assert STYLES[style].most_entries.get((side, side)) in (None, taste.usual_entries[1])


def test_numbers_are_input_for_layout(cli):
    grid = cli("generate", "--size", "9x11", "--seed", 5).out
    numbers = cli("generate", "--size", "9x11", "--seed", 5, "--numbers").out
    assert cli("generate", "--numbers-of", "-", stdin=grid).out == numbers
    assert grid in cli("layout", "-", "--size", "9x11", "--all", stdin=numbers).out


@pytest.mark.parametrize("kind", [(), ("--near-decoys",)])
def test_a_clueless_crossword_can_be_solved_from_its_list(cli, tmp_path, kind):
    grid = cli("generate", "--size", 9, "--clueless", "list", "--decoys", 5, *kind).out
    assert set(grid) == set("#.\n")
    assert len((tmp_path / "list").read_text().split()) > 4 * len(Grid(grid.split()).slots)
    assert cli("fill", "-", "--words", "list", stdin=grid).code == 0


def test_a_fillable_grid_shows_only_what_was_asked_for(cli):
    template = "Z" + "." * 8 + "\n" + ("." * 9 + "\n") * 8
    options = ("generate", "--template", "t", "--theme", "MITTENS", "--min-score", 50)
    grid = cli(*options, "--fillable", t=template).out
    assert "".join(filter(str.isalpha, grid)) == "ZMITTENS"
    assert cli("fill", "-", "--min-score", 50, stdin=grid).code == 0


def test_a_template_keeps_its_credits_clues_and_locks(cli, tmp_path):
    text = "Title: Café\nAuthor: Zoë\nLocked: r1c1-3\n\n\nCAT\nORE\n...\n\n\n"
    files = {"in.xd": text + "A1. Pet ~ CAT\nA4. Lode ~ ORE\n", "w": "WED\nCOW\nARE\nTED\n"}
    assert cli("generate", "--template", "in.xd", "-w", "w", "-o", "out.xd", **files).code == 0
    made = read_puzzle(tmp_path / "out.xd")
    assert (made.title, made.author, made.grid.rows[2]) == ("Café", "Zoë", "WED")
    assert made.clues == {"1A": "Pet", "4A": "Lode"} and made.given == {(0, 0), (0, 1), (0, 2)}


@pytest.mark.parametrize(
    ("typed", "dropped"),
    [("HOT??G", "?"), ("HOT..G", "."), ("R&B HIT", "&"), ("WHO'S J.R.?", "")],
)
def test_signs_that_a_theme_entry_loses_are_named(cli, typed, dropped):
    done = cli("generate", "--size", 9, "--theme", typed)
    assert done.code == 0 and done.err.count("a rebus") == bool(dropped)
    assert not dropped or f"dropped {dropped} from the theme entry {typed}" in done.err


def test_an_enumeration_keeps_the_hyphens_that_were_typed(cli, tmp_path):
    theme = "--theme", "MOTHER-IN-LAW", "--theme", "X-RAY TUBE"
    assert cli("generate", "--style", "british", *theme, "-o", "out.xd").code == 0
    assert {"(6-2-3)", "(1-3,4)"} <= set(read_puzzle(tmp_path / "out.xd").clues.values())
