cimport cython

@cython.final
cdef class WordMass:
    cdef const int[::1] letters
    cdef const double[::1] ease
    cdef double[::1] weights
    cdef int[::1] heads, sizes, links, found
    cdef int length, alphabet, size
    cdef double found_weight, typed_ease

    @cython.locals(favour=double, last=double, weight=double)
    cdef void index(self, const double[::1] scores, double score_bias, double best_score)
    cpdef tuple matching(self, const int[::1] pattern)
    @cython.locals(count=int, end=int, row=int, letter=int)
    cdef int spread(self, const int[::1] pattern, float[::1] numbers, int start) except -1
    @cython.locals(rarest=int, row=int, count=int, total=double)
    cdef int find(self, const int[::1] pattern) noexcept
