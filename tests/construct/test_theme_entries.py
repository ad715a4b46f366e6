"""Rebuses, circles and enumerations in a theme entry."""

from dataclasses import replace

import pytest

import crossword_cp as cw

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")


@pytest.mark.parametrize(
    ("typed", "cells", "circled", "enumeration"),
    [
        ("pol[ice] car", "P O L ICE C A R", (), "(6,3)"),
        ("HOT(DOG)S", "H O T D O G S", (3, 4, 5), ""),
        ("(H)OT (DOG)", "H O T D O G", (0, 3, 4, 5), "(3,3)"),
        ("SL([ICE])D", "S L ICE D", (2,), ""),
        ("ICECREAM (3, 5)", "I C E C R E A M", (), "(3,5)"),
        ("(YO)YO(2-2)", "Y O Y O", (0, 1), "(2-2)"),
        ("WINTER (6)", "W I N T E R", (), "(6)"),
    ],
)
def test_an_entry_is_read_cell_by_cell(typed, cells, circled, enumeration):
    design = replace(cw.Design(theme=[typed], down=[typed], pins={typed: (0, 0)}), height=13)
    [word] = design.theme
    assert word == cells.replace(" ", "") and design.down == (word,) and word in design.pins
    assert design.entry(word)[:2] == (tuple(cells.split()), circled)
    assert design.enumerations.get(word, "") == enumeration


@pytest.mark.parametrize(
    ("theme", "cause"),
    [
        (["POL[ICE"], r"unmatched \["),
        (["HOT(DOG"], r"unmatched \("),
        (["HOT)DOG("], r"unmatched \)"),
        (["HOT[]DOG"], "has no letters"),
        (["APOLLO (11)"], r"has 6 letters, not \(11\)"),
        (["D[ICE]"], "from 3 to 15 cells"),
        (["SL[ICE]D", "SLICED"], "twice, with different brackets"),
    ],
)
def test_a_mistyped_entry_is_refused(theme, cause):
    with pytest.raises(cw.InputError, match=cause):
        cw.Design(theme=theme)


def test_a_listed_word_crosses_a_rebus():
    words = cw.read_words()
    grid = cw.generate(cw.Design(7, 7, theme=["POL[ICE]MAN"]), words, limit=1).last().grid
    assert "POL[ICE]MAN" in grid.rows
    [down] = (
        s for s in grid.slots if s.direction == "D" and "ICE" in map(grid.__getitem__, s.cells)
    )
    assert words.score(grid.entry(down)) is not None


def test_entries_pair_by_their_cells():
    grid = next(cw.generate(cw.Design(9, 9, theme=["POL[ICE]MAN", "WINTERS"])))
    first, last = (s for s in grid.slots if grid.entry(s) in ("POLICEMAN", "WINTERS"))
    assert {(8 - r, 8 - c) for r, c in first.cells} == set(last.cells)


def test_circles_go_into_the_saved_puzzle(cli, tmp_path):
    done = cli("generate", "--size", 7, "--theme", "HOT(DOG)S", "-o", "p.ipuz")
    puzzle = cw.read_puzzle(tmp_path / "p.ipuz")
    assert [puzzle.grid[cell] for cell in sorted(puzzle.circles)] == list("DOG")
    assert "circles" not in done.err
    assert "leaves out the circles" in cli("generate", "--size", 7, "--theme", "HOT(DOG)S").err
