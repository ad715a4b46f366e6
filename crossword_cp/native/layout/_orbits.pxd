from libc.stdint cimport int32_t, uint8_t, uint64_t

from crossword_cp.native.layout._diagram cimport Rule

cdef class Orbits(Rule):
    cdef int flags_at, slots, fewest_entries, most_entries, fewest_blocks, most_blocks, measured
    cdef bint must_wind
    cdef const int32_t[::1] reads, first_reads, moves, sizes
    cdef const int32_t[::1] own_slots, neighbours, first_neighbours
    cdef const uint8_t[::1] leaves

    cdef bint connect(self, int layer, uint8_t *flags, bint white) noexcept nogil
