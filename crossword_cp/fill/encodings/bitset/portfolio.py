"""Beam restarts: ever wider, and caring ever less for scores. They can only find a solution."""

from crossword_cp.fill.encodings.bitset.beam import Beam, FailureCounts
from crossword_cp.fill.encodings.bitset.engine import Statistics, Tick
from crossword_cp.fill.encodings.bitset.model import Model


class Portfolio:
    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._parameters = model, model.parameters
        self._failure_counts = FailureCounts(model, seed)
        self._beam: Beam | None = None
        self._width: float = self._parameters.first_width
        self._searches = self._earlier_work = 0
        self._inverse_temperature, self._threshold_scale = 0.0, 1.0

    @property
    def statistics(self) -> Statistics:
        work = self._earlier_work + (self._beam.work if self._beam else 0)
        return Statistics(sum(self._failure_counts.failures), work, beam_searches=self._searches)

    def is_due(self, other_work: int, is_near_proof: bool) -> bool:
        """Whether a beam should run next. Beams get less time once they expect no solution."""
        if (beam := self._beam) is None:
            return True
        is_hopeful = beam.was_too_narrow and (self._inverse_temperature > 0 or beam.log_count > 0)
        parameters = self._parameters
        if is_near_proof:
            share = parameters.beam_share_near_proof
        elif is_hopeful:
            share = parameters.beam_share_if_hopeful
        else:
            share = parameters.beam_share_otherwise
        return self.statistics.work <= other_work * share

    def search(self, tick: Tick) -> list[int] | None:
        step, searches = divmod(self._searches, self._parameters.searches_per_step)
        partial = self._beam.best_partial if self._beam else None
        if self._beam is None or not searches:
            self._earlier_work, self._beam = self.statistics.work, None
            self._inverse_temperature, threshold = self._step(step)
            threshold *= self._threshold_scale
            self._beam = Beam(
                self._model, self._failure_counts, self._inverse_temperature, threshold, tick
            )
        self._searches += 1
        rows = next(self._beam.solutions(int(self._width), tick, partial), None)
        if self._beam.was_too_wide:
            self._width = max(self._width / self._parameters.widening, 1)
        elif self._beam.was_too_narrow:
            self._width *= self._parameters.widening
        elif not self._inverse_temperature:
            self._threshold_scale /= 2
        return rows

    def _step(self, number: int) -> tuple[float, float]:
        schedule, repeated = self._parameters.schedule, self._parameters.steps_repeated
        if number < len(schedule):
            return schedule[number]
        return schedule[(number - len(schedule)) % repeated - repeated]
