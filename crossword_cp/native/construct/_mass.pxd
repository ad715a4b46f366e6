cimport cython

@cython.final
cdef class WordMass:
    cdef const int[::1] letters
    cdef const double[::1] ease
    cdef double[::1] weights
    cdef int[::1] heads, sizes, links
    cdef int length, alphabet, size
    cdef double total

    @cython.locals(favour=double, last=double, weight=double)
    cdef void index(self, const double[::1] scores, double score_bias)
    @cython.locals(rarest=int, row=int, count=int, total=double, typed=double)
    cpdef tuple matching(self, const int[::1] pattern)
