"""Find and count layouts, and say why there are none."""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING

from crossword_cp.errors import InputError, Message, Parameter, joined
from crossword_cp.layout.auto import encoding_for
from crossword_cp.layout.batches import in_batches, patterns_from
from crossword_cp.layout.checker import all_pass, block_faults, blocks_of, hint_faults, measure
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.solution_set import ListedSet, Ranking, SolutionSet, Surveys
from crossword_cp.parallel import head_start
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid, plain_grid
from crossword_cp.puzzle.numbering import span_text
from crossword_cp.puzzle.partial import written_in
from crossword_cp.puzzle.symmetry import Symmetry, needs_square
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.search import Recorder, Search
from crossword_cp.solvers.summary import Summary

if TYPE_CHECKING:
    from crossword_cp.parallel.cubes import SearchSpace

_FEWEST_CHECKED_TOGETHER = 24
_ONLY_BY_ROWS = (
    " only in a count by rows, begun as one: a grid with no clue numbers or hints that is "
    "American, with no diagonal or quarter-turn symmetry, or British, with a half turn"
)


class LayoutFinder:
    """The search for one problem's layouts, with one encoding. It knows nothing of words.

    `needs_all` says that the caller needs the whole set, as a count does, which sways `auto`.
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
        if self._is_spread and not self._spreads_in_layers():
            return self.recorder.count(lambda: head_start.count(alone, self._space, self.run))
        return self.recorder.count(lambda: alone(self.run))

    def count_by(self, name: str) -> Summary:
        """Count the layouts with each number of `entries` or `blocks`."""
        tally: Counter[int] = Counter()

        def total() -> int:
            if self._has_sweep:
                tally.update(self.encoding.load(Surveys).tally(self.problem, name, self.run))
            else:
                grids = self._spread_grids(self.run, False) if self._is_spread else self.grids()
                listed = self.recorder.listing(grids, None)
                tally.update(measure(blocks_of(grid), name) for grid in listed)
            return tally.total()

        if self._has_sweep and self._is_spread and not self._spreads_in_layers():
            spread = Parameter("cluster" if self.run.cluster else "checkpoint")
            raise InputError(Parameter("by"), " takes a ", spread, _ONLY_BY_ROWS)
        summary = self.recorder.count(total)
        return replace(summary, by=dict(sorted(tally.items()))) if summary.complete else summary

    def grids(self, run: Run | None = None) -> Generator[Grid]:
        with closing(self._patterns(run or self.run)) as patterns:
            yield from self._all_checked(patterns)

    def solution_set(self) -> SolutionSet:
        run = replace(self.run, wanted=None)
        if self.encoding.can(Surveys):
            return self.encoding.load(Surveys).solution_set(self.problem, run)
        return ListedSet(self._patterns(run), run)

    def ranking(self) -> Ranking:
        if self._has_sweep:
            return self.encoding.load(Surveys).ranking(self.problem, replace(self.run, wanted=None))
        return self.solution_set()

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
        is_plain = problem.grid_style.checks_every_cell and not (self._has_hints or problem.spans)
        if not may_read_ahead or not is_plain:
            yield from map(self.checked, patterns)
            return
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

    @property
    def _has_sweep(self) -> bool:
        return self.encoding.can(Surveys) and self.problem.words is None

    def _spreads_in_layers(self) -> bool:
        """Whether a count is divided by its states. One that was begun in cubes goes on in them."""
        if not self._has_sweep or not self.encoding.load(Surveys).has_layers(self.problem):
            return False
        from crossword_cp.parallel.snapshot import suits_a_snapshot

        return not self.run.checkpoint or suits_a_snapshot(self.run.checkpoint)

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
    """Find up to `most` layouts, ignoring any word list. A time-out raises `OutOfTime`."""
    return list(LayoutFinder(problem.without_words(), encoding, run.aside(wanted=most)).grids())


def why_no_layout(problem: LayoutProblem) -> str:
    """Word the reason, once a search has shown that there is no layout."""
    numbering, style = problem.numbering, problem.grid_style
    rules = "checking" if style.is_lattice else "style"
    conditions = [
        "these clue numbers" if numbering else "",
        f"{problem.style} {rules}" if not style.checks_every_cell else "",
        Message(problem.symmetry, " symmetry") if problem.symmetry != Symmetry.NONE else "",
        f"square 1 in column {problem.start}" if problem.start else "",
        *(f"{span_text(*span)} {name}" for name, span in problem.spans.items()),
        "these hints" if problem.has_hints else "",
        "a fill from these words" if problem.words is not None else "",
    ]
    asked = joined(" and ", filter(None, conditions)) or "all that is asked"
    return plain_obstacle(problem) or Message(f"no {problem.size} grid has ", asked)


def plain_obstacle(problem: LayoutProblem) -> str | None:
    """Give a reason why there can be no layout, if counting alone shows one."""
    size, shortest, numbering = problem.size, problem.min_length, problem.numbering
    if min(problem.height, problem.width) < shortest:
        return f"a {size} grid has no room for entries of {shortest} cells in both directions"
    if not numbering:
        return None
    across, down = numbering.across, numbering.down
    if problem.entries and problem.has_wrong_number_of_clues:
        return f"the clues are for {len(across + down)} entries, not {span_text(*problem.entries)}"
    is_checked = problem.grid_style.checks_every_cell
    if is_checked and (across[0] != 1 or down[0] != 1):
        return "square 1 always starts both an Across and a Down entry, except in a British grid"
    if is_checked and down[-1] >= across[-1]:
        return f"{down[-1]}-Down needs rows below it, but no Across entry follows it"
    for name, clues, lines, length in (
        ("Across", across, problem.height, problem.width),
        ("Down", down, problem.width, problem.height),
    ):
        room = lines * ((length + 1) // (shortest + 1))
        if len(clues) > room:
            return f"a {size} grid holds at most {room} {name} entries, not {len(clues)}"
        if is_checked and len(clues) < lines and not problem.allow_blank_edges:
            return f"a {size} grid has at least {lines} {name} entries, not {len(clues)}"
    if needs_square(problem.symmetry) and len(across) != len(down):
        needs = f" symmetry needs as many Across as Down entries, not {len(across)} and {len(down)}"
        return Message(problem.symmetry, needs)
    for name, (least, _) in numbering.length_bounds().items():
        if least > (problem.width if name.endswith("A") else problem.height):
            return f"a {size} grid has no room for the {least} cells of {name}"
    return None
