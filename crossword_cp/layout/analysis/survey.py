"""Questions about all the layouts together: what they share, and fair draws from them."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from random import Random

from crossword_cp.layout.problem import UNKNOWN
from crossword_cp.layout.solution_set import SolutionSet
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.solvers.search import Search, Summary


@dataclass(frozen=True, kw_only=True)
class Survey:
    """What all the layouts have in common. Both tables are empty unless the status is `solved`."""

    summary: Summary
    odds: tuple[tuple[float, ...], ...]
    """For each cell, the share of layouts with a block there; 0 and 1 only if it is certain."""

    @property
    def certain(self) -> tuple[str, ...]:
        """Rows of `#` for a certain block, `.` for a certain white cell, and `?`."""
        return tuple(map(certain_marks, self.odds))


def certain_marks(odds: Iterable[float]) -> str:
    return "".join({0.0: EMPTY, 1.0: BLOCK}.get(share, UNKNOWN) for share in odds)


def take_survey(finder: LayoutFinder) -> Survey:
    odds: list[float] = []

    def count() -> int:
        solution_set = finder.solution_set()
        odds.extend(solution_set.odds() if solution_set.total else [])
        return solution_set.total

    summary = finder.recorder.count(count)
    width = finder.problem.width
    rows = tuple(tuple(odds[start : start + width]) for start in range(0, len(odds), width))
    return Survey(summary=summary, odds=rows)


def draw_sample(finder: LayoutFinder) -> Search:
    """Different layouts, each as likely as any other, up to the number that the run wants."""
    limit = finder.run.wanted

    def draws() -> Generator[Grid]:
        solution_set, random = finder.solution_set(), Random(finder.run.seed)
        # A shuffle of all the ranks that remembers only the places it has touched.
        moved: dict[int, int] = {}
        for drawn in range(solution_set.total):
            place = random.randrange(drawn, solution_set.total)
            rank, moved[place] = moved.get(place, place), moved.get(drawn, drawn)
            yield finder.checked(solution_set.pattern(rank))

    return Search(finder.recorder, finder.recorder.listing(draws(), limit), limit)


@dataclass(frozen=True)
class Replay:
    """One layout, and the cells where, given the cells before, it could have gone either way."""

    grid: Grid
    choices: frozenset[Cell]


def replay(finder: LayoutFinder, solution_set: SolutionSet) -> Replay:
    pattern = solution_set.pattern(Random(finder.run.seed).randrange(solution_set.total))
    cells = frozenset(divmod(at, finder.problem.width) for at in solution_set.choices(pattern))
    return Replay(finder.checked(pattern), cells)
