"""Look for one solution among the rows that belief propagation finds likely.

A trial is a short walk, from nothing or from the heart of what an earlier trial reached, so a dead
corner does not undo a finished one. Trials prove nothing.
"""

from itertools import product
from random import Random

from crossword_cp.native._beliefs import Beliefs
from crossword_cp.native.engine import Engine, Tick
from crossword_cp.native.model import Model
from crossword_cp.native.partials import Partials

_FIRST_CONFLICTS, _MOST_CONFLICTS = 200, 500
_MOST_MISSES = 5
_FRESH_SHARE = 0.15
_WORK_OF_STARTING = 100_000
# Scores count for less from each of these trials on.
_GREED_FROM_TRIAL = {0: 3.0, 8: 1.5, 20: 0.5, 50: 0.0}


class Gambler:
    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._random = model, Random(seed)
        self._partials = Partials(model, self._random)
        self._trials = self._misses = self._fresh_work = self.work = self.conflicts = 0
        self._engine: Engine | None = None
        self._greed = _GREED_FROM_TRIAL[0]

    @property
    def is_out_of_luck(self) -> bool:
        """Whether the likely rows are used up, or none have been chosen yet."""
        return self._engine is None or self._misses >= _MOST_MISSES

    def stake(self, cut: float, tick: Tick) -> None:
        """From now on, leave out the rows whose belief is under `cut` times their slot's mean."""
        network, self._engine, self._misses = self._model.network(), None, 0
        self._beliefs = Beliefs(network, cut)
        self._beliefs.favour(self._model.priors(min(self._greed, 1.0)))
        for each_cut, slot in product((0, 0, cut), range(len(self._model.scores))):
            tick()
            if not self._beliefs.settle(slot, each_cut):
                return
        self._beliefs.remember()
        self._engine = Engine(self._model, self._random.getrandbits(32), (network, self._beliefs))
        self._set_greed(self._engine)

    def trial(self, tick: Tick) -> list[int] | None:
        if (engine := self._engine) is None:
            return None
        if self._greed != (greed := _GREED_FROM_TRIAL.get(self._trials, self._greed)):
            self._greed = greed
            self._set_greed(engine)
        self._trials += 1
        is_fresh = not self._partials or self._fresh_work < _FRESH_SHARE * self.work
        heart = None if is_fresh else self._partials.take()
        work, conflicts = engine.work, engine.conflicts
        engine.begin(heart.path if heart else ())
        engine.shake()
        self._beliefs.recall()
        if engine.next_solution(tick, min(_FIRST_CONFLICTS + 20 * self._trials, _MOST_CONFLICTS)):
            return engine.rows()
        spent = engine.work - work + _WORK_OF_STARTING
        self.work += spent
        self.conflicts += engine.conflicts - conflicts
        if heart:
            self._partials.give_back(heart, engine.exhausted, engine.conflicts - conflicts)
        else:
            self._fresh_work += spent
            self._misses = self._misses + 1 if engine.exhausted and not self._partials else 0
        if furthest := engine.furthest():
            self._partials.add(furthest, heart if engine.exhausted else None)
        return None

    def _set_greed(self, engine: Engine) -> None:
        self._beliefs.favour(self._model.priors(self._greed))
        engine.weigh(self._greed)
