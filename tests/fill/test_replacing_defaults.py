"""What `fill --replace` may add, what it says when it cannot, and clues that are yet to come."""

import pytest

from crossword_cp import FillProblem, Grid, WordList, read_words, solve

RING = "CAT\nO#O\nWEE\n"
ENUMERATED = "Title: T\n\n\nCAT\nO#O\nWEE\n\n\nA1. (3) ~ CAT\nA3. (3) ~ WEE\n\n"
ENUMERATED += "D1. (3) ~ COW\nD2. Digit (3) ~ TOE\n"


def offered(cli, *args, **files):
    done = cli("fill", "g", "--json", "--replace", *args, **files)
    return {change["new"] for each in done.summary["alternatives"] for change in each}


def test_new_entries_from_the_bundled_list_score_50_and_old_ones_stay(cli):
    files = {"g": "QUAIR\nZ####\nZ####\n"}
    usual = offered(cli, "1A", "--limit", "40", **files)
    assert min(map(read_words().score, usual)) >= 50


@pytest.mark.parametrize(
    ("word", "opt_out"), [("EATS", "--allow-shared-roots"), ("SHIT", "--no-screen")]
)
def test_a_shared_root_or_screened_word_must_be_asked_for(cli, word, opt_out):
    files = {"g": "EAT#MOON\n", "w": f"EAT\nMOON\nSTAR\n{word}\n"}
    assert offered(cli, "2A", "-w", "w", **files) == {"STAR"}
    assert offered(cli, "2A", "-w", "w", opt_out) == {"STAR", word}
    assert offered(cli, f"2A={word}", "-w", "w") == {word}


def test_excused_words_share_roots_only_with_each_other():
    grid, words = Grid(["EAT#....#....."]), WordList(["EATS", "EATEN", "EATER"])
    problem = FillProblem(grid, words, no_shared_roots=True, excused=["EAT", "EATS", "EATER"])
    assert [str(fill) for fill in solve(problem, limit=5)] == ["EAT#EATS#EATER"]


def test_a_failure_names_the_entry_and_the_cause(cli):
    files = {"g": RING, "w": "CAT\nCOW\nTOE\nWEE\n", "t": "CAT\n.#.\n...\n"}
    args = "--replace", "1D", "--given", "t", "--min-score", "40", "--json"
    reason = cli("fill", "g", "-w", "w", *args, **files).summary["reason"]
    assert "1-Down (COW)" in reason
    assert "can take only words that are ruled out" in reason


def test_a_new_entry_gets_its_enumeration(cli, tmp_path):
    files = {"p.xd": ENUMERATED, "w": "CAT\nCOW\nTOE\nWEE\n"}
    cli("fill", "p.xd", "-w", "w", "--replace", "1A=c-ut", "-o", "q.xd", **files)
    assert "A1. (1-2) ~ CUT" in (tmp_path / "q.xd").read_text()
    assert "D2. Digit (3) ~ TOE" in (tmp_path / "q.xd").read_text()


def test_a_bare_enumeration_is_a_blank_clue(cli):
    said = " ".join(cli("check", "p.xd", "--json", **{"p.xd": ENUMERATED}).summary["warnings"])
    assert "blank clues: 1-Across CAT" in said
    assert "same clue" not in said
    assert "no clue for 3 of the 4 entries" in cli("convert", "p.xd", "m.pdf").err


def test_a_typed_entry_with_a_hopeless_rebus_can_be_dropped(cli):
    files = {"g": "CA[XX]\n.#.\n...\n", "w": "CAT\nCOW\nTOE\nWEE\n"}
    remedies = cli("explain", "g", "-w", "w", "--json", **files).summary["remedies"]
    assert "drop 1-Across (CAXX)" in remedies
