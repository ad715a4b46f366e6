"""Belief propagation on many narrowings of the tables at once, so that NumPy's calls are few.

A *node* has some words of each slot. A *place* is one column of one slot, and its *message* is the
chance of each letter there, were it not for its *mate* in the crossing slot. A slot stands in for
its words as exp(`scale`) times the product of its messages.

Proofs rest on one invariant: a message is 0 only for a letter that none of its slot's words has
there, or that a split ruled out. So with a threshold of 0, a node loses no fill.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.tables import SlotTables

Indices = NDArray[np.intp]
Floats = NDArray[np.floating[Any]]

_ROW_ENTROPY_WEIGHT, _PLACE_ENTROPY_WEIGHT = 0.25, 0.1
# Nothing may round to 0. A slot has at most 64 crossings, so its beliefs stay within 1e±300.
_LEAST_MESSAGE, _LEAST_BELIEF, _LEAST_MERIT, _MOST_SWAY = 1e-12, 1e-30, -50, 1e4
# Where unlikely words are dropped, one with this share of its slot's belief counts as taken.
_TAKEN = 0.9
# A letter is unlikely if its message is under this part of the threshold. Words are sifted for
# such letters if the beliefs expect that to rid them of the second share.
_UNLIKELY, _WORTH_SIFTING = 0.1, 0.2
# On small tables beliefs swing from one extreme to the other, and would drop the words of a fill.
_DAMPING = 0.25


def ranges(starts: Indices, counts: Indices) -> Indices:
    """`counts[0]` numbers from `starts[0]`, then `counts[1]` from `starts[1]`, and so on."""
    indices = np.repeat(starts - np.cumsum(counts) + counts, counts)
    indices += np.arange(len(indices))
    return indices


class Pool:
    """Lists of words, end to end. They never change once made, so nodes can share them."""

    def __init__(self, words: NDArray[np.integer[Any]]) -> None:
        self.words, self.used = words.astype(np.int32), len(words)

    def add(self, words: NDArray[np.integer[Any]]) -> int:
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

    pool: Pool
    log_count: Floats
    """The Bethe estimate of the logarithm of the number of fills, each weighed by its scores."""
    failed: Indices
    """The slot at which it died, or -1."""
    start: Indices
    count: Indices
    scale: Floats
    residual: Floats
    """How far a slot's incoming messages have moved since it was last revised."""
    reluctance: Floats
    """Low if the slot is worth splitting soon."""
    signature: Floats
    """A hash of the slot's known letters, or 0 once it has one word."""
    taken: Indices
    """The word that the slot keeps from others, or -1."""
    certainty: Floats
    """The chance that two draws of a place's letter agree."""
    messages: Floats

    def __len__(self) -> int:
        return len(self.log_count)

    def take(self, which: Indices) -> "Nodes":
        arrays = {name: each[which] for name, each in vars(self).items() if name != "pool"}
        return replace(self, **arrays)

    def compact(self) -> None:
        """Move to a pool of their own, with only the lists that they use."""
        starts, first, back = np.unique(self.start, return_index=True, return_inverse=True)
        counts = self.count.ravel()[first]
        self.pool = Pool(self.pool.words.take(ranges(starts, counts)))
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
        self.is_down = _two_colouring(tables.neighbours)
        self._is_distinct = np.zeros(len(words), bool)
        self._is_distinct[[slot for group in tables.all_different for slot in group]] = True

        offsets, size = {}, 0
        for word_table in dict.fromkeys(slot.word_table for slot in tables.slots):
            offsets[word_table], size = size, size + len(word_table)
        self._offset = [offsets[slot.word_table] for slot in tables.slots]
        self._scores = np.concatenate([np.frombuffer(each.scores) for each in offsets])
        self._letters = np.zeros((self.length.max(), size), words[0].letters.dtype)
        self._words = [table.rows + at for table, at in zip(words, self._offset, strict=True)]
        for table, numbers in zip(words, self._words, strict=True):
            self._letters[: len(table.letters), numbers] = table.letters
        self._hashes = np.random.default_rng(0).random((self.places, self.alphabet))
        self._priors = np.ones(size)

    def root(self, inverse_temperature: float, random: np.random.Generator) -> Nodes:
        """One node with every word, yet to be revised. From now on, scores count this much."""
        spread = max(self._scores[words].std() for words in self._words) or 1.0
        merit = inverse_temperature * (self._scores - self._scores.max()) / spread
        self._priors = np.exp(np.maximum(merit, _LEAST_MERIT) + 0.2 * random.random(len(merit)))
        count = np.array([list(map(len, self._words))])
        messages = np.full((1, self.places + 1, self.alphabet), 1 / self.alphabet, np.float32)
        messages[0, -1] = 1
        return Nodes(
            pool=Pool(np.concatenate(self._words)),
            log_count=np.array([-np.log(self.alphabet) * (self.mate < self.places).sum() / 2]),
            failed=np.array([-1]),
            start=np.cumsum(count, axis=1) - count,
            count=count,
            scale=np.zeros(count.shape),
            residual=np.zeros((1, count.size + 1)),
            reluctance=np.ones(count.shape),
            signature=np.zeros(count.shape),
            taken=np.full(count.shape, -1),
            certainty=np.zeros((1, self.places), np.float32),
            messages=messages,
        )

    def hold(self, nodes: Nodes, held: Mapping[int, Words]) -> None:
        """Give these slots of a single node these words, which it must have had at the root."""
        for slot, table in held.items():
            nodes.start[0, slot] = nodes.pool.add(table.rows + self._offset[slot])
            nodes.count[0, slot], nodes.residual[0, slot] = len(table), np.inf

    def tables(self, nodes: Nodes) -> list[Words]:
        """Each slot's words in any of the nodes, those of the first node first."""
        tables = []
        for slot, offset in enumerate(self._offset):
            held = nodes.pool.words[ranges(nodes.start[:, slot], nodes.count[:, slot])]
            words = held[np.sort(np.unique(held, return_index=True)[1])].astype(np.intp)
            tables.append(Words(words - offset, self._letters[: self.length[slot], words]))
        return tables

    def revise(self, nodes: Nodes, node: Indices, slot: Indices, threshold: float) -> None:
        """Renew these slots of these nodes, longest first. No two in a node may cross.

        A word is dropped if its belief is under `threshold` times the mean in its slot.
        """
        size, pairs = self.alphabet, len(slot)
        # Their places, column by column. Longest first, the slots with a column are a prefix.
        column, pair = np.nonzero(np.arange(self.length[slot[0]])[:, None] < self.length[slot])
        reach = np.bincount(column)
        starts = np.cumsum(reach) - reach
        blocks = list(zip(starts.tolist(), reach.tolist(), strict=True))
        place, row = self.first_place[slot][pair] + column, node[pair] * (self.places + 1)
        messages = nodes.messages.reshape(-1, size)
        incoming = messages.take(row + self.mate[place], axis=0).astype(np.float64)
        own = messages.take(row + place, axis=0)
        before = own * incoming
        agreement = np.einsum("ij->i", before)[:, None] + 1e-100
        before /= agreement
        incoming = np.clip(incoming / agreement, 1 / _MOST_SWAY, _MOST_SWAY) * (incoming > 0)

        count = nodes.count[node, slot]
        words = nodes.pool.words.take(ranges(nodes.start[node, slot], count))
        is_likely, loss = incoming > _UNLIKELY * threshold, np.zeros((pairs, len(reach)))
        loss[pair, column] = np.einsum("ij,ij->i", own, ~is_likely)
        if loss.max(axis=1) @ count > _WORTH_SIFTING * len(words):
            tightest = loss.argmax(axis=1)
            allowed = is_likely[starts[tightest] + np.arange(pairs)]
            words, count = self._sifted(words, count, tightest, allowed)
        words, ends = words.astype(np.intp), np.cumsum(count)
        first = ends - count
        owner = np.repeat(np.arange(pairs) * size, count)
        belief, bins = self._priors.take(words), []
        for letters, (at, slots) in zip(self._letters, blocks, strict=False):
            end = ends[slots - 1]
            bins.append(owner[:end] + letters.take(words[:end]))
            belief[:end] *= incoming[at:].ravel().take(bins[-1])
        total = np.add.reduceat(belief, first)
        is_dead = total == 0
        # A dead slot keeps a word, so that no list is empty.
        belief[first[is_dead]] = total[is_dead] = 1
        is_kept = belief > np.repeat(threshold * total / count, count)
        belief *= is_kept
        total = np.add.reduceat(belief, first)
        belief = np.maximum(belief * np.repeat(1 / total, count), _LEAST_BELIEF * is_kept)

        after = np.empty_like(before)
        for held, (at, slots) in zip(bins, blocks, strict=True):
            after[at : at + slots].ravel()[:] = np.bincount(held, belief[: len(held)], slots * size)
        words, belief = words.compress(is_kept), belief.compress(is_kept)
        count = np.add.reduceat(is_kept, first, dtype=np.intp)
        ends = np.cumsum(count)
        outgoing = after / (incoming + 1e-100)
        norm = np.einsum("ij->i", outgoing)
        outgoing /= norm[:, None]
        if threshold:
            outgoing += _DAMPING * own * (after > 0)
            outgoing /= np.einsum("ij->i", outgoing)[:, None]
        messages[row + place] = np.maximum(outgoing, _LEAST_MESSAGE * (after > 0))

        scale = np.log(total) + np.bincount(pair, np.log(norm))
        nodes.log_count += np.bincount(node, np.log(total) - nodes.scale[node, slot], len(nodes))
        nodes.scale[node, slot] = scale
        start = nodes.pool.add(words)
        nodes.start[node, slot] = start + ends - count
        nodes.count[node, slot] = count
        if threshold:
            shift = np.einsum("ij->i", np.abs(after - before)) ** 2
        else:
            # A proof must rule out unlikely letters too, so only the share of them lost matters.
            held = before > 0
            shift = (held & (after == 0)).sum(axis=1) / np.maximum(held.sum(axis=1), 1)
        np.add.at(nodes.residual, (node[pair], self.slot_of[self.mate[place]]), shift)
        nodes.residual[node, slot] = 0

        certainty = np.einsum("ij,ij->i", after, after)
        nodes.certainty[node[pair], place] = certainty
        nodes.reluctance[node, slot] = np.exp(
            _PLACE_ENTROPY_WEIGHT * np.bincount(pair, np.log(certainty))
            - _ROW_ENTROPY_WEIGHT * np.log(np.add.reduceat(belief * belief, ends - count))
        )
        known = self._hashes[place, after.argmax(axis=1)] * (certainty > 0.999)
        nodes.signature[node, slot] = np.bincount(pair, known) * (count > 1)

        sure = np.flatnonzero(belief > _TAKEN) if threshold else ends[count == 1] - 1
        holder = np.searchsorted(ends, sure, "right")
        nodes.failed[node[is_dead]] = slot[is_dead]
        nodes.taken[node, slot] = -1
        self._claim(nodes, node[holder], slot[holder], start + sure)

    def _sifted(
        self, words: NDArray[np.int32], count: Indices, column: Indices, allowed: NDArray[np.bool_]
    ) -> tuple[NDArray[np.int32], Indices]:
        """Of each list, the words with an allowed letter in its column, and always the first.

        Most words that go are ruled out by one column, which is cheaper to look at than them all.
        """
        letters = self._letters.ravel().take(words + np.repeat(column * len(self._priors), count))
        lists = np.repeat(np.arange(len(count)) * self.alphabet, count)
        fits, first = allowed.ravel().take(lists + letters), np.cumsum(count) - count
        fits[first] = True
        return words.compress(fits), np.add.reduceat(fits, first, dtype=np.intp)

    def _claim(self, nodes: Nodes, node: Indices, slot: Indices, at: Indices) -> None:
        """Each slot takes the word at that point of its new list, or loses it if another has."""
        words = nodes.pool.words
        nodes.taken[node, slot] = np.where(self._is_distinct[slot], words[at], -1)
        is_repeat = (nodes.taken[node] == words[at, None]).sum(axis=1) > 1
        is_repeat &= self._is_distinct[slot]
        is_only = nodes.count[node, slot] == 1
        nodes.failed[node[is_repeat & is_only]] = slot[is_repeat & is_only]
        node, slot, at = (each[is_repeat & ~is_only] for each in (node, slot, at))
        nodes.count[node, slot] -= 1
        words[at] = words[nodes.start[node, slot] + nodes.count[node, slot]]
        nodes.taken[node, slot], nodes.residual[node, slot] = -1, np.inf


def _two_colouring(neighbours: list[list[int]]) -> NDArray[np.bool_]:
    """Across and Down, or the other way round: slots that cross have different colours."""
    colour: dict[int, bool] = {}
    for first in range(len(neighbours)):
        waiting = [(first, False)]
        while waiting:
            slot, own = waiting.pop()
            if slot not in colour:
                colour[slot] = own
                waiting += [(other, not own) for other in neighbours[slot]]
    return np.array([colour[slot] for slot in range(len(neighbours))])
