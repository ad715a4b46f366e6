"""Enumerations for entries whose list has no spaces."""

import pytest

import crossword_cp as cw
from crossword_cp.formats.puzzles.enumerated import enumerations_for, refilled


@pytest.mark.parametrize(
    ("entry", "enumeration"),
    [
        ("TIEREDCAKE", "(6,4)"),
        ("PILOTSLICENSE", "(6,7)"),
        ("MELTEDICECREAM", "(6,3,5)"),
        ("MISEDUCATING", "(12)"),
        ("XQZZYK", "(6)"),
    ],
)
def test_an_unknown_entry_is_divided_and_named_as_a_guess(entry, enumeration):
    with pytest.warns(cw.InputWarning, match=f"guessed .*{entry[:4]}"):
        assert enumerations_for([entry], cw.WordList([entry]), {}) == {entry: enumeration}


@pytest.mark.filterwarnings("error")
def test_spaces_that_are_known_need_no_note():
    words = cw.WordList(["ICECREAM", "CARPET", "TIE REDCAKE"])
    found = enumerations_for([*words, "XQZZYK"], words, {"XQZZYK": "(2-4)"})
    assert found == {"ICECREAM": "(3,5)", "CARPET": "(6)", "TIEREDCAKE": "(3,7)", "XQZZYK": "(2-4)"}


def test_another_language_is_not_divided_as_english():
    words = cw.WordList(["BADEHOSE"], language="de")
    assert enumerations_for(words, words, {}) == {"BADEHOSE": "(8)"}


def test_a_refill_starts_its_new_clue_with_the_guess():
    puzzle = cw.Puzzle(cw.Grid(["ABCDEFGHIJ"]), clues={"1A": "(10)"})
    words = cw.WordList(["TIEREDCAKE"])
    with pytest.warns(cw.InputWarning, match="TIERED CAKE"):
        assert refilled(puzzle, cw.Grid(["TIEREDCAKE"]), words).clues == {"1A": "(6,4)"}
