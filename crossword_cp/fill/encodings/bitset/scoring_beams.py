"""Beam searches for high totals, at the lowest temperature that still finds solutions."""

from collections.abc import Mapping
from random import Random

from crossword_cp.fill.encodings.bitset.beam import Beam, FailureCounts
from crossword_cp.fill.encodings.bitset.engine import Tick
from crossword_cp.fill.encodings.bitset.model import Model


class ScoringBeams:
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
