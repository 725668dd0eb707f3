/* Seeded random streams (SplitMix64), the same on every machine. */
#ifndef QS_BASE_RANDOM_H
#define QS_BASE_RANDOM_H

#include <stdint.h>

typedef struct qs_random {
    uint64_t state;
} qs_random;

/* Scrambles a word, one to one. */
static inline uint64_t qs_mix(uint64_t word)
{
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
    return word ^ (word >> 31);
}

/* The two halves of a 128-bit product, laid over each other: a cheap and thorough mix of two words.
 */
static inline uint64_t qs_fold_portable(uint64_t a, uint64_t b)
{
    uint64_t low_high = (a & UINT32_MAX) * (b >> 32) + ((a & UINT32_MAX) * (b & UINT32_MAX) >> 32);
    uint64_t high_low = (a >> 32) * (b & UINT32_MAX) + (low_high & UINT32_MAX);
    return a * b ^ ((a >> 32) * (b >> 32) + (low_high >> 32) + (high_low >> 32));
}

static inline uint64_t qs_fold(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    return a * b ^ (uint64_t)((__uint128_t)a * b >> 64);
#else
    return qs_fold_portable(a, b);
#endif
}

/* Streams with different names are independent, so editing one user of a seed leaves the rest. */
qs_random qs_random_stream(uint64_t seed, const char *name);

uint64_t qs_random_bits(qs_random *random);

/* From 0 to count - 1; `count` must be positive. */
uint32_t qs_random_below(qs_random *random, uint32_t count);

/* Uniform between the two. */
double qs_random_between(qs_random *random, double low, double high);

/* Uniform in the logarithm; both must be positive. */
double qs_random_log_between(qs_random *random, double low, double high);

#endif
