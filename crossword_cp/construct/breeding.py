"""Breed plans that hold ever more preferred words.

Once words are laid, blocks seldom move, so one annealing soon stalls. A child of a good plan is
made by lifting the words from a window of it, and planning that again from a high heat. A child
that looks promising is *settled*: annealed as a whole, too coolly to lose its blocks.
"""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import product
from typing import NamedTuple

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.blocks.planning import Planning, PlanSettings
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer
from crossword_cp.fill.optimise.refilling import Refiller
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.solvers.run import Run

SETTLING = PlanSettings(
    steps_per_cell=200,
    hot=0.8,
    cold=0.35,
    worth_of_looks=0.05,
    price_of_a_shortfall=1.5,
    price_of_a_forced_word=0.6,
)
_REPLAN = SETTLING._replace(steps_per_cell=50, hot=2.3)
_SCORE_BIAS = 1.2
_SHARES_REPLANNED = (0.12, 0.18, 0.25, 0.35, 0.6)
"""How much of a grid is planned again, before its images are added."""
_WHOLE_PLANS_FIRST = 5
"""Until this many patterns have been settled, none is worth keeping in part."""
_SHARE_OF_NEW_PATTERNS, _SHARE_FROM_THE_BEST = 0.01, 0.1
_PLANS_KEPT, _MOST_GAIN_OF_SETTLING, _LEAST_GAIN = 2, 4.0, 0.5
_AGEING = 0.04
"""Each child makes the kept plans this much dearer, so that the search cannot stall on them."""
_PRICE_OF_A_LOST_LETTER = 0.5
"""A plan pays for what its fill gave up, or breeding would favour the forecast's errors."""


class Draft(NamedTuple):
    """A plan, with the designer's record of its pattern."""

    proposal: Proposal
    grid: Grid
    fill: Grid
    """Its own fill or, until it has one, its parent's."""
    cost: float = math.inf

    @classmethod
    def of(cls, designed: DesignedGrid) -> "Draft":
        return cls(designed.proposal, designed.grid, designed.grid)

    def is_odder_than(self, rival: DesignedGrid) -> bool:
        return self.proposal.assessment.excesses > rival.proposal.assessment.excesses


class Breeder:
    def __init__(self, designer: Designer, refiller: Refiller, run: Run) -> None:
        self._designer, self._refiller, self._run = designer, refiller, run
        self._random, self._preferred = refiller.random, designer.problem.preferred or ()
        self._kept: list[Draft] = []
        """The cheapest plans that have different blocks and could be filled, the cheapest first."""
        self._records: dict[bytes, float] = {}
        """The least cost so far of each pattern that has been worth filling."""

    def child(self, best: DesignedGrid) -> Draft | None:
        """Make one plan, and give it if it beats a kept one and its own pattern's record."""
        self._kept = [each._replace(cost=each.cost + _AGEING) for each in self._kept]
        if best.proposal.white in self._records:
            draft = self._replanned(self._parent(best))
            if not self._is_cheap(draft, _MOST_GAIN_OF_SETTLING):
                return None
        else:
            # The designer, a patch, a tightening or another job has made this pattern.
            draft, self._records[best.proposal.white] = Draft.of(best), math.inf
        draft = min(self.planned(draft, SETTLING), draft, key=lambda each: each.cost)
        if not self._is_cheap(draft):
            return None
        self._records[draft.proposal.white] = draft.cost
        return draft

    def keep(self, draft: Draft, filled: DesignedGrid) -> None:
        """Breed from a child that has been filled, while it is among the cheapest."""
        entries = map(draft.grid.entry, draft.grid.slots)
        planned = sum(len(word) for word in entries if word in self._preferred)
        price = _PRICE_OF_A_LOST_LETTER * max(planned - filled.preferred_letters, 0)
        kept = [draft._replace(fill=filled.grid, cost=draft.cost + price)]
        kept += (each for each in self._kept if each.proposal.white != draft.proposal.white)
        self._kept = sorted(kept, key=lambda each: each.cost)[:_PLANS_KEPT]

    def planned(
        self,
        start: Draft,
        settings: PlanSettings,
        locked: Grid | None = None,
        untouched: Iterable[Cell] = (),
    ) -> Draft:
        """Plan all of a grid but the letters of `locked`, which by default are its pattern's."""
        patterns, placement = self._designer.patterns, start.proposal.placement
        grid, cost = self._planning.planned(
            self.refiller_for(locked or patterns.annealing.grid(start.proposal)),
            start.grid,
            patterns.taste,
            settings,
            self._run,
            preferred=self._compatible_words(start.grid),
            untouched=[*untouched, *placement.white, *placement.black, *patterns.template.blocks],
        )
        mask = bytes(patterns.annealing.mask(grid.white_cells()))
        return Draft(patterns.annealing.judged(placement, mask), grid, start.fill, cost)

    def window(self, grid: Grid) -> set[Cell]:
        is_early = len(self._records) < _WHOLE_PLANS_FIRST
        share = 1 if is_early else self._random.choice(_SHARES_REPLANNED)
        return self._planning.window(self._random.choice(grid.white_cells()), share, self._random)

    def refiller_for(self, locked: Grid) -> Refiller:
        typed = {cell for cell in locked.white_cells() if locked[cell] != EMPTY}
        return self._refiller.moved_to(self._designer.problem.fill_of(locked), typed)

    @cached_property
    def _planning(self) -> Planning:
        """A grid with paths or two-letter cells is only refilled, and never needs this."""
        return Planning(self._refiller, self._designer.problem.design.symmetry, _SCORE_BIAS)

    def _is_cheap(self, draft: Draft, leeway: float = 0.0) -> bool:
        to_beat = self._kept[-1].cost if len(self._kept) == _PLANS_KEPT else math.inf
        record = self._records.get(draft.proposal.white, math.inf)
        return draft.cost < min(to_beat + leeway, record - _LEAST_GAIN)

    def _parent(self, best: DesignedGrid) -> Draft:
        """Draw a new pattern, a kept plan, or the best grid."""
        patterns, draw = self._designer.patterns, self._random.random()
        if draw < _SHARE_OF_NEW_PATTERNS:
            patterns.start_afresh()
            if (proposal := patterns.propose()) and not proposal.assessment.faults:
                new = Draft(proposal, patterns.annealing.grid(proposal), best.grid)
                if not new.is_odder_than(best):
                    return new
        if self._kept and draw < 1 - _SHARE_FROM_THE_BEST:
            return self._random.choice(self._kept)
        return Draft.of(best)

    def _replanned(self, parent: Draft) -> Draft:
        """Plan a window of a grid from no words. Outside it, blocks and preferred words stay."""
        grid, window = parent.grid, self.window(parent.grid)
        laid = (slot.cells for slot in grid.slots if grid.entry(slot) in self._preferred)
        staying = {cell: grid[cell] for cells in laid if window.isdisjoint(cells) for cell in cells}
        locked = self._designer.patterns.annealing.grid(parent.proposal).with_cells(staying)
        outside = set(product(range(grid.height), range(grid.width))) - window
        return self.planned(parent._replace(grid=locked), _REPLAN, locked, outside)

    def _compatible_words(self, grid: Grid) -> list[str]:
        """Draw wanted words that share no root. The required ones and a grid's own come first."""
        rules, entries = self._refiller.problem, set(map(grid.entry, grid.slots))
        editor, random = self._designer.finisher.editor, self._random
        drawn = sorted(rules.preferred or (), key=lambda word: -len(word) * random.uniform(1, 2))
        words, roots = list(rules.required), set[str]()
        for word in sorted(drawn, key=lambda word: word not in entries):
            if roots.isdisjoint(editor.roots(word)):
                words.append(word)
                roots |= editor.roots(word)
        return words
