cimport cython
from libc cimport math

from crossword_cp.native.construct._forecast cimport Forecast

cdef double SLOTS_THAT_SHARE_A_LOSS

@cython.final
cdef class Skeleton:
    cdef Forecast forecast
    cdef unsigned char[::1] is_settled, is_given
    cdef short[::1] letters, slots
    cdef int[::1] typed, lengths, first_words, spellings, owners
    cdef const double[::1] values
    cdef double[::1] total
    cdef int size, count, longest
    cdef double promise

    cdef inline int word_through(self, int place) noexcept
    @cython.locals(start=int, step=int, crossing=int, cell=int, letter=int, at=int)
    cpdef bint lay(self, int word, int slot) noexcept
    @cython.locals(slot=int, start=int, step=int, crossing=int, at=int)
    cpdef void lift(self, int word) noexcept
    @cython.locals(near=int)
    cdef void lift_round(self, int cell) noexcept
    @cython.locals(length=int, best=int, most=float, word=int, chance=float, at=int, letter=int)
    cdef int likeliest(self, int slot, int shunned) noexcept
    @cython.locals(opened=int, levels=double, change=double, at=int, level=double, bearers=double)
    cdef double harm(self, int slot, double chance) noexcept
