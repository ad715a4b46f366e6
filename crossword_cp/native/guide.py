"""A network of a model, with the beliefs that steer walks over it."""

from collections.abc import Callable
from itertools import product

from crossword_cp.native._beliefs import Beliefs
from crossword_cp.native.model import Model

_ROUNDS = 2


class Guide:
    """Walks drop the rows whose belief is under `cut` times their slot's mean."""

    def __init__(self, model: Model, greed: float, cut: float, tick: Callable[[], None]) -> None:
        self._model, self._cut = model, cut
        self.network = model.network()
        self.beliefs = Beliefs(self.network, cut)
        self.favour(greed)
        self._go_round(_ROUNDS, 0, tick)

    def favour(self, greed: float) -> None:
        self.beliefs.favour(self._model.priors(greed))

    def _go_round(self, rounds: int, cut: float, tick: Callable[[], None]) -> None:
        for _, slot in product(range(rounds), range(len(self._model.scores))):
            tick()
            if self.network.failed < 0:
                self.beliefs.settle(slot, cut)
        self.beliefs.remember()
