"""Design blocks and fill together: propose a pattern, try to fill it, and learn where it failed.

`Designer.step` is called until it returns a grid. Each step takes a pattern from the first of these
phases that has one:

1. *Retry.* Every few steps, a pattern whose fill ran out of effort gets a longer try.
2. *List.* When annealing has stalled, a SAT solver lists legal patterns, however ugly. It may try
   several, and if none fills, the step goes on to the next phase.
3. *Repair.* The last pattern is tried with blocks moved near its failed slots or weak entries.
4. *Propose.* The annealer searches on, and offers its most promising pattern.

The pattern goes to the filler. If that fails, the slots where it failed most get a penalty, and
annealing near them gives the pattern that the next step repairs. With no words, any legal pattern
is a grid.

The words come from a *floor*, which at first has only the sound entries. It is lowered when it has
brought no acceptable grid for some steps. Each fill is judged by the editor's objective, and the
one that costs least is *held*. Only the held grid is polished, once, from the user's whole list.

A *wide-open* design, such as a themeless, gets fewer steps, each with far more effort.

A grid with a usual shape and little blame is returned at once. Any other is held until
`_should_wait` runs out of steps, stalls, effort or time.

`Exhausted` is the only proof. It needs a finished listing on the floor that has every word, with no
pattern or retry waiting. If no grid was found, looser arrangements of the theme are tried first,
and then offensive words, unless the user forbade them. `generate.py` reports it as impossible only
if there has been no grid.
"""

import math
from collections import Counter, deque
from collections.abc import Generator, Mapping
from dataclasses import replace
from itertools import islice, product
from random import Random
from typing import NamedTuple

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.patterns import PatternSearch
from crossword_cp.construct.design import Design, DesignProblem
from crossword_cp.construct.designed import Batch, DesignedGrid
from crossword_cp.construct.filling import PatternFiller
from crossword_cp.construct.finishing import Finisher, is_screened
from crossword_cp.construct.floors import Floor, floors_of
from crossword_cp.construct.theme.groups import Group, Option, arrangements
from crossword_cp.fill.tabulate import spaces
from crossword_cp.layout.checker import layout_faults
from crossword_cp.lexicon.merit import COSTS, Merit, is_english
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.puzzle.style import DAILY_AREA
from crossword_cp.solvers.retries import Retries
from crossword_cp.solvers.run import OutOfEffort, Run


class _Efforts(NamedTuple):
    """What each part of the search may spend on a 15x15. Efforts grow with the area."""

    first_try: float
    scoring: float
    polishing: float
    most_waiting: float
    steps_on_a_floor: Mapping[Merit, int]
    """A floor is lowered after this many steps without an acceptable grid."""


_USUAL = _Efforts(0.06, 0.2, 0.4, 2.3, {Merit.SOUND: 25, Merit.GLUE: 60, Merit.POOR: 50})
# The fills of a wide-open pattern are so rare that only a beam search of some width meets one.
_WIDE_OPEN = _Efforts(1.5, 1.5, 2.0, 8.0, {Merit.SOUND: 10, Merit.GLUE: 12, Merit.POOR: 20})
# A search hardly ever meets a fill if the logarithm of the expected number is under this.
_HOPELESS_LOG_FILLS = -15.0
_PENALTY, _REPAIRS_IN_A_ROW = 8.0, 4
_RISK_GROWTH, _RISK_DECAY = 1.06, 0.9
_LEAST_RISK_WEIGHT, _FIRST_RISK_WEIGHT, _MOST_RISK_WEIGHT = 0.3, 0.6, 4.0
_STEPS_PER_RETRY, _STEPS_BEFORE_REPEATS = 8, 60
_STALLS_BEFORE_LISTING, _LISTED_PER_STEP = 4, 8
# The steps that a held grid waits: always, and for each theme entry that might lie elsewhere.
_PATIENCE, _PATIENCE_PER_ENTRY = 3, 12
# It waits at least this long if it has many excesses, or if a better pattern has been seen.
_MANY_EXCESSES, _PATIENCE_IF_POOR, _PATIENCE_WITH_HOPE = 6, 40, 120
# A held grid with a usual shape waits for this effort for each unit of blame on its entries.
_EFFORT_PER_BLAME, _BLAME_BORNE, _MOST_STEPS_OF_WAITING = 0.4, 1.0, 55
_STEPS_BEFORE_POLISHING = 50
# A floor is also lowered after this many stalls in a row.
_FEW_STALLS, _MANY_STALLS = 9, 24
# A grid of at most this part of a daily's area has few enough patterns to list.
_SMALL = 0.5


class Exhausted(Exception):
    """Every legal pattern has been used, or is proved to have no further fill."""


class Designer:
    """Makes one grid after another, in the steps that are described above."""

    patterns: PatternSearch
    """The search for patterns on the present floor."""

    def __init__(self, problem: DesignProblem, run: Run, floors_skipped: int = 0) -> None:
        """A caller with few steps to spare, and no grid yet, may skip the highest floors."""
        self.problem, self._run, self._random = problem, run, Random(run.seed)
        self.scale = max(problem.design.height * problem.design.width / DAILY_AREA, 0.2)
        self._efforts = _WIDE_OPEN if problem.design.is_wide_open else _USUAL
        self.batch = Batch(problem)
        self.held: DesignedGrid | None = None
        self._is_held_polished, self._effort_when_held = False, 0.0
        self.failed_crossings = Counter[tuple[tuple[str, int], ...]]()
        """How often a slot failed, by the theme entries that it crosses and the places in them."""
        self.has_legal_pattern = False
        self._floors: list[Floor] = []
        screens = [problem.screen]
        if problem.words is not None:
            rules = problem.fill_of(Grid([EMPTY * problem.design.width] * problem.design.height))
            self._floors = floors_of(rules)
            del self._floors[: min(floors_skipped, len(self._floors) - 1)]
            self.finisher = Finisher(problem, rules, self.batch, run)
            self._avoids_roots = problem.no_shared_roots is None and is_english(problem.words)
            if problem.screen is None and is_screened(rules):
                screens.insert(0, True)
        self.looser_plans = deque(product(screens, arrangements(problem.design)))
        """What is left to fall back on: whether to screen, and an arrangement of the theme."""
        self._listing = _Listing(problem.design, [])
        self._start_next_plan()
        self._fewest_excesses = math.inf
        """The fewest excesses of any pattern that was tried, whether or not it filled."""
        self._set_aside: list[Proposal] = []
        """The patterns whose grids lost to the held one. They may be the best once it has gone."""
        self._steps = self._patterns_tried = 0
        self._has_found_a_grid = False
        self._held_at = 0
        """The step that found the held grid."""

    @property
    def may_do_better(self) -> bool:
        """Whether some legal pattern may be still unknown, or its fill undecided."""
        return not self._listing.is_complete or bool(self._retries)

    def step(self) -> DesignedGrid | None:
        """Search a little more, and return a grid if one is ready."""
        self._steps += 1
        self._steps_on_floor += 1
        self._run.progress.note = f"{self._patterns_tried:,} patterns tried"
        if self._steps % _STEPS_BEFORE_REPEATS == 0:
            self.batch.allow_repeats()
        if found := self._search():
            self.hold_the_better(found)
        if not self.held:
            return None
        if self._is_polish_due(self.held):
            self._is_held_polished = True
            self.held = self.finisher.polished(self.held, self._efforts.polishing * self.scale)
        return None if self._should_wait(self.held) else self.release()

    def release(self) -> DesignedGrid | None:
        """Give up the held grid, if there is one."""
        held, self.held, self.patterns.excess_limit = self.held, None, math.inf
        self._listing.queue += self._set_aside
        self._set_aside.clear()
        self._steps_on_floor, self._floor_began = 0, self._run.seconds
        return held

    def accept(self, designed: DesignedGrid) -> None:
        """Add a grid to the batch, so that those that follow differ from it."""
        self.batch.grids.append(designed)
        self._has_found_a_grid = True
        self._steps = self._stalls = self._held_at = 0
        if self._depth and self.scale > _SMALL:
            self._start_on_floor(0)
        self.patterns.start_afresh()
        self._listing.queue.append(designed.proposal)

    def filler(self, proposal: Proposal, like: DesignedGrid | None = None) -> PatternFiller:
        """Make a filler on the present floor, or on the highest that has the entries of `like`."""
        floor = self._floors[self._depth]
        if like and like.verdict:
            weakness = self.finisher.editor.weakness
            worst = min((weakness(x.word).merit for x in like.verdict.weak), default=Merit.SOUND)
            floor = next((x for x in self._floors if x.level <= worst), self._floors[-1])
        return self._filler_on(floor, proposal)

    def close(self) -> None:
        self._listing.close()

    def _filler_on(self, floor: Floor, proposal: Proposal) -> PatternFiller:
        pattern = self._grid(proposal)
        problem = floor.applied_to(self.problem.fill_of(pattern, self.batch.banned(pattern)))
        return PatternFiller(replace(problem, screen=self._screen), self._run, self._avoids_roots)

    def _search(self) -> DesignedGrid | None:
        """Run the first phase that applies."""
        if self._should_lower_the_floor():
            self._start_on_floor(self._depth + 1)
        is_spent = self._listing.is_complete and not self._listing.queue
        if self._retries and (is_spent or self._steps % _STEPS_PER_RETRY == 0):
            return next(self._retries.retry(), None)
        if is_spent and not self.held:
            if self._has_found_a_grid or not self.looser_plans:
                raise Exhausted
            self._start_next_plan()
        if self._stalls >= _STALLS_BEFORE_LISTING and (found := self._list()):
            return found
        return self._try_annealed(self._repair() or self.patterns.propose())

    def _start_next_plan(self) -> None:
        self._screen, self._groups = self.looser_plans.popleft()
        self._start_on_floor(0)

    def _start_on_floor(self, depth: int) -> None:
        """Search afresh, since what failed with other words says little about these."""
        design = self.problem.design
        self._depth, self._steps_on_floor, self._stalls = depth, 0, 0
        self._floor_began = self._run.seconds
        self.odds = self._floors[depth].odds if self._floors else Odds(None, None, 0)
        self.patterns = PatternSearch(design, self._groups, self.odds, self._run)
        if self._floors and self._floors[depth].level >= Merit.GLUE:
            self.patterns.annealing.risk_weight = _FIRST_RISK_WEIGHT
        self._limit_excesses()
        self._tried: set[Grid] = set()
        effort = self._efforts.first_try * self.scale
        self._retries = Retries(self._fill_and_judge, self._run, effort)
        self._repairs: list[Proposal] = []
        """The patterns that came of the latest failures in a row."""
        self._listing.close()
        self._listing = _Listing(design, self._groups)

    @property
    def _has_every_word(self) -> bool:
        return self._depth + 1 >= len(self._floors)

    @property
    def _lower_floor_may_help(self) -> bool:
        """Whether a lower floor has words that cost less than the held grid's worst fault."""
        if self._has_every_word:
            return False
        return (
            not self.held
            or COSTS[self._floors[self._depth + 1].level] < self.held.worst_single_cost
        )

    def _should_lower_the_floor(self) -> bool:
        if not self._lower_floor_may_help:
            return False
        level = self._floors[self._depth].level
        # Round a hard theme, the annealer may need many steps to find any usable pattern.
        is_hasty = level == Merit.SOUND or self.scale <= _SMALL
        most_stalls = _FEW_STALLS if is_hasty else _MANY_STALLS
        most_steps = self._efforts.steps_on_a_floor[level]
        is_spent = self._steps_on_floor > most_steps or self._stalls >= most_stalls
        return is_spent or self._are_long_tries_wasted()

    def _are_long_tries_wasted(self) -> bool:
        """Whether a wide-open design has no grid, and no hope or no more time on this floor."""
        if self.held or not self.problem.design.is_wide_open:
            return False
        if self._tried and self._floors[self._depth].level == Merit.SOUND:
            log_fills = max(map(self.odds.log_fills, self._tried))
            if log_fills < _HOPELESS_LOG_FILLS * self.scale:
                return True
        return self._run.seconds - self._floor_began > self._run.remaining / 2

    def _list(self) -> DesignedGrid | None:
        """Try the listed patterns until one fills, after asking the SAT solver for more."""
        queue = self._listing.queue
        # A large grid has too many patterns to list, so after the first it seldom asks again.
        is_large = self.scale > _SMALL and self.has_legal_pattern
        is_due = not is_large or (not self.held and self._stalls % _STALLS_BEFORE_LISTING**2 == 0)
        is_needed = self.problem.words is None or not any(map(self._is_usable, queue))
        if is_due and is_needed and self._has_every_word:
            for options, white in self._listing.more(self._run):
                self.has_legal_pattern = True
                proposal = self.patterns.adopt(options, white)
                if not proposal.assessment.faults and self._grid(proposal) not in self._tried:
                    queue.append(proposal)
        for _ in range(len(queue)):
            proposal = queue.popleft()
            if not self._is_usable(proposal):
                queue.append(proposal)
            elif self._grid(proposal) not in self.batch and (found := self._attempt(proposal)):
                return found
        return None

    def _repair(self) -> Proposal | None:
        """Return what came of the last failure, if it is new and as good as any pattern so far."""
        if self._repairs and len(self._repairs) <= _REPAIRS_IN_A_ROW * self.scale:
            moved = self._repairs[-1]
            is_as_good = moved.assessment.excesses <= self._fewest_excesses
            if is_as_good and self._is_usable(moved) and self._grid(moved) not in self._tried:
                return moved
        self._repairs.clear()
        return None

    def _try_annealed(self, proposal: Proposal | None) -> DesignedGrid | None:
        """Try to fill the annealer's pattern. It is a *stall* if that is unusable, or not new."""
        if proposal and self._is_usable(proposal):
            pattern = self._grid(proposal)
            if pattern not in self._tried and self.batch.differs(pattern, self._stalls):
                self._stalls = 0
                return self._attempt(proposal)
            slots = self._random.sample(pattern.runs, min(2, len(pattern.runs)))
            self.patterns.penalise(proposal, {s.cells: _PENALTY / 4 for s in slots})
        elif proposal:
            self._learn_from_unusable(proposal)
        self._stalls += 1
        return None

    def _attempt(self, proposal: Proposal) -> DesignedGrid | None:
        """Give a pattern to the filler. If it finds nothing, penalise the slots where it failed."""
        pattern = self._grid(proposal)
        if faults := layout_faults(self.problem.design.rules(), pattern):
            raise RuntimeError(f"the designer gave a wrong pattern: {faults[0]}")
        self._tried.add(pattern)
        self._patterns_tried += 1
        self.has_legal_pattern = True
        self._fewest_excesses = min(self._fewest_excesses, proposal.assessment.excesses)
        if self.problem.words is None:
            return DesignedGrid(proposal, pattern, pattern)
        if self.problem.has_mismatched_path(pattern):
            return None
        filler = self.filler(proposal)
        is_refuted, failures = filler.probe(self._run)
        effort = self._efforts.first_try * self.scale * filler.slowness
        if not is_refuted and (found := next(self._retries.turn(proposal, effort), None)):
            self._steer_away_from_blame(found)
            return found
        for cells, share in failures.items():
            self._count_failure(proposal, cells, share)
        self._weigh_risk_after(proposal)
        penalties = {cells: _PENALTY * share for cells, share in failures.items()}
        self._repairs.append(self.patterns.penalise(proposal, penalties))
        return None

    def _weigh_risk_after(self, tried: Proposal) -> None:
        """Care more for ease of filling, unless a lower floor would be better than such a shape."""
        annealing = self.patterns.annealing
        if tried.assessment.excesses and not self._has_every_word:
            annealing.risk_weight = max(annealing.risk_weight * _RISK_DECAY, _LEAST_RISK_WEIGHT)
        else:
            annealing.risk_weight = min(annealing.risk_weight * _RISK_GROWTH, _MOST_RISK_WEIGHT)

    def _fill_and_judge(self, proposal: Proposal, trial: Run) -> Generator[DesignedGrid]:
        filler = self.filler(proposal)
        if (choice := filler.first(trial)) is None:
            return
        fills = filler.better_fills(choice, self._efforts.scoring * self.scale, self._run)
        yield self.finisher.best_of(proposal, filler.pattern, fills)

    def _steer_away_from_blame(self, found: DesignedGrid) -> None:
        """Treat the slots of a grid's weak entries as failures, so that their blocks move."""
        blame = found.verdict.blame if found.verdict else {}
        if total := sum(blame.values()):
            penalties = {slot.cells: _PENALTY * share / total for slot, share in blame.items()}
            self._weigh_risk_after(found.proposal)
            self._repairs.append(self.patterns.penalise(found.proposal, penalties))

    def hold_the_better(self, found: DesignedGrid) -> None:
        """Hold this grid or the held one, and set the other's pattern aside."""
        worse: DesignedGrid | None = found
        if not self.held or (self._is_usable(found.proposal) and found.cost < self.held.cost):
            worse, self.held, self._held_at = self.held, found, self._steps
            self._has_found_a_grid = True
            self._is_held_polished, self._effort_when_held = False, self._run.meter.spent
            self._limit_excesses()
        if worse:
            self._set_aside.append(worse.proposal)

    def _limit_excesses(self) -> None:
        """Ask for a shape with fewer excesses than the held grid's, or with none."""
        if self.held:
            self.patterns.excess_limit = max(self.held.proposal.assessment.excesses, 1)

    def _is_polish_due(self, held: DesignedGrid) -> bool:
        """Polishing is dear, so it is for a grid that has lasted, or one that it may save."""
        if self._is_held_polished or not held.verdict:
            return False
        has_lasted = self._steps >= self._held_at + _STEPS_BEFORE_POLISHING
        shares_a_root = any(objection.kind == "root" for objection in held.verdict.objections)
        may_be_saved = shares_a_root and not held.proposal.assessment.excesses
        return has_lasted or may_be_saved or not self._should_wait(held)

    def _should_wait(self, held: DesignedGrid) -> bool:
        """Whether to keep the held grid, in the hope of a better one."""
        if self._lower_floor_may_help and held.worst_single_cost > COSTS[Merit.POOR]:
            return True
        if excesses := held.proposal.assessment.excesses:
            return self._should_wait_for_a_shape(excesses)
        most_stalls = _MANY_STALLS if self.scale > _SMALL else _STALLS_BEFORE_LISTING
        if not held.verdict or self._stalls >= most_stalls:
            return False
        blame = sum(held.verdict.blame.values())
        effort = min(_EFFORT_PER_BLAME * (blame - _BLAME_BORNE), self._efforts.most_waiting)
        has_effort_left = self._run.meter.spent < self._effort_when_held + effort * self.scale
        return has_effort_left and self._steps < self._held_at + _MOST_STEPS_OF_WAITING

    def _should_wait_for_a_shape(self, excesses: int) -> bool:
        """Whether to go on looking for a pattern with fewer excesses than these.

        It waits for some steps. Under a time limit, it also waits out this grid's share of the
        time, unless the listing has shown that no pattern is better.
        """
        if not self.may_do_better:
            return any(map(self._is_usable, self._listing.queue))
        patience = _PATIENCE
        if self.problem.words is not None:
            patience += _PATIENCE_PER_ENTRY * len(self.problem.design.theme)
        if excesses >= _MANY_EXCESSES:
            patience = max(patience, _PATIENCE_IF_POOR)
        if self._fewest_excesses < excesses:
            patience = max(patience, _PATIENCE_WITH_HOPE)
        if self._steps < self._held_at + patience:
            return True
        run = self._run
        if run.timeout is None or run.timeout == math.inf or run.wanted is None:
            return False
        return run.seconds < run.timeout * (run.progress.count + 1) / run.wanted

    def _is_usable(self, proposal: Proposal) -> bool:
        """Whether a pattern is legal, and might be better than the held grid if it filled."""
        assessment, removed = proposal.assessment, self.patterns.template.removed_from
        if assessment.faults or assessment.excesses >= self.patterns.excess_limit:
            return False
        # To mend an objection is not worth one more of the blocks that the user drew.
        return not self.held or removed(self._grid(proposal)) <= removed(self.held.pattern)

    def _learn_from_unusable(self, proposal: Proposal) -> None:
        design, pattern = self.problem.design, self._grid(proposal)
        self.has_legal_pattern |= design.allows(pattern)
        for space in spaces(pattern):
            if space.name and EMPTY in space.pattern and not self.odds(space.pattern)[0]:
                self._count_failure(proposal, space.cells, 1)
        # Few entries or blocks can be so risky that the annealer would rather break that rule.
        annealing = self.patterns.annealing
        if self.held and (design.entries or design.blocks or not self._has_every_word):
            annealing.risk_weight *= _RISK_DECAY
            if self._stalls % _STALLS_BEFORE_LISTING == 0:
                self.patterns.start_afresh()
        elif design.is_themeless or design.stack or design.cheaters is not None:
            annealing.risk_weight = max(annealing.risk_weight * _RISK_DECAY, _LEAST_RISK_WEIGHT)

    def _count_failure(self, proposal: Proposal, cells: tuple[Cell, ...], share: float) -> None:
        spots = sorted(proposal.placement.spots)
        crossed = [(s.word, at) for s in spots for at, cell in enumerate(s.cells) if cell in cells]
        if crossed:
            self.failed_crossings[tuple(crossed)] += round(100 * share)

    def _grid(self, proposal: Proposal) -> Grid:
        return self.patterns.annealing.grid(proposal)


class _Listing:
    """The legal patterns of one arrangement, as a SAT solver in a child process lists them."""

    def __init__(self, design: Design, groups: list[Group]) -> None:
        self.queue: deque[Proposal] = deque()
        """The patterns that wait to be tried, or to be tried again."""
        self.is_complete = False
        self._design, self._groups, self._effort = design, groups, 0.5
        self._solver: Generator[tuple[list[Option], list[Cell]]] | None = None

    def more(self, run: Run) -> list[tuple[list[Option], list[Cell]]]:
        """List a few more. Only the first has a limit on its effort, which grows with each try."""
        from crossword_cp.solvers.isolation import in_child

        if self.is_complete:
            return []
        name = "crossword_cp.construct.blocks.legal:legal_patterns"
        trial = run.aside(wanted=None, effort=self._effort)
        solver = self._solver or in_child(name, self._design, self._groups, run=trial)
        # A generator that has raised looks as if it had ended, so it must not be kept.
        self._solver = None
        try:
            found = list(islice(solver, _LISTED_PER_STEP))
        except OutOfEffort:
            self._effort *= 1.5
            return []
        self._solver, self.is_complete = solver, len(found) < _LISTED_PER_STEP
        return found

    def close(self) -> None:
        if self._solver:
            self._solver.close()
