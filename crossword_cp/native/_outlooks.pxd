cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from crossword_cp.native._network cimport Network, Table

cdef struct Outlook:
    int holders
    int count
    int first_row
    int64_t size
    double scale
    double reluctance
    uint64_t signature
    uint64_t *symbols
    uint64_t *rows
    float *wishes

@cython.final
cdef class Weigher:
    cdef Network network
    cdef list priors
    cdef float **prior
    cdef readonly int64_t work, bytes_held
    cdef int count, open_count
    cdef double total
    cdef int32_t *rows
    cdef int32_t *open
    cdef uint64_t *allowed
    cdef uint64_t *bits
    cdef double *beliefs
    cdef double *heard
    cdef double *totals
    cdef double *shift
    cdef double *certainty

    cdef Outlook *first_outlook(self, int index) except NULL
    cdef bint listen(self, int index, Outlook **outlooks, double cut) noexcept
    cdef bint weigh(self, int index, Outlook *old, double cut) noexcept
    cdef void gather(self, Table *table, Outlook *old) noexcept
    cdef Outlook *conclude(self, int index, Outlook *old) except NULL
    cdef Outlook *store(self, Table *table) except NULL
    cdef void release(self, Outlook *outlook) noexcept
