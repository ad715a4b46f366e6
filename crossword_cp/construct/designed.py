"""A new grid, with the figures and the remarks that a constructor wants of it."""

from dataclasses import dataclass, field

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.puzzle.grid import BLOCK, Cell, Grid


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
    def theme_cells(self) -> set[Cell]:
        return {cell for spot in self.proposal.placement.spots for cell in spot.cells}

    def figures(self) -> dict[str, float | None]:
        """Those that a `Summary` has."""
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
