"""Split the tables, depth first and dropping nothing, into small cuts that hold every fill."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.encodings.table.beliefs import Indices, Nodes
from crossword_cp.fill.encodings.table.splitter import Branches, Splitter

_SMALLER_SLOT_WEIGHT = 3
_URGENCY_WEIGHT = 4


@dataclass(frozen=True)
class CoverSettings:
    few_words: int = 20
    """A node goes to the solver once no slot has more words than this."""
    nodes_per_batch: int = 64
    least_effort: float = 0.1
    """No attempt starts with less."""


class Cover:
    def __init__(self, splitter: Splitter, settings: CoverSettings) -> None:
        self._splitter, self._settings = splitter, settings
        self._root: Nodes | None = None
        self._enough = settings.least_effort
        self.effort = 0.0
        self.is_complete = False
        """Whether one call of `cuts` was followed to its end, and gave them all."""

    def cuts(self, effort: float) -> Iterator[list[Words]]:
        """Yield the cuts of a new attempt, unless `effort` is little more than the last had."""
        if effort < self._enough:
            return
        self._enough, self.effort = 1.5 * effort, self.effort + effort
        splitter = self._splitter
        if self._root is None:
            self._root = splitter.root(0, [0])
        limit = splitter.effort + effort
        batch = max(1, min(self._settings.nodes_per_batch, splitter.most_nodes // 10))
        alive = np.arange(len(self._root))
        nodes = self._root.take(alive)
        nodes.compact()
        waiting: list[tuple[Branches, Indices, int]] = []
        while True:
            crossing = self._tightest(nodes)[alive]
            if len(small := alive[crossing < 0]):
                yield splitter.graph.tables(nodes.take(small))
            branches = splitter.branches(nodes, alive[crossing >= 0], crossing[crossing >= 0])
            for start in reversed(range(0, len(branches), batch)):
                which = np.arange(start, min(start + batch, len(branches)))
                waiting.append((branches, which, nodes.arena.used))
            self.is_complete = not waiting
            if self.is_complete or splitter.effort > limit:
                return
            # Whatever was added to the arena since belongs to nodes that are done with.
            branches, which, nodes.arena.used = waiting.pop()
            nodes = splitter.children(branches, which)
            alive = splitter.settle(nodes, 0)

    def _tightest(self, nodes: Nodes) -> Indices:
        """For each node, choose an open crossing of small slots that often fail; -1 if none."""
        splitter = self._splitter
        size = np.log(nodes.count)[:, splitter.slots]
        slack = _SMALLER_SLOT_WEIGHT * size.min(axis=1) + size.max(axis=1)
        slack -= _URGENCY_WEIGHT * np.log(splitter.urgency())
        is_open = nodes.certainty[:, splitter.places].max(axis=1) < 1
        is_large = nodes.count.max(axis=1) > self._settings.few_words
        tightest = np.where(is_open, slack, np.inf).argmin(axis=1)
        return np.where(is_open.any(axis=1) & is_large, tightest, -1)
