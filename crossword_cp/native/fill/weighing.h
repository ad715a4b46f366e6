/* The two loops over rows that dominate belief propagation. A column's numbers lie 64 apart. */
#ifndef CROSSWORD_CP_WEIGHING_H
#define CROSSWORD_CP_WEIGHING_H

#include "../bits.h"

/* A slot's rows lie far apart in its table. */
#define AHEAD 16
#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) (void)(address)
#endif

/* Call a loop with its last argument as a constant, so that it unrolls over the columns. */
#define UNROLLED(call, columns)                                                                   \
    switch (columns) {                                                                            \
        case 1: call(1); break; case 2: call(2); break; case 3: call(3); break;                   \
        case 4: call(4); break; case 5: call(5); break; case 6: call(6); break;                   \
        case 7: call(7); break; case 8: call(8); break; case 9: call(9); break;                   \
        case 10: call(10); break; default: call(columns);                                         \
    }

/* Write each row's prior times `common` times the messages into `columns`, and return the sum. */
static inline double multiply_messages(double *__restrict beliefs, const int32_t *rows, int count,
                                       const uint8_t *symbols, int stride, const int32_t *columns,
                                       int column_count, const double *incoming,
                                       const float *prior, double common) {
    double total = 0;
#define MULTIPLY(width)                                                                           \
    for (int i = 0; i < count; i++) {                                                             \
        int ahead = rows[i + AHEAD < count ? i + AHEAD : i];                                      \
        PREFETCH(symbols + (size_t)ahead * stride);                                               \
        PREFETCH(prior + ahead);                                                                  \
        const uint8_t *row = symbols + (size_t)rows[i] * stride;                                  \
        double belief = common * prior[rows[i]];                                                  \
        for (int j = 0; j < (width); j++) belief *= incoming[64 * columns[j] + row[columns[j]]];  \
        beliefs[i] = belief;                                                                      \
        total += belief;                                                                          \
    }
    UNROLLED(MULTIPLY, column_count)
    return total;
}

/* Add each row's belief to the total of its symbol in each of `columns`. Returns the sum of the
   beliefs, and writes that of their squares. */
static inline double add_beliefs(double *squares, double *__restrict totals, const double *beliefs,
                                 const int32_t *rows, int count, const uint8_t *symbols,
                                 int stride, const int32_t *columns, int column_count) {
    double sum = 0, sum_of_squares = 0;
#define ADD(width)                                                                                \
    for (int i = 0; i < count; i++) {                                                             \
        const uint8_t *row = symbols + (size_t)rows[i] * stride;                                  \
        double belief = beliefs[i];                                                               \
        for (int j = 0; j < (width); j++) totals[64 * columns[j] + row[columns[j]]] += belief;    \
        sum += belief;                                                                            \
        sum_of_squares += belief * belief;                                                        \
    }
    UNROLLED(ADD, column_count)
    *squares = sum_of_squares;
    return sum;
}

#endif
