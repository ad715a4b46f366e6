/* The two passes over a trie that weigh every way to fill a line. Each treats all the places where
   a word may start at once: lane s of a vector is about a word that starts at place s. */
#ifndef CROSSWORD_CP_SCANS_H
#define CROSSWORD_CP_SCANS_H

#include <stdlib.h>
#include <string.h>

#include "../bits.h"

/* No version fuses a multiplication with an addition, so all give the same results. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
#define VECTORISED static __attribute__((target_clones("avx2", "default"), unused))
#else
#define VECTORISED static
#endif

/* A line has fewer than LONGEST places. Numbers by place lie in rows of PLACES, padded with 0. */
enum { BLOCK = 0, LONGEST = 32, PLACES = 2 * LONGEST };

/* A prefix. Nodes lie in depth-first order, so its first child comes next, and `end` is the node
   after all that start with it. Bit n of `lengths` says that a word of n letters starts with it. */
typedef struct {
    int end, word, memo;
    uint32_t lengths;
    float weight;
    uint8_t symbol, previous, depth;
} Node;

typedef struct {
    const Node *nodes;
    int node_count, symbols, lanes, counted_words;
    float *messages;          /* By symbol and place. */
    uint32_t fits[LONGEST];   /* The lengths of word that may start at each place. */
    float spans[LONGEST * LONGEST]; /* The total weight of the words, by length and start. */
    float before[PLACES];     /* The weight of all that may come before a word that starts here. */
    float after[PLACES];      /* The weight of all that may follow a word that ends before here. */
    int visits;
    int *visited;
    float *prefixes;          /* For each visit, the product of the messages on the way to it. */
} Scan;

INLINE void scan_forward_in(Scan *scan, const int lanes) {
    float stack[LONGEST][LONGEST];
    uint32_t any_length = 0;
    for (int s = 0; s < lanes; s++) stack[0][s] = 1, any_length |= scan->fits[s];
    memset(scan->spans, 0, sizeof scan->spans);
    int visits = 0;
    for (int at = 1; at < scan->node_count;) {
        const Node node = scan->nodes[at];
        int is_live = 0;
        float product[LONGEST];
        if (node.lengths & any_length) {
            const float *message = scan->messages + node.symbol * PLACES + node.depth - 1;
            for (int s = 0; s < lanes; s++) {
                float next = stack[node.depth - 1][s] * message[s];
                /* Subnormal numbers would be slow, and weigh nothing. */
                int counts = ((node.lengths & scan->fits[s]) != 0) & (next > 1e-22f);
                product[s] = counts ? next : 0;
                is_live |= counts;
            }
        }
        if (!is_live) {
            at = node.end;
            continue;
        }
        memcpy(scan->prefixes + (size_t)visits * lanes, stack[node.depth - 1], lanes * 4);
        scan->visited[visits++] = at++;
        for (int s = 0; s < lanes; s++) {
            stack[node.depth][s] = product[s];
            scan->spans[node.depth * LONGEST + s] += node.weight * product[s];
        }
    }
    scan->visits = visits;
}

INLINE void scan_backward_in(const Scan *scan, float *outgoing, float *uses, float *memos,
                             float *pairs, const int lanes) {
    float below[LONGEST][LONGEST] = {{0}};
    for (int visit = scan->visits - 1; visit >= 0; visit--) {
        const Node node = scan->nodes[scan->visited[visit]];
        const int depth = node.depth;
        const float *prefix = scan->prefixes + (size_t)visit * lanes;
        const float *message = scan->messages + node.symbol * PLACES + depth - 1;
        float rest[LONGEST], without[LONGEST], ending[LONGEST], through[LONGEST];
        for (int s = 0; s < lanes; s++) {
            float lead = scan->before[s] * prefix[s], stop = node.weight * scan->after[depth + s];
            rest[s] = stop + below[depth][s];
            without[s] = lead * rest[s];
            through[s] = without[s] * message[s];
            ending[s] = lead * stop * message[s];
            below[depth][s] = 0;
        }
        for (int s = 0; s < lanes; s++) below[depth - 1][s] += message[s] * rest[s];
        float *out = outgoing + node.symbol * PLACES + depth - 1;
        for (int s = 0; s < lanes; s++) out[s] += without[s];
        if (node.word >= 0 && node.word < scan->counted_words)
            for (int s = 0; s < lanes; s++) uses[node.word] += ending[s];
        if (memos && node.memo >= 0) memcpy(memos + (size_t)node.memo * lanes, rest, lanes * 4);
        if (pairs) {
            out = pairs + (node.previous * scan->symbols + node.symbol) * PLACES + depth - 1;
            for (int s = 0; s < lanes; s++) out[s] += through[s];
            out = pairs + (node.symbol * scan->symbols + BLOCK) * PLACES + depth;
            for (int s = 0; s < lanes; s++) out[s] += ending[s];
        }
    }
}

/* Fill `spans`, and note the nodes that fit somewhere. `lanes` is 8, 16 or 32. */
VECTORISED void scan_forward(Scan *scan) {
    if (scan->lanes == 8) scan_forward_in(scan, 8);
    else if (scan->lanes == 16) scan_forward_in(scan, 16);
    else scan_forward_in(scan, 32);
}

/* Add up each letter's message by place, and the chance of each counted word. If they are given,
   also fill `memos` with what may follow a node, and `pairs` with the chances of two symbols. */
VECTORISED void scan_backward(const Scan *scan, float *outgoing, float *uses, float *memos,
                              float *pairs) {
    if (scan->lanes == 8) scan_backward_in(scan, outgoing, uses, memos, pairs, 8);
    else if (scan->lanes == 16) scan_backward_in(scan, outgoing, uses, memos, pairs, 16);
    else scan_backward_in(scan, outgoing, uses, memos, pairs, 32);
}

/* The count is a multiple of 8. */
INLINE float dot(const float *one, const float *other, int count) {
    float sums[8] = {0};
    for (int at = 0; at < count; at += 8)
        for (int i = 0; i < 8; i++) sums[i] += one[at + i] * other[at + i];
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

#endif
