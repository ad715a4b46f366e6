"""The Fill tab, in a browser: from a theme to a manuscript."""
# ruff: noqa: F401, F811 (the fixtures are imported)

import os
import random
import re
import string

import pytest
from conftest import ROOT
from playwright.sync_api import expect
from web_browser import (
    LAPTOP,
    PHONE,
    SQUARE,
    board,
    browser,
    cell,
    choose,
    downloaded,
    drop,
    having,
    new_grid,
    only_words,
    open_puzzle,
    page,
    press,
    retype,
    says,
    screenshot,
    tab_to,
    url,
)

import crossword_cp as api
from crossword_cp.native import is_compiled
from crossword_cp.puzzle.symmetry import orbit

THEME = ["SHEETMUSIC", "COVERSTORY", "PILLOWTALK", "BLANKETBAN"]


def test_the_example_is_filled_and_downloaded_after_a_polish_is_stopped(page, tmp_path):
    page.get_by_role("tab", name="Fill").click()
    press(page, "Try an example")
    says(page, "Filled")
    first = board(page, "#grid")
    press(page, "Undo")
    problem = api.FillProblem(board(page, "#grid"), api.read_words())
    assert "." in str(problem.grid) and api.check(problem, first) == []
    press(page, "Redo")

    press(page, "Polish")
    press(page, "Stop")
    says(page, "The fill is as it was")

    page.fill("#title", "Trial run")
    page.reload()
    for extension in (".puz", ".ipuz"):
        path = downloaded(page, extension, tmp_path)
        assert path.name == f"trial-run{extension}"
        saved = api.read_puzzle(path)
        assert (saved.grid, saved.title) == (first, "Trial run")
    assert saved.cleared_grid() == problem.grid
    press(page, "Undo")
    assert board(page, "#grid") == problem.grid


def test_blocks_follow_each_symmetry_and_a_drag_is_one_step(page):
    new_grid(page, 7)
    page.get_by_text("Blocks", exact=True).click()
    for symmetry in api.Symmetry:
        page.locator(f"#fill-symmetry label:has([value={symmetry}])").click()
        cell(page, "#grid", 0, 2).click()
        blocks = dict.fromkeys(orbit(symmetry, (0, 2), 7, 7), "#")
        assert board(page, "#grid") == api.Grid(["." * 7] * 7).with_cells(blocks)
        cell(page, "#grid", 0, 2).click()
    cell(page, "#grid", 3, 0).drag_to(cell(page, "#grid", 3, 1))
    assert board(page, "#grid").rows[3] == "##....."
    press(page, "Undo")
    assert "#" not in str(board(page, "#grid"))


def test_fill_by_keyboard_alone(page):
    tab_to(page, "#diagramless-tab")
    page.keyboard.press("ArrowRight")
    tab_to(page, "#new-height")
    for key in ("4", "Tab", "4", "Tab", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type(".cax")
    for key in ("Backspace", "t", "Enter"):
        page.keyboard.press(key)
    assert board(page, "#grid").rows == ("#CAT", "....", "....", "...#")

    expect(page.locator("#slot-heading")).to_have_text("4-Across")
    expect(page.locator("#candidates-status")).to_contain_text("Each leads to a whole fill")
    tab_to(page, "#candidates button")
    page.keyboard.press("ArrowRight")
    word = page.locator("#candidates button").nth(1).get_attribute("value")
    page.keyboard.press("Enter")
    typed = board(page, "#grid")
    assert typed.rows[1] == word
    page.keyboard.press("Control+Enter")
    says(page, "Filled")
    assert api.check(api.FillProblem(typed, api.read_words()), board(page, "#grid")) == []
    page.keyboard.press("Control+z")
    assert board(page, "#grid") == typed

    page.keyboard.press("Space")
    page.keyboard.press("Delete")
    page.keyboard.type("[star]q")
    assert [row[0] for row in board(page, "#grid").cells] == ["#", "STAR", "Q", "."]


@pytest.mark.skipif(not is_compiled(), reason="only the compiled search counts its dead ends")
def test_a_long_fill_can_be_stopped_and_tries_another_way_each_time(page):
    new_grid(page, 10)
    press(page, "Fill")
    says(page, re.compile(r"[1-9] s"))
    # None of these changes the grid, so none stops the search.
    page.keyboard.press("Delete")
    page.fill("#title", "Open")
    says(page, "Filling")
    page.keyboard.press("Escape")
    says(page, "Stopped with no fill")
    retype(page.get_by_label("Time limit"), "0.3")
    seeds = set()
    for _ in range(2):
        with page.expect_request("**/api/fill") as sent:
            press(page, "Fill")
        seeds.add(sent.value.post_data_json["seed"])
        says(page, "Out of time with no fill")
    assert len(seeds) == 2
    expect(page.locator("#grid .trouble").first).to_be_visible()
    assert page.locator("#grid .conflict").count() == 0


def test_own_lists_survive_a_reload_and_a_conflict_is_highlighted(page, tmp_path):
    chance = random.Random(0)
    padding = ("".join(chance.choices(string.ascii_uppercase, k=30)) for _ in range(100_000))
    square = ["CAT", "ORE", "WEN", "COW", "ARE", "TEN"]
    (tmp_path / "big.dict").write_text("".join(f"{word};50\n" for word in [*square, *padding]))
    new_grid(page, 3)
    page.keyboard.type("ca")
    page.get_by_label("Bundled English list").uncheck()
    choose(page, "Add list", tmp_path / "big.dict")
    says(page, "100,006 words")
    drop(page, "#lists", "empty.txt", "\n")
    says(page, re.compile("did not work.*empty.txt"))
    page.reload()
    press(page, "Fill")
    says(page, "Filled: score 300")
    assert board(page, "#grid").rows == ("CAT", "ORE", "WEN")

    drop(page, "#lists", "bans.txt", "WEN;0\nZZZ;5")
    expect(page.locator("#lists")).to_contain_text("overrides 1 ban (WEN)")
    press(page, "Put bans.txt first")
    expect(page.locator("#lists li").first).to_contain_text("bans.txt")
    press(page, "Clear fill")
    press(page, "Fill")
    says(page, "cannot be filled")
    press(page, "Remove bans.txt")
    expect(page.locator("#lists li")).to_have_count(1)

    cell(page, "#grid", 2, 2).click()
    page.keyboard.type("q")
    press(page, "Fill")
    says(page, "The red slots conflict")
    words = api.read_words(tmp_path / "big.dict")
    conflict = api.explain(api.FillProblem(board(page, "#grid"), words)).cells
    assert (2, 2) in conflict and having(page, "#grid", "conflict") == conflict
    page.get_by_role("button", name="Erase the Q at row 3, column 3").hover()
    assert having(page, "#grid", "pointed") == {(2, 2)}
    press(page, "Erase the Q at row 3, column 3")
    says(page, "Filled")


def changed(before, after):
    return {cell for cell in before.white_cells() if before[cell] != after[cell]}


def test_from_a_theme_to_a_manuscript(page, tmp_path):
    page.get_by_role("tab", name="Fill").click()
    press(page, "Design from a theme")
    page.get_by_label("Theme entries").fill("Sheet music\nCover story\nPillow talk\nBlanket ban\n")
    expect(page.locator("#theme-lengths")).to_have_text("Lengths: 10, 10, 10, 10")
    press(page, "Design grids")
    page.locator("#designs button").first.click()
    says(page, "A grid round your theme")
    grid = board(page, "#grid")
    theme = [slot for slot in grid.slots if grid.entry(slot) in THEME]
    assert len(theme) == 4 and "." not in str(grid)

    if os.environ.get("CROSSWORD_CP_SCREENSHOTS"):
        cell(page, "#grid", *grid.slots[0].cells[0]).click()
        press(page, "Polish")
        says(page, "Apply")
        expect(page.locator("#candidates-status")).to_contain_text("lead")
        screenshot(page, "fill.png")
        press(page, "Cancel")

    page.get_by_role("tab", name="Clues").click()
    page.get_by_label(f"Clue for {theme[0]}", exact=True).fill("Score")
    page.fill("#title", "Bedding")
    saved = api.read_puzzle(downloaded(page, ".ipuz", tmp_path))
    assert saved.clues == {theme[0].name: "Score"}
    assert saved.given == {cell for slot in theme for cell in slot.cells}
    for name in ("Manuscript PDF", "Solver's PDF"):
        assert downloaded(page, name, tmp_path).read_bytes().startswith(b"%PDF")


def test_an_entry_is_replaced_banned_and_chosen_and_the_rest_is_kept(page):
    page.get_by_role("tab", name="Fill").click()
    press(page, "Try an example")
    says(page, "Filled")
    first = board(page, "#grid")
    slot, words = first.slots[0], api.read_words()
    far = {cell for cell in first.white_cells() if cell[0] > 9}

    def reworked(action):
        action()
        press(page, "Apply")
        says(page, "Changed")
        now = board(page, "#grid")
        assert having(page, "#grid", "changed") == changed(first, now) != set()
        assert changed(first, now).isdisjoint(far) and now.rows[2].endswith("BLACKSQUARE")
        assert all(now.entry(s) in words for s in now.slots if now.entry(s) != first.entry(s))
        press(page, "Undo")
        assert board(page, "#grid") == first
        return now.entry(slot)

    def take_the_second():
        press(page, "Replace")
        page.locator("#fill-details .offer").nth(1).click()

    assert reworked(take_the_second) != first.entry(slot)
    reworked(lambda: press(page, "Refill corner"))
    other = page.locator(f"#candidates button:not(.unproved, [value={first.entry(slot)}])").first
    word = other.get_attribute("value")
    assert reworked(other.click) == word
    assert reworked(lambda: press(page, "Ban")) != first.entry(slot)
    expect(page.locator("#own-words")).to_contain_text("1 ban")
    reworked(lambda: press(page, "Mend"))


def test_words_are_searched_scored_and_taken_from_a_named_list(page):
    new_grid(page, 3)
    page.keyboard.type("ca")
    page.get_by_label("Bundled English list").uncheck()
    page.get_by_label("square", exact=True).check()
    page.get_by_role("tab", name="Search").click()
    page.fill("#query", "?e*")
    expect(page.locator("#matches button b")).to_have_text(["TEN", "WEN"])
    page.locator("#matches button").first.click()
    retype(page.locator("#own-score"), "80")
    press(page, "Set")
    says(page, "TEN now scores 80")
    press(page, "Fill")
    says(page, "score 330")
    page.get_by_role("tab", name="Entry").click()
    expect(page.locator("#entry-score")).to_have_value("50")
    retype(page.locator("#entry-score"), "60")
    page.keyboard.press("Enter")
    says(page, "CAT now scores 60")
    page.reload()
    press(page, "Fill")
    says(page, "score 340")


def test_the_page_s_defaults_give_the_fill_that_python_does(page):
    path = ROOT / "examples" / "themed.txt"
    page.get_by_role("tab", name="Fill").click()
    choose(page, "Open file", path)
    says(page, "Opened themed.txt")
    press(page, "Fill")
    says(page, "Filled")
    problem = api.FillProblem(api.read_grid(path), api.read_words())
    assert board(page, "#grid") == api.first(problem).grid


def test_extras_and_wild_cells_last_from_opening_to_download(page, tmp_path):
    page.get_by_role("tab", name="Fill").click()
    text = "Title: Pets\nEditor: An Editor\nMood: calm\n\n\nCAT\nO#E\nWIN\n\n\nA1. Pet ~ CAT\n"
    drop(page, "#fill", "pets.xd", text)
    says(page, "Opened pets.xd")
    page.reload()
    page.locator("#title").fill("Animals")
    saved = downloaded(page, ".xd", tmp_path).read_text()
    assert all(line in saved for line in ("Title: Animals", "Editor: An Editor", "Mood: calm"))

    drop(page, "#fill", "wild.txt", "C*T#\n")
    says(page, "Opened wild.txt")
    page.reload()
    expect(cell(page, "#grid", 0, 1)).to_have_attribute("data-faint", "*")
    assert api.read_grid(downloaded(page, ".txt", tmp_path)).wild == {(0, 1)}


def test_a_rule_is_switched_off_by_its_remedy(page):
    new_grid(page, 3)
    cell(page, "#grid", 1, 1).click(button="right")
    only_words(page, "RAN\nRUN\nNAB\nNIB\n")
    press(page, "Fill")
    expect(page.locator("#fill-details")).to_contain_text("The search could not avoid")
    page.get_by_label("Shared roots").select_option("never")
    press(page, "Fill")
    press(page, "Allow shared roots")
    says(page, "Filled")
    expect(page.get_by_label("Shared roots")).to_have_value("allow")
    expect(page.locator("#remarks")).to_contain_text("share the root RUN")


def test_dead_and_tight_slots_and_forced_letters_show_while_typing(page):
    new_grid(page, 3)
    only_words(page, SQUARE)
    page.keyboard.type("ca")
    says(page, "Grey letters are forced")
    expect(cell(page, "#grid", 2, 2)).to_have_attribute("data-faint", "N")
    assert (1, 1) in having(page, "#grid", "tight")
    cell(page, "#grid", 2, 2).click()
    page.keyboard.type("[xx]")
    says(page, "No word can go in")
    assert (2, 2) in having(page, "#grid", "dead")
    press(page, "Fill")
    expect(page.locator("#fill-details .offer")).to_contain_text(["XX"])

    drop(page, "#lists", "only.dict", "LONGER\n")
    says(page, "Replaced")
    press(page, "Fill")
    expect(page.locator("#fill-details")).to_contain_text("No single change was found")


def test_clues_follow_their_entries_and_their_references_are_renumbered(page, tmp_path):
    grid = api.Grid(["....#...", "CATS#DOG", "....#..."])
    open_puzzle(page, api.Puzzle(grid), tmp_path / "pets.ipuz")
    page.get_by_role("tab", name="Clues").click()
    page.get_by_label("Clue for 8-Across").fill("Foes of 9-Across, 2 down and 6- and 7-Down")
    page.keyboard.press("Enter")
    page.keyboard.type("Dog of 99-Down")
    for warning in ("99-Down, but the grid has no such entry", "has its answer, DOG"):
        expect(page.locator("#clue-list")).to_contain_text(warning)

    page.locator("#fill-symmetry label:has([value=none])").click()
    page.get_by_text("Bars", exact=True).click()
    box = cell(page, "#grid", 0, 1).bounding_box()
    page.mouse.click(box["x"] + box["width"] - 4, box["y"] + box["height"] / 2)
    cell(page, "#grid", 0, 0).click(button="right")
    page.get_by_text("Circles", exact=True).click()
    cell(page, "#grid", 1, 5).click()
    saved = api.read_puzzle(downloaded(page, ".ipuz", tmp_path))
    assert saved.clues["7A"] == "Foes of 8-Across, 1 down and 5- and 6-Down"
    assert (saved.grid.bars_right, saved.circles) == ({(0, 1)}, {(1, 5)})

    page.get_by_text("Letters", exact=True).click()
    page.get_by_label("Clue for 8-Across").focus()
    page.locator("#caret").focus()
    page.keyboard.type("h")
    expect(page.get_by_label("Clue for 8-Across")).to_have_value("")
    press(page, "Use it")
    expect(page.get_by_label("Clue for 8-Across")).to_have_value("Dog of 99-Down")


def test_candidates_stay_where_they_are_under_the_pointer(page):
    page.get_by_role("tab", name="Fill").click()
    page.locator("#candidates").hover()
    orders = page.evaluate("""async () => {
        const { WordButtons } = await import('./words/buttons.js');
        const list = document.getElementById('candidates'), buttons = new WordButtons(list);
        const read = () => [...list.children].map(b => b.value + (b.onclick ? '' : '!')).join(' ');
        for (const texts of ['ABC', 'DCA'])
            buttons.show([...texts].map(text => ({text, score: 1, onPress() {}})));
        const held = read();
        list.dispatchEvent(new Event('mouseleave'));
        return [held, read()];
    }""")
    assert orders == ["A B! C D", "D C A"]


@pytest.mark.parametrize("page", [PHONE, LAPTOP], indirect=True, ids=["phone", "laptop"])
def test_on_a_small_screen_whatever_a_button_does_is_in_view(page):
    width = page.viewport_size["width"]
    press(page, "Try an example")
    says(page, "in doubt")
    expect(page.locator("#map")).to_be_in_viewport(ratio=0.9)
    cell(page, "#map", 0, 0).click()
    expect(page.locator("#layout-details .offer").first).to_be_in_viewport()
    before = cell(page, "#map", 0, 0).bounding_box()["width"]
    page.locator("#layout-zoom-in").click()
    assert cell(page, "#map", 0, 0).bounding_box()["width"] > 1.4 * before
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    new_grid(page, 99)
    says(page, "whole number from 1 to 64")
    expect(page.locator("#fill-status")).to_be_in_viewport(ratio=0.9)
    new_grid(page, 4)
    expect(page.locator("#grid")).to_be_in_viewport(ratio=0.9)
    cell(page, "#grid", 1, 0).click()
    page.keyboard.insert_text("qéqq")
    assert board(page, "#grid").rows[1] == "QÉQQ"
    press(page, "Fill")
    expect(page.locator("#fill-details .offer").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
