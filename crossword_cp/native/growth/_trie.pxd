cimport cython

from crossword_cp.native.growth._records cimport Records
from crossword_cp.native.growth.scans cimport Node

@cython.final
cdef class Trie:
    cdef Records storage, visited, prefixes
    cdef Node *nodes
    cdef int[::1] node_of
    cdef int memos, symbols
    cdef readonly int size

    cdef int close(self, int at) noexcept
    cdef int child(self, int at, int symbol) noexcept
