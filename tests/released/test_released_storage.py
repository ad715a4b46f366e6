"""The work that the page of release 0.1.0 left in a browser is all there on the next visit."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from released_support import CLUES, frozen_json, serving

import crossword_cp as cw

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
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
READ_BOARD = """board => [...board.querySelectorAll('.row')].map(row =>
    [...row.querySelectorAll('.cell')].map(cell =>
        cell.matches('.block') ? '#' : cell.matches('.unknown, .doubtful') ? '?'
        : cell.textContent || '.').join('')).join('/')"""
TYPED, FILLED = "CA.STAR/.#.#/...#", "CATSTAR/O#E#/WIN#"


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CROSSWORD_CP_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Chromium is not on the PATH; install it, or set CROSSWORD_CP_CHROMIUM")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture(params=["the same window", "a new window"])
def page(browser, url, request):
    stored, faults = frozen_json("browser-storage.json"), []
    if request.param == "a new window":
        stored["sessionStorage"] = {}
    with browser.new_context(viewport={"width": 1280, "height": 830}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        # An empty page at the server's address, so that no script runs before the storage is there.
        page.route(f"{url}empty", lambda route: route.fulfill(content_type="text/html", body=""))
        page.goto(f"{url}empty")
        page.evaluate(RESTORE, stored)
        page.goto(url)
        yield page
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, text):
    expect(page.locator(".status:visible")).to_contain_text(text)


def board(page, selector):
    return page.locator(selector).evaluate(READ_BOARD)


def sees_the_fill_tab(page, folder):
    tab = page.locator("#fill")
    expect(page.get_by_role("tab", name="Fill")).to_have_attribute("aria-selected", "true")
    expect(page.locator("#grid")).to_contain_text("WIN")
    assert board(page, "#grid") == FILLED
    fields = {"Title": "Ring", "Author": "A. Setter", "Minimum score": "45", "Time limit": "12"}
    for label, value in fields.items():
        expect(tab.get_by_label(label)).to_have_value(value)
    for label in ("Allow repeated words", "Keep accents"):
        expect(tab.get_by_label(label)).to_be_checked()
    expect(tab.get_by_label("Bundled English list")).not_to_be_checked()
    expect(page.locator("#fill-symmetry [value=up-down]")).to_be_checked()
    expect(page.locator("#lists li")).to_contain_text(["mine.dict", "general.dict"])

    # The clues, the notes and the copyright are only in the file that was opened.
    with page.expect_download() as download:
        press(page, "Download .ipuz")
    download.value.save_as(path := folder / "saved.ipuz")
    saved = cw.read_puzzle(path)
    assert saved.grid.rows == ("CAT|[STAR]", "O#E#", "WIN#") and saved.circles == {(2, 0)}
    assert (saved.title, saved.author) == ("Ring", "A. Setter")
    assert (saved.copyright, saved.notes) == ("Free", "Kept")
    assert saved.clues == {"1A": "Pet", "1D": "Grazer"}

    # The step that was undone had made the filler's letters the user's own.
    press(page, "Redo")
    expect(page.get_by_role("button", name="Clear fill")).to_be_disabled()
    press(page, "Undo")
    expect(page.get_by_role("button", name="Clear fill")).to_be_enabled()
    press(page, "Undo")
    assert board(page, "#grid") == TYPED

    # This total needs both lists, in their order: the first raises WIN from 70 to 75.
    press(page, "Improve")
    says(page, "score 235")
    assert board(page, "#grid") == FILLED


def sees_the_diagramless_tab(page):
    page.get_by_role("tab", name="Diagramless").click()
    tab = page.locator("#diagramless")
    expect(page.locator("#clues")).to_have_value(CLUES)
    for label, value in {"Rows": "5", "Columns": "5", "Square 1 in column": "2"}.items():
        expect(tab.get_by_label(label)).to_have_value(value)
    expect(page.locator("#layout-symmetry [value=none]")).to_be_checked()
    expect(tab.get_by_label("Allow an edge of blocks")).to_be_checked()
    expect(tab.get_by_label("No spoilers")).to_be_checked()
    assert board(page, "#map") == "?????/?????/?????/?????/#.???"

    # The layouts had been asked for, so they come back unasked.
    tab.get_by_label("No spoilers").uncheck()
    says(page, re.compile(r"^2 layouts"))
    press(page, "Undo")
    says(page, "Exactly 1 layout")
    press(page, "Undo")
    says(page, re.compile(r"^3 layouts"))


def test_the_work_on_both_tabs_is_still_there(page, tmp_path):
    sees_the_fill_tab(page, tmp_path)
    sees_the_diagramless_tab(page)
