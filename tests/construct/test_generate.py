import brute_force
import pytest

from crossword_cp import Design, Grid, LayoutProblem, Symmetry, check, generate, read_puzzle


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
    [("A[ST]ER", "[ ]"), ("HOT??G", "?"), ("HOT..G", "."), ("R&B HIT", "&"), ("WHO'S J.R.?", "")],
)
def test_signs_that_a_theme_entry_loses_are_named(cli, typed, dropped):
    done = cli("generate", "--size", 9, "--theme", typed)
    assert done.code == 0 and done.err.count("--template") == bool(dropped)
    assert not dropped or f"dropped {dropped} from the theme entry {typed}" in done.err


def test_an_enumeration_keeps_the_hyphens_that_were_typed(cli, tmp_path):
    theme = "--theme", "MOTHER-IN-LAW", "--theme", "X-RAY TUBE"
    assert cli("generate", "--style", "british", *theme, "-o", "out.xd").code == 0
    assert {"(6-2-3)", "(1-3,4)"} <= set(read_puzzle(tmp_path / "out.xd").clues.values())
