"""Cut the tables by decimation: split on a likely letter, rank again, and keep the best few nodes.

Its cuts hold fills too rare for one ranking to meet, but prove nothing. It stops once the tables
are small, and leaves the choice among their words to the solver.

A sweep that fails does so at some *site*. The next holds the slots far from there to the words
that they were left, so it need not be lucky in every hard corner at once.
"""

from collections.abc import Collection

import numpy as np

from crossword_cp.fill.encodings.beliefs import Floats, Indices, Nodes
from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.encodings.splits import Splits, Splitter
from crossword_cp.fill.tables import SlotTables

FEW_WORDS, NODES_PER_CUT = 40, 5
# How much scores count, and the part of its slot's mean belief that a word needs.
INVERSE_TEMPERATURE, FIRST_THRESHOLD = 0.2, 0.03
# The beam widens with each failure at a site, and narrows again with each step away from it.
FIRST_WIDTH, WIDENING, NARROWING, LEAST_WIDTH = 8, 1.7, 0.92, 6
WIDENINGS_PER_CROSSING = 2
"""After this many at one site, the slots one more crossing away from it are let go."""
LEAST_HELD = 8
"""Fewer slots than this are no corner solved, only a guess that failed."""
URGENCY_OF_SITE = 4
# The site is the slots that were split most in the last steps.
LAST_STEPS, SHARE_OF_SITE = 6, 0.3
# The effort that a proof deserves: at once, and for each unit of a sweep's.
HEAD_START_OF_PROOF, SHARE_IF_HOPEFUL, SHARE_IF_NARROW, SHARE_OTHERWISE = 0.12, 0.05, 0.4, 1.5
HOPEFUL = 0.25
"""There is hope of a fill while this share of the slots is held."""
_SHARPNESS, _CROWDING, _MARGIN, _NOISE = 1.15, 0.5, 4.0, 0.6
_CERTAIN = 0.95
_EFFORT_PER_SLOT = 2e-4
_SPARE_WORDS = 2_000_000


class Decimation:
    def __init__(self, tables: SlotTables, words: list[Words], splitter: Splitter) -> None:
        self._tables, self._words, self._splitter = tables, words, splitter
        self._root: Nodes | None = None
        self._threshold = FIRST_THRESHOLD
        self._held: dict[int, Words] = {}
        self._site: list[int] = []
        # For each slot, the sweeps that failed near it: for lack of width, and of words.
        self._widenings, self._dead_ends = np.zeros((2, len(words)))
        self._was_too_narrow = False
        self.width = min(FIRST_WIDTH, splitter.most_nodes)
        self.effort_for_proof = HEAD_START_OF_PROOF

    def sweep(self) -> list[Words] | None:
        """A cut in which every table is small, unless all nodes die first."""
        splitter, effort = self._splitter, self._splitter.effort
        # A sweep that has nothing to revise must still bring the proof, and the end, nearer.
        splitter.spend(_EFFORT_PER_SLOT * len(self._words))
        if self._root is None:
            thresholds = [0, self._threshold / 10, self._threshold]
            self._root = splitter.root(INVERSE_TEMPERATURE, thresholds)
        self._was_too_narrow, was_from_the_top = False, not self._held
        cut = self._descend(self._root.take(np.arange(1))) if self._root else None
        if cut is None and was_from_the_top and not self._was_too_narrow:
            self._root, self._threshold = None, self._threshold / 4
        share = SHARE_IF_NARROW if self._was_too_narrow else SHARE_OTHERWISE
        if len(self._held) > HOPEFUL * len(self._words):
            share = SHARE_IF_HOPEFUL
        self.effort_for_proof += share * (splitter.effort - effort)
        return cut

    def retreat(
        self,
        cut: list[Words],
        site: list[int],
        unfinished: Collection[int] = (),
        was_too_narrow: bool = False,
    ) -> None:
        """Hold the slots to their words in a cut that has no fill, but for those near the site."""
        tables = self._tables
        self._site = sorted(tables.within_reach(site, 1))
        widenings, dead_ends = self._widenings[site].mean(), self._dead_ends[site].mean()
        (self._widenings if was_too_narrow else self._dead_ends)[self._site] += 1
        widenings += was_too_narrow
        reach = 1 + int(max(widenings - 1, 0) / WIDENINGS_PER_CROSSING + dead_ends)
        free = tables.within_reach(unfinished, 1) | tables.within_reach(site, min(reach, len(cut)))
        self._held = {
            slot: table
            for slot, table in enumerate(cut)
            if slot not in free and len(self._words[slot]) > FEW_WORDS
        }
        if len(self._held) < LEAST_HELD:
            self._held = {}
        width = FIRST_WIDTH * WIDENING ** min(widenings, 100)
        self.width = min(round(width), self._splitter.most_nodes)

    def _descend(self, lead: Nodes) -> list[Words] | None:
        splitter, width = self._splitter, self.width
        lead.compact()
        splitter.graph.hold(lead, self._held)
        failures, steps = splitter.failures.copy(), []
        nodes = lead.take(np.arange(1))
        nodes = nodes.take(splitter.settle(nodes, self._threshold))
        is_at_site = np.logical_and(*np.isin(splitter.slots, self._site))
        urgency = splitter.urgency() * np.where(is_at_site, URGENCY_OF_SITE, 1)
        urgency *= np.exp(_NOISE * splitter.random.random(len(urgency)))
        room = _SPARE_WORDS
        while nodes:
            if nodes.pool.used > room:
                nodes.compact()
                room = 2 * nodes.pool.used + _SPARE_WORDS
            crossing = self._surest(nodes, urgency)
            if len(small := np.flatnonzero(crossing < 0)):
                return splitter.graph.tables(nodes.take(small[:NODES_PER_CUT]))
            if not is_at_site[crossing[0]]:
                width = max(min(width, LEAST_WIDTH), int(width * NARROWING))
            lead = nodes.take(np.arange(1))
            steps.append(splitter.slots[:, crossing].ravel())
            nodes = self._best(splitter.splits(nodes, np.arange(len(nodes)), crossing), width)
        blame = (
            np.bincount(np.hstack(steps[-LAST_STEPS:])) if steps else splitter.failures - failures
        )
        site = np.flatnonzero(blame >= SHARE_OF_SITE * blame.max()).tolist()
        unfinished = np.flatnonzero(lead.count[0] > FEW_WORDS).tolist()
        self.retreat(splitter.graph.tables(lead), site, unfinished, self._was_too_narrow)
        return None

    def _surest(self, nodes: Nodes, urgency: Floats) -> Indices:
        """For each node, the open crossing of a large table that is most sure and urgent; or -1."""
        slots = self._splitter.slots
        certainty = nodes.certainty[:, self._splitter.places].max(axis=1)
        key = certainty * urgency / nodes.reluctance[:, slots].prod(axis=1)
        key *= (certainty < _CERTAIN) & (nodes.count > FEW_WORDS)[:, slots].any(axis=1)
        return np.where(key.any(axis=1), key.argmax(axis=1), -1)

    def _best(self, splits: Splits, width: int) -> Nodes:
        """The children of the best splits. Of those that differ only in finished slots, one."""
        parents, first, parent = np.unique(splits.parent, return_index=True, return_inverse=True)
        # Nodes that differ only far from their next crossing would otherwise crowd out all others.
        crossing = splits.crossing[first]
        kind = crossing + splits.nodes.signature[parents, self._splitter.slots[:, crossing]].sum(0)
        crowding = _CROWDING * np.log(np.tril(kind[:, None] == kind).sum(axis=1))
        promise = (splits.nodes.log_count[parents] - crowding)[parent]
        promise += _SHARPNESS * splits.log_chance
        best, floor = np.argsort(-promise, kind="stable")[:width], -np.inf
        if len(best) < len(splits):
            self._was_too_narrow, floor = True, promise[best[-1]] - _MARGIN
        nodes = self._splitter.children(splits, best)
        alive = self._splitter.settle(nodes, self._threshold, floor)
        unlike = np.unique(nodes.signature[alive].sum(axis=1), return_index=True)[1]
        return nodes.take(alive[np.sort(unlike)])
