"""Beam searches for high totals, with as much greed as still finds solutions."""

from collections.abc import Mapping
from random import Random

from crossword_cp.native.beam import Beam, Trouble
from crossword_cp.native.engine import Tick
from crossword_cp.native.model import Model

_CUT = 0.002
# Beyond the most, beliefs settle on a few top rows that do not fit together.
_LEAST_GREED, _FIRST_GREED, _MOST_GREED = 0.5, 3.0, 20.0
_BOLDER, _WARIER = 1.15, 1.3


class GreedyBeams:
    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._random = model, Random(seed)
        self._trouble = Trouble(model, seed)
        self._greed = _FIRST_GREED
        self.work = 0

    def search(
        self, kept: Mapping[int, int], width: int, tick: Tick
    ) -> tuple[list[list[int]], Beam]:
        """Solutions in which slots keep their rows of an earlier solution; and their beam."""
        greed = self._greed * self._random.uniform(0.8, 1.2)
        beam = Beam(self._model.keeping(kept), self._trouble, greed, _CUT, tick)
        found = list(beam.solutions(width, tick))
        self.work += beam.work
        greed = self._greed * _BOLDER if found else self._greed / _WARIER
        self._greed = min(max(greed, _LEAST_GREED), _MOST_GREED)
        return found, beam
