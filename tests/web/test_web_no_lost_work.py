"""Nothing that a user has typed, opened or added is lost, in a browser."""
# ruff: noqa: F401, F811 (the fixtures are imported)

import warnings
from base64 import b64encode
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from test_web import SERVE_WITH_A_TOKEN, serving
from web_browser import (
    MARKUP,
    board,
    browser,
    cell,
    choose,
    downloaded,
    drop,
    new_grid,
    open_puzzle,
    page,
    press,
    says,
    url,
)

import crossword_cp as api

RING = api.Grid(["CAT", "O#E", "WIN"])
CLUED = api.Puzzle(RING, clues={"1A": "Pet", "3A": "Triumph", "1D": "Grazer", "2D": "X"})


def test_an_opened_puzzle_keeps_what_the_page_does_not_show(page, tmp_path):
    grid = api.Grid(["CATS", "....", "...."], bars_right=[(1, 2), (2, 2)])
    puzzle = api.Puzzle(grid, title=MARKUP, notes="Kept", clues={"1A": "Pets"}, circles={(1, 1)})
    open_puzzle(page, puzzle, tmp_path / "barred.ipuz")
    page.reload()
    press(page, "Fill")
    says(page, "Filled")
    saved = api.read_puzzle(downloaded(page, ".ipuz", tmp_path))
    assert replace(saved, given=()) == puzzle.with_grid(saved.grid) and saved.clues == {
        "1A": "Pets"
    }
    assert api.check(api.FillProblem(grid, api.read_words()), saved.grid) == []
    press(page, "Download .puz")
    says(page, "cannot hold bars")
    downloaded(page, ".txt", tmp_path)
    expect(page.locator("#fill-details")).to_contain_text("leaves out")
    downloaded(page, ".ipuz", tmp_path)
    says(page, "Downloaded")
    expect(page.locator("#fill-details")).to_be_empty()

    drop(page, "#lists", MARKUP, f"WORD;50\nMORE;50\n{MARKUP};{MARKUP}")
    for selector in ("#fill-status", "#lists", "#fill-details"):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0


def test_neither_another_window_nor_losing_the_server_loses_work(page, url):
    new_grid(page, 3)
    page.keyboard.type("cat")
    with page.context.new_page() as other:
        other.goto(url)
        expect(other.locator("#grid")).to_contain_text("CAT")
        new_grid(other, 5)
    page.reload()
    says(page, "Ready to fill")
    page.context.set_offline(True)
    press(page, "Fill")
    says(page, "the server cannot be reached")
    page.context.set_offline(False)
    press(page, "Fill")
    says(page, "Filled")
    assert board(page, "#grid").rows[0] == "CAT"


def test_a_link_with_a_token_outlasts_a_reload_and_a_wrong_one_says_so(browser, tmp_path):
    with (
        serving(tmp_path, "--no-browser", command=SERVE_WITH_A_TOKEN) as server,
        browser.new_context() as context,
    ):
        page = context.new_page()
        page.goto(server.url)
        expect(page.locator("#map")).to_be_visible()
        new_grid(page, 3)
        page.keyboard.type("cat")
        page.goto(server.url + "x")
        expect(page.locator("body")).to_contain_text("token is missing or wrong")
        page.goto(server.url)
        page.reload()
        says(page, "Ready to fill")
        press(page, "Fill")
        says(page, "Filled")
        assert board(page, "#grid").rows[0] == "CAT"
        # After a restart of the server, a page that is still open has a stale token.
        page.evaluate("history.replaceState(null, '', '?token=stale')")
        press(page, "Fill")
        says(page, "token is missing or wrong")


def test_two_windows_share_their_lists(page, url):
    page.get_by_role("tab", name="Fill").click()
    with page.context.new_page() as other:
        other.goto(url)
        other.get_by_role("tab", name="Fill").click()
        drop(page, "#lists", "bans.dict", "CAT;0\nCOW;0")
        says(page, "2 bans")
        drop(other, "#lists", "more.dict", "EMU;60")
        says(other, "1 word")
        expect(page.locator("#lists li")).to_contain_text(["bans.dict", "more.dict"])
        page.reload()
        for window in (page, other):
            expect(window.locator("#lists li")).to_contain_text(["bans.dict 2 bans", "more.dict"])


def test_two_windows_keep_their_own_puzzles_and_a_closed_one_is_not_lost(page, url, tmp_path):
    second = api.Puzzle(api.Grid(["AB", "CD"]), title="Second", clues={"1A": "Start"})
    open_puzzle(page, CLUED, tmp_path / "first.ipuz")
    with page.context.new_page() as other:
        other.goto(url)
        open_puzzle(other, second, tmp_path / "second.ipuz")
        expect(page.locator("#shelf")).to_contain_text("Second")
        page.reload()
        assert api.read_puzzle(downloaded(page, ".ipuz", tmp_path)) == CLUED
    page.select_option("#shelf", page.locator("option", has_text="Second").get_attribute("value"))
    assert api.read_puzzle(downloaded(page, ".ipuz", tmp_path)) == second


def test_odd_cells_and_their_clues_are_saved_as_they_came(page, tmp_path):
    grid = api.Grid([["$", "X/Y", "Ñ"], ["A", "#", "B"], ["C", "D", "E"]])
    path = tmp_path / "odd.ipuz"
    open_puzzle(page, replace(CLUED, grid=grid), path)
    expect(page.locator("#word-count")).not_to_be_empty()
    opened = api.read_puzzle(path, keep_accents=True)
    assert opened.grid == grid and len(opened.clues) == 4
    for extension in (".ipuz", ".puz"):
        assert api.read_puzzle(downloaded(page, extension, tmp_path), keep_accents=True) == opened


def test_every_sample_that_the_library_reads_comes_back_as_it_would_write_it(
    page, shared, tmp_path
):
    page.get_by_role("tab", name="Fill").click()
    seen = 0
    for path in sorted((shared / "formats").glob("*/*.*")):
        with warnings.catch_warnings(action="ignore"):
            try:
                puzzle = api.read_puzzle(path, keep_accents=True)
            except api.InputError:
                continue
            api.write_puzzle(puzzle, tmp_path / "expected.ipuz", force=True)
        page.locator("#open-puzzle + input").set_input_files(path)
        if puzzle.grid.paths:
            says(page, "cannot take a grid with paths")
            continue
        says(page, f"Opened {path.name}")
        saved = downloaded(page, ".ipuz", tmp_path)
        assert saved.read_bytes() == (tmp_path / "expected.ipuz").read_bytes(), path.name
        says(page, "Downloaded")
        seen += 1
    assert seen > 40


def test_a_file_that_is_slow_to_read_does_not_replace_one_that_was_opened_after_it(page):
    page.get_by_role("tab", name="Fill").click()
    held = []
    page.route("**/api/puzzle", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/api/puzzle"):
        drop(page, "#grid", "first.txt", "CAT\nO#E\nWIN\n")
    drop(page, "#grid", "second.txt", "BAT\nO#E\nWIN\n")
    page.wait_for_timeout(500)
    held[0].continue_()
    says(page, "Opened second.txt")
    press(page, "Undo")
    assert board(page, "#grid").rows[0] == "CAT"


def test_undo_takes_back_an_entry_at_a_time_and_no_credit(page):
    new_grid(page, 3)
    page.keyboard.type("cat\nore")
    page.fill("#title", "Square")
    page.fill("#author", "A. Setter")
    press(page, "Undo")
    assert board(page, "#grid").rows == ("CAT", "...", "...")
    # The focus is on the button, and the keys still reach the grid.
    page.keyboard.press("Control+z")
    page.keyboard.type("x")
    assert board(page, "#grid").rows == ("X..", "...", "...")
    expect(page.locator("#title")).to_have_value("Square")
    expect(page.locator("#author")).to_have_value("A. Setter")


def test_text_typed_just_before_an_edit_of_the_grid_is_kept(page):
    new_grid(page, 3)
    page.fill("#title", "Square")
    page.get_by_role("tab", name="Clues").click()
    page.get_by_label("Clue for 1-Across").fill("Pet")
    cell(page, "#grid", 1, 0).click()
    page.keyboard.type("ore")
    expect(page.get_by_label("Clue for 1-Across")).to_have_value("Pet")
    expect(page.locator("#title")).to_have_value("Square")


def test_an_edit_after_undoing_too_far_does_not_drop_the_later_puzzle(page):
    new_grid(page, 3)
    page.keyboard.type("cat")
    for _ in range(2):
        press(page, "Undo")
    page.keyboard.type("z")
    for _ in range(2):
        press(page, "Redo")
    assert board(page, "#grid").rows[0] == "CAT"


def test_backspace_after_a_whole_entry_takes_its_last_letter(page):
    new_grid(page, 5)
    cell(page, "#grid", 0, 3).click(button="right")
    cell(page, "#grid", 0, 0).click()
    page.keyboard.type("cat")
    page.keyboard.press("Backspace")
    assert board(page, "#grid").rows[::4] == ("CA.#.", ".#...")


def test_a_rebus_is_typed_in_plain_view(page):
    new_grid(page, 3)
    page.keyboard.type("[new york")
    expect(page.locator("#rebus")).to_be_visible()
    expect(page.locator("#rebus")).to_have_value("new york")
    page.keyboard.type("\n[oops")
    page.keyboard.press("Escape")
    page.keyboard.type("[la]z")
    expect(page.locator("#rebus")).to_be_hidden()
    assert board(page, "#grid").cells == (("NEWYORK", "LA", "Z"), *[(".",) * 3] * 2)


def test_no_typed_letter_is_destroyed_in_silence(page):
    new_grid(page, 3)
    page.keyboard.type("cats")
    says(page, "S was not typed")
    cell(page, "#grid", 2, 2).click(button="right")
    says(page, "Its mirror would cover the C of CAT")
    assert board(page, "#grid").rows == ("CAT", "...", "...")
    cell(page, "#grid", 0, 1).click()
    page.keyboard.type(" u")
    says(page, "It would replace the A of CAT")


@pytest.mark.parametrize("text", ["CAT;50\nDOG;60\n", "emu\nyak\nelk\ngnu\n", "ice cream\nox\n"])
def test_a_list_dropped_on_the_grid_is_added_as_a_list(page, text):
    new_grid(page, 3)
    drop(page, "#grid", "mine.txt", text)
    says(page, "Added mine.txt")
    assert board(page, "#grid").rows == ("...",) * 3
    drop(page, "#grid", "grid.txt", "CAT\nORE\nWEN\n")
    says(page, "Opened grid.txt")


def test_an_empty_list_does_not_keep_the_next_one_out(page, tmp_path):
    for name, text in {"a.txt": "CAT", "b.txt": "", "c.txt": "DOG"}.items():
        (tmp_path / name).write_text(text)
    page.get_by_role("tab", name="Fill").click()
    choose(page, "Add list", sorted(tmp_path.glob("*.txt")))
    says(page, "b.txt")
    expect(page.locator("#lists li")).to_contain_text(["a.txt", "c.txt"])


def test_clues_that_version_1_kept_in_a_file_outlast_a_failed_first_visit(page, url, tmp_path):
    api.write_puzzle(CLUED, tmp_path / "old.ipuz")
    upload = {
        "name": "old.ipuz",
        "base64": b64encode((tmp_path / "old.ipuz").read_bytes()).decode(),
    }
    plain = {"bars_right": [], "bars_below": [], "circles": [], "title": "", "author": ""}
    draft = plain | {"cells": RING.cells, "pencil": [["."] * 3] * 3, "original": "1 old.ipuz"}
    page.evaluate(
        """async ([draft, upload]) => {
            const { transact } = await import('./common/storage.js');
            const originals = {[draft.original]: upload};
            await transact('crossword-cp.1', 'readwrite', s => s.put(originals, 'originals'));
            sessionStorage.clear();
            localStorage.setItem('crossword-cp.1.draft', JSON.stringify({states: [draft], at: 0}));
        }""",
        [draft, upload],
    )
    page.route("**/api/puzzle", lambda route: route.abort())
    page.reload()
    expect(page.locator("#migration-alert")).to_contain_text("old.ipuz")
    page.get_by_role("tab", name="Fill").click()
    page.fill("#title", "Later")
    page.unroute("**/api/puzzle")
    page.reload()
    assert api.read_puzzle(downloaded(page, ".ipuz", tmp_path)) == replace(CLUED, title="Later")


def test_a_text_grid_is_read_again_when_its_dots_are_said_to_be_blocks(page):
    page.get_by_role("tab", name="Fill").click()
    drop(page, "#grid", "ring.txt", "CAT\nO.E\nWIN\n")
    says(page, "Opened ring.txt")
    page.get_by_text("Alphabets and files", exact=True).click()
    page.get_by_label("Dots in a text grid").check()
    expect(page.locator("#grid .block")).to_have_count(1)
    assert board(page, "#grid") == RING
