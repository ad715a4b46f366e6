cimport cython
from libc.stdint cimport uint64_t

from crossword_cp.native.growth._patterns cimport Patterns
from crossword_cp.native.growth._prefixes cimport Option, Prefix, Prefixes
from crossword_cp.native.growth._records cimport Records

cdef enum:
    GENERATIONS = 3
    FILTER_BLOCKS = 16
    BINS = 1024

cdef struct Partial:
    float estimate, worth
    int pattern
    int ancestors[GENERATIONS]
    uint64_t frontier
    uint64_t used[FILTER_BLOCKS]

cdef struct Strand:
    int prefix, likely_word
    float certainty, adjustment

cdef struct Candidate:
    float priority, estimate, adjustment
    int parent, symbol, pattern

@cython.final
cdef class Beam:
    cdef Patterns patterns
    cdef Prefixes across, down, left
    cdef Records partials, children, candidates, crowding, members, table
    cdef Records affinities, expectations, expected
    cdef const float[::1] values, priors
    cdef const int[::1] keys
    cdef int capacity, strands, column, depth, steps, steps_per_generation
    cdef float threshold, margin, least_affinity, crowd_penalty
    cdef uint64_t salt

    cdef Partial *partial(self, int index) noexcept
    cdef Strand *strand(self, Partial *partial, int index) noexcept
    cdef unsigned char *symbols(self, Partial *partial) noexcept
    cdef int weigh_crowds(self) except -1
    cdef int expand(self, int index) except -1
    cdef float pairing(self, Partial *partial, Prefix *below) except? -1e30
    cdef void cut(self) noexcept
    cdef int admit(self, Candidate *candidate) except -1
    cdef int extend(self, Partial *child, int index, Prefixes prefixes, int symbol) except -1
    cdef void watch_repeats(self, Partial *child, int index) noexcept
    cdef bint has_used(self, Partial *partial, int word, bint adds) noexcept
