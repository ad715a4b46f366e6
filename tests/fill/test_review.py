"""The review of clues, and `check_puzzle`."""

import codecs

import pytest

import crossword_cp as cw

GRID = cw.Grid(["FROST", "A#C#O", "CLEAN", "E#A#E", "TANKS"])
WORDS = cw.WordList({"FROST": 80, "CLEAN": 70, "TANKS": 60, "FACET": 50, "OCEAN": 90})


def found(kind, clues):
    return [each for each in cw.review(cw.Puzzle(GRID, clues=clues)) if each.kind == kind]


@pytest.mark.parametrize(
    ("clue", "missing"),
    [
        ("Rime, as on 9-Down", ["9-Down"]),
        ("Like 4 down", ["4-Down"]),
        ("Theme of 2-, 4- and 7-Across", ["2-Across", "7-Across"]),
        ("See 9", ["9"]),
        ("See 4", []),
        ("With 2-Down and 5 ac, a phrase", []),
        ("Like a 3-D film at 10 Downing Street", []),
    ],
)
def test_a_reference_to_no_entry(clue, missing):
    assert [str(each) for each in found("reference", {"1A": clue})] == [
        f"the clue for 1-Across refers to {name}, but the grid has no such entry"
        for name in missing
    ]


@pytest.mark.parametrize(
    ("clues", "wrong"),
    [
        ({"4A": "Spotless (6)"}, ["4A"]),
        ({"4A": "Spotless (2-2)", "5A": "Cisterns (4, two words)"}, ["4A", "5A"]),
        ({"4A": "Spotless (2,3)", "5A": "Cisterns (5, 2 wds.)", "1A": "Film (1984)"}, []),
        ({"4A": "Spotless cisterns (5,5)", "5A": "See 4"}, []),
        ({"4A": "Spotless cisterns (5,6)", "5A": "See 4"}, ["4A"]),
        ({"4A": "With 5-Across, spotless cisterns (5,5)"}, []),
    ],
)
def test_a_wrong_enumeration(clues, wrong):
    assert [name for each in found("enumeration", clues) for name in each.slots] == wrong


def test_an_offensive_clue_is_named_with_its_cells():
    clues = {"3D": codecs.decode("Fuvggl funqrf", "rot13"), "1A": "Takes hits"}
    [remark] = found("offensive clue", clues)
    assert remark.slots == ("3D",) and remark.cells == tuple((row, 4) for row in range(5))


def test_the_arguments_choose_what_is_checked():
    blank = cw.Grid(["..."] * 3)
    assert cw.check_puzzle(blank).checked == ("layout",)
    assert cw.check_puzzle(GRID, WORDS).checked == ("fill",)
    assert cw.check_puzzle(GRID, symmetry="rotational").checked == ("layout",)
    assert cw.check_puzzle(GRID, WORDS, style="british").checked == ("layout", "fill")


def test_the_result_prints_as_a_report():
    result = cw.check_puzzle(GRID, WORDS, style="british", scores=True)
    assert not result.valid and (result.entries, result.blocks) == (6, 4)
    assert result.scores[:2] == (
        cw.ScoredEntry("3D", "TONES", 0),
        cw.ScoredEntry("1D", "FACET", 50),
    )
    lines = str(result).splitlines()
    assert lines[0] == "not a valid layout and fill: 6 entries, 4 blocks"
    assert "  warning: entries that are not in the list: 3-Down TONES" in lines
    assert lines[-1] == "  2D  OCEAN  90"


@pytest.mark.parametrize(("name", "is_remarked"), [("grid.txt", False), ("puzzle.ipuz", True)])
def test_blank_clues_matter_only_in_a_file_that_holds_clues(name, is_remarked, tmp_path):
    cw.write_puzzle(cw.Puzzle(GRID), tmp_path / name)
    kinds = [each.kind for each in cw.check_puzzle(tmp_path / name, WORDS).warnings]
    assert ("blank clue" in kinds) == is_remarked
