"""Pack preferred words into a symmetric grid, by a walk that moves blocks and refills round them.

Patterns differ much in how many words they can take, so the search first walks briefly from each of
several of the designer's grids. It goes on from the best, and accepts ever smaller losses.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

from crossword_cp.construct.designed import LETTERS_PER_COST, DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.finishing import with_paired_entries
from crossword_cp.construct.improving import Improver
from crossword_cp.construct.reblocking import Reblocking
from crossword_cp.fill.abilities import Climbs
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.optimise.changing import fixed_cells
from crossword_cp.fill.optimise.refilling import Refiller, slots_meeting
from crossword_cp.fill.problem import FillProblem
from crossword_cp.puzzle.grid import Grid, Slot
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import Run

_SHARE_OF_TIME_FOR_STARTS, _STEPS_FROM_A_START = 0.4, 30
_HOT, _COLD = 3.0, 0.7
"""The temperatures, in letters, at the start and at the end of the time."""
_SHARE_OF_MOVES, _SHARE_OF_KICKS = 0.7, 0.3
_AREAS, _AREAS_OF_A_START = (30, 55, 80, 120), (80, 120)
_LOSS_TO_TRY = 2.0
"""A refill may lose this many letters more, since it may also mend what entries cost together."""
_CLIMBING = {"climbing_weights": (1.1, 1.5), "climbing_width": 20}
"""A word's weight is then about as large as it is unlikely to come by chance."""


class PackingWalk(Improver):
    """Takes one step at a time from the present grid, which may be worse than the best."""

    def __init__(self, designer: Designer, run: Run) -> None:
        self._encoding = choose("auto", ENCODINGS)
        parameters = _CLIMBING if self._encoding.can(Climbs) else {}
        super().__init__(designer, replace(run, parameters=parameters))
        self._began, self._starting_steps = run.seconds, 0
        self._present: DesignedGrid | None = None
        self._refiller: Refiller | None = None
        self._reblocking: Reblocking | None = None
        self._has_settled = False
        """Whether the starts are over, so that the walk is from the best grid."""

    def offer(self, designed: DesignedGrid | None) -> None:
        before = self.best
        super().offer(designed)
        if self._has_settled and self.best and self.best not in (before, self._present):
            self._go_to(self.best)

    def step(self) -> None:
        elapsed = self._run.seconds - self._began
        progress = elapsed / (elapsed + self._run.remaining + 1e-9)
        if self._starting_steps:
            self._starting_steps -= 1
            self._walk(_COLD, is_starting=True)
        elif not self.best or progress < _SHARE_OF_TIME_FOR_STARTS:
            self._start()
        else:
            if not self._has_settled:
                self._has_settled = True
                self._go_to(self.best)
            self._walk(_HOT + (_COLD - _HOT) * progress, is_starting=False)

    def _start(self) -> None:
        designer = self._designer
        try:
            designed = designer.step() or designer.release()
        except Exhausted:
            if not self.best:
                raise
            return
        if designed:
            designer.patterns.start_afresh()
            self.offer(designed)
            self._go_to(designed)
            self._starting_steps = _STEPS_FROM_A_START

    def _go_to(self, designed: DesignedGrid) -> None:
        """Walk on from a grid whose theme may lie elsewhere."""
        self._present, grid = designed, designed.grid
        rules = self.problem.fill_of(with_paired_entries(designed.pattern, grid))
        fixed = fixed_cells(rules, grid)
        self._refiller = (self._refiller or self._new_refiller(rules)).moved_to(rules, fixed)
        self._reblocking = None
        if not grid.is_variety:
            self._reblocking = Reblocking(rules, grid, designed.proposal.placement.black)

    def _new_refiller(self, rules: FillProblem) -> Refiller:
        return Refiller(
            rules,
            self._designer.finisher.editor,
            self._encoding,
            fixed=set(),
            staying={},
            bonuses={word: len(word) for word in rules.preferred or ()},
            seed=self._run.seed,
            strictness=LETTERS_PER_COST,
        )

    def _walk(self, temperature: float, is_starting: bool) -> None:
        present, refiller, random = self._present, self._refiller, self._random
        assert present and refiller
        slots = [slot for slot in present.grid.slots if not refiller.fixed >= set(slot.cells)]
        if not slots:
            return
        slot, loss = random.choice(slots), -temperature * math.log(1 - random.random())
        if self._reblocking and not is_starting and random.random() < _SHARE_OF_MOVES:
            moved = self._reblocking(refiller, present.grid, slot, self._run)
            grids = [moved] if moved else []
        else:
            size = random.choice(_AREAS_OF_A_START if is_starting else _AREAS)
            grids = self._refills(refiller, present.grid, slot, size, loss + _LOSS_TO_TRY)
        for new in sorted(self._judged(grids, present), key=lambda each: each.standing):
            if new.standing[0] <= present.standing[0] + loss and self._is_lawful(new):
                self._present = new
                self.offer(new)
                return

    def _refills(
        self, refiller: Refiller, grid: Grid, slot: Slot, size: int, loss: float
    ) -> list[Grid]:
        """Refill round a slot. Now and then a preferred word must go, so that others may come."""
        area = refiller.area_near(grid, [self._random.choice(slot.cells)], size)
        entries = [grid.entry(each) for each in slots_meeting(grid, area)]
        preferred = [entry for entry in entries if entry in (self.problem.preferred or ())]
        is_kicked = preferred and self._random.random() < _SHARE_OF_KICKS
        shunned = [self._random.choice(preferred)] if is_kicked else []
        to_beat = sum(map(refiller.value, entries)) - loss
        return [each.grid for each in refiller.refills(grid, area, to_beat, self._run, shunned)]

    def _judged(self, grids: Iterable[Grid], like: DesignedGrid) -> Iterable[DesignedGrid]:
        """Judge the grids that are new, and whose shapes are no odder than that of `like`."""
        annealing, placement = self._designer.patterns.annealing, like.proposal.placement
        for grid in grids:
            white, proposal = grid.white_cells(), like.proposal
            if (mask := bytes(annealing.mask(white))) != proposal.white:
                proposal = annealing.judged(placement, mask)
                if not (placement.white.issubset(white) and self.problem.design.allows(grid)):
                    continue
            is_odder = proposal.assessment.excesses > like.proposal.assessment.excesses
            if grid != like.grid and not is_odder:
                yield self._designer.finisher.best_of(proposal, annealing.grid(proposal), [grid])

    def _is_lawful(self, designed: DesignedGrid) -> bool:
        return not FillChecker(self.problem.fill_of(designed.pattern)).faults(designed.grid)
