from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

cdef extern from "../bits.h" nogil:
    int lowest_bit(uint64_t bits)
    int highest_bit(uint64_t bits)
    int bit_count(uint64_t bits)
    uint64_t bit(int at)
    bint has_several(uint64_t bits)
    uint64_t scrambled(uint64_t bits)

cdef extern from "kernels.h" nogil:
    enum:
        SPARE_ROWS

    int64_t blocks_for(int64_t rows)
    uint64_t *first_mask(char *buffer)
    int32_t float_order(float value)

    ctypedef struct Residue:
        pass

    ctypedef struct Kernels:
        int select_bits(uint64_t *out, const uint64_t *live, const uint64_t *masks,
                        uint64_t symbols, int exclude, uint64_t *scratch, int blocks) noexcept nogil
        int count_bits(const uint64_t *live, int blocks) noexcept nogil
        uint64_t supported_symbols(const uint64_t *live, const uint64_t *masks, uint64_t symbols,
                                   Residue *residues, int blocks) noexcept nogil
        int list_bits(int32_t *out, const uint64_t *live, int blocks) noexcept nogil
        int sift_rows(int32_t *out, uint64_t *found, const int32_t *rows, int count,
                      const uint64_t *allowed, const uint8_t *symbols, int stride,
                      int width, int alphabet) noexcept nogil

    Kernels choose_kernels(int widest_vector)

cdef extern from "weighing.h" nogil:
    double multiply_messages(double *beliefs, const int32_t *rows, int count, const uint8_t *symbols,
                           int stride, const int32_t *columns, int column_count,
                           const double *incoming, const float *prior, double common)
    double add_beliefs(double *squares, double *totals, const double *beliefs, const int32_t *rows, int count,
                     const uint8_t *symbols, int stride, const int32_t *columns, int column_count)
