from libc.stdint cimport int32_t, uint8_t, uint64_t

from crossword_cp.native.layout._diagram cimport Diagram, Rule

cdef class Regions(Rule):
    cdef Diagram runs
    cdef int width, start, blocks_at, fewest_blocks, most_blocks
    cdef bint is_folded, blank_edges, counts_blocks
    cdef const int32_t[::1] recalls, remembers, sizes

    cdef bint follows_symmetry(self, int cell, uint8_t *memory, int white) noexcept nogil
    cdef bint joins_its_image(self, const uint8_t *region, int regions) noexcept nogil
