cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from crossword_cp.native.fill._network cimport Network, Table

cdef struct Factor:
    int holders
    int count
    int first_row
    int64_t size
    double scale
    double branching_cost
    uint64_t signature
    uint64_t *symbols
    uint64_t *rows
    float *messages

@cython.final
cdef class BeliefPropagator:
    cdef Network network
    cdef readonly int64_t work, bytes_held
    cdef int count, open_count
    cdef double total
    cdef double symbol_threshold, row_entropy_weight, place_entropy_weight, residual_per_row
    cdef int rows_of_overhead, eager_revisions
    cdef int32_t *rows
    cdef int32_t *open
    cdef uint64_t *allowed
    cdef uint64_t *bits
    cdef double *beliefs
    cdef double *incoming
    cdef double *totals
    cdef double *shift
    cdef double *certainty

    cdef Factor *first_factor(self, int index) except NULL
    cdef bint receive(self, int index, Factor **factors, double threshold) noexcept
    cdef bint weigh(self, int index, Factor *old, double threshold) noexcept
    cdef void gather(self, Table *table, Factor *old) noexcept
    cdef Factor *conclude(self, int index, Factor *old) except NULL
    cdef Factor *store(self, Table *table) except NULL
    cdef void release(self, Factor *factor) noexcept
