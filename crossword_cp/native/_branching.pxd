from libc.stdint cimport int32_t, int64_t, uint64_t

from crossword_cp.native._network cimport Network, Table

cdef class Branching:
    cdef Network network
    cdef uint64_t random_state
    cdef int cell_count
    cdef int32_t *cells
    cdef double *failures
    cdef double increment
    cdef float **merit
    cdef float **ease
    cdef float **weight
    cdef float *size_key
    cdef double greed
    cdef double noise

    cdef void rate_rows(self, int index, const double *scores, double best, double spread) noexcept
    cdef void set_greed(self, double greed) noexcept nogil
    cdef double random(self) noexcept nogil
    cdef int choose_place(self) noexcept nogil
    cdef int choose_symbol(self, int place) noexcept nogil
    cdef void weigh_symbols(self, int place, float *totals) noexcept nogil
    cdef void record_failure(self) noexcept nogil
