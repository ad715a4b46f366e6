"""Carrying a puzzle through a fill, and writing it."""

import json
import random
import warnings
from dataclasses import replace
from xml.etree import ElementTree

import puz
import pytest
from typer.testing import CliRunner

from crossword_cp import Grid, InputError, InputWarning, write_puzzle
from crossword_cp.cli.app import build
from crossword_cp.formats.puzzles.output import GridOutput
from crossword_cp.formats.puzzles.read import read_grid, read_puzzle
from crossword_cp.formats.render.svg import odds_svg, puzzle_svg
from crossword_cp.puzzle.document import ClueSheet, Puzzle

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")

CLUES = {"1A": "Pet", "3A": "Gain", "1D": "Herd member", "2D": "Perfect score"}
RING = Puzzle(Grid(["CAT", "O#E", "WIN"]), title="Ring", clues=CLUES, circles={(0, 1)})
OTHER = Grid(["CAT", "O#A", "WIN"])
WORDS = [
    "a",
    "café",
    "Ω≈😀",
    "<script>",
    "&amp;",
    "<i>x</i>",
    "~",
    '"',
    "## Grid",
    "<!--",
    "\\",
    ":",
]


def random_puzzle(rng, bars):
    height, width = rng.randint(1, 6), rng.randint(1, 6)
    texts = rng.choice(
        ["AB#", "AB.#", ".#", "A.", "ЙÉ字#", "01$:!#.", ["CH", "A/B", "ЩИ", "S", "#"]]
    )
    cells = [(r, c) for r in range(height) for c in range(width)]

    def some(cells):
        return {cell for cell in cells if rng.random() < 0.15}

    def phrase():
        return " ".join(rng.choices(WORDS, k=rng.randint(0, 3)))

    grid = Grid(
        [rng.choices(texts, k=width) for _ in range(height)],
        bars_right=some(cell for cell in cells if bars and cell[1] < width - 1),
        bars_below=some(cell for cell in cells if bars and cell[0] < height - 1),
    )
    return Puzzle(
        grid,
        title=phrase(),
        author=phrase(),
        copyright=phrase(),
        notes="\n".join(phrase() for _ in range(3)).strip(),
        clues={slot.name: phrase() for slot in grid.slots},
        circles=some(cells),
        shading={cell: f"#{rng.getrandbits(24):06x}" for cell in sorted(some(cells))},
        voids=some(cell for cell in cells if grid[cell] == "#"),
        diagramless=rng.random() < 0.3,
    )


@pytest.mark.parametrize("extension", ["puz", "ipuz", "xd", "txt"])
def test_random_puzzles_read_back_equal(tmp_path, monkeypatch, extension):
    monkeypatch.setattr("os.fsync", lambda _: None)
    rng, path = random.Random(1), tmp_path / f"a.{extension}"
    for _ in range(500):
        puzzle = random_puzzle(rng, bars=extension != "puz")
        write_puzzle(puzzle, path, force=True)
        if extension == "puz":
            circles = {*puzzle.circles, *puzzle.shading}
            puzzle = replace(puzzle, circles=circles, shading={}, voids=set())
        expected = Puzzle(puzzle.grid) if extension == "txt" else puzzle
        assert read_puzzle(path, keep_accents=True) == expected


def test_a_refill_keeps_the_clues_of_entries_that_come_out_the_same():
    assert RING.cleared_grid() == Grid(["...", ".#.", "..."])
    with pytest.warns(InputWarning, match="changed: 2D$"):
        refilled = RING.with_grid(OTHER)
    assert refilled == replace(RING, grid=OTHER, clues=CLUES | {"2D": ""})
    with warnings.catch_warnings(action="error"):
        assert RING.with_grid(RING.grid) == RING


def test_clearing_keeps_a_rebus():
    assert Puzzle(Grid([["CH", "A", "T"]])).cleared_grid() == Grid([["CH", ".", "."]])


def test_a_clue_follows_its_slot_to_a_new_number():
    assert RING.with_grid(Grid(["##T", "##E", "WIN"])).clues == {"1D": CLUES["2D"], "2A": "Gain"}


def test_a_clue_for_an_open_slot_is_kept_with_a_note():
    with pytest.warns(InputWarning, match="before their slots were full: 2D$"):
        assert replace(RING, grid=Grid(["CAT", "O#.", "WIN"])).with_grid(RING.grid) == RING


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"clues": {"9A": "x"}}, "no such slot"),
        ({"circles": {(3, 0)}}, "outside the grid"),
        ({"voids": {(0, 0)}}, "must be a block"),
        ({"shading": {(0, 0): '"/><script>'}}, "not a colour"),
    ],
)
def test_a_puzzle_checks_its_fields(fields, message):
    with pytest.raises(InputError, match=message):
        Puzzle(RING.grid, **fields)


def test_puzpy_sees_the_title_the_rebus_and_the_clue_order(tmp_path):
    grid = RING.grid.with_cells({(0, 0): "CH"})
    write_puzzle(replace(RING, grid=grid, title="Кольцо"), tmp_path / "a.puz")
    file = puz.read(tmp_path / "a.puz")
    assert (file.title, file.solution) == ("Кольцо", "CATO.EWIN")
    assert file.rebus().get_rebus_solution(0) == "CH"
    assert file.markup().get_markup_squares() == [1]
    assert [clue.text for clue in file.clue_numbering().down] == [CLUES["1D"], CLUES["2D"]]


def test_a_diagramless_does_not_show_its_blocks(tmp_path):
    for name in ("a.puz", "a.ipuz"):
        with GridOutput(tmp_path / name, ClueSheet(clues=CLUES)) as output:
            output.add(RING.cleared_grid())
        assert read_puzzle(tmp_path / name).clues == CLUES
    file = puz.read(tmp_path / "a.puz")
    assert (file.puzzletype, file.fill) == (puz.PuzzleType.Diagramless, "----:----")
    written = json.loads((tmp_path / "a.ipuz").read_text())
    assert "diagramless" in written["kind"][0]
    assert (written["puzzle"], written["solution"][1][1]) == ([[0] * 3] * 3, "#")


@pytest.mark.parametrize(
    ("name", "message"), [("a.puz", "cannot hold shading"), ("a.txt", "title, clues, circles")]
)
def test_what_a_format_leaves_out_is_noted_once(tmp_path, name, message):
    template = replace(RING, shading={(0, 0): "#cccccc"})
    with pytest.warns(InputWarning) as notes, GridOutput(tmp_path / name, template) as output:
        output.add(RING.grid)
        output.add(RING.grid)
    assert sum(message in str(each.message) for each in notes) == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.puz", "cannot hold bars"),
        ("a.jpz", "read but not written"),
        ("a.txt", "would erase what is in it"),
        ("missing/a.ipuz", "cannot be written"),
    ],
)
def test_a_refusal_comes_before_the_search(tmp_path, name, message):
    (tmp_path / "a.txt").write_text("<ACROSS PUZZLE>")
    with pytest.raises(InputError, match=message):
        GridOutput(tmp_path / name, Puzzle(Grid(["...."], bars_right=[(0, 1)])))
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


@pytest.mark.parametrize("name", ["a.txt", "a.puz"])
def test_no_grid_leaves_the_old_file(tmp_path, name):
    (tmp_path / name).write_text("old")
    GridOutput(tmp_path / name, force=True).close()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.xd").write_text("old")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        write_puzzle(RING, tmp_path / "a.xd", force=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_every_grid_is_kept_when_a_search_is_interrupted(tmp_path):
    (tmp_path / "a-2.xd").write_text("unrelated")
    for name in ("a.txt", "a.xd"):
        with pytest.raises(KeyboardInterrupt), GridOutput(tmp_path / name) as output:
            output.add(RING.grid)
            output.add(OTHER)
            raise KeyboardInterrupt
    assert (tmp_path / "a.txt").read_text() == f"{RING.grid}\n\n{OTHER}\n"
    assert [read_grid(tmp_path / name) for name in ("a.xd", "a-3.xd")] == [RING.grid, OTHER]
    assert (tmp_path / "a-2.xd").read_text() == "unrelated"


def elements(svg, tag):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def texts(svg):
    return ["".join(element.itertext()) for element in elements(svg, "text")]


def test_text_stays_text_in_svg():
    hostile = "<script>&\0]]>"
    svg = puzzle_svg(replace(RING, title=hostile, clues={"1A": f"<i>a</i> {hostile}"}))
    assert not elements(svg, "script")
    assert {"<script>&]]>", "a <script>&]]>", "3", "W"} <= set(texts(svg))
    rng = random.Random(2)
    for puzzle in (random_puzzle(rng, bars=True) for _ in range(100)):
        assert len(elements(puzzle_svg(puzzle), "circle")) == len(puzzle.circles - puzzle.voids)


def test_an_unsolved_svg_gives_nothing_away():
    assert "W" not in texts(puzzle_svg(RING, unsolved=True))
    svg = puzzle_svg(replace(RING, diagramless=True), unsolved=True)
    assert {rect.get("fill") for rect in elements(svg, "rect")} == {"#ffffff"}
    assert "Pet" in texts(svg)


def test_certain_cells_differ_from_nearly_certain_ones():
    svg = odds_svg([[0, 1e-12, 0.5, 1 - 1e-12, 1]])
    assert len({rect.get("fill") for rect in elements(svg, "rect")[1:6]}) == 5
    assert texts(svg)[:3] == ["<1", "50", ">99"]
    with pytest.raises(InputError, match="from 0 to 1"):
        odds_svg([[float("nan")]])


def test_convert(tmp_path):
    def convert(*arguments):
        return CliRunner().invoke(build(("convert",)), ["convert", *map(str, arguments)])

    puzzle = replace(RING, grid=RING.grid.with_cells({(1, 2): "É"}))
    write_puzzle(puzzle, tmp_path / "a.xd")
    assert convert(tmp_path / "a.xd", tmp_path / "a.puz").exit_code == 0
    assert convert(tmp_path / "a.puz", "-o", tmp_path / "a.puz", "--diagramless").exit_code == 0
    assert read_puzzle(tmp_path / "a.puz", keep_accents=True) == replace(puzzle, diagramless=True)
    assert convert(tmp_path / "a.puz").stdout == "CAT\nO#É\nWIN\n"
    assert json.loads(convert(tmp_path / "a.puz", "--to", "ipuz").stdout)["title"] == "Ring"
    assert "unknown format" in str(convert(tmp_path / "a.puz", "--to", "docx").exception)
