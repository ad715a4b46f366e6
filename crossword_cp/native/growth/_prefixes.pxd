cimport cython

from crossword_cp.native.growth._line cimport Line
from crossword_cp.native.growth._records cimport Records

cdef struct Option:
    int symbol, node
    float log_chance
    int successor
    int words[2]

cdef struct Prefix:
    int node, first_option, likely_word, outlook
    float certainty
    unsigned long long symbols

@cython.final
cdef class Prefixes:
    cdef Line line
    cdef Records present, following, options, following_options, outlooks, following_outlooks
    cdef Records after_blocks
    cdef int place, next_place, depth, shared

    cdef Prefix *at(self, int index) noexcept
    cdef Option *option(self, Prefix *prefix, int symbol) noexcept
    cdef Prefix *after(self, Option *option, int node) except? NULL
    cdef float *outlook(self, Prefix *prefix, bint is_present) except NULL
    cdef int advance(self) except -1
    cdef int describe(self, int node) except -1
    cdef int add_option(self, Prefix *prefix, int symbol, int node, float chance) except -1
    cdef void find_likely_word(self, Prefix *prefix, float total) noexcept
    cdef void foresee(self, int node, int place, float weight, int ahead, float *outlook) noexcept
