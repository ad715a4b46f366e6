"""Split nodes on the letter of a crossing, and let their beliefs settle again."""

from dataclasses import dataclass

import numpy as np

from crossword_cp.fill.encodings.beliefs import FactorGraph, Floats, Indices, Nodes
from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.tables import SlotTables
from crossword_cp.solvers.run import Run

MOST_BYTES = 40_000_000
# A slot is revised once its residual is worth its words plus the overhead. Beliefs can swing for
# ever, so the price doubles with each pass after the eager ones.
_RESIDUAL_PER_WORD, _WORDS_OF_OVERHEAD, _EAGER_PASSES = 6e-4, 60, 4
# With no threshold, a residual grows only when a letter is lost, so the price can stay.
_LOSS_PER_WORD = 1e-3
# The arrays of a larger batch would be mapped afresh each time, and miss the processor's cache.
_WORDS_PER_BATCH = 14_000
_EFFORT_PER_BATCH, _EFFORT_PER_WORD = 5e-4, 7e-8


@dataclass(frozen=True)
class Splits:
    """Each is a node, one of its crossings, and a letter that both slots can put there."""

    nodes: Nodes
    parent: Indices
    crossing: Indices
    letter: Indices
    log_chance: Floats

    def __len__(self) -> int:
        return len(self.parent)


class Splitter:
    def __init__(self, tables: SlotTables, words: list[Words], run: Run) -> None:
        self.graph = graph = FactorGraph(tables, words)
        self._run, self.random = run, np.random.default_rng(run.seed % 2**64)
        places = np.flatnonzero(graph.mate < np.arange(graph.places))
        self.places = np.array([places, graph.mate[places]])
        self.slots = graph.slot_of[self.places]
        """With `places`, the two sides of each crossing."""
        self.most_nodes = MOST_BYTES // (4 * graph.places * graph.alphabet)
        self.can_split = len(places) > 0 and self.most_nodes > 0
        longest_first = np.argsort(-graph.length, kind="stable")
        self._directions = [longest_first[graph.is_down[longest_first] == way] for way in (0, 1)]
        self.failures = np.zeros(len(words))
        """How many nodes have died at each slot."""
        self.effort = 0.0

    def root(self, inverse_temperature: float, thresholds: list[float]) -> Nodes:
        """The whole tables after a round at each threshold; or no node, if they died of it."""
        root = self.graph.root(inverse_temperature, self.random)
        for threshold in thresholds:
            root.residual[:] = np.inf
            for slots in self._directions:
                self._revise_due(root, slots, 0, threshold)
        return root.take(self.settle(root, thresholds[-1]))

    def urgency(self) -> Floats:
        """A weight for each crossing, which grows as nodes die in its slots."""
        failures = self.failures / (1 + self.failures.mean())
        urgency: Floats = 0.5 + failures[self.slots].sum(axis=0)
        return urgency

    def splits(self, nodes: Nodes, parent: Indices, crossing: Indices) -> Splits:
        weight = nodes.messages[parent, self.places[:, crossing]].prod(axis=0, dtype=float)
        which, letter = np.nonzero(weight)
        log_chance = np.log(weight[which, letter] / weight.sum(axis=1)[which])
        return Splits(nodes, parent[which], crossing[which], letter, log_chance)

    def children(self, splits: Splits, which: Indices) -> Nodes:
        """A node for each of these splits, yet to settle."""
        nodes, child = splits.nodes.take(splits.parent[which]), np.arange(len(which))
        nodes.log_count += splits.log_chance[which]
        is_chosen = splits.letter[which, None] == np.arange(self.graph.alphabet)
        nodes.messages[child, self.places[:, splits.crossing[which]]] *= is_chosen
        nodes.residual[child, self.slots[:, splits.crossing[which]]] = np.inf
        return nodes

    def settle(self, nodes: Nodes, threshold: float, floor: float = -np.inf) -> Indices:
        """Returns the nodes that live and keep a log count above the floor, the highest first."""
        passes = idle = 0
        while idle < 2:
            price = _RESIDUAL_PER_WORD * 2 ** max(0, passes - _EAGER_PASSES)
            price = price if threshold else _LOSS_PER_WORD
            was_due = self._revise_due(nodes, self._directions[passes % 2], price, threshold)
            nodes.residual[nodes.log_count < floor] = 0
            passes, idle = passes + 1, 0 if was_due else idle + 1
        np.add.at(self.failures, nodes.failed[nodes.failed >= 0], 1)
        alive = np.flatnonzero((nodes.failed < 0) & ~(nodes.log_count < floor))
        return alive[np.argsort(-nodes.log_count[alive], kind="stable")]

    def _revise_due(self, nodes: Nodes, slots: Indices, price: float, threshold: float) -> bool:
        is_due = nodes.residual[:, slots] > price * (nodes.count[:, slots] + _WORDS_OF_OVERHEAD)
        which, node = np.nonzero(is_due.T & (nodes.failed < 0))
        if not len(node):
            return False
        slot = slots[which]
        words = np.cumsum(nodes.count[node, slot] + _WORDS_OF_OVERHEAD)
        batch = words // _WORDS_PER_BATCH
        ends = [*(np.flatnonzero(batch[1:] > batch[:-1]) + 1), len(node)]
        for start, end in zip([0, *ends], ends, strict=False):
            self._run.tick()
            self.graph.revise(nodes, node[start:end], slot[start:end], threshold)
        self.spend(_EFFORT_PER_BATCH * len(ends) + _EFFORT_PER_WORD * float(words[-1]))
        return True

    def spend(self, effort: float) -> None:
        self.effort += effort
        self._run.spend(effort)
