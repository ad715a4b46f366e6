"""Pack preferred words into a symmetric grid: plan the blocks and those words, and fill round them.

Most rounds breed a plan, as `breeding` explains. One that is kept is filled and then *tightened*:
annealed with a witness, which finds room that a forecast cannot see. Other rounds *patch* the best
grid: they plan a window of it again, with all its other letters locked. Last, small areas are
refilled to mend what the editor blames.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from crossword_cp.construct.breeding import SETTLING, Breeder, Draft
from crossword_cp.construct.designed import LETTERS_PER_COST, DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.finishing import with_paired_entries
from crossword_cp.construct.improving import Improver
from crossword_cp.fill.abilities import Climbs
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.optimise.completing import completed, with_entries_of
from crossword_cp.fill.optimise.refilling import Refiller, slots_meeting
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import Run

_TIGHTENING = SETTLING._replace(
    steps_per_cell=130, price_of_a_shortfall=0.45, safe_level=1.4, worth_of_the_fill=0.3
)
_PATCH = SETTLING._replace(hot=0.9, price_of_a_shortfall=2.0)
_SHARE_TIGHTENED_AGAIN, _SHARE_PATCHED = 0.01, 0.1
_PATCHES_IN_A_ROW, _LAG_OF_A_FAILED_PLAN = 15, 20
"""They follow a patch that gains, or a plan that fails, as most do in a large or open grid."""
_MOST_LAG, _MOST_LAG_IF_REFILLED = 3, 6
"""A change that loses more preferred letters than this is dropped, or is not worth refilling."""
_SHARE_WITH_A_REFILL, _SLOTS_FOR_A_FRUITLESS_REFILL = 0.4, 6
_AREAS = (12, 30, 55, 80)
_BLAME_OF_ANY_ENTRY = 0.5
_CLIMBING = {"climbing_weights": (1.1, 1.5), "climbing_width": 20}
"""A word's weight is then about as large as it is unlikely to come by chance."""


class Packer(Improver):
    """Each step is one plan or one refill."""

    def __init__(self, designer: Designer, run: Run) -> None:
        self._encoding = choose("auto", ENCODINGS)
        parameters = _CLIMBING if self._encoding.can(Climbs) else {}
        super().__init__(designer, replace(run, parameters=parameters))
        self._patches_due = 0
        self._steps = self._rounds()

    def step(self) -> None:
        if self.best:
            next(self._steps)
        else:
            self.offer(self._designer.step() or self._designer.release())

    def _rounds(self) -> Iterator[None]:
        """Search, and pause after each step."""
        while best := self.best:
            if self._random.random() < _SHARE_WITH_A_REFILL:
                yield from self._refills(best, 1)
            new = self._rival_to(best)
            if new and new.packed > best.packed - _MOST_LAG_IF_REFILLED:
                patience = len(new.grid.slots) // _SLOTS_FOR_A_FRUITLESS_REFILL + 1
                yield from self._refills(new, patience)
            yield

    def _rival_to(self, best: DesignedGrid) -> DesignedGrid | None:
        if best.grid.is_variety:
            # A plan knows nothing of paths or two-letter cells, so the designer makes such grids.
            with suppress(Exhausted):
                return self._designer.step()
            return None
        draw = self._random.random()
        if draw < _SHARE_TIGHTENED_AGAIN:
            return self._tightened(best)
        if draw < _SHARE_PATCHED or self._patches_due:
            return self._patched(best)
        return self._bred(best)

    def _bred(self, best: DesignedGrid) -> DesignedGrid | None:
        if not (draft := self._breeder.child(best)):
            return None
        filled = self._filled(draft, best)
        new = filled and self._tightened(filled)
        if not new or new.packed < best.packed - _LAG_OF_A_FAILED_PLAN:
            self._patches_due = _PATCHES_IN_A_ROW
        if new:
            self._breeder.keep(draft, new)
        return new

    def _tightened(self, old: DesignedGrid) -> DesignedGrid:
        new = self._filled(self._breeder.planned(Draft.of(old), _TIGHTENING), old)
        return new if new and new.packed > old.packed - _MOST_LAG else old

    def _patched(self, old: DesignedGrid) -> DesignedGrid | None:
        self._patches_due = max(self._patches_due - 1, 0)
        outside = set(old.grid.white_cells()) - self._breeder.window(old.grid)
        locked = old.pattern.with_cells({cell: old.grid[cell] for cell in outside})
        new = self._filled(self._breeder.planned(Draft.of(old), _PATCH, locked), old)
        if not new or (new.pattern, new.preferred) == (old.pattern, old.preferred):
            return None
        if new.preferred_letters > old.preferred_letters:
            self._patches_due = _PATCHES_IN_A_ROW
        return new if new.preferred_letters > old.preferred_letters - _MOST_LAG else None

    def _filled(self, draft: Draft, rival: DesignedGrid) -> DesignedGrid | None:
        """Fill and judge a plan, unless it breaks a rule or its shape is odder than the rival's."""
        if draft.is_odder_than(rival) or not self.problem.design.allows(draft.grid):
            return None
        pattern = self._designer.patterns.annealing.grid(draft.proposal)
        refiller = self._breeder.refiller_for(pattern)
        # The parent's fill spares a search where it still fits, but it may also be in the way.
        preferred = set(self.problem.preferred or ())
        starts = with_entries_of(draft.fill, draft.grid, preferred), draft.grid
        fills = [completed(refiller, start, 0, self._run) for start in dict.fromkeys(starts)]
        found = [fill for fill in fills if fill]
        return self._designer.finisher.best_of(draft.proposal, pattern, found) if found else None

    def _refills(self, present: DesignedGrid, patience: int) -> Iterator[None]:
        """Climb until this many refills in a row fail, and offer each grid that keeps the rules."""
        refiller = self._breeder.refiller_for(with_paired_entries(present.pattern, present.grid))
        finisher = self._designer.finisher
        if is_lawful := self._is_lawful(present):
            self.offer(present)
        failures = 0
        while failures < patience:
            failures += 1
            grids = self._refilled(refiller, present)
            found = [finisher.best_of(present.proposal, present.pattern, [grid]) for grid in grids]
            for new in sorted(found, key=lambda each: each.standing):
                if new.standing >= present.standing:
                    break
                if self._is_lawful(new):
                    present, is_lawful, failures = new, True, 0
                    self.offer(new)
                elif not is_lawful:
                    present = new
            yield

    def _refilled(self, refiller: Refiller, designed: DesignedGrid) -> list[Grid]:
        """Refill round one entry. The more blame it bears, the likelier it is to be chosen."""
        grid, verdict, random = designed.grid, designed.verdict, self._random
        slots = [slot for slot in grid.slots if not refiller.fixed >= set(slot.cells)]
        if not slots or not verdict:
            return []
        weights = [verdict.blame.get(slot, 0) + _BLAME_OF_ANY_ENTRY for slot in slots]
        slot = random.choices(slots, weights)[0]
        area = refiller.area_near(grid, [random.choice(slot.cells)], random.choice(_AREAS))
        to_beat = sum(refiller.value(grid.entry(each)) for each in slots_meeting(grid, area))
        # The values of single words miss what entries cost together, so such an entry must go.
        loss = designed.letters_lost_with(slot)
        shunned = [grid.entry(slot)] if loss else []
        found = refiller.refills(grid, area, to_beat - loss, self._run, shunned)
        return [refill.grid for refill in found]

    def _is_lawful(self, designed: DesignedGrid) -> bool:
        return not FillChecker(self.problem.fill_of(designed.pattern)).faults(designed.grid)

    @cached_property
    def _breeder(self) -> Breeder:
        assert self.best
        rules = self.problem.fill_of(self.best.pattern)
        refiller = Refiller(
            rules,
            self._designer.finisher.editor,
            self._encoding,
            fixed=set(),
            staying={},
            bonuses={word: len(word) for word in rules.preferred or ()},
            seed=self._run.seed,
            strictness=LETTERS_PER_COST,
        )
        return Breeder(self._designer, refiller, self._run)
