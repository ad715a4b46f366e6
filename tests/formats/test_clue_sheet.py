"""What a layout that is written to a puzzle file keeps of its source."""

import json

import pytest

from crossword_cp import Grid, Puzzle, read_clue_sheet, read_puzzle, write_puzzle
from crossword_cp.formats.puzzles.output import GridOutput

CLUES = {"1A": "Pet", "3A": "Gain", "1D": "Herd member", "2D": "Perfect score"}
LAYOUT = Grid(["...", ".#.", "..."])
NO_BLOCKS_STORED = {
    "kind": ["crossword/diagramless"],
    "title": "Ring",
    "puzzle": [[0] * 3] * 3,
    "clues": {
        "Across": [[1, "Pet"], [3, "Gain"]],
        "Down": [[1, "Herd member"], [2, "Perfect score"]],
    },
}


def written(source, extension="ipuz"):
    target = str(source.with_name(f"out.{extension}"))
    with GridOutput(target, read_clue_sheet(source)) as output:
        output.add(LAYOUT)
    return read_puzzle(target)


@pytest.mark.parametrize("extension", ["puz", "ipuz"])
def test_a_puzzle_file_gives_its_title_and_clues_but_no_letter(tmp_path, extension):
    solved = Puzzle(Grid(["CAT", "O#E", "WIN"]), title="Ring", clues=CLUES, circles={(0, 1)})
    write_puzzle(solved, tmp_path / "solved.xd")
    (tmp_path / "bare.ipuz").write_text(json.dumps(NO_BLOCKS_STORED))
    for name in ("solved.xd", "bare.ipuz"):
        expected = Puzzle(LAYOUT, title="Ring", clues=CLUES, diagramless=True)
        assert written(tmp_path / name, extension) == expected


@pytest.mark.parametrize(
    ("text", "clues"),
    [
        ("Across\n1. Pet ~ CAT\n3. Gain\nDown\n1. Herd\nmember\n2. Perfect score", CLUES),
        ("A: 1(3) 3=WIN\nD: 1 2", {}),
        ("...\n.#.\n...\n", {}),
        (
            "Number,Direction,Clue,Length\n1,A,Pet,3\n3,A,,3\n1,D,,\n2,D,5 + 5,",
            {"1A": "Pet (3)", "2D": "5 + 5"},
        ),
    ],
)
def test_a_clue_list_gives_what_wording_it_has(tmp_path, text, clues):
    (tmp_path / "clues").write_text(text)
    assert written(tmp_path / "clues").clues == clues


def test_the_layout_command_keeps_the_clues(cli, tmp_path):
    lists = "Across\n1. Pet\n4. Gain\n5. Sum\nDown\n1. Herd\n2. Go\n3. Ten"
    assert cli("layout", "clues", "--size", 3, "-o", "out.ipuz", clues=lists).code == 0
    assert read_puzzle(tmp_path / "out.ipuz").clues["4A"] == "Gain"
