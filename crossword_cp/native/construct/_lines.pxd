cimport cython
from libc.stdint cimport uint64_t

cdef int FAULTS, LOG_MASS_PER_CELL, FIGURES
cdef unsigned int REMEMBERED

@cython.final
cdef class Lines:
    cdef int height, width, stride, size, span, used
    cdef unsigned char[::1] white
    cdef int[::1] places
    cdef unsigned long long[::1] masks, shared, states
    cdef double[::1] figures, sums, current, totals, log_mass
    cdef list texts
    cdef tuple usual
    cdef dict special

    @cython.locals(row=int, column=int, bit=uint64_t)
    cdef void flip(self, int cell) noexcept
    @cython.locals(mask=uint64_t, state=int, sums=int)
    cdef int scan(self, int line) except -1
    @cython.locals(rest=uint64_t, at=int, length=int)
    cdef void add_up(self, int line, int sums) except *
    @cython.locals(rest=uint64_t, at=int, length=int, first=int, step=int)
    cdef int share_out(self) except -1
    cdef bint has_faults(self) noexcept
    @cython.locals(figure=int, usual=object)
    cdef int place_of(self, int line, int start, int length) except -1
