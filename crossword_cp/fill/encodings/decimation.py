"""Cut the tables by decimation: split on a likely letter, rank again, and keep the best few nodes.

Its cuts hold fills too rare for one ranking to meet, but prove nothing. It stops once the tables
are small, and leaves the choice among their words to the solver.
"""

from collections.abc import Generator, Iterator

import numpy as np

from crossword_cp.fill.encodings.beliefs import Floats, Indices, Nodes
from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.encodings.splits import Splits, Splitter

# A table of this many words is small. If the solver is not content with a cut, the next applies.
FEW_WORDS = (60, 15, 4)
NODES_PER_CUT = 20
FIRST_WIDTH, WIDENING = 10, 1.6
# For each search: how much scores count, and the part of its slot's mean belief that a word needs.
SCHEDULE = ((1.0, 0.04), (0.3, 0.03), (0.3, 0.03), (0.0, 0.02), (0.0, 0.02), (0.0, 0.01))
PROOF_SHARE_IF_HOPEFUL, PROOF_SHARE_OTHERWISE = 0.1, 1.5
_SHARPNESS, _CROWDING, _MARGIN, _NOISE = 1.15, 0.5, 4.0, 0.6
_CERTAIN = 0.95
# In log count: what a certain cell is worth, and how much better a new start must be.
_WORTH_OF_A_CELL, _WORTH_OF_A_SWEEP = 0.1, 1.0
# A sweep that split on this share of the crossings, or that led to another, gives hope of a fill.
_FAR = 0.1
_SPARE_WORDS = 2_000_000


class Decimation:
    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self._root: Nodes | None = None
        self._step = (0.0, 0.0)
        self._searches, self._threshold_scale = 0, 1.0
        self._was_too_narrow = self._got_far = False
        self.width = min(FIRST_WIDTH, splitter.most_nodes)
        self.effort_for_proof = 0.0
        """What a proof deserves by now: much, for a search that ran out of words or got nowhere."""

    def cuts(self) -> Iterator[list[Words]]:
        """One more search, with less regard for scores, and with more nodes or more words."""
        splitter, effort = self._splitter, self._splitter.effort
        inverse_temperature, threshold = SCHEDULE[min(self._searches, len(SCHEDULE) - 1)]
        threshold *= self._threshold_scale
        if self._root is None or self._step != (inverse_temperature, threshold):
            self._step = (inverse_temperature, threshold)
            self._root = splitter.root(inverse_temperature, [0, threshold / 10, threshold])
        self._searches += 1
        self._was_too_narrow = self._got_far = False
        start: Nodes | None = self._root
        while start:
            start = yield from self._sweep(start, threshold)
        if self._was_too_narrow:
            self.width = min(round(self.width * WIDENING), splitter.most_nodes)
        else:
            self._threshold_scale /= 3
        is_hopeful = self._was_too_narrow and self._got_far
        share = PROOF_SHARE_IF_HOPEFUL if is_hopeful else PROOF_SHARE_OTHERWISE
        self.effort_for_proof += share * (splitter.effort - effort)

    def _sweep(self, start: Nodes, threshold: float) -> Generator[list[Words], None, Nodes | None]:
        """Returns the node that made most headway, so that a dead corner undoes no other."""
        splitter, nodes, furthest = self._splitter, start.take(np.arange(1)), None
        to_beat = self._headway(nodes)[0] + _WORTH_OF_A_SWEEP
        urgency = splitter.urgency()
        urgency *= np.exp(_NOISE * splitter.random.random(len(urgency)))
        (few, *fewer), room, depth = FEW_WORDS, 0, 0
        while nodes:
            if nodes.pool.used > room:
                nodes.compact()
                room = 2 * nodes.pool.used + _SPARE_WORDS
            crossing = self._surest(nodes, urgency, few)
            if len(small := np.flatnonzero(crossing < 0)):
                yield splitter.graph.tables(nodes.take(small[:NODES_PER_CUT]))
                if fewer:
                    few, *fewer = fewer
                    continue
            headway = np.where(crossing < 0, -np.inf, self._headway(nodes))
            if headway.max() > to_beat:
                furthest, to_beat = nodes.take(headway.argmax(0, keepdims=True)), headway.max()
            parent = np.flatnonzero(crossing >= 0)
            nodes = self._best(splitter.splits(nodes, parent, crossing[parent]), threshold)
            depth += 1
        self._got_far |= bool(furthest) or depth > _FAR * len(urgency)
        return furthest

    def _headway(self, nodes: Nodes) -> Floats:
        certain: Indices = (nodes.certainty[:, self._splitter.places[0]] > _CERTAIN).sum(axis=1)
        return nodes.log_count + _WORTH_OF_A_CELL * certain

    def _surest(self, nodes: Nodes, urgency: Floats, few: int) -> Indices:
        """For each node, the open crossing of a large table that is most sure and urgent; or -1."""
        slots = self._splitter.slots
        certainty = nodes.certainty[:, self._splitter.places].max(axis=1)
        key = certainty * urgency / nodes.reluctance[:, slots].prod(axis=1)
        key *= (certainty < _CERTAIN) & (nodes.count > few)[:, slots].any(axis=1)
        return np.where(key.any(axis=1), key.argmax(axis=1), -1)

    def _best(self, splits: Splits, threshold: float) -> Nodes:
        """The children of the best splits. Of those that differ only in finished slots, one."""
        parents, first, parent = np.unique(splits.parent, return_index=True, return_inverse=True)
        # Nodes that differ only far from their next crossing would otherwise crowd out all others.
        crossing = splits.crossing[first]
        kind = crossing + splits.nodes.signature[parents, self._splitter.slots[:, crossing]].sum(0)
        crowding = _CROWDING * np.log(np.tril(kind[:, None] == kind).sum(axis=1))
        promise = (splits.nodes.log_count[parents] - crowding)[parent]
        promise += _SHARPNESS * splits.log_chance
        best, floor = np.argsort(-promise, kind="stable")[: self.width], -np.inf
        if len(best) < len(splits):
            self._was_too_narrow, floor = True, promise[best[-1]] - _MARGIN
        nodes = self._splitter.children(splits, best)
        alive = self._splitter.settle(nodes, threshold, floor)
        unlike = np.unique(nodes.signature[alive].sum(axis=1), return_index=True)[1]
        return nodes.take(alive[np.sort(unlike)])
