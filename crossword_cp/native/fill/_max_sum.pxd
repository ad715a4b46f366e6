cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

cdef extern from "reduced_costs.h" nogil:
    int keep_worthy(int32_t *out, int64_t *sums, const int32_t *rows, int count,
                    const int64_t *values, const uint8_t *letters, int stride,
                    const int32_t *columns, int column_count, const int64_t *incoming, int64_t least)
    int64_t max_marginals(int64_t *most, const int64_t *sums, const int32_t *rows, int count,
                          const uint8_t *letters, int stride, const int32_t *columns, int column_count)

cdef struct Slot:
    const uint8_t *letters
    const int64_t *values
    const int32_t *words
    int width, first, group, count
    int64_t live, top, round
    bint is_stale

cdef struct Mark:
    int64_t used, last_save, bound

@cython.final
cdef class MaxSum:
    cdef list buffers
    cdef Slot *slots
    cdef Mark *marks
    cdef int32_t *mate
    cdef int32_t *slot_of
    cdef int32_t *columns
    cdef uint64_t *letters
    cdef int64_t *messages
    cdef int64_t *most
    cdef int64_t *sums
    cdef int64_t *arena
    cdef int64_t used, capacity, last_save, round, bound, target
    cdef int slot_count, place_count, level, failed
    cdef double least_gain
    cdef readonly int64_t work

    cdef void *allocate(self, size_t count, size_t size) except NULL
    cdef int64_t claim(self, int64_t size) except -1 nogil
    cdef int32_t *rows_of(self, int index) noexcept nogil
    cdef void descend(self) noexcept nogil
    cdef void return_to(self, int level) noexcept nogil
    cdef int64_t make_writable(self, int index) except -1 nogil
    cdef int forbid_letters(self, int place, uint64_t letters) except -1 nogil
    cdef int sift_word(self, int index, int word, bint is_kept) except -1 nogil
    cdef int propagate(self) except -1 nogil
    cdef int drop_taken_words(self, int index) except -1 nogil
    cdef int revise(self, int index) except -1 nogil
    cdef void send(self, int place, int64_t *most, int64_t top, double share) noexcept nogil
