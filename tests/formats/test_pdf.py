"""PDFs, read back by another library."""

import io
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import reportlab
from pypdf import PdfReader
from typer.testing import CliRunner

from crossword_cp import (
    Grid,
    InputError,
    InputWarning,
    Puzzle,
    puzzle_to_bytes,
    read_puzzle,
    write_puzzle,
)
from crossword_cp.cli.app import build
from crossword_cp.formats.puzzles.output import GridOutput
from crossword_cp.formats.render.pdf import puzzle_pdf

MINI = Puzzle(
    Grid(["#ÉTÉ", "ЖУКИ", ["Ω", "HEART", "Ñ", "#"]]),
    title="Crème brûlée",
    author="Anon",
    copyright="© 2026",
    notes="Mind the accents",
    clues={
        "1A": "Saison <i>chaude</i>",
        "4A": "Насекомые",
        "5A": "Ωμέγα ♥",
        "1D": "H<sub>2</sub>O",
        "2D": "Two\nlines",
        "3D": "Łódź",
        "4D": "Last",
    },
)


def pages(data):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(data)).pages]


def placed(data):
    """The page, x and y of each piece of text, under that text."""
    found = {}
    for number, page in enumerate(PdfReader(io.BytesIO(data)).pages):

        def visit(text, cm, tm, *_, number=number):
            x, y = (tm[4] * cm[n] + tm[5] * cm[n + 2] + cm[n + 4] for n in (0, 1))
            found.setdefault(text.strip(), []).append((number, x, y))

        page.extract_text(visitor_text=visit)
    return found


def large(side, words):
    """A diagonal pattern of blocks, which at 21 a side makes over 140 entries."""
    rows = [["#" if (r + c) % 6 == 5 else "E" for c in range(side)] for r in range(side)]
    grid, rng = Grid(rows), random.Random(side)
    stock = ["a", "river", "of", "capital", "one", "in", "famous", "who", "perhaps", "city"]
    clues = {s.name: f"q{s.name}q {' '.join(rng.choices(stock, k=words))}" for s in grid.slots}
    return Puzzle(grid, title="Large", author="Anon", clues=clues)


def printed(puzzle, **choices):
    notes = []
    return pages(puzzle_pdf(puzzle, warn=notes.append, **choices)), notes


def test_a_manuscript_has_what_an_editor_asks_for():
    (text,), notes = printed(MINI, contact=["Anon", "anon@example.com"])
    assert text.startswith("Anon anon@example.com Crème brûlée Anon 3 × 4 · 7 entries · 2 blocks")
    for part in ("1 Saison chaude ÉTÉ", "4 Насекомые ЖУКИ", "5 Ωμέγα ♥ ΩHEARTÑ", "3 Łódź ÉИ"):
        assert part in text
    assert "Mind the accents © 2026" in text and notes == []


def test_clues_are_double_spaced_and_answers_are_on_the_right():
    found = placed(puzzle_pdf(replace(MINI, clues={"1A": "First", "5A": "Third"})))
    (first,), (third,) = found["First"], found["Third"]
    answers = [found[answer][0] for answer in ("ÉTÉ", "ЖУКИ", "ΩHEARTÑ")]
    # The blank clue between them keeps its line.
    assert [y for *_, y in answers] == pytest.approx([first[2], first[2] - 22, third[2]])
    assert len({x for _, x, _ in answers}) == 1 and answers[0][1] > 400


def test_a_long_manuscript_loses_no_clue():
    puzzle = large(15, 12)
    puzzle = replace(puzzle, clues={**puzzle.clues, "1A": "q1Aq " + "endless " * 600})
    found, _ = printed(puzzle)
    text = " ".join(found)
    assert all(text.count(f"q{slot.name}q") == 1 for slot in puzzle.grid.slots)
    assert text.count("endless") == 600 and "ACROSS" not in found[0]
    assert all(page.endswith(f"Large · Anon {n}") for n, page in enumerate(found, 1))


@pytest.mark.parametrize(("paper", "size"), [("letter", (612, 792)), ("A4", (595, 842))])
@pytest.mark.parametrize("side", [5, 11, 15, 21])
def test_a_solvers_copy_is_one_page_with_every_clue_on_it(side, paper, size):
    puzzle = large(side, 7)
    data = puzzle_pdf(puzzle, unsolved=True, paper=paper)
    (page,), (text,) = PdfReader(io.BytesIO(data)).pages, pages(data)
    assert (round(page.mediabox.width), round(page.mediabox.height)) == size
    places = [text.index(f"{slot.number} q{slot.name}q") for slot in puzzle.grid.slots]
    assert places == sorted(places) and "E" not in text
    for words, spots in placed(data).items():
        assert not words or all(35 < x < size[0] - 36 and 35 < y < size[1] for _, x, y in spots)


def test_what_cannot_fit_one_page_takes_more_and_says_so():
    puzzle = large(15, 70)
    found, notes = printed(puzzle, unsolved=True)
    assert len(found) > 1 and "too small to read on one page" in notes[0]
    assert all(f"q{slot.name}q" in " ".join(found) for slot in puzzle.grid.slots)


def test_a_solver_sees_only_the_revealed_letters():
    (text,), _ = printed(replace(MINI, revealed={(1, 0)}), unsolved=True)
    assert "Ж" in text and not any(letters in text for letters in ("É", "У", "HEART"))


@pytest.mark.parametrize(
    ("rows", "help_"),
    [
        (["##AB", "CDEF", "GH##"], "half-turn symmetry. Square 1 is in row 1, column 3."),
        (["#AB#", "CDEF", "GHIJ"], "left-right symmetry. Square 1 is in row 1, column 2."),
        (["ABC#", "CDEF", "GHIJ"], "no symmetry. Square 1 is in row 1, column 1."),
    ],
)
def test_a_diagramless_gives_away_only_its_size_and_the_optional_help(rows, help_):
    puzzle = Puzzle(Grid(rows), clues={"1A": "Clue"}, diagramless=True, circles={(1, 1)})
    (text,), notes = printed(puzzle, unsolved=True)
    assert "4 squares wide by 3 squares deep. ACROSS" in text and text.endswith(help_)
    assert "no clue for 6 of the 7" in notes[0] and "circles" in notes[1]
    assert "symmetry" not in printed(puzzle, unsolved=True, hints=False)[0][0]


def test_text_stays_text():
    hostile = '<img src="x.png"/> &amp; <font size=900> \0<b><i>a</b>b</i> </u><para>'
    puzzle = replace(MINI, title=hostile, notes=hostile, clues={"1A": hostile})
    for unsolved in (False, True):
        text = " ".join(printed(puzzle, unsolved=unsolved)[0])
        assert text.count('<img src="x.png"/> &amp; <font size=900>') >= 3


def test_what_cannot_be_printed_is_noted():
    puzzle = replace(MINI, grid=MINI.grid.with_cells({(0, 1): "猫"}), title="犬")
    (text,), (said,) = printed(puzzle)
    assert "犬 (U+72AC), 猫 (U+732B)" in said and "\ufffdTÉ" in text
    assert "wrong order" in printed(replace(MINI, title="שלום"))[1][0]
    assert printed(replace(MINI, title="א is a letter"))[1] == []


def test_another_font(tmp_path):
    latin_only = Path(reportlab.__file__).parent / "fonts/Vera.ttf"
    (text,), (said,) = printed(MINI, font=str(latin_only))
    assert "Crème brûlée" in text and "U+041D" in said
    for content in (b"", b"not a font" * 99, latin_only.read_bytes()[:3000]):
        (tmp_path / "bad.ttf").write_bytes(content)
        with pytest.raises(InputError, match="TrueType"):
            printed(MINI, font=str(tmp_path / "bad.ttf"))


def test_the_same_puzzle_gives_the_same_bytes(tmp_path):
    write_puzzle(MINI, tmp_path / "a.PDF")
    assert (tmp_path / "a.PDF").read_bytes() == puzzle_pdf(MINI)


def test_a_layout_is_printed_as_a_page_to_solve_on(tmp_path):
    with GridOutput(tmp_path / "a.pdf", diagramless=True) as output:
        output.add(Grid(["#..", "...", "..#"]))
    assert pages((tmp_path / "a.pdf").read_bytes()) == ["Crossword 1 2 3 4"]


def convert(*arguments):
    return CliRunner().invoke(build(("convert",)), ["convert", *map(str, arguments)])


def test_convert_prints(tmp_path):
    write_puzzle(MINI, source := tmp_path / "a.ipuz")
    convert(source, tmp_path / "a.pdf", "--title", "New", "--contact", "One", "--contact", "Two")
    assert pages((tmp_path / "a.pdf").read_bytes())[0].startswith("One Two New Anon")
    done = convert(source, "--to", "pdf", "--unsolved", "--paper", "a4")
    assert done.stdout_bytes == puzzle_pdf(MINI, unsolved=True, paper="a4")
    convert(source, source, "--author", "Other")
    assert read_puzzle(source).author == "Other"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--to xd --paper a4", "--paper cannot be used with xd"),
        ("--to svg --no-hints", "--no-hints is for a PDF or SVG with --unsolved"),
        ("--to pdf --unsolved --contact Me", "--contact cannot be used with --unsolved"),
        ("--to pdf --paper a5", "letter or a4"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(cli, tmp_path, arguments, cause):
    write_puzzle(MINI, tmp_path / "a.ipuz")
    assert cause in cli("convert", "a.ipuz", *arguments.split()).err


@pytest.mark.parametrize("name", ["a.docx", "a.PNG", "a.xhtml", "a.rtf", "a.txt.gz"])
def test_a_format_that_is_not_written_is_refused(tmp_path, name):
    for write in (lambda path: write_puzzle(MINI, path), GridOutput):
        with pytest.raises(InputError, match="files cannot be written; write"):
            write(tmp_path / name)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["a.out", "a.grid", "a", "a.2"])
def test_any_other_name_takes_text(tmp_path, name):
    with pytest.warns(InputWarning, match="leaves out the locks"):
        write_puzzle(Puzzle(Grid(["AB"]), given={(0, 0)}), tmp_path / name)
    assert (tmp_path / name).read_text() == "AB\n"


def test_the_library_is_loaded_only_to_print():
    code = "import sys, crossword_cp.formats.render.pdf; print('reportlab' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("sentences", [0, 60, 200])
def test_an_overflowing_copy_has_its_grid_and_clues_on_the_first_page(sentences):
    puzzle = replace(large(21, 30), notes="Some notes. " * sentences)
    found, _ = printed(puzzle, unsolved=True)
    assert "q1Aq" in found[0] and len(found[0].split()) > 300
    assert all(" ".join(found).count(f"q{slot.name}q") == 1 for slot in puzzle.grid.slots)


def test_hints_in_the_notes_are_optional_help():
    puzzle = MINI.with_hints(["old"]).with_hints(["it has left-right symmetry", "1A has 3 letters"])
    (text,), _ = printed(puzzle, unsolved=True)
    assert text.endswith("Optional help: it has left-right symmetry; 1A has 3 letters.")
    assert text.count("symmetry") == 1 and "old" not in text
    svg = puzzle_to_bytes(puzzle, "svg", unsolved=True, hints=False).decode()
    for copy in (printed(puzzle, unsolved=True, hints=False)[0][0], svg):
        assert "Mind the accents" in copy and "symmetry" not in copy
    assert '" fill="#000000" stroke' not in svg
    assert '" fill="#000000" stroke' in puzzle_to_bytes(MINI, "svg", unsolved=True).decode()
