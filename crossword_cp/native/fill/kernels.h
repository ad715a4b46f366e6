/* The scans that dominate the bitset search. Each is written once and compiled twice: for any
   processor, and for x86-64 with AVX2, BMI and POPCNT. choose_kernels() picks at run time. */
#ifndef CROSSWORD_CP_KERNELS_H
#define CROSSWORD_CP_KERNELS_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "../bits.h"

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

#define STRETCH 16

INLINE int stretches_meet(const uint64_t *one, const uint64_t *other) {
#ifdef __GNUC__
    typedef uint64_t Four __attribute__((vector_size(32), aligned(8), may_alias));
    const Four *a = (const Four *)one, *b = (const Four *)other;
    Four shared = (a[0] & b[0]) | (a[1] & b[1]) | (a[2] & b[2]) | (a[3] & b[3]);
    return (shared[0] | shared[1] | shared[2] | shared[3]) != 0;
#else
    uint64_t shared = 0;
    for (int i = 0; i < STRETCH; i++) shared |= one[i] & other[i];
    return shared != 0;
#endif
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
        while (at + STRETCH <= blocks && !stretches_meet(live + at, mask + at)) at += STRETCH;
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

/* Keep the listed rows that have an allowed symbol in every column, and find the set of symbols
   that those rows have in each. The vector version works on eight columns at a time, so `symbols`
   and `found` need seven spare places at their end, and `allowed` seven that allow everything. */
static int sift_rows_portable(int32_t *out, uint64_t *found, const int32_t *rows, int count,
                              const uint64_t *allowed, const uint8_t *symbols, int stride,
                              int width, int alphabet) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const uint8_t *row = symbols + (size_t)rows[i] * stride;
        uint64_t fits = 1;
        for (int column = 0; column < width; column++) fits &= allowed[column] >> row[column];
        out[kept] = rows[i];
        kept += (int)fits;
    }
    memset(found, 0, width * sizeof *found);
    for (int i = 0; i < kept; i++) {
        const uint8_t *row = symbols + (size_t)out[i] * stride;
        for (int column = 0; column < width; column++) found[column] |= bit(row[column]);
    }
    return kept;
}

#ifdef HAS_AVX2_KERNELS
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

AVX2 INLINE __m256i four_symbol_sets(const uint8_t *symbols) {
    int32_t four;
    memcpy(&four, symbols, sizeof four);
    return _mm256_sllv_epi64(_mm256_set1_epi64x(1), _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(four)));
}

/* `vectors` is a constant in each use, so the loops over it unroll into registers. */
AVX2 INLINE int sift_vectors(int32_t *out, uint64_t *found, const int32_t *rows, int count,
                             const uint64_t *allowed, const uint8_t *symbols, int stride,
                             const int vectors) {
    __m256i allow[4], seen[4], sets[4];
    for (int v = 0; v < vectors; v++) {
        allow[v] = _mm256_loadu_si256((const __m256i *)allowed + v);
        seen[v] = _mm256_setzero_si256();
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int32_t row = rows[i];
        __m256i barred = _mm256_setzero_si256();
        for (int v = 0; v < vectors; v++) {
            sets[v] = four_symbol_sets(symbols + (size_t)row * stride + 4 * v);
            barred = _mm256_or_si256(barred, _mm256_andnot_si256(allow[v], sets[v]));
        }
        int fits = _mm256_testz_si256(barred, barred);
        __m256i keep = _mm256_set1_epi32(-fits);
        for (int v = 0; v < vectors; v++)
            seen[v] = _mm256_or_si256(seen[v], _mm256_and_si256(keep, sets[v]));
        out[kept] = row;
        kept += fits;
    }
    for (int v = 0; v < vectors; v++) _mm256_storeu_si256((__m256i *)found + v, seen[v]);
    return kept;
}

/* For an alphabet of at most 32, whose sets fit eight to a vector. */
AVX2 INLINE int sift_narrow(int32_t *out, uint64_t *found, const int32_t *rows, int count,
                            const uint64_t *allowed, const uint8_t *symbols, int stride) {
    __m256 halves = _mm256_shuffle_ps(_mm256_loadu_ps((const float *)allowed),
                                      _mm256_loadu_ps((const float *)(allowed + 4)), 0x88);
    __m256i allow = _mm256_permute4x64_epi64(_mm256_castps_si256(halves), 0xD8);
    __m256i seen = _mm256_setzero_si256();
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int32_t row = rows[i];
        __m128i eight = _mm_loadl_epi64((const __m128i *)(symbols + (size_t)row * stride));
        __m256i sets = _mm256_sllv_epi32(_mm256_set1_epi32(1), _mm256_cvtepu8_epi32(eight));
        int fits = _mm256_testc_si256(allow, sets);
        seen = _mm256_or_si256(seen, _mm256_and_si256(_mm256_set1_epi32(-fits), sets));
        out[kept] = row;
        kept += fits;
    }
    _mm256_storeu_si256((__m256i *)found, _mm256_cvtepu32_epi64(_mm256_castsi256_si128(seen)));
    _mm256_storeu_si256((__m256i *)found + 1,
                        _mm256_cvtepu32_epi64(_mm256_extracti128_si256(seen, 1)));
    return kept;
}

AVX2 static int sift_rows_avx2(int32_t *out, uint64_t *found, const int32_t *rows, int count,
                               const uint64_t *allowed, const uint8_t *symbols, int stride,
                               int width, int alphabet) {
    if (width <= 8 && alphabet <= 32)
        return sift_narrow(out, found, rows, count, allowed, symbols, stride);
    if (width <= 8) return sift_vectors(out, found, rows, count, allowed, symbols, stride, 2);
    if (width <= 16) return sift_vectors(out, found, rows, count, allowed, symbols, stride, 4);
    return sift_rows_portable(out, found, rows, count, allowed, symbols, stride, width, alphabet);
}
#endif

typedef struct {
    void (*select_bits)(uint64_t *, const uint64_t *, const uint64_t *, uint64_t, int, uint64_t *,
                        int);
    int (*count_bits)(const uint64_t *, int);
    uint64_t (*supported_symbols)(const uint64_t *, const uint64_t *, uint64_t, int32_t *, int);
    int (*list_bits)(int32_t *, const uint64_t *, int);
    int (*sift_rows)(int32_t *, uint64_t *, const int32_t *, int, const uint64_t *, const uint8_t *,
                     int, int, int);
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
    static const Kernels name##_kernels = {select_bits_##name, count_bits_##name,                 \
                                           supported_symbols_##name, list_bits_##name,            \
                                           sift_rows_##name};

DEFINE_KERNELS(portable, )
#ifdef HAS_AVX2_KERNELS
DEFINE_KERNELS(avx2, AVX2)

static inline int has_avx2(void) {
    return !getenv("CROSSWORD_CP_PORTABLE") && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}
#endif

static inline Kernels choose_kernels(void) {
#ifdef HAS_AVX2_KERNELS
    if (has_avx2()) return avx2_kernels;
#endif
    return portable_kernels;
}

#endif
