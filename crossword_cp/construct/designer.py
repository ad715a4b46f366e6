"""Design blocks and fill together: propose a pattern, try to fill it, and learn where it failed."""

from collections import Counter, deque
from collections.abc import Generator
from contextlib import suppress
from random import Random

from crossword_cp.construct.blocks.annealing import Candidate
from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.patterns import Patterns
from crossword_cp.construct.filling import Brief, Filling, Made
from crossword_cp.construct.theme.groups import Option
from crossword_cp.errors import note
from crossword_cp.layout.checker import layout_faults
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.retries import Retries
from crossword_cp.solvers.run import OutOfEffort, Run

_SAT = Encoding("sat", "crossword_cp.construct.blocks.legal", isolated=True)

# Efforts are for a 15x15, and grow with the area.
_FIRST_EFFORT, _POLISH = 0.06, 0.5
_PENALTY, _CAUTION_GROWTH, _MOST_CAUTION = 8.0, 1.04, 4.0
_STEPS_PER_RETRY, _STALLS_BEFORE_SAT, _LISTED_PER_STEP = 8, 4, 8
# The steps that a grid with objections waits for a better one: always, for each theme entry that
# might lie elsewhere, and if a better pattern has been seen.
_PATIENCE, _PATIENCE_PER_ENTRY, _PATIENCE_WITH_HOPE = 3, 12, 120
_STEPS_BEFORE_REPEATS = 60
_REPAIRS = 4
_LEAST_DIFFERENCE = 0.1


class Exhausted(Exception):
    """Every legal pattern has been made, or is proved to have no (further) fill."""


class Designer:
    def __init__(self, brief: Brief, run: Run, pull: float = 0.0) -> None:
        """`pull` makes it look for room for well-scored words, and not just for any."""
        self.brief, self._run, self._random = brief, run, Random(run.seed)
        self.odds = Odds(brief.words, brief.min_score, pull, brief.preferred)
        self.patterns = Patterns(brief.design, self.odds, run.seed)
        self.scale = max(brief.design.height * brief.design.width / 225, 0.2)
        self.held: Made | None = None
        """The best grid so far that an editor would object to."""
        self.failed_crossings = Counter[tuple[tuple[str, int], ...]]()
        """The letters, each a theme entry and a place in it, of the slots that failed."""
        self.has_legal_pattern = False
        self.made: list[Made] = []
        self._forgotten = self._steps = self._stalls = self._repairs = self._held_at = 0
        self._fewest_objections = brief.design.height * brief.design.width
        self._moved: Candidate | None = None
        self._tried: set[Grid] = set()
        self._retries = Retries(self._fills, run, _FIRST_EFFORT * self.scale)
        self._listing: Generator[tuple[list[Option], list[Cell]]] | None = None
        self._listed: deque[Candidate] = deque()
        self._listing_effort, self._are_all_listed = 0.5, False

    def close(self) -> None:
        if self._listing:
            self._listing.close()

    def step(self) -> Made | None:
        """A little more search, and the grid that it ends with, if any."""
        self._steps += 1
        self._run.progress.note = f"{len(self._tried):,} patterns tried"
        if self._steps % _STEPS_BEFORE_REPEATS == 0 and not self.brief.design.theme:
            self._allow_repeats()
        is_stuck = self._are_all_listed and not self._listed
        if self._retries and (self._steps % _STEPS_PER_RETRY == 0 or is_stuck):
            made = next(self._retries.retry(), None)
        elif is_stuck and not self.held:
            raise Exhausted
        else:
            made = self._from_the_listing() or self._from_annealing()
        if made and (not self.held or _objections(made) < _objections(self.held)):
            self.patterns.objection_limit, self._held_at = _objections(made), self._steps
            self.held, made = made, self.held
        # What is passed over now may be the best that is left later.
        self._listed += [made.candidate] if made else []
        if self.held and _objections(self.held):
            has_hope = self._fewest_objections < _objections(self.held) and not is_stuck
            entries = len(self.brief.design.theme) * (self.brief.words is not None and not is_stuck)
            patience = (
                _PATIENCE_WITH_HOPE if has_hope else _PATIENCE + _PATIENCE_PER_ENTRY * entries
            )
            if self._steps < self._held_at + patience:
                return None
        made, self.held, self.patterns.objection_limit = self.held, None, float("inf")
        return made

    def is_new(self, made: Made) -> bool:
        """For a grid that was made elsewhere."""
        entries = map(made.grid.entry, made.grid.slots)
        is_batch = made.grid != made.pattern and not self.brief.design.theme
        differs = is_batch or self._differs(made.pattern)
        return differs and self.banned(made.pattern).isdisjoint(entries)

    def accept(self, made: Made) -> None:
        """The grids that follow are to differ from this one."""
        self.made.append(made)
        self._steps = self._stalls = 0
        self.patterns.start_afresh()
        self._listed.append(made.candidate)

    def banned(self, pattern: Grid) -> set[str]:
        """A batch repeats no entry. Versions of one theme may, unless they have the same blocks."""
        earlier = self.made[self._forgotten :]
        if self.brief.design.theme:
            earlier = []
        earlier += [made for made in self.made if made.pattern == pattern]
        return {
            made.grid.entry(slot)
            for made in earlier
            for slot in made.grid.slots
            if EMPTY in made.pattern.entry(slot)
        }

    def filling(self, candidate: Candidate) -> Filling:
        pattern = self.patterns.annealing.grid(candidate)
        return Filling(self.brief, candidate, pattern, self.banned(pattern), self._run)

    def _from_annealing(self) -> Made | None:
        candidate = self._repair() or self.patterns.propose(self._run)
        if candidate and self._is_usable(candidate):
            pattern = self.patterns.annealing.grid(candidate)
            if pattern not in self._tried and self._differs(pattern):
                self._stalls = 0
                return self._attempt(candidate)
            slots = self._random.sample(pattern.slots, min(2, len(pattern.slots)))
            self.patterns.steer(candidate, {slot.cells: _PENALTY / 4 for slot in slots}, self._run)
        elif candidate:
            self._note_dead_slots(candidate)
        self._stalls += 1
        return None

    def _repair(self) -> Candidate | None:
        """The last pattern with its blocks moved: all but one part of it may be known to fill."""
        moved, self._moved = self._moved, None
        self._repairs += 1
        if moved and self._is_usable(moved) and self._repairs <= _REPAIRS * self.scale:
            is_as_good = moved.verdict.objections <= self._fewest_objections
            if is_as_good and self.patterns.annealing.grid(moved) not in self._tried:
                return moved
        self._repairs = 0
        return None

    def _from_the_listing(self) -> Made | None:
        if self._stalls < _STALLS_BEFORE_SAT:
            return None
        if not self._listed or self.brief.words is None:
            self._list_more()
        while self._listed:
            candidate = self._listed.popleft()
            pattern = self.patterns.annealing.grid(candidate)
            is_spent = pattern in (earlier.grid for earlier in self.made)
            if not is_spent and (made := self._attempt(candidate)):
                return made
        return None

    def _list_more(self) -> None:
        """Once it has found a first pattern, the SAT solver is no longer on a budget."""
        is_large = self.scale > 0.5 and self.has_legal_pattern
        if self._are_all_listed or (
            is_large and (self.held or self._stalls % _STALLS_BEFORE_SAT**2)
        ):
            return
        trial = self._run.aside(wanted=None, effort=self._listing_effort)
        listing = self._listing or _SAT.call("legal_patterns", self.brief.design, trial)
        with suppress(OutOfEffort):
            for _ in range(_LISTED_PER_STEP):
                if (found := next(listing, None)) is None:
                    self._are_all_listed = True
                    return
                self._listing, self.has_legal_pattern = listing, True
                candidate = self.patterns.adopt(found[0], found[1], self._run)
                is_new = self.patterns.annealing.grid(candidate) not in self._tried
                self._listed += [candidate] * (is_new and not candidate.verdict.faults)
            return
        self._listing_effort *= 1.5

    def _is_usable(self, candidate: Candidate) -> bool:
        verdict = candidate.verdict
        return not verdict.faults and verdict.objections < self.patterns.objection_limit

    def _differs(self, pattern: Grid) -> bool:
        """In enough cells, or after many stalls in any."""
        least = _LEAST_DIFFERENCE * pattern.height * pattern.width / (1 + self._stalls)
        own = _blocks(pattern)
        return all(len(own ^ _blocks(made.pattern)) >= least for made in self.made)

    def _attempt(self, candidate: Candidate) -> Made | None:
        pattern = self.patterns.annealing.grid(candidate)
        if faults := layout_faults(self.brief.design.rules(), pattern):
            raise RuntimeError(f"the designer gave a wrong pattern: {faults[0]}")
        self._tried.add(pattern)
        self.has_legal_pattern = True
        self._fewest_objections = min(self._fewest_objections, candidate.verdict.objections)
        if self.brief.words is None:
            return Made(candidate, pattern, pattern)
        filling = self.filling(candidate)
        is_refuted, trouble = filling.trouble(self._run)
        effort = _FIRST_EFFORT * self.scale * filling.slowness
        if not is_refuted and (made := next(self._retries.turn(candidate, effort), None)):
            return made
        for cells, share in trouble.items():
            self._note_failure(candidate, cells, share)
        self.patterns.caution = min(self.patterns.caution * _CAUTION_GROWTH, _MOST_CAUTION)
        penalties = {cells: _PENALTY * share for cells, share in trouble.items()}
        self._moved = self.patterns.steer(candidate, penalties, self._run)
        return None

    def _fills(self, candidate: Candidate, trial: Run) -> Generator[Made]:
        filling = self.filling(candidate)
        for choice in filling.first(trial):
            yield filling.polished(choice, _POLISH * self.scale, self._run)

    def _note_dead_slots(self, candidate: Candidate) -> None:
        pattern = self.patterns.annealing.grid(candidate)
        self.has_legal_pattern |= _is_legal(self.brief, pattern)
        for slot in pattern.slots:
            if EMPTY in (entry := pattern.entry(slot)) and not self.odds(entry)[0]:
                self._note_failure(candidate, slot.cells, 1)

    def _note_failure(self, candidate: Candidate, cells: tuple[Cell, ...], share: float) -> None:
        spots = sorted(candidate.placement.spots)
        crossed = [(s.word, at) for s in spots for at, cell in enumerate(s.cells) if cell in cells]
        if crossed:
            self.failed_crossings[tuple(crossed)] += round(100 * share)

    def _allow_repeats(self) -> None:
        if self.brief.words is not None and self._forgotten < len(self.made):
            if not self._forgotten:
                note("unused words are running short, so later grids may repeat early entries")
            self._forgotten += (len(self.made) - self._forgotten + 1) // 2


def _objections(made: Made) -> int:
    return made.candidate.verdict.objections


def _blocks(grid: Grid) -> set[Cell]:
    return {(r, c) for r, row in enumerate(grid.cells) for c, x in enumerate(row) if x == BLOCK}


def _is_legal(brief: Brief, pattern: Grid) -> bool:
    design = brief.design
    counts = (len(pattern.slots), design.entries), (len(_blocks(pattern)), design.blocks)
    is_within = all(span[0] <= count <= span[1] for count, span in counts if span)
    return is_within and not layout_faults(design.rules(), pattern)
