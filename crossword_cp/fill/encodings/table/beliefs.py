"""Belief propagation in NumPy, on many nodes of a search at once so that its calls are few.

A *node* has some words of each slot. A *place* is one column of one slot, and its *mate* is the
same cell in the crossing slot. A place's *message* is the chance of each letter there, as its own
slot sees it. A word's *belief* is its prior times the mates' messages for its letters.

Proofs rest on one invariant: a message is 0 only for a letter that none of its slot's words has
there, or that a split ruled out. So with a threshold of 0, a node loses no fill.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossword_cp.fill.encodings.guidance import GUIDANCE
from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.tables import SlotTables

Indices = NDArray[np.intp]
Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]

WORDS_OF_OVERHEAD = 60
"""Revising a slot costs as much as this many words, besides its own."""
# The arrays of a larger batch would be mapped afresh each time, and miss the processor's cache.
_WORDS_PER_BATCH = 14_000
# Nothing may round to 0. A slot has at most 64 crossings, so its beliefs stay within 1e±300.
_LEAST_MESSAGE, _LEAST_BELIEF, _LEAST_LOG_PRIOR, _MOST_RATIO = 1e-12, 1e-30, -50, 1e4
# Where unlikely words are dropped, one with this share of its slot's belief counts as taken.
_TAKEN = 0.9
# A letter is unlikely if its message is under this part of the threshold.
_UNLIKELY = 0.1
# Words are first sifted by their unlikely letters if that should drop this share of them.
_WORTH_SIFTING = 0.2
# On small tables beliefs swing from one extreme to the other, and would drop the words of a fill.
_DAMPING = 0.25


def _ranges(starts: Indices, counts: Indices) -> Indices:
    """Return `counts[0]` numbers from `starts[0]`, then `counts[1]` from `starts[1]`, and so on."""
    indices = np.repeat(starts - np.cumsum(counts) + counts, counts)
    indices += np.arange(len(indices))
    return indices


def _row_sums(array: Floats) -> Floats:
    sums: Floats = np.einsum("ij->i", array)  # on short rows, faster than `sum`
    return sums


class WordArena:
    """Lists of words, stored end to end. They never change once made, so nodes can share them."""

    def __init__(self, words: Integers) -> None:
        self.words, self.used = words.astype(np.int32), len(words)

    def add(self, words: Integers) -> int:
        start, self.used = self.used, self.used + len(words)
        if self.used > len(self.words):
            grown = np.empty(2 * self.used, np.int32)
            grown[:start] = self.words[:start]
            self.words = grown
        self.words[start : self.used] = words
        return start


@dataclass
class Nodes:
    """Each array has a row for each node, and then a column for each slot or place."""

    arena: WordArena
    log_count: Floats
    """The Bethe estimate of the logarithm of the number of fills, each weighed by its scores."""
    failed: Indices
    """The slot at which the node died, or -1."""
    start: Indices
    count: Indices
    """With `start`, where the slot's words lie in the arena."""
    scale: Floats
    """The slot's part of `log_count`."""
    residual: Floats
    """How far the slot's incoming messages have moved since it was last revised."""
    branching_cost: Floats
    """Low if the slot is worth splitting soon."""
    signature: Floats
    """A hash of the slot's known letters, or 0 once it has one word."""
    taken: Indices
    """The word that the slot keeps from others, or -1."""
    certainty: Floats
    """The chance that two draws of the place's letter agree."""
    messages: Floats

    def __len__(self) -> int:
        return len(self.log_count)

    def take(self, which: Indices) -> "Nodes":
        arrays = {name: each[which] for name, each in vars(self).items() if name != "arena"}
        return replace(self, **arrays)

    def compact(self) -> None:
        """Move the nodes to an arena of their own, with only the lists that they use."""
        starts, first, back = np.unique(self.start, return_index=True, return_inverse=True)
        counts = self.count.ravel()[first]
        self.arena = WordArena(self.arena.words.take(_ranges(starts, counts)))
        self.start = (np.cumsum(counts) - counts)[back].reshape(self.start.shape)


class FactorGraph:
    """The slots and their crossings. Words are numbered through all the word tables."""

    def __init__(self, tables: SlotTables, words: list[Words]) -> None:
        self.alphabet = len(tables.alphabet)
        self.length = np.array([len(slot.cells) for slot in tables.slots])
        self.first_place = np.cumsum(self.length) - self.length
        self.places = int(self.length.sum())
        # One more place and slot, indifferent to letters, are the mates of places that have none.
        self.slot_of = np.repeat(np.arange(len(words) + 1), [*self.length, 1])
        self.mate = np.full(self.places, self.places)
        for places in tables.crossings.values():
            if len(places) == 2:
                pair = [self.first_place[slot] + column for slot, column in places]
                self.mate[pair] = pair[::-1]
        longest_first = np.argsort(-self.length, kind="stable")
        colours = _colouring(tables.neighbours)[longest_first]
        self.directions = [longest_first[colours == n] for n in range(max(colours.max() + 1, 2))]
        """Sets of slots, longest first; two in an ordinary grid. No two in a set cross."""
        self.is_distinct = np.zeros(len(words), bool)
        self.is_distinct[[slot for group in tables.all_different for slot in group]] = True

        offsets, size = {}, 0
        for word_table in dict.fromkeys(slot.word_table for slot in tables.slots):
            offsets[word_table], size = size, size + len(word_table)
        self._offset = [offsets[slot.word_table] for slot in tables.slots]
        self._scores = np.concatenate([np.frombuffer(each.scores) for each in offsets])
        self.letters = np.zeros((self.length.max(), size), words[0].letters.dtype)
        self.words = [table.rows + at for table, at in zip(words, self._offset, strict=True)]
        is_missing = np.ones(size, bool)
        for table, numbers in zip(words, self.words, strict=True):
            new = np.flatnonzero(is_missing.take(numbers))
            self.letters[: len(table.letters), numbers[new]] = table.letters[:, new]
            is_missing[numbers[new]] = False
        self.hashes = np.random.default_rng(0).random((self.places, self.alphabet))
        self.priors = np.ones(size)

    def root(self, inverse_temperature: float, random: np.random.Generator) -> Nodes:
        """Return one node with every word, yet to be revised, and set the priors by the scores."""
        spread = max(self._scores[words].std() for words in self.words) or 1.0
        merit = inverse_temperature * (self._scores - self._scores.max()) / spread
        self.priors = np.exp(np.maximum(merit, _LEAST_LOG_PRIOR) + 0.2 * random.random(len(merit)))
        count = np.array([list(map(len, self.words))])
        messages = np.full((1, self.places + 1, self.alphabet), 1 / self.alphabet, np.float32)
        messages[0, -1] = 1
        return Nodes(
            arena=WordArena(np.concatenate(self.words)),
            log_count=np.array([-np.log(self.alphabet) * (self.mate < self.places).sum() / 2]),
            failed=np.array([-1]),
            start=np.cumsum(count, axis=1) - count,
            count=count,
            scale=np.zeros(count.shape),
            residual=np.zeros((1, count.size + 1)),
            branching_cost=np.ones(count.shape),
            signature=np.zeros(count.shape),
            taken=np.full(count.shape, -1),
            certainty=np.zeros((1, self.places), np.float32),
            messages=messages,
        )

    def hold(self, nodes: Nodes, held: Mapping[int, Words]) -> None:
        """Give these slots of a single node these words, which it must have had at the root."""
        for slot, table in held.items():
            nodes.start[0, slot] = nodes.arena.add(table.rows + self._offset[slot])
            nodes.count[0, slot], nodes.residual[0, slot] = len(table), np.inf

    def table(self, slot: int, words: Indices) -> Words:
        return Words(words - self._offset[slot], self.letters[: self.length[slot], words])

    def tables(self, nodes: Nodes) -> list[Words]:
        """Return each slot's words in any of the nodes, those of the first node first."""
        tables = []
        for slot in range(len(self.length)):
            words = nodes.arena.words[_ranges(nodes.start[:, slot], nodes.count[:, slot])]
            _, first_seen = np.unique(words, return_index=True)
            tables.append(self.table(slot, words[np.sort(first_seen)].astype(np.intp)))
        return tables


def batches(counts: Indices) -> list[slice]:
    """Divide slots that have these numbers of words into runs that are worth revising together."""
    batch = np.cumsum(counts + WORDS_OF_OVERHEAD) // _WORDS_PER_BATCH
    ends = [*(np.flatnonzero(batch[1:] > batch[:-1]) + 1), len(counts)]
    return list(map(slice, [0, *ends], ends))


class SumProduct:
    """One update of the messages of `slot[i]` in `node[i]`, for each i.

    The slots come longest first, and no two in a node may cross. Making it reads the mates'
    messages. Then `load` the slots' words, `weigh` them, and `send` the new messages.
    """

    def __init__(self, graph: FactorGraph, nodes: Nodes, node: Indices, slot: Indices) -> None:
        self._graph, self.node, self.slot = graph, node, slot
        # Places are listed column by column, and `owner` is the i of each. The slots that are long
        # enough to have a column are the first `_reach[column]`.
        length = graph.length[slot]
        self._column, self.owner = np.nonzero(np.arange(length[0])[:, None] < length)
        self._reach = np.bincount(self._column)
        self._column_start = np.cumsum(self._reach) - self._reach
        self.place = graph.first_place[slot][self.owner] + self._column

        self._messages = nodes.messages.reshape(-1, graph.alphabet)
        self._row = row = node[self.owner] * (graph.places + 1)
        self._incoming = self._messages.take(row + graph.mate[self.place], axis=0).astype(float)
        self._own = self._messages.take(row + self.place, axis=0)

    def rescale(self) -> Floats:
        """Scale and bound the mates' messages for a log count. Returns the letters' old chances."""
        chances: Floats = self._own * self._incoming
        agreement = _row_sums(chances)[:, None] + 1e-100
        ratio = np.clip(self._incoming / agreement, 1 / _MOST_RATIO, _MOST_RATIO)
        self._incoming = ratio * (self._incoming > 0)
        return chances / agreement

    def sift(self, words: Integers, count: Indices, least: float) -> tuple[Integers, Indices]:
        """Drop the words with an unlikely letter in one column, which is cheaper than weighing."""
        graph, slots = self._graph, np.arange(len(count))
        is_likely = self._incoming > least
        loss = np.zeros((len(slots), len(self._reach)))
        loss[self.owner, self._column] = np.einsum("ij,ij->i", self._own, ~is_likely)
        if loss.max(axis=1) @ count <= _WORTH_SIFTING * len(words):
            return words, count
        column = loss.argmax(axis=1)
        allowed = is_likely[self._column_start[column] + slots].ravel()
        letters = graph.letters.take(words + np.repeat(column * len(graph.priors), count))
        fits = allowed.take(np.repeat(slots * graph.alphabet, count) + letters)
        first = np.cumsum(count) - count
        fits[first] = True  # no list may be empty
        return words.compress(fits), np.add.reduceat(fits, first, dtype=np.intp)

    def load(self, words: Integers, count: Indices) -> None:
        """Take the slots' words, end to end, and find their letters among the messages."""
        offset = np.repeat(np.arange(len(count)) * self._graph.alphabet, count)
        ends = np.cumsum(count)[self._reach - 1].tolist()
        self._bins = [
            offset[:end] + letters.take(words[:end])
            for letters, end in zip(self._graph.letters, ends, strict=False)
        ]

    def weigh(self, belief: Floats) -> None:
        """Turn the words' priors into their beliefs, in place."""
        for bins, at in zip(self._bins, self._column_start.tolist(), strict=True):
            belief[: len(bins)] *= self._incoming[at:].ravel().take(bins)

    def send(self, belief: Floats, damping: float = 0) -> tuple[Floats, Floats]:
        """Return each place's chances of letters, and what its message was divided by."""
        chances, size = np.empty_like(self._incoming), self._graph.alphabet
        for bins, at, reach in zip(self._bins, self._column_start, self._reach, strict=True):
            sums = np.bincount(bins, belief[: len(bins)], reach * size)
            chances[at : at + reach].ravel()[:] = sums
        outgoing, is_held = chances / (self._incoming + 1e-100), chances > 0
        norm = _row_sums(outgoing)
        outgoing /= norm[:, None]
        if damping:
            outgoing += damping * self._own * is_held
            outgoing /= _row_sums(outgoing)[:, None]
        self._messages[self._row + self.place] = np.maximum(outgoing, _LEAST_MESSAGE * is_held)
        return chances, norm


def revise(
    graph: FactorGraph, nodes: Nodes, node: Indices, slot: Indices, threshold: float
) -> None:
    """Update these slots, dropping words whose belief is under `threshold` times their mean."""
    update, count = SumProduct(graph, nodes, node, slot), nodes.count[node, slot]
    old_chances = update.rescale()
    words: Integers = nodes.arena.words.take(_ranges(nodes.start[node, slot], count))
    words, count = update.sift(words, count, _UNLIKELY * threshold)
    words = words.astype(np.intp)
    update.load(words, count)
    belief, first = graph.priors.take(words), np.cumsum(count) - count
    update.weigh(belief)

    total = np.add.reduceat(belief, first)
    is_dead = total == 0
    nodes.failed[node[is_dead]] = slot[is_dead]
    belief[first[is_dead]] = total[is_dead] = 1  # no list may be empty
    is_kept = belief > np.repeat(threshold * total / count, count)
    belief *= is_kept
    total = np.add.reduceat(belief, first)
    belief = np.maximum(belief * np.repeat(1 / total, count), _LEAST_BELIEF * is_kept)

    chances, norm = update.send(belief, _DAMPING if threshold else 0)
    nodes.log_count += np.bincount(node, np.log(total) - nodes.scale[node, slot], len(nodes))
    nodes.scale[node, slot] = np.log(total) + np.bincount(update.owner, np.log(norm))
    shift = _shift(old_chances, chances, is_for_proof=not threshold)
    np.add.at(nodes.residual, (node[update.owner], graph.slot_of[graph.mate[update.place]]), shift)
    nodes.residual[node, slot] = 0

    belief, count = belief.compress(is_kept), np.add.reduceat(is_kept, first, dtype=np.intp)
    start, first = nodes.arena.add(words.compress(is_kept)), np.cumsum(count) - count
    nodes.start[node, slot], nodes.count[node, slot] = start + first, count
    _rate_slots(graph, nodes, update, chances, np.add.reduceat(belief * belief, first))

    sure = np.flatnonzero(belief > _TAKEN) if threshold else first[count == 1]
    holder = np.searchsorted(first, sure, "right") - 1
    nodes.taken[node, slot] = -1
    _claim_words(graph, nodes, node[holder], slot[holder], start + sure)


def _shift(before: Floats, after: Floats, is_for_proof: bool) -> Floats:
    """Measure how far each place's chances of letters have moved."""
    if not is_for_proof:
        return _row_sums(np.abs(after - before)) ** 2
    # A proof must rule out unlikely letters too, so only the share of them lost matters.
    held = before > 0
    lost: Floats = (held & (after == 0)).sum(axis=1) / np.maximum(held.sum(axis=1), 1)
    return lost


def _rate_slots(
    graph: FactorGraph, nodes: Nodes, update: SumProduct, chances: Floats, word_certainty: Floats
) -> None:
    node, slot, owner = update.node, update.slot, update.owner
    certainty = np.einsum("ij,ij->i", chances, chances)
    nodes.certainty[node[owner], update.place] = certainty
    nodes.branching_cost[node, slot] = np.exp(
        GUIDANCE.place_entropy_weight * np.bincount(owner, np.log(certainty))
        - GUIDANCE.row_entropy_weight * np.log(word_certainty)
    )
    known = graph.hashes[update.place, chances.argmax(axis=1)] * (certainty > 0.999)
    nodes.signature[node, slot] = np.bincount(owner, known) * (nodes.count[node, slot] > 1)


def _claim_words(
    graph: FactorGraph, nodes: Nodes, node: Indices, slot: Indices, at: Indices
) -> None:
    """Each slot takes the word at that point of the arena, or loses it if another slot has it."""
    words, is_distinct = nodes.arena.words, graph.is_distinct[slot]
    nodes.taken[node, slot] = np.where(is_distinct, words[at], -1)
    is_repeat = is_distinct & ((nodes.taken[node] == words[at, None]).sum(axis=1) > 1)
    is_only = nodes.count[node, slot] == 1
    nodes.failed[node[is_repeat & is_only]] = slot[is_repeat & is_only]
    node, slot, at = (each[is_repeat & ~is_only] for each in (node, slot, at))
    nodes.count[node, slot] -= 1
    words[at] = words[nodes.start[node, slot] + nodes.count[node, slot]]
    nodes.taken[node, slot], nodes.residual[node, slot] = -1, np.inf


def _colouring(neighbours: list[list[int]]) -> Indices:
    """Give slots that cross different colours. Across and Down take two; paths may need more."""
    colour: dict[int, int] = {}
    for first in range(len(neighbours)):
        waiting = [first]
        while waiting:
            slot = waiting.pop()
            if slot not in colour:
                taken = {colour.get(other) for other in neighbours[slot]}
                colour[slot] = next(n for n in range(len(taken) + 1) if n not in taken)
                waiting += neighbours[slot]
    return np.array([colour[slot] for slot in range(len(neighbours))])
