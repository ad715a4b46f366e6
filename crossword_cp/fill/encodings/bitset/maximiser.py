"""The best fill in the compiled search: beams to raise the total, branch and bound to prove it."""

import math
from collections.abc import Collection, Iterable

from crossword_cp.fill.encodings.bitset.engine import Engine
from crossword_cp.fill.encodings.bitset.scoring_beams import ScoringBeams
from crossword_cp.fill.optimise.lns import LEAST_GAIN
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.run import Run


class _Found:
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
    def __init__(self, engine: Engine, tables: SlotTables, run: Run) -> None:
        self._engine, self._tables, self._run = engine, tables, run
        self._parameters = parameters = engine.parameters
        self.bound = -math.inf if engine.exhausted else engine.best_total()
        engine.restart(parameters.proof_inverse_temperature)
        self._whole, self._regions = (ScoringBeams(engine.model, run.seed) for _ in range(2))
        self._found, self._width = _Found(tables, []), float(parameters.first_width)
        self._next_look = parameters.head_start_of_proof
        self._left_earlier = self._left_lately = 1.0
        self._charged, self._effort = engine.work, 1
        """As last asked for: it rises while nothing improves."""

    @property
    def exhausted(self) -> bool:
        return self._engine.exhausted

    def better_than(self, total: float, effort: int) -> Choice | None:
        self._effort = effort
        self._engine.require_total(_above(total, self._tables))
        while not self.exhausted:
            if (choice := self._found.better_than(total, effort)) is not None:
                return choice
            if self._is_proof_due():
                if self._engine.next_solution(self._tick, self._parameters.conflicts_per_turn):
                    return self._engine.rows()
            elif self._whole.work < self._parameters.head_start_of_whole + self._regions.work:
                self._refill_everything()
            else:
                break
        return None

    def part(self, choice: Choice, region: Collection[int]) -> _Found:
        kept = {slot: row for slot, row in enumerate(choice) if slot not in region}
        width = self._parameters.first_width * (1 + min(self._effort, 30) // 10)
        return _Found(self._tables, self._regions.search(kept, width, self._tick)[0])

    def _tick(self) -> None:
        beams = self._whole.work + self._regions.work
        work, self._charged = self._engine.work + beams - self._charged, self._engine.work + beams
        self._run.statistics.update(conflicts=self._engine.conflicts, work=self._charged)
        self._run.spend(work / self._parameters.work_per_effort)
        self._run.tick()

    def _is_proof_due(self) -> bool:
        """A proof that is getting somewhere has more of the time, the longer nothing improves."""
        engine, parameters = self._engine, self._parameters
        ratio = parameters.proof_share
        left = engine.share_left()
        if engine.work > self._next_look:
            self._next_look = 2 * engine.work
            self._left_earlier, self._left_lately = self._left_lately, left
        if left < (1 - parameters.least_progress) * self._left_earlier:
            ratio = min(ratio * 2 * self._effort, parameters.most_proof_share)
        proving = engine.work + parameters.work_of_checking_a_fill * engine.solutions
        beaming = self._whole.work + self._regions.work
        return proving < parameters.head_start_of_proof + ratio * beaming

    def _refill_everything(self) -> None:
        choices, beam = self._whole.search({}, int(self._width), self._tick)
        self._found = _Found(self._tables, choices)
        if beam.was_too_narrow and not beam.was_too_wide:
            self._width *= self._parameters.scoring_widening


def _above(total: float, tables: SlotTables) -> float:
    """Among huge scores, a smaller gain would be lost in the rounding of their sum."""
    return total + max(LEAST_GAIN, len(tables.slots) * math.ulp(total))
