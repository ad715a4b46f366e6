"""Breed plans that hold ever more preferred words. This is population annealing.

One walk owes much to the luck of its first blocks. So many walk side by side, and those with the
dearest plans start again from the cheapest. They cool together through a *season*, by the clock.
"""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.blocks.planning import Cooling, Plan, Planning, PlanSettings, Walk
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer
from crossword_cp.construct.improving import SHORTEST_SEASON
from crossword_cp.fill.optimise.refilling import Refiller
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.solvers.run import Run

BREEDING = PlanSettings(
    worth_of_looks=0.05,
    price_of_a_shortfall=1.4,
    price_of_a_forced_word=0.6,
    safe_level=1.0,
    detour=1,
)
_HOT, _COLD, _STEPS_PER_CELL = 1.9, 0.95, 30
_WALKS_PER_ROOT_SECOND, _FEWEST_WALKS, _MOST_WALKS, _NEW_PATTERNS = 5.5, 4, 100, 8
_SHARE_REPLACED, _SHARE_COPIED = 0.1, 0.25
"""In each generation, the dearest walks start again from some of the cheapest."""
_COST_OF_A_FAULT, _COST_OF_AN_OBJECTION = 1000.0, 130.0
"""An entry or a block too many makes room for several letters, so a detour must cost more."""
_PRICE_OF_A_FILLED_PATTERN = 1.0
_SCORE_BIAS = 1.5
_SHARES_OF_A_WINDOW = (0.12, 0.18, 0.25, 0.35, 0.6)
"""How much of a grid is planned again, before its images are added."""


class Draft(NamedTuple):
    """A plan or a filled grid, with the designer's record of its pattern."""

    proposal: Proposal
    grid: Grid

    def is_odder_than(self, rival: DesignedGrid) -> bool:
        return self.proposal.assessment.excesses > rival.proposal.assessment.excesses


@dataclass
class _Lineage:
    origin: Proposal
    walk: Walk
    plan: Plan
    """The cheapest of its latest steps."""


class Breeder:
    def __init__(self, designer: Designer, refiller: Refiller, run: Run) -> None:
        self._designer, self._refiller, self._run = designer, refiller, run
        self._random = refiller.random
        self._lineages: list[_Lineage] = []
        """The one with the cheapest plan is first."""
        self._fillings = Counter[bytes]()
        """How often each pattern has been given out to be filled."""
        self._season_began = self._season = 0.0

    @property
    def lateness(self) -> float:
        """How much of the season has gone, from 0 to 1."""
        now, remaining = self._run.seconds, self._run.remaining
        if now >= self._season_began + self._season:
            season = max(now, SHORTEST_SEASON)
            self._season_began, self._season = now, season if 2 * season < remaining else remaining
        return (now - self._season_began) / self._season if self._season else 1

    def breed(self, best: DesignedGrid) -> int:
        """Let each lineage walk a little further, and say how many did."""
        heat, lineages = _HOT * (_COLD / _HOT) ** self.lateness, self._lineages
        wanted = int(min(_FEWEST_WALKS + _WALKS_PER_ROOT_SECOND * self._season**0.5, _MOST_WALKS))
        parents = lineages[: math.ceil(_SHARE_COPIED * len(lineages))]
        del lineages[wanted - math.ceil(_SHARE_REPLACED * wanted) :]
        if not self._fillings[best.proposal.white]:
            # The designer, a patch, a tightening or another job has made this pattern.
            self._fillings[best.proposal.white] = 1
            lineages.append(self._lineage(Draft(best.proposal, best.grid)))
        while len(lineages) < wanted:
            if parents:
                parent = self._random.choice(parents)
                start = Draft(parent.origin, parent.plan.grid)
            elif len(lineages) < _NEW_PATTERNS:
                start = self._newcomer(best)
            else:
                start = self._bare(self._random.choice(lineages).origin)
            lineages.append(self._lineage(start))
        for lineage in lineages:
            lineage.plan = lineage.walk(Cooling(_STEPS_PER_CELL, heat, heat))
        lineages.sort(key=lambda lineage: lineage.plan.cost)
        return wanted

    def draft_to_fill(self) -> Draft:
        """Give a cheap plan. Fills are partly luck, so a pattern that is less tried goes first."""

        def cost(lineage: _Lineage) -> float:
            fillings = self._fillings[self._planning.mask(lineage.plan.grid)]
            return lineage.plan.cost + _PRICE_OF_A_FILLED_PATTERN * fillings

        chosen = min(self._lineages, key=cost)
        draft = self.judged(chosen.origin, chosen.plan.grid)
        self._fillings[draft.proposal.white] += 1
        return draft

    def walk(self, start: Draft, settings: PlanSettings, locked: Grid | None = None) -> Walk:
        """Plan all of a grid but the letters of `locked`, which by default are its pattern's."""
        patterns, placement = self._designer.patterns, start.proposal.placement
        return self._planning.walk(
            self.refiller_for(locked or patterns.annealing.grid(start.proposal)),
            start.grid,
            replace(patterns.taste, fault=_COST_OF_A_FAULT, objection=_COST_OF_AN_OBJECTION),
            settings,
            self._run,
            preferred=self._compatible_words(start.grid),
            untouched=[*placement.white, *placement.black, *patterns.template.blocks],
        )

    def judged(self, origin: Proposal, grid: Grid) -> Draft:
        """Assess the pattern of a plan that began from `origin`."""
        annealing = self._designer.patterns.annealing
        return Draft(annealing.judged(origin.placement, self._planning.mask(grid)), grid)

    def window(self, grid: Grid) -> set[Cell]:
        share = self._random.choice(_SHARES_OF_A_WINDOW)
        return self._planning.window(self._random.choice(grid.white_cells()), share, self._random)

    def refiller_for(self, locked: Grid) -> Refiller:
        typed = {cell for cell in locked.white_cells() if locked[cell] != EMPTY}
        return self._refiller.moved_to(self._designer.problem.fill_of(locked), typed)

    @cached_property
    def _planning(self) -> Planning:
        """A grid with paths or two-letter cells is only refilled, and never needs this."""
        return Planning(self._refiller, self._designer.problem.design.symmetry, _SCORE_BIAS)

    def _lineage(self, start: Draft) -> _Lineage:
        return _Lineage(start.proposal, self.walk(start, BREEDING), Plan(start.grid, math.inf))

    def _newcomer(self, best: DesignedGrid) -> Draft:
        """Give a new pattern or, if that is unfit, the best grid's."""
        patterns = self._designer.patterns
        patterns.start_afresh()
        new = self._bare(patterns.propose() or best.proposal)
        is_unfit = new.proposal.assessment.faults or new.is_odder_than(best)
        return self._bare(best.proposal) if is_unfit else new

    def _bare(self, proposal: Proposal) -> Draft:
        return Draft(proposal, self._designer.patterns.annealing.grid(proposal))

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
