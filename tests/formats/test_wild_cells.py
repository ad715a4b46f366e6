"""A wild cell stays empty, and a slot through it need only match some word."""

import random
import re
from itertools import product

import pytest

import crossword_cp as cw
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings import ENCODINGS


def test_a_star_is_wild_only_beside_a_hash():
    grid = cw.parse_grid("3 2\nA.#\n*|.*")
    assert (grid.wild, grid[1, 0], str(grid)) == ({(1, 0), (1, 2)}, ".", "A.#\n*|.*")
    assert cw.parse_grid("A.*\n...") == cw.Grid(["A.#", "..."])
    assert grid.with_cells({(1, 0): "B"}).wild == {(1, 2)}


@pytest.mark.parametrize("rows", [["..", ".."], ["*.", ".#"]])
def test_wild_cells_read_back_with_or_without_a_block(rows):
    puzzle = cw.Puzzle(cw.Grid(rows, wild=[(0, 1)]))
    assert cw.puzzle_from_bytes(cw.puzzle_to_bytes(puzzle, "text")) == puzzle
    with pytest.warns(cw.InputWarning, match="only a text grid holds wild cells"):
        cw.puzzle_to_bytes(puzzle, "ipuz")


def is_fill(given, grid, words):
    entries = [grid.entry(slot) for slot in grid.slots]
    for slot, entry in zip(grid.slots, entries, strict=True):
        if "." not in given.entry(slot) or not entry.strip("."):
            continue
        if not any(re.fullmatch(entry, word) for word in words):
            return False
    return True


@pytest.mark.parametrize("encoding", [each.name for each in ENCODINGS])
def test_fills_are_those_of_brute_force(encoding):
    rng, sizes = random.Random(3), set()
    stock = ["".join(word) for length in (2, 3) for word in product("AB", repeat=length)]
    for _ in range(25):
        marks = ["#", *rng.choices(".*AB", [4, 3, 1, 1], k=8)]
        given = cw.parse_grid("\n".join("".join(marks[at : at + 3]) for at in (0, 3, 6)))
        words = rng.sample(stock, 7)
        problem = cw.FillProblem(given, cw.WordList(words), allow_repeats=True)
        cells = [c for c in given.white_cells() if given[c] == "." and c not in given.wild]
        choices = product("AB", repeat=len(cells))
        grids = [given.with_cells(dict(zip(cells, each, strict=True))) for each in choices]
        expected = {grid for grid in grids if is_fill(given, grid, words)}
        assert {grid for grid in grids if not FillChecker(problem).faults(grid)} == expected
        assert set(cw.solve(problem, limit=None, encoding=encoding)) == expected
        sizes.add(min(len(expected), 2))
    assert sizes == {0, 1, 2}
