"""Pack preferred words into a symmetric grid, by a walk that moves blocks and refills round them.

Patterns differ much in how many words they can take, so walks race. Many begin from the designer's
patterns, and each gets a few refills. The best go on in turns, accepting ever smaller losses, and
drop out one by one.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from crossword_cp.construct.designed import LETTERS_PER_COST, DesignedGrid
from crossword_cp.construct.designer import Designer
from crossword_cp.construct.finishing import with_paired_entries
from crossword_cp.construct.improving import Improver, share_of_time
from crossword_cp.construct.reblocking import Reblocking
from crossword_cp.fill.abilities import Climbs
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.optimise.changing import fixed_cells
from crossword_cp.fill.optimise.refilling import Refiller, slots_meeting
from crossword_cp.puzzle.grid import Grid, Slot
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import OutOfEffort, Run

_END_OF_STARTS, _END_OF_THE_RACE = 0.3, 0.7
"""These are shares of the time."""
_MOST_STARTS, _MOST_RACING = 60, 4
_EFFORT_OF_A_FIRST_FILL, _STEPS_FROM_A_START = 0.1, 24
_HOT, _COLD = 3.0, 0.7
"""The temperatures, in letters, at the start and at the end of the time."""
_SHARE_OF_MOVES, _SHARE_OF_KICKS = 0.7, 0.3
_AREAS, _AREAS_OF_A_START = (30, 55, 80, 120), (80, 120)
_LOSS_TO_TRY = 2.0
"""A refill may lose this many letters more, since it may also mend what entries cost together."""
_CLIMBING = {"climbing_weights": (1.1, 1.5), "climbing_width": 20}
"""A word's weight is then about as large as it is unlikely to come by chance."""


@dataclass
class _Walk:
    present: DesignedGrid
    best: DesignedGrid
    refiller: Refiller
    reblocking: Reblocking | None
    steps: int = 0


class PackingRace(Improver):
    """Takes one step at a time in one of its walks.

    A job that helps for a while is told which `span` of the whole search's time that is.
    """

    def __init__(self, designer: Designer, run: Run, span: tuple[float, float] = (0, 1)) -> None:
        self._encoding = choose("auto", ENCODINGS)
        parameters = _CLIMBING if self._encoding.can(Climbs) else {}
        super().__init__(designer, replace(run, parameters=parameters))
        self._began, self._span, self._starts = run.seconds, span, 0
        self._walks: list[_Walk] = []
        self._refiller: Refiller | None = None

    def offer(self, designed: DesignedGrid | None) -> None:
        """Enter another job's grid in the race."""
        super().offer(designed)
        if designed and all(designed.grid != walk.best.grid for walk in self._walks):
            self._begin_at(designed).steps = _STEPS_FROM_A_START

    def step(self) -> None:
        first, last = self._span
        share = share_of_time(self._run.seconds - self._began, self._run.remaining)
        progress = first + (last - first) * share
        if self._walks and self._walks[-1].steps < _STEPS_FROM_A_START:
            self._advance(self._walks[-1], _COLD)
        elif not self._walks or (progress < _END_OF_STARTS and self._starts < _MOST_STARTS):
            self._starts += 1
            if designed := self._new_pattern() if self._walks else self._first_grid():
                super().offer(designed)
                self._begin_at(designed)
        else:
            left = (_END_OF_THE_RACE - progress) / (_END_OF_THE_RACE - _END_OF_STARTS)
            self._walks.sort(key=lambda walk: walk.best.standing)
            del self._walks[1 + max(0, math.ceil(min(left, 1) * (_MOST_RACING - 1))) :]
            self._advance(self._random.choice(self._walks), _HOT + (_COLD - _HOT) * progress)

    def _first_grid(self) -> DesignedGrid | None:
        return self._designer.step() or self._designer.release()

    def _new_pattern(self) -> DesignedGrid | None:
        """Give any fill of a new pattern that is no odder than the best grid's, if that is easy."""
        designer = self._designer
        designer.patterns.start_afresh()
        proposal = designer.patterns.propose()
        if not (proposal and self.best) or proposal.assessment.faults:
            return None
        if proposal.assessment.excesses > self.best.proposal.assessment.excesses:
            return None
        filler = designer.filler(proposal)
        with suppress(OutOfEffort):
            brief = self._run.aside(effort=_EFFORT_OF_A_FIRST_FILL * designer.scale)
            if (choice := filler.first(brief)) is not None:
                fill = filler.tables.decode(choice, filler.pattern)
                return designer.finisher.best_of(proposal, filler.pattern, [fill])
        return None

    def _begin_at(self, designed: DesignedGrid) -> _Walk:
        grid = designed.grid
        rules = self.problem.fill_of(with_paired_entries(designed.pattern, grid))
        self._refiller = self._refiller or Refiller(
            rules,
            self._designer.finisher.editor,
            self._encoding,
            fixed=set(),
            staying={},
            bonuses={word: len(word) for word in rules.preferred or ()},
            seed=self._run.seed,
            strictness=LETTERS_PER_COST,
        )
        refiller = self._refiller.moved_to(rules, fixed_cells(rules, grid))
        kept_blocks = designed.proposal.placement.black
        reblocking = None if grid.is_variety else Reblocking(rules, grid, kept_blocks)
        self._walks.append(_Walk(designed, designed, refiller, reblocking))
        return self._walks[-1]

    def _advance(self, walk: _Walk, temperature: float) -> None:
        walk.steps += 1
        present, refiller, random = walk.present, walk.refiller, self._random
        slots = [slot for slot in present.grid.slots if not refiller.fixed >= set(slot.cells)]
        if not slots:
            return
        slot, loss = random.choice(slots), random.expovariate(1 / temperature)
        is_starting = walk.steps <= _STEPS_FROM_A_START
        if walk.reblocking and not is_starting and random.random() < _SHARE_OF_MOVES:
            moved = walk.reblocking(refiller, present.grid, slot, self._run)
            grids = [moved] if moved else []
        else:
            size = random.choice(_AREAS_OF_A_START if is_starting else _AREAS)
            grids = self._refills(refiller, present.grid, slot, size, loss + _LOSS_TO_TRY)
        for new in sorted(self._judged(grids, present), key=lambda each: each.standing):
            if new.packed >= present.packed - loss and self._is_lawful(new):
                walk.present, walk.best = new, min(walk.best, new, key=lambda each: each.standing)
                super().offer(new)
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
