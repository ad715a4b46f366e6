cimport cython
from libc.stdint cimport int32_t, int64_t

from crossword_cp.native.fill._max_sum cimport MaxSum

cdef struct Decision:
    bint is_of_a_word
    int at, choice

@cython.final
cdef class BranchAndBound:
    cdef MaxSum network
    cdef Decision *decisions
    cdef double *failures
    cdef int32_t *best_rows
    cdef double failure, failure_growth, discount
    cdef bint in_conflict
    cdef readonly bint exhausted
    cdef readonly int64_t value

    cdef int start(self, int64_t target) except -1 nogil
    cdef int depth_first(self, int64_t work) except -1 nogil
    cdef int choose_place(self) noexcept nogil
    cdef int64_t charge(self, int place, int letter) noexcept nogil
    cdef int choose_letter(self, int place) noexcept nogil
    cdef bint wake_unsettled(self) noexcept nogil
    cdef int take_best_rows(self) noexcept nogil
    cdef int decide(self, bint is_of_a_word, int at, int choice) except -1 nogil
    cdef int refute(self) except -1 nogil
    cdef void record(self, int consistent) noexcept nogil
