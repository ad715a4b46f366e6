cimport cython
from libc.stdint cimport int32_t

from crossword_cp.native._network cimport Network

@cython.final
cdef class Beliefs:
    cdef Network network
    cdef double cut
    cdef list priors
    cdef float **prior
    cdef float *wishes
    cdef float *at_the_top
    cdef float *tried
    cdef float *fresh
    cdef int32_t *counted
    cdef int32_t *counted_at_the_top
    cdef int32_t *rows
    cdef double *beliefs
    cdef double *heard
    cdef double *totals

    cdef float *wish(self, int place) noexcept nogil
    cdef float *fresh_wish(self, int place) noexcept nogil
    cdef void note_tried(self, int place, int symbol) noexcept nogil
    cdef bint is_worth_asking(self, int place) noexcept nogil
    cdef int catch_up(self) except -1 nogil
    cdef int reconsider(self, int index, double cut) except -1 nogil
    cdef double weigh(self, int index, int count) noexcept nogil
