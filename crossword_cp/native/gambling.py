"""Look for one solution among the rows that belief propagation finds likely.

A trial is a short walk, from nothing or from the heart of what an earlier trial reached, so a dead
corner does not undo a finished one. Trials prove nothing.
"""

from random import Random

from crossword_cp.native.engine import Engine, Tick
from crossword_cp.native.guide import Guide
from crossword_cp.native.model import Model
from crossword_cp.native.partials import Partials

_FRESH_CONFLICTS, _BUILDING_CONFLICTS = 200, 500
_MOST_MISSES = 5
_FRESH_SHARE = 0.25
_WORK_OF_STARTING = 100_000
# Scores count for less from each of these trials on.
_GREED_FROM_TRIAL = {0: 3.0, 8: 1.5, 20: 0.5, 50: 0.0}


class Gambler:
    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._random = model, Random(seed)
        self._partials = Partials(model, self._random)
        self._trials = self._misses = self._fresh_work = self.work = self.conflicts = 0
        self._engines: list[Engine] = []
        self._greed = _GREED_FROM_TRIAL[0]

    @property
    def is_out_of_luck(self) -> bool:
        """Whether the likely rows are used up."""
        return self._misses >= _MOST_MISSES

    def stake(self, cut: float, tick: Tick) -> None:
        """From now on, leave out the rows whose belief is under `cut` times their slot's mean."""
        self._guide, self._misses = Guide(self._model, min(self._greed, 1.0), cut, tick), 0
        self._guide.cut_for_good(tick)
        # Fresh trials fail in the hardest region and the others where regions meet, so each kind
        # learns from its own failures.
        seeds = [self._random.getrandbits(32) for _ in ("fresh", "building")]
        self._engines = [Engine(self._model, seed, self._guide) for seed in seeds]
        self._set_greed(self._greed)

    def trial(self, tick: Tick) -> list[int] | None:
        if self._trials and self._trials in _GREED_FROM_TRIAL:
            self._set_greed(_GREED_FROM_TRIAL[self._trials])
        self._trials += 1
        is_fresh = not self._partials or self._fresh_work < _FRESH_SHARE * self.work
        heart = None if is_fresh else self._partials.take()
        engine = self._engines[0 if is_fresh else 1]
        work, conflicts = engine.work, engine.conflicts
        engine.begin(heart.path if heart else ())
        engine.shake()
        if engine.next_solution(tick, _FRESH_CONFLICTS if is_fresh else _BUILDING_CONFLICTS):
            return engine.rows()
        work, conflicts = engine.work - work + _WORK_OF_STARTING, engine.conflicts - conflicts
        self.work, self.conflicts = self.work + work, self.conflicts + conflicts
        if heart:
            self._partials.give_back(heart, engine.exhausted, conflicts)
        else:
            self._fresh_work += work
            self._misses = self._misses + 1 if engine.exhausted and not self._partials else 0
        if furthest := engine.furthest():
            self._partials.add(furthest, heart if engine.exhausted else None)
        return None

    def _set_greed(self, greed: float) -> None:
        self._greed = greed
        self._guide.favour(greed)
        for engine in self._engines:
            engine.weigh(greed)
