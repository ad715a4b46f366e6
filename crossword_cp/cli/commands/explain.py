"""`crossword-cp explain`."""

import sys

import crossword_cp as cw
from crossword_cp.cli.drawing import draw
from crossword_cp.cli.fill_input import Erasing, FillOptions
from crossword_cp.cli.options import Searching
from crossword_cp.cli.report import Report
from crossword_cp.cli.terminal import is_unicode, print_text
from crossword_cp.puzzle.grid import EMPTY, Cell

_ON_RED = "97;41"


def command(fill: FillOptions, erasing: Erasing, searching: Searching) -> None:
    """Say why a grid cannot be filled, and which changes are verified to help.

    It searches for 60 s unless --timeout says otherwise.

    Example: crossword-cp explain grid.txt --words mine.dict --min-score 50
    """
    with Report("fill", searching) as report:
        with report.reading():
            _, problem = fill.load(erasing)
        found = cw.explain(problem, **report.options())
        report.explain(found)
        report.fields["cells"] = sorted(found.cells)
        if problem.grid.names:
            names = problem.grid.names
            report.fields["cells"] = [
                names[r * problem.grid.width + c] for r, c in sorted(found.cells)
            ]
        elif found.cells and not report.as_json:
            print_text(_marked(problem.grid, found.cells))
        report.finish(found.summary, "nothing to explain" if found.summary.count else "")


def _marked(grid: cw.Grid, cells: frozenset[Cell]) -> str:
    """Without colour, the cells at fault are `?` or capitals, and other letters are small."""
    if sys.stdout.isatty():
        return draw(grid, not is_unicode(), dict.fromkeys(cells, _ON_RED))
    marks = {cell: grid[cell].lower() for cell in grid.white_cells() if cell not in cells}
    return str(grid.with_cells(marks | {cell: "?" for cell in cells if grid[cell] == EMPTY}))
