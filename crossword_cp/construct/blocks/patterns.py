"""Search placements and blocks together, steered by where fills have failed.

It keeps the best pattern of each placement tried. Slots that a filler failed in get a penalty, as
in guided local search, so annealing again moves the blocks round them and leaves the rest.
"""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from random import Random

from crossword_cp.construct.blocks.annealing import Annealing, Proposal
from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.taste import taste_for
from crossword_cp.construct.design import Design
from crossword_cp.construct.theme.groups import Group, Option
from crossword_cp.construct.theme.placement import Placer
from crossword_cp.puzzle.grid import Cell
from crossword_cp.solvers.run import Run

# Steps of annealing for each cell of the grid.
_BRIEF, _THOROUGH, _LONG, _LOCAL = 60, 300, 1500, 60
_HOT, _WARM, _MILD = 14.0, 6.0, 3.0
_PLACEMENTS_PER_GROUP, _FINALISTS, _KEPT = 6, 3, 24
_REACH = 2


class PatternSearch:
    """Proposes patterns for one arrangement of the theme."""

    def __init__(self, design: Design, groups: list[Group], odds: Odds, run: Run) -> None:
        self._random = Random(run.seed)
        self.placer = Placer(design, groups)
        self.template = self.placer.template
        self.taste = taste_for(design, len(self.template.blocks | self.template.mended))
        self.annealing = Annealing(self.placer, self.taste, odds, self._random, run.tick)
        self.excess_limit = math.inf
        """Patterns with this many excesses are of no more use."""
        self._best: dict[tuple[Option, ...], Proposal] = {}

    def propose(self) -> Proposal | None:
        """Anneal some more, and return the most promising pattern so far. It may have faults."""
        if self.placer.design.is_wide_open and not self.placer.groups:
            # Here a try at a fill costs far more than a pattern, so each is annealed anew.
            fresh = self.annealing.anneal(self.placer.bare, None, _LONG, _HOT)
            if not fresh.assessment.faults:
                return fresh
        if not self._best:
            for _ in range(max(1, _PLACEMENTS_PER_GROUP * len(self.placer.groups))):
                self._try_another_placement()
            for finalist in self._ranked()[:_FINALISTS]:
                self._keep(self.annealing.anneal(finalist.placement, None, _THOROUGH, _HOT))
        else:
            for _ in self.placer.groups:
                self._try_another_placement()
            other = self._favourite()
            self._keep(self.annealing.anneal(other.placement, other.white, _THOROUGH // 2, _WARM))
        self._best = {each.placement.options: each for each in self._ranked()[:_KEPT]}
        return self._ranked()[0] if self._best else None

    def penalise(self, failed: Proposal, penalties: Mapping[tuple[Cell, ...], float]) -> Proposal:
        """Make those slots cost more from now on, and return the pattern annealed near them."""
        for cells, penalty in penalties.items():
            key = self.annealing.key_of(failed.placement, cells)
            self.annealing.penalties[key] = self.annealing.penalties.get(key, 0.0) + penalty
        near = [cell for slot in penalties for cell in slot]
        moved = self._best[failed.placement.options] = self._varied(failed, near)
        return moved

    def avoiding(self, proposal: Proposal, slot: tuple[Cell, ...], penalty: float) -> Proposal:
        """Anneal near one slot, with a penalty on it that is forgotten afterwards."""
        key, learnt = self.annealing.key_of(proposal.placement, slot), self.annealing.penalties
        self.annealing.penalties = {key: penalty}
        try:
            return self._varied(proposal, slot)
        finally:
            self.annealing.penalties = learnt

    def _varied(self, proposal: Proposal, cells: Iterable[Cell]) -> Proposal:
        steps = range(-_REACH, _REACH + 1)
        near = {(r + dr, c + dc) for r, c in cells for dr, dc in product(steps, steps)}
        inside = sorted(near & self.placer.orbits.keys())
        return self.annealing.anneal(proposal.placement, proposal.white, _LOCAL, _MILD, inside)

    def adopt(self, options: Iterable[Option], white: Iterable[Cell]) -> Proposal:
        """Assess a pattern of the SAT solver's, and keep it as a start for annealing."""
        placement = self.placer.placed(options)
        assert placement
        start = bytes(self.annealing.mask(white))
        self._keep(self.annealing.anneal(placement, start, _THOROUGH, _WARM))
        return self.annealing.judged(placement, start)

    def start_afresh(self) -> None:
        self._best.clear()

    def _try_another_placement(self) -> None:
        """Anneal briefly round a random placement, or round a variation of a good one."""
        like, start, hot = None, None, _HOT
        if len(self._best) > 3 and self._random.random() < 0.7:
            (like, start, _), hot = self._favourite(), _WARM
        if placement := self.placer.random_placement(self._random, like):
            self._keep(self.annealing.anneal(placement, start, _BRIEF, hot))

    def _favourite(self) -> Proposal:
        """Draw one of the kept patterns, the better ones more often."""
        ranked = self._ranked()
        return ranked[min(int(self._random.expovariate(0.4)), len(ranked) - 1)]

    def _keep(self, proposal: Proposal) -> None:
        known = self._best.setdefault(proposal.placement.options, proposal)
        self._best[proposal.placement.options] = min(known, proposal, key=self._cost)

    def _ranked(self) -> list[Proposal]:
        return sorted(self._best.values(), key=self._cost)

    def _cost(self, proposal: Proposal) -> tuple[bool, bool, float]:
        assessment = proposal.assessment
        is_no_use = assessment.excesses >= self.excess_limit
        cost = assessment.cost + self.annealing.risk_weight * assessment.risk
        return assessment.faults > 0, is_no_use, cost
