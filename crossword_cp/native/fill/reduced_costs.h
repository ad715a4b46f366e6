/* The two loops over rows that dominate max-sum propagation. A column's numbers lie 64 apart. */
#ifndef CROSSWORD_CP_REDUCED_COSTS_H
#define CROSSWORD_CP_REDUCED_COSTS_H

#include "../bits.h"

/* Run a loop with its number of columns as a constant, so that it unrolls over them. */
#define FOR_WIDTH(loop, columns)                                                                  \
    switch (columns) {                                                                            \
        case 1: loop(1); break; case 2: loop(2); break; case 3: loop(3); break;                   \
        case 4: loop(4); break; case 5: loop(5); break; case 6: loop(6); break;                   \
        default: loop(columns);                                                                   \
    }

/* Keep the rows whose value, with the messages into `columns`, is at least `least`. Write those
   sums too, and return their number. `out` may be `rows`. */
static inline int keep_worthy(int32_t *out, int64_t *__restrict sums, const int32_t *rows, int count,
                              const int64_t *values, const uint8_t *letters, int stride,
                              const int32_t *__restrict columns, int column_count,
                              const int64_t *incoming, int64_t least) {
    int kept = 0;
#define KEEP(width)                                                                               \
    for (int i = 0; i < count; i++) {                                                             \
        int32_t row = rows[i];                                                                    \
        const uint8_t *word = letters + (size_t)row * stride;                                     \
        int64_t sum = values[row];                                                                \
        for (int j = 0; j < (width); j++) sum += incoming[64 * columns[j] + word[columns[j]]];    \
        out[kept] = row;                                                                          \
        sums[kept] = sum;                                                                         \
        kept += sum >= least;                                                                     \
    }
    FOR_WIDTH(KEEP, column_count)
    return kept;
}

/* Raise `most[64 * j + letter]` to the sum of each row with that letter in the j-th of `columns`,
   and return the highest sum. */
static inline int64_t max_marginals(int64_t *__restrict most, const int64_t *sums,
                                    const int32_t *rows, int count, const uint8_t *letters,
                                    int stride, const int32_t *columns, int column_count) {
    int64_t top = INT64_MIN;
#define RAISE(width)                                                                              \
    for (int i = 0; i < count; i++) {                                                             \
        const uint8_t *word = letters + (size_t)rows[i] * stride;                                 \
        int64_t sum = sums[i];                                                                    \
        top = sum > top ? sum : top;                                                              \
        for (int j = 0; j < (width); j++) {                                                       \
            int64_t *at = most + 64 * j + word[columns[j]];                                       \
            *at = sum > *at ? sum : *at;                                                          \
        }                                                                                         \
    }
    FOR_WIDTH(RAISE, column_count)
    return top;
}

#endif
