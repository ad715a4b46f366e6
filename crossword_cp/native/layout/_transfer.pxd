from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

cdef struct Outbox:
    uint8_t *data
    int64_t size, room
    int lower, white, lowest, highest, longest
    bint is_mirrored
    int joined[14]

cdef class Transfer:
    cdef int width, upper, targets, lowest, terms, digits
    cdef bint has_terms
    cdef const int32_t[::1] whites, keepers, runs, partitions, reversals
    cdef int32_t[::1] ways
    cdef uint8_t[::1] ranks
    cdef Outbox *outboxes
    cdef int outbox_count
    cdef bytearray scratch
    cdef int packed[2][512]

    cdef void join(self, int upper, bint is_mirrored, int lower, int *joined) noexcept nogil
    cdef int pack_within(self, int columns) noexcept nogil
    cdef int pack(self, int columns) noexcept nogil
    cdef uint64_t *gather(self, packets, int ways, int columns, int fixed, int value) except NULL
    cdef int write(self, Outbox *box, int head, uint64_t *count, int lowest, int terms) except -1
