"""Finishing a puzzle in a browser: weak entries, Polish, favourites and the theme's options."""
# ruff: noqa: F401, F811 (the fixtures are imported)

from playwright.sync_api import expect
from test_web_no_silent_change import add_list, clue, details, open_grid, page
from web_browser import (
    SQUARE,
    board,
    browser,
    cell,
    downloaded,
    having,
    press,
    retype,
    says,
    url,
)

import crossword_cp as cw

RING = "CAT;60\nCOW;60\nWIN;60\nTEN;60\nTAN;20\n"
SECOND_DOWN = {(0, 2), (1, 2), (2, 2)}


def open_unlocked(page, words, rows):
    add_list(page, words)
    open_grid(page, rows)
    press(page, "Unlock all")


def design(page, side, theme="", pool="", pick=""):
    press(page, "Design from a theme")
    page.get_by_label("Theme entries").fill(theme)
    if pool:
        page.get_by_text("Pick entries from a pool").click()
        page.get_by_label("Pool, one entry").fill(pool)
        retype(page.get_by_label("How many to pick"), pick)
    for name in ("height", "width"):
        retype(page.locator(f"#theme-form [name={name}]"), side)
    press(page, "Design grids")


def test_a_weak_entry_is_marked_and_polished_away_unless_it_is_a_favourite(page):
    add_list(page, RING)
    open_grid(page, "CAT\nO#A\nWIN\n")
    press(page, "Polish")
    says(page, "Every letter is locked")
    press(page, "Unlock all")
    page.get_by_role("button", name="2-Down TAN: ").click()
    expect(page.locator("#entry-verdict")).to_contain_text("Weak: ")
    assert having(page, "#grid", "weak-D") == having(page, "#grid", "lined") == SECOND_DOWN

    press(page, "Favourite")
    page.reload()
    says(page, "The grid is full")
    assert having(page, "#grid", "favourite-D") == SECOND_DOWN
    press(page, "Polish")
    says(page, "nothing better")
    cell(page, "#grid", 1, 2).click()
    press(page, "Replace")
    says(page, "TAN is a favourite")
    press(page, "Favourite")

    press(page, "Polish")
    says(page, "Weak entries go from 1 to 0")
    assert having(page, "#grid", "changed") == {(1, 2)}
    press(page, "Cancel")
    assert board(page, "#grid").rows == ("CAT", "O#A", "WIN")
    press(page, "Polish")
    press(page, "Apply")
    assert board(page, "#grid").rows == ("CAT", "O#E", "WIN")
    assert having(page, "#grid", "lined") == set()


def test_replace_and_refill_leave_a_crossing_favourite_alone(page):
    open_unlocked(page, "CAT\nCOW\nWIN\nTEN\nCAP\nPEN\n", "CAT\nO#E\nWIN\n")
    cell(page, "#grid", 1, 2).click()
    press(page, "Favourite")
    cell(page, "#grid", 0, 1).click()
    press(page, "Replace")
    says(page, "No other word fits here")
    press(page, "Refill corner")
    says(page, "This corner has no other fill")
    press(page, "Undo")
    cell(page, "#grid", 0, 1).click()
    press(page, "Replace")
    says(page, "Apply")


def test_clues_and_references_survive_a_polish_that_moves_blocks(page, tmp_path):
    # Only a block in each corner gets rid of the four entries along the edges.
    draft = cw.Grid(["ABCDE", "FGHIJ", "KLMNO", "PQRST", "UVWXY"])
    cornered = draft.with_cells(dict.fromkeys([(0, 0), (0, 4), (4, 0), (4, 4)], "#"))
    scores = {draft.entry(slot): 10 for slot in draft.slots}
    scores |= {cornered.entry(slot): 60 for slot in cornered.slots}
    words = "".join(f"{word};{score}\n" for word, score in scores.items())
    open_unlocked(page, words, str(draft))
    # This rules out the same fill with its rows as columns.
    cell(page, "#grid", 1, 1).click()
    press(page, "Favourite")
    clue(page, "1-Across").fill("Goes")
    clue(page, "6-Across").fill("Stays")
    clue(page, "7-Across").fill("After 6-Across")
    page.get_by_label("Polish may move blocks").check()
    press(page, "Polish")
    details(page).to_contain_text("4 blocks added")
    details(page).to_contain_text("Clues set asideABCDE")
    press(page, "Apply")
    saved = cw.read_puzzle(downloaded(page, ".ipuz", tmp_path))
    assert saved.grid == cornered
    assert saved.clues == {"4A": "Stays", "6A": "After 4-Across"}


def test_a_design_arrives_with_its_rebus_and_circles(page):
    add_list(page, "ORE\nPOW\nLRE\nDOWNEN\n")
    design(page, 3, "PL[DOWN] (row 1)\nW(EN) (1,2) (row 3)")
    expect(page.locator("#theme-lengths")).to_have_text("Lengths: 3, 3")
    page.locator("#designs button").first.click()
    assert board(page, "#grid").cells[0] == ("P", "L", "DOWN")
    assert having(page, "#grid", "circled") == {(2, 1), (2, 2)}
    assert having(page, "#grid", "pencilled") == {(1, 0), (1, 1), (1, 2)}

    press(page, "Design from a theme")
    page.get_by_label("Theme entries").fill("TOUCH(DOWN)\nTOUCH (DOWN)\nHOT(DOG)(down)")
    expect(page.locator("#theme-lengths")).to_have_text("Lengths: 9, 5, 6")


def test_a_theme_is_picked_from_a_pool(page):
    add_list(page, SQUARE)
    design(page, 3, pool="ZZZ\nO(R)E (down)", pick=1)
    says(page, "move it from the pool to the theme")
    page.get_by_label("Pool, one entry").fill("ZZZ\nO(R)E")
    press(page, "Design grids")
    page.locator("#designs button").first.click()
    assert board(page, "#grid").rows == ("CAT", "ORE", "WEN")
    assert having(page, "#grid", "circled") == {(1, 1)}
