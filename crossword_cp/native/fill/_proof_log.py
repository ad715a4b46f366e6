"""Record a depth-first search as a tree of cases, in the steps that `docs/proofs.md` describes.

A decision opens a *case*, and its refutation closes it. The tree has no backjumps: a case keeps
only the inner cases whose conflict sets lie within its own, and those hold without the decisions
that the search jumped over.
"""

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.crossword_cp.native.fill._network import Levels, Network
from cython.cimports.crossword_cp.native.fill._proof_log import Case, OpenCase
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy, memmove

DEAD_END = cython.declare(cython.int, 0)
SOLUTION = cython.declare(cython.int, 1)
FIRST_SYMBOL = cython.declare(cython.int, 2)
OPENING_SIZE = cython.declare(cython.int, 3)


class ProofLog:
    def __init__(self, network: Network, names: bytes) -> None:
        """`names` has two bytes for each place, by which the steps refer to it."""
        self.buffer: cython.pointer[uint8_t] = cython.NULL
        self.capacity: int64_t = 0
        self.network, self.names = network, names
        self.name_of = cython.cast(cython.pointer[uint8_t], PyBytes_AS_STRING(names))
        self.opened = cython.cast(
            cython.pointer[OpenCase], network.allocate(64 * network.span, cython.sizeof(OpenCase))
        )
        # Each closed case on the stack but the last has ruled out another symbol of some place.
        most = network.place_count * network.alphabet + 1
        self.closed = cython.cast(cython.pointer[Case], network.allocate(most, cython.sizeof(Case)))
        self.conflict_sets = cython.cast(
            cython.pointer[uint64_t], network.allocate(most, 8 * network.span)
        )

    def __dealloc__(self) -> None:
        free(self.buffer)

    def steps(self) -> bytes:
        """Return the proof of a search that has ended.

        If it was unwound, the proofs of the states that it had left must follow, deepest first.
        The last step of each closes one of the cases that are still open.
        """
        if not self.size:
            # Propagation failed before the search began.
            return bytes([DEAD_END])
        return PyBytes_FromStringAndSize(cython.cast(cython.p_char, self.buffer), self.size)

    def clear(self) -> cython.void:
        self.size = self.end_of_cases = self.solutions = self.closed_count = 0

    def append(self, byte: uint8_t) -> cython.int:
        if self.size == self.capacity:
            capacity: int64_t = 2 * self.size + 4096
            grown: cython.p_void = realloc(self.buffer, capacity)
            if not grown:
                with cython.gil:
                    raise MemoryError
            self.buffer, self.capacity = cython.cast(cython.pointer[uint8_t], grown), capacity
        self.buffer[self.size] = byte
        self.size += 1
        return 0

    def write_opening(self, place: cython.int, symbol: cython.int) -> cython.int:
        self.append(FIRST_SYMBOL + symbol)
        self.append(self.name_of[2 * place])
        return self.append(self.name_of[2 * place + 1])

    def write_closing(self, is_solution: cython.bint) -> cython.int:
        self.solutions += is_solution
        return self.append(SOLUTION if is_solution else DEAD_END)

    def open_case(self, level: cython.int, place: cython.int, symbol: cython.int) -> cython.int:
        self.opened[level].start = self.size
        self.opened[level].first_inner = self.closed_count
        self.end_of_cases = self.size + OPENING_SIZE
        return self.write_opening(place, symbol)

    def adopt_steps(self, conflict_set: Levels) -> cython.void:
        """Take the steps that an endgame has written as inner cases, which stand or fall together.

        Its last step is taken back, since `close_case` will write that.
        """
        self.size -= 1
        self.solutions -= self.buffer[self.size] == SOLUTION
        self.push_closed(self.end_of_cases, conflict_set)

    def push_closed(self, start: int64_t, conflict_set: Levels) -> cython.void:
        span: cython.int = self.network.span
        self.closed[self.closed_count].start, self.closed[self.closed_count].end = start, self.size
        memcpy(self.conflict_sets + self.closed_count * span, conflict_set, 8 * span)
        self.closed_count += 1
        self.end_of_cases = self.size

    def close_case(self, level: cython.int, conflict_set: Levels, solutions: int64_t) -> cython.int:
        """Close the case of the deepest level in the conflict set. Level 1 is the whole proof.

        It ends in a solution if the search's number of `solutions` has risen.
        """
        inner: cython.int
        at: cython.int
        span: cython.int = self.network.span
        own: cython.int = self.opened[level].first_inner
        self.size = self.opened[level].start + OPENING_SIZE if level > 1 else 0
        for inner in range(own, self.closed_count):
            outside: uint64_t = 0
            for at in range(span):
                outside |= self.conflict_sets[inner * span + at] & ~conflict_set[at]
            if not outside:
                start: int64_t = self.closed[inner].start
                length: int64_t = self.closed[inner].end - start
                if start != self.size:
                    memmove(self.buffer + self.size, self.buffer + start, length)
                self.size += length
        self.write_closing(solutions > self.solutions)
        self.closed_count = own
        self.push_closed(self.opened[level].start, conflict_set)
        self.conflict_sets[own * span + (level >> 6)] &= ~(cython.cast(uint64_t, 1) << (level & 63))
        return 0

    def abandon_cases(self) -> cython.void:
        """Forget the cases that are open, as the search is about to restart."""
        if self.network.level > 1:
            self.size, self.closed_count = self.opened[2].start, self.opened[2].first_inner
