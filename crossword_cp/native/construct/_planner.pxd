cimport cython

from crossword_cp.native.construct._annealer cimport Annealer
from crossword_cp.native.construct._costs cimport Costs
from crossword_cp.native.construct._forecast cimport Forecast

cdef int STEPS_BETWEEN_TICKS, MOST_CHANGE_OF_LENGTH

@cython.final
cdef class Skeleton:
    cdef Forecast forecast
    cdef unsigned char[::1] white, is_settled, is_given
    cdef int[::1] letters, typed, lengths, spellings, places, owners, journal
    cdef const double[::1] values
    cdef int stride, size, count, longest, changes
    cdef double value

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
    cdef inline int step_at(self, int place) noexcept

@cython.final
cdef class Planner:
    cdef Annealer blocks
    cdef Costs costs
    cdef Forecast forecast
    cdef Skeleton skeleton
    cdef unsigned char[::1] white, is_changed
    cdef const int[::1] old_lengths
    cdef const double[::1] worths
    cdef int[::1] starts, lengths
    cdef int size, slots
    cdef bint has_draft
    cdef double survival, most_loss, worth_of_looks, of_blocks, cost
    cdef double breaches, most_breaches, detour

    @cython.locals(heat=double, cold=double, cooling=double, lowest=double, first_breaches=double,
                   counts=bint, is_better=bint)
    cpdef tuple anneal(self, const int[::1] cells, int steps, temperatures, tabu, tick)
    @cython.locals(value=double, limit=double, is_judged=bint)
    cdef bint step(self, const int[::1] cells, double heat) except -1
    @cython.locals(kind=int, word=int, slot=int, length=int, place=int, _try=int)
    cdef bint move(self, const int[::1] cells) noexcept
    @cython.locals(length=int, place=int, step=int, spare=int, shift=int, start=int, cell=int,
                   at=int)
    cdef bint reshape(self, int slot, int word) noexcept
    @cython.locals(of_blocks=double, of_words=double, cost=double, has_moved=bint)
    cdef bint is_accepted(self, double limit) except -1
    @cython.locals(cost=double)
    cdef double of_words(self) except? -1
    @cython.locals(total=double, worth=double, slot=int, place=int, length=int, cell=int,
                   start=int, step=int, at=int)
    cdef double surviving(self) noexcept
    cdef void copy_slots(self) noexcept
