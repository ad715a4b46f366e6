"""`crossword-cp explain`."""

import sys
from contextlib import suppress

from crossword_cp.cli import options
from crossword_cp.cli.fill_input import FillEncoding, FillOptions, with_fill_options
from crossword_cp.cli.report import Report, print_text, start_run
from crossword_cp.cli.terminal import is_unicode
from crossword_cp.fill.analysis.explain import explain_fill
from crossword_cp.fill.solve import Filler
from crossword_cp.formats.render.drawing import draw
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid

_ON_RED = "97;41"


@with_fill_options
def command(
    given: FillOptions,
    encoding: FillEncoding = "auto",
    timeout: options.Timeout = 60,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
) -> None:
    """Say why a grid cannot be filled, and which changes are verified to help.

    Example: crossword-cp explain grid.txt --words mine.dict --min-score 50
    """
    report = Report("fill", start_run(1, timeout, seed, jobs), as_json)
    with report.loading(encoding):
        _, problem = given.load()
    filler = Filler(problem, encoding, report.run)
    with suppress(KeyboardInterrupt):
        explanation = explain_fill(filler)
        report.explain(explanation)
        report.fields["cells"] = sorted(explanation.cells)
        if explanation.cells and not as_json:
            print_text(_marked(problem.grid, explanation.cells))
        report.finish(
            explanation.summary, "nothing to explain" if explanation.summary.count else ""
        )
    report.finish(filler.recorder.result())


def _marked(grid: Grid, cells: frozenset[Cell]) -> str:
    """Without colour, the cells at fault are `?` or capitals, and other letters are small."""
    if sys.stdout.isatty():
        return draw(grid, not is_unicode(), dict.fromkeys(cells, _ON_RED))
    marks = {cell: grid[cell].lower() for cell in grid.white_cells() if cell not in cells}
    return str(grid.with_cells(marks | {cell: "?" for cell in cells if grid[cell] == EMPTY}))
