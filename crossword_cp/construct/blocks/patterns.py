"""Search placements and blocks together, steered by where fills have failed.

It keeps the best pattern of each placement tried. Slots that a filler failed in get a penalty, as
in guided local search, so annealing again moves the blocks round them and leaves the rest.
"""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from random import Random

from crossword_cp.construct.blocks.annealing import Annealing, Candidate, SlotKey
from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.taste import taste_for
from crossword_cp.construct.design import Design
from crossword_cp.construct.theme.groups import Option, theme_groups
from crossword_cp.construct.theme.placement import Placement, Placer
from crossword_cp.construct.theme.template import drawing_of
from crossword_cp.native import is_compiled
from crossword_cp.puzzle.grid import Cell
from crossword_cp.solvers.run import Run

# Steps of annealing for each cell of the grid.
_BRIEF, _THOROUGH, _LOCAL = 60, 300, 60
_SLOWNESS_UNCOMPILED = 8
_HOT, _WARM, _MILD = 14.0, 6.0, 3.0
_PLACEMENTS_PER_GROUP, _FINALISTS, _KEPT = 6, 3, 24
_REACH, _FIRST_CAUTION = 2, 1.0


class Patterns:
    def __init__(self, design: Design, odds: Odds, seed: int) -> None:
        self._design, self._random = design, Random(seed)
        self.drawing = drawing = drawing_of(design)
        self.placer = Placer(design, theme_groups(design), drawing)
        self.taste = taste = taste_for(design, len(drawing.blocks | drawing.mended))
        self.annealing = Annealing(design, drawing, self.placer, taste, odds, self._random)
        self.caution = _FIRST_CAUTION
        """How much being hard to fill counts against looks."""
        self.objection_limit = math.inf
        """Patterns with this many objections are of no more use."""
        self._penalties: dict[SlotKey, float] = {}
        self._best: dict[tuple[Option, ...], Candidate] = {}

    def propose(self, run: Run) -> Candidate | None:
        """The most promising pattern after some more search. It may have faults."""
        if not self._best:
            for _ in range(max(1, _PLACEMENTS_PER_GROUP * len(self.placer.groups))):
                self._try_another_placement(run)
            for finalist in self._ranked()[:_FINALISTS]:
                self._keep(self._annealed(finalist.placement, None, _THOROUGH, _HOT, run))
        else:
            for _ in self.placer.groups:
                self._try_another_placement(run)
            other = self._favourite()
            self._keep(self._annealed(other.placement, other.white, _THOROUGH // 2, _WARM, run))
        self._best = {each.placement.options: each for each in self._ranked()[:_KEPT]}
        return self._ranked()[0] if self._best else None

    def steer(
        self, failed: Candidate, penalties: Mapping[tuple[Cell, ...], float], run: Run
    ) -> Candidate:
        """Make those slots dearer, and move the blocks near them."""
        for cells, penalty in penalties.items():
            key = self.annealing.key_of(failed.placement, cells)
            self._penalties[key] = self._penalties.get(key, 0.0) + penalty
        near = [cell for slot in penalties for cell in slot]
        moved = self._best[failed.placement.options] = self._varied(failed, near, run)
        return moved

    def avoiding(
        self, candidate: Candidate, slot: tuple[Cell, ...], penalty: float, run: Run
    ) -> Candidate:
        """A nearby pattern, if one without that slot costs less than the penalty more."""
        key, learnt = self.annealing.key_of(candidate.placement, slot), self._penalties
        self._penalties = {key: penalty}
        try:
            return self._varied(candidate, slot, run)
        finally:
            self._penalties = learnt

    def looks(self, candidate: Candidate) -> float:
        """Its cost without any penalties."""
        return self.annealing.judged(candidate.placement, candidate.white).verdict.cost

    def _varied(self, candidate: Candidate, cells: Iterable[Cell], run: Run) -> Candidate:
        steps = range(-_REACH, _REACH + 1)
        near = {(r + dr, c + dc) for r, c in cells for dr, dc in product(steps, steps)}
        inside = sorted(near & self.placer.orbits.keys())
        return self._annealed(candidate.placement, candidate.white, _LOCAL, _MILD, run, inside)

    def adopt(self, options: Iterable[Option], white: Iterable[Cell], run: Run) -> Candidate:
        """Judge a pattern from elsewhere, and anneal on from it."""
        placement = self.placer.placed(options)
        assert placement
        start = bytes(self.annealing.mask(white))
        self._keep(self._annealed(placement, start, _THOROUGH, _WARM, run))
        return self.annealing.judged(placement, start)

    def start_afresh(self) -> None:
        self._best.clear()

    def _try_another_placement(self, run: Run) -> None:
        like = self._favourite() if len(self._best) > 3 and self._random.random() < 0.7 else None
        if placement := self.placer.drawn(self._random, like and like.placement):
            start, hot = (like.white, _WARM) if like else (None, _HOT)
            self._keep(self._annealed(placement, start, _BRIEF, hot, run))

    def _favourite(self) -> Candidate:
        ranked = self._ranked()
        return ranked[min(int(self._random.expovariate(0.4)), len(ranked) - 1)]

    def _keep(self, candidate: Candidate) -> None:
        known = self._best.setdefault(candidate.placement.options, candidate)
        self._best[candidate.placement.options] = min(known, candidate, key=self._cost)

    def _ranked(self) -> list[Candidate]:
        return sorted(self._best.values(), key=self._cost)

    def _cost(self, candidate: Candidate) -> tuple[bool, bool, float]:
        verdict = candidate.verdict
        is_no_use = verdict.objections >= self.objection_limit
        return verdict.faults > 0, is_no_use, verdict.cost + self.caution * verdict.risk

    def _annealed(
        self,
        placement: Placement,
        start: bytes | None,
        steps: int,
        hot: float,
        run: Run,
        near: list[Cell] | None = None,
    ) -> Candidate:
        steps *= len(self.placer.orbits) // (1 if is_compiled() else _SLOWNESS_UNCOMPILED)
        return self.annealing.run(
            placement,
            start,
            steps=steps,
            hot=hot,
            caution=self.caution,
            penalties=self._penalties,
            seed=self._random.getrandbits(31),
            near=near,
            tick=run.tick,
        )
