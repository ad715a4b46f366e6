"""Improve blocks and fill together: new designs, moved blocks and better words, in turns."""

from collections.abc import Generator
from contextlib import suppress
from itertools import count
from random import Random

from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.filling import Made
from crossword_cp.puzzle.grid import EMPTY, Slot
from crossword_cp.solvers.run import OutOfEffort, Run

PULL = 0.7
"""For the designer of a search that is after scores."""

# In the units of `Taste`: raising every entry from the lowest score to the highest.
_WORTH_OF_THE_SCORES = 200.0
_POLISH, _LOCAL_EFFORT, _CATCHING_UP = 0.4, 0.05, 0.5
_MOVES_PER_ROUND, _STEPS_PER_ROUND, _PENALTY = 6, 3, 4.0


class Improver:
    def __init__(self, designer: Designer, run: Run) -> None:
        self._designer, self._run, self._random = designer, run, Random(run.seed)
        self.best: Made | None = None
        self._best_new: Made | None = None

    def offer(self, made: Made | None) -> bool:
        """Keep it if it is the best so far, and say so."""
        is_better = made is not None and (
            not self.best or self._merit(made) > self._merit(self.best)
        )
        self.best = made if is_better else self.best
        return is_better

    def turns(self) -> Generator[Made | None]:
        """Without end: after each short turn, the best grid if it has changed, or else None."""
        while not self.best:
            yield self.best if self.offer(self._new_design()) else None
        is_exhausted = False
        for turn in count():
            assert self.best
            place = turn % (1 + _MOVES_PER_ROUND + _STEPS_PER_ROUND)
            made: Made | None = None
            if place == 0 or not self._weak_slots(self.best):
                made = self._polished(self.best, _POLISH)
            elif place <= _MOVES_PER_ROUND:
                made = self._with_blocks_moved(self.best)
            elif not is_exhausted:
                try:
                    made = self._new_design()
                except Exhausted:
                    is_exhausted = True
            yield self.best if self.offer(made) else None

    def _new_design(self) -> Made | None:
        """It is judged beside the others as they were at first, and polished if it beats them."""
        designer = self._designer
        if not (made := designer.step() or designer.held):
            return None
        weak = self._weak_slots(made)[:2]
        designer.patterns.steer(
            made.candidate, {slot.cells: _PENALTY / 2 for slot in weak}, self._run
        )
        if self._best_new and self._merit(made) <= self._merit(self._best_new):
            return made
        is_first, self._best_new = self._best_new is None, made
        return made if is_first else self._polished(made, _CATCHING_UP)

    def _polished(self, made: Made, effort: float) -> Made:
        filling = self._designer.filling(made.candidate)
        choice = list(filling.rows_in(made.grid).values())
        return filling.polished(choice, effort * self._designer.scale, self._run)

    def _with_blocks_moved(self, made: Made) -> Made | None:
        """Make a weak entry's slot dear, anneal near it, and refill only round what changed."""
        slot = self._random.choice(self._weak_slots(made))
        penalty = _PENALTY * self._random.uniform(1, 5)
        candidate = self._designer.patterns.avoiding(made.candidate, slot.cells, penalty, self._run)
        old, new = made.candidate.verdict, candidate.verdict
        if new.faults or new.objections > old.objections or candidate.white == made.candidate.white:
            return None
        filling = self._designer.filling(candidate)
        kept, neighbours = filling.rows_in(made.grid), filling.tables.neighbours
        free = set(range(len(neighbours))) - kept.keys()
        for _ in range(2):
            free.update(*(neighbours[index] for index in free))
        near = filling.tables.narrowed({at: 1 << kept[at] for at in kept.keys() - free})
        with suppress(OutOfEffort):
            for choice in filling.first(self._run.aside(effort=_LOCAL_EFFORT), near):
                return filling.polished(choice, 2 * _LOCAL_EFFORT, self._run, near)
        return None

    def _weak_slots(self, made: Made) -> list[Slot]:
        """The worse third of those that were filled, worst first."""
        words = self._designer.brief.words
        assert words is not None
        slots = [slot for slot in made.pattern.slots if EMPTY in made.pattern.entry(slot)]
        slots.sort(key=lambda slot: words.score(made.grid.entry(slot)) or 0)
        return slots[: (len(slots) + 2) // 3]

    def _merit(self, made: Made) -> tuple[int, int, float]:
        scores = _WORTH_OF_THE_SCORES * made.mean_score / self._designer.odds.score_range
        looks = self._designer.patterns.looks(made.candidate)
        return -made.candidate.verdict.objections, made.preferred_letters, scores - looks
