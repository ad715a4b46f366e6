"""Improve blocks and fill together: new designs, moved blocks and better words, in turns."""

from abc import ABC, abstractmethod
from contextlib import suppress
from itertools import cycle
from random import Random

from crossword_cp.construct import remarks
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.puzzle.grid import EMPTY, Slot
from crossword_cp.solvers.run import OutOfEffort, Run

SHORTEST_SEASON = 60.0
"""The seconds for which packing breeds its plans from hot to cold, if there are so many.

A later season lasts as long as the search has so far. Most of its gain comes at its end.
"""

_EFFORT_OF_A_REFILL, _LOCAL_EFFORT = 0.4, 0.05
_LASTING_PENALTY, _LEAST_PENALTY, _MOST_PENALTY = 2.0, 4.0, 20.0
_CROSSINGS_FREED = 2
_ROUND = ["refill"] + 6 * ["move blocks"] + 3 * ["design anew"]


class Improver(ABC):
    """Keeps the `best` of a designer's grids so far, and tries to beat it at each step."""

    def __init__(self, designer: Designer, run: Run) -> None:
        self._designer, self._run, self._random = designer, run, Random(run.seed)
        self.problem = designer.problem
        self.best: DesignedGrid | None = None

    def offer(self, designed: DesignedGrid | None) -> None:
        """Keep a grid if it is the best so far."""
        if designed and (not self.best or self._beats(designed, self.best)):
            self.best = designed

    @abstractmethod
    def step(self) -> None: ...

    def remarks_on(self, designed: DesignedGrid) -> tuple[str, ...]:
        return tuple(remarks.about(designed, self._designer, self._run))

    def what_failed(self) -> str | None:
        return remarks.what_failed(self._designer)

    def _beats(self, new: DesignedGrid, old: DesignedGrid) -> bool:
        """Whether a grid is better, without losing more of the blocks that the user drew."""
        removed = self._designer.patterns.template.removed_from
        if removed(new.pattern) > removed(old.pattern):
            return False
        # No number of preferred letters is worth a shape that an editor would send back.
        is_odder = new.proposal.assessment.excesses > old.proposal.assessment.excesses
        if new.preferred_letters > old.preferred_letters and is_odder:
            return False
        return new.standing < old.standing


class GridImprover(Improver):
    """Lowers the editor's cost, by the three kinds of step in turn."""

    def __init__(self, designer: Designer, run: Run) -> None:
        super().__init__(designer, run)
        self._phases = cycle(_ROUND)

    def step(self) -> None:
        """Look for a first grid, or else take the next turn of the round."""
        if not self.best:
            self.offer(self._new_design())
        elif (phase := next(self._phases)) == "refill" or not _filled_slots(self.best):
            self.offer(self._refilled(self.best))
        elif phase == "move blocks":
            self.offer(self._with_blocks_moved(self.best))
        else:
            with suppress(Exhausted):
                self.offer(self._new_design())

    def _new_design(self) -> DesignedGrid | None:
        """Step the designer, and steer it away from the grid that it gives."""
        designer = self._designer
        designed = designer.step() or designer.held
        if designed and _filled_slots(designed):
            penalties = {self._target(designed).cells: _LASTING_PENALTY}
            designer.patterns.penalise(designed.proposal, penalties)
        return designed

    def _refilled(self, designed: DesignedGrid) -> DesignedGrid:
        """Raise the scores over the whole grid, and then polish it."""
        designer, effort = self._designer, _EFFORT_OF_A_REFILL * self._designer.scale
        filler = designer.filler(designed.proposal, like=designed)
        choice = filler.tables.choice_in(designed.grid)
        if choice is not None:
            run = self._run.aside(reseed=self._random.getrandbits(16))
            fills = filler.better_fills(choice, effort, run)
            designed = designer.finisher.best_of(designed.proposal, designed.pattern, fills)
        return designer.finisher.polished(designed, effort)

    def _with_blocks_moved(self, designed: DesignedGrid) -> DesignedGrid | None:
        """Move the blocks near one entry, and refill only round what changed."""
        designer = self._designer
        penalty = self._random.uniform(_LEAST_PENALTY, _MOST_PENALTY)
        proposal = designer.patterns.avoiding(
            designed.proposal, self._target(designed).cells, penalty
        )
        old, new = designed.proposal.assessment, proposal.assessment
        has_moved = proposal.white != designed.proposal.white
        if new.faults or new.excesses > old.excesses or not has_moved:
            return None
        filler = designer.filler(proposal, like=designed)
        tables, kept = filler.tables, filler.rows_in(designed.grid)
        free = tables.within_reach(set(range(len(tables.slots))) - kept.keys(), _CROSSINGS_FREED)
        near = tables.narrowed({at: 1 << kept[at] for at in kept.keys() - free})
        with suppress(OutOfEffort):
            if (choice := filler.first(self._run.aside(effort=_LOCAL_EFFORT), near)) is not None:
                fills = filler.better_fills(choice, 2 * _LOCAL_EFFORT, self._run, near)
                return designer.finisher.best_of(proposal, filler.pattern, fills)
        return None

    def _target(self, designed: DesignedGrid) -> Slot:
        """Draw a slot to change. The more blame it bears, the likelier it is."""
        slots = _filled_slots(designed)
        blame = designed.verdict.blame if designed.verdict else {}
        weights = [blame.get(slot, 0) + 1 / len(slots) for slot in slots]
        return self._random.choices(slots, weights)[0]


def _filled_slots(designed: DesignedGrid) -> list[Slot]:
    return [slot for slot in designed.pattern.slots if EMPTY in designed.pattern.entry(slot)]
