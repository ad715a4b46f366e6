"""Both flows of the page, in Chromium against the real server.

`CROSSWORD_CP_COMMAND` names another install to test, `CROSSWORD_CP_CHROMIUM` a browser that is not
on the PATH, and `CROSSWORD_CP_SCREENSHOTS` a folder for the pictures in the manual.
"""

import os
import random
import re
import shutil
import string
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from test_web import clue_text, serving, tall_problem

import crossword_cp as api
from crossword_cp.native import is_compiled
from crossword_cp.puzzle.symmetry import orbit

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
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CROSSWORD_CP_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), 0
    )
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Chromium is not on the PATH; install it, or set CROSSWORD_CP_CHROMIUM")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), "--no-browser") as server:
        yield server.url


@pytest.fixture
def page(browser, url, request):
    """A first visit. Script errors, blocked content and requests to other sites fail the test."""
    options = getattr(request, "param", {"viewport": {"width": 1280, "height": 830}})
    faults = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: url[:-1] in sent.url or faults.append(sent.url))
        page.goto(url)
        expect(page.locator("#map")).to_be_visible()
        yield page
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, text):
    expect(page.locator(".status:visible")).to_contain_text(text)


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
    with page.expect_download() as download:
        press(page, f"Download {extension}")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def tab_to(page, selector, key="Tab"):
    for _ in range(40):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press(key)
    pytest.fail(f"the keyboard does not reach {selector}")


def screenshot(page, name):
    if folder := os.environ.get("CROSSWORD_CP_SCREENSHOTS"):
        page.mouse.move(0, 0)
        above_the_help = {"x": 0, "y": 0, "width": 1280, "height": 808}
        page.screenshot(path=Path(folder) / name, clip=above_the_help, animations="disabled")


def layout_problem(page, **hints):
    return api.LayoutProblem(15, 15, api.parse_clues(page.input_value("#clues")), **hints)


def new_grid(page, side):
    page.get_by_role("tab", name="Fill").click()
    page.fill("#new-height", str(side))
    page.fill("#new-width", str(side))
    press(page, "New grid")


def test_layouts_are_counted_paged_and_narrowed(page):
    press(page, "Try an example")
    problem = layout_problem(page)
    layouts, survey = set(api.solve(problem)), api.survey(problem)
    says(page, f"{len(layouts)} layouts")
    assert board(page, "#map").rows == survey.certain
    screenshot(page, "diagramless.png")

    seen = gallery(page)
    while page.locator("#next-page").is_enabled():
        press(page, "Next page")
        seen += gallery(page)
    assert len(seen) == len(layouts) > 6 and set(seen) == layouts
    numbers = page.locator("#gallery .board").last.locator("[data-number]")
    assert numbers.count() == problem.numbering.last

    place = divmod("".join(survey.certain).index("?"), 15)
    doubtful = cell(page, "#map", *place)
    expect(doubtful).to_have_text(str(round(100 * survey.odds[place[0]][place[1]])))
    for colour in "#.":
        doubtful.click()
        left = {layout for layout in layouts if layout[place] == colour}
        says(page, re.compile(rf"^{len(left)} layouts"))
        assert set(gallery(page)) <= left
    page.reload()
    says(page, re.compile(rf"^{len(left)} layouts"))

    cell(page, "#map", 0, 0).click()
    says(page, "No layout fits")
    expect(page.locator("#layout-details")).to_contain_text("Clear your marks in row 1")
    press(page, "Undo")
    says(page, re.compile(rf"^{len(left)} layouts"))
    press(page, "Clear marks")
    says(page, f"{len(layouts)} layouts")


def test_a_layout_is_built_printed_and_downloaded(page, tmp_path):
    page.clock.install()
    press(page, "Try an example")
    press(page, "Layout 2")
    layout = board(page, "#viewer-board")
    assert layout == gallery(page)[1]

    press(page, "Watch it built")
    expect(page.locator("#step-text")).to_contain_text("Row")
    press(page, "Pause")
    first_choice = "".join(api.survey(layout_problem(page)).certain).index("?") // 15 + 1
    for rows, verdict in ((first_choice - 1, "Forced"), (first_choice, "A choice")):
        page.fill("#step", str(rows))
        expect(page.locator("#step-text")).to_contain_text(verdict)
        assert board(page, "#viewer-board").rows == layout.rows[:rows] + ("?" * 15,) * (15 - rows)
    press(page, "Watch it built")
    page.clock.run_for(20_000)
    assert board(page, "#viewer-board") == layout

    for extension in (".puz", ".ipuz", ".txt"):
        assert api.read_grid(downloaded(page, extension, tmp_path)) == layout
    assert "<svg" in downloaded(page, ".svg", tmp_path).read_text()

    page.evaluate("addEventListener('beforeprint', () => document.title = 'printing')")
    press(page, "Print")
    expect(page).to_have_title("printing")
    page.emulate_media(media="print")
    expect(page.locator("main")).to_be_hidden()
    expect(page.locator("#printout")).to_be_visible()
    assert board(page, "#printout .board") == layout


def test_without_spoilers_a_file_gives_one_hint_at_a_time(page, tmp_path):
    grid = api.Grid(["##...", "#....", ".....", "....#", "...##"])
    api.write_puzzle(api.Puzzle(grid), tmp_path / "mini.puz")
    page.get_by_role("switch").check()
    choose(page, "Open file", tmp_path / "mini.puz")
    says(page, "Read mini.puz")
    press(page, "Give a hint")
    says(page, "Square 1 is in column 3")
    assert board(page, "#map").rows == ("?????",) * 5
    for rows in range(1, 6):
        press(page, "Next hint")
        says(page, f"Row {rows} is drawn")
        assert board(page, "#map").rows == grid.rows[:rows] + ("?????",) * (5 - rows)
        if rows == 2:
            page.reload()
            says(page, "No spoilers")
    press(page, "Next hint")
    says(page, "The grid is complete")
    assert not gallery(page)


def test_a_dropped_list_with_more_layouts_than_a_double_holds(page):
    grid, problem = tall_problem()
    page.locator("#clues").evaluate(DROP_FILE, ["tall.txt", clue_text(grid)])
    says(page, "Read tall.txt")
    page.locator("#puzzle-form").get_by_label("Rows").fill("60")
    page.locator("#puzzle-form").get_by_label("Columns").fill("9")
    expect(page.locator("#layout-symmetry [value=super]")).to_be_disabled()
    page.locator("#layout-symmetry").get_by_text("None").click()
    press(page, "Find layouts")
    says(page, f"{api.count(problem).count:,} layouts")
    first_page = gallery(page)
    press(page, "Random page")
    expect(page.locator("#gallery-range")).to_contain_text(re.compile(r"^[\d,]{12,} to"))
    assert {api.Numbering.of(each) for each in gallery(page)} == {problem.numbering}
    assert not set(first_page) & set(gallery(page))


def test_diagramless_by_keyboard_alone(page):
    tab_to(page, "#clues")
    page.keyboard.insert_text("Across\n1. Pet\n5. Poem\n\nDown\n1. Bed\n2. Sum\n3. Number")
    tab_to(page, "#puzzle-form [name=height]")
    for key in ("3", "Tab", "3", "Enter"):
        page.keyboard.press(key)
    says(page, "clue number 4 is in neither")
    tab_to(page, "#layout-example", "Shift+Tab")
    page.keyboard.press("Enter")
    says(page, "in doubt")
    tab_to(page, "#layout-symmetry input")
    for key, symmetry in (("ArrowLeft", "none"), ("ArrowRight", "rotational")):
        page.keyboard.press(key)
        says(page, f"{api.count(layout_problem(page, symmetry=symmetry)).count:,} layouts")
    tab_to(page, "#map .cell")
    for key in ["ArrowDown"] * 3 + ["ArrowRight"] * 7 + ["b"]:
        page.keyboard.press(key)
    drawn = ["?" * 15] * 3 + ["???????#???????"]
    says(page, re.compile(rf"^{api.count(layout_problem(page, drawn=drawn)).count} layouts"))
    tab_to(page, "#gallery button")
    page.keyboard.press("Enter")
    assert board(page, "#viewer-board")[3, 7] == "#"
    page.keyboard.press("Escape")
    expect(page.locator("#gallery button").first).to_be_focused()


def test_the_example_is_filled_improved_stopped_and_downloaded(page, tmp_path):
    page.get_by_role("tab", name="Fill").click()
    press(page, "Try an example")
    says(page, "Filled")
    first = board(page, "#grid")
    press(page, "Undo")
    problem = api.FillProblem(board(page, "#grid"), api.read_words(), min_score=50)
    assert "." in str(problem.grid) and api.check(problem, first) == []
    press(page, "Redo")

    def score(fill):
        return sum(problem.words.score(fill.entry(slot)) or 0 for slot in fill.slots)

    press(page, "Improve")
    says(page, re.compile(rf"Improving: score (?!{score(first):,.0f})\d.*\d s"))
    press(page, "Stop")
    better = board(page, "#grid")
    says(page, f"Stopped: score {score(better):,.0f}")
    assert score(better) > score(first) and api.check(problem, better) == []
    if os.environ.get("CROSSWORD_CP_SCREENSHOTS"):
        cell(page, "#grid", 5, 8).click()
        expect(page.locator("#candidates button").first).to_be_visible()
        screenshot(page, "fill.png")

    page.fill("#title", "Trial run")
    page.reload()
    for extension in (".puz", ".ipuz"):
        path = downloaded(page, extension, tmp_path)
        assert path.name == f"trial-run{extension}"
        assert api.read_puzzle(path) == api.Puzzle(better, title="Trial run")
    press(page, "Undo")
    assert board(page, "#grid") == first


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

    expect(page.locator("#slot-heading")).to_have_text("Candidates for 4-Across")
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
    page.keyboard.type("[star]q")
    assert [row[0] for row in board(page, "#grid").cells] == ["#", "STAR", "Q", "."]


@pytest.mark.skipif(not is_compiled(), reason="only the compiled search counts its dead ends")
def test_a_long_fill_shows_progress_and_can_be_stopped(page):
    new_grid(page, 10)
    press(page, "Fill")
    says(page, "dead ends")
    page.keyboard.press("Escape")
    says(page, "Stopped with no fill")
    page.get_by_label("Time limit").fill("0.3")
    press(page, "Fill")
    says(page, "Out of time with no fill")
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
    page.locator("#lists").evaluate(DROP_FILE, ["empty.txt", "\n"])
    says(page, re.compile("did not work.*empty.txt"))
    page.reload()
    press(page, "Improve")
    says(page, "Best possible: score 300")
    assert board(page, "#grid").rows == ("CAT", "ORE", "WEN")

    page.locator("#lists").evaluate(DROP_FILE, ["bans.txt", "WEN;0\nZZZ;5"])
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
    red = page.locator("#grid .cell").evaluate_all("all => all.map(c => c.matches('.conflict'))")
    assert (2, 2) in conflict and {divmod(at, 3) for at in range(9) if red[at]} == conflict
    expect(page.locator("#fill-details")).to_contain_text("Erase the Q at row 3, column 3")


def test_an_opened_puzzle_keeps_what_the_page_does_not_show(page, tmp_path):
    grid = api.Grid(["CATS", "....", "...."], bars_right=[(1, 2), (2, 2)])
    puzzle = api.Puzzle(grid, title=MARKUP, notes="Kept", clues={"1A": "Pets"}, circles={(1, 1)})
    api.write_puzzle(puzzle, tmp_path / "barred.ipuz")
    page.get_by_role("tab", name="Fill").click()
    choose(page, "Open file", tmp_path / "barred.ipuz")
    says(page, "Opened barred.ipuz")
    page.reload()
    press(page, "Fill")
    says(page, "Filled")
    saved = api.read_puzzle(downloaded(page, ".ipuz", tmp_path))
    assert saved == puzzle.with_grid(saved.grid) and saved.clues == {"1A": "Pets"}
    assert api.check(api.FillProblem(grid, api.read_words()), saved.grid) == []
    press(page, "Download .puz")
    says(page, "cannot hold bars")

    page.locator("#lists").evaluate(DROP_FILE, [MARKUP, f"WORD;50\nMORE;50\n{MARKUP};{MARKUP}"])
    for selector in ("#fill-status", "#lists", "#fill-details"):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0


PHONE = {"viewport": {"width": 340, "height": 640}, "is_mobile": True, "has_touch": True}


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_both_tabs_fit_a_phone(page):
    for tab, done, grid in (("Diagramless", "in doubt", "#map"), ("Fill", "Filled", "#grid")):
        page.get_by_role("tab", name=tab).tap()
        page.get_by_role("button", name="Try an example").tap()
        says(page, done)
        expect(page.locator(grid)).to_be_in_viewport(ratio=0.9)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    press(page, "Clear fill")
    cell(page, "#grid", 1, 0).tap()
    page.keyboard.insert_text("né")
    assert board(page, "#grid").rows[1].startswith("NÉ.#")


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
