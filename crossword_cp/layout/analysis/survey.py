"""Questions about all the layouts together: what they share, and fair draws from them."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from random import Random

from crossword_cp.layout.analysis.certain import certain_marks, find_certain, has_backbone
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solution_set import SolutionSet
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import BLOCK, Cell, Grid
from crossword_cp.solvers.search import Search
from crossword_cp.solvers.summary import Interrupted, Status, Summary

Odds = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Survey:
    """What all the layouts have in common."""

    summary: Summary
    odds: Odds = ()
    """For each cell, the share of layouts with a block there. Empty unless all were counted."""
    certain: tuple[str, ...] = ()
    """Rows of `#` for a certain block, `.` for a certain white cell, and `?`."""
    settled: int = 0
    """How many cells, in reading order, were decided before it stopped. The rest are `?` too."""

    def __str__(self) -> str:
        return "\n".join(self.certain) or str(self.summary)


def odds_of(every: SolutionSet, problem: LayoutProblem) -> Odds:
    """Find for each cell, row by row, the share of the layouts with a block there."""
    odds, width = every.odds(), problem.width
    return tuple(tuple(odds[start : start + width]) for start in range(0, len(odds), width))


def take_survey(finder: LayoutFinder, encoding: str) -> Survey:
    """Find the odds. With SAT that is slow, so the certain cells are found first and drawn in."""
    problem, so_far = finder.problem, None
    if has_backbone(finder):
        found = find_certain(finder)
        rows = found.certain if found.settled else ()
        so_far = Survey(summary=found.summary, certain=rows, settled=found.settled)
        if found.summary.status != Status.SOLVED:
            return so_far
        marks = dict(enumerate("".join(rows))) | dict(problem.known_cells())
        problem = replace(problem, drawn=problem.rows_of("".join(marks.values())))
    counter = type(finder)(problem, encoding, finder.run.aside(wanted=None), needs_all=True)
    odds: Odds = ()
    try:
        with counter.recorder.recording():
            every = counter.solution_set()
            odds = odds_of(every, problem) if every.total else ()
            counter.run.progress.count, counter.recorder.complete = every.total, True
    except Interrupted as stop:
        stop.partial = so_far and replace(so_far, summary=stop.summary)
        raise
    summary = counter.recorder.result()
    if odds:
        certain = tuple(map(certain_marks, odds))
        return Survey(summary=summary, odds=odds, certain=certain, settled=problem.cells)
    if so_far:
        return replace(so_far, summary=replace(summary, count=so_far.summary.count))
    return Survey(summary=summary)


def draw_sample(finder: LayoutFinder) -> Search:
    """Different layouts, each as likely as any other, up to the number that the run wants."""
    limit = finder.run.wanted

    def draws() -> Generator[Grid]:
        ranking, random = finder.ranking(), Random(finder.run.seed)
        # A shuffle of all the ranks that remembers only the places it has touched.
        moved: dict[int, int] = {}
        for drawn in range(ranking.total):
            place = random.randrange(drawn, ranking.total)
            rank, moved[place] = moved.get(place, place), moved.get(drawn, drawn)
            yield finder.checked(ranking.pattern(rank))

    return Search(finder.recorder, finder.recorder.listing(draws(), limit), limit)


@dataclass(frozen=True)
class Replay:
    """One layout, and the cells where, given the cells before, it could have gone either way."""

    grid: Grid
    choices: frozenset[Cell] | None
    """None if the other layouts are not known."""

    def __str__(self) -> str:
        lines = []
        for r, row in enumerate(self.grid.rows):
            here = sorted(number for (at, _), number in self.grid.numbers.items() if at == r)
            span = f"{here[0]}-{here[-1]}" if len(here) > 1 else "".join(map(str, here))
            chosen = [
                f"{'block' if row[c] == BLOCK else 'white'} in column {c + 1}"
                for at, c in sorted(self.choices or ())
                if at == r
            ]
            verdict = f"chose {', '.join(chosen)}" if chosen else "forced"
            lines.append(f"row {r + 1:>2}  {row}  {span:<8} {verdict}")
        return "\n".join(lines)


@dataclass(frozen=True, kw_only=True)
class Steps:
    """A count of the layouts, and one of them replayed if there is any."""

    summary: Summary
    replay: Replay | None

    def __str__(self) -> str:
        return str(self.replay or self.summary)


def replay(finder: LayoutFinder) -> Steps:
    found, recorder = None, finder.recorder
    with recorder.recording():
        every = finder.solution_set()
        if every.total:
            found = replay_of(finder, every, Random(finder.run.seed).randrange(every.total))
        finder.run.progress.count, recorder.complete = every.total, True
    return Steps(summary=recorder.result(), replay=found)


def replay_of(finder: LayoutFinder, every: SolutionSet, rank: int) -> Replay:
    pattern = every.pattern(rank)
    cells = frozenset(divmod(at, finder.problem.width) for at in every.choices(pattern))
    return Replay(finder.checked(pattern), cells)
