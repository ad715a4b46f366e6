"""Design blocks and fill together: propose a pattern, try to fill it, and learn where it failed.

`Designer.step` is called until it returns a grid. Each step takes a pattern from one of four
phases, the first that applies:

1. *Retry.* Every few steps, a pattern whose fill ran out of effort gets a longer try.
2. *List.* When annealing has stalled, a SAT solver lists legal patterns, however ugly.
3. *Repair.* The pattern that failed last is tried with its blocks moved, a few times in a row.
4. *Propose.* The annealer searches on, and offers its most promising pattern.

The pattern goes to the filler. If that fails, the slots where it failed most get a penalty, and
annealing near them gives the pattern that the next step repairs. With no words, any legal pattern
is a grid.

A grid that an editor would not object to is returned at once. Any other is *held* while the search
looks for one with fewer objections, until `_should_wait` runs out of steps or time.

Only the listing proves anything. If it ends before any grid was found, the search starts again with
a looser arrangement of the theme. With none left, or after a grid, it raises `Exhausted`.
"""

import math
from collections import Counter, deque
from collections.abc import Generator
from itertools import islice
from random import Random

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.patterns import PatternSearch
from crossword_cp.construct.design import Design, DesignProblem
from crossword_cp.construct.designed import Batch, DesignedGrid
from crossword_cp.construct.filling import PatternFiller
from crossword_cp.construct.theme.groups import Group, Option, arrangements
from crossword_cp.layout.checker import layout_faults
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.puzzle.style import DAILY_AREA
from crossword_cp.solvers.retries import Retries
from crossword_cp.solvers.run import OutOfEffort, Run

# Efforts are for a 15x15, and grow with the area.
_FIRST_EFFORT, _POLISH = 0.06, 0.5
_PENALTY, _REPAIRS_IN_A_ROW = 8.0, 4
_RISK_GROWTH, _RISK_DECAY, _MOST_RISK_WEIGHT = 1.04, 0.9, 4.0
_STEPS_PER_RETRY, _STEPS_BEFORE_REPEATS = 8, 60
_STALLS_BEFORE_LISTING, _LISTED_PER_STEP = 4, 8
# The steps that a held grid waits: always, and for each theme entry that might lie elsewhere.
_PATIENCE, _PATIENCE_PER_ENTRY = 3, 12
# It waits at least this long if it has many objections, or if a better pattern has been seen.
_MANY_OBJECTIONS, _PATIENCE_IF_POOR, _PATIENCE_WITH_HOPE = 6, 40, 120


class Exhausted(Exception):
    """Every legal pattern has been used, or is proved to have no further fill."""


class Designer:
    """Makes one grid after another, in the steps that are described above."""

    def __init__(self, problem: DesignProblem, run: Run, score_bias: float = 0.0) -> None:
        """`score_bias` makes it look for room for well-scored words, and not just for any."""
        self.problem, self._run, self._random = problem, run, Random(run.seed)
        self.odds = Odds(problem.words, problem.lowest_score, score_bias, problem.extra_words)
        self.scale = max(problem.design.height * problem.design.width / DAILY_AREA, 0.2)
        self.batch = Batch(problem)
        self.held: DesignedGrid | None = None
        self.failed_crossings = Counter[tuple[tuple[str, int], ...]]()
        """How often a slot failed, by the theme entries that it crosses and the places in them."""
        self.has_legal_pattern = False
        self.looser_arrangements = deque(arrangements(problem.design))
        self._start_next_arrangement()
        self._tried: set[Grid] = set()
        self._fewest_objections = math.inf
        """The fewest objections to any pattern that was tried, whether or not it filled."""
        self._retries = Retries(self._fills, run, _FIRST_EFFORT * self.scale)
        self._repairs: list[Proposal] = []
        """The patterns that came of the latest failures in a row."""
        self._steps = self._stalls = 0
        self._held_at: int | None = None
        """The step that found the latest held grid. It is None until there has been one."""

    @property
    def may_do_better(self) -> bool:
        """Whether some legal pattern may be still unknown, or its fill undecided."""
        return not self._listing.is_complete or bool(self._retries)

    def step(self) -> DesignedGrid | None:
        """Search a little more, and return a grid if one is ready."""
        self._steps += 1
        self._run.progress.note = f"{len(self._tried):,} patterns tried"
        if self._steps % _STEPS_BEFORE_REPEATS == 0:
            self.batch.allow_repeats()
        if found := self._search():
            self.hold_the_better(found)
        return None if self._should_wait() else self.release()

    def release(self) -> DesignedGrid | None:
        """Give up the held grid, if there is one."""
        held, self.held, self.patterns.objection_limit = self.held, None, math.inf
        return held

    def accept(self, designed: DesignedGrid) -> None:
        """Add a grid to the batch, so that those that follow differ from it."""
        self.batch.grids.append(designed)
        self._steps = self._stalls = self._held_at = 0
        self.patterns.start_afresh()
        self._listing.queue.append(designed.proposal)

    def filler(self, proposal: Proposal) -> PatternFiller:
        pattern = self._grid(proposal)
        problem = self.problem.fill_of(pattern, self.batch.banned(pattern))
        return PatternFiller(proposal, problem, self._run)

    def close(self) -> None:
        self._listing.close()

    def _search(self) -> DesignedGrid | None:
        """Run the first phase that applies."""
        is_spent = self._listing.is_complete and not self._listing.queue
        if self._retries and (is_spent or self._steps % _STEPS_PER_RETRY == 0):
            return next(self._retries.retry(), None)
        if is_spent and not self.held:
            if self._held_at is not None or not self.looser_arrangements:
                raise Exhausted
            self._start_next_arrangement()
        if self._stalls >= _STALLS_BEFORE_LISTING and (found := self._list()):
            return found
        return self._try_annealed(self._repair() or self.patterns.propose())

    def _start_next_arrangement(self) -> None:
        design, groups = self.problem.design, self.looser_arrangements.popleft()
        self.patterns = PatternSearch(design, groups, self.odds, self._run)
        self._listing, self._stalls = _Listing(design, groups), 0

    def _list(self) -> DesignedGrid | None:
        """Try the listed patterns until one fills, after asking the SAT solver for more."""
        queue = self._listing.queue
        # A large grid has too many patterns to list, so after the first it seldom asks again.
        is_large = self.scale > 0.5 and self.has_legal_pattern
        is_due = not is_large or (not self.held and self._stalls % _STALLS_BEFORE_LISTING**2 == 0)
        if is_due and (self.problem.words is None or not any(map(self._is_usable, queue))):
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
            is_as_good = moved.assessment.objections <= self._fewest_objections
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
            slots = self._random.sample(pattern.slots, min(2, len(pattern.slots)))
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
        self.has_legal_pattern = True
        self._fewest_objections = min(self._fewest_objections, proposal.assessment.objections)
        if self.problem.words is None:
            return DesignedGrid(proposal, pattern, pattern)
        filler = self.filler(proposal)
        is_refuted, failures = filler.probe(self._run)
        effort = _FIRST_EFFORT * self.scale * filler.slowness
        if not is_refuted and (found := next(self._retries.turn(proposal, effort), None)):
            return found
        for cells, share in failures.items():
            self._count_failure(proposal, cells, share)
        annealing = self.patterns.annealing
        annealing.risk_weight = min(annealing.risk_weight * _RISK_GROWTH, _MOST_RISK_WEIGHT)
        penalties = {cells: _PENALTY * share for cells, share in failures.items()}
        self._repairs.append(self.patterns.penalise(proposal, penalties))
        return None

    def _fills(self, proposal: Proposal, trial: Run) -> Generator[DesignedGrid]:
        filler = self.filler(proposal)
        if (choice := filler.first(trial)) is not None:
            yield filler.polished(choice, _POLISH * self.scale, self._run)

    def hold_the_better(self, found: DesignedGrid) -> None:
        """Hold this grid or the held one. The other is queued, as it may be the best one later."""
        worse: DesignedGrid | None = found
        if self._is_usable(found.proposal):
            worse, self.held, self._held_at = self.held, found, self._steps
            self.patterns.objection_limit = found.proposal.assessment.objections
        if worse:
            self._listing.queue.append(worse.proposal)

    def _should_wait(self) -> bool:
        """Whether to keep the held grid, in the hope of one with fewer objections.

        It waits for some steps. Under a time limit, it also waits out this grid's share of the
        time, unless the listing has shown that no pattern is better.
        """
        if not self.held or not (objections := self.held.proposal.assessment.objections):
            return False
        if not self.may_do_better:
            return any(map(self._is_usable, self._listing.queue))
        patience = _PATIENCE
        if self.problem.words is not None:
            patience += _PATIENCE_PER_ENTRY * len(self.problem.design.theme)
        if objections >= _MANY_OBJECTIONS:
            patience = max(patience, _PATIENCE_IF_POOR)
        if self._fewest_objections < objections:
            patience = max(patience, _PATIENCE_WITH_HOPE)
        if self._steps < (self._held_at or 0) + patience:
            return True
        run = self._run
        if run.timeout is None or run.timeout == math.inf or run.wanted is None:
            return False
        return run.seconds < run.timeout * (run.progress.count + 1) / run.wanted

    def _is_usable(self, proposal: Proposal) -> bool:
        """Whether a pattern is legal, and would be better than the held grid if it filled."""
        assessment, removed = proposal.assessment, self.patterns.template.removed_from
        if assessment.faults or assessment.objections >= self.patterns.objection_limit:
            return False
        # To mend an objection is not worth one more of the blocks that the user drew.
        return not self.held or removed(self._grid(proposal)) <= removed(self.held.pattern)

    def _learn_from_unusable(self, proposal: Proposal) -> None:
        design, pattern = self.problem.design, self._grid(proposal)
        self.has_legal_pattern |= design.allows(pattern)
        for slot in pattern.slots:
            if EMPTY in (entry := pattern.entry(slot)) and not self.odds(entry)[0]:
                self._count_failure(proposal, slot.cells, 1)
        # Few entries or blocks can be so risky that the annealer would rather break that rule.
        if self.held and (design.entries or design.blocks):
            self.patterns.annealing.risk_weight *= _RISK_DECAY
            if self._stalls % _STALLS_BEFORE_LISTING == 0:
                self.patterns.start_afresh()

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
