from libc.stdint cimport int32_t, int64_t, uint64_t

from crossword_cp.native.fill._branching cimport Branching
from crossword_cp.native.fill._endgame cimport Endgame
from crossword_cp.native.fill._network cimport Network
from crossword_cp.native.fill._proof_log cimport ProofLog

cdef class DepthFirstSearch:
    cdef readonly Network network
    cdef readonly Branching branching
    cdef public Endgame endgame
    cdef public ProofLog proof_log
    cdef bint in_endgame
    cdef int64_t solutions_before_endgame
    cdef int32_t *decided_place
    cdef uint64_t *tried
    cdef uint64_t *reasons
    cdef uint64_t *conflict_set
    cdef double *share
    cdef uint64_t *phase_hint
    cdef bint failed_at_root, in_conflict, has_target, has_phase_hint
    cdef double target
    cdef int deepest_weighed
    cdef readonly bint exhausted
    cdef readonly int64_t solutions, conflicts, decisions

    cdef int depth_first(self, int64_t work, int64_t conflicts, bint stop_at_solution) except -1 nogil
    cdef int search_endgame(self, int64_t work, bint stop_at_solution) except -1 nogil
    cdef int symbol_for(self, int place, uint64_t symbols) noexcept nogil
    cdef double log_size(self) noexcept nogil
    cdef double upper_bound(self) noexcept nogil
    cdef int drop_poor_rows(self) except -1 nogil
    cdef int decide(self, int place) except -1 nogil
    cdef int try_next_symbol(self) except -1 nogil
    cdef int refute(self) except -1 nogil
    cdef void record(self, int consistent) noexcept nogil
    cdef void conflict_with_every_level(self) noexcept nogil
