cimport cython

from crossword_cp.native.construct._annealer cimport Annealer
from crossword_cp.native.construct._arena cimport Arena
from crossword_cp.native.construct._costs cimport Costs
from crossword_cp.native.construct._forecast cimport Forecast
from crossword_cp.native.construct._skeleton cimport Skeleton
from crossword_cp.native.construct._witness cimport Witness

cdef int STEPS_BETWEEN_TICKS, MOST_CHANGE_OF_LENGTH, MOVES, RESHAPES, LAYS, LIFTS, MOST_RELAID
cdef int STEPS_BETWEEN_REFILLS, SLOTS_OF_A_REFILL, ROWS_OF_A_STEP
cdef double LEAST_PROMISE, MOST_SURPRISE, MOST_GAIN_OF_SHARING, HEAT_OF_A_REFILL

@cython.final
cdef class Planner:
    cdef Annealer blocks
    cdef Arena arena
    cdef Costs costs
    cdef Forecast forecast
    cdef Skeleton skeleton
    cdef Witness witness
    cdef unsigned char[::1] white, is_changed
    cdef const int[::1] old_lengths
    cdef const double[::1] worths
    cdef int size, shunned, shunned_slot, era
    cdef bint has_draft
    cdef double survival, most_loss, worth_of_looks, worth_of_the_fill, of_lines, of_blocks, cost
    cdef double breaches, first_breaches, most_breaches

    @cython.locals(heat=double, cold=double, cooling=double, lowest=double, counts=bint,
                   has_moved=bint, step=int)
    cpdef tuple anneal(self, const int[::1] cells, int steps, temperatures, tabu, tick)
    @cython.locals(slot=int)
    cdef int refresh(self) except -1
    cdef tuple grid(self)
    cdef double final_cost(self) noexcept
    @cython.locals(has_changed=bint, _slot=int)
    cdef bint witnessed_step(self, Witness witness, const int[::1] cells, double heat) except -1
    cdef double leeway(self, double heat) noexcept
    @cython.locals(is_free=bint, slot=int)
    cdef int random_slot(self) noexcept
    @cython.locals(value=double, is_judged=bint)
    cdef bint step(self, const int[::1] cells, double heat) except -1
    @cython.locals(kind=int, is_made=bint, word=int, slot=int, count=int)
    cdef bint move(self, const int[::1] cells) except -1
    @cython.locals(length=int, step=int, spare=int, shift=int, start=int, cell=int, at=int)
    cdef bint reshape(self, int slot, int word) except -1
    @cython.locals(is_recoloured=int, at=int, cell=int)
    cdef bint follow_the_blocks(self) except -1
    @cython.locals(cheapest=int, least=double, value=double, at=int)
    cdef bint revive(self) except -1
    @cython.locals(of_blocks=double, most=double, leeway=double, further=double, has_moved=bint)
    cdef bint is_accepted(self, double limit) except -1
    cdef int adopt(self, double of_blocks) except -1
    cdef bint has_a_fill(self, double leeway) except -1
    @cython.locals(_word=int, best=int, best_slot=int, best_promise=double, hope=double, at=int,
                   cost=double, before=double)
    cdef double relaid(self, double most) except? -1
    cdef inline double of_words(self, double shortfall) noexcept
    @cython.locals(total=double, worth=double, slot=int, cell=int, start=int, step=int, at=int)
    cdef double surviving(self) noexcept
