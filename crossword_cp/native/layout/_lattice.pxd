from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t

from crossword_cp.native.layout._diagram cimport Rule

cdef class Lattice(Rule):
    cdef int width, height, fold
    cdef const uint8_t[::1] colours
    cdef const int32_t[::1] copies, moves, arrivals, lengths, needs

    cdef int read(self, int state, bint white, bint crossed, int cells_left) noexcept nogil
    cdef bint meets(self, int state, int image, bint shares_a_cell) noexcept nogil
