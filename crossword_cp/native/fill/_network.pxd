cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from crossword_cp.native.fill.kernels cimport Kernels, Residue

# A set of levels, as bits.
ctypedef const uint64_t *Levels

cdef struct Table:
    int width
    int stride
    int size
    int blocks
    int list_limit
    bint distinct
    const uint8_t *symbols
    uint64_t *masks
    int32_t *holder
    const double *scores
    float *weight

cdef struct Slot:
    Table *table
    int first
    int count
    int64_t live
    int queued
    float expected

cdef struct Mark:
    int64_t top
    int64_t last_save

@cython.final
cdef class Network:
    cdef Kernels kernels
    cdef list buffers, weights
    cdef int slot_count, place_count, alphabet, span
    cdef Table *tables
    cdef Slot *slots
    cdef int32_t *mate
    cdef int32_t *slot_of
    cdef Residue *residues
    cdef uint64_t *symbols
    cdef uint64_t *limits
    cdef uint64_t *conflict_set
    cdef uint64_t *conflict
    cdef readonly int failed
    cdef readonly int64_t work
    cdef int level
    cdef Mark *marks
    cdef uint64_t *arena
    cdef int64_t top, capacity, last_save
    cdef int32_t *queue
    cdef int queued
    cdef uint64_t *found
    cdef uint64_t *allowed
    cdef int32_t *narrowed
    cdef uint64_t *scratch
    cdef int32_t *listed

    cdef void *allocate(self, size_t count, size_t size) except NULL
    cdef int attach(self, Table *table, object indexed) except -1
    cdef int start_slot(self, int index, bytes allowed) except -1
    cdef int64_t claim(self, int64_t size) except -1 nogil
    cdef void descend(self) noexcept nogil
    cdef void return_to(self, int level) noexcept nogil
    cdef int64_t make_writable(self, int index) except -1 nogil
    cdef int restrict(self, int place, uint64_t symbols, Levels conflict_set) except -1 nogil
    cdef int truncate(self, int index, int end, Levels conflict_set) except -1 nogil
    cdef int first_row(self, int index) noexcept nogil
    cdef int last_row(self, int index) noexcept nogil
    cdef int propagate(self) except -1 nogil
    cdef int revise(self, int index, int forced_place, uint64_t forced) except -1 nogil
    cdef int copy_rows(self, int index, int32_t *rows) noexcept nogil
    cdef int select(self, Table *table, int column, uint64_t held, uint64_t kept, uint64_t *rows,
                    uint64_t *out) noexcept nogil
    cdef int sift(self, Table *table, int32_t *rows, int count, int32_t *out) noexcept nogil
    cdef int settle_bits(self, int index) except -1 nogil
    cdef int revise_bits(self, int index, int64_t source) except -1 nogil
    cdef int conclude_bits(self, int index) except -1 nogil
    cdef int settle_list(self, int index) except -1 nogil
    cdef int conclude(self, int index) except -1 nogil
    cdef void wake_mates(self, Slot *slot) noexcept nogil
    cdef void drop_taken_rows(self, int index) noexcept nogil
    cdef void extend_conflict_set(self, int index, Levels conflict_set) noexcept nogil
    cdef int holder_of(self, Table *table, int row) noexcept nogil
    cdef void enqueue(self, int index) noexcept nogil
    cdef int32_t *rows_of(self, int index) noexcept nogil
