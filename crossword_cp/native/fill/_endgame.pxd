cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from crossword_cp.native.fill._network cimport Network
from crossword_cp.native.fill._proof_log cimport ProofLog

cdef extern from "endgame.h" nogil:
    enum:
        MOST_CELLS
        MOST_SLOTS
        COLUMNS
        CODE_BITS
        PADDING
        SOLUTION
        DECISION

    ctypedef struct Position:
        uint32_t *codes
        uint32_t *start
        uint32_t *count
        int32_t *row
        uint32_t stale, base, top
        int cell
        double share

    ctypedef struct Entry:
        uint32_t packed
        int32_t row

    ctypedef struct Region:
        int cell_count, depth, smaller_slot_weight
        int64_t work, conflicts, decisions, solutions
        uint8_t **cell_of
        uint8_t **slots_at
        uint32_t **crossing
        uint32_t *rivals
        Entry **entries
        int *shift
        uint32_t *arena
        Position *stack
        int step_count
        uint16_t *steps

    ctypedef int (*Explorer)(Region *, int64_t, int) noexcept nogil
    Explorer choose_explorer(int widest_vector)
    Entry *entry_of(const Region *region, int slot, uint32_t packed)

@cython.final
cdef class Endgame:
    cdef Network network
    cdef Region region
    cdef Explorer explore
    cdef int most_cells, most_rows, slot_count
    cdef int slots[MOST_SLOTS]
    cdef int places[MOST_CELLS]
    cdef uint8_t code_of[MOST_CELLS][64]
    cdef uint8_t symbol_of[MOST_CELLS][64]
    cdef int32_t *rows
    cdef Entry *entries
    cdef uint64_t *conflict_set

    cdef bint enter(self, double share) noexcept nogil
    cdef bint find_slots(self) noexcept nogil
    cdef bint find_cells(self) noexcept nogil
    cdef int number_of(self, int index) noexcept nogil
    cdef void pack(self, int number, Entry *entries) noexcept nogil
    cdef void depend_on(self, int index) noexcept nogil
    cdef int log_steps(self, ProofLog log) except -1 nogil
    cdef double share_left(self) noexcept nogil
    cdef list solution(self)
    cdef list unwind(self)
