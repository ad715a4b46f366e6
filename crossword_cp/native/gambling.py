"""Ever wider beam searches, which care ever less for scores. They can only find a solution."""

from crossword_cp.native.beam import Beam, Trouble
from crossword_cp.native.engine import Tick
from crossword_cp.native.model import Model

_FIRST_WIDTH, _WIDENING = 10, 1.6
# The greed and the cut of each beam in turn. The last few then come round again.
_STAKES = ((2.0, 0.04), (1.0, 0.03), (0.5, 0.02), (0.0, 0.02), (0.0, 0.01), (0.0, 0.005))
_STAKES_REPEATED = 3
_SEARCHES_PER_STAKE = 2
# The work that gambling may take for each unit of the complete search's.
_WORK_IF_HOPEFUL, _WORK_OTHERWISE = 6.0, 0.5


class Gambler:
    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._trouble = model, Trouble(model, seed)
        self._beam: Beam | None = None
        self._width: float = _FIRST_WIDTH
        self._searches = self._earlier_work = 0
        self._greed, self._cut_scale = 0.0, 1.0

    @property
    def conflicts(self) -> int:
        return sum(self._trouble.failures)

    def is_due(self, other_work: int) -> bool:
        """A proof is the better bet if likely rows run out, or under one solution is expected."""
        if (beam := self._beam) is None:
            return True
        is_hopeful = beam.was_too_narrow and (self._greed > 0 or beam.promise > 0)
        allowed = other_work * (_WORK_IF_HOPEFUL if is_hopeful else _WORK_OTHERWISE)
        return self._earlier_work + beam.work <= allowed

    def gamble(self, tick: Tick) -> list[int] | None:
        if self._beam is None or self._searches % _SEARCHES_PER_STAKE == 0:
            self._earlier_work += self._beam.work if self._beam else 0
            self._greed, cut = _stake(self._searches // _SEARCHES_PER_STAKE)
            self._beam = Beam(self._model, self._trouble, self._greed, cut * self._cut_scale, tick)
        self._searches += 1
        rows = next(self._beam.solutions(int(self._width), tick), None)
        if self._beam.was_too_wide:
            self._width = max(self._width / _WIDENING, 1)
        elif self._beam.was_too_narrow:
            self._width *= _WIDENING
        elif not self._greed:
            self._cut_scale /= 2
        return rows


def _stake(number: int) -> tuple[float, float]:
    if number < len(_STAKES):
        return _STAKES[number]
    return _STAKES[(number - len(_STAKES)) % _STAKES_REPEATED - _STAKES_REPEATED]
