"""Fill a stream of layouts, without letting one stubborn layout hold up the others."""

from collections.abc import Generator, Iterator
from contextlib import closing

from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import OutOfTime, Run

_FIRST_PATIENCE = 0.25  # seconds
_LAYOUTS_PER_ROUND = 16


def fill_problem(problem: LayoutProblem, layout: Grid) -> FillProblem:
    assert problem.words is not None
    return FillProblem(
        layout, problem.words, min_score=problem.min_score, allow_repeats=problem.allow_repeats
    )


def filled(problem: LayoutProblem, layouts: Iterator[Grid], run: Run) -> Generator[Grid]:
    """Every fill of every layout. A layout that shows no fill soon waits for a longer turn."""
    waiting: list[tuple[Grid, float]] = []

    def turn(layout: Grid, patience: float) -> Generator[Grid]:
        trial = run.aside(patience, wanted=None)
        found = False
        try:
            with closing(Filler(fill_problem(problem, layout), "auto", trial).fills()) as fills:
                for fill in fills:
                    found, trial.timeout = True, run.timeout
                    yield fill
        except OutOfTime:
            if found:
                raise
            waiting.append((layout, 2 * patience))
        run.tick()

    for number, layout in enumerate(layouts, 1):
        yield from turn(layout, _FIRST_PATIENCE)
        if waiting and number % _LAYOUTS_PER_ROUND == 0:
            yield from turn(*waiting.pop(0))
    while waiting:
        yield from turn(*waiting.pop(0))
