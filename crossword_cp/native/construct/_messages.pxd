cimport cython
from libc cimport math
from libc.stdint cimport uint64_t

from crossword_cp.native.construct._mass cimport WordMass

cdef int BUCKETS, MOST_NUMBERS

@cython.final
cdef class Messages:
    cdef list masses
    cdef int alphabet, head, count, used, neutral, dead, era
    cdef unsigned long long[::1] salts, buckets
    cdef int[::1] pattern
    cdef float[::1] numbers

    cpdef int forget(self) except -1
    cdef bint is_full(self) noexcept
    @cython.locals(key=uint64_t, bucket=int, at=int)
    cdef int record(self, const short[::1] letters, int start, int step, int length) except -1
    @cython.locals(mass=WordMass)
    cdef int new_record(self, int length) except -1
    @cython.locals(first=float, second=float, third=float, fourth=float, _four=int, letter=int)
    cdef float agreement(self, Py_ssize_t one, Py_ssize_t other) noexcept
