"""Depth-first search over a network, with backjumping, that can pause and resume."""

import cython
from cython.cimports.crossword_cp.native._branching import Branching
from cython.cimports.crossword_cp.native._network import Network
from cython.cimports.crossword_cp.native.kernels import bit, highest_bit
from cython.cimports.libc.stdint import int32_t, int64_t, uint64_t
from cython.cimports.libc.string import memcpy, memset


class Search:
    def __init__(self, network: Network, branching: Branching) -> None:
        self.network, self.branching = network, branching
        levels = 64 * network.span
        self.decided_place = cython.cast(cython.pointer[int32_t], network.allocate(levels, 4))
        self.decided_symbol = cython.cast(cython.pointer[int32_t], network.allocate(levels, 4))
        self.blame = cython.cast(cython.pointer[uint64_t], network.allocate(network.span, 8))
        self.exhausted = network.failed >= 0
        self.solutions = self.conflicts = self.decisions = 0
        self.has_target = False

    def advance(self, work: int64_t, conflicts: int64_t, stop_at_solution: cython.bint) -> bool:
        """Search for `work` more steps, or until the total of conflicts is `conflicts`.

        Returns whether it stopped at a solution.
        """
        found: cython.int
        with cython.nogil:
            found = self.walk(self.network.work + work, conflicts, stop_at_solution)
        return found == 1

    def restart(self) -> None:
        """Start again from the top. Solutions found before would be found again."""
        while self.stuck and not self.exhausted:
            self.refute()
        self.network.return_to(0)

    def require_total(self, target: cython.double) -> None:
        """From now on, only solutions whose scores add up to that much. It may only rise."""
        self.target, self.has_target = target, True

    def best_total(self) -> float:
        """The most that the scores of the live rows could add up to."""
        return self.ceiling()

    def rows(self) -> list[int]:
        """The row that each slot has in the solution at which the search stopped."""
        return [self.network.rows_of(index)[0] for index in range(self.network.slot_count)]

    def walk(self, work: int64_t, conflicts: int64_t, stop_at_solution: cython.bint) -> cython.int:
        while not self.exhausted and self.network.work < work and self.conflicts < conflicts:
            if self.stuck:
                self.refute()
                continue
            if self.has_target and self.drop_poor_rows():
                continue
            place: cython.int = self.branching.choose_place()
            if place >= 0:
                self.decide(place)
                continue
            self.solutions += 1
            self.blame_every_level()
            if stop_at_solution:
                return 1
        return 0

    def ceiling(self) -> cython.double:
        index: cython.int
        total: cython.double = 0
        for index in range(self.network.slot_count):
            total += self.network.slots[index].table.scores[self.network.first_row(index)]
        return total

    def drop_poor_rows(self) -> cython.int:
        """Drop the rows that would keep the total under the target; say whether there were any."""
        index: cython.int
        slack: cython.double = self.ceiling() - self.target
        self.network.work += 8 * self.network.slot_count
        self.blame_every_level()
        if slack < 0:
            self.conflicts += 1
            return 1
        self.stuck = False
        dropped: cython.bint = False
        for index in range(self.network.slot_count):
            scores: cython.pointer[cython.const[cython.double]] = self.network.slots[
                index
            ].table.scores
            good: cython.int = self.network.first_row(index)
            poor: cython.int = self.network.last_row(index)
            least: cython.double = scores[good] - slack
            if scores[poor] >= least:
                continue
            while poor - good > 1:
                middle: cython.int = (good + poor) // 2
                good, poor = (middle, poor) if scores[middle] >= least else (good, middle)
            dropped = True
            if not self.network.truncate(index, poor, self.blame):
                break
        if dropped:
            self.note(self.network.propagate())
        return dropped

    def decide(self, place: cython.int) -> cython.int:
        symbol: cython.int = self.branching.choose_symbol(place)
        self.decisions += 1
        self.network.descend()
        level: cython.int = self.network.level
        self.decided_place[level], self.decided_symbol[level] = place, symbol
        memset(self.blame, 0, 8 * self.network.span)
        self.blame[level >> 6] = bit(level & 63)
        self.note(self.network.restrict(place, bit(symbol), self.blame))
        return 0

    def refute(self) -> cython.int:
        """Undo the latest decision that is to blame, and rule out its symbol."""
        at: cython.int = self.network.level >> 6
        while at >= 0 and not self.blame[at]:
            at -= 1
        if at < 0:
            self.exhausted = True
            return 0
        level: cython.int = 64 * at + highest_bit(self.blame[at])
        self.blame[at] ^= bit(level & 63)
        self.network.return_to(level - 1)
        symbols: uint64_t = ~bit(self.decided_symbol[level])
        self.note(self.network.restrict(self.decided_place[level], symbols, self.blame))
        return 0

    def note(self, consistent: cython.int) -> cython.void:
        self.stuck = not consistent
        if self.stuck:
            self.conflicts += 1
            memcpy(self.blame, self.network.conflict, 8 * self.network.span)
            self.branching.record_failure()
            self.network.failed = -1

    def blame_every_level(self) -> cython.void:
        """No decision above a solution may be skipped: its other symbols can hold more."""
        level: cython.int
        memset(self.blame, 0, 8 * self.network.span)
        for level in range(1, self.network.level + 1):
            self.blame[level >> 6] |= bit(level & 63)
        self.stuck = True
