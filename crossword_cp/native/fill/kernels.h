/* The scans that dominate the bitset search, for any processor and for x86-64 with AVX2 or with
   AVX-512. All versions give the same results, and choose_kernels() picks one at run time. */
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

/* A bitset of rows is a whole number of stretches, each of this many 64-bit blocks. */
enum { STRETCH = 16 };

INLINE int64_t blocks_for(int64_t rows) { return (rows / (64 * STRETCH) + 1) * STRETCH; }

/* Where the masks start in a buffer with 64 spare bytes: no vector then spans two cache lines. */
INLINE uint64_t *first_mask(char *buffer) {
    return (uint64_t *)(buffer + (64 - (uintptr_t)buffer % 64) % 64);
}

/* Floats that are not negative have the order of their bits, so an index can be joined to them. */
INLINE int32_t float_order(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE int count_bits(const uint64_t *live, int blocks) {
    int64_t count = 0;
    for (int i = 0; i < blocks; i++) count += bit_count(live[i]);
    return (int)count;
}

/* Write the rows of `live` that are in (or, to exclude, in none of) the masks of `symbols`, and
   count them. */
INLINE int select_bits(uint64_t *out, const uint64_t *live, const uint64_t *masks,
                       uint64_t symbols, int exclude, uint64_t *scratch, int blocks) {
    const uint64_t *any = masks + (size_t)lowest_bit(symbols) * blocks;
    while (symbols &= symbols - 1) {
        const uint64_t *mask = masks + (size_t)lowest_bit(symbols) * blocks;
        for (int i = 0; i < blocks; i++) scratch[i] = any[i] | mask[i];
        any = scratch;
    }
    uint64_t flip = exclude ? ~(uint64_t)0 : 0;
    for (int i = 0; i < blocks; i++) out[i] = live[i] & (any[i] ^ flip);
    return count_bits(out, blocks);
}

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

/* The first block in which two bitsets share a row, or -1. */
typedef int Meet(const uint64_t *one, const uint64_t *other, int blocks);

INLINE int first_meeting(const uint64_t *one, const uint64_t *other, int blocks) {
    int at = 0;
    while (at < blocks && !stretches_meet(one + at, other + at)) at += STRETCH;
    if (at == blocks) return -1;
    while (!(one[at] & other[at])) at++;
    return at;
}

/* The block where a symbol's mask last met the live rows, with a copy of the mask's part there. The
   copies of one place lie together, whereas each mask would cost a cache line of its own. */
typedef struct {
    uint64_t rows;
    int block;
} Residue;

/* Those of `symbols` whose mask meets `live`. */
INLINE uint64_t supported_symbols(const uint64_t *live, const uint64_t *masks, uint64_t symbols,
                                  Residue *residues, int blocks, Meet meet) {
    uint64_t doubtful = 0;
    for (uint64_t rest = symbols; rest; rest &= rest - 1) {
        int symbol = lowest_bit(rest);
        doubtful |= (uint64_t)!(live[residues[symbol].block] & residues[symbol].rows) << symbol;
    }
    for (; doubtful; doubtful &= doubtful - 1) {
        int symbol = lowest_bit(doubtful);
        const uint64_t *mask = masks + (size_t)symbol * blocks;
        int at = meet(live, mask, blocks);
        if (at >= 0) residues[symbol] = (Residue){mask[at], at};
        else symbols ^= bit(symbol);
    }
    return symbols;
}

enum { SPARE_ROWS = 16 };

/* List the set bits. `out` needs room for SPARE_ROWS more than there are. */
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

#define AVX512                                                                                    \
    __attribute__((target("avx512f,avx512vl,avx512bw,avx512vbmi2,avx512vpopcntdq,avx2,bmi,bmi2," \
                          "popcnt")))

AVX512 static int select_bits_avx512(uint64_t *out, const uint64_t *live, const uint64_t *masks,
                                     uint64_t symbols, int exclude, uint64_t *scratch, int blocks) {
    const __m512i flip = _mm512_set1_epi64(exclude ? -1 : 0);
    __m512i counts = _mm512_setzero_si512();
    for (int at = 0; at < blocks; at += STRETCH) {
        __m512i low = _mm512_setzero_si512(), high = low;
        for (uint64_t rest = symbols; rest; rest &= rest - 1) {
            const uint64_t *mask = masks + (size_t)lowest_bit(rest) * blocks + at;
            low |= _mm512_loadu_si512(mask);
            high |= _mm512_loadu_si512(mask + 8);
        }
        low = (low ^ flip) & _mm512_loadu_si512(live + at);
        high = (high ^ flip) & _mm512_loadu_si512(live + at + 8);
        _mm512_storeu_si512(out + at, low);
        _mm512_storeu_si512(out + at + 8, high);
        counts += _mm512_popcnt_epi64(low) + _mm512_popcnt_epi64(high);
    }
    return (int)_mm512_reduce_add_epi64(counts);
}

AVX512 INLINE int first_meeting_avx512(const uint64_t *one, const uint64_t *other, int blocks) {
    for (int at = 0; at < blocks; at += STRETCH) {
        __mmask8 low =
            _mm512_test_epi64_mask(_mm512_loadu_si512(one + at), _mm512_loadu_si512(other + at));
        __mmask8 high = _mm512_test_epi64_mask(_mm512_loadu_si512(one + at + 8),
                                               _mm512_loadu_si512(other + at + 8));
        __mmask16 shared = _mm512_kunpackb(high, low);
        if (shared) return at + lowest_bit(shared);
    }
    return -1;
}

AVX512 static uint64_t supported_symbols_avx512(const uint64_t *live, const uint64_t *masks,
                                                uint64_t symbols, Residue *residues, int blocks) {
    return supported_symbols(live, masks, symbols, residues, blocks, first_meeting_avx512);
}

/* Empty blocks are squeezed out first, a batch at a time, so that no branch depends on them. */
AVX512 static int list_bits_avx512(int32_t *out, const uint64_t *live, int blocks) {
    enum { BATCH = 512 };
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m512i bit_numbers = _mm512_setr_epi64(
        0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x1716151413121110, 0x1F1E1D1C1B1A1918,
        0x2726252423222120, 0x2F2E2D2C2B2A2928, 0x3736353433323130, 0x3F3E3D3C3B3A3938);
    int count = 0;
    for (int start = 0; start < blocks; start += BATCH) {
        int32_t occupied[BATCH];
        int found = 0, end = start + BATCH < blocks ? start + BATCH : blocks;
        for (int at = start; at < end; at += 8) {
            __m512i eight = _mm512_loadu_si512(live + at);
            __mmask8 has_rows = _mm512_test_epi64_mask(eight, eight);
            __m256i numbers = _mm256_add_epi32(lanes, _mm256_set1_epi32(at));
            _mm256_storeu_si256((__m256i *)(occupied + found),
                                _mm256_maskz_compress_epi32(has_rows, numbers));
            found += bit_count(has_rows);
        }
        for (int i = 0; i < found; i++) {
            uint64_t bits = live[occupied[i]];
            __m512i first_row = _mm512_set1_epi32(64 * occupied[i]);
            __m512i numbers = _mm512_mask_compress_epi8(bit_numbers, bits, bit_numbers);
            for (int done = 0; done < bit_count(bits); done += 16) {
                __m512i sixteen = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(numbers));
                _mm512_storeu_si512(out + count + done, first_row | sixteen);
                numbers = _mm512_alignr_epi32(numbers, numbers, 4);
            }
            count += bit_count(bits);
        }
    }
    return count;
}

/* Eight columns of each of eight rows, with a row in each 64-bit lane. */
AVX512 INLINE __m512i load_rows(const int32_t *rows, const uint8_t *symbols, size_t stride) {
    __m128i pairs[4];
    for (int i = 0; i < 4; i++) {
        int64_t one, other;
        memcpy(&one, symbols + rows[2 * i] * stride, sizeof one);
        memcpy(&other, symbols + rows[2 * i + 1] * stride, sizeof other);
        pairs[i] = _mm_set_epi64x(other, one);
    }
    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_set_m128i(pairs[1], pairs[0])),
                              _mm256_set_m128i(pairs[3], pairs[2]), 1);
}

/* Each 64-bit lane of seen[v] has sets for columns v and v + 4. Unite the lanes, by column. */
AVX512 INLINE __m512i column_unions(__m512i seen0, __m512i seen1, __m512i seen2, __m512i seen3) {
    __m512i first = _mm512_unpacklo_epi32(seen0, seen1) | _mm512_unpackhi_epi32(seen0, seen1);
    __m512i second = _mm512_unpacklo_epi32(seen2, seen3) | _mm512_unpackhi_epi32(seen2, seen3);
    __m512i both =
        _mm512_shuffle_i32x4(first, second, 0x44) | _mm512_shuffle_i32x4(first, second, 0xEE);
    both |= _mm512_shuffle_i32x4(both, both, 0xB1);
    const __m512i order = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    return _mm512_maskz_permutexvar_epi32(0x5555, order, both);
}

/* Sift eight rows or more, eight at a time, for an alphabet of at most 32. Each vector has the
   sets of two columns, four apart. `vectors` is a constant, 4 or 8. */
AVX512 INLINE int sift_eights(int32_t *out, uint64_t *found, const int32_t *rows, int count,
                              const uint64_t *allowed, const uint8_t *symbols, int stride,
                              const int vectors) {
    const __m512i one = _mm512_set1_epi32(1);
    __m512i allow[8], seen[8], sets[8];
    for (int v = 0; v < vectors; v++) {
        const uint64_t *pair = allowed + v / 4 * 8 + v % 4;
        allow[v] = _mm512_set1_epi64((uint32_t)pair[0] | pair[4] << 32);
        seen[v] = _mm512_setzero_si512();
    }
    int kept = 0;
    for (int done = 0; done < count; done += 8) {
        /* The last eight overlap those before them, so as not to read past the list. */
        int at = done < count - 8 ? done : count - 8;
        __mmask8 fresh = 0xFF << (done - at);
        __m256i eight = _mm256_loadu_si256((const __m256i *)(rows + at));
        __m512i columns, barred = _mm512_setzero_si512();
#pragma GCC unroll 8
        for (int v = 0; v < vectors; v++) {
            if (v % 4 == 0) columns = load_rows(rows + at, symbols + 2 * v, stride);
            /* A rotation reads only the lowest five bits of its count. */
            sets[v] = _mm512_rolv_epi32(one, _mm512_srli_epi32(columns, v % 4 * 8));
            barred |= sets[v] & ~allow[v];
        }
        __mmask8 fits = _mm512_mask_testn_epi64_mask(fresh, barred, barred);
        _mm256_mask_storeu_epi32(out + kept, 0xFF >> (done - at),
                                 _mm256_mask_compress_epi32(eight, fits, eight));
        kept += bit_count(fits);
#pragma GCC unroll 8
        for (int v = 0; v < vectors; v++)
            seen[v] = _mm512_mask_or_epi64(seen[v], fits, seen[v], sets[v]);
    }
    _mm512_storeu_si512(found, column_unions(seen[0], seen[1], seen[2], seen[3]));
    if (vectors == 8)
        _mm512_storeu_si512(found + 8, column_unions(seen[4], seen[5], seen[6], seen[7]));
    return kept;
}

AVX512 static int sift_rows_avx512(int32_t *out, uint64_t *found, const int32_t *rows, int count,
                                   const uint64_t *allowed, const uint8_t *symbols, int stride,
                                   int width, int alphabet) {
    /* A short list would not repay the setting up. */
    if (alphabet > 32 || width > 16 || count < 16)
        return sift_rows_avx2(out, found, rows, count, allowed, symbols, stride, width, alphabet);
    if (width <= 8) return sift_eights(out, found, rows, count, allowed, symbols, stride, 4);
    return sift_eights(out, found, rows, count, allowed, symbols, stride, 8);
}
#endif

typedef struct {
    int (*select_bits)(uint64_t *, const uint64_t *, const uint64_t *, uint64_t, int, uint64_t *,
                       int);
    int (*count_bits)(const uint64_t *, int);
    uint64_t (*supported_symbols)(const uint64_t *, const uint64_t *, uint64_t, Residue *, int);
    int (*list_bits)(int32_t *, const uint64_t *, int);
    int (*sift_rows)(int32_t *, uint64_t *, const int32_t *, int, const uint64_t *, const uint8_t *,
                     int, int, int);
} Kernels;

#define DEFINE_KERNELS(name, target)                                                              \
    target static int select_bits_##name(uint64_t *out, const uint64_t *live,                     \
                                         const uint64_t *masks, uint64_t symbols, int exclude,    \
                                         uint64_t *scratch, int blocks) {                         \
        return select_bits(out, live, masks, symbols, exclude, scratch, blocks);                  \
    }                                                                                             \
    target static int count_bits_##name(const uint64_t *live, int blocks) {                       \
        return count_bits(live, blocks);                                                          \
    }                                                                                             \
    target static uint64_t supported_symbols_##name(const uint64_t *live, const uint64_t *masks,  \
                                                    uint64_t symbols, Residue *residues,          \
                                                    int blocks) {                                 \
        return supported_symbols(live, masks, symbols, residues, blocks, first_meeting);          \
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

static const Kernels avx512_kernels = {select_bits_avx512, count_bits_avx2,
                                       supported_symbols_avx512, list_bits_avx512,
                                       sift_rows_avx512};

static inline int has_avx512_kernels(void) {
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq");
}

static inline int has_avx2(void) {
    return !getenv("CROSSWORD_CP_PORTABLE") && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}
#endif

/* The quickest that the processor has, of those with vectors of at most that many bits. */
static inline Kernels choose_kernels(int widest_vector) {
#ifdef HAS_AVX2_KERNELS
    if (widest_vector >= 256 && has_avx2())
        return widest_vector >= 512 && has_avx512_kernels() ? avx512_kernels : avx2_kernels;
#endif
    return portable_kernels;
}

#endif
