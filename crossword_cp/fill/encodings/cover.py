"""Split the tables, depth first and dropping nothing, into small cuts that hold every fill."""

from collections.abc import Iterator

import numpy as np

from crossword_cp.fill.encodings.beliefs import Indices, Nodes
from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.encodings.splits import Splits, Splitter

FEW_WORDS = 20
NODES_PER_BATCH = 64
LEAST_EFFORT = 0.1
_SMALLER_SLOT_WEIGHT = 3
_URGENCY_WEIGHT = 4


class Cover:
    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self._root: Nodes | None = None
        self._enough = LEAST_EFFORT
        self.effort = 0.0
        self.is_complete = False
        """Whether one call of `cuts` was followed to its end, and gave them all."""

    def cuts(self, effort: float) -> Iterator[list[Words]]:
        """Start afresh, where nodes have died most, if the effort is well over the last one."""
        if effort < self._enough:
            return
        self._enough, self.effort = 1.5 * effort, self.effort + effort
        splitter = self._splitter
        if self._root is None:
            self._root = splitter.root(0, [0])
        limit = splitter.effort + effort
        batch = max(1, min(NODES_PER_BATCH, splitter.most_nodes // 10))
        nodes = self._root.take(alive := np.arange(len(self._root)))
        nodes.compact()
        waiting: list[tuple[Splits, Indices, int]] = []
        while True:
            crossing = self._tightest(nodes)[alive]
            if len(small := alive[crossing < 0]):
                yield splitter.graph.tables(nodes.take(small))
            splits = splitter.splits(nodes, alive[crossing >= 0], crossing[crossing >= 0])
            for start in reversed(range(0, len(splits), batch)):
                which = np.arange(start, min(start + batch, len(splits)))
                waiting.append((splits, which, nodes.pool.used))
            self.is_complete = not waiting
            if self.is_complete or splitter.effort > limit:
                return
            # Whatever was added to the pool since belongs to nodes that are done with.
            splits, which, nodes.pool.used = waiting.pop()
            nodes = splitter.children(splits, which)
            alive = splitter.settle(nodes, 0)

    def _tightest(self, nodes: Nodes) -> Indices:
        """For each node, an open crossing of slots that are small and often fail; or -1."""
        splitter = self._splitter
        size = np.log(nodes.count)[:, splitter.slots]
        slack = _SMALLER_SLOT_WEIGHT * size.min(axis=1) + size.max(axis=1)
        slack -= _URGENCY_WEIGHT * np.log(splitter.urgency())
        is_open = nodes.certainty[:, splitter.places].max(axis=1) < 1
        is_large = nodes.count.max(axis=1) > FEW_WORDS
        return np.where(
            is_open.any(axis=1) & is_large, np.where(is_open, slack, np.inf).argmin(axis=1), -1
        )
