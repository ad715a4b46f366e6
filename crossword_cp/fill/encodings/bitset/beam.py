"""Beam search: decide one more place in each of the most promising nodes, again and again.

It finds solutions that are far too rare for a depth-first search to meet, but it proves nothing.

A *sweep* is one such search. One that fails leaves *partial solutions*: the letters of its furthest
nodes that lie far from any open cell. Most hard grids have several hard regions, and a sweep from
a partial solution has to be lucky only in those that are left.
"""

import math
from array import array
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from itertools import pairwise
from operator import attrgetter, itemgetter
from random import Random

from crossword_cp.fill.encodings.bitset.engine import Statistics, Tick
from crossword_cp.fill.encodings.bitset.model import Model
from crossword_cp.fill.encodings.guidance import Guidance
from crossword_cp.native.fill._beam_nodes import BeamNode, root_node
from crossword_cp.native.fill._factors import BeliefPropagator

Letters = dict[int, int]
"""Numbered places and their symbols."""
_Step = tuple[float, BeamNode, int, int]
"""The log-count estimate expected of deciding, in a node, a place as a symbol."""
_Start = tuple[float, Letters, BeamNode]
"""A partial solution's merit, its letters, and the node that has them."""


class FailureCounts:
    """Where nodes have failed, which is where the next ones should begin."""

    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._random = model, Random(seed)
        self.failures = [0] * len(model.scores)

    def urgency(self) -> "array[float]":
        """Return a weight for each place, with some noise. Places with no mate come last."""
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
    """Sweeps over one model, at one temperature and one pruning threshold."""

    def __init__(
        self,
        model: Model,
        failure_counts: FailureCounts,
        inverse_temperature: float,
        threshold: float,
        tick: Tick,
    ) -> None:
        """The model must be one that propagation alone does not refute."""
        self._parameters = parameters = model.parameters
        self._model, self._failure_counts, self._threshold = model, failure_counts, threshold
        network = model.network()
        network.weigh(model.priors(inverse_temperature))
        self._propagator = BeliefPropagator(network, parameters)
        self._root = self._root_node(tick)
        self.was_too_narrow = self.was_too_wide = False
        """Whether the last search passed over steps for lack of width, and of memory."""
        self.best_partial: Letters | None = None
        """The last search's best partial solution that a wider one could make more of."""
        self._merit_of_best_partial, self._passed_over_steps = -math.inf, False

    @property
    def work(self) -> int:
        return self._parameters.work_of_starting_a_beam + self._propagator.work

    @property
    def log_count(self) -> float:
        return -math.inf if self._root is None else self._root.log_count

    def solutions(
        self, width: int, tick: Tick, partial: Letters | None = None
    ) -> Iterator[list[int]]:
        """Sweep from an earlier partial solution, from the top, and from what those leave."""
        self.was_too_narrow = self.was_too_wide = False
        self.best_partial, self._merit_of_best_partial = None, -math.inf
        if (root := self._root) is None:
            return
        if partial:
            yield from self._sweep_from(self._starts([partial], root), width, tick)
        furthest = yield from self._sweep(root, width, tick)
        self.was_too_narrow = self._passed_over_steps
        yield from self._sweep_from(self._starts(self._eroded(furthest), root), width, tick)

    def _sweep_from(self, starts: list[_Start], width: int, tick: Tick) -> Iterator[list[int]]:
        """Try the best start first. Most die at once; the first that does not replaces the rest."""
        while starts:
            starts.sort(key=itemgetter(0))
            merit, letters, start = starts.pop()
            furthest = yield from self._sweep(start, width, tick)
            if self._passed_over_steps:
                starts = []
                if merit > self._merit_of_best_partial:
                    self.best_partial, self._merit_of_best_partial = letters, merit
            starts += self._starts(self._eroded(furthest), start)

    def _eroded(self, furthest: list[BeamNode]) -> Iterator[Letters]:
        return (kept for node in furthest for kept in erosions(self._model, node.letters()))

    def _starts(self, partials: Iterable[Letters], before: BeamNode) -> list[_Start]:
        """Return a start for each distinct partial solution that clearly beats `before`."""
        assert self._root is not None
        starts, to_beat = {}, self._merit(before) + self._parameters.worth_of_a_sweep
        for letters in partials:
            node = self._root.assuming(letters, self._threshold)
            if node and (merit := self._merit(node)) > to_beat:
                starts[node.signature()] = merit, letters, node
        return list(starts.values())

    def _root_node(self, tick: Tick) -> BeamNode | None:
        node = root_node(self._propagator)
        for threshold in [0.0] * self._parameters.rounds_before_pruning + [self._threshold]:
            for slot in range(len(self._failure_counts.failures)):
                tick()
                if not node.refresh(slot, threshold):
                    return None
        return node if node.settle(self._threshold, -math.inf) else None

    def _sweep(
        self, start: BeamNode, width: int, tick: Tick
    ) -> Generator[list[int], None, list[BeamNode]]:
        """Yield the solutions of one sweep. If it meets none, return its furthest nodes."""
        self._passed_over_steps = False
        urgency, nodes = self._failure_counts.urgency(), [start]
        worths = self._parameters.lead_worths
        furthest, is_solved = [start] * len(worths), False
        while nodes:
            unfinished = []
            for node in nodes:
                if (place := node.choose_place(urgency)) < 0:
                    yield node.rows()
                    is_solved = True
                else:
                    unfinished.append((node, place))
            furthest = [
                max([best, *nodes], key=lambda node: node.log_count + worth * node.decided)
                for best, worth in zip(furthest, worths, strict=True)
            ]
            steps = _steps(unfinished, width, self._parameters)
            nodes = _without_duplicates(self._take(steps, width, tick))
        return [] if is_solved else [node for node in dict.fromkeys(furthest) if node is not start]

    def _merit(self, node: BeamNode) -> float:
        return node.log_count + self._parameters.worth_of_a_cell * node.decided

    def _take(self, steps: list[_Step], width: int, tick: Tick) -> list[BeamNode]:
        best = steps[:width]
        floor = -math.inf
        if len(best) < len(steps):
            self._passed_over_steps = True
            floor = best[-1][0] - self._parameters.margin
        nodes, ticked_at = [], -math.inf
        for _, node, place, symbol in best:
            if self._propagator.work > ticked_at + self._parameters.work_between_ticks:
                ticked_at = self._propagator.work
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


class Portfolio:
    """A series of beam searches for a first fill, ever wider and caring ever less for scores."""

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


def erosions(model: Model, letters: Letters) -> Iterator[Letters]:
    """Yield ever fewer of the letters: at each depth, those next to an open cell are dropped."""
    parameters, mates = model.parameters, model.mates
    slots = pairwise(model.firsts)
    adjacent = [(place, place + 1) for first, end in slots for place in range(first, end - 1)]
    kept = letters.keys() & {mates[place] for place in letters}
    for depth in range(1, max(parameters.erosion_depths, default=0) + 1):
        edge = {place for pair in adjacent if not kept.issuperset(pair) for place in pair} & kept
        kept -= edge | {mates[place] for place in edge}
        if (depth > 1 and not edge) or len(kept) < 2 * parameters.least_foothold:
            return
        if depth in parameters.erosion_depths:
            yield {place: letters[place] for place in sorted(kept)}


def _steps(unfinished: list[tuple[BeamNode, int]], width: int, parameters: Guidance) -> list[_Step]:
    """Return the `width` best steps, and one more to show if any were passed over."""
    steps: list[_Step] = []
    alike: Counter[int] = Counter()
    least = -math.inf
    for node, place in unfinished:
        kind = node.signature_at(place)
        alike[kind] += 1
        log_count = node.log_count - parameters.crowding * math.log(alike[kind])
        steps += [
            (log_count + parameters.sharpness * chance, node, place, symbol)
            for chance, symbol in node.chances(place, (least - log_count) / parameters.sharpness)
        ]
        if len(steps) > 2 * width + 1:
            steps = _best(steps, width + 1)
            least = steps[-1][0]
    return _best(steps, width + 1)


def _best(steps: list[_Step], number: int) -> list[_Step]:
    return sorted(steps, key=itemgetter(0), reverse=True)[:number]


def _without_duplicates(nodes: list[BeamNode]) -> list[BeamNode]:
    """Sort the nodes, best first, and keep one of those that differ only in finished slots."""
    best: dict[int, BeamNode] = {}
    for node in sorted(nodes, key=attrgetter("log_count"), reverse=True):
        best.setdefault(node.signature(), node)
    return list(best.values())
