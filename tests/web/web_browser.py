"""A real browser on the page of a real server, and what a user does there.

`CROSSWORD_CP_COMMAND` names another install to test, `CROSSWORD_CP_CHROMIUM` a browser that is not
on the PATH, `CROSSWORD_CP_FIREFOX` a Firefox to use instead, and `CROSSWORD_CP_SCREENSHOTS` a
folder for the pictures in the manual.
"""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from playwright.sync_api import expect, sync_playwright
from test_web import serving

import crossword_cp as api

FIREFOX = os.environ.get("CROSSWORD_CP_FIREFOX")
_FIREFOX_DOWNLOADS = FIREFOX and TemporaryDirectory()
DESKTOP = {"viewport": {"width": 1280, "height": 830}}
LAPTOP = {"viewport": {"width": 1000, "height": 700}}
PHONE = {"viewport": {"width": 390, "height": 660}, "is_mobile": True, "has_touch": True}
SQUARE = "".join(f"{word};50\n" for word in ["CAT", "ORE", "WEN", "COW", "ARE", "TEN"])
MARKUP = "<img src=x onerror=alert(1)>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
READ_BOARD = """board => [...board.children].map(row => [...row.children].map(cell =>
    cell.matches('.block') ? '#' : cell.matches('.unknown, .doubtful') ? '?'
    : cell.textContent || '.'))"""
DROP_FILE = """(zone, [name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    zone.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}));
}"""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    if FIREFOX:
        with sync_playwright() as playwright:
            options = {"executable_path": FIREFOX, "downloads_path": _FIREFOX_DOWNLOADS.name}
            yield playwright.firefox.launch(channel="moz-firefox", **options)
        return
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CROSSWORD_CP_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), 0
    )
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Chromium is not on the PATH; install it, or set CROSSWORD_CP_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    """A server that has two named lists."""
    folder = tmp_path_factory.mktemp("server")
    (folder / "words").mkdir()
    (folder / "words" / "square.dict").write_text(SQUARE)
    (folder / "words" / "strict.dict").write_text("BAT;0\nCAT;20\n")
    with serving(folder, "--no-browser", env={"CROSSWORD_CP_DATA": str(folder)}) as server:
        yield server.url


@pytest.fixture
def page(browser, url, request):
    """A first visit. Script errors, blocked content and requests to other sites fail the test."""
    options = getattr(request, "param", DESKTOP)
    faults = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: url[:-1] in sent.url or faults.append(sent.url))
        page.goto(url)
        expect(page.locator("#map")).to_be_visible()
        yield page
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, text):
    expect(page.locator(".status:visible").last).to_contain_text(text)


def board(page, selector):
    return api.Grid(page.locator(selector).evaluate(READ_BOARD))


def gallery(page):
    return [api.Grid(each.evaluate(READ_BOARD)) for each in page.locator("#gallery .board").all()]


def cell(page, selector, row, column):
    return page.locator(f"{selector} .row").nth(row).locator(".cell").nth(column)


def choose(page, name, path):
    with page.expect_file_chooser() as chooser:
        press(page, name)
    chooser.value.set_files(path)


def downloaded(page, extension, folder):
    """`extension` may also be the whole name of a button."""
    name = f"Download {extension}" if extension.startswith(".") else extension
    if FIREFOX:
        press(page, name)
        return _arrival(page, folder)
    with page.expect_download() as download:
        press(page, name)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def _arrival(page, folder):
    """Playwright hears nothing of a file that Firefox saves from a script."""
    for _ in range(300):
        files = list(Path(_FIREFOX_DOWNLOADS.name).iterdir())
        if len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size:
            return Path(shutil.move(files[0], folder / files[0].name))
        page.wait_for_timeout(100)
    pytest.fail(f"no single file was downloaded: {files}")


def retype(field, text):
    """In Firefox, `fill` adds to what a field for numbers holds."""
    field.press("ControlOrMeta+a")
    field.press("Delete")
    field.press_sequentially(str(text))


def tab_to(page, selector, key="Tab"):
    for _ in range(40):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press(key)
    pytest.fail(f"the keyboard does not reach {selector}")


def screenshot(page, name):
    if folder := os.environ.get("CROSSWORD_CP_SCREENSHOTS"):
        page.mouse.move(0, 0)
        page.screenshot(path=Path(folder) / name, animations="disabled")


def layout_problem(page, **hints):
    return api.LayoutProblem(15, 15, api.parse_clues(page.input_value("#clues")), **hints)


def new_grid(page, side):
    page.get_by_role("tab", name="Fill").click()
    retype(page.locator("#new-height"), side)
    retype(page.locator("#new-width"), side)
    press(page, "New grid")


def drop(page, selector, name, text):
    page.locator(selector).evaluate(DROP_FILE, [name, text])


def open_puzzle(page, puzzle, path):
    api.write_puzzle(puzzle, path)
    page.get_by_role("tab", name="Fill").click()
    choose(page, "Open file", path)
    says(page, f"Opened {path.name}")


def only_words(page, text):
    page.get_by_label("Bundled English list").uncheck()
    drop(page, "#lists", "only.dict", text)
    says(page, "Added only.dict")


def having(page, selector, name):
    """The cells that have this class."""
    rows = page.locator(f"{selector} .row").evaluate_all(
        "(rows, name) => rows.map(row => [...row.children].map(c => c.classList.contains(name)))",
        name,
    )
    return {(r, c) for r, row in enumerate(rows) for c, has in enumerate(row) if has}


def give_clues(page, text, side="", symmetry=None):
    page.fill("#clues", text)
    for name in ("height", "width"):
        retype(page.locator(f"#puzzle-form [name={name}]"), side)
    if symmetry:
        page.locator(f"#layout-symmetry label:has([value={symmetry}])").click()
