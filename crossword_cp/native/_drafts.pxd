cimport cython
from libc.stdint cimport uint64_t

from crossword_cp.native._network cimport Network
from crossword_cp.native._outlooks cimport Outlook, Weigher

@cython.final
@cython.no_gc
cdef class Draft:
    cdef Weigher weigher
    cdef Network network
    cdef Outlook **outlooks
    cdef float *staleness
    cdef float *certainty
    cdef readonly double promise
    cdef readonly int decided, failed

    cdef Draft copy(self)
    cdef int settle(self, double cut, double floor) except -1
    cdef int revise(self, int index, int place, int symbol, double cut) except -1
    cdef bint is_taken(self, int index, int row) noexcept
    cdef uint64_t symbols(self, int place) noexcept
    cdef float *wishes(self, int place) noexcept
