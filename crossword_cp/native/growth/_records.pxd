cimport cython

@cython.final
cdef class Records:
    cdef char *data
    cdef size_t size
    cdef int count, capacity

    cdef void *at(self, int index) noexcept
    cdef void *add(self) except NULL
    cdef void *zeros(self, int count) except NULL
    cdef int reserve(self, int count) except -1
