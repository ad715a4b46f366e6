cimport cython

from crossword_cp.native.growth._records cimport Records

cdef struct Pattern:
    unsigned int rows[32]
    int blocks, blocked, step

@cython.final
cdef class Patterns:
    cdef Records records
    cdef int height, width, most_blocks, step
    cdef bint allows_semi_closures, decides, is_parted
    cdef int[::1] cells
    cdef float blocks_due, stiffness
    cdef int order[1024]
    cdef int lowest[1024]
    cdef int reached, white

    cdef Pattern *at(self, int index) noexcept
    cdef int after(self, int index, bint is_block) except -2
    cdef int add_block(self, Pattern pattern) except -2
    cdef float pace(self, int index) noexcept
    cdef bint is_whole(self, Pattern *pattern) noexcept
    cdef int explore(self, Pattern *pattern, int row, int column) noexcept
