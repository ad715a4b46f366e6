"""A layout together with a fill of it."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import NoReturn

from crossword_cp.construct.word_veto import WordVeto
from crossword_cp.errors import InputError, Parameter
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.layout.veto import Vetoing
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.retries import Retries
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.summary import Summary

_FIRST_EFFORT = 0.25
_LAYOUTS_PER_RETRY = 16


class _WithWords(LayoutProblem, Vetoing):
    def veto(self, run: Run) -> WordVeto:
        return WordVeto(self, run)


class PuzzleFinder(LayoutFinder):
    """Its solutions are every fill of every layout."""

    def __init__(
        self, problem: LayoutProblem, encoding: str, run: Run, needs_all: bool = False
    ) -> None:
        if run.cluster or run.checkpoint:
            refused = Parameter("cluster" if run.cluster else "checkpoint")
            raise InputError(refused, " cannot be used for layouts with ", Parameter("words"))
        super().__init__(_WithWords(**vars(problem)), encoding, run, needs_all)

    def count(self) -> Summary:
        return self.recorder.count(
            lambda: sum(1 for _ in self.recorder.listing(self.grids(), None))
        )

    def grids(self, run: Run | None = None) -> Generator[Grid]:
        retries = Retries(self._fills, self.run, _FIRST_EFFORT)
        # How many layouts it takes to find the fills that are wanted is not known.
        with closing(super().grids(replace(self.run, wanted=None))) as layouts:
            for number, layout in enumerate(layouts, 1):
                yield from retries.turn(layout)
                if retries and number % _LAYOUTS_PER_RETRY == 0:
                    yield from retries.retry()
        while retries:
            yield from retries.retry()

    def solution_set(self) -> NoReturn:
        raise InputError(
            "summaries, samples, steps and hints cannot be made with ", Parameter("words")
        )

    @property
    def _is_spread(self) -> bool:
        return False

    def _fills(self, layout: Grid, run: Run) -> Generator[Grid]:
        return Filler(fill_problem(self.problem, layout), "auto", run).fills()


def fill_problem(problem: LayoutProblem, layout: Grid) -> FillProblem:
    assert problem.words is not None
    return FillProblem(
        layout, problem.words, min_score=problem.min_score, allow_repeats=problem.allow_repeats
    )
