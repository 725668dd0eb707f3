/* The kernels of kernels.c, four bodies or pairs at a time. A register holds two points. */
#include "base/lanes.h"
#include "world/kernels.h"

#ifdef QS_HAS_X86
#include <immintrin.h>

/* x + y of four points, in order, from the points (0, 1) and (2, 3). */
QS_AVX2 QS_INLINE __m256d sums(__m256d first, __m256d second)
{
    __m256d crossed =
        _mm256_add_pd(_mm256_unpacklo_pd(first, second), _mm256_unpackhi_pd(first, second));
    return _mm256_permute4x64_pd(crossed, 0xd8);
}

/* Moves two bodies; returns their moves without signs, and gives their new positions as floats. */
QS_AVX2 QS_INLINE __m256d integrate_two(const qs_bodies *bodies, size_t i, __m256d tick_rate,
                                        __m128 *place)
{
    __m256d move = _mm256_div_pd(_mm256_loadu_pd(&bodies->velocity[i].x), tick_rate);
    __m256d next = _mm256_add_pd(_mm256_loadu_pd(&bodies->position[i].x), move);
    _mm256_storeu_pd(&bodies->next[i].x, next);
    *place = _mm256_cvtpd_ps(next);
    return _mm256_andnot_pd(_mm256_set1_pd(-0.0), move);
}

/* Returns a bit for each of four bodies that needs the slow path. Those that are not moving are
 * carried along harmlessly: they have no velocity, or no position. */
QS_AVX2 QS_INLINE uint64_t integrate_four(const qs_bodies *bodies, size_t i, __m256d tick_rate,
                                          __m256d step)
{
    __m128 low;
    __m128 high;
    __m256d first = integrate_two(bodies, i, tick_rate, &low);
    __m256d second = integrate_two(bodies, i + 2, tick_rate, &high);
    __m256d fast = _mm256_cmp_pd(sums(first, second), step, _CMP_GT_OQ);

    __m256 place = _mm256_set_m128(high, low);
    __m256 outside =
        _mm256_or_ps(_mm256_cmp_ps(_mm256_loadu_ps(&bodies->safe_min[i].x), place, _CMP_NLT_UQ),
                     _mm256_cmp_ps(place, _mm256_loadu_ps(&bodies->safe_max[i].x), _CMP_NLT_UQ));
    /* A body's x and y are the halves of one 64-bit lane; only the upper half's sign is read. */
    __m256 either = _mm256_or_ps(outside, _mm256_moveldup_ps(outside));
    return (uint64_t)_mm256_movemask_pd(_mm256_or_pd(fast, _mm256_castps_pd(either)));
}

QS_AVX2 static void integrate(const qs_bodies *bodies, qs_slice words, double tick_rate,
                              double step)
{
    qs_bodies local =
        *bodies; /* a copy that stores cannot alias, so its pointers stay in registers */
    for (size_t at = words.begin; at < words.end; at++) {
        size_t word = local.moving_words.items[at];
        uint64_t moving = local.moving[word];
        uint64_t slow_path = 0;
        uint64_t groups = (moving | moving >> 1 | moving >> 2 | moving >> 3) & 0x1111111111111111;
        uint32_t i;
        QS_EACH_BIT (i, groups, word)
            slow_path |= integrate_four(&local, i, _mm256_set1_pd(tick_rate), _mm256_set1_pd(step))
                         << i % 64;
        local.slow_path[word] = slow_path & moving;
    }
}

/* The squared offsets along x and y of two pairs. Doubling a key counts both its halves in doubles,
 * by which an address can scale. */
QS_AVX2 QS_INLINE __m256d squared_offsets(uint64_t first, uint64_t second, const qs_vec2 *position)
{
    const double *xy = &position->x;
    __m256d a = _mm256_loadu2_m128d(xy + qs_key_a(2 * second), xy + qs_key_a(2 * first));
    __m256d b = _mm256_loadu2_m128d(xy + qs_key_b(2 * second), xy + qs_key_b(2 * first));
    __m256d offset = _mm256_sub_pd(b, a);
    return _mm256_mul_pd(offset, offset);
}

QS_AVX2 QS_INLINE uint64_t touch_four(const uint64_t *keys, const double *reach,
                                      const qs_vec2 *position)
{
    __m256d even = squared_offsets(keys[0], keys[2], position);
    __m256d odd = squared_offsets(keys[1], keys[3], position);
    __m256d squared = _mm256_add_pd(_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd));
    return (uint64_t)_mm256_movemask_pd(_mm256_cmp_pd(squared, _mm256_loadu_pd(reach), _CMP_LE_OQ));
}

QS_AVX2 static void circles(const qs_pairs *pairs, qs_slice words, const qs_vec2 *position)
{
    for (size_t word = words.begin; word < words.end; word++) {
        const uint64_t *keys = pairs->keys + 64 * word;
        const double *reach = pairs->reach + 64 * word;
        size_t count = qs_pairs_in_word(pairs, word);
        uint64_t touching = 0;
        for (size_t i = 0; i < count; i += 8)
            touching |= (touch_four(keys + i, reach + i, position) |
                         touch_four(keys + i + 4, reach + i + 4, position) << 4)
                        << i;
        pairs->bits[word].touching = touching;
    }
}

const qs_kernels qs_kernels_avx2 = {integrate, circles};
#endif
