cimport cython

@cython.final
cdef class Arena:
    cdef unsigned char[::1] buffer, committed, marked
    cdef int used

    cdef int commit(self) except -1
    cdef int undo(self) except -1
    cdef int mark(self) except -1
    cdef int back_to_the_mark(self) except -1
