import brute_force
import pytest

NUMBERS = ("--across", "1,4,6,7,8", "--down", "1,2,3,4,5")
MINI = ("layout", "--size", 5, *NUMBERS)
LISTS = ((1, 4, 6, 7, 8), (1, 2, 3, 4, 5))
CORNERS = "#...#\n.....\n.....\n.....\n#...#\n"


def test_any_symmetry_counts_under_each(cli):
    done = cli(*MINI, "--symmetry", "any", "--json")
    counts = {row["symmetry"]: row["count"] for row in done.summary["counts"]}
    assert counts == {name: len(brute_force.layouts(5, 5, name, LISTS)) for name in counts}
    assert len(counts) == 9 and done.summary["count"] == counts["none"]


def test_a_missing_size_is_searched_over_a_stated_range(cli):
    done = cli("layout", *NUMBERS)
    assert "3-25" in done.err and "5x5 is the smallest" in done.err
    counted = cli("layout", *NUMBERS, "--size", "4-6x4-6", "--count", "--json").summary
    sizes = [(height, width) for height in (4, 5, 6) for width in (4, 5, 6)]
    assert counted["count"] == sum(len(brute_force.layouts(*s, "rotational", LISTS)) for s in sizes)


def test_summary_reads_back_as_a_drawn_grid_and_draws_an_svg(cli, tmp_path):
    loose = (*MINI, "--symmetry", "none")
    certain = cli(*loose, "--summary").out
    assert "?" in certain
    assert cli(*loose, "--drawn", "d", "--count", d=certain).out == cli(*loose, "--count").out
    assert cli(*loose, "--summary", "-o", "odds.svg").code == 0
    assert "<svg" in (tmp_path / "odds.svg").read_text()


def test_hints_come_one_step_at_a_time(cli):
    puzzle = (*MINI, "--symmetry", "super", "--hint")
    assert cli(*puzzle).out == "square 1 is in column 2\n"
    assert cli(*puzzle, "--start", 2).out == "row 1 is #...#\n"
    assert cli(*puzzle, "--drawn", "d", d="#...#").out == "row 2 is .....\n"
    assert cli(*puzzle, "--drawn", "d", "--json", d=CORNERS).summary["hint"] is None


def test_an_editor_learns_which_hints_make_a_layout_unique(cli):
    review = cli("layout", "--intended", "g", "--symmetry", "none", "--json", g=CORNERS).summary
    assert review["unique"] is False and review["hints"]
    assert cli("layout", "--intended", "g", "--symmetry", "super").out == "unique\n"


def test_steps_tell_forced_rows_from_choices(cli):
    lines = cli("layout", "--size", 5, "--steps").out.splitlines()
    assert len(lines) == 5 and "chose" in lines[0] and lines[4].endswith("forced")


def test_hint_options(cli):
    loose = (*MINI, "--symmetry", "none", "--all", "--json")
    hints = ("--length", "8a=3", "--at", "8=5,2", "--answer", "1-Across=cat", "--start", 2)
    assert cli(*loose, *hints).grids == ["#CAT#/...../...../...../#...#"]


def test_the_whole_puzzle(cli):
    done = cli(
        "layout", "--size", 3, "--words", "w", "--allow-repeats", "--json", w="BIT\nICE\nTEN"
    )
    assert done.grids == ["BIT/ICE/TEN"] and done.summary["unique"]


def test_an_impossible_start_names_the_one_that_works(cli):
    done = cli(*MINI, "--start", 1, "--json")
    assert done.code == 1 and done.summary["conflict"] == ["square 1 is in column 1"]
    assert "--start 2" in done.summary["remedies"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--length", "9A=3"), "9A is not one of the clue numbers"),
        (("--length", "1A=long"), "1A=5"),
        (("--at", "4=9,9"), "outside"),
        (
            ("--answer", "1A=CAT", "--answer", "1D=COW", "--encoding", "frontier"),
            "cannot honour answers",
        ),
        (("--summary", "--all"), "cannot be used together"),
        (("--symmetry", "any", "--all"), "only counts"),
        (("--min-length", 1), "--min-length"),
        (("--drawn", "d"), "drawn row 1 has 2 cells"),
        (("--summary", "--words", "w"), "--words"),
    ],
)
def test_refusals(cli, arguments, message):
    done = cli(*MINI, *arguments, d="##", w="CAT")
    assert done.code == 2 and message in done.err
