cimport cython
from libc.stdint cimport uint64_t

from crossword_cp.native.fill._network cimport Network
from crossword_cp.native.fill._factors cimport Factor, BeliefPropagator

@cython.final
cdef class BeamNode:
    cdef BeliefPropagator propagator
    cdef Network network
    cdef Factor **factors
    cdef float *residual
    cdef float *certainty
    cdef readonly double log_count
    cdef readonly int decided, failed

    cdef BeamNode copy(self)
    cpdef int settle(self, double threshold, double floor) except -1
    cdef int revise(self, int index, int place, int symbol, double threshold) except -1
    cdef bint is_taken(self, int index, int row) noexcept
    cdef uint64_t symbols(self, int place) noexcept
    cdef float *messages(self, int place) noexcept
