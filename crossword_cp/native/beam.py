"""Beam search: decide one more place in each of the most promising drafts, again and again.

It finds solutions that are far too rare for a depth-first walk to meet, but it proves nothing.
"""

import math
from array import array
from collections import Counter
from collections.abc import Generator, Iterator
from heapq import nlargest
from itertools import pairwise
from operator import attrgetter, itemgetter
from random import Random

from crossword_cp.native._drafts import Draft, first_draft
from crossword_cp.native._outlooks import Weigher
from crossword_cp.native.engine import Tick
from crossword_cp.native.model import Model

_Step = tuple[float, Draft, int, int]
"""The promise expected of deciding, in a draft, a place as a symbol."""

_ROUNDS_BEFORE_CUTTING = 2
_NOISE = 0.6
# Steps are ranked as if each symbol's chance were raised to this power.
_SHARPNESS = 1.15
# Drafts that differ only far from their next place would otherwise crowd out all others.
_CROWDING = 0.5
# A step is given up half-way once its promise is this far under the least that was worth taking.
_MARGIN = 4.0
# In promise: what a decided cell is worth, and how much better a start must be to merit a sweep.
_WORTH_OF_A_CELL, _WORTH_OF_A_SWEEP = 0.1, 1.0
_MOST_BYTES = 100_000_000
_WORK_OF_STARTING = 500_000


class Trouble:
    """Where drafts have failed, which is where the next ones should begin."""

    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._random = model, Random(seed)
        self.failures = [0] * len(model.scores)

    def urgency(self) -> "array[float]":
        """A weight for each place, with some noise. Places with no mate come last."""
        mean = 1 + sum(self.failures) / max(len(self.failures), 1)
        at_place = [
            failures / mean
            for failures, places in zip(self.failures, pairwise(self._model.firsts), strict=True)
            for _ in range(*places)
        ]
        weights = (
            0.5 + at_place[place] + at_place[mate] if mate != place else 1e-30
            for place, mate in enumerate(self._model.mates)
        )
        return array("d", (each * math.exp(_NOISE * self._random.random()) for each in weights))


class Beam:
    def __init__(
        self, model: Model, trouble: Trouble, greed: float, cut: float, tick: Tick
    ) -> None:
        """Drafts drop the rows whose belief is under `cut` times their slot's mean.

        `greed` is how much scores count. Propagation alone must not refute the model.
        """
        self._trouble, self._cut = trouble, cut
        self._weigher = Weigher(model.network(), model.priors(greed))
        self._root = self._first_draft(tick)
        self.was_too_narrow = self.was_too_wide = False
        """Whether the last search passed over steps for lack of width, and of memory."""

    @property
    def work(self) -> int:
        return _WORK_OF_STARTING + self._weigher.work

    @property
    def promise(self) -> float:
        return -math.inf if self._root is None else self._root.promise

    def solutions(self, width: int, tick: Tick) -> Iterator[list[int]]:
        """Sweep from the top, and then from the best draft of each sweep that made headway."""
        self.was_too_narrow = self.was_too_wide = False
        start = self._root
        while start is not None:
            start = yield from self._sweep(start, width, tick)

    def _first_draft(self, tick: Tick) -> Draft | None:
        draft = first_draft(self._weigher)
        for cut in [0.0] * _ROUNDS_BEFORE_CUTTING + [self._cut]:
            for slot in range(len(self._trouble.failures)):
                tick()
                if not draft.reconsider(slot, cut):
                    return None
        return draft if draft.catch_up(self._cut) else None

    def _sweep(
        self, start: Draft, width: int, tick: Tick
    ) -> Generator[list[int], None, Draft | None]:
        """Returns the draft that made most headway, if it made enough."""
        urgency, drafts = self._trouble.urgency(), [start]
        furthest, to_beat = None, _headway(start) + _WORTH_OF_A_SWEEP
        while drafts:
            unfinished = []
            for draft in drafts:
                if (place := draft.choose_place(urgency)) < 0:
                    yield draft.rows()
                    to_beat, furthest = math.inf, None
                    continue
                unfinished.append((draft, place))
                if _headway(draft) > to_beat:
                    furthest, to_beat = draft, _headway(draft)
            drafts = _without_twins(self._take(_steps(unfinished), width, tick))
        return furthest

    def _take(self, steps: list[_Step], width: int, tick: Tick) -> list[Draft]:
        best = nlargest(width, steps, key=itemgetter(0))
        self.was_too_narrow |= len(best) < len(steps)
        floor = best[-1][0] - _MARGIN if len(best) < len(steps) else -math.inf
        drafts = []
        for _, draft, place, symbol in best:
            tick()
            after = draft.after(place, symbol, self._cut, floor)
            if after.failed >= 0:
                self._trouble.failures[after.failed] += 1
                continue
            drafts.append(after)
            if self._weigher.bytes_held > _MOST_BYTES:
                self.was_too_wide = True
                break
        return drafts


def _steps(unfinished: list[tuple[Draft, int]]) -> list[_Step]:
    steps: list[_Step] = []
    alike: Counter[int] = Counter()
    for draft, place in unfinished:
        alike[kind := draft.signature_at(place)] += 1
        promise = draft.promise - _CROWDING * math.log(alike[kind])
        steps += [
            (promise + _SHARPNESS * chance, draft, place, symbol)
            for chance, symbol in draft.chances(place)
        ]
    return steps


def _without_twins(drafts: list[Draft]) -> list[Draft]:
    """The most promising first. Of those that differ only in finished slots, one is enough."""
    best: dict[int, Draft] = {}
    for draft in sorted(drafts, key=attrgetter("promise"), reverse=True):
        best.setdefault(draft.signature(), draft)
    return list(best.values())


def _headway(draft: Draft) -> float:
    return draft.promise + _WORTH_OF_A_CELL * draft.decided
