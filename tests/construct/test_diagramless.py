"""Designing a diagramless whose clue numbers have one layout."""

import pytest

import crossword_cp as cw

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")


def layouts_by_sat(grid, symmetry="rotational"):
    """The designer counts with another encoding, so this is an independent check."""
    start = min(grid.numbers)[1] + 1
    numbering = cw.Numbering.of(grid)
    problem = cw.LayoutProblem(grid.height, grid.width, numbering, symmetry=symmetry, start=start)
    return [set(each.white_cells()) for each in cw.solve(problem, limit=2, encoding="sat")]


@pytest.mark.parametrize(("side", "symmetry"), [(17, "rotational"), (11, "left-right")])
def test_each_grid_is_the_only_layout_of_its_numbers(side, symmetry):
    grids = list(cw.generate(cw.Design(side, side, symmetry=symmetry, diagramless=True), limit=2))
    assert len(set(grids)) == 2
    for grid in grids:
        assert layouts_by_sat(grid, symmetry) == [set(grid.white_cells())]


def test_a_themed_puzzle_is_saved_with_its_hints(cli, tmp_path):
    arguments = "--diagramless", "--size", 9, "--theme", "HOT(DOG)S", "--fill", "-o", "p.ipuz"
    assert "one layout fits" in cli("generate", *arguments).err
    puzzle = cw.read_puzzle(tmp_path / "p.ipuz")
    grid = puzzle.grid
    assert puzzle.diagramless and len(puzzle.circles) == 3
    assert "HOTDOGS" in map(grid.entry, grid.slots) and "." not in str(grid)
    assert "9x9, with rotational symmetry" in puzzle.notes
    assert f"column {min(grid.numbers)[1] + 1}" in puzzle.notes
    assert layouts_by_sat(grid) == [set(grid.white_cells())]


def test_only_the_lack_of_any_legal_grid_is_called_impossible():
    summary = cw.generate(cw.Design(5, 5, entries=(40, 50), diagramless=True)).last().summary
    assert summary.status == cw.Status.IMPOSSIBLE
    summary = cw.generate(cw.Design(diagramless=True), timeout=0).last().summary
    assert summary.status == cw.Status.TIMEOUT and "only one layout" in summary.reason


def test_a_british_diagramless_is_refused():
    with pytest.raises(cw.InputError, match="only in the american style"):
        cw.Design(style="british", diagramless=True)
