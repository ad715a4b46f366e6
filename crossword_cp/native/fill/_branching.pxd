cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from crossword_cp.native.fill._network cimport Network

@cython.final
cdef class Branching:
    cdef Network network
    cdef uint64_t random_state
    cdef int cell_count
    cdef int32_t *cells
    cdef double *failures
    cdef double *crossings
    cdef double *degrees
    cdef double increment, portion
    cdef double fading, memory_per_failure, symbol_noise
    cdef public bint adapts_weights
    cdef int64_t *emptied

    cdef double random(self) noexcept nogil
    cdef int choose_place(self) noexcept nogil
    cdef void count_degrees(self) noexcept nogil
    cdef int choose_symbol(self, int place, uint64_t symbols) noexcept nogil
    cdef void weigh_symbols(self, int place, float *totals) noexcept nogil
    cdef void record_failure(self) noexcept nogil
