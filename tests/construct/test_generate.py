import brute_force
import pytest

from crossword_cp import Design, Grid, LayoutProblem, Symmetry, check, generate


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
