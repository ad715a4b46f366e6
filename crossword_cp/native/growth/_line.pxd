cimport cython

from crossword_cp.native.growth._records cimport Records
from crossword_cp.native.growth._trie cimport Trie
from crossword_cp.native.growth.scans cimport Node, Scan

@cython.final
cdef class Line:
    cdef Trie trie
    cdef Node *nodes
    cdef Scan scan
    cdef Records memos, pairs, answers, messages
    cdef int length, symbols
    cdef int[::1] typed
    cdef float rests[64]

    cdef void find_fits(self) noexcept
    cdef float message(self, int symbol, int place) noexcept
    cdef float ending(self, int at, int place) noexcept
    cdef float continuing(self, int child, int place) noexcept
    cdef float rest(self, int at, int place) noexcept
    cdef void join_spans(self, float *answers) noexcept
    cdef void affinities(self, int place, float *ratios) noexcept
