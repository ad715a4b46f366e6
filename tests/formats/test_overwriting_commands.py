"""Each command that writes a file keeps to the rule that no one's work is erased."""

import io
import re

import pytest
from pypdf import PdfReader

from crossword_cp import Grid, Puzzle, read_grid, read_puzzle, write_puzzle

WORK = "Ideas for Sunday:\nask about the theme\n"
FILES = {
    "grid": "C..\n...\n...\n",
    "words": "CAT\nORE\nWED\nCOW\nARE\nTED\n",
    "clues": "Across: 1 4 5\nDown: 1 2 3\n",
}
SQUARE = Grid(["CAT", "ORE", "WED"])
CLUES = {"1A": "Pet", "4A": "Mine find", "5A": "Marry", "1D": "Herd member"}
FILL = ["--words", "words", "--allow-shared-roots", "--jobs", 1]
LAYOUT = ["layout", "clues", "--size", "3x3", "--jobs", 1]
GENERATE = ["generate", "--size", "3x3", "--jobs", 1]
WRITERS = {
    "fill": ["fill", "grid", *FILL, "-o"],
    "layout": [*LAYOUT, "-o"],
    "summary": [*LAYOUT, "--summary", "-o"],
    "intended": ["layout", "--intended", "square.xd", "--jobs", 1, "-o"],
    "generate": [*GENERATE, "-o"],
    "clueless": [*GENERATE, "--clueless"],
}


@pytest.mark.parametrize("writer", WRITERS)
def test_work_is_erased_only_by_force(cli, tmp_path, writer):
    write_puzzle(Puzzle(SQUARE), tmp_path / "square.xd")
    refused = cli(*WRITERS[writer], "out", out=WORK, **FILES)
    assert refused.code == 2 and "would erase" in refused.err and "--force" in refused.err
    assert (tmp_path / "out").read_text() == WORK
    assert cli(*WRITERS[writer], "out", "--force").code == 0
    assert (tmp_path / "out").read_text() != WORK


@pytest.mark.parametrize("writer", WRITERS)
def test_a_plain_result_is_written_over(cli, tmp_path, writer):
    write_puzzle(Puzzle(SQUARE), tmp_path / "square.xd")
    assert cli(*WRITERS[writer], "out", out="#Q\nQ#\n", **FILES).code == 0
    assert "#Q" not in (tmp_path / "out").read_text()


@pytest.mark.parametrize("command", [["fill"], ["generate", "--fill", "--template"]])
def test_a_puzzle_is_filled_in_place_but_not_over_another(cli, tmp_path, command):
    begun = Puzzle(Grid(["CAT", "...", "..."]), title="Mine", clues={"1A": "Pet"})
    write_puzzle(begun, tmp_path / "mine.ipuz")
    write_puzzle(Puzzle(SQUARE, clues=CLUES), tmp_path / "other.ipuz")
    refused = cli(*command, "mine.ipuz", *FILL, "-o", "other.ipuz", **FILES)
    assert refused.code == 2 and "its clues" in refused.err
    assert read_puzzle(tmp_path / "other.ipuz").clues == CLUES
    assert cli(*command, "mine.ipuz", *FILL, "-o", "mine.ipuz").code == 0
    filled = read_puzzle(tmp_path / "mine.ipuz")
    assert (filled.grid, filled.title, filled.clues) == (SQUARE, "Mine", {"1A": "Pet"})


def test_a_template_with_a_title_is_not_written_over_without_force(cli, tmp_path):
    text = "My Sunday grid\n\nCAT\n...\n...\n"
    command = ["generate", "--template", "mine", "--jobs", 1, "-o", "mine"]
    refused = cli(*command, mine=text)
    assert refused.code == 2 and "the text around its grid" in refused.err
    assert (tmp_path / "mine").read_text() == text
    assert cli(*command, "--force").code == 0
    assert (tmp_path / "mine").read_text() == "CAT\n...\n...\n"


def test_layout_keeps_its_source_and_intended_reworks_it(cli, tmp_path):
    write_puzzle(Puzzle(SQUARE, clues=CLUES), tmp_path / "p.ipuz")
    refused = cli("layout", "p.ipuz", "--jobs", 1, "-o", "p.ipuz")
    assert refused.code == 2 and "its solution" in refused.err
    assert cli("layout", "--intended", "p.ipuz", "--jobs", 1, "-o", "p.ipuz").code == 0
    puzzle = read_puzzle(tmp_path / "p.ipuz")
    assert (puzzle.grid, puzzle.clues, puzzle.diagramless) == (SQUARE, CLUES, True)


def test_the_solvers_copy_of_a_diagramless_gives_nothing_away(cli, tmp_path):
    grid = Grid(["#SPA", "SEAT", "EASE", "ART#"])
    write_puzzle(Puzzle(grid, clues={slot.name: "Clue" for slot in grid.slots}), tmp_path / "p.xd")
    assert cli("layout", "--intended", "p.xd", "--jobs", 1, "-o", "d.ipuz").code == 0
    assert read_grid(tmp_path / "d.ipuz") == grid

    def printed(name, *options):
        """Count the black squares on the page, and give its text."""
        assert cli("convert", "d.ipuz", "-o", name, *options).code == 0
        data = (tmp_path / name).read_bytes()
        if name.endswith(".svg"):
            return len(re.findall(b'<rect [^>]*fill="#000000"', data)), data.decode()
        page = PdfReader(io.BytesIO(data)).pages[0]
        drawing = page.get_contents().get_data()
        return len(re.findall(rb"\b0 0 0 rg\s+n [-\d. ]+ re", drawing)), page.extract_text()

    for name in ("copy.pdf", "copy.svg"):
        assert printed(name)[0] == 2
        blocks, text = printed(name, "--unsolved")
        assert blocks == 0 and "symmetr" in text
        blocks, text = printed(name, "--unsolved", "--no-hints")
        assert blocks == 0 and "symmetr" not in text
