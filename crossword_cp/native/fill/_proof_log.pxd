cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from crossword_cp.native.fill._network cimport Levels, Network

cdef struct Case:
    int64_t start
    int64_t end

cdef struct OpenCase:
    int64_t start
    int first_inner

@cython.final
cdef class ProofLog:
    cdef Network network
    cdef bytes names
    cdef const uint8_t *name_of
    cdef uint8_t *buffer
    cdef int64_t size, capacity, solutions, end_of_cases
    cdef OpenCase *opened
    cdef Case *closed
    cdef uint64_t *conflict_sets
    cdef int closed_count

    cdef void clear(self) noexcept nogil
    cdef int append(self, uint8_t byte) except -1 nogil
    cdef int write_opening(self, int place, int symbol) except -1 nogil
    cdef int write_closing(self, bint is_solution) except -1 nogil
    cdef void adopt_steps(self, Levels conflict_set) noexcept nogil
    cdef void push_closed(self, int64_t start, Levels conflict_set) noexcept nogil
    cdef int open_case(self, int level, int place, int symbol) except -1 nogil
    cdef int close_case(self, int level, Levels conflict_set, int64_t solutions) except -1 nogil
    cdef void abandon_cases(self) noexcept nogil
