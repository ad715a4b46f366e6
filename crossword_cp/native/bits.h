/* Bit tricks that every compiler spells differently. */
#ifndef CROSSWORD_CP_BITS_H
#define CROSSWORD_CP_BITS_H

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#define INLINE static __forceinline
INLINE int lowest_bit(uint64_t bits) { unsigned long at; _BitScanForward64(&at, bits); return at; }
INLINE int highest_bit(uint64_t bits) { unsigned long at; _BitScanReverse64(&at, bits); return at; }
INLINE int bit_count(uint64_t bits) { return (int)__popcnt64(bits); }
#else
#define INLINE static inline __attribute__((always_inline))
INLINE int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
INLINE int highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }
INLINE int bit_count(uint64_t bits) { return __builtin_popcountll(bits); }
#endif

INLINE uint64_t bit(int at) { return (uint64_t)1 << at; }
INLINE int has_several(uint64_t bits) { return (bits & (bits - 1)) != 0; }
INLINE uint64_t scrambled(uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15u;
    return bits ^ bits >> 29;
}

#endif
