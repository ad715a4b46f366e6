cimport cython

from crossword_cp.native.construct._messages cimport Messages

cdef int ROUNDS_OF_SHARING

@cython.final
cdef class Forecast:
    cdef Messages messages
    cdef unsigned char[::1] white, is_settled, lengths, is_stale, is_crossed
    cdef short[::1] letters, slot_at
    cdef int[::1] records, weights_at, changed, crossed
    cdef float[::1] agreements, flows, levels, prices
    cdef double[::1] total
    cdef int stride, size, changes, first_stale, crossings
    cdef float most_shared, safe_level, easing, price, price_of_a_forced_word

    cdef inline int step_at(self, int place) noexcept
    cdef inline int cell_at(self, int place) noexcept
    cdef inline int crossing(self, int place) noexcept
    cdef inline float weight(self, int place, int letter) noexcept
    cdef inline float share_at(self, int place) noexcept
    @cython.locals(lack=float, eased=float)
    cdef inline float price_of(self, float level) noexcept
    @cython.locals(at=int)
    cdef void begin_a_move(self) noexcept
    cdef inline void make_stale(self, int slot) noexcept
    @cython.locals(near=int)
    cdef void recolour(self, int cell) noexcept
    @cython.locals(cell=int, step=int, length=int, at=int)
    cdef void find_slot(self, int place) noexcept
    cdef inline void set_length(self, int slot, int length) noexcept
    @cython.locals(dead=int, at=int, slot=int, record=int)
    cpdef int look_up(self) except -2
    @cython.locals(at=int)
    cpdef double shortfall(self) noexcept
    cdef double eased_shortfall(self) noexcept
    @cython.locals(crossings=int, cell=int)
    cdef void list_open_cells(self) noexcept
    @cython.locals(level=float, weights=int, is_open=bint, at=int, cell=int, place=int)
    cdef void renew(self, int slot) noexcept
    @cython.locals(half=float)
    cdef inline void compare(self, int cell) noexcept
    @cython.locals(flow=float, _round=int, at=int, across=int, down=int)
    cdef double shared(self, int rounds) noexcept
    cdef inline void charge(self, int slot, float price) noexcept
