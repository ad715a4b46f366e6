"""The grids that a search has made: each one's figures, and how the next must differ from them."""

from dataclasses import dataclass, field

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.design import DesignProblem
from crossword_cp.errors import note
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid

_LEAST_SHARE_OF_CELLS = 0.1


@dataclass(frozen=True)
class DesignedGrid:
    proposal: Proposal = field(repr=False)
    """The designer's own record of the pattern, which is not part of the public interface."""
    pattern: Grid
    """The blocks, with only the letters of the theme and the template."""
    grid: Grid
    """The pattern with its fill, if there were words."""
    mean_score: float | None = None
    """The mean over the entries that were filled."""
    preferred_letters: int = 0
    remarks: tuple[str, ...] = ()
    """Where the grid departs from what was asked for, or from what is usual."""

    @property
    def entries(self) -> int:
        return len(self.pattern.slots)

    @property
    def blocks(self) -> int:
        return sum(row.count(BLOCK) for row in self.pattern.cells)

    @property
    def threes(self) -> int:
        return sum(len(slot.cells) == 3 for slot in self.pattern.slots)

    @property
    def theme(self) -> list[str]:
        """The theme's entries, in reading order."""
        return self.proposal.placement.theme

    @property
    def theme_cells(self) -> set[Cell]:
        return {cell for spot in self.proposal.placement.spots for cell in spot.cells}

    def figures(self) -> dict[str, float | None]:
        """Give the figures that a `Summary` has."""
        mean_score = self.mean_score and round(self.mean_score, 2)
        counts = {"entries": self.entries, "blocks": self.blocks, "threes": self.threes}
        return {**counts, "mean_score": mean_score}

    @property
    def description(self) -> str:
        """The figures on one line."""
        text = f"{self.entries} entries, {self.threes} of three letters, {self.blocks} blocks"
        if self.mean_score:
            text += f", mean score {self.mean_score:.1f}"
        if self.preferred_letters:
            text += f", {self.preferred_letters} preferred letters"
        return text

    def __str__(self) -> str:
        return "\n".join([str(self.grid), self.description, *self.remarks])


class Batch:
    """The grids so far. With a theme they differ in blocks; with none, fills share no entry."""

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
