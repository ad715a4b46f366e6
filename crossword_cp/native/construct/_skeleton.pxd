cimport cython

from crossword_cp.native.construct._forecast cimport Forecast

cdef double WORTH_OF_LOG_MASS

@cython.final
cdef class Skeleton:
    cdef Forecast forecast
    cdef unsigned char[::1] white, is_settled, is_given
    cdef int[::1] letters, typed, lengths, spellings, places, owners, journal, stamps
    cdef const double[::1] values
    cdef int stride, size, count, longest, changes, stamp
    cdef double value, promise

    @cython.locals(cell=int, step=int, at=int)
    cdef bint fits(self, int word, int place) noexcept
    @cython.locals(step=int, crossing=int, cell=int, letter=int, at=int)
    cdef bint lay(self, int word, int place) noexcept
    cdef void lift(self, int word) noexcept
    cdef void lift_the_broken(self) noexcept
    cdef void commit(self) noexcept
    cdef void undo(self) noexcept
    cdef void note(self, int word) noexcept
    @cython.locals(is_laid=bint, place=int, step=int, crossing=int, cell=int, at=int)
    cdef void move(self, int word, int target) noexcept
    @cython.locals(place=int, word=int, best=int, most=double, chance=double, at=int, cell=int,
                   letter=int, crossing=int, length=int)
    cdef int likeliest(self, int slot) except -2
    @cython.locals(at=int)
    cdef bint has_left(self, int word, int place) noexcept
