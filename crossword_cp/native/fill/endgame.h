/* The exhaustive search of a small region, whose rows are packed into 32 bits each so that a vector
   sifts many at once. It is compiled for any processor, for AVX2 and for AVX-512, and takes the
   same steps in each. */
#ifndef CROSSWORD_CP_ENDGAME_H
#define CROSSWORD_CP_ENDGAME_H

#include "kernels.h"

enum {
    MOST_CELLS = 39, /* the cell after the last stands for the columns that a slot lacks */
    MOST_SLOTS = 16,
    COLUMNS = 6,
    CODE_BITS = 5,
    PADDING = 16, /* vectors read and write this far past a list */
    MOST_STEPS = 1024
};

/* The search notes each step, for a proof. A decision is DECISION + (cell << CODE_BITS | code). */
enum { CONFLICT, SOLUTION, DECISION };

/* A part of the search that is still to come. Each slot's rows are a list in the arena. */
typedef struct {
    uint32_t codes[MOST_CELLS + 1];
    uint32_t start[MOST_SLOTS], count[MOST_SLOTS];
    int32_t row[MOST_SLOTS]; /* in the slot's table, once it has one left; until then -1 */
    uint32_t stale;          /* the slots to revise */
    uint32_t base, top;      /* its own part of the arena */
    int cell;                /* the one whose codes it is going through, or -1 */
    double share;
} Position;

typedef struct {
    uint32_t packed;
    int32_t row;
} Entry;

typedef struct {
    int cell_count, depth, smaller_slot_weight;
    int64_t work, conflicts, decisions, solutions;
    uint8_t cell_of[MOST_SLOTS][COLUMNS];
    uint8_t slots_at[MOST_CELLS + 1][2];
    uint32_t crossing[MOST_SLOTS][COLUMNS]; /* the other slot, as a bit */
    uint32_t rivals[MOST_SLOTS];            /* the slots that may not take the same row */
    Entry *entries[MOST_SLOTS];             /* hash tables from packed rows to rows */
    int shift[MOST_SLOTS];
    uint32_t *arena;
    Position stack[MOST_CELLS + 2];
    int step_count;
    uint16_t steps[MOST_STEPS];
} Region;

/* The entry of a packed row or, if it has none, the vacant one that it should have. */
INLINE Entry *entry_of(const Region *region, int slot, uint32_t packed) {
    uint32_t at = packed * 0x9E3779B1u >> region->shift[slot];
    Entry *entries = region->entries[slot];
    while (entries[at].packed != packed && entries[at].row >= 0)
        at = (at + 1) & UINT32_MAX >> region->shift[slot];
    return entries + at;
}

/* Keep the rows that have an allowed code in every column, and find the codes that those have. */
typedef int Sift(uint32_t *out, uint32_t *found, const uint32_t *rows, int count,
                 const uint32_t *allowed);

INLINE int sift_packed_portable(uint32_t *out, uint32_t *found, const uint32_t *rows, int count,
                                const uint32_t *allowed) {
    uint32_t allow[COLUMNS], seen[COLUMNS] = {0};
    memcpy(allow, allowed, sizeof allow);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        uint32_t row = rows[i], fits = 1;
        for (int c = 0; c < COLUMNS; c++) fits &= allow[c] >> (row >> CODE_BITS * c & 31);
        out[kept] = row;
        kept += fits;
    }
    for (int i = 0; i < kept; i++)
        for (int c = 0; c < COLUMNS; c++) seen[c] |= 1u << (out[i] >> CODE_BITS * c & 31);
    memcpy(found, seen, sizeof seen);
    return kept;
}

#ifdef HAS_AVX2_KERNELS
#define AVX512F __attribute__((target("avx512f,avx512vl,avx2,bmi,bmi2,popcnt")))

/* For each set of eight lanes, their numbers, a byte each. */
static uint64_t lanes_in[256];

/* Lane c of the result is the union of the lanes of seen[c]. */
AVX2 INLINE __m256i unions(const __m256i *seen) {
    __m256i two[3], four[2];
    for (int i = 0; i < 3; i++)
        two[i] = _mm256_unpacklo_epi32(seen[2 * i], seen[2 * i + 1]) |
                 _mm256_unpackhi_epi32(seen[2 * i], seen[2 * i + 1]);
    for (int i = 0; i < 2; i++)
        four[i] = _mm256_unpacklo_epi64(two[2 * i], two[i + 1]) |
                  _mm256_unpackhi_epi64(two[2 * i], two[i + 1]);
    return _mm256_permute2x128_si256(four[0], four[1], 0x20) |
           _mm256_permute2x128_si256(four[0], four[1], 0x31);
}

AVX2 INLINE int sift_packed_avx2(uint32_t *out, uint32_t *found, const uint32_t *rows, int count,
                                 const uint32_t *allowed) {
    const __m256i one = _mm256_set1_epi32(1), code = _mm256_set1_epi32(31);
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    __m256i allow[COLUMNS], seen[COLUMNS], codes[COLUMNS];
    for (int c = 0; c < COLUMNS; c++) {
        allow[c] = _mm256_set1_epi32(allowed[c]);
        seen[c] = _mm256_setzero_si256();
    }
    int kept = 0;
    for (int i = 0; i < count; i += 8) {
        __m256i eight = _mm256_loadu_si256((const __m256i *)(rows + i));
        __m256i fits = _mm256_cmpgt_epi32(_mm256_set1_epi32(count - i), lanes);
        for (int c = 0; c < COLUMNS; c++) {
            codes[c] = _mm256_srli_epi32(eight, CODE_BITS * c) & code;
            fits &= _mm256_srlv_epi32(allow[c], codes[c]);
        }
        int mask = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(fits, 31)));
        __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(lanes_in + mask)));
        _mm256_storeu_si256((__m256i *)(out + kept), _mm256_permutevar8x32_epi32(eight, order));
        kept += bit_count(mask);
        for (int c = 0; c < COLUMNS; c++) seen[c] |= _mm256_sllv_epi32(fits & one, codes[c]);
    }
    _mm256_storeu_si256((__m256i *)found, unions(seen));
    return kept;
}

AVX512F INLINE int sift_packed_avx512(uint32_t *out, uint32_t *found, const uint32_t *rows,
                                      int count, const uint32_t *allowed) {
    const __m512i one = _mm512_set1_epi32(1);
    __m512i allow[COLUMNS], seen[COLUMNS], sets[COLUMNS];
    for (int c = 0; c < COLUMNS; c++) {
        allow[c] = _mm512_set1_epi32(allowed[c]);
        seen[c] = _mm512_setzero_si512();
    }
    int kept = 0;
    for (int i = 0; i < count; i += 16) {
        __m512i sixteen = _mm512_loadu_si512(rows + i), barred = _mm512_setzero_si512();
        for (int c = 0; c < COLUMNS; c++) {
            /* A rotation reads only the lowest five bits of its count. */
            sets[c] = _mm512_rolv_epi32(one, _mm512_srli_epi32(sixteen, CODE_BITS * c));
            barred |= sets[c] & ~allow[c];
        }
        __mmask16 listed = _bzhi_u32(0xFFFF, count - i < 16 ? count - i : 16);
        __mmask16 fits = _mm512_mask_testn_epi32_mask(listed, barred, barred);
        _mm512_storeu_si512(out + kept, _mm512_maskz_compress_epi32(fits, sixteen));
        kept += bit_count(fits);
        for (int c = 0; c < COLUMNS; c++)
            seen[c] = _mm512_mask_or_epi32(seen[c], fits, seen[c], sets[c]);
    }
    __m256i halved[COLUMNS];
    for (int c = 0; c < COLUMNS; c++)
        halved[c] = _mm512_castsi512_si256(seen[c]) | _mm512_extracti64x4_epi64(seen[c], 1);
    _mm256_storeu_si256((__m256i *)found, unions(halved));
    return kept;
}
#endif

/* Revise stale slots, fewest rows first, until none is left. 0 is a conflict. */
INLINE int settle(Region *region, Position *at, Sift sift) {
    uint32_t stale = at->stale;
    while (stale) {
        uint32_t least = UINT32_MAX, allowed[COLUMNS], found[8];
        for (uint32_t rest = stale; rest; rest &= rest - 1) {
            uint32_t key = at->count[lowest_bit(rest)] * MOST_SLOTS + lowest_bit(rest);
            least = key < least ? key : least;
        }
        uint32_t slot = least % MOST_SLOTS, count = least / MOST_SLOTS, start = at->start[slot];
        stale ^= 1u << slot;
        const uint8_t *cells = region->cell_of[slot];
        for (int c = 0; c < COLUMNS; c++) allowed[c] = at->codes[cells[c]];
        int is_shared = start < at->base;
        uint32_t own = is_shared ? at->top : start;
        uint32_t kept = sift(region->arena + own, found, region->arena + start, count, allowed);
        region->work += 16 + count / 8;
        if (!kept) return 0;
        at->start[slot] = own;
        at->count[slot] = kept;
        at->top += is_shared ? kept + PADDING : 0;
        for (int c = 0; c < COLUMNS; c++) {
            at->codes[cells[c]] = found[c];
            stale |= region->crossing[slot][c] * (found[c] != allowed[c]);
        }
        if (kept == 1) {
            int32_t row = at->row[slot] = entry_of(region, slot, region->arena[own])->row;
            for (uint32_t rest = region->rivals[slot]; rest; rest &= rest - 1)
                if (at->row[lowest_bit(rest)] == row) return 0;
        }
    }
    at->stale = 0;
    return 1;
}

/* The open cell whose slots have the fewest rows, and a crossing before any other; -1 if none. */
INLINE int choose_cell(const Region *region, const Position *at) {
    uint64_t least = UINT64_MAX;
    for (int cell = 0; cell < region->cell_count; cell++) {
        int one = region->slots_at[cell][0], other = region->slots_at[cell][1];
        uint64_t a = at->count[one], b = at->count[other];
        uint64_t key = (region->smaller_slot_weight - 1) * (a < b ? a : b) + a + b;
        key = (key | (uint64_t)(one == other) << 48) << 8 | cell;
        key |= UINT64_MAX * !has_several(at->codes[cell]);
        least = key < least ? key : least;
    }
    return least == UINT64_MAX ? -1 : (int)(least & 255);
}

/* Search until the stack is empty, `steps` is full or `work` is reached. If it stops at a solution,
   it returns 1 and the solution lies just above the stack. */
INLINE int explore(Region *region, int64_t work, int stop_at_solution, Sift sift) {
    region->step_count = 0;
    while (region->depth && region->work < work && region->step_count < MOST_STEPS) {
        uint16_t *step = region->steps + region->step_count++;
        Position *at = region->stack + region->depth - 1, *next = at + 1;
        int cell = at->cell;
        /* Propagating the loss of each code that has been tried would cost more than it saves. */
        if (cell < 0 || !has_several(at->codes[cell])) {
            if (!settle(region, at, sift)) {
                *step = CONFLICT;
                region->conflicts++;
                region->depth--;
                continue;
            }
            cell = choose_cell(region, at);
        }
        if (cell < 0) {
            *step = SOLUTION;
            region->solutions++;
            region->depth--;
            if (stop_at_solution) return 1;
            continue;
        }
        uint32_t codes = at->codes[cell];
        at->stale |= 1u << region->slots_at[cell][0] | 1u << region->slots_at[cell][1];
        *next = *at;
        at->cell = cell;
        next->cell = -1;
        next->base = at->top;
        at->codes[cell] = codes & (codes - 1);
        next->codes[cell] = codes ^ at->codes[cell];
        next->share = at->share / bit_count(codes);
        at->share -= next->share;
        *step = DECISION + (cell << CODE_BITS | lowest_bit(codes));
        region->decisions++;
        region->depth++;
    }
    return 0;
}

typedef int (*Explorer)(Region *, int64_t, int);

#define DEFINE_EXPLORER(name, target)                                                \
    target static int explore_##name(Region *region, int64_t work, int stop) {       \
        return explore(region, work, stop, sift_packed_##name);                      \
    }

DEFINE_EXPLORER(portable, )
#ifdef HAS_AVX2_KERNELS
DEFINE_EXPLORER(avx2, AVX2)
DEFINE_EXPLORER(avx512, AVX512F)
#endif

/* The quickest that the processor has, of those with vectors of at most that many bits. */
static inline Explorer choose_explorer(int widest_vector) {
#ifdef HAS_AVX2_KERNELS
    if (widest_vector < 256 || !has_avx2()) return explore_portable;
    if (widest_vector >= 512 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512vl"))
        return explore_avx512;
    if (!lanes_in[255])
        for (int set = 1; set < 256; set++)
            lanes_in[set] = lanes_in[set & (set - 1)] << 8 | lowest_bit(set);
    return explore_avx2;
#else
    return explore_portable;
#endif
}

#endif
