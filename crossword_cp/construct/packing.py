"""Pack preferred words into a symmetric grid: plan the blocks and those words, and fill round them.

Plans are bred, as `breeding` explains. The cheapest are filled and then *tightened*: annealed with
a witness, which finds room that a forecast cannot see. The later in a season, the more of the time
goes on that. Other rounds *patch* the best grid: they plan a window of it again, with all its other
letters locked. Last, small areas are refilled to mend what the editor blames.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from crossword_cp.construct.blocks.planning import Cooling, PlanSettings
from crossword_cp.construct.breeding import BREEDING, Breeder, Draft
from crossword_cp.construct.designed import LETTERS_PER_COST, LETTERS_PER_ROOT, DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.finishing import with_paired_entries
from crossword_cp.construct.improving import Improver
from crossword_cp.fill.abilities import Climbs
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.optimise.completing import completed
from crossword_cp.fill.optimise.refilling import Prices, Refiller, slots_meeting
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import Run

_PRICES = Prices(scale=LETTERS_PER_COST, surcharge=0.0, more_glue=3.5)
"""A packed grid has so much glue that a further piece is likely to cross some."""
_TIGHTENING = BREEDING._replace(
    price_of_a_shortfall=0.7, worth_of_the_fill=0.4, price_of_a_root=LETTERS_PER_ROOT, detour=0
)
_PATCHING = BREEDING._replace(price_of_a_shortfall=2.0, detour=0)
_FIRST_TIGHTENING, _FURTHER_TIGHTENING = Cooling(100, 0.9, 0.5), Cooling(250, 1.0, 0.5)
_PATCH = Cooling(120, 1.3, 0.5)
_FEWEST_FILLS, _MOST_FILLS = 0.02, 0.24
"""For each plan that is bred, at the start and at the end of a season."""
_FINALISTS, _SHARE_TIGHTENED_FURTHER, _SHARE_PATCHED = 5, 0.6, 0.1
_PATCHES_IN_A_ROW, _LAG_OF_A_FAILED_PLAN = 15, 20
"""They follow a patch that gains, or plans that fail, as most do in a large or open grid."""
_MOST_LAG = 2
"""A grid that is this many letters behind the best is not worth refilling."""
_SHARE_WITH_A_REFILL, _SLOTS_FOR_A_FRUITLESS_REFILL = 0.1, 8
_AREAS = (12, 30, 55, 80)
_BLAME_OF_ANY_ENTRY = 0.5
_CLIMBING = {"climbing_weights": (1.1, 1.5), "climbing_width": 20}
"""A word's weight is then about as large as it is unlikely to come by chance."""


class Packer(Improver):
    """Each step is one generation of plans, one filled plan or one refill."""

    def __init__(self, designer: Designer, run: Run) -> None:
        self._encoding = choose("auto", ENCODINGS)
        parameters = _CLIMBING if self._encoding.can(Climbs) else {}
        super().__init__(designer, replace(run, parameters=parameters))
        self._patches_due, self._failures_in_a_row, self._fills_due = 0, 0, 0.5
        self._finalists: list[DesignedGrid] = []
        """The best grids that have different blocks."""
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
            if new := self._rival_to(best):
                self._keep(new)
                if new.packed > best.packed - _MOST_LAG:
                    patience = len(new.grid.slots) // _SLOTS_FOR_A_FRUITLESS_REFILL + 1
                    yield from self._refills(new, patience)
            yield

    def _rival_to(self, best: DesignedGrid) -> DesignedGrid | None:
        if best.grid.is_variety:
            # A plan knows nothing of paths or two-letter cells, so the designer makes such grids.
            with suppress(Exhausted):
                return self._designer.step()
            return None
        if self._fills_due < 1 and not self._patches_due:
            walks = self._breeder.breed(best)
            self._fills_due += walks * (_FEWEST_FILLS + _MOST_FILLS * self._breeder.lateness**3)
            return None
        draw = self._random.random()
        if draw < _SHARE_PATCHED or self._patches_due:
            return self._patched(best)
        self._fills_due -= 1
        if draw > 1 - _SHARE_TIGHTENED_FURTHER * self._breeder.lateness**3:
            finalist = self._random.choice([best, *self._finalists])
            return self._replanned(finalist, _TIGHTENING, _FURTHER_TIGHTENING)
        filled = self._filled(self._breeder.draft_to_fill(), best)
        new = filled and self._replanned(filled, _TIGHTENING, _FIRST_TIGHTENING)
        has_failed = not new or new.packed < best.packed - _LAG_OF_A_FAILED_PLAN
        self._failures_in_a_row = self._failures_in_a_row + 1 if has_failed else 0
        self._patches_due = min(self._failures_in_a_row**2, _PATCHES_IN_A_ROW)
        return new

    def _keep(self, new: DesignedGrid) -> None:
        by_blocks: dict[bytes, DesignedGrid] = {}
        for each in sorted([*self._finalists, new], key=lambda each: each.standing):
            by_blocks.setdefault(each.proposal.white, each)
        self._finalists = list(by_blocks.values())[:_FINALISTS]

    def _replanned(
        self,
        old: DesignedGrid,
        settings: PlanSettings,
        cooling: Cooling,
        locked: Grid | None = None,
    ) -> DesignedGrid | None:
        walk = self._breeder.walk(Draft(old.proposal, old.grid), settings, locked)
        return self._filled(self._breeder.judged(old.proposal, walk(cooling).grid), old)

    def _patched(self, old: DesignedGrid) -> DesignedGrid | None:
        self._patches_due = max(self._patches_due - 1, 0)
        outside = set(old.grid.white_cells()) - self._breeder.window(old.grid)
        locked = old.pattern.with_cells({cell: old.grid[cell] for cell in outside})
        new = self._replanned(old, _PATCHING, _PATCH, locked)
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
        if not (fill := completed(refiller, draft.grid, 0, self._run)):
            return None
        return self._designer.finisher.best_of(draft.proposal, pattern, [fill])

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
            prices=_PRICES,
        )
        return Breeder(self._designer, refiller, self._run)
