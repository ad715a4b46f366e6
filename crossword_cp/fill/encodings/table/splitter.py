"""Split nodes on the letter of a crossing, and let their beliefs settle again."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.encodings.table.beliefs import (
    WORDS_OF_OVERHEAD,
    FactorGraph,
    Floats,
    Indices,
    Nodes,
    batches,
    revise,
)
from crossword_cp.solvers.run import Run

# A slot is revised once its residual is worth its words plus the overhead. Beliefs can swing for
# ever, so the price doubles with each pass after the eager ones.
_RESIDUAL_PER_WORD, _EAGER_PASSES = 6e-4, 4
# With no threshold, a residual grows only when a letter is lost, so the price can stay.
_LOSS_PER_WORD = 1e-3
_EFFORT_PER_BATCH, _EFFORT_PER_WORD = 5e-4, 7e-8
# How the cover chooses a crossing.
_SMALLER_SLOT_WEIGHT, _URGENCY_WEIGHT = 3, 4


@dataclass(frozen=True)
class TableSettings:
    first_cut: int = 20
    """How many words the ranking leaves to each slot."""
    effort_per_tuple: float = 1e-4
    """Splitting stops at this effort for each word, which is several times that of loading it."""
    most_bytes: int = 40_000_000
    """The memory for the messages of all the nodes in a beam."""
    words_per_effort: int = 4000
    """The search for a better fill loads at most this many words for each unit of its effort."""
    few_words: int = 40
    """Decimation leaves a slot with no more words than this to the solver."""
    least_held: int = 8
    """Fewer held slots than this are a guess that failed rather than a corner solved."""
    few_words_in_cover: int = 20
    """A node of the cover goes to the solver once no slot has more words than this."""
    nodes_per_batch: int = 64
    least_effort: float = 0.1
    """No attempt at a cover starts with less."""


@dataclass(frozen=True)
class Branches:
    """Each branch is a node, one of its crossings, and a letter that both slots can put there."""

    nodes: Nodes
    parent: Indices
    crossing: Indices
    letter: Indices
    log_chance: Floats

    def __len__(self) -> int:
        return len(self.parent)


class Splitter:
    """The steps that decimation and the cover share, with their failures and their effort."""

    def __init__(self, graph: FactorGraph, settings: TableSettings, run: Run) -> None:
        self.graph, self.settings = graph, settings
        self._run, self.random = run, np.random.default_rng(run.seed % 2**64)
        places = np.flatnonzero(graph.mate < np.arange(graph.places))
        self.places = np.array([places, graph.mate[places]])
        self.slots = graph.slot_of[self.places]
        """With `places`, the two sides of each crossing."""
        self.most_nodes = settings.most_bytes // (4 * graph.places * graph.alphabet)
        self.can_split = len(places) > 0 and self.most_nodes > 0
        self.failures = np.zeros(len(graph.words))
        """How many nodes have died at each slot."""
        self.effort = 0.0

    def root(self, inverse_temperature: float, thresholds: list[float]) -> Nodes:
        """Return the whole tables after a round at each threshold, as one node; none if it died."""
        root = self.graph.root(inverse_temperature, self.random)
        for threshold in thresholds:
            root.residual[:] = np.inf
            for slots in self.graph.directions:
                self._revise_due(root, slots, 0, threshold)
        return root.take(self.settle(root, thresholds[-1]))

    def urgency(self) -> Floats:
        """Return a weight for each crossing, which grows as nodes die in its slots."""
        failures = self.failures / (1 + self.failures.mean())
        urgency: Floats = 0.5 + failures[self.slots].sum(axis=0)
        return urgency

    def branches(self, nodes: Nodes, parent: Indices, crossing: Indices) -> Branches:
        weight = nodes.messages[parent, self.places[:, crossing]].prod(axis=0, dtype=float)
        which, letter = np.nonzero(weight)
        log_chance = np.log(weight[which, letter] / weight.sum(axis=1)[which])
        return Branches(nodes, parent[which], crossing[which], letter, log_chance)

    def children(self, branches: Branches, which: Indices) -> Nodes:
        """Return a node for each of these branches, yet to settle."""
        nodes, child = branches.nodes.take(branches.parent[which]), np.arange(len(which))
        nodes.log_count += branches.log_chance[which]
        is_chosen = branches.letter[which, None] == np.arange(self.graph.alphabet)
        nodes.messages[child, self.places[:, branches.crossing[which]]] *= is_chosen
        nodes.residual[child, self.slots[:, branches.crossing[which]]] = np.inf
        return nodes

    def settle(self, nodes: Nodes, threshold: float, floor: float = -np.inf) -> Indices:
        """Revise until little changes. Returns the live nodes above the floor, the best first."""
        passes = idle = 0
        directions = self.graph.directions
        while idle < len(directions):
            price = _LOSS_PER_WORD
            if threshold:
                price = _RESIDUAL_PER_WORD * 2 ** max(
                    0, 2 * passes // len(directions) - _EAGER_PASSES
                )
            slots = directions[passes % len(directions)]
            was_due = self._revise_due(nodes, slots, price, threshold)
            nodes.residual[nodes.log_count < floor] = 0
            passes += 1
            idle = 0 if was_due else idle + 1
        np.add.at(self.failures, nodes.failed[nodes.failed >= 0], 1)
        alive = np.flatnonzero((nodes.failed < 0) & ~(nodes.log_count < floor))
        return alive[np.argsort(-nodes.log_count[alive], kind="stable")]

    def _revise_due(self, nodes: Nodes, slots: Indices, price: float, threshold: float) -> bool:
        is_due = nodes.residual[:, slots] > price * (nodes.count[:, slots] + WORDS_OF_OVERHEAD)
        which, node = np.nonzero(is_due.T & (nodes.failed < 0))
        if not len(node):
            return False
        slot = slots[which]
        counts = nodes.count[node, slot]
        parts = batches(counts)
        for part in parts:
            self._run.tick()
            revise(self.graph, nodes, node[part], slot[part], threshold)
        words = float((counts + WORDS_OF_OVERHEAD).sum())
        self.spend(_EFFORT_PER_BATCH * len(parts) + _EFFORT_PER_WORD * words)
        return True

    def spend(self, effort: float) -> None:
        self.effort += effort
        self._run.spend(effort)


class Cover:
    """Splits the tables depth first, dropping nothing, into small cuts that hold every fill."""

    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self._root: Nodes | None = None
        self._enough = splitter.settings.least_effort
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
        batch = max(1, min(splitter.settings.nodes_per_batch, splitter.most_nodes // 10))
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
        is_large = nodes.count.max(axis=1) > splitter.settings.few_words_in_cover
        tightest = np.where(is_open, slack, np.inf).argmin(axis=1)
        return np.where(is_open.any(axis=1) & is_large, tightest, -1)
