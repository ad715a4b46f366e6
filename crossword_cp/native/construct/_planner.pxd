cimport cython

from crossword_cp.native.construct._annealer cimport Annealer
from crossword_cp.native.construct._costs cimport Costs
from crossword_cp.native.construct._forecast cimport Forecast
from crossword_cp.native.construct._skeleton cimport Skeleton
from crossword_cp.native.construct._witness cimport Witness

cdef int STEPS_BETWEEN_TICKS, MOST_CHANGE_OF_LENGTH, MOST_RELAID
cdef int STEPS_BETWEEN_REFILLS, SLOTS_OF_A_REFILL, ROWS_OF_A_STEP
cdef double MOST_GAIN_OF_RELAYING, LEAST_PROMISE, HEAT_OF_A_REFILL

@cython.final
cdef class Planner:
    cdef Annealer blocks
    cdef Costs costs
    cdef Forecast forecast
    cdef Skeleton skeleton
    cdef Witness witness
    cdef unsigned char[::1] white, is_changed
    cdef const int[::1] old_lengths
    cdef const double[::1] worths
    cdef int[::1] starts, lengths
    cdef int size, slots
    cdef bint has_draft
    cdef double survival, most_loss, worth_of_looks, worth_of_the_fill, of_blocks, cost
    cdef double breaches, most_breaches, detour

    @cython.locals(heat=double, cold=double, cooling=double, lowest=double, first_breaches=double,
                   counts=bint, is_better=bint, has_moved=bint, step=int)
    cpdef tuple anneal(self, const int[::1] cells, int steps, temperatures, tabu, tick)
    cdef tuple grid(self)
    cdef double final_cost(self) noexcept
    @cython.locals(has_changed=bint, _slot=int)
    cdef bint witnessed_step(self, Witness witness, const int[::1] cells, double heat) except -1
    cdef double leeway(self, double heat) noexcept
    @cython.locals(value=double, limit=double, is_judged=bint)
    cdef bint step(self, const int[::1] cells, double heat) except -1
    @cython.locals(kind=int, word=int, slot=int, length=int, place=int, _try=int)
    cdef bint move(self, const int[::1] cells) noexcept
    @cython.locals(length=int, place=int, step=int, spare=int, shift=int, start=int, cell=int,
                   at=int)
    cdef bint reshape(self, int slot, int word) noexcept
    @cython.locals(of_blocks=double, of_words=double, cost=double, has_moved=bint)
    cdef bint is_accepted(self, double limit) except -1
    cdef bint has_a_fill(self, double leeway) except -1
    @cython.locals(_word=int, best=int, place=int, most=double, word=int, before=double)
    cdef double relay(self, double of_words) except? -1
    @cython.locals(at=int, cell=int)
    cdef bint is_near_the_move(self, int slot) noexcept
    @cython.locals(cost=double)
    cdef double of_words(self) except? -1
    @cython.locals(total=double, worth=double, slot=int, place=int, length=int, cell=int,
                   start=int, step=int, at=int)
    cdef double surviving(self) noexcept
    cdef void copy_slots(self) noexcept
