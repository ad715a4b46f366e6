"""The grids that a search has made: each one's figures, and how the next must differ from them."""

from dataclasses import dataclass, field, replace
from typing import Any

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.design import DesignProblem
from crossword_cp.errors import note
from crossword_cp.fill.editing import OFFENSIVE, Verdict
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, Slot
from crossword_cp.puzzle.words import WordList
from crossword_cp.solvers.summary import Objection

_LEAST_SHARE_OF_CELLS = 0.1
_COST_OF_AN_UNUSUAL_SHAPE = 40.0
_WEAK_ENTRIES_NAMED = 6
LETTERS_PER_COST, LETTERS_PER_ROOT = 0.1, 6.0
"""The preferred letters that make up for a unit of the editor's cost, and for a shared root."""


@dataclass(frozen=True)
class DesignedGrid:
    """A new grid, with its figures and what an editor makes of it."""

    proposal: Proposal = field(repr=False)
    """The designer's own record of the pattern, which is not part of the public interface."""
    pattern: Grid
    """The blocks, with only the letters of the theme and the template."""
    grid: Grid
    """The pattern with its fill, if there were words."""
    mean_score: float | None = None
    """The mean of the list's own scores over the entries that were filled."""
    preferred: tuple[str, ...] | None = None
    """The preferred words that are entries, longest first, if any were given."""
    left_out: tuple[str, ...] | None = None
    """The other preferred words."""
    remarks: tuple[str, ...] = ()
    """Where the grid departs from what was asked for, or from what is usual."""
    verdict: Verdict | None = None
    """The editor's verdict on the fill, if there were words."""

    def with_preferred(self, words: WordList | None) -> "DesignedGrid":
        """Say which of these words are among the entries."""
        if words is None:
            return self
        entries = set(map(self.grid.entry, self.grid.slots))
        longest_first = sorted(words, key=lambda word: (-len(word), word))
        return replace(
            self,
            preferred=tuple(word for word in longest_first if word in entries),
            left_out=tuple(word for word in longest_first if word not in entries),
        )

    @property
    def preferred_letters(self) -> int:
        return sum(map(len, self.preferred or ()))

    @property
    def cost(self) -> float:
        """What the search lowers: the verdict's cost, and more for a shape beyond the usual."""
        of_shape = _COST_OF_AN_UNUSUAL_SHAPE * self.proposal.assessment.excesses
        return round(of_shape + (self.verdict.cost if self.verdict else 0), 2)

    @property
    def packed(self) -> float:
        """The preferred letters, less what makes up for the cost and for any shared roots."""
        objections = self.verdict.objections if self.verdict else ()
        roots = sum(objection.kind == "root" for objection in objections)
        return self.preferred_letters - LETTERS_PER_COST * self.cost - LETTERS_PER_ROOT * roots

    def letters_lost_with(self, slot: Slot) -> float:
        """What `packed` loses by the faults that an entry shares with others, apart from glue."""
        objections = self.verdict.objections if self.verdict else ()
        return sum(
            LETTERS_PER_COST * each.cost + LETTERS_PER_ROOT * (each.kind == "root")
            for each in objections
            if slot in each.slots and each.kind != "glue"
        )

    @property
    def standing(self) -> tuple[float, float]:
        """The key by which grids compare. The least is the best."""
        return self.cost if self.preferred is None else -self.packed, -(self.mean_score or 0)

    @property
    def worst_single_cost(self) -> float:
        """The most that any one thing about the grid costs. It is 0 for a clean grid."""
        if self.proposal.assessment.excesses:
            return _COST_OF_AN_UNUSUAL_SHAPE
        if not self.verdict:
            return 0.0
        costs = [entry.cost for entry in self.verdict.weak]
        return max(costs + [objection.cost for objection in self.verdict.objections], default=0.0)

    @property
    def weak(self) -> tuple[Objection, ...]:
        """Every entry that is less than sound, with its reason, worst first."""
        entries = self.verdict.weak if self.verdict else ()
        return tuple(Objection(entry.slot.name, entry.word, entry.reason) for entry in entries)

    @property
    def objections(self) -> tuple[Objection, ...]:
        """The entries that an editor would name: glue or worse, and those that share a root."""
        if not self.verdict:
            return ()
        found = []
        for slot, word, reason, *_ in self.verdict.flaws:
            wording = "may give offence" if reason == OFFENSIVE else f"is weak ({reason})"
            found.append(Objection(slot.name, word, wording))
        for objection in self.verdict.objections:
            if objection.kind == "root":
                slot = objection.slots[-1]
                wording = f"is a duplicate ({objection})"
                found.append(Objection(slot.name, self.grid.entry(slot), wording))
        return tuple(found)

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

    def figures(self) -> dict[str, Any]:
        """Give the fields of a `Summary` that are about one grid."""
        return {
            "entries": self.entries,
            "blocks": self.blocks,
            "threes": self.threes,
            "mean_score": self.mean_score and round(self.mean_score, 2),
            "cost": self.cost if self.verdict else None,
            "preferred": self.preferred,
            "left_out": self.left_out,
            "weak": self.weak or None,
            "objections": self.objections or None,
        }

    @property
    def headline(self) -> str:
        """The figures and the cost."""
        text = f"{self.entries} entries, {self.threes} of three letters, {self.blocks} blocks"
        if self.mean_score:
            text += f", mean score {self.mean_score:.1f}"
        if self.preferred_letters:
            text += f", {self.preferred_letters} preferred letters"
        return f"{text}; editor's cost {self.cost:g}" if self.verdict else text

    @property
    def description(self) -> str:
        """The headline and what the cost is for, on one line."""
        if not self.verdict:
            return self.headline
        named = [f"{each.slot} {each.word} ({each.reason})" for each in self.weak]
        if (more := len(named) - _WEAK_ENTRIES_NAMED) > 0:
            named[_WEAK_ENTRIES_NAMED:] = [f"and {more} more"]
        weak = f"weak: {', '.join(named)}" if named else "no weak entries"
        faults = [weak, *map(str, self.verdict.objections)]
        if self.proposal.assessment.excesses:
            faults.append("an unusual shape")
        return "; ".join([self.headline, *faults])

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
