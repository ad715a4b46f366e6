cimport cython
from libc.stdint cimport uint64_t

from crossword_cp.native.construct._forecast cimport Forecast
from crossword_cp.native.construct._mass cimport WordMass
from crossword_cp.native.construct._messages cimport Messages

cdef int INTACT, BROKEN, DONE, NO_WORD, FEW_WORDS
cdef int MOST_NODES, MOST_WORDS_TRIED, MOST_ROWS_SCANNED
cdef double WEAK, GREED, ODDS_OF_STAYING

@cython.final
cdef class Witness:
    cdef Forecast forecast
    cdef Messages messages
    cdef short[::1] letters
    cdef int[::1] slots, offsets, old_words, rows, first_rows, failures, queue, cells, columns
    cdef unsigned long long[::1] state, trail, masks, supports
    cdef unsigned char[::1] is_queued, is_barred
    cdef object roots_of, taken
    cdef double[::1] values, odds
    cdef int size, statuses, counts, words, trailed, rows_used, queued, nodes, salt, shunned
    cdef int slot_count, work, last_work
    cdef double value, least, price_of_a_root

    cpdef void enter(self, int slot, int word) noexcept
    @cython.locals(value=double)
    cdef bint repair(self, double most_loss, int shunned_slot) except -1
    cdef bint is_weak(self, int slot) noexcept
    cdef inline WordMass mass_of(self, int slot)
    @cython.locals(cell=int, at=int, length=int)
    cdef int old_word(self, int slot) noexcept
    @cython.locals(word=int, slot=int)
    cdef int find_the_broken(self) except -1
    @cython.locals(mask=uint64_t, bit=uint64_t, letter=int, both=float)
    cdef uint64_t letters_possible(self, int cell) noexcept
    cdef inline bint has_its_old_letter(self, int cell) noexcept
    cdef int check(self, int slot, int cell) except -1
    @cython.locals(status=int, count=int)
    cdef int disturb(self, int place) except -1
    cdef inline void enqueue(self, int slot) noexcept
    @cython.locals(is_alive=bint, first=int, at=int, slot=int)
    cdef bint propagate(self) except -1
    @cython.locals(first=int, end=int, best=int, bit=uint64_t, support=uint64_t, at=int, column=int)
    cdef bint revise(self, int slot) except -1
    @cython.locals(kept=int, row=int)
    cdef int sift(self, WordMass mass, int first, int end, int column, uint64_t mask) noexcept
    @cython.locals(opened=int, cell=int, column=int)
    cdef int list_open_cells(self, int slot) except -1
    @cython.locals(word=int)
    cdef int list_rows(self, int slot) except -1
    @cython.locals(crossing=int)
    cdef int narrow(self, int slot, int opened) except -1
    @cython.locals(_try=int)
    cdef bint search(self) except -1
    @cython.locals(hardest=int, least=double, ease=double, at=int)
    cdef int hardest_broken_slot(self) noexcept
    @cython.locals(total=double, at=int)
    cdef double most_value(self) noexcept
    @cython.locals(first=int, count=int, best=int, most=double, weight=double, at=int, row=int,
                   last=int)
    cdef int take_the_likeliest(self, int slot) except -2
    @cython.locals(crossing=int, place=int, start=int)
    cdef void weigh_letters(self, int slot, int opened) noexcept
    @cython.locals(at=int)
    cdef bint is_in_use(self, uint64_t word) noexcept
    @cython.locals(seen=set, count=int, at=int, word=int)
    cdef int shared_roots(self) except -1
    @cython.locals(bit=uint64_t)
    cdef int assign(self, int slot, int row) except -1
    cdef inline int change(self, int at, uint64_t value) except -1
    @cython.locals(at=int, word=int, cell=int, column=int, row=int)
    cdef int adopt(self) except -1
