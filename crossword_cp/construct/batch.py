"""The grids that a search has made, from which its next one must differ."""

from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.errors import note
from crossword_cp.puzzle.grid import EMPTY, Grid

_LEAST_SHARE_OF_CELLS = 0.1


class Batch:
    """Versions of a theme differ in their blocks. Filled grids with no theme share no entry."""

    def __init__(self, problem: DesignProblem) -> None:
        self.grids: list[DesignedGrid] = []
        self._shares_no_entry = problem.words is not None and not problem.design.theme
        self._reusable = 0
        """How many of the first grids have entries that may be used again."""

    def __contains__(self, grid: Grid) -> bool:
        return any(grid == earlier.grid for earlier in self.grids)

    def admits(self, designed: DesignedGrid) -> bool:
        """Whether a grid that another job made is new enough to be added."""
        if not self._shares_no_entry and not self.differs(designed.pattern):
            return False
        entries = map(designed.grid.entry, designed.grid.slots)
        return designed.grid not in self and self.banned(designed.pattern).isdisjoint(entries)

    def differs(self, pattern: Grid, stalls: int = 0) -> bool:
        """Whether enough cells differ from each earlier pattern. Stalls make fewer enough."""
        least = _LEAST_SHARE_OF_CELLS * pattern.height * pattern.width / (1 + stalls)
        white = set(pattern.white_cells())
        return all(len(white ^ set(each.pattern.white_cells())) >= least for each in self.grids)

    def banned(self, pattern: Grid) -> set[str]:
        """The entries that a fill of this pattern must avoid, which include its earlier fills'."""
        earlier = [each for each in self.grids if each.pattern == pattern]
        if self._shares_no_entry:
            earlier += self.grids[self._reusable :]
        return {
            each.grid.entry(slot)
            for each in earlier
            for slot in each.grid.slots
            if EMPTY in each.pattern.entry(slot)
        }

    def allow_repeats(self) -> None:
        """Lift the ban on the entries of the older half of the grids that still have one."""
        if self._shares_no_entry and self._reusable < len(self.grids):
            if not self._reusable:
                note("unused words are running short, so later grids may repeat early entries")
            self._reusable += (len(self.grids) - self._reusable + 1) // 2
