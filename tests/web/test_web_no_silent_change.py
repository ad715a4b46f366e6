"""The Fill tab changes nothing that it was not asked to, and says what it does, in a browser."""
# ruff: noqa: F401, F811 (the fixtures are imported)

import json
import re

import pytest
from playwright.sync_api import expect
from web_browser import (
    DESKTOP,
    SQUARE,
    board,
    browser,
    cell,
    choose,
    downloaded,
    drop,
    having,
    new_grid,
    press,
    retype,
    says,
    url,
)

import crossword_cp as cw

# A block in the top left corner takes one from the number of every entry in the lower rows.
ROWS = "AB#CD\n#####\nBAT##\n#####\nWED##\n#####\nEMU##\n"


@pytest.fixture
def page(browser, url):
    """The Fill tab, with no list to read and no symmetry."""
    stored = {"tab": "fill", "fill": {"bundled": False, "symmetry": "none"}}
    items = [{"name": f"crossword-cp.3.{key}", "value": json.dumps(stored[key])} for key in stored]
    state = {"cookies": [], "origins": [{"origin": url.rstrip("/"), "localStorage": items}]}
    faults = []
    with browser.new_context(**DESKTOP, storage_state=state) as context:
        context.on("weberror", lambda fault: faults.append(fault.error))
        page = context.new_page()
        page.goto(url)
        says(page, "Ready to fill")
        yield page
    assert not faults


def add_list(page, text, name="words.dict"):
    drop(page, "#lists", name, text)
    says(page, f"Added {name}")


def open_grid(page, text):
    drop(page, "#grid", "grid.txt", text)
    says(page, "Opened grid.txt")
    page.locator("#fill-symmetry label:has([value=none])").click()


def type_at(page, row, column, text):
    page.locator("#caret").blur()
    cell(page, "#grid", row, column).click()
    page.keyboard.type(text)


def block(page, row, column):
    cell(page, "#grid", row, column).click(button="right")


def clue(page, slot):
    page.get_by_role("tab", name="Clues").click()
    return page.get_by_label(f"Clue for {slot}", exact=True)


def details(page):
    return expect(page.locator("#fill-details"))


def test_a_score_goes_to_the_word_that_it_was_typed_for(page):
    open_grid(page, ROWS)
    cell(page, "#grid", 2, 0).click()
    retype(page.locator("#entry-score"), "0")
    cell(page, "#grid", 4, 1).click()
    says(page, "BAT is banned")
    expect(page.locator("#own-list li")).to_have_text(["BAT banned×"])


def test_references_follow_their_entries_and_stay_as_typed(page, tmp_path):
    open_grid(page, ROWS)
    clue(page, "3-Across").fill("Club")
    clue(page, "4-Across").fill("Marry")
    forms = "{0} across, {1}-ACROSS, {0}A, {1}–Across; {0} and {1} Across"
    clue(page, "5-Across").fill(forms.format(3, 4))
    type_at(page, 2, 0, "wed")
    type_at(page, 4, 0, "bat")
    expect(clue(page, "5-Across")).to_have_value(forms.format(4, 3))

    with page.expect_response("**/api/references"):
        clue(page, "2-Across").press_sequentially("See 3-Across")
    clue(page, "2-Across").press_sequentially(", twice")
    expect(clue(page, "2-Across")).to_have_value("See 3-Across, twice")

    # A download is right even if the page has not been told the new numbers.
    page.route("**/api/references", lambda route: route.abort())
    press(page, "Unlock all")
    block(page, 0, 0)
    assert cw.read_puzzle(downloaded(page, ".ipuz", tmp_path)).clues == {
        "1A": "See 2-Across, twice",
        "2A": "Marry",
        "3A": "Club",
        "4A": forms.format(3, 2),
    }


def test_a_changed_entry_is_reported_until_it_is_dealt_with(page, tmp_path):
    add_list(page, SQUARE)
    open_grid(page, ROWS)
    clue(page, "3-Across").fill("Club")
    clue(page, "5-Across").fill("Not 3-Across")
    press(page, "Unlock all")
    block(page, 2, 2)
    fault = "refers to 3-Across, but the entry that it meant, BAT, has changed to BA"
    clue(page, "5-Across").press_sequentially(", though")
    page.reload()
    expect(page.locator("#remarks")).to_contain_text(fault)
    downloaded(page, ".ipuz", tmp_path)
    details(page).to_contain_text(fault)
    details(page).to_contain_text("so they have no clue: 3A")

    press(page, "Use it")
    press(page, "It is right as it reads")
    expect(page.locator("#remarks")).not_to_contain_text("refers to")
    saved = cw.read_puzzle(downloaded(page, ".ipuz", tmp_path))
    assert saved.clues == {"3A": "Club", "5A": "Not 3-Across, though"}
    details(page).to_be_empty()


def test_locked_letters_stay_and_a_notice_waits_to_be_read(page):
    open_grid(page, "...\nCAT\n...\n")
    type_at(page, 0, 0, " pie")
    assert board(page, "#grid").rows == ("P..", "CAT", "E..")
    says(page, "It would replace the C of CAT")
    for _ in range(3):
        page.keyboard.press("Backspace")
    assert board(page, "#grid").rows == ("...", "CAT", "...")
    details(page).to_contain_text("I was not typed")
    press(page, "OK")
    says(page, "Ready to fill")

    page.get_by_text("Blocks", exact=True).click()
    cell(page, "#grid", 0, 1).hover()
    page.mouse.down()
    for row in (1, 2):
        cell(page, "#grid", row, 1).hover()
    page.mouse.up()
    assert board(page, "#grid").rows == (".#.", "CAT", ".#.")
    says(page, "It would cover the A of CAT")

    page.keyboard.type("*")
    cell(page, "#grid", 1, 0).click()
    page.keyboard.press("Backspace")
    assert board(page, "#grid").rows[1] == ".AT" and not having(page, "#grid", "circled")


def test_a_change_is_shown_before_it_is_made(page):
    add_list(page, "CAT\nCOW\nTEN\nWIN\nBAT\nBOW\n")
    open_grid(page, "CAT\n.#.\n...\n")
    press(page, "Fill")
    says(page, "Filled")
    before = board(page, "#grid")
    press(page, "Replace")
    says(page, "CAT is locked")

    def stored():
        return page.evaluate("sessionStorage['crossword-cp.3.draft']")

    untouched = stored()
    page.locator("#candidates [value=BAT]").click()
    says(page, re.compile(r"Change 2 entries\?This replaces 1 locked letter"))
    assert board(page, "#grid").rows[0] == "BAT" and having(page, "#grid", "changed") == {(0, 0)}
    page.keyboard.press("Escape")
    assert board(page, "#grid") == before and stored() == untouched

    page.locator("#candidates [value=BAT]").click()
    press(page, "Apply")
    assert board(page, "#grid").rows == ("BAT", "O#E", "WIN") and stored() != untouched
    press(page, "Undo")
    assert board(page, "#grid") == before


def test_a_clue_for_an_empty_slot_belongs_to_its_first_answer(page, tmp_path):
    new_grid(page, 3)
    page.keyboard.type("ca")
    clue(page, "1-Across").fill("Pet")
    page.keyboard.press("Control+Enter")
    assert "Ready to fill" in page.locator("#fill-status").inner_text()
    type_at(page, 0, 2, "t")
    expect(clue(page, "1-Across")).to_have_value("Pet")
    type_at(page, 0, 2, "r")
    expect(clue(page, "1-Across")).to_have_value("")
    downloaded(page, "Manuscript PDF", tmp_path)
    details(page).to_contain_text("has 6 empty cells")


def test_typing_follows_the_slot_that_is_shown(page):
    open_grid(page, ".#.\n...\n.#.\n")
    type_at(page, 0, 2, "ten")
    assert board(page, "#grid").rows == (".#T", "..E", ".#N")
    cell(page, "#grid", 1, 1).click()
    page.keyboard.press("ArrowLeft")
    type_at(page, 0, 0, "cow")
    assert board(page, "#grid").rows == ("C#T", "O.E", "W#N")


def test_a_ban_in_a_named_list_holds_and_named_lists_have_an_order(page):
    add_list(page, "BAT;90\nBAG;10\n")
    open_grid(page, "BA.#\n")
    page.get_by_label("strict", exact=True).check()
    press(page, "Fill")
    says(page, "Filled")
    assert board(page, "#grid").rows == ("BAG#",)

    page.get_by_label("square", exact=True).check()
    press(page, "Put strict first")
    page.reload()
    page.get_by_role("tab", name="Search").click()
    page.fill("#query", "CAT")
    expect(page.locator("#matches button")).to_have_text(["CAT 20"])


def test_a_rule_is_blamed_only_if_lifting_it_helps(page):
    add_list(page, "CAT\nCATS\nCOW\nORE\nWEN\nARE\nTIN\n")
    new_grid(page, 3)
    page.get_by_label("Shared roots").select_option("never")
    press(page, "Fill")
    says(page, "cannot be filled")
    details(page).to_contain_text("Why")
    details(page).not_to_contain_text("roots")


def test_each_file_goes_where_it_belongs(page, tmp_path):
    new_grid(page, 3)
    (tmp_path / "mine.txt").write_text("CAT;50\nHORSE;60\n")
    choose(page, "Open file", tmp_path / "mine.txt")
    says(page, "Added mine.txt")
    drop(page, "#grid", "mine.txt", "EMU;50\n")
    says(page, "Replaced mine.txt")
    page.get_by_role("button", name="Keep the earlier mine.txt").click()
    expect(page.locator("#lists li")).to_contain_text(["mine.txt 1 word", "earlier mine.txt 2"])

    letter = "Dear editor,\nI enclose a puzzle for you to consider.\n"
    for text, kind in ((ROWS, "a grid"), (letter, "a letter")):
        drop(page, "#lists", "other.txt", text)
        says(page, f"this is {kind}, not a word list")
    for data, kind in ((b"\x89PNG\r\n\x1a\n\0\xff", "a picture"), (b"%PDF-1.4\n\xe2\xe3", "a PDF")):
        (tmp_path / "scan").write_bytes(data)
        choose(page, "Open file", tmp_path / "scan")
        says(page, f"this is {kind}")
    assert board(page, "#grid").rows == ("...",) * 3

    drop(page, "header", "ring.txt", "CAT\nO.E\nWIN\n")
    says(page, "Opened ring.txt")
    drop(page, "#grid", "gone.txt", "YAK;50\n")
    press(page, "Remove gone.txt")
    page.get_by_text("Alphabets and files", exact=True).click()
    page.get_by_label("Dots in a text grid").check()
    expect(page.locator("#grid .block")).to_have_count(1)
    expect(page.locator("#lists")).not_to_contain_text("gone.txt")


def test_a_circle_leaves_a_search_alone_and_a_ban_elsewhere_says_that_it_stops_it(page, url):
    new_grid(page, 3)
    # This search never answers.
    page.route("**/api/fill", lambda route: None)
    press(page, "Fill")
    type_at(page, 0, 0, "*")
    assert having(page, "#grid", "circled") and "Filling" in page.inner_text("#fill-status")
    with page.context.new_page() as other:
        other.goto(url)
        other.get_by_role("tab", name="Search").click()
        other.fill("#own-word", "bat")
        press(other, "Ban this word")
        says(page, "The search was stopped")


def test_the_latest_work_is_listed_first_and_written_work_is_never_dropped(page, url):
    earlier = page.locator("#shelf option:not([hidden])")
    new_grid(page, 3)
    page.fill("#title", "Begun")
    with page.context.new_page() as other:
        other.goto(url)
        other.fill("#title", "Clued")
        clue(other, "1-Across").fill("Pet")
    expect(earlier.first).to_contain_text("Clued")
    press(page, "New grid")
    expect(earlier.first).to_contain_text("Clued")
    page.evaluate("""() => {
        for (let side = 2; side <= 7; side += 1) for (let width = 2; width <= 7; width += 1) {
            document.getElementById('new-height').value = side;
            document.getElementById('new-width').value = width;
            document.getElementById('new-grid').click();
            const caret = document.getElementById('caret');
            caret.value = ' .';
            caret.dispatchEvent(new Event('input'));
        }
    }""")
    expect(earlier.nth(28)).to_be_attached()
    written = earlier.filter(has_text=re.compile("Clued|Begun"))
    assert written.first.text_content().startswith("Clued")
    assert earlier.count() - written.count() == 29

    page.select_option("#shelf", written.first.get_attribute("value"))
    expect(clue(page, "1-Across")).to_have_value("Pet")
    press(page, "Delete this")
    expect(page.locator("#shelf")).not_to_contain_text("Clued")
    press(page, "Undo")
    expect(page.locator("#title")).to_have_value("Clued")


def test_a_theme_entry_can_be_pinned(page):
    add_list(page, SQUARE)
    press(page, "Design from a theme")
    page.get_by_label("Theme entries").fill("Ten (down, column 3)\nOre (row 2)")
    expect(page.locator("#theme-lengths")).to_have_text("Lengths: 3, 3")
    for side in ("height", "width"):
        retype(page.locator(f"#theme-form [name={side}]"), 3)
    with page.expect_request("**/api/design") as sent:
        press(page, "Design grids")
    assert sent.value.post_data_json["pins"] == {"Ten": [None, 2], "Ore": [1, None]}
    page.locator("#designs button").first.click()
    assert board(page, "#grid").rows == ("CAT", "ORE", "WEN")
