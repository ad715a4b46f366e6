"""The playable page, opened from a file in a real browser with the network off."""

import html
import json
from dataclasses import replace

import pytest
from conftest import ROOT
from playwright.sync_api import expect
from web_browser import DESKTOP, PHONE, browser, press  # noqa: F401

import crossword_cp as cw

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")

CLUES = {"1A": "Pet", "3A": "Gain", "1D": "Herd member", "2D": "Perfect score"}
RING = cw.Puzzle(cw.Grid(["CAT", "O#E", "WIN"]), title="Ring", clues=CLUES)
STEPS = cw.Puzzle(
    cw.Grid(["#AB", "CDE", "FG#"]),
    clues={name: f"Clue {name}" for name in ("1A", "3A", "4A", "1D", "2D", "3D")},
    diagramless=True,
)
READ_ROWS = """rows => rows.map(row => [...row.children].map(cell =>
    cell.matches('.block') ? '#' : cell.lastChild.textContent || '.').join(''))"""


@pytest.fixture
def play(browser, tmp_path, request):  # noqa: F811
    """Opens a puzzle. Script errors, blocked content and requests for anything fail the test."""
    faults = []
    with browser.new_context(offline=True, **getattr(request, "param", DESKTOP)) as context:

        def open_page(puzzle, sandboxed=False):
            path = tmp_path / "puzzle.html"
            cw.write_puzzle(puzzle, path)
            if sandboxed:
                source = html.escape(path.read_text("utf-8"))
                path = tmp_path / "blog.html"
                frame = f'<iframe sandbox="allow-scripts" width=700 height=500 srcdoc="{source}">'
                path.write_text(f"<meta charset=utf-8>{frame}</iframe>", "utf-8")
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda said: said.type == "error" and faults.append(said.text))
            page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
            page.goto(path.as_uri())
            return page

        yield open_page
    assert not faults


def rows(page):
    return page.locator("#board .row").evaluate_all(READ_ROWS)


def cell(page, row, column):
    return page.locator("#board .row").nth(row).locator(".cell").nth(column)


def having(page, name):
    """The places, in reading order, of the cells that have this class."""
    script = "(cells, name) => cells.flatMap((cell, at) => cell.matches(name) ? [at] : [])"
    return page.locator(".cell").evaluate_all(script, f".{name}")


def from_menu(page, menu, item):
    page.locator("summary", has_text=menu).click()
    press(page, item)


def test_an_ordinary_puzzle_is_solved_by_keyboard_and_then_explained(play):
    source = b"Explanation: All about weather\n" + (ROOT / "examples/weather.xd").read_bytes()
    puzzle = cw.puzzle_from_bytes(source.replace(b"~ KICK", b"~ KICK\nA1 ^Explanation: Football"))
    page = play(puzzle)
    expect(page.locator("#current-clue")).to_have_text("1 Across Punt, for one")
    for slot in (slot for slot in puzzle.grid.slots if slot.direction == "A"):
        assert "All about" not in page.content() and "Football" not in page.content()
        page.keyboard.type(puzzle.grid.entry(slot).lower())
        page.keyboard.press("Tab")
    assert rows(page) == list(puzzle.grid.rows)
    expect(page.locator("#solved")).to_have_text("Solved! All about weather", use_inner_text=True)
    expect(page.locator("#list-A li").first).to_contain_text("Football")


def test_a_diagramless_is_drawn_numbered_and_solved(play):
    page = play(replace(STEPS, circles={(1, 1)}).with_hints(["square 1 is in column 2"]))
    assert rows(page) == ["..."] * 3 and not having(page, "circle")
    assert "column 2" not in page.content()
    from_menu(page, "More", "Show the hints")
    expect(page.locator("#status")).to_contain_text("square 1 is in column 2")
    page.select_option("#symmetry", "rotational")
    press(page, "Block")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("1ab")
    assert rows(page) == ["#AB", "...", "..#"]
    expect(page.locator("#current-clue")).to_have_text("1 Across Clue 1A")
    page.reload()
    press(page, "Number all")
    press(page, "Replace")
    assert "".join(page.locator(".number").all_text_contents()) == "1234"
    page.keyboard.type("\ncde\nfg")
    expect(page.locator("#verdict")).to_have_text("Solved!")
    assert rows(page) == list(STEPS.grid.rows) and having(page, "circle") == [4]


def test_a_mirrored_block_erases_no_letter(play):
    page = play(STEPS)
    cell(page, 2, 2).click()
    page.keyboard.type("x")
    page.select_option("#symmetry", "rotational")
    cell(page, 0, 0).click()
    press(page, "Block")
    assert rows(page) == ["#..", "...", "..#"]
    press(page, "Block")
    assert rows(page) == ["...", "...", "..X"]


def test_in_a_lattice_typing_follows_the_slot(play):
    page = play(cw.Puzzle(cw.Grid(["#A#B#", "CDEFG", "#H#I#"])))
    cell(page, 0, 3).click()
    assert having(page, "entry") == [3, 8, 13]
    page.keyboard.type("bfi")
    assert rows(page) == ["#.#B#", "...F.", "#.#I#"]
    for key in ("Backspace", "ArrowUp", "ArrowLeft", "ArrowLeft", "e"):
        page.keyboard.press(key)
    assert rows(page) == ["#.#B#", "..EF.", "#.#.#"]


def test_progress_survives_a_reload_and_corrections_keep_the_clues(play):
    page = play(RING)
    clues = page.locator("#lists").inner_text()
    page.keyboard.type("cot")
    from_menu(page, "Check", "Check entry")
    page.reload()
    assert rows(page) == ["COT", ".#.", "..."] and having(page, "wrong") == [1]
    cell(page, 0, 1).click()
    page.keyboard.type("a")
    assert not having(page, "wrong") and page.locator("#lists").inner_text() == clues
    other = play(replace(RING, clues=CLUES | {"1A": "Tabby"}))
    assert rows(other)[0] == "CAT"
    other.keyboard.type("\nwin")
    expect(cell(page, 2, 2)).to_have_text("N")


def test_progress_in_the_first_stored_format_opens(play):
    page = play(RING)
    squares = [
        {"letters": text.strip(".#"), "block": text == "#", "number": number, "mark": ""}
        for text, number in zip("CA..#....", [1, 0, 2, 0, 0, 0, 3, 0, 0], strict=True)
    ]
    stored = json.dumps({"squares": squares, "symmetry": "none", "cell": 2, "direction": "D"})
    key = "crossword-cp.player.1.d239a2cb03a0ad42788b28905c167169"
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, stored])
    page.reload()
    page.keyboard.type("ten")
    assert rows(page) == ["CAT", ".#E", "..N"]


def test_reveal_locks_cells_and_the_whole_puzzle_needs_a_yes(play):
    page = play(replace(RING, revealed={(2, 2)}))
    from_menu(page, "Reveal", "Reveal cell")
    page.keyboard.type("xx")
    assert rows(page) == ["CX.", ".#.", "..N"]
    from_menu(page, "Reveal", "Reveal puzzle")
    press(page, "Cancel")
    assert rows(page)[0] == "CX."
    from_menu(page, "Reveal", "Reveal puzzle")
    page.locator("#agree").click()
    expect(page.locator("#verdict")).to_have_text("Finished, with 7 cells revealed.")
    from_menu(page, "More", "Start again")
    press(page, "Erase")
    assert rows(page) == ["...", ".#.", "..N"]


def test_hostile_text_stays_text(play):
    text = "</script></title><img src=x onerror=alert(1)><!-- $script &amp;"
    credits = dict.fromkeys(("title", "author", "copyright", "notes"), text)
    page = play(replace(RING, clues=CLUES | {"1A": f"<i>Hi</i>{text}"}, **credits))
    assert page.title() == text and page.locator("img").count() == 0
    assert [page.text_content(f"#{name}") for name in credits] == [text] * 4
    assert page.text_content("#current-text") == f"Hi{text}"
    assert page.text_content("#current-text i") == "Hi"


def test_rebuses_bars_and_other_alphabets(play):
    page = play(cw.Puzzle(cw.Grid([["STAR", "Ж", "Ñ"], ["E", "İ", "$"]], bars_right=[(0, 1)])))
    assert having(page, "entry") == [0, 1] and having(page, "barRight") == [1]
    page.keyboard.type("[")
    page.keyboard.type("star\nж\néi$")
    cell(page, 0, 2).click()
    page.keyboard.type("n")
    expect(page.locator("#status")).to_contain_text("something is wrong")
    cell(page, 0, 2).click()
    page.keyboard.type("ñ")
    assert rows(page) == ["STARЖÑ", "Eİ$"] and page.text_content("#verdict") == "Solved!"


def test_references_are_highlighted_and_a_linked_part_shows_its_clue(play):
    page = play(replace(RING, clues=CLUES | {"3A": "See 1 Across", "1D": "Not 2-Down"}))
    assert having(page, "related") == [6, 7, 8]
    page.keyboard.press("Tab")
    expect(page.locator("#current-text")).to_have_text("See 1 Across: Pet")
    page.keyboard.press("Tab")
    assert having(page, "related") == [2, 5, 8]
    expect(page.locator("#place")).to_contain_text("1 Down. Not 2-Down. blank blank blank")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator("#keys")).not_to_be_focused()


def test_it_plays_in_a_sandboxed_frame_and_says_that_nothing_is_stored(play):
    page = play(RING, sandboxed=True)
    frame = page.frame_locator("iframe")
    cell(frame, 0, 0).click()
    page.keyboard.type("cat\nwin\no\ne")
    expect(frame.locator("#verdict")).to_have_text("Solved!")
    expect(frame.locator("#unsaved")).to_be_visible()


@pytest.mark.parametrize("play", [PHONE], indirect=True)
def test_a_phone_keyboard_that_composes_words(play):
    page = play(replace(RING, grid=cw.Grid(["...", ".#.", "..."])))
    expect(page.locator("#check")).to_be_hidden()
    cell(page, 0, 0).tap()
    keyboard = page.context.new_cdp_session(page)
    for text, shown in (("c", "C.."), ("co", "CO."), ("c", "C.."), ("ca", "CA.")):
        ends = {"selectionStart": len(text), "selectionEnd": len(text)}
        keyboard.send("Input.imeSetComposition", {"text": text, **ends})
        assert rows(page)[0] == shown
    keyboard.send("Input.insertText", {"text": "cat"})
    assert rows(page)[0] == "CAT"
    # Such a keyboard sends no key for Backspace, and only deletes.
    page.evaluate("document.execCommand('delete')")
    assert rows(page)[0] == "CA."
    # A tap in the middle of a word keeps what was typed, and starts afresh.
    keyboard.send("Input.imeSetComposition", {"text": "t", "selectionStart": 1, "selectionEnd": 1})
    cell(page, 2, 0).tap()
    keyboard.send("Input.insertText", {"text": "w"})
    assert rows(page) == ["CAT", ".#.", "W.."]
    assert page.locator("#current").bounding_box()["y"] < cell(page, 0, 0).bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
