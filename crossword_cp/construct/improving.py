"""Improve blocks and fill together: new designs, moved blocks and better words, in turns."""

from contextlib import suppress
from itertools import cycle
from random import Random

from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.puzzle.grid import EMPTY, Slot
from crossword_cp.solvers.run import OutOfEffort, Run

SCORE_BIAS = 0.7
"""How strongly the designer favours well-scored words when grids are being improved."""

# In the units of `Taste`: raising every entry from the lowest score to the highest.
_WORTH_OF_THE_SCORES = 200.0
_POLISH, _LOCAL_EFFORT, _CATCHING_UP = 0.4, 0.05, 0.5
_PENALTY = 4.0
_ROUND = ["polish"] + 6 * ["move blocks"] + 3 * ["design anew"]


class GridImprover:
    """Keeps the `best` grid so far, and tries to beat it at each step."""

    def __init__(self, designer: Designer, run: Run) -> None:
        self._designer, self._run, self._random = designer, run, Random(run.seed)
        self.best: DesignedGrid | None = None
        self._best_new: DesignedGrid | None = None
        self._phases = cycle(_ROUND)

    def offer(self, designed: DesignedGrid | None) -> None:
        """Keep a grid if it is the best so far."""
        if designed and (not self.best or self._merit(designed) > self._merit(self.best)):
            self.best = designed

    def step(self) -> None:
        """Look for a first grid, or else take the next turn of the round."""
        if not self.best:
            self.offer(self._new_design())
        elif (phase := next(self._phases)) == "polish" or not self._weak_slots(self.best):
            self.offer(self._polished(self.best, _POLISH))
        elif phase == "move blocks":
            self.offer(self._with_blocks_moved(self.best))
        else:
            with suppress(Exhausted):
                self.offer(self._new_design())

    def _new_design(self) -> DesignedGrid | None:
        """Step the designer. Polish its grid if that beats the earlier ones as they first were."""
        designer = self._designer
        if not (designed := designer.step() or designer.held):
            return None
        weak = self._weak_slots(designed)[:2]
        designer.patterns.penalise(designed.proposal, {slot.cells: _PENALTY / 2 for slot in weak})
        if self._best_new and self._merit(designed) <= self._merit(self._best_new):
            return designed
        is_first, self._best_new = self._best_new is None, designed
        return designed if is_first else self._polished(designed, _CATCHING_UP)

    def _polished(self, designed: DesignedGrid, effort: float) -> DesignedGrid:
        filler = self._designer.filler(designed.proposal)
        choice = list(filler.rows_in(designed.grid).values())
        return filler.polished(choice, effort * self._designer.scale, self._run)

    def _with_blocks_moved(self, designed: DesignedGrid) -> DesignedGrid | None:
        """Penalise a weak entry's slot, anneal near it, and refill only round what changed."""
        slot = self._random.choice(self._weak_slots(designed))
        penalty = _PENALTY * self._random.uniform(1, 5)
        proposal = self._designer.patterns.avoiding(designed.proposal, slot.cells, penalty)
        old, new = designed.proposal.assessment, proposal.assessment
        has_moved = proposal.white != designed.proposal.white
        if new.faults or new.objections > old.objections or not has_moved:
            return None
        filler = self._designer.filler(proposal)
        kept, neighbours = filler.rows_in(designed.grid), filler.tables.neighbours
        free = set(range(len(neighbours))) - kept.keys()
        for _ in range(2):
            free.update(*(neighbours[index] for index in free))
        near = filler.tables.narrowed({at: 1 << kept[at] for at in kept.keys() - free})
        with suppress(OutOfEffort):
            if (choice := filler.first(self._run.aside(effort=_LOCAL_EFFORT), near)) is not None:
                return filler.polished(choice, 2 * _LOCAL_EFFORT, self._run, near)
        return None

    def _weak_slots(self, designed: DesignedGrid) -> list[Slot]:
        """Return the third of the filled slots whose entries score least, worst first."""
        words = self._designer.problem.words
        assert words is not None
        slots = [slot for slot in designed.pattern.slots if EMPTY in designed.pattern.entry(slot)]
        slots.sort(key=lambda slot: words.score(designed.grid.entry(slot)) or 0)
        return slots[: (len(slots) + 2) // 3]

    def _merit(self, designed: DesignedGrid) -> tuple[int, int, float]:
        """Rank by objections, then by preferred letters, and then by scores and looks together."""
        designer, (placement, white, assessment) = self._designer, designed.proposal
        scores = _WORTH_OF_THE_SCORES * (designed.mean_score or 0) / designer.odds.score_range
        looks = designer.patterns.annealing.judged(placement, white).assessment.cost
        return -assessment.objections, designed.preferred_letters, scores - looks
