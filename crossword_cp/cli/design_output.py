"""What `generate` says of a new grid, and what its file holds besides the letters."""

from dataclasses import dataclass, field

from crossword_cp.construct.filling import Brief, Made
from crossword_cp.puzzle.document import ClueSheet, Puzzle
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid
from crossword_cp.puzzle.words import WordList, spacing


@dataclass(frozen=True, kw_only=True)
class NewPuzzles(ClueSheet):
    """The theme's letters are locked, and a British grid's clues start as their enumerations."""

    brief: Brief
    typed: WordList
    """The theme, spaced as it was typed."""
    holds_locks: bool
    latest: list[Made] = field(default_factory=list)

    def on(self, layout: Grid) -> Puzzle:
        pattern, clues = self.latest[-1].pattern, {}
        given = {cell for cell in pattern.white_cells() if pattern[cell] != EMPTY}
        if not self.brief.design.rules().grid_style.checks_every_cell:
            entries = {slot.name: layout.entry(slot) for slot in layout.slots}
            clues = {name: self._enumeration(x) for name, x in entries.items() if EMPTY not in x}
        return Puzzle(layout, clues=clues, given=given if self.holds_locks else frozenset())

    def _enumeration(self, entry: str) -> str:
        listed = self.brief.words and spacing(self.brief.words, entry)
        words = spacing(self.typed, entry) or listed or [entry]
        return f"({','.join(str(len(word)) for word in words)})"


def figures(made: Made) -> dict[str, float]:
    counts: dict[str, float] = {
        "entries": len(made.grid.slots),
        "blocks": str(made.grid).count(BLOCK),
        "threes": sum(len(slot.cells) == 3 for slot in made.grid.slots),
    }
    return counts | ({"mean_score": round(made.mean_score, 2)} if made.mean_score else {})


def described(made: Made) -> str:
    text = "{entries} entries, {threes} of three letters, {blocks} blocks".format(**figures(made))
    text += f", mean score {made.mean_score:.1f}" * bool(made.mean_score)
    return text + f", {made.preferred_letters} preferred letters" * bool(made.preferred_letters)
