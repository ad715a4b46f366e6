cimport cython
from libc.stdint cimport uint64_t

from crossword_cp.native.construct._lines cimport Lines

@cython.locals(count=int)
cdef int ones(uint64_t bits) noexcept

@cython.final
cdef class Geometry:
    cdef Lines lines
    cdef unsigned char[::1] white
    cdef const unsigned char[::1] is_open
    cdef int stride, size, first, last
    cdef int cheaters, clumps, walls, necks, strays
    cdef double[::1] integral
    cdef int[::1] order, low, stack, turn

    @cython.locals(bit=uint64_t, every=uint64_t, white=uint64_t, black=uint64_t, above=uint64_t,
                   below=uint64_t)
    cdef void count_blocks(self) noexcept
    @cython.locals(bit=uint64_t, window=uint64_t, fewest=int, blocks=int, left=int, row=int)
    cdef int fewest_blocks_in(self, int rows, int length) noexcept
    @cython.locals(lack=double, total=double, top=int, bottom=int, left=int, right=int, cell=int)
    cdef double shortfall(self, double wanted, int side) noexcept
    @cython.locals(faults=int, along=int, aside=int, cell=int, length=int, checked=int,
                   unchecked=int, is_bad=bint)
    cdef int badly_checked(self, bint rounds_down) noexcept
    @cython.locals(root=int, cell=int, depth=int, reached=int)
    cdef void explore(self) noexcept
