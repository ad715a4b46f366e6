"""Cut the tables by decimation: split on a likely letter, rank again, and keep the best few nodes.

Its cuts hold fills too rare for one ranking to meet, but prove nothing. It stops once the tables
are small, and leaves the choice among their words to the solver.

A *sweep* is one beam search, and its *site* is the slots at which it failed. The next sweep holds
the slots far from there to the words that they were left, so it need not be lucky everywhere.
"""

from collections.abc import Collection

import numpy as np

from crossword_cp.fill.encodings.guidance import GUIDANCE
from crossword_cp.fill.encodings.pruning import Words
from crossword_cp.fill.encodings.table.beliefs import Floats, Indices, Nodes
from crossword_cp.fill.encodings.table.splitter import Branches, Splitter
from crossword_cp.fill.tables import SlotTables

NODES_PER_CUT = 5
# How much scores count, and the part of its slot's mean belief that a word needs.
INVERSE_TEMPERATURE, FIRST_THRESHOLD = 0.2, 0.03
# The beam widens with each failure at a site, and narrows again with each step away from it.
FIRST_WIDTH, WIDENING, NARROWING, LEAST_WIDTH = 8, 1.7, 0.92, 6
WIDENINGS_PER_CROSSING = 2
"""After this many at one site, the slots one more crossing away from it are let go."""
URGENCY_OF_SITE = 4
# The site is the slots that were split most in the last steps.
LAST_STEPS, SHARE_OF_SITE = 6, 0.3
# The effort that a proof deserves: at once, and for each unit of a sweep's.
HEAD_START_OF_PROOF, SHARE_IF_HOPEFUL, SHARE_IF_NARROW, SHARE_OTHERWISE = 0.12, 0.05, 0.4, 1.5
HOPEFUL = 0.25
"""A fill is thought likely while this share of the slots is held."""
_CERTAIN = 0.95
_EFFORT_PER_SLOT = 2e-4
_SPARE_WORDS = 2_000_000


class Decimation:
    def __init__(self, tables: SlotTables, splitter: Splitter) -> None:
        self._tables, self._splitter, self._settings = tables, splitter, splitter.settings
        self._words = words = splitter.graph.words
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
        """Return a cut in which every table is small, or None if all nodes die first."""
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

    def back_off(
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
        if was_too_narrow:
            self._widenings[self._site] += 1
            widenings += 1
        else:
            self._dead_ends[self._site] += 1
        reach = 1 + int(max(widenings - 1, 0) / WIDENINGS_PER_CROSSING + dead_ends)
        free = tables.within_reach(unfinished, 1) | tables.within_reach(site, min(reach, len(cut)))
        self._held = {
            slot: table
            for slot, table in enumerate(cut)
            if slot not in free and len(self._words[slot]) > self._settings.few_words
        }
        if len(self._held) < self._settings.least_held:
            self._held = {}
        width = FIRST_WIDTH * WIDENING ** min(widenings, 100)
        self.width = min(round(width), self._splitter.most_nodes)

    def _descend(self, best: Nodes) -> list[Words] | None:
        splitter, width = self._splitter, self.width
        best.compact()
        splitter.graph.hold(best, self._held)
        failures, steps = splitter.failures.copy(), []
        nodes = best.take(np.arange(1))
        nodes = nodes.take(splitter.settle(nodes, self._threshold))
        is_at_site = np.logical_and(*np.isin(splitter.slots, self._site))
        urgency = splitter.urgency() * np.where(is_at_site, URGENCY_OF_SITE, 1)
        urgency *= np.exp(GUIDANCE.urgency_noise * splitter.random.random(len(urgency)))
        room = _SPARE_WORDS
        while nodes:
            if nodes.arena.used > room:
                nodes.compact()
                room = 2 * nodes.arena.used + _SPARE_WORDS
            crossing = self._surest(nodes, urgency)
            if len(small := np.flatnonzero(crossing < 0)):
                return splitter.graph.tables(nodes.take(small[:NODES_PER_CUT]))
            if not is_at_site[crossing[0]]:
                width = max(min(width, LEAST_WIDTH), int(width * NARROWING))
            best = nodes.take(np.arange(1))
            steps.append(splitter.slots[:, crossing].ravel())
            nodes = self._best(splitter.branches(nodes, np.arange(len(nodes)), crossing), width)
        blame = splitter.failures - failures
        if steps:
            blame = np.bincount(np.hstack(steps[-LAST_STEPS:])).astype(float)
        site = np.flatnonzero(blame >= SHARE_OF_SITE * blame.max()).tolist()
        unfinished = np.flatnonzero(best.count[0] > self._settings.few_words).tolist()
        self.back_off(splitter.graph.tables(best), site, unfinished, self._was_too_narrow)
        return None

    def _surest(self, nodes: Nodes, urgency: Floats) -> Indices:
        """For each node, choose the surest, most urgent crossing of a large slot; -1 if none."""
        slots = self._splitter.slots
        certainty = nodes.certainty[:, self._splitter.places].max(axis=1)
        key = certainty * urgency / nodes.branching_cost[:, slots].prod(axis=1)
        is_large = nodes.count > self._settings.few_words
        key *= (certainty < _CERTAIN) & is_large[:, slots].any(axis=1)
        return np.where(key.any(axis=1), key.argmax(axis=1), -1)

    def _best(self, branches: Branches, width: int) -> Nodes:
        """Return the best branches' children, merging any that differ only in finished slots."""
        parents, first, parent = np.unique(branches.parent, return_index=True, return_inverse=True)
        crossing = branches.crossing[first]
        signatures = branches.nodes.signature[parents, self._splitter.slots[:, crossing]]
        kind = crossing + signatures.sum(axis=0)
        alike_so_far = np.tril(kind[:, None] == kind).sum(axis=1)
        crowding = GUIDANCE.crowding * np.log(alike_so_far)
        promise = (branches.nodes.log_count[parents] - crowding)[parent]
        promise += GUIDANCE.sharpness * branches.log_chance
        best, floor = np.argsort(-promise, kind="stable")[:width], -np.inf
        if len(best) < len(branches):
            self._was_too_narrow, floor = True, promise[best[-1]] - GUIDANCE.margin
        nodes = self._splitter.children(branches, best)
        alive = self._splitter.settle(nodes, self._threshold, floor)
        unlike = np.unique(nodes.signature[alive].sum(axis=1), return_index=True)[1]
        return nodes.take(alive[np.sort(unlike)])
