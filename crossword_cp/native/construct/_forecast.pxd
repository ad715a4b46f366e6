cimport cython
from libc.stdint cimport uint64_t

from crossword_cp.native.construct._mass cimport WordMass

cdef int DEAD, NEUTRAL, BUCKETS, MOST_NUMBERS, HEAD, ROUNDS_OF_SHARING
cdef double HOPELESS

@cython.final
cdef class Messages:
    cdef list masses
    cdef int alphabet, count, used
    cdef unsigned long long[::1] salts, keys
    cdef int[::1] pattern, records
    cdef float[::1] numbers

    cdef int forget(self) except -1
    cdef bint is_full(self) noexcept
    @cython.locals(bucket=int)
    cdef int record(self, uint64_t key, int length) except -2
    @cython.locals(mass=WordMass)
    cdef int new_record(self, int length) except -2
    @cython.locals(total=float, letter=int)
    cdef double agreement(self, int one, int other) except? -1

@cython.final
cdef class Forecast:
    cdef Messages messages
    cdef unsigned char[::1] white, is_settled
    cdef int stride, size, slots, crossings
    cdef int[::1] letters, starts, lengths, open_cells, slot_at, weights_at, compared, crossed
    cdef int[::1] records
    cdef double[::1] levels, agreements, flows
    cdef double most_shared, safe_level, easing, price, price_of_a_forced_word

    @cython.locals(total=double, lack=double)
    cpdef double shortfall(self) except? -1
    cdef inline int step_at(self, int place) noexcept
    @cython.locals(mass=WordMass)
    cdef WordMass mass_of(self, int slot)
    cdef double ease_of(self, int letter) noexcept
    cdef double log_mass_of(self, int slot) noexcept
    cdef int count_of(self, int slot) noexcept
    cdef inline double weight(self, int place, int letter) noexcept
    @cython.locals(mask=uint64_t, bit=uint64_t, letter=int)
    cdef uint64_t letters_possible(self, int cell) noexcept
    @cython.locals(way=int, step=int, offset=int, cell=int)
    cdef bint find_slots(self) except -1
    @cython.locals(length=int, key=uint64_t, letter=int, record=int, opened=int, place=int,
                   skipped=int)
    cdef bint add(self, int start, int step, int offset) except -1
    @cython.locals(cell=int)
    cdef int compare_crossings(self) except -1
    @cython.locals(flow=double, _round=int)
    cdef void share_levels(self) noexcept
