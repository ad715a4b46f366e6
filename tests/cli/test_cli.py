import subprocess
import sys

import pytest

RING = {"g": "...\n.#.\n...\n", "w": "CAT\nCOW\nTEN\nWIN\n"}
FILL = ("fill", "g", "--words", "w")
MINI = ("layout", "--size", 5, "--across", "1,4,6,7,8", "--down", "1 2 3 4 5")


def test_text_output_has_a_blank_line_between_grids(cli):
    done = cli(*FILL, "--all", **RING)
    assert sorted(done.out.strip().split("\n\n")) == ["CAT\nO#E\nWIN", "COW\nA#I\nTEN"]
    assert done.code == 0 and "2 fills, and there are no others" in done.err


@pytest.mark.parametrize(("asked", "ran"), [("auto", "bitset"), ("table", "table")])
def test_json_output(cli, asked, ran):
    done = cli(*FILL, "--all", "--json", "--encoding", asked, **RING)
    assert done.grids == ["CAT/O#E/WIN", "COW/A#I/TEN"] and done.err == ""
    expected = {"status": "solved", "count": 2, "complete": True, "encoding": ran}
    assert expected.items() < done.summary.items()


def test_count_prints_only_the_number(cli):
    assert cli(*FILL, "--count", **RING).out == "2\n"
    assert len(cli(*FILL, "--count", "--json").records) == 1


def test_the_bundled_list_fills_standard_input_and_the_fill_passes_check(cli):
    filled = cli("fill", "-", stdin="#....\n.....\n.....\n.....\n....#\n")
    assert filled.code == 0 and cli("check", "-", stdin=filled.out).code == 0


def test_impossible_exits_1_with_a_reason(cli):
    done = cli(*FILL, "--json", g="..#", w="CAT")
    assert (done.code, done.summary["complete"]) == (1, True)
    assert "1-Across" in done.summary["reason"]


@pytest.mark.parametrize("seconds", [0, 0.5])
def test_a_time_out_exits_3(cli, seconds):
    done = cli("fill", "g", "--timeout", seconds, "--json", g=("." * 9 + "\n") * 9)
    assert (done.code, done.summary["status"], done.summary["complete"]) == (3, "timeout", False)


def test_a_first_layout_reports_uniqueness(cli):
    one = cli(*MINI, "--start", 2, "--json")
    assert one.grids == ["#...#/...../...../...../#...#"] and one.summary["unique"] is True
    many = cli("layout", "--size", 5, "--json")
    assert len(many.grids) == 1 and many.summary["unique"] is False


def test_output_file_is_replaced_only_by_a_result(cli, tmp_path):
    assert cli(*FILL, "--min-score", 99, "-o", "g", **RING).code == 1
    assert (tmp_path / "g").read_text() == RING["g"]
    assert cli(*FILL, "--all", "-o", "g").out == ""
    assert (tmp_path / "g").read_text().count("#") == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["g", "w"]


def test_check(cli):
    assert cli("check", "f", "--words", "w", f="CAT\nO#E\nWIN", **RING).code == 0
    wrong = cli("check", "f", "--words", "w", "--json", f="CAT\nO#E\nWAN")
    assert wrong.code == 1 and "WAN" in wrong.summary["faults"][0]
    assert cli("check", "f", "--words", "w", "--given", "t", t="...\n.#.\nWAN").code == 0
    layout = cli(*MINI, "--start", 2).out
    assert cli("check", "-", *MINI[1:], "--symmetry", "super", stdin=layout).code == 0
    assert cli("check", "-", "--start", 1, stdin=layout).code == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("fill", "missing"), "missing: cannot be read"),
        (("fill", "."), "cannot be read"),
        ((*FILL, "--all", "--count"), "cannot be used together"),
        ((*FILL, "--limit", 0), "--limit"),
        ((*FILL, "--jobs", 0), "--jobs"),
        ((*FILL, "--encoding", "frontier"), "unknown encoding"),
        ((*FILL, "-o", "nowhere/out"), "nowhere/out: cannot be written"),
        (("fill", "-", "--words", "-"), "standard input"),
        (("layout",), "--size"),
        (("layout", "--size", "big"), "ROWSxCOLS"),
        (("layout", "--size", 65), "limit of 64"),
        (("layout", "--size", 3, "--across", "1"), "--down"),
        (("layout", "--size", 3, "--across", "1,x", "--down", "1"), "'x' is not a clue number"),
    ],
)
def test_bad_input_gets_one_message_and_exit_2(cli, arguments, message):
    done = cli(*arguments, "--json", **RING)
    assert (done.code, done.out) == (2, "")
    assert message in done.err and done.err.count("\n") == 1


def test_control_characters_in_a_file_name_are_not_sent_to_the_terminal(cli):
    assert "\x1b" not in cli("fill", "\x1b[2Jgrid").err


def test_the_portable_kernels_search_exactly_as_the_vector_ones_do(cli):
    arguments = ("fill", "g", "--limit", 50, "--min-score", 40)
    vector = cli(*arguments, g=("." * 5 + "\n") * 5)
    assert vector.code == 0
    assert cli(*arguments, env={"CROSSWORD_CP_PORTABLE": "1"}).out == vector.out


def test_without_the_compiled_search_it_fills_through_cp_sat_and_says_so_once():
    program = (
        "import crossword_cp.native as native; native.is_compiled = lambda: False; "
        "from crossword_cp.cli import main; main()"
    )

    def run(*arguments):
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(command, input="CA.#", capture_output=True, text=True, check=True)

    assert "compiled" not in run("--version").stdout
    filled = run("fill", "-", "--limit", "2")
    assert filled.stderr.count("without a C compiler") == 1 and "(table, " in filled.stderr
    assert "compiler" not in run("fill", "-", "--encoding", "table").stderr


def test_an_unfinished_grid_is_no_fill_but_its_blocks_can_be_checked(cli):
    done = cli("check", "g", g="CAT\n...\n...\n")
    assert done.code == 1 and "--symmetry rotational" in done.err
    assert cli("check", "g", "--symmetry", "rotational").code == 0
