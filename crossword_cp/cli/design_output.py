"""What `generate` says of a new grid, and what its file holds besides the letters."""

from dataclasses import dataclass, field, replace

from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.formats.puzzles.enumerated import enumerations_for
from crossword_cp.puzzle.document import ClueSheet, Puzzle
from crossword_cp.puzzle.grid import EMPTY, Grid


@dataclass(frozen=True, kw_only=True)
class NewPuzzles(ClueSheet):
    """The theme's letters are locked, and a British grid's clues start as their enumerations."""

    brief: DesignProblem
    typed: dict[str, str]
    """The enumerations of the theme entries that were typed as several words."""
    drawn: Puzzle | None
    """The template. Its credits and markings stay, as do the clues of entries that stay."""
    holds_locks: bool
    latest: list[DesignedGrid] = field(default_factory=list)

    def on(self, layout: Grid) -> Puzzle:
        made, clues = self.latest[-1], {}
        kept = self.drawn.with_grid(layout) if self.drawn else Puzzle(layout)
        if self.drawn and self.drawn.given:
            given = kept.given | made.theme_cells
        else:
            given = {cell for cell in made.pattern.white_cells() if made.pattern[cell] != EMPTY}
        if not self.brief.design.rules().grid_style.checks_every_cell:
            entries = {slot.name: layout.entry(slot) for slot in layout.slots}
            whole = {name: entry for name, entry in entries.items() if EMPTY not in entry}
            found = enumerations_for(whole.values(), self.brief.words, self.typed)
            clues = {name: found[entry] for name, entry in whole.items()}
        return replace(
            kept, clues={**clues, **kept.clues}, given=given if self.holds_locks else kept.given
        )


def figures(made: DesignedGrid) -> dict[str, float]:
    counts = {"entries": made.entries, "blocks": made.blocks, "threes": made.threes}
    return counts | ({"mean_score": round(made.mean_score, 2)} if made.mean_score else {})
