from libc.stdint cimport int64_t, uint16_t, uint64_t

cdef extern from "../bits.h" nogil:
    int lowest_bit(uint64_t bits)
    uint64_t scrambled(uint64_t bits)

cdef extern from "../fill/weighing.h" nogil:
    enum: AHEAD
    void PREFETCH(const void *address)

cdef struct Record:
    uint64_t columns, regions, count

cdef struct Table:
    Record *records
    int64_t room, used, queued

cdef struct Move:
    uint64_t columns, image
    int white, reach, gain

cdef class StateCounts:
    cdef Table tables[256]
    cdef readonly int64_t size

    cdef int add(self, const Record *record) except -1
    cdef int empty_queue(self, Table *table) except -1
    cdef int grow(self, Table *table) except -1

cdef class Lattice:
    cdef int pairs, most_entries, most_blocks, region_count
    cdef bint is_last
    cdef int row_moves[7][8192]
    cdef Move column_moves[7][8192]
    cdef uint16_t row_branches[7][512]
    cdef uint16_t column_branches[7][512]
    cdef uint16_t reversals[16384]
    cdef int states[7]
    cdef int regions[7]
    cdef uint64_t count
    cdef StateCounts below

    cdef int choose(self, int pair, int row_state, const Move *so_far) except -1
    cdef int finish(self, const Move *row) except -1
    cdef int join(self, int white, int *regions) noexcept
    cdef bint meets_its_image(self, int white, const int *regions, int count) noexcept
