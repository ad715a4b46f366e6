from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef extern from "scans.h" nogil:
    enum:
        BLOCK
        LONGEST
        PLACES

    ctypedef struct Node:
        int end, word, memo
        uint32_t lengths
        float weight
        uint8_t symbol, previous, depth

    ctypedef struct Scan:
        const Node *nodes
        int node_count, symbols, lanes, counted_words, visits
        float *messages
        uint32_t *fits
        float *spans
        float *before
        float *after
        int *visited
        float *prefixes

    void scan_forward(Scan *scan)
    void scan_backward(const Scan *scan, float *outgoing, float *uses, float *memos, float *pairs)
    float dot(const float *one, const float *other, int count)

    int lowest_bit(uint64_t bits)
    int bit_count(uint64_t bits)
    uint64_t bit(int at)
    uint64_t scrambled(uint64_t bits)
