"""Questions about all the layouts together: what they share, and fair draws from them."""

from collections.abc import Generator
from dataclasses import dataclass
from random import Random

from crossword_cp.layout.census import Census
from crossword_cp.layout.problem import UNKNOWN
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.search import Search, Summary


@dataclass(frozen=True, kw_only=True)
class Survey:
    """What all the layouts have in common. Both tables are empty unless the status is `solved`."""

    summary: Summary
    odds: tuple[tuple[float, ...], ...]
    """For each cell, the share of layouts with a block there; 0 and 1 only if it is certain."""

    @property
    def certain(self) -> tuple[str, ...]:
        """Rows of `#` for a certain block, `.` for a certain white cell, and `?`."""
        marks = {0.0: EMPTY, 1.0: BLOCK}
        return tuple("".join(marks.get(share, UNKNOWN) for share in row) for row in self.odds)


def take_survey(finder: LayoutFinder) -> Survey:
    odds: list[float] = []

    def count() -> int:
        census = finder.census()
        odds.extend(census.odds() if census.total else [])
        return census.total

    summary = finder.ledger.count(count)
    width = finder.problem.width
    rows = tuple(tuple(odds[start : start + width]) for start in range(0, len(odds), width))
    return Survey(summary=summary, odds=rows)


def draw_sample(finder: LayoutFinder) -> Search:
    """Different layouts, each as likely as any other, up to the number that the run wants."""
    limit = finder.run.wanted

    def draws() -> Generator[Grid]:
        census, random = finder.census(), Random(finder.run.seed)
        # A shuffle of all the ranks that remembers only the places it has touched.
        moved: dict[int, int] = {}
        for drawn in range(census.total):
            place = random.randrange(drawn, census.total)
            rank, moved[place] = moved.get(place, place), moved.get(drawn, drawn)
            yield finder.checked(census.pattern(rank))

    return Search(finder.ledger, finder.ledger.listing(draws(), limit), limit)


@dataclass(frozen=True)
class Replay:
    """One layout, and the cells where, given the cells before, it could have gone either way."""

    grid: Grid
    choices: frozenset[Cell]


def replay(finder: LayoutFinder, census: Census) -> Replay:
    pattern = census.pattern(Random(finder.run.seed).randrange(census.total))
    cells = frozenset(divmod(at, finder.problem.width) for at in census.choices(pattern))
    return Replay(finder.checked(pattern), cells)
