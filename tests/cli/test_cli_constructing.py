import pytest

RING = {"g": "...\n.#.\n...\n", "w": "CAT;60\nCOW;50\nTEN;50\nWIN;25\n"}
FILL = ("fill", "g", "--words", "w", "--json")
ACROSS, DOWN = "CAT/O#E/WIN", "COW/A#I/TEN"


@pytest.mark.parametrize(
    ("arguments", "grids"),
    [
        (("--ban", "1a=cat"), [DOWN]),
        (("--ban", "cat"), []),
        (("--pattern", "1-Across=?a*"), [ACROSS]),
        (("--slot-min-score", "3A=50"), [DOWN]),
        (("--slot-words", "1A=mine"), ["CUT/O#E/WIN"]),
        (("--require", "cut"), ["COW/U#I/TEN", "CUT/O#E/WIN"]),
        (("--slots", "1A"), ["CAT/.#./...", "COW/.#./..."]),
    ],
)
def test_rule_options(cli, arguments, grids):
    assert cli(*FILL, "--all", *arguments, mine="CUT", **RING).grids == grids


def test_a_fill_reports_its_mean_and_weakest_entries(cli):
    summary = cli(*FILL, **RING).summary
    assert summary["mean_score"] == 46.25 and summary["weakest"][0]["word"] == "WIN"


def test_best_shows_improvements_and_its_proof(cli):
    files = {"g": "...\n.##\n.##\n", "w": "CAT;90\nCOW;10\nDOG;60\nDIG;55\n"}
    done = cli(*FILL, "--best", **files)
    assert len(done.grids) == 1 and '"score": 115, "bound": 115, "optimal": true' in done.out
    assert "score 115 of at most" in cli(*FILL[:-1], "--best").err


def test_one_region_is_cleared_and_refilled(cli):
    files = {"g": "CAT#...#...\n", "w": "CAT\nDOG\n"}
    assert cli(*FILL, "--region", "2A", **files).grids == ["CAT#DOG#..."]
    assert cli(*FILL, "--clear", "--slots", "1A", "--ban", "CAT").grids == ["DOG#...#..."]


def test_explain_draws_the_conflict_and_fill_points_to_it(cli):
    arguments = ("g", "--words", "w", "--min-score", 50)
    assert "crossword-cp explain" in cli("fill", *arguments, **RING).err
    done = cli("explain", *arguments)
    assert done.code == 1 and "?" in done.out and "--min-score 25" in done.err
    assert cli("explain", "g", "--words", "w").code == 0


def test_candidates(cli):
    done = cli("candidates", "g", "1A", "--words", "w", **RING)
    assert done.out.split() == ["CAT", "60", "proved", "COW", "50", "proved"]
    assert cli("candidates", "g", "7A", "--words", "w").code == 2


def test_check_adds_an_editors_warnings_without_failing(cli):
    done = cli("check", "f", "--words", "w", "--json", f="CAT\nO#E\nWIN", **RING)
    assert done.code == 0 and "unchecked" in done.summary["warnings"][0]


def test_a_refill_keeps_the_puzzle_and_drops_only_stale_clues(cli, tmp_path):
    from crossword_cp import Grid, Puzzle, read_puzzle, write_puzzle

    clues = {"1A": "Pet", "3A": "Triumph", "1D": "Cattle", "2D": "Decade"}
    write_puzzle(Puzzle(Grid(ACROSS.split("/")), title="Ring", clues=clues), tmp_path / "p.ipuz")
    done = cli("fill", "p.ipuz", "--clear", "--words", "w", "--pattern", "1A=CU?", "-o", "p.ipuz",
               w="CUT\nCOW\nTEN\nWIN")  # fmt: skip
    refilled = read_puzzle(tmp_path / "p.ipuz")
    assert refilled.title == "Ring" and refilled.clues.keys() == {"3A", "1D", "2D"}
    assert "1A" in done.err


def test_an_option_that_an_encoding_cannot_honour_is_refused_by_name(cli):
    done = cli(*FILL, "--best", "--pangram", "--encoding", "table", **RING)
    assert done.code == 2 and "table encoding cannot honour the best fill under" in done.err
