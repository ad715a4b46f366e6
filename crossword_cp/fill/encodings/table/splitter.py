"""Split nodes on the letter of a crossing, and let their beliefs settle again."""

from dataclasses import dataclass

import numpy as np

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

    def __init__(self, graph: FactorGraph, most_bytes: int, run: Run) -> None:
        self.graph = graph
        self._run, self.random = run, np.random.default_rng(run.seed % 2**64)
        places = np.flatnonzero(graph.mate < np.arange(graph.places))
        self.places = np.array([places, graph.mate[places]])
        self.slots = graph.slot_of[self.places]
        """With `places`, the two sides of each crossing."""
        self.most_nodes = most_bytes // (4 * graph.places * graph.alphabet)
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
        while idle < 2:
            price = _LOSS_PER_WORD
            if threshold:
                price = _RESIDUAL_PER_WORD * 2 ** max(0, passes - _EAGER_PASSES)
            was_due = self._revise_due(nodes, self.graph.directions[passes % 2], price, threshold)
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
