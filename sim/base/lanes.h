/* The 128-bit vectors that every x86-64 and 64-bit ARM processor has, in the compiler's portable
 * notation. Each lane is ordinary IEEE arithmetic, so results equal those of plain code. */
#ifndef QS_BASE_LANES_H
#define QS_BASE_LANES_H

#include <math.h>
#include <string.h>

#include "quadsweep.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/* For the small functions of a hot loop, whose vectors must stay in registers. */
#define QS_INLINE static inline __attribute__((always_inline))

/* For the rare case of a short function, which then needs no stack frame. */
#define QS_OUT_OF_LINE static __attribute__((noinline))

/* A point, with x and y side by side. A comparison gives a qs_xy_mask. */
typedef double qs_xy __attribute__((vector_size(16)));
typedef int64_t qs_xy_mask __attribute__((vector_size(16)));

typedef float qs_floats __attribute__((vector_size(16)));
typedef int32_t qs_floats_mask __attribute__((vector_size(16)));
typedef qs_floats_mask qs_ints;

/* Four lanes of two vectors, whose own are numbered from 0 to 3 and from 4 to 7. */
#ifdef __clang__
#define QS_SHUFFLE(first, second, ...) __builtin_shufflevector(first, second, __VA_ARGS__)
#else
#define QS_SHUFFLE(first, second, ...) __builtin_shuffle(first, second, (qs_ints){__VA_ARGS__})
#endif

QS_INLINE qs_xy qs_xy_load(const void *pair_of_doubles)
{
    qs_xy xy;
    memcpy(&xy, pair_of_doubles, sizeof xy);
    return xy;
}

QS_INLINE qs_floats qs_floats_load(const void *four_floats)
{
    qs_floats floats;
    memcpy(&floats, four_floats, sizeof floats);
    return floats;
}

QS_INLINE void qs_floats_store(void *four_floats, qs_floats floats)
{
    memcpy(four_floats, &floats, sizeof floats);
}

QS_INLINE void qs_floats_transpose(qs_floats rows[4])
{
    qs_floats low[] = {QS_SHUFFLE(rows[0], rows[1], 0, 4, 1, 5),
                       QS_SHUFFLE(rows[2], rows[3], 0, 4, 1, 5)};
    qs_floats high[] = {QS_SHUFFLE(rows[0], rows[1], 2, 6, 3, 7),
                        QS_SHUFFLE(rows[2], rows[3], 2, 6, 3, 7)};
    rows[0] = QS_SHUFFLE(low[0], low[1], 0, 1, 4, 5);
    rows[1] = QS_SHUFFLE(low[0], low[1], 2, 3, 6, 7);
    rows[2] = QS_SHUFFLE(high[0], high[1], 0, 1, 4, 5);
    rows[3] = QS_SHUFFLE(high[0], high[1], 2, 3, 6, 7);
}

QS_INLINE qs_ints qs_ints_load(const void *four_ints)
{
    return (qs_ints)qs_floats_load(four_ints);
}

QS_INLINE qs_floats qs_floats_of(float each)
{
    return (qs_floats){each, each, each, each};
}

QS_INLINE qs_floats qs_floats_twice(const void *two_floats)
{
    int64_t both;
    memcpy(&both, two_floats, sizeof both);
    return (qs_floats)(qs_xy_mask){both, both};
}

QS_INLINE qs_vec2 qs_xy_vec2(qs_xy xy)
{
    return (qs_vec2){xy[0], xy[1]};
}

QS_INLINE qs_xy qs_xy_choose(qs_xy_mask where, qs_xy chosen, qs_xy otherwise)
{
    return (qs_xy)((where & (qs_xy_mask)chosen) | (~where & (qs_xy_mask)otherwise));
}

QS_INLINE qs_xy qs_xy_abs(qs_xy xy)
{
    return (qs_xy)((qs_xy_mask)xy & INT64_MAX);
}

QS_INLINE qs_floats qs_floats_abs(qs_floats floats)
{
    return (qs_floats)((qs_floats_mask)floats & INT32_MAX);
}

#if defined(__SSE2__)

QS_INLINE qs_xy qs_xy_min(qs_xy a, qs_xy b)
{
    return _mm_min_pd(a, b);
}
QS_INLINE qs_xy qs_xy_max(qs_xy a, qs_xy b)
{
    return _mm_max_pd(a, b);
}

QS_INLINE qs_floats qs_floats_min(qs_floats a, qs_floats b)
{
    return _mm_min_ps(a, b);
}
QS_INLINE qs_floats qs_floats_max(qs_floats a, qs_floats b)
{
    return _mm_max_ps(a, b);
}

QS_INLINE qs_floats qs_floats_sqrt(qs_floats floats)
{
    return _mm_sqrt_ps(floats);
}

/* Two points as floats. */
QS_INLINE qs_floats qs_xy_narrow(qs_xy a, qs_xy b)
{
    return _mm_movelh_ps(_mm_cvtpd_ps(a), _mm_cvtpd_ps(b));
}

/* The first two floats, as a point. */
QS_INLINE qs_xy qs_xy_widen(qs_floats floats)
{
    return _mm_cvtps_pd(floats);
}

/* A bit for each lane. */
QS_INLINE unsigned qs_xy_bits(qs_xy_mask mask)
{
    return (unsigned)_mm_movemask_pd((__m128d)mask);
}
QS_INLINE unsigned qs_floats_bits(qs_floats_mask mask)
{
    return (unsigned)_mm_movemask_ps((__m128)mask);
}

QS_INLINE unsigned qs_floats_signs(qs_floats floats)
{
    return (unsigned)_mm_movemask_ps(floats);
}

/* A bit for each of 64 bytes, set if it has the value. */
QS_INLINE uint64_t qs_bytes_equal(const uint8_t *bytes, uint8_t value)
{
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 64; i += 16)
        bits |= (uint64_t)(unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(
                    _mm_loadu_si128((const __m128i *)(bytes + i)), _mm_set1_epi8((char)value)))
                << i;
    return bits;
}

#else

QS_INLINE qs_xy qs_xy_min(qs_xy a, qs_xy b)
{
    return qs_xy_choose((qs_xy_mask)(a < b), a, b);
}
QS_INLINE qs_xy qs_xy_max(qs_xy a, qs_xy b)
{
    return qs_xy_choose((qs_xy_mask)(a > b), a, b);
}
QS_INLINE qs_floats qs_floats_min(qs_floats a, qs_floats b)
{
    return (qs_floats)(((a < b) & (qs_floats_mask)a) | (~(a < b) & (qs_floats_mask)b));
}
QS_INLINE qs_floats qs_floats_max(qs_floats a, qs_floats b)
{
    return (qs_floats)(((a > b) & (qs_floats_mask)a) | (~(a > b) & (qs_floats_mask)b));
}
QS_INLINE qs_floats qs_floats_sqrt(qs_floats floats)
{
    return (qs_floats){sqrtf(floats[0]), sqrtf(floats[1]), sqrtf(floats[2]), sqrtf(floats[3])};
}
QS_INLINE qs_floats qs_xy_narrow(qs_xy a, qs_xy b)
{
    return (qs_floats){(float)a[0], (float)a[1], (float)b[0], (float)b[1]};
}
QS_INLINE qs_xy qs_xy_widen(qs_floats floats)
{
    return (qs_xy){floats[0], floats[1]};
}
QS_INLINE unsigned qs_xy_bits(qs_xy_mask mask)
{
    return (unsigned)((mask[0] & 1) | (mask[1] & 2));
}

QS_INLINE unsigned qs_floats_bits(qs_floats_mask mask)
{
    mask &= (qs_floats_mask){1, 2, 4, 8};
    return (unsigned)(mask[0] + mask[1] + mask[2] + mask[3]);
}

QS_INLINE unsigned qs_floats_signs(qs_floats floats)
{
    return qs_floats_bits((qs_floats_mask)floats < 0);
}

/* Each equal byte keeps a bit of its own, and a multiplication adds eight of them up. */
QS_INLINE uint64_t qs_bytes_equal(const uint8_t *bytes, uint8_t value)
{
    typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));
    const sixteen_bytes own_bit = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t bits = 0;
    for (int i = 0; i < 64; i += 16) {
        sixteen_bytes some;
        memcpy(&some, bytes + i, sizeof some);
        qs_xy_mask halves = (qs_xy_mask)((sixteen_bytes)(some == value) & own_bit);
        bits |= ((uint64_t)halves[0] * 0x0101010101010101 >> 56 |
                 (uint64_t)halves[1] * 0x0101010101010101 >> 56 << 8)
                << i;
    }
    return bits;
}

#endif

#endif
