"""The Diagramless tab, in a browser."""
# ruff: noqa: F401, F811 (the fixtures are imported)

import re

import pytest
from playwright.sync_api import expect
from test_web import clue_text, tall_problem
from web_browser import (
    board,
    browser,
    cell,
    choose,
    downloaded,
    drop,
    gallery,
    give_clues,
    having,
    layout_problem,
    page,
    press,
    retype,
    says,
    screenshot,
    tab_to,
    url,
)

import crossword_cp as api

STAIRS = api.Grid(["##...", "#....", ".....", "....#", "...##"])
WORDED = """Across
1. Pet
4. Poem of 14 lines
5. Third
6. Fourth
7. Fifth

Down
1. Bed
2. Sum
3. Number
4. Ninth
5. Tenth"""
LATTICE = api.Grid([".......", ".#.#.#.", ".......", ".#.#.#.", ".......", ".#.#.#.", "......."])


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
    page.locator("#layout-symmetry label:has([value=rotational])").click()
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
    drop(page, "#clues", "tall.txt", clue_text(grid))
    says(page, "Read tall.txt")
    retype(page.locator("#puzzle-form").get_by_label("Rows"), "60")
    retype(page.locator("#puzzle-form").get_by_label("Columns"), "9")
    expect(page.locator("#layout-symmetry [value=super]")).to_be_disabled()
    page.locator("#layout-symmetry label:has([value=none])").click()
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
    expect(page.locator("#layout-details")).to_contain_text("4 Across is missing")
    tab_to(page, "#layout-example", "Shift+Tab")
    page.keyboard.press("Enter")
    says(page, "in doubt")
    tab_to(page, "#layout-symmetry input")
    for key, symmetry in (("ArrowRight", "left-right"), ("ArrowLeft", "rotational")):
        page.keyboard.press(key)
        expect(page.locator(f"#layout-symmetry [value={symmetry}]")).to_be_checked()
    says(page, f"{api.count(layout_problem(page)).count:,} layouts")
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


def test_undo_takes_back_marks_but_no_typing_and_redo_restores_them(page):
    give_clues(page, WORDED, 5)
    cell(page, "#map", 0, 0).click()
    for _ in range(2):
        page.keyboard.press("Control+z")
    assert board(page, "#map").rows == ("?????",) * 5
    expect(page.locator("#clues")).to_have_value(WORDED)
    press(page, "Redo")
    assert board(page, "#map")[0, 0] == "#"


def test_pasted_clues_keep_their_text_in_a_download_and_on_the_fill_tab(page, tmp_path):
    give_clues(page, WORDED, 5, "rotational")
    press(page, "Find layouts")
    press(page, "Layout 1")
    for extension in (".puz", ".ipuz"):
        saved = api.read_puzzle(downloaded(page, extension, tmp_path))
        assert len(saved.clues) == 10 and saved.clues["4A"] == "Poem of 14 lines"
    assert downloaded(page, ".pdf", tmp_path).read_bytes().startswith(b"%PDF")
    press(page, "Edit in Fill")
    page.get_by_role("tab", name="Clues").click()
    expect(page.get_by_label("Clue for 3-Down")).to_have_value("Number")
    assert board(page, "#grid") == saved.grid


def test_the_next_puzzle_does_not_inherit_marks_or_a_start(page):
    press(page, "Try an example")
    says(page, "in doubt")
    first = page.input_value("#clues")
    retype(page.get_by_label("Square 1 in column"), "1")
    cell(page, "#map", 0, 4).click()
    says(page, re.compile(r"^\d+ layouts"))
    page.fill("#clues", WORDED)
    says(page, "Undo brings it back")
    expect(page.get_by_label("Square 1 in column")).to_have_value("")
    assert not having(page, "#map", "marked")
    press(page, "Undo")
    expect(page.locator("#clues")).to_have_value(first)
    assert having(page, "#map", "marked") == {(0, 4)}


def test_typing_a_start_or_part_of_an_answer_narrows_the_results(page):
    give_clues(page, "Across: 1 4 6 7 8\nDown: 1 2 3 4 5", 5, "rotational")
    press(page, "Find layouts")
    says(page, "2 layouts")
    retype(page.get_by_label("Square 1 in column"), "3")
    says(page, "Exactly 1 layout")
    retype(page.get_by_label("Square 1 in column"), "2.5")
    says(page, "Square 1's column must be a whole number")
    retype(page.get_by_label("Square 1 in column"), "")
    page.get_by_label("Answers so far").fill("1A=C?T, 1 down = C*")
    says(page, "2 layouts")
    page.get_by_label("Answers so far").fill("1A=C?T 4A=3-4")
    press(page, "Drop the length 3-4 for 4A")
    says(page, "2 layouts")
    expect(page.get_by_label("Answers so far")).to_have_value("1A=C?T")


@pytest.mark.parametrize(
    ("grid", "found"), [(STAIRS, "5×5, rotational"), (LATTICE, "7×7, rotational, British")]
)
def test_the_clues_alone_give_the_size_and_the_symmetry(page, grid, found):
    give_clues(page, clue_text(grid))
    press(page, "Find layouts")
    page.locator("#fits").get_by_role("button", name=found, exact=True).click()
    says(page, f"at {found}")
    assert {api.Numbering.of(each) for each in gallery(page)} == {api.Numbering.of(grid)}
    page.fill("#clues", "")
    expect(page.locator("#puzzle-form [name=height]")).to_have_value("")


@pytest.mark.parametrize(("right", "wrong"), [("36", "37"), ("24", "42")])
def test_a_mistyped_number_is_corrected_with_one_press(page, right, wrong):
    press(page, "Try an example")
    says(page, "in doubt")
    clues = page.input_value("#clues")
    page.fill("#clues", clues.replace(f" {right} ", f" {wrong} ", 1))
    press(page, f"{wrong} Across should be {right}")
    says(page, "in doubt")
    expect(page.locator("#clues")).to_have_value(clues)


def test_stopping_an_explanation_leaves_the_proof_standing(page):
    press(page, "Try an example")
    says(page, "in doubt")
    # The press comes in the same moment as the words, however soon the explanation would end.
    page.locator("#layout-status").evaluate("""line => new MutationObserver(() =>
        line.textContent.includes('finding out why') && line.querySelector('.stop').click()
    ).observe(line, {subtree: true, childList: true})""")
    cell(page, "#map", 0, 0).click()
    says(page, re.compile("^No layout fitsCheck"))
    expect(page.locator("#layout-details .offer")).to_have_count(0)


def test_small_hints_and_a_wrong_mark_is_named(page):
    give_clues(page, WORDED)
    page.get_by_role("switch").check()
    press(page, "Give a hint")
    says(page, "probably 5×5")
    page.locator("#layout-symmetry label:has([value=rotational])").click()
    page.fill("#length-of", "5a")
    press(page, "Its length")
    says(page, "5A has 5 letters")
    press(page, "One block")
    says(page, "Row 1, column 1 is a block")
    cell(page, "#map", 2, 2).click()
    assert (having(page, "#map", "hinted"), having(page, "#map", "marked")) == ({(0, 0)}, {(2, 2)})
    press(page, "Next hint")
    says(page, "The block at row 3, column 3 is wrong")
    assert having(page, "#map", "wrong") == {(2, 2)}
    press(page, "Clear the block at row 3, column 3")
    press(page, "Is my work right?")
    says(page, "Right so far")
    assert "".join(board(page, "#map").rows) == "#" + "?" * 24
