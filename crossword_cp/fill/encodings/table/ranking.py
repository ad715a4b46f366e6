"""Cut each table to its most promising words, by reinforced belief propagation.

Each round sets the least likely words aside and lets the beliefs settle on the rest, so the words
that are left to different slots tend to suit each other.
"""

from collections.abc import Iterator

import numpy as np

from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.encodings.table.beliefs import (
    FactorGraph,
    Floats,
    Indices,
    SumProduct,
    batches,
)
from crossword_cp.solvers.run import Run

# How many words of a slot stay in the running after the first round, and the share after others.
_MOST_CONTENDERS, _SHRINKING = 4000, 0.7
# How much a word's weight owes to its score, to its belief in each round, and to the seed.
_INVERSE_TEMPERATURE, _REINFORCEMENT, _NOISE = 0.5, 0.03, 0.5
_LEAST_UNCLAIMED = 1e-3


def most_promising(graph: FactorGraph, size: int, run: Run) -> list[Words]:
    """Return the `size` words of each slot that are likeliest to lie in a good fill, best first."""
    ranking = _Ranking(graph, np.random.default_rng(run.seed % 2**64))
    for number, most in enumerate(_numbers_of_contenders(max(map(len, graph.words)), size)):
        for slots in filter(len, graph.directions):
            for batch in batches(ranking.count[slots]):
                run.tick()
                ranking.revise(slots[batch], most, number)
    return [
        graph.table(slot, ranking.words[slot][np.argsort(-belief, kind="stable")])
        for slot, belief in enumerate(ranking.beliefs)
    ]


class _Ranking:
    """The words that are still in the running for each slot, with their weights and beliefs."""

    def __init__(self, graph: FactorGraph, random: np.random.Generator) -> None:
        self._graph, self._root = graph, graph.root(_INVERSE_TEMPERATURE, random)
        self.words, self.count = list(graph.words), self._root.count[0]
        self._weights = [
            graph.priors.take(words) * np.exp(_NOISE * random.random(len(words)))
            for words in self.words
        ]
        self.beliefs = list(self._weights)
        # For each word, the sum of its beliefs in the slots that may not repeat it.
        self._claims = np.zeros(len(graph.priors))

    def revise(self, slots: Indices, most: int, round_number: int) -> None:
        update = SumProduct(self._graph, self._root, np.zeros_like(slots), slots)
        count = self.count[slots]
        update.load(np.concatenate([self.words[slot] for slot in slots]), count)
        beliefs = np.concatenate([self._weights[slot] for slot in slots])
        update.weigh(beliefs)
        ends = np.cumsum(count).tolist()
        for slot, start, end in zip(slots.tolist(), [0, *ends], ends, strict=False):
            self._keep_the_best(slot, beliefs[start:end], most, round_number)
        if count.max() > most:
            update.load(np.concatenate([self.words[slot] for slot in slots]), self.count[slots])
        update.send(np.concatenate([self.beliefs[slot] for slot in slots]))

    def _keep_the_best(self, slot: int, belief: Floats, most: int, round_number: int) -> None:
        words, is_distinct = self.words[slot], self._graph.is_distinct[slot]
        if is_distinct and round_number > 1:
            self._claims[words] = claims = self._claims.take(words) - self.beliefs[slot]
            belief *= np.maximum(1 - claims, _LEAST_UNCLAIMED)
        if len(belief) > most:
            best = np.argpartition(-belief, most)[:most]
            self.words[slot], self.count[slot] = words[best], most
            self._weights[slot], belief = self._weights[slot][best], belief[best]
        belief += 1e-300  # a slot that has no likely word left goes on with them all
        self.beliefs[slot] = belief = belief / belief.sum()
        if is_distinct and round_number > 0:
            self._claims[self.words[slot]] += belief
        if round_number > 1:
            self._weights[slot] *= (belief / belief.max()) ** _REINFORCEMENT


def _numbers_of_contenders(largest: int, size: int) -> Iterator[int]:
    yield largest
    most = min(largest, _MOST_CONTENDERS)
    while most > size:
        yield most
        most = int(most * _SHRINKING)
    yield from (size, size)
