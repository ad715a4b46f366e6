"""Cross-references follow their entries, and say so when they cannot."""

import warnings
from dataclasses import replace

import pytest

from crossword_cp import Grid, InputWarning, Puzzle, review
from crossword_cp.puzzle.references import references_in

# The block in the corner takes one from the number of every entry in the lower rows.
BEFORE = Grid(["AB#CD", "#####", "CAT##", "#####", "DOG##", "#####", "EMU##"])
AFTER = BEFORE.with_cells({(0, 0): "#"})


def changed(puzzle, grid):
    with warnings.catch_warnings(action="ignore"):
        return puzzle.with_grid(grid)


def faults(puzzle):
    return [remark.text for remark in review(puzzle) if remark.kind == "reference"]


def with_row(grid, row, text):
    return grid.with_cells({(row, column): letter for column, letter in enumerate(text)})


@pytest.mark.parametrize(
    "form",
    [
        "{} across, or {} ac",
        "{}-ACROSS's foe ({}-Across)",
        "{}A or {}A",
        "{}–Across, not {}‑Across",
        "Like {} and {} Across",
        "{}-, {}-Across, for 3 or 4 days (3,4)",
        "See {}",
        "See {}a (3)",
    ],
)
def test_a_reference_is_renumbered_in_the_form_that_was_typed(form):
    puzzle = Puzzle(BEFORE, clues={"5A": form.format(3, 4)})
    with pytest.warns(InputWarning, match="renumbered the cross-references in these clues: 4A"):
        moved = puzzle.with_grid(AFTER)
    assert moved.clues == {"4A": form.format(2, 3)} and not faults(moved)
    assert changed(moved, BEFORE) == puzzle


@pytest.mark.parametrize(
    ("clue", "found"),
    [
        ("Like 3D films, or 3-D ones", []),
        ("See 3D movies", []),
        ("2 down, 3 to go", []),
        ("$5 down", []),
        ("See 9 ships", []),
        ("With 3D, a pet", ["3-Down"]),
        ("2D and 14A, or 15A and 3D", ["2-Down", "14-Across", "15-Across", "3-Down"]),
        ("See 9 Down", ["9-Down"]),
    ],
)
def test_what_is_taken_for_a_reference(clue, found):
    assert list(map(str, references_in(clue))) == found


def test_a_reference_goes_with_a_word_that_moves():
    swapped = with_row(with_row(BEFORE, 2, "DOG"), 4, "CAT")
    moved = changed(Puzzle(BEFORE, clues={"5A": "Not 3-Across"}), swapped)
    assert moved.clues == {"5A": "Not 4-Across"} and not faults(moved)


@pytest.mark.parametrize(
    ("row", "fate"),
    [("COT", "has changed to COT"), ("CA#", "has changed to CA"), ("###", "is gone")],
)
def test_a_fault_lasts_until_it_is_dealt_with(row, fate):
    puzzle = Puzzle(BEFORE, clues={"5A": "Not 3-Across"})
    with pytest.warns(InputWarning, match=f"refers to 3-Across, but .* CAT, {fate}"):
        broken = puzzle.with_grid(with_row(BEFORE, 2, row))
    (fault,) = faults(changed(broken, with_row(AFTER, 2, row)))
    assert fault.endswith(fate)

    assert not faults(changed(broken, BEFORE))
    assert not faults(replace(broken, links={}))
    assert not faults(replace(broken, clues=dict.fromkeys(broken.clues, "Not 1-Across")))


def test_a_reference_to_an_open_slot_means_the_first_word_that_fills_it():
    filled = changed(Puzzle(with_row(BEFORE, 2, "C.."), clues={"5A": "Not 3A"}), BEFORE)
    assert not faults(filled) and faults(changed(filled, with_row(BEFORE, 2, "COT")))
