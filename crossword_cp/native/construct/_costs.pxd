cimport cython

from crossword_cp.native.construct._lines cimport Lines
from crossword_cp.native.construct._shape cimport Geometry

cdef int ENTRIES, THREES, LONG, FAULTS, OBJECTIONS, COST, LOG_MASS, FAULTS_OF_A_BLOCK_IN_THE_STACK

@cython.final
cdef class Costs:
    cdef Lines lines
    cdef Geometry shape
    cdef const double[::1] of_white
    cdef bint is_lattice, rounds_down, objects_to_necks
    cdef int window, stack_rows, stack_length
    cdef double risk_weight, blocks, of_cells, faults, objections, risk
    cdef double fewest_entries, most_entries, fewest_blocks, most_blocks, most_threes, long_entries
    cdef double fewest_usual_entries, most_usual_entries, fewest_usual_blocks, most_usual_blocks
    cdef double fault, objection, unusual, block, cheater, clump, wall, neck, lack_of_long
    cdef double most_cheaters, freedom, tightness, wanted_log_mass

    @cython.locals(change=int)
    cdef void flip(self, int cell) noexcept
    cdef double of_lines(self) noexcept
    @cython.locals(faults=double)
    cdef double of_shape(self) except? -1
    cdef double of_links(self) noexcept
