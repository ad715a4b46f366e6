cimport cython
from libc cimport math

@cython.final
cdef class WordMass:
    cdef const double[::1] ease
    cdef double[::1] weights
    cdef int[::1] letters, bucketed, starts, found
    cdef int length, alphabet, size
    cdef double found_weight, typed_ease

    @cython.locals(favour=double, last=double)
    cdef void weigh(self, const int[::1] letters, const double[::1] scores, double score_bias,
                    double best_score)
    @cython.locals(bucket=int)
    cdef void fill_buckets(self) noexcept
    cpdef tuple matching(self, const int[::1] pattern)
    @cython.locals(count=int, end=int, row=int, letter=int)
    cdef int spread(self, const int[::1] pattern, float[::1] numbers, int start) except -1
    @cython.locals(rarest=int, bucket=int, count=int, first=int, total=double)
    cdef int find(self, const int[::1] pattern) noexcept
    @cython.locals(kept=int, row=int)
    cdef int sift(self, int count, int column_start, int letter) noexcept
