cimport cython

from crossword_cp.native.growth._records cimport Records

cdef struct Pattern:
    unsigned int rows[32]
    int blocks, entries
    int successors[2]
    float pace

@cython.final
cdef class Patterns:
    cdef Records present, following
    cdef int height, width, shortest, most_blocks, most_entries
    cdef bint allows_semi_closures, is_open, is_parted
    cdef int[::1] cells
    cdef float blocks_due, entries_due, block_stiffness, entry_stiffness
    cdef int order[1024]
    cdef int lowest[1024]
    cdef int reached, white

    cdef Pattern *successor(self, int index) noexcept
    cdef int after(self, int index, bint is_block) except -3
    cdef int add(self, Pattern *source, bint is_block) except -3
    cdef void advance(self) noexcept
    cdef void count(self, Pattern *pattern) noexcept
    cdef bint is_whole(self, Pattern *pattern) noexcept
    cdef int explore(self, Pattern *pattern, int row, int column) noexcept
