"""The playable page as a file: what it holds, what it hides, and when it may be replaced."""

import base64
import hashlib
import json
import re
from dataclasses import replace

import pytest

import crossword_cp as cw
from crossword_cp.formats.puzzles.output import GridOutput

CLUES = {"1A": "Pet", "3A": "Gain", "1D": "Herd member", "2D": "Perfect score"}
RING = cw.Puzzle(cw.Grid(["CAT", "O#E", "WIN"]), title="Ring", clues=CLUES)


def page_of(puzzle, **options):
    return cw.puzzle_to_bytes(puzzle, "html", **options).decode()


def content_of(page):
    return json.loads(re.search('type="application/json">(.*?)</script>', page)[1])


def test_the_policy_allows_only_the_pages_own_script_and_styles():
    page = page_of(RING)
    policy = re.search('Content-Security-Policy" content="(.*?)"', page)[1]
    assert policy.startswith("default-src 'none'; ") and "unsafe" not in policy
    for directive, tag in (("script-src", 'script type="module"'), ("style-src", "style")):
        code = re.search(f"(?s)<{tag}>(.*?)</(script|style)>", page)[1]
        source = f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
        assert f"{directive} {source};" in policy and cw.player_hashes()[directive] == source


def test_answers_explanations_and_comments_are_not_in_clear():
    xd = cw.puzzle_to_bytes(RING, "xd")
    puzzle = cw.puzzle_from_bytes(b"Explanation: Barnyard theme\nDraft: Private remark\n" + xd)
    page = page_of(puzzle)
    assert not re.search(r'CAT|WIN|"W"|Barnyard|Private', page)


def test_two_diagramless_layouts_differ_only_in_what_is_sealed():
    def shown(rows, **marks):
        puzzle = cw.Puzzle(cw.Grid(rows), diagramless=True, **marks)
        puzzle = replace(puzzle, clues={slot.name: "A clue" for slot in puzzle.grid.slots})
        return content_of(page_of(puzzle))

    with pytest.warns(cw.InputWarning, match="give the layout away"):
        left = shown(["AB#", "CD#"], circles={(0, 0)}, revealed={(1, 1)}, voids={(0, 2)})
    right = shown(["#AB", "#CD"])
    assert {key for key in left if left[key] != right[key]} == {"id", "sealed"}
    assert shown(["..#", "..#"]) == shown(["#..", "#.."])


def test_progress_keeps_its_name_when_a_clue_is_corrected():
    corrected = replace(RING, title="New", clues=CLUES | {"1A": "Tabby"})
    other = replace(RING, grid=cw.Grid(["CAT", "O#A", "WIN"]))
    ids = [content_of(page_of(puzzle))["id"] for puzzle in (RING, corrected, other)]
    # Solvers' browsers hold their work under this name, so no release may change it.
    assert ids[0] == ids[1] == "d239a2cb03a0ad42788b28905c167169" != ids[2]


@pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
def test_two_bare_lists_of_numbers_do_not_share_progress():
    layouts = (["...", ".#.", "..."], ["#..", "...", "..#"])
    pages = [page_of(cw.Puzzle(cw.Grid(rows), diagramless=True)) for rows in layouts]
    assert content_of(pages[0])["id"] != content_of(pages[1])["id"]


def test_a_partly_filled_grid_is_said_to_have_no_answers():
    with pytest.warns(cw.InputWarning, match="cannot check or reveal"):
        page_of(replace(RING, grid=cw.Grid(["CAT", "O#.", "W.."])))


def test_the_page_of_a_found_layout_shows_its_blocks(tmp_path):
    with GridOutput(tmp_path / "layout.html", cw.ClueSheet(clues=CLUES)) as output:
        output.add(cw.Grid(["...", ".#.", "..."]))
    assert content_of((tmp_path / "layout.html").read_text("utf-8"))["drawing"][4]["block"]


def test_a_page_is_replaced_unless_it_was_edited_or_is_not_ours(tmp_path):
    path = tmp_path / "ring.html"
    cw.write_puzzle(RING, path)
    cw.write_puzzle(replace(RING, title="Again"), path)
    written = path.read_text("utf-8")
    assert "<title>Again</title>" in written
    for text in (written.replace("<footer>", "<footer>My blog"), "<!doctype html>\n<p>My blog"):
        path.write_text(text, "utf-8")
        with pytest.raises(cw.InputError, match="would erase"):
            cw.write_puzzle(RING, path)
        assert path.read_text("utf-8") == text


def test_convert_writes_a_page_and_refuses_to_read_it(cli, tmp_path):
    cw.write_puzzle(RING, tmp_path / "ring.xd")
    assert cli("convert", "ring.xd", "ring.html").code == 0
    assert (tmp_path / "ring.html").read_text("utf-8") == page_of(RING)
    refused = cli("convert", "ring.html", "back.xd")
    assert refused.code != 0 and "a page to play in a browser" in refused.err
