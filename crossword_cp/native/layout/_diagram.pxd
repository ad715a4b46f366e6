from libc.stdint cimport int32_t, int64_t, uint64_t

cdef struct Layer:
    int64_t size
    int32_t *arcs
    int limbs
    uint64_t *paths

cdef class Rule:
    cdef int key_words
    cdef readonly int depth, branches
    cdef bint step(self, int layer, uint64_t *key, int branch) noexcept nogil
    cdef bint accepts(self, const uint64_t *key) noexcept nogil
    cdef int measure(self, const uint64_t *key) noexcept nogil

cdef class Diagram:
    cdef Rule rule
    cdef Layer *layers
    cdef readonly int depth, branches, grown
    cdef bint only_counts
    cdef readonly int64_t nodes
    cdef int64_t budget, expanded
    cdef int words
    cdef uint64_t *keys
    cdef uint64_t *next_keys
    cdef int64_t next_room
    cdef int32_t *buckets
    cdef int64_t bucket_count
    cdef int32_t *trail
    cdef bytearray path

    cdef void *resize(self, void *memory, int64_t size) except NULL
    cdef int open_layer(self) except -1
    cdef int pass_counts_down(self) except -1
    cdef int make_room(self, int64_t wanted) except -1
    cdef int64_t bucket_of(self, const uint64_t *key) noexcept nogil
    cdef void expand(self, int64_t stop) noexcept nogil
    cdef double weight(self, int layer, int32_t node) noexcept
