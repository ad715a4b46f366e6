"""A file is replaced only if nothing that a person put in it is lost."""

import os
from dataclasses import replace

import puz
import pytest

from crossword_cp import Grid, InputError, Puzzle, read_puzzle, write_puzzle
from crossword_cp.formats.overwriting import require_replaceable
from crossword_cp.formats.puzzles.output import GridOutput, render
from crossword_cp.formats.puzzles.read import read_clue_sheet
from crossword_cp.formats.render.svg import odds_svg

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")

CLUES = {"1A": "Pet", "3A": "Gain", "1D": "Herd member", "2D": "Perfect score"}
RING = Puzzle(Grid(["CAT", "O#E", "WIN"]), title="Ring", clues=CLUES)
OTHER = Grid(["CAT", "O#A", "WIN"])
FORMATS = ["puz", "ipuz", "xd"]


@pytest.fixture
def file(tmp_path):
    def write(content, name="file"):
        path = tmp_path / name
        if isinstance(content, Puzzle):
            content = render(content, path.suffix[1:], name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def refusal(path, **options):
    """The message, or None if the file may be replaced. `force` always allows it."""
    require_replaceable(path, **options, force=True)
    try:
        require_replaceable(path, **options)
    except InputError as error:
        assert "force" in str(error)
        return str(error)
    return None


@pytest.mark.parametrize(
    "content",
    [
        "",
        "CAT\nO#E\nWIN\n\nCOW\nA#I\nTEN\n",
        "AB\r\nCD\r\n",
        "?.#\n...\n",
        "[CH]A|T~\nЙ.*\n",
        pytest.param("CAT\nO#E\nWIN\n\n" * 100_000, id="a long listing"),
        "-36 0\nd -42 14 0\n0\n",
    ],
)
def test_a_plain_result_is_replaced(file, content):
    assert refusal(file(content)) is None


@pytest.mark.parametrize("form", ["cnf", "mzn", "xcsp", "pb", "pbtxt"])
def test_an_exported_model_is_replaced(cli, tmp_path, form):
    assert cli("export", "layout", "c", "--size", 3, "-o", f"m.{form}", c="1 4 5\n1 2 3").code == 0
    assert refusal(tmp_path / f"m.{form}") is None


def test_our_own_pictures_are_replaced_and_no_others(file):
    for ours in (file(RING, "a.pdf"), file(RING, "a.svg"), file(odds_svg([[0.5]]))):
        assert refusal(ours) is None
    annotated = render(RING, "pdf", "a") + b"9 0 obj (Recheck 2-Down) endobj\n%%EOF\n"
    for theirs in (annotated, b"%PDF-1.4\n%%EOF", b'<svg width="3"><title>Logo</title></svg>'):
        assert refusal(file(theirs))


@pytest.mark.parametrize(
    "content",
    [
        "CAT;60\nCOW;50\n",
        "CAT\nCOW\nTEN\nWIN\n",
        "cat\ncow\nten\n",
        "CAT\nHORSE\n",
        "Across\n1 Pet\nDown\n1 Bed\n",
        "1 4 5\n1 2 3\n",
        "My best grid\n\nCAT\nO#E\nWIN\n",
        "<ACROSS PUZZLE>",
        b"\x89PNG\r\n\x1a\n\0",
    ],
)
def test_lists_and_unknown_content_are_kept(file, content):
    assert refusal(file(content), carried=RING)


def test_an_oblong_fill_without_blocks_is_known_by_its_size(file):
    assert refusal(file("CATS\nAREA\n"), carried=Puzzle(Grid(["....", "...."]))) is None


def test_a_device_and_a_new_file_need_no_leave(tmp_path):
    assert refusal(os.devnull, outputs=[os.devnull]) is None
    assert refusal(tmp_path / "new", inputs=[None, "-"]) is None


def test_an_input_or_another_output_is_known_by_any_path(file, tmp_path):
    grid = file("...\n.#.\n...\n")
    os.link(grid, tmp_path / "hard")
    (tmp_path / "soft").symlink_to(grid)
    for alias in (tmp_path / "hard", tmp_path / "soft", f"{tmp_path}/./file"):
        assert "also an input" in refusal(alias, inputs=[grid])
    with pytest.raises(InputError, match="another output"):
        require_replaceable(tmp_path / "new", outputs=[f"{tmp_path}/./new"], force=True)


def test_a_grid_is_filled_in_place_unless_it_has_remarks(file):
    for text, is_refused in (("3 3\nc__\n_#_\n___", False), ("For my aunt\n\n...\n.#.\n...", True)):
        path = file(text)
        assert bool(refusal(path, carried=read_puzzle(path), inputs=[path])) == is_refused


@pytest.mark.parametrize("kind", FORMATS)
def test_a_puzzle_file_is_plain_without_clues_credits_or_notes(file, kind):
    plain = Puzzle(RING.grid, clues={"1A": "(3)"}, given={(0, 0)})
    assert refusal(file(plain, f"a.{kind}")) is None
    for part, value in {"clues": CLUES, "author": "Anon", "notes": "Tricky"}.items():
        path = file(replace(plain, **{part: value}), f"a.{kind}")
        assert f"its {part}" in refusal(path)
        assert f"its {part}" in refusal(path, carried=Puzzle(OTHER))


@pytest.mark.parametrize("kind", FORMATS)
def test_a_puzzle_is_reworked_in_place(file, kind):
    path = file(RING, f"a.{kind}")
    with GridOutput(path, read_puzzle(path), inputs=[path]) as output:
        output.add(OTHER)
    write_puzzle(replace(read_puzzle(path), title="Loop"), path)
    assert read_puzzle(path) == replace(RING.with_grid(OTHER), title="Loop")


@pytest.mark.parametrize("kind", FORMATS)
def test_a_search_may_be_run_again_until_a_clue_is_written(tmp_path, kind):
    path = tmp_path / f"out.{kind}"
    template = Puzzle(Grid(["CAT", ".#.", "..."]), title="Ring", clues={"1A": "Pet"})
    for fill in (OTHER, RING.grid):
        with GridOutput(path, template) as output:
            output.add(fill)
    with pytest.raises(InputError, match="erase its solution"):
        write_puzzle(template, path)
    write_puzzle(RING, path)
    with pytest.raises(InputError, match="erase its clues"):
        GridOutput(path, template)
    assert read_puzzle(path) == RING


def test_a_layout_keeps_off_a_solution_but_not_off_an_earlier_layout(file):
    path = file(replace(RING, diagramless=True), "d.puz")
    sheet = read_clue_sheet(path)
    assert "its solution" in refusal(path, carried=sheet, inputs=[path])
    assert refusal(file(sheet.on(RING.cleared_grid()), "e.puz"), carried=sheet) is None


def test_a_scrambled_solution_is_kept(file):
    locked = puz.load(render(Puzzle(Grid(["CATS", "AREA", "TEN#"])), "puz", "a"))
    locked.lock_solution(1234)
    path = file(locked.tobytes(), "a.puz")
    assert "locked with a key" in refusal(path, carried=read_puzzle(path))


def test_a_puzzle_does_not_become_a_bare_grid_in_place(file):
    path = file(render(RING, "xd", "a"), "a.txt")
    assert "its clues" in refusal(path, carried=read_puzzle(path), inputs=[path])


def test_convert_asks_for_force(cli, file):
    source, target = file(RING, "a.xd"), file(replace(RING, title="Older"), "b.puz")
    done = cli("convert", source, target)
    assert done.code == 2 and "erase its title; name another file, or use --force" in done.err
    assert read_puzzle(target).title == "Older"
    assert cli("convert", source, target, "--force").code == 0
    assert cli("convert", source, target).code == 0
    assert cli("convert", source, source, "--to", "svg").code == 2
    assert read_puzzle(source) == read_puzzle(target) == RING
