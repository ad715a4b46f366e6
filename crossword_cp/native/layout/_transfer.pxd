from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

cdef class Transfer:
    cdef int width, rows, digit_bits
    cdef readonly int digits
    cdef uint64_t top
    cdef const int32_t[::1] whites, images, runs, partitions, starts, first_starts, reversals
    cdef int32_t[::1] ways, places, cursors
    cdef uint8_t[::1] ranks
    cdef list layer, next_layer
    cdef bytearray scratch
    cdef int packed[2][512]

    cdef uint64_t *counts(self, int row) except NULL
    cdef void pack_within(self, int columns) noexcept nogil
    cdef int pack(self, int columns) noexcept nogil
    cdef void join(self, int upper, bint is_mirrored, int lower, int *joined) noexcept nogil
    cdef int gather(self, int upper, int lower, uint64_t *sums) except -1
    cdef void sum_subsets(self, uint64_t *sums, int64_t size, int64_t step) noexcept nogil
