"""Depth-first search with conflict-directed backjumping, that can pause and resume.

A search starts with `begin`. Level 1 holds its premises and whatever it refutes for good, and is in
no conflict set; decisions start on level 2.

For backjumping, see Prosser, "Hybrid Algorithms for the Constraint Satisfaction Problem" (1993).
"""

from collections.abc import Iterable, Sequence

import cython
from cython.cimports.crossword_cp.native.fill._branching import Branching
from cython.cimports.crossword_cp.native.fill._endgame import Endgame, Region
from cython.cimports.crossword_cp.native.fill._network import Network, Slot
from cython.cimports.crossword_cp.native.fill._proof_log import ProofLog
from cython.cimports.crossword_cp.native.fill.kernels import (
    bit,
    bit_count,
    has_several,
    highest_bit,
    lowest_bit,
)
from cython.cimports.libc.math import log
from cython.cimports.libc.stdint import INT64_MAX, int32_t, int64_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

# Two slots agree on one of n symbols with a chance near 1 / n ** this, as some symbols are common.
EVENNESS = cython.declare(cython.double, 0.85)


class DepthFirstSearch:
    def __init__(self, network: Network, branching: Branching, deepest_weighed: int) -> None:
        self.deepest_weighed = deepest_weighed
        self.network, self.branching = network, branching
        levels = 64 * network.span
        self.decided_place = cython.cast(cython.pointer[int32_t], network.allocate(levels, 4))
        # For each level: the symbols that its place has had, and the levels that refuted them.
        self.tried = cython.cast(cython.pointer[uint64_t], network.allocate(levels, 8))
        self.reasons = cython.cast(
            cython.pointer[uint64_t], network.allocate(levels, 8 * network.span)
        )
        self.conflict_set = cython.cast(cython.pointer[uint64_t], network.allocate(network.span, 8))
        self.share = cython.cast(cython.p_double, network.allocate(levels, 8))
        self.phase_hint = cython.cast(
            cython.pointer[uint64_t], network.allocate(network.place_count, 8)
        )
        self.failed_at_root = network.failed >= 0
        self.conflicts = self.decisions = 0
        # The caller may set this before a search that has no target.
        self.proof_log: ProofLog = None
        self.begin()

    def begin(
        self, path: Iterable[tuple[int, int]] = (), ends: Iterable[tuple[int, int]] = ()
    ) -> None:
        """Start a search within `path`, giving some slots the rows before their `ends` alone."""
        self.network.return_to(0)
        self.network.descend()
        self.exhausted, self.share[1] = self.failed_at_root, 1
        self.in_conflict = self.has_target = self.has_phase_hint = False
        # The caller may set this, to hand over small regions, if it uses no target or restart.
        self.endgame: Endgame = None
        self.in_endgame = False
        self.solutions = self.solutions_before_endgame = 0
        if self.proof_log is not None:
            self.proof_log.clear()
        self.exhausted = self.exhausted or not self.network.restrict_all(path)
        self.network.failed = -1
        memset(self.conflict_set, 0, 8 * self.network.span)
        for index, end in ends:
            if not self.exhausted and self.network.last_row(index) >= end:
                self.network.truncate(index, end, self.conflict_set)
                self.exhausted = not self.network.propagate()
        self.network.failed = -1

    def hint_phases(self, rows: Sequence[int]) -> None:
        """Until the next solution, try the symbols of these rows first."""
        for index, row in enumerate(rows):
            slot: cython.pointer[Slot] = self.network.slots + cython.cast(cython.int, index)
            for column in range(slot.table.width):
                symbol = slot.table.symbols[row * slot.table.stride + column]
                self.phase_hint[slot.first + column] = bit(symbol)
        self.has_phase_hint = True

    def share_left(self) -> float:
        """Estimate the part of the search that is still to come."""
        if self.in_endgame:
            self.share[self.network.level] = self.endgame.share_left()
        deepest = 0 if self.exhausted else self.network.level - self.in_conflict
        return sum([self.share[level] for level in range(1, deepest + 1)], 0.0)

    def unwind(self) -> list[tuple[list[int], float]]:
        """End the search. What it had left is the sum of these states, each with its share."""
        self.resolve_conflicts()
        states: list[tuple[list[int], float]] = []
        is_deepest = True
        while not self.exhausted:
            level = self.network.level
            symbols = self.network.all_symbols()
            if not is_deepest:
                symbols[self.decided_place[level + 1]] &= ~self.tried[level + 1]
            states += self.endgame.unwind() if self.in_endgame else [(symbols, self.share[level])]
            is_deepest = self.in_endgame = False
            self.network.return_to(level - 1)
            self.exhausted = level == 1
        return states

    def advance(self, work: int64_t, conflicts: int64_t, stop_at_solution: cython.bint) -> bool:
        """Search for `work` more steps, or until the total of conflicts is `conflicts`.

        Returns whether it stopped at a solution.
        """
        found: cython.int
        with cython.nogil:
            found = self.depth_first(self.network.work + work, conflicts, stop_at_solution)
        return found == 1

    def collect(self, work: int64_t, most: cython.int) -> list[tuple[int, ...]]:
        """Return the rows of each solution within `work` more steps, up to `most` of them."""
        found: cython.int
        solutions: list[tuple[int, ...]] = []
        work += self.network.work
        while len(solutions) < most:
            with cython.nogil:
                found = self.depth_first(work, INT64_MAX, True)
            if not found:
                break
            solutions.append(tuple(self.rows()))
        return solutions

    def return_to_top(self) -> None:
        """Start again from the top. Solutions found before would be found again."""
        self.resolve_conflicts()
        self.share[1] = self.share_left()
        if self.proof_log is not None and not self.exhausted:
            self.proof_log.abandon_cases()
        self.network.return_to(1)

    def resolve_conflicts(self) -> None:
        while self.in_conflict and not self.exhausted:
            self.refute()

    def require_total(self, target: cython.double) -> None:
        """Skip solutions whose scores add up to less than `target`, which may only rise."""
        self.target, self.has_target = target, True

    def best_total(self) -> float:
        """Return the most that the live rows' scores could add up to. Not for a failed search."""
        return self.upper_bound()

    def rows(self) -> list[int]:
        """Return the row that each slot has in the solution at which the search stopped."""
        if self.in_endgame:
            return self.endgame.solution()
        return [self.network.rows_of(index)[0] for index in range(self.network.slot_count)]

    def branches(self) -> list[tuple[int, int, float]]:
        """Split a search that has just begun, and has an open place, by that place's symbols.

        Each branch that survives propagation is the place, the symbol's bit, and its `log_size`.
        """
        found: list[tuple[int, int, float]] = []
        place: cython.int = self.branching.choose_place()
        symbols: uint64_t = self.network.symbols[place] if place >= 0 else 0
        while symbols:
            symbol: uint64_t = bit(lowest_bit(symbols))
            symbols ^= symbol
            self.network.descend()
            if self.network.restrict(place, symbol, self.conflict_set):
                found.append((place, symbol, self.log_size()))
            self.network.failed = -1
            self.network.return_to(1)
        return found

    def log_size(self) -> cython.double:
        """Guess the logarithm of the number of solutions, as if the crossings were independent."""
        at: cython.int
        total: cython.double = 0
        for at in range(self.network.slot_count):
            total += log(self.network.slots[at].count)
        for at in range(self.network.place_count):
            if self.network.mate[at] > at:
                total -= EVENNESS * log(bit_count(self.network.symbols[at]))
        return total

    def depth_first(
        self, work: int64_t, conflicts: int64_t, stop_at_solution: cython.bint
    ) -> cython.int:
        while not self.exhausted and self.network.work < work and self.conflicts < conflicts:
            if self.in_conflict:
                self.refute()
                continue
            if self.in_endgame:
                if self.search_endgame(work, stop_at_solution):
                    return 1
                continue
            if self.has_target and self.drop_poor_rows():
                continue
            place: cython.int = self.branching.choose_place()
            if place >= 0:
                if self.endgame is not None and not self.has_phase_hint:
                    self.in_endgame = self.endgame.enter(self.share[self.network.level])
                    self.solutions_before_endgame = self.solutions
                if not self.in_endgame:
                    self.decide(place)
                continue
            self.solutions += 1
            self.has_phase_hint = False
            self.conflict_with_every_level()
            if stop_at_solution:
                return 1
        return 0

    def search_endgame(self, work: int64_t, stop_at_solution: cython.bint) -> cython.int:
        region: cython.pointer[Region] = cython.address(self.endgame.region)
        region.work = region.conflicts = region.decisions = region.solutions = 0
        found: cython.int = self.endgame.explore(region, work - self.network.work, stop_at_solution)
        self.network.work += region.work
        self.conflicts += region.conflicts
        self.decisions += region.decisions
        self.solutions += region.solutions
        if self.proof_log is not None:
            self.endgame.log_steps(self.proof_log)
        if not found and not region.depth:
            self.in_endgame = False
            self.conflict_with_every_level()
            if self.solutions == self.solutions_before_endgame:
                memcpy(self.conflict_set, self.endgame.conflict_set, 8 * self.network.span)
            if self.proof_log is not None:
                self.proof_log.adopt_steps(self.conflict_set)
        return found

    def upper_bound(self) -> cython.double:
        index: cython.int
        total: cython.double = 0
        for index in range(self.network.slot_count):
            total += self.network.slots[index].table.scores[self.network.first_row(index)]
        return total

    def drop_poor_rows(self) -> cython.int:
        """Drop the rows that would keep the total under the target; say whether there were any."""
        index: cython.int
        slack: cython.double = self.upper_bound() - self.target
        self.network.work += 8 * self.network.slot_count
        self.conflict_with_every_level()
        if slack < 0:
            self.conflicts += 1
            return 1
        self.in_conflict = False
        dropped: cython.bint = False
        for index in range(self.network.slot_count):
            slot: cython.pointer[Slot] = self.network.slots + index
            scores: cython.pointer[cython.const[cython.double]] = slot.table.scores
            good: cython.int = self.network.first_row(index)
            poor: cython.int = self.network.last_row(index)
            least: cython.double = scores[good] - slack
            if scores[poor] >= least:
                continue
            while poor - good > 1:
                middle: cython.int = (good + poor) // 2
                good, poor = (middle, poor) if scores[middle] >= least else (good, middle)
            dropped = True
            if not self.network.truncate(index, poor, self.conflict_set):
                break
        if dropped:
            self.record(self.network.propagate())
        return dropped

    def decide(self, place: cython.int) -> cython.int:
        level: cython.int = self.network.level + 1
        self.decided_place[level], self.tried[level] = place, 0
        memset(self.reasons + level * self.network.span, 0, 8 * self.network.span)
        return self.try_next_symbol()

    def try_next_symbol(self) -> cython.int:
        """Go down a level, and give that level's place a symbol that it has not yet had."""
        level: cython.int = self.network.level + 1
        place: cython.int = self.decided_place[level]
        symbol: cython.int = self.symbol_for(
            place, self.network.symbols[place] & ~self.tried[level]
        )
        self.tried[level] |= bit(symbol)
        self.decisions += 1
        self.network.descend()
        self.share[level] = self.share[level - 1] * self.branching.portion
        self.share[level - 1] -= self.share[level]
        if self.proof_log is not None:
            self.proof_log.open_case(level, place, symbol)
        memset(self.conflict_set, 0, 8 * self.network.span)
        self.conflict_set[level >> 6] = bit(level & 63)
        self.record(self.network.restrict(place, bit(symbol), self.conflict_set))
        return 0

    def symbol_for(self, place: cython.int, symbols: uint64_t) -> cython.int:
        self.branching.portion = 0.5
        if self.has_phase_hint and self.phase_hint[place] & symbols:
            self.branching.portion = 0
            return lowest_bit(self.phase_hint[place])
        if self.branching.adapts_weights or self.network.level <= self.deepest_weighed:
            return self.branching.choose_symbol(place, symbols)
        return lowest_bit(symbols)

    def refute(self) -> cython.int:
        """Undo the latest decision in the conflict set, and rule out its symbol or try the next."""
        at: cython.int = self.network.level >> 6
        while at >= 0 and not self.conflict_set[at]:
            at -= 1
        level: cython.int = 64 * at + highest_bit(self.conflict_set[at]) if at >= 0 else 1
        if self.proof_log is not None:
            self.proof_log.close_case(level, self.conflict_set, self.solutions)
        if at < 0:
            self.exhausted = True
            return 0
        self.conflict_set[at] ^= bit(level & 63)
        self.network.return_to(level - 1)
        reasons: cython.pointer[uint64_t] = self.reasons + level * self.network.span
        for at in range(self.network.span):
            reasons[at] |= self.conflict_set[at]
        place: cython.int = self.decided_place[level]
        untried: uint64_t = self.network.symbols[place] & ~self.tried[level]
        # An exhaustive search would choose this place again, so propagating the loss saves little.
        if has_several(untried) and not self.branching.adapts_weights:
            return self.try_next_symbol()
        self.record(self.network.restrict(place, untried, reasons))
        return 0

    def record(self, consistent: cython.int) -> cython.void:
        self.in_conflict = not consistent
        if self.in_conflict:
            self.conflicts += 1
            memcpy(self.conflict_set, self.network.conflict, 8 * self.network.span)
            self.branching.record_failure()
            self.network.failed = -1

    def conflict_with_every_level(self) -> cython.void:
        """No decision above a solution may be skipped: its other symbols can hold more."""
        level: cython.int
        memset(self.conflict_set, 0, 8 * self.network.span)
        for level in range(2, self.network.level + 1):
            self.conflict_set[level >> 6] |= bit(level & 63)
        self.in_conflict = True
