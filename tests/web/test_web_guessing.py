"""The Diagramless tab names a solver's mistake, and prints a layout, in a browser."""
# ruff: noqa: F401, F811 (the fixtures are imported)

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from test_web import clue_text
from web_browser import board, browser, downloaded, give_clues, page, press, retype, says, url

import crossword_cp as api

PUZZLE = api.read_puzzle(Path(__file__).parents[2] / "examples/weather.xd")
WEATHER = "\n".join(
    f"{heading}\n"
    + "".join(
        f"{slot.number}. {PUZZLE.clues[slot.name]}\n"
        for slot in PUZZLE.grid.slots
        if slot.direction == heading[0]
    )
    for heading in ("Across", "Down")
)
SOLVED = re.compile(r"layouts? at 15×15, rotational(?!, British)")
BIRTH_OF_THE_COOL = "formats/crosswordnexus/BirthOfTheCool_Diagramless.ipuz"


def take_first_offer(page, text):
    first = page.locator("#layout-details .offer").first
    expect(first).to_have_text(text)
    first.click()


def test_a_wrong_start_or_answer_is_named(page):
    give_clues(page, WEATHER, 15)
    page.locator("#puzzle-form [name=style]").select_option("american")
    retype(page.get_by_label("Square 1 in column"), 2)
    press(page, "Find layouts")
    take_first_offer(page, "Put square 1 in column 1")
    says(page, SOLVED)

    page.locator("#layout-symmetry label:has([value=any])").click()
    page.get_by_label("Answers so far").fill("20A=POLARBEAR")
    take_first_offer(page, "Drop the answer POLARBEAR for 20A")
    says(page, SOLVED)


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("1. Punt", "11. Punt", "11 Across should be 1"),
        ("61. Look", "60. Look", "60 Down should be 61"),
    ],
)
def test_a_slip_is_offered_when_no_size_is_given(page, right, wrong, said):
    give_clues(page, WEATHER.replace(right, wrong))
    press(page, "Find layouts")
    take_first_offer(page, said)
    says(page, SOLVED)
    expect(page.locator("#clues")).to_have_value(WEATHER)


@pytest.mark.parametrize("symmetry", ["any", "rotational"])
def test_a_wrong_size_is_named(page, symmetry):
    give_clues(page, WEATHER, 9, symmetry)
    press(page, "Find layouts")
    take_first_offer(page, "Change the size to 15x15")
    says(page, SOLVED)


def test_an_oblong_is_found_from_its_clues(page, shared):
    give_clues(page, clue_text(api.read_grid(shared / BIRTH_OF_THE_COOL)))
    press(page, "Find layouts")
    says(page, "3 layouts at 15×9, rotational")


def test_a_named_style_is_kept(page):
    give_clues(page, "Across: 1 4 5\nDown: 1 2 3", 5)
    page.locator("#puzzle-form [name=style]").select_option("american")
    press(page, "Find layouts")
    says(page, "No layout fits")
    expect(page.locator("#layout-details .offer").first).to_be_visible()
    expect(page.locator("#layout-details")).not_to_contain_text("British")


def test_word_lengths_a_footer_and_a_layouts_pdf(page, tmp_path):
    give_clues(page, f"{WEATHER}Solution on page 42", 15, "rotational")
    page.get_by_label("Answers so far").fill("20A=4,7")
    press(page, "Find layouts")
    says(page, SOLVED)
    press(page, "Layout 1")
    layout = board(page, "#viewer-board")
    assert set("".join(layout.rows)) == {"#", "."}
    assert api.read_puzzle(downloaded(page, ".ipuz", tmp_path)).clues["64D"] == "Clamor"

    squares, numbers = printed(downloaded(page, ".pdf", tmp_path))
    assert squares == "".join(layout.rows)
    assert numbers[: len(layout.numbers)] == sorted(layout.numbers.values())


def printed(path):
    """A PDF's squares in reading order, as `#` or `.`, and the numbers that are printed on it."""
    (sheet,) = PdfReader(path).pages
    squares, colour = {}, None
    for operands, operator in sheet.get_contents().operations:
        if operator == b"rg":
            colour = "#" if max(operands) < 0.5 else "."
        elif operator == b"re" and operands[2] == abs(operands[3]):
            squares.setdefault(operands[2], {})[-operands[1], operands[0]] = colour
    cells = max(squares.values(), key=len)
    numbers = [int(word) for word in sheet.extract_text().split() if word.isdigit()]
    return "".join(cells[place] for place in sorted(cells)), numbers


def test_a_guess_gives_way_to_the_size_being_typed(page):
    give_clues(page, WEATHER, 15, "rotational")
    press(page, "Find layouts")
    says(page, SOLVED)
    rows = page.locator("#puzzle-form [name=height]")
    retype(rows, "")
    expect(rows).to_have_value("15")
    page.keyboard.type("17")
    expect(rows).to_have_value("17")
