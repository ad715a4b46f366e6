"""The work that a released page left in a browser is all there on the next visit."""
# ruff: noqa: F401, F811 (the fixtures are imported)

import json
import re

import pytest
from conftest import ROOT
from playwright.sync_api import expect
from test_web import serving
from web_browser import DESKTOP, READ_BOARD, browser, downloaded, press, says

import crossword_cp as cw

RESTORE = """async stored => {
    const done = (target, event) => new Promise(resolve => target[event] = resolve);
    for (const area of ['localStorage', 'sessionStorage'])
        for (const [key, text] of Object.entries(stored[area])) window[area].setItem(key, text);
    for (const {name, version, stores} of stored.indexedDB) {
        const opening = indexedDB.open(name, version);
        opening.onupgradeneeded = () => {
            for (const [store, values] of Object.entries(stores)) {
                const made = opening.result.createObjectStore(store);
                for (const [key, value] of Object.entries(values)) made.put(value, key);
            }
        };
        await done(opening, 'onsuccess');
        opening.result.close();
    }
}"""
TYPED, FILLED = "CA.STAR/.#.#/...#", "CATSTAR/O#E#/WIN#"


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    """A server with the named list that was ticked in version 2."""
    folder = tmp_path_factory.mktemp("server")
    (folder / "words").mkdir()
    (folder / "words" / "pets.dict").write_text("DOG;55\n")
    with serving(folder, "--no-browser", env={"CROSSWORD_CP_DATA": str(folder)}) as server:
        yield server.url


@pytest.fixture(params=["the same window", "a new window"])
def page(browser, url, version, request):
    path = ROOT / "tests" / "frozen" / "browser" / f"version-{version}.json"
    stored, faults = json.loads(path.read_text(encoding="utf-8")), []
    if request.param == "a new window":
        stored["sessionStorage"] = {}
    with browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        # An empty page at the server's address, so that no script runs before the storage is there.
        page.route(f"{url}empty", lambda route: route.fulfill(content_type="text/html", body=""))
        page.goto(f"{url}empty")
        page.evaluate(RESTORE, stored)
        page.goto(url)
        yield page
    assert not faults


def board(page, selector):
    return "/".join(map("".join, page.locator(selector).evaluate(READ_BOARD)))


def sees_the_fill_tab(page, folder, title, author, clues):
    tab = page.locator("#fill")
    expect(page.get_by_role("tab", name="Fill")).to_have_attribute("aria-selected", "true")
    expect(page.locator("#grid")).to_contain_text("WIN")
    assert board(page, "#grid") == FILLED
    fields = {"Title": title, "Author": author, "Minimum score": "45", "Time limit": "12"}
    for label, value in fields.items():
        expect(tab.get_by_label(label)).to_have_value(value)
    for label in ("Allow repeated words", "Keep accents"):
        expect(tab.get_by_label(label)).to_be_checked()
    expect(tab.get_by_label("Bundled English list")).not_to_be_checked()
    expect(page.locator("#fill-symmetry [value=up-down]")).to_be_checked()
    expect(page.locator("#lists li")).to_contain_text(["mine.dict", "general.dict"])

    saved = cw.read_puzzle(downloaded(page, ".ipuz", folder))
    assert saved.grid.rows == ("CAT|[STAR]", "O#E#", "WIN#") and saved.circles == {(2, 0)}
    assert (saved.title, saved.author) == (title, author)
    assert (saved.copyright, saved.notes) == ("Free", "Kept")
    assert saved.clues == clues

    # The step that was undone had made the filler's letters the user's own.
    press(page, "Redo")
    expect(page.get_by_role("button", name="Clear fill")).to_be_disabled()
    press(page, "Undo")
    expect(page.get_by_role("button", name="Clear fill")).to_be_enabled()
    press(page, "Undo")
    assert board(page, "#grid") == TYPED

    # This total needs both lists, in their order: the first raises WIN from 70 to 75.
    press(page, "Fill")
    says(page, "score 235")
    assert board(page, "#grid") == FILLED


def sees_the_diagramless_tab(page, clues, marks):
    page.get_by_role("tab", name="Diagramless").click()
    tab = page.locator("#diagramless")
    expect(page.locator("#clues")).to_have_value(clues)
    for label, value in {"Rows": "5", "Columns": "5", "Square 1 in column": "2"}.items():
        expect(tab.get_by_label(label)).to_have_value(value)
    expect(page.locator("#layout-symmetry [value=none]")).to_be_checked()
    expect(tab.get_by_label("Allow an edge of blocks")).to_be_checked()
    expect(tab.get_by_label("No spoilers")).to_be_checked()
    assert board(page, "#map") == marks

    # The layouts had been asked for, so they come back unasked.
    tab.get_by_label("No spoilers").uncheck()
    says(page, re.compile(r"^2 layouts"))


@pytest.mark.parametrize("version", [1])
def test_version_1_opens_whole(page, tmp_path):
    expect(page.get_by_label("Shared roots")).to_have_value("avoid")
    # The clues, the notes and the copyright are only in the file that was opened.
    sees_the_fill_tab(page, tmp_path, "Ring", "A. Setter", {"1A": "Pet", "1D": "Grazer"})
    clues = "Across: 1 4 6 7 8\nDown: 1 2 3 4 5\n"
    sees_the_diagramless_tab(page, clues, "?????/?????/?????/?????/#.???")
    press(page, "Undo")
    says(page, "Exactly 1 layout")
    press(page, "Undo")
    says(page, re.compile(r"^3 layouts"))


@pytest.mark.parametrize("version", [2])
def test_version_2_opens_whole(page, tmp_path):
    expect(page.get_by_label("Clue for 3-Across")).to_be_visible()
    clues = {"1A": "Pet", "3A": "Triumph", "1D": "Grazer"}
    sees_the_fill_tab(page, tmp_path, "First title", "First author", clues)
    expect(page.locator("#own-list li")).to_have_text(["TAN banned×", "EMU 80×"])
    expect(page.get_by_label("pets", exact=True)).to_be_checked()
    for label in ("Shared roots", "Offensive words"):
        expect(page.get_by_label(label)).to_have_value("never")
    expect(page.get_by_label("Contact details")).to_have_value("setter@example.org")
    expect(page.get_by_label("Paper")).to_have_value("a4")
    expect(page.get_by_label("Theme entries")).to_have_value("SHEET MUSIC\nCOVER STORY")

    earlier = page.locator("#shelf option", has_text="Earlier,").get_attribute("value")
    page.select_option("#shelf", earlier)
    assert cw.read_puzzle(downloaded(page, ".ipuz", tmp_path)) == cw.Puzzle(
        cw.Grid(["AB", "CD"]), title="Earlier", clues={"1A": "Start"}, shading={(0, 1): "#cccccc"}
    )

    # The block in the first row came from a hint.
    clues = "Across: 1 4 6 7 8\n\nDown: 1 2 3 4 5"
    sees_the_diagramless_tab(page, clues, "#????/?????/?????/?????/#.???")
    expect(page.get_by_label("Answers so far")).to_have_value("1A=F*")
    press(page, "Undo")
    says(page, "Exactly 1 layout")

    # The credits and the wording of the clues came from a file, and are not in the clue box.
    page.locator("#gallery button").first.click()
    saved = cw.read_puzzle(downloaded(page, ".ipuz", tmp_path))
    assert (saved.title, saved.author, saved.clues["8A"]) == ("Mini", "A. Setter", "Clue 8A")


def test_a_box_that_was_stored_unticked_becomes_the_default(browser, url):
    stored = json.dumps({"no_shared_roots": False, "screen": True})
    with browser.new_context(**DESKTOP) as context:
        context.add_init_script(f"localStorage.setItem('crossword-cp.2.fill', '{stored}')")
        page = context.new_page()
        page.goto(url)
        expect(page.get_by_label("Offensive words")).to_have_value("never")
        expect(page.get_by_label("Shared roots")).to_have_value("avoid")


def visit(context, url, version, draft):
    """Open the Fill tab, with this history of a draft stored by that version."""
    for key, value in {"tab": "fill", "fill": {"bundled": False}, "draft": draft}.items():
        name = f"crossword-cp.{version}.{key}"
        context.add_init_script(f"localStorage.setItem('{name}', '{json.dumps(value)}')")
    page = context.new_page()
    page.goto(url)
    page.get_by_role("tab", name="Clues").click()
    return page


def grid_fields(text):
    cells = [list(row) for row in text.split("/")]
    pencil = [["."] * len(row) for row in cells]
    return {"cells": cells, "pencil": pencil, "bars_right": [], "bars_below": [], "circles": []}


def test_a_puzzle_that_was_retitled_in_version_1_is_one_puzzle(browser, url):
    titles = {"XY./.../...": "Another", ".../.../...": "", "C../.../...": "Draft"}
    titles["CA./.../..."] = "Final"
    states = [
        grid_fields(grid) | {"title": title, "author": "", "original": None}
        for grid, title in titles.items()
    ]
    with browser.new_context(**DESKTOP) as context:
        page = visit(context, url, 1, {"states": states, "at": 3})
        page.get_by_label("Clue for 4-Across").fill("Mineral")
        press(page, "Undo")
        assert board(page, "#grid") == "C../.../..."
        expect(page.get_by_label("Clue for 4-Across")).to_have_value("Mineral")
        expect(page.locator("#title")).to_have_value("Final")
        for _ in range(2):
            press(page, "Undo")
        expect(page.locator("#title")).to_have_value("Another")


def test_the_references_of_version_2_still_lead_to_their_entries(browser, url):
    # The clue was written when WIN was 4-Across, and version 2 stored it as it was typed.
    win = {"direction": "A", "first": [2, 0], "last": [2, 2]}
    cat = {"direction": "A", "first": [0, 0], "last": [0, 2]}
    clues = [{"text": "Not 4-Across or 9-Down", "place": cat, "entry": list("CAT")}]
    clues[0]["refers"] = [win, None]
    step = grid_fields("CAT/O#E/WIN") | {"id": "a", "shading": [], "voids": []}
    text = dict.fromkeys(("title", "author", "copyright", "notes"), "")
    typed = {"a": text | {"clues": clues, "others": {}}}
    with browser.new_context(**DESKTOP) as context:
        page = visit(context, url, 2, {"steps": [step], "typed": typed, "at": 0})
        expect(page.get_by_label("Clue for 1-Across")).to_have_value("Not 3-Across or 9-Down")
