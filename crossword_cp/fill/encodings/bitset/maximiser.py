"""The best fill in the compiled search: beams to raise the total, branch and bound to prove it."""

import math
from collections.abc import Collection, Iterable, Mapping
from random import Random
from typing import TYPE_CHECKING

from crossword_cp.fill.encodings.bitset.beam import Beam, FailureCounts
from crossword_cp.fill.encodings.bitset.engine import Engine, Tick
from crossword_cp.fill.encodings.bitset.model import Model
from crossword_cp.fill.optimise.lns import LEAST_GAIN
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.run import Run

if TYPE_CHECKING:
    from crossword_cp.fill.encodings.bitset.decomposition import Decomposition


class ScoringBeams:
    """Beam searches for high totals, at the lowest temperature that still finds solutions."""

    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._random = model, Random(seed)
        self._failure_counts = FailureCounts(model, seed)
        self._inverse_temperature = model.parameters.scoring_inverse_temperatures[1]
        self.work = 0

    def search(
        self, kept: Mapping[int, int], width: int, tick: Tick
    ) -> tuple[list[list[int]], Beam]:
        """Return solutions in which the `kept` slots have those rows, and the beam that ran."""
        parameters, usual = self._model.parameters, self._inverse_temperature
        model, drawn = self._model.keeping(kept), usual * self._random.uniform(0.8, 1.2)
        beam = Beam(model, self._failure_counts, drawn, parameters.scoring_threshold, tick)
        found = list(beam.solutions(width, tick))
        self.work += beam.work
        least, _, most = parameters.scoring_inverse_temperatures
        usual = usual * parameters.cooling if found else usual / parameters.heating
        self._inverse_temperature = min(max(usual, least), most)
        return found, beam


class _FoundFills:
    """Some fills, to be handed out from the best down."""

    def __init__(self, tables: SlotTables, choices: Iterable[Choice]) -> None:
        self._tables, self._choices = tables, sorted(choices, key=tables.total)
        self.exhausted = False
        """Whether one was good enough, so that its region was within a beam's reach."""

    def better_than(self, total: float, effort: int) -> Choice | None:
        if not self._choices or self._tables.total(self._choices[-1]) < _above(total, self._tables):
            return None
        self.exhausted = True
        return self._choices.pop()


class BitsetMaximiser:
    """Beams share the time with two proofs.

    The plain search is quick where fills are few, and it alone can prove under side rules. The
    decomposition is slow to start, but its bound is far tighter.
    """

    def __init__(self, tables: SlotTables, run: Run) -> None:
        self._tables, self._run = tables, run
        self._engine = engine = Engine(tables, run)
        self._parameters = parameters = engine.parameters
        self.bound = -math.inf if engine.exhausted else engine.best_total()
        engine.restart(parameters.proof_inverse_temperature)
        self._whole, self._regions = (ScoringBeams(engine.model, run.seed) for _ in range(2))
        self._found, self._width = _FoundFills(tables, []), float(parameters.first_width)
        budget = run.effort_left * parameters.work_per_effort
        self._head_start_of_whole = min(parameters.head_start_of_whole, budget / 4)
        self._work_in_reach = min(parameters.work_in_reach, budget / 4)
        self._decomposition: Decomposition | None = None
        self._work_of_decomposing = parameters.work_of_pricing_a_row * sum(engine.sizes)
        self._known: Choice | None = None
        self._wanted = -math.inf
        self._next_look = parameters.head_start_of_proof
        self._left_earlier = self._left_lately = 1.0
        self._charged = engine.work
        self._effort = 1
        """The effort last asked for, which rises while nothing improves."""

    @property
    def exhausted(self) -> bool:
        bounds = self._decomposition
        return self._engine.exhausted or (bounds is not None and bounds.rules_out(self._wanted))

    def better_than(self, total: float, effort: int) -> Choice | None:
        self._effort, self._wanted = effort, _above(total, self._tables)
        self._engine.require_total(self._wanted)
        while not self.exhausted:
            if (choice := self._found.better_than(total, effort)) is not None:
                return choice
            allowance = self._allowance_for_proofs()
            if allowance > 0 and self._is_search_due():
                if self._engine.next_solution(self._tick, self._parameters.conflicts_per_turn):
                    return self._engine.rows()
            elif allowance > (0 if self._decomposition else self._work_of_decomposing):
                self._decompose()
            elif self._whole.work < self._head_start_of_whole + self._regions.work:
                self._refill_everything()
            else:
                break
        return None

    def part(self, choice: Choice, region: Collection[int]) -> _FoundFills:
        self._known = choice
        kept = {slot: row for slot, row in enumerate(choice) if slot not in region}
        width = self._parameters.first_width * (1 + min(self._effort, 30) // 10)
        return _FoundFills(self._tables, self._regions.search(kept, width, self._tick)[0])

    def _tick(self) -> None:
        done = self._engine.work + self._bound_work + self._whole.work + self._regions.work
        work, self._charged = done - self._charged, done
        self._run.progress.statistics.update(conflicts=self._engine.conflicts, work=self._charged)
        self._run.spend(work / self._parameters.work_per_effort)
        self._run.tick()

    @property
    def _bound_work(self) -> int:
        return self._decomposition.work if self._decomposition else 0

    @property
    def _search_work(self) -> int:
        return self._engine.work + self._parameters.work_of_checking_a_fill * self._engine.solutions

    def _allowance_for_proofs(self) -> float:
        """A proof that is getting somewhere has more of the time, the longer nothing improves."""
        parameters = self._parameters
        ratio = parameters.proof_share
        if self._is_decomposition_in_reach():
            ratio = parameters.most_proof_share
        elif self._is_search_getting_somewhere():
            ratio = min(ratio * 2 * self._effort, parameters.most_proof_share)
        earned = parameters.head_start_of_proof + ratio * (self._whole.work + self._regions.work)
        return earned - self._search_work - self._bound_work

    def _is_decomposition_in_reach(self) -> bool:
        bounds = self._decomposition
        return bounds is not None and bounds.work_left < self._work_in_reach

    def _is_search_getting_somewhere(self) -> bool:
        left = self._engine.share_left()
        if self._engine.work > self._next_look:
            self._next_look = 2 * self._engine.work
            self._left_earlier, self._left_lately = self._left_lately, left
        return left < (1 - self._parameters.least_progress) * self._left_earlier

    def _is_search_due(self) -> bool:
        if self._decomposition and self._decomposition.is_finished:
            return True
        left = self._engine.share_left()
        is_in_reach = self._engine.work * left < self._work_in_reach * (1 - left)
        good_signs = is_in_reach + self._is_search_getting_somewhere()
        if self._is_decomposition_in_reach():
            good_signs = 0
        share = self._parameters.plain_shares[good_signs]
        return self._search_work < self._parameters.head_start_of_proof + share * self._bound_work

    def _decompose(self) -> None:
        from crossword_cp.fill.encodings.bitset.decomposition import Decomposition

        self._decomposition = self._decomposition or Decomposition(self._tables, self._parameters)
        if choice := self._decomposition.advance(self._wanted, self._known):
            self._found = _FoundFills(self._tables, [choice])
        self.bound = min(self.bound, self._decomposition.bound)
        self._tick()

    def _refill_everything(self) -> None:
        choices, beam = self._whole.search({}, int(self._width), self._tick)
        self._found = _FoundFills(self._tables, choices)
        if beam.was_too_narrow and not beam.was_too_wide:
            self._width *= self._parameters.scoring_widening


def _above(total: float, tables: SlotTables) -> float:
    """Return the least total that counts as better. A gain must not be lost in rounding."""
    return total + max(LEAST_GAIN, len(tables.slots) * math.ulp(total))
