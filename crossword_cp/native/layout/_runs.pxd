from libc.stdint cimport int32_t, uint8_t, uint64_t

from crossword_cp.native.layout._diagram cimport Rule

cdef class Runs(Rule):
    cdef int width, height, shortest, last, bits
    cdef bint is_folded
    cdef const uint8_t[::1] colours, kinds, windows
    cdef const int32_t[::1] copies, across_lengths, down_lengths
    cdef int word_of[65]
    cdef int shift_of[65]

    cdef int get(self, const uint64_t *key, int field) noexcept nogil
    cdef void put(self, uint64_t *key, int field, int value) noexcept nogil
    cdef int extended(self, int run, bint white, int length) noexcept nogil
    cdef int count_back(self, const uint64_t *key, int cell, bint below, int count) noexcept nogil
