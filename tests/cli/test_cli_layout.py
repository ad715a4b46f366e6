import brute_force
import pytest
from conftest import ROOT

from crossword_cp import read_puzzle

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


def test_the_clues_alone_give_what_fits_and_a_grid(cli):
    done = cli("layout", *NUMBERS, "--symmetry", "any", "--json")
    first = done.summary["counts"][0]
    assert (first["size"], first["symmetry"], first["count"]) == ("5x5", "super", 1)
    assert all(case["count"] for case in done.summary["counts"]) and not done.summary["complete"]
    assert done.grids == [CORNERS.strip().replace("\n", "/")]
    assert cli("layout", *NUMBERS, "--hint").out == "the likeliest size is 5x5\n"
    assert cli(*MINI, "--reveal", "symmetry").out == "the likeliest symmetry is super\n"


def test_an_impossible_says_what_it_assumed_and_what_would_fit(cli):
    done = cli("layout", "--size", 9, *NUMBERS, "--json").summary
    assert done["assumed"] == {"size": "9x9", "symmetry": "rotational", "style": "american"}
    assert "--size 5x5" in done["remedies"]
    lattice = cli("layout", "--size", 5, "--across", "1,4,5", "--down", "1,2,3")
    assert "american style" in lattice.err and "--style british" in lattice.err


def test_a_slip_caught_while_reading_leads_the_error(cli):
    done = cli("layout", "c", c="Across: 1 4 60 7 8\nDown: 1 2 3 4 5\n")
    assert done.code == 2 and done.err.startswith("error: 60 Across should be 6 (c: the Across")


def test_partial_answers_ranges_and_fragments(cli):
    assert set(cli(*MINI, "--answer", "4A=ab..e", "--all", "--json").grids) == {
        "#...#/AB..E/...../...../#...#",
        "##.../AB..E/...../...../...##",
    }
    assert cli(*MINI, "--length", "3D=3-4").out.startswith("##...")
    assert cli(*MINI, "--fragment", "1=f", "--count", f="#...\n....").out == "2\n"
    assert cli(*MINI, "--fragment", "f", "--count", f="##.\n...\n...").out == "1\n"
    assert cli(*MINI, "--fragment", "4=f", "--count", f="##\n..").out == "1\n"


def test_smaller_hints_and_a_check_of_the_work(cli):
    assert cli(*MINI, "--reveal", "3D").out == "3D has length 4-5\n"
    assert cli(*MINI, "--reveal", "block").out == "row 1, column 1 is a block\n"
    assert cli(*MINI, "--reveal", "cells", "--encoding", "sat").out == cli(*MINI, "--summary").out
    assert cli(*MINI, "--summary", "--encoding", "sat").out == cli(*MINI, "--summary").out
    assert cli(*MINI, "--check", "--drawn", "d", d="##...").out.startswith("right so far")
    wrong = cli(*MINI, "--check", "--drawn", "d", d="##...\n#....")
    assert (wrong.code, wrong.out) == (1, "wrong: row 2, column 1 is a block\n")


def test_rows_are_hinted_from_the_top_down(cli):
    puzzle = (ROOT / "examples/diagramless.txt", "--size", 15, "--start", 1, "--drawn", "d")
    top = ".......#...#...\n.......#.......\n.......#.......\n"
    assert cli("layout", *puzzle, "--hint", d=top).out == "row 4 is ...?#?.......##\n"


def test_steps_put_every_number_in_a_row(cli):
    out = cli("layout", ROOT / "examples/diagramless.txt", "--size", 15, "--steps").out
    spans = [line.split()[3].split("-") for line in out.splitlines()]
    assert [n for span in spans for n in range(int(span[0]), int(span[-1]) + 1)] == [*range(1, 66)]


def test_a_setters_symmetry_is_detected_and_the_hints_go_into_the_notes(cli, tmp_path):
    done = cli("layout", "--intended", "g", "-o", "p.ipuz", g="#...#\n" + ".....\n" * 4)
    assert "left-right" in done.err and "1 layout" not in done.err
    assert "5x5, with left-right symmetry" in read_puzzle(tmp_path / "p.ipuz").notes
    cli("layout", "--intended", "g", "-o", "p.ipuz", g=CORNERS)
    cli("layout", "--intended", "p.ipuz", "-o", "p.ipuz")
    assert read_puzzle(tmp_path / "p.ipuz").notes == (
        "Diagramless hints: the grid is 5x5, with rotational symmetry; square 1 is in column 2."
    )


def test_sizes_that_the_time_out_leaves_untried_are_unsettled(cli):
    done = cli("layout", "--size", "3-64x3-64", "--count", "--timeout", 0.3, "--json")
    assert done.code == 3 and len(done.summary["counts"]) == 62 * 62
    assert not done.summary["counts"][-1]["complete"]
