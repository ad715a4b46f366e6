"""The page's Solve tab, and its downloads as other programs read them."""

import ipuz
import puz
from playwright.sync_api import expect
from test_player import RING, rows
from web_browser import (  # noqa: F401
    browser,
    choose,
    downloaded,
    give_clues,
    open_puzzle,
    page,
    press,
    url,
)

import crossword_cp as cw

# ruff: noqa: F811


def player(page):
    frame = page.frame_locator("#player iframe")
    expect(frame.locator("#keys")).to_be_focused()
    return frame


def test_type_answers_keeps_the_clues_and_the_work_with_or_without_blocks(page):
    across = "".join(f"{number} Flat clue\n" for number in (1, 4, 6, 7, 8))
    down = "".join(f"{number} Tall clue\n" for number in (1, 2, 3, 4, 5))
    give_clues(page, f"Across\n{across}Down\n{down}", 5, "rotational")
    press(page, "Find layouts")
    press(page, "Layout 1")
    press(page, "Type answers")
    frame = player(page)
    page.keyboard.type("cat")
    page.keyboard.press("Backspace")
    page.keyboard.type("b")
    typed = rows(frame)
    assert "CAB" in typed[0] and "#" in typed[0]
    expect(frame.locator("#current-clue")).to_have_text("1 Across Flat clue")
    page.get_by_label("Place the blocks myself").check()
    expect(frame.locator("#place-block")).to_be_visible()
    assert rows(frame) == ["....."] * 5
    page.get_by_label("Place the blocks myself").uncheck()
    expect(frame.locator("#place-block")).to_be_hidden()
    player(page)
    page.reload()
    assert rows(player(page)) == typed


def test_a_file_opens_for_solving_and_downloads_as_convert_writes_it(page, tmp_path):
    source = tmp_path / "ring.xd"
    source.write_bytes(b"Explanation: Round we go\n" + cw.puzzle_to_bytes(RING, "xd"))
    page.get_by_role("tab", name="Solve").click()
    choose(page, "Open file", source)
    frame = player(page)
    page.keyboard.type("cat\nwin\no\ne")
    expect(frame.locator("#explanation")).to_have_text("Round we go")
    saved = downloaded(page, ".html", tmp_path)
    assert saved.read_bytes() == cw.convert(source, to="html").data
    choose(page, "Open file", saved)
    expect(page.locator("#solve-notes")).to_contain_text("a page to play")
    assert rows(frame) == list(RING.grid.rows)


def test_the_fill_tabs_puzzle_plays_and_other_programs_read_its_downloads(page, tmp_path):
    open_puzzle(page, RING, tmp_path / "source.xd")
    across_lite = puz.read(str(downloaded(page, ".puz", tmp_path)))
    assert (across_lite.title, across_lite.solution) == ("Ring", "CATO.EWIN")
    assert across_lite.clues == ["Pet", "Herd member", "Perfect score", "Gain"]
    parsed = ipuz.read(downloaded(page, ".ipuz", tmp_path).read_text("utf-8"))
    assert parsed["solution"] == [list(row) for row in RING.grid.rows]
    assert parsed["clues"]["Down"] == [[1, "Herd member"], [2, "Perfect score"]]
    assert downloaded(page, ".html", tmp_path).read_bytes() == cw.puzzle_to_bytes(RING, "html")
    page.get_by_role("tab", name="Solve").click()
    press(page, "Play the Fill tab's puzzle")
    frame = player(page)
    assert rows(frame) == ["...", ".#.", "..."]
    expect(frame.locator("#current-clue")).to_have_text("1 Across Pet")
