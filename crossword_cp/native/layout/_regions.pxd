from libc.stdint cimport int32_t, uint8_t, uint64_t

from crossword_cp.native.layout._diagram cimport Diagram, Rule

cdef class Regions(Rule):
    cdef Diagram runs
    cdef int width, fold, start
    cdef bint blank_edges
    cdef const int32_t[::1] recalls, remembers

    cdef bint follows_symmetry(self, int cell, uint8_t *memory, int white) noexcept nogil
    cdef bint joins_its_image(self, const uint8_t *region, int regions) noexcept nogil
