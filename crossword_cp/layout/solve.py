"""Find and count layouts."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING

from crossword_cp.layout.auto import encoding_for
from crossword_cp.layout.batches import in_batches, patterns_from
from crossword_cp.layout.checker import block_faults, hint_faults
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.reasons import why_no_layout
from crossword_cp.layout.solution_set import ListedSet, SolutionSet, Surveys
from crossword_cp.parallel import head_start
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid, plain_grid
from crossword_cp.puzzle.partial import written_in
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.search import Recorder, Search
from crossword_cp.solvers.summary import Summary

if TYPE_CHECKING:
    from crossword_cp.parallel.cubes import SearchSpace

_FEWEST_CHECKED_TOGETHER = 24


class LayoutFinder:
    """One problem, one encoding and one run. `needs_all` if no answer comes before the last.

    It places blocks, and knows nothing of words.
    """

    def __init__(
        self, problem: LayoutProblem, encoding: str, run: Run, needs_all: bool = False
    ) -> None:
        self.problem = problem
        self.encoding = encoding_for(problem, encoding, needs_all, lists_all=run.wanted is None)
        self.run = run
        self._has_hints = problem.has_hints
        self.recorder = Recorder(self.encoding.name, run, lambda: why_no_layout(problem))

    def search(self) -> Search:
        limit = self.run.wanted
        # A second layout tells whether the first is unique.
        run = replace(self.run, wanted=2) if limit == 1 else self.run
        grids = self._spread_grids(run, racing=limit == 1) if self._is_spread else self.grids(run)
        if limit == 1:
            return Search(self.recorder, self.recorder.first_and_whether_unique(grids), limit)
        return Search(self.recorder, self.recorder.listing(grids, limit), limit)

    def count(self) -> Summary:
        alone = partial(self.encoding.count, self.problem)
        if self._is_spread:
            return self.recorder.count(lambda: head_start.count(alone, self._space, self.run))
        return self.recorder.count(lambda: alone(self.run))

    def grids(self, run: Run | None = None) -> Generator[Grid]:
        with closing(self._patterns(run or self.run)) as patterns:
            yield from self._all_checked(patterns)

    def solution_set(self) -> SolutionSet:
        run = replace(self.run, wanted=None)
        if self.encoding.can(Surveys):
            return self.encoding.load(Surveys).solution_set(self.problem, run)
        return ListedSet(self._patterns(run), run)

    def checked(self, pattern: Pattern) -> Grid:
        """The layout as a grid, with the letters that are known."""
        problem, width = self.problem, self.problem.width
        rows = [pattern[start : start + width] for start in range(0, len(pattern), width)]
        grid = Grid(rows)
        if faults := block_faults(problem, rows) or (
            self._has_hints and [*hint_faults(problem, grid)]
        ):
            raise RuntimeError(f"{self.encoding.name} gave a wrong layout: {faults[0]}")
        if not self._has_hints:
            return grid
        letters = {
            divmod(at, width): x for at, x in problem.known_cells() if x not in BLOCK + EMPTY
        }
        if answers := problem.numbering and problem.numbering.answers:
            for slot in grid.slots:
                text = written_in(answers.get(slot.name, ""), len(slot.cells))
                letters.update((c, x) for c, x in zip(slot.cells, text, strict=False) if x != EMPTY)
        return grid.with_cells(letters) if letters else grid

    def _all_checked(self, patterns: Iterator[Pattern]) -> Iterator[Grid]:
        problem, run = self.problem, self.run
        # A checkpoint takes a layout as shown once the next is asked for, and words steer a search.
        may_read_ahead = run.wanted is None and not run.checkpoint and problem.words is None
        if not may_read_ahead or self._has_hints or not problem.grid_style.checks_every_cell:
            yield from map(self.checked, patterns)
            return
        from crossword_cp.layout.batch_checker import all_pass

        width = problem.width
        rows_of = itemgetter(*(slice(at, at + width) for at in range(0, problem.cells, width)))
        for batch in in_batches(patterns):
            if len(batch) >= _FEWEST_CHECKED_TOGETHER and all_pass(problem, batch):
                yield from map(plain_grid, map(rows_of, batch))
            else:
                yield from map(self.checked, batch)

    @property
    def _is_spread(self) -> bool:
        run = self.run
        is_worthwhile = self.encoding.divides_well or bool(run.cluster or run.checkpoint)
        return run.is_spread and is_worthwhile

    def _patterns(self, run: Run) -> Generator[Pattern]:
        return patterns_from(self.encoding, self.problem, run)

    def _spread_grids(self, run: Run, racing: bool) -> Generator[Grid]:
        racing = racing and self.encoding.divides_well
        with closing(head_start.solutions(self._patterns, self._space, run, racing)) as patterns:
            yield from self._all_checked(patterns)

    def _space(self) -> "SearchSpace":
        from crossword_cp.layout.cubes import Layouts

        return Layouts(self.problem, self.encoding)


def some_layouts(problem: LayoutProblem, most: int, encoding: str, run: Run) -> list[Grid]:
    """For side questions, which leave words aside. Raises `OutOfTime` rather than cut it short."""
    bare = replace(problem, words=None, min_score=None, allow_repeats=False)
    return list(LayoutFinder(bare, encoding, run.aside(wanted=most)).grids())
