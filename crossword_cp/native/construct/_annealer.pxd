cimport cython

from crossword_cp.native.construct._costs cimport Costs
from crossword_cp.native.construct._lines cimport Lines

cdef int MOST_FLIPS, STEPS_BETWEEN_TICKS

@cython.final
cdef class Annealer:
    cdef Costs costs
    cdef Lines lines
    cdef unsigned char[::1] white
    cdef const unsigned char[::1] is_fixed
    cdef const int[::1] images
    cdef int[::1] flipped, stamps, scanned
    cdef double[::1] delays
    cdef int shortest, stride, flips, stamp, scans
    cdef unsigned long long state

    @cython.locals(heat=double, cooling=double, best=bytes)
    cpdef bytes anneal(self, const int[::1] cells, int steps, double hot, double cold, tick)
    @cython.locals(step=int, reach=int, shift=int, length=int, target=int)
    cdef bint move(self, int cell) noexcept
    @cython.locals(step=int)
    cdef bint mend(self) noexcept
    cdef inline int run(self, int cell, int step) noexcept
    cdef bint flip(self, int cell) noexcept
    cdef void flip_orbit(self, int cell) noexcept
    cdef void undo(self) noexcept
    cdef int rescan(self) except -1
    cdef inline int rescan_line(self, int line) except -1
    cdef inline int random(self, int bound) noexcept
