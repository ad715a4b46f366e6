"""Beam search: decide one more place in each of the most promising nodes, again and again.

It finds solutions that are far too rare for a depth-first search to meet, but it proves nothing.
"""

import math
from array import array
from collections import Counter
from collections.abc import Generator, Iterator
from heapq import nlargest
from itertools import pairwise
from operator import attrgetter, itemgetter
from random import Random

from crossword_cp.fill.encodings.bitset.engine import Tick
from crossword_cp.fill.encodings.bitset.model import Model
from crossword_cp.fill.encodings.bitset.parameters import Parameters
from crossword_cp.native.fill._beam_nodes import BeamNode, root_node
from crossword_cp.native.fill._factors import BeliefPropagator

_Step = tuple[float, BeamNode, int, int]
"""The log-count estimate expected of deciding, in a node, a place as a symbol."""


class FailureCounts:
    """Where nodes have failed, which is where the next ones should begin."""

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
        noise = self._model.parameters.urgency_noise
        return array("d", (each * math.exp(noise * self._random.random()) for each in weights))


class Beam:
    def __init__(
        self,
        model: Model,
        failure_counts: FailureCounts,
        inverse_temperature: float,
        threshold: float,
        tick: Tick,
    ) -> None:
        """Propagation alone must not refute the model."""
        self._parameters = parameters = model.parameters
        self._failure_counts, self._threshold = failure_counts, threshold
        self._propagator = BeliefPropagator(
            model.network(),
            model.priors(inverse_temperature),
            symbol_threshold=parameters.symbol_threshold,
            row_entropy_weight=parameters.row_entropy_weight,
            place_entropy_weight=parameters.place_entropy_weight,
            residual_per_row=parameters.residual_per_row,
            rows_of_overhead=parameters.rows_of_overhead,
            eager_revisions=parameters.eager_revisions,
        )
        self._root = self._root_node(tick)
        self.was_too_narrow = self.was_too_wide = False
        """Whether the last search passed over steps for lack of width, and of memory."""

    @property
    def work(self) -> int:
        return self._parameters.work_of_starting_a_beam + self._propagator.work

    @property
    def log_count(self) -> float:
        return -math.inf if self._root is None else self._root.log_count

    def solutions(self, width: int, tick: Tick) -> Iterator[list[int]]:
        """Sweep from the top, and then from the best node of each sweep that made headway."""
        self.was_too_narrow = self.was_too_wide = False
        start = self._root
        while start is not None:
            start = yield from self._sweep(start, width, tick)

    def _root_node(self, tick: Tick) -> BeamNode | None:
        node = root_node(self._propagator)
        for threshold in [0.0] * self._parameters.rounds_before_pruning + [self._threshold]:
            for slot in range(len(self._failure_counts.failures)):
                tick()
                if not node.reconsider(slot, threshold):
                    return None
        return node if node.catch_up(self._threshold) else None

    def _sweep(
        self, start: BeamNode, width: int, tick: Tick
    ) -> Generator[list[int], None, BeamNode | None]:
        """Returns the node that made most headway, if it made enough."""
        urgency, nodes = self._failure_counts.urgency(), [start]
        furthest, to_beat = None, self._headway(start) + self._parameters.worth_of_a_sweep
        while nodes:
            unfinished = []
            for node in nodes:
                if (place := node.choose_place(urgency)) < 0:
                    yield node.rows()
                    to_beat, furthest = math.inf, None
                    continue
                unfinished.append((node, place))
                if self._headway(node) > to_beat:
                    furthest, to_beat = node, self._headway(node)
            nodes = _without_twins(self._take(_steps(unfinished, self._parameters), width, tick))
        return furthest

    def _headway(self, node: BeamNode) -> float:
        return node.log_count + self._parameters.worth_of_a_cell * node.decided

    def _take(self, steps: list[_Step], width: int, tick: Tick) -> list[BeamNode]:
        best = nlargest(width, steps, key=itemgetter(0))
        self.was_too_narrow |= len(best) < len(steps)
        floor = best[-1][0] - self._parameters.margin if len(best) < len(steps) else -math.inf
        nodes = []
        for _, node, place, symbol in best:
            tick()
            after = node.after(place, symbol, self._threshold, floor)
            if after.failed >= 0:
                self._failure_counts.failures[after.failed] += 1
                continue
            nodes.append(after)
            if self._propagator.bytes_held > self._parameters.beam_bytes:
                self.was_too_wide = True
                break
        return nodes


def _steps(unfinished: list[tuple[BeamNode, int]], parameters: Parameters) -> list[_Step]:
    steps: list[_Step] = []
    alike: Counter[int] = Counter()
    for node, place in unfinished:
        alike[kind := node.signature_at(place)] += 1
        log_count = node.log_count - parameters.crowding * math.log(alike[kind])
        steps += [
            (log_count + parameters.sharpness * chance, node, place, symbol)
            for chance, symbol in node.chances(place)
        ]
    return steps


def _without_twins(nodes: list[BeamNode]) -> list[BeamNode]:
    """The most promising first. Of those that differ only in finished slots, one is enough."""
    best: dict[int, BeamNode] = {}
    for node in sorted(nodes, key=attrgetter("log_count"), reverse=True):
        best.setdefault(node.signature(), node)
    return list(best.values())
