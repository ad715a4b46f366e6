/* The scans that dominate the bitset search. Each is written once and compiled twice: for any
   processor, and for x86-64 with AVX2, BMI and POPCNT. choose_kernels() picks at run time. */
#ifndef CROSSWORD_CP_KERNELS_H
#define CROSSWORD_CP_KERNELS_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "bits.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define HAS_AVX2_KERNELS 1
#include <immintrin.h>
#endif

/* Write the rows of `live` that are in (or, to exclude, in none of) the masks of `symbols`. */
INLINE void select_bits(uint64_t *out, const uint64_t *live, const uint64_t *masks,
                        uint64_t symbols, int exclude, uint64_t *scratch, int blocks) {
    const uint64_t *any = masks + (size_t)lowest_bit(symbols) * blocks;
    while (symbols &= symbols - 1) {
        const uint64_t *mask = masks + (size_t)lowest_bit(symbols) * blocks;
        for (int i = 0; i < blocks; i++) scratch[i] = any[i] | mask[i];
        any = scratch;
    }
    uint64_t flip = exclude ? ~(uint64_t)0 : 0;
    for (int i = 0; i < blocks; i++) out[i] = live[i] & (any[i] ^ flip);
}

INLINE int count_bits(const uint64_t *live, int blocks) {
    int count = 0;
    for (int i = 0; i < blocks; i++) count += bit_count(live[i]);
    return count;
}

/* Those of `symbols` whose mask meets `live`. A residue is the block where one last did. */
INLINE uint64_t supported_symbols(const uint64_t *live, const uint64_t *masks, uint64_t symbols,
                                  int32_t *residues, int blocks) {
    uint64_t doubtful = 0;
    for (uint64_t rest = symbols; rest; rest &= rest - 1) {
        int symbol = lowest_bit(rest), at = residues[symbol];
        doubtful |= (uint64_t)!(live[at] & masks[(size_t)symbol * blocks + at]) << symbol;
    }
    for (; doubtful; doubtful &= doubtful - 1) {
        int symbol = lowest_bit(doubtful), at = 0;
        const uint64_t *mask = masks + (size_t)symbol * blocks;
        while (at + 4 <= blocks && !((live[at] & mask[at]) | (live[at + 1] & mask[at + 1]) |
                                     (live[at + 2] & mask[at + 2]) | (live[at + 3] & mask[at + 3])))
            at += 4;
        while (at < blocks && !(live[at] & mask[at])) at++;
        if (at < blocks) residues[symbol] = at;
        else symbols ^= (uint64_t)1 << symbol;
    }
    return symbols;
}

/* List the set bits. `out` needs room for two rows more than there are. */
INLINE int list_bits(int32_t *out, const uint64_t *live, int blocks) {
    const uint64_t guard = (uint64_t)1 << 63;
    int count = 0;
    for (int i = 0; i < blocks; i++) {
        uint64_t bits = live[i];
        int end = count + bit_count(bits);
        /* Most blocks hold at most two rows; writing two blindly avoids a mispredicted loop. */
        out[count] = i * 64 + lowest_bit(bits | guard);
        bits &= bits - 1;
        out[count + 1] = i * 64 + lowest_bit(bits | guard);
        count += 2;
        while (bits &= bits - 1) out[count++] = i * 64 + lowest_bit(bits);
        count = end;
    }
    return count;
}

/* Keep the listed rows whose symbol in `column` is one of `symbols`. */
INLINE int select_rows(int32_t *out, const int32_t *rows, int count, const uint8_t *column,
                       int stride, uint64_t symbols) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int32_t row = rows[i];
        out[kept] = row;
        kept += (symbols >> column[(size_t)row * stride]) & 1;
    }
    return kept;
}

/* The set of symbols that the listed rows have in each column. The vector version works on eight
   columns at a time, so `out` and `symbols` both need seven spare places at their end. */
static void symbols_in_rows_portable(uint64_t *out, const int32_t *rows, int count,
                                     const uint8_t *symbols, int stride, int width) {
    memset(out, 0, width * sizeof *out);
    for (int i = 0; i < count; i++) {
        const uint8_t *row = symbols + (size_t)rows[i] * stride;
        for (int column = 0; column < width; column++) out[column] |= (uint64_t)1 << row[column];
    }
}

#ifdef HAS_AVX2_KERNELS
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

AVX2 static inline __m256i four_symbol_sets(const uint8_t *symbols) {
    int32_t four;
    memcpy(&four, symbols, sizeof four);
    return _mm256_sllv_epi64(_mm256_set1_epi64x(1), _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(four)));
}

AVX2 static void symbols_in_rows_avx2(uint64_t *out, const int32_t *rows, int count,
                                      const uint8_t *symbols, int stride, int width) {
    for (int column = 0; column < width; column += 8) {
        __m256i left = _mm256_setzero_si256(), right = left;
        for (int i = 0; i < count; i++) {
            const uint8_t *row = symbols + (size_t)rows[i] * stride + column;
            left = _mm256_or_si256(left, four_symbol_sets(row));
            right = _mm256_or_si256(right, four_symbol_sets(row + 4));
        }
        _mm256_storeu_si256((__m256i *)(out + column), left);
        _mm256_storeu_si256((__m256i *)(out + column + 4), right);
    }
}
#endif

typedef struct {
    void (*select_bits)(uint64_t *, const uint64_t *, const uint64_t *, uint64_t, int, uint64_t *,
                        int);
    int (*count_bits)(const uint64_t *, int);
    uint64_t (*supported_symbols)(const uint64_t *, const uint64_t *, uint64_t, int32_t *, int);
    int (*list_bits)(int32_t *, const uint64_t *, int);
    int (*select_rows)(int32_t *, const int32_t *, int, const uint8_t *, int, uint64_t);
    void (*symbols_in_rows)(uint64_t *, const int32_t *, int, const uint8_t *, int, int);
} Kernels;

#define DEFINE_KERNELS(name, target)                                                              \
    target static void select_bits_##name(uint64_t *out, const uint64_t *live,                    \
                                          const uint64_t *masks, uint64_t symbols, int exclude,   \
                                          uint64_t *scratch, int blocks) {                        \
        select_bits(out, live, masks, symbols, exclude, scratch, blocks);                         \
    }                                                                                             \
    target static int count_bits_##name(const uint64_t *live, int blocks) {                       \
        return count_bits(live, blocks);                                                          \
    }                                                                                             \
    target static uint64_t supported_symbols_##name(const uint64_t *live, const uint64_t *masks,  \
                                                    uint64_t symbols, int32_t *residues,          \
                                                    int blocks) {                                 \
        return supported_symbols(live, masks, symbols, residues, blocks);                         \
    }                                                                                             \
    target static int list_bits_##name(int32_t *out, const uint64_t *live, int blocks) {          \
        return list_bits(out, live, blocks);                                                      \
    }                                                                                             \
    target static int select_rows_##name(int32_t *out, const int32_t *rows, int count,            \
                                         const uint8_t *column, int stride, uint64_t symbols) {   \
        return select_rows(out, rows, count, column, stride, symbols);                            \
    }                                                                                             \
    static const Kernels name##_kernels = {                                                       \
        select_bits_##name, count_bits_##name,  supported_symbols_##name,                         \
        list_bits_##name,   select_rows_##name, symbols_in_rows_##name};

DEFINE_KERNELS(portable, )
#ifdef HAS_AVX2_KERNELS
DEFINE_KERNELS(avx2, AVX2)
#endif

static inline Kernels choose_kernels(void) {
#ifdef HAS_AVX2_KERNELS
    if (!getenv("CROSSWORD_CP_PORTABLE") && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        return avx2_kernels;
#endif
    return portable_kernels;
}

#endif
