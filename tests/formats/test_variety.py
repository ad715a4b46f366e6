"""Decks, paths and two-letter cells, as files and text give them."""

import json
from dataclasses import replace

import pytest

import crossword_cp as cw

WORDS = cw.WordList(["CAT", "COW", "DOG", "YAK", "EMU"])


def deck_fills(tmp_path, text, words=WORDS):
    (tmp_path / "d.qxd").write_text(text)
    return sorted(str(fill) for fill in cw.solve(cw.read_deck(tmp_path / "d.qxd", words)))


@pytest.mark.parametrize(
    ("text", "fills"),
    [
        ("a b c =XYZ", ["XYZ"]),
        ("a b c =og", ["DOG"]),
        ("a =D b c", ["DOG"]),
        ("a b =D c", []),
        ("a b c =.o?", ["COW", "DOG"]),
        ("a b c =[^CD]..", ["EMU", "YAK"]),
        ("a b c =[x-z]..", ["YAK"]),
        ("a b c =@#@", ["EMU"]),
        ("a b c =[Z-X]..", ["YAK"]),
        ("a b c =[@D]..", ["DOG", "EMU"]),
        ("a b c =[^#]..", ["EMU"]),
        (".UN 1 # a remark\n{ # another\na b c =D..\n}", ["DOG"]),
        ("a =[CD] =[DE] b c", ["DOG"]),
        ("# a remark\n\na b c\na =D", ["DOG\nD"]),
        ("a b c =D..\na b c", []),
        (".unique 0\r\na b c =D..\r\na\tb c\r\n", ["DOG\nDOG"]),
    ],
)
def test_a_deck(tmp_path, text, fills):
    assert deck_fills(tmp_path, text) == fills


def test_a_decks_dictionaries(tmp_path):
    (tmp_path / "one").write_text("cat\n")
    (tmp_path / "two").write_text("ant\n")
    text = ".DICTIONARY 1 one\n.DI 2 two\n.UN 0\n{\n.UD 2\na b c\n}\nd e f\n.UD 12\ng h i\n"
    assert deck_fills(tmp_path, text, None) == ["ANT\nCAT\nANT", "ANT\nCAT\nCAT"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".TREATMENT 1\na b", "line 1: Qxw's .TREATMENT directive is not supported"),
        ("a b\n.EM R", "line 2: Qxw's .ENTRYMETHOD directive is not supported"),
        (".WHAT\na b", "not a directive"),
        ("a b =DOG", "longer than"),
        ("a b=DO", "a space comes before ="),
        ("a b =D*", "not a pattern"),
        ("a b =D-", "- for a cell that holds no letter is not supported"),
        ("a =C\na =D", "both C and D"),
        ("a =C\na =@", "both C and"),
        ("{\na b", "never closed"),
        (".UD 2\na b", "names dictionary 2"),
        ("a b\n.UNIQUE 0", "before the slots"),
        ("", "no slots"),
    ],
)
def test_a_deck_that_is_refused(tmp_path, text, cause):
    with pytest.raises(cw.InputError, match=cause):
        deck_fills(tmp_path, text)


BLANK = cw.Puzzle(cw.Grid(["...", "..#", ".#."]))


def test_a_path_takes_a_word_or_a_pattern():
    typed, rules = cw.add_path(BLANK, "1,1-3,3=cat")
    assert (typed.grid.rows, len(typed.given), rules) == (("C..", ".A#", ".#T"), 3, {})
    puzzle, rules = cw.add_path(BLANK, " 1,1 : 2,2 : 3,3 = C*")
    assert puzzle.grid.paths == typed.grid.paths
    assert rules == {"1P": cw.SlotRule(pattern="C*")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,1", "rows and columns"),
        ("1,1-2,3", "no row, column or diagonal"),
        ("1,1:2,3", "through the block at row 2, column 3"),
        ("0,0:1,1", "outside"),
        ("1,1-1,3", "is 1-Across"),
        ("1,1-3,3=CATS", "4 letters"),
        ("1,1:2,2:1,1=CAT", "needs T at row 1, column 1, which has C"),
    ],
)
def test_a_path_that_is_refused(text, cause):
    with pytest.raises(cw.InputError, match=cause):
        cw.add_path(BLANK, text)


def test_two_letter_cells_as_text():
    grid = cw.parse_grid("[b/c][?/?]#\n[B|?]|[A|E].")
    assert grid.cells == (("B/C", "./.", "#"), ("B|.", "A|E", "."))
    assert (len(grid.pairs), grid.bars_right) == (4, {(1, 0)})
    assert cw.parse_grid(str(grid)) == grid


def variety():
    puzzle = cw.Puzzle(cw.parse_grid("[B/?]..#..\n..[A|E]..."))
    puzzle, _ = cw.add_path(puzzle, "1,1-1,3:1,5-1,6", replaces=True)
    puzzle, _ = cw.add_path(puzzle, "2,2-2,4")
    return replace(puzzle, clues={"1P": "Jumps", "1D": "Falls"})


def test_ipuz_keeps_paths_and_two_letter_cells():
    data = cw.puzzle_to_bytes(variety(), "ipuz")
    assert cw.puzzle_from_bytes(data) == variety()
    assert json.loads(data)["clues"]["Paths"][1]["cells"] == [[2, 2], [3, 2], [4, 2]]


@pytest.mark.parametrize("kind", ["puz", "xd", "html"])
def test_a_format_without_paths_says_so(kind):
    with pytest.raises(cw.InputError, match="cannot hold entries along paths"):
        cw.puzzle_to_bytes(variety(), kind)
    with pytest.raises(cw.InputError, match="two-letter cell that is left open"):
        cw.puzzle_to_bytes(cw.Puzzle(cw.parse_grid("[?/?]A\nB#")), kind)
    filled = cw.Puzzle(cw.parse_grid("[B/C]A\n[O|E]#"), clues={"1A": "One", "1D": "Two"})
    with pytest.warns(cw.InputWarning, match="written as a rebus"):
        data = cw.puzzle_to_bytes(filled, kind)
    assert kind == "html" or cw.puzzle_from_bytes(data).grid == filled.grid


def test_a_picture_shows_paths_and_their_clues():
    picture = cw.puzzle_to_bytes(variety(), "svg").decode()
    assert picture.count("<polyline") == 2 and ">Paths<" in picture and "Jumps" in picture
    assert cw.puzzle_to_bytes(variety(), "pdf", unsolved=True).startswith(b"%PDF")


def test_a_clue_outlives_the_choice_of_a_pair():
    puzzle = cw.Puzzle(cw.parse_grid("[?/?]AT"), clues={"1A": "Either"})
    with pytest.warns(cw.InputWarning, match="check the clues"):
        assert puzzle.with_grid(cw.parse_grid("[B/C]AT")).clues == {"1A": "Either"}


def test_a_fill_keeps_its_path_in_ipuz(tmp_path):
    (tmp_path / "g").write_text("...\n..#\n.#.\n")
    puzzle, rules = cw.add_path(cw.read_puzzle(tmp_path / "g"), "1,1-3,3=*N")
    words = cw.WordList(["CAT", "COW", "AE", "OE", "CEN", "CEX"])
    fills = list(cw.solve(cw.FillProblem(puzzle.grid, words, rules=rules)))
    assert sorted(fill.rows for fill in fills) == [("CAT", "OE#", "W#N"), ("COW", "AE#", "T#N")]
    cw.write_puzzle(puzzle.with_grid(fills[0]), tmp_path / "a.ipuz")
    assert cw.read_grid(tmp_path / "a.ipuz") == fills[0]


OWN_LABELS = {
    "kind": ["http://ipuz.org/crossword#1"],
    "dimensions": {"width": 2, "height": 2},
    "puzzle": [["a", 0], [7, 0]],
    "clues": {
        "Bends:Round the bend": [
            {"number": "a", "clue": "Turns", "cells": [[1, 1], [2, 1], [2, 2]]}
        ],
        "Rows": [{"number": 7, "clue": "Is straight", "cells": [[1, 2], [2, 2]]}],
    },
}


def test_a_files_own_labels_and_headings_outlive_a_fill():
    with pytest.warns(cw.InputWarning):
        puzzle = cw.puzzle_from_bytes(json.dumps(OWN_LABELS).encode())
        puzzle = puzzle.with_grid(puzzle.grid.with_cells({(0, 0): "A"}))
    written = json.loads(cw.puzzle_to_bytes(puzzle, "ipuz"))
    for (clue,) in written["clues"].values():
        del clue["crossword-cp:path"]
    assert (written["puzzle"], written["clues"]) == (OWN_LABELS["puzzle"], OWN_LABELS["clues"])
    picture = cw.puzzle_to_bytes(puzzle, "svg").decode()
    assert ">Round the bend<" in picture and picture.count(">7<") == 2 and "1P" not in picture
