"""Pack preferred words into a symmetric grid: plan the blocks and those words, and fill round them.

Each round makes one plan, fills it, and then refills small areas to mend what the editor blames.
Plans differ much in what they come to, so the first rounds make many short ones, each from a new
pattern of the designer's. Most later rounds plan a part of one of the best grids again.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import count

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.blocks.planning import Planning, PlanSettings
from crossword_cp.construct.designed import LETTERS_PER_COST, DesignedGrid
from crossword_cp.construct.designer import Designer, Exhausted
from crossword_cp.construct.finishing import with_paired_entries
from crossword_cp.construct.improving import Improver
from crossword_cp.fill.abilities import Climbs
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.optimise.completing import completed
from crossword_cp.fill.optimise.refilling import Refiller, slots_meeting
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import Run

_NEW_PLAN = PlanSettings(
    steps_per_cell=1000,
    hot=1.5,
    cold=0.45,
    worth_of_looks=0.05,
    price_of_a_shortfall=2.0,
    price_of_a_forced_word=0.6,
)
_REPLAN = _NEW_PLAN._replace(steps_per_cell=250, hot=0.9)
_SAFE_LEVELS = (0.3, 0.9)
"""Replans are cheap, so some may be rash."""
_SCORE_BIAS = 1.2
_FIRST_PLANS, _SHARE_OF_NEW_PLANS, _GRIDS_KEPT = 18, 0.02, 4
_SECONDS_OF_FIRST_PLANS = 6.0
"""A job that joins a search later than this goes straight to its best grid."""
_SHARES_REPLANNED = (0.25, 0.35, 0.5, 1)
"""How much of a grid is planned again, before its images are added."""
_REFILLS_OF_A_PLAN, _REFILLS_OF_A_KEPT_GRID = 20, 1
_MOST_LAG_IF_NEW, _MOST_LAG = 12, 3
"""A plan that is this many preferred letters behind a kept grid is not refilled."""
_AREAS = (12, 30, 55, 80)
_BLAME_OF_ANY_ENTRY = 0.5
_CLIMBING = {"climbing_weights": (1.1, 1.5), "climbing_width": 20}
"""A word's weight is then about as large as it is unlikely to come by chance."""


class Packer(Improver):
    """Each step is one plan or one refill."""

    def __init__(self, designer: Designer, run: Run, age: float = 0.0) -> None:
        """`age` is how many seconds the search has lasted in other jobs."""
        self._encoding = choose("auto", ENCODINGS)
        parameters = _CLIMBING if self._encoding.can(Climbs) else {}
        super().__init__(designer, replace(run, parameters=parameters))
        self._kept: list[DesignedGrid] = []
        """The best grids with different blocks, the best first."""
        self._steps = self._rounds(_FIRST_PLANS if age < _SECONDS_OF_FIRST_PLANS else 0)

    def offer(self, designed: DesignedGrid | None) -> None:
        super().offer(designed)
        if designed:
            by_pattern: dict[Grid, DesignedGrid] = {}
            for each in sorted([*self._kept, designed], key=lambda each: each.standing):
                by_pattern.setdefault(each.pattern, each)
            self._kept = list(by_pattern.values())[:_GRIDS_KEPT]

    def step(self) -> None:
        if self.best:
            next(self._steps)
        else:
            self.offer(self._designer.step() or self._designer.release())

    def _rounds(self, first_plans: int) -> Iterator[None]:
        """Search, and pause after each step."""
        for number in count():
            rank = min(int(self._random.expovariate(1)), len(self._kept) - 1)
            parent = self._kept[rank]
            yield from self._refills(parent, _REFILLS_OF_A_KEPT_GRID)
            lag = _MOST_LAG_IF_NEW
            if parent.grid.is_variety:
                new = self._new_design()
            elif number < first_plans or self._random.random() < _SHARE_OF_NEW_PLANS:
                new = self._planned_afresh(parent)
            else:
                new, lag = self._planned_again(parent), _MOST_LAG
            yield
            if new and new.preferred_letters > parent.preferred_letters - lag:
                is_alike = (new.pattern, new.preferred) == (parent.pattern, parent.preferred)
                yield from self._refills(new, 0 if is_alike else _REFILLS_OF_A_PLAN)

    def _new_design(self) -> DesignedGrid | None:
        """A plan knows nothing of paths or two-letter cells, so the designer makes such grids."""
        with suppress(Exhausted):
            return self._designer.step()
        return None

    def _planned_afresh(self, rival: DesignedGrid) -> DesignedGrid | None:
        """Plan from a new pattern, unless its shape is odder than the rival's."""
        patterns = self._designer.patterns
        patterns.start_afresh()
        proposal = patterns.propose()
        if not proposal or proposal.assessment.faults:
            return None
        if proposal.assessment.excesses > rival.proposal.assessment.excesses:
            return None
        pattern = patterns.annealing.grid(proposal)
        return self._planned(proposal, pattern, pattern, _NEW_PLAN)

    def _planned_again(self, parent: DesignedGrid) -> DesignedGrid | None:
        white, random = parent.grid.white_cells(), self._random
        window = self._planning.window(
            random.choice(white), random.choice(_SHARES_REPLANNED), random
        )
        locked = parent.pattern.with_cells({c: parent.grid[c] for c in white if c not in window})
        settings = _REPLAN._replace(safe_level=random.uniform(*_SAFE_LEVELS))
        return self._planned(parent.proposal, parent.grid, locked, settings)

    def _planned(
        self, proposal: Proposal, start: Grid, locked: Grid, settings: PlanSettings
    ) -> DesignedGrid | None:
        """Plan all of a grid but the letters of `locked`, and fill it."""
        patterns, placement = self._designer.patterns, proposal.placement
        drawn = placement.white | placement.black | patterns.template.blocks
        plan = self._planning.planned(
            self._refiller_for(locked),
            start,
            patterns.taste,
            settings,
            self._run,
            preferred=self._compatible_words(start),
            untouched=drawn,
        )
        if not self.problem.design.allows(plan):
            return None
        refiller = self._refiller_for(patterns.annealing.grid(proposal))
        filled = completed(refiller, plan, 0, self._run)
        return self._judged(filled, proposal) if filled else None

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

    def _refills(self, present: DesignedGrid, steps: int) -> Iterator[None]:
        """Climb from a grid, and offer each one on the way that keeps the rules."""
        refiller = self._refiller_for(with_paired_entries(present.pattern, present.grid))
        finisher = self._designer.finisher
        if is_lawful := self._is_lawful(present):
            self.offer(present)
        for _ in range(steps):
            grids = self._refilled(refiller, present)
            found = [finisher.best_of(present.proposal, present.pattern, [grid]) for grid in grids]
            for new in sorted(found, key=lambda each: each.standing):
                if new.standing >= present.standing:
                    break
                if self._is_lawful(new):
                    present, is_lawful = new, True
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

    def _refiller_for(self, locked: Grid) -> Refiller:
        typed = {cell for cell in locked.white_cells() if locked[cell] != EMPTY}
        return self._refiller.moved_to(self.problem.fill_of(locked), typed)

    @cached_property
    def _refiller(self) -> Refiller:
        assert self.best
        rules = self.problem.fill_of(self.best.pattern)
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

    @cached_property
    def _planning(self) -> Planning:
        return Planning(self._refiller, self.problem.design.symmetry, _SCORE_BIAS)

    def _judged(self, grid: Grid, like: Proposal) -> DesignedGrid | None:
        """Judge a filled plan, unless its shape is odder than `like`."""
        annealing, proposal = self._designer.patterns.annealing, like
        if (mask := bytes(annealing.mask(grid.white_cells()))) != like.white:
            proposal = annealing.judged(like.placement, mask)
        if proposal.assessment.excesses > like.assessment.excesses:
            return None
        return self._designer.finisher.best_of(proposal, annealing.grid(proposal), [grid])

    def _is_lawful(self, designed: DesignedGrid) -> bool:
        return not FillChecker(self.problem.fill_of(designed.pattern)).faults(designed.grid)
