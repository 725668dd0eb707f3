/* With a `margin` of 0, every body gets a box in every frame. Plain circles are then fitted four at
 * a time. Such a box lasts for one move, so a safe range need only keep clear of the bounds. */
#include "world/swept_bounds.h"

#ifdef QS_HAS_X86
#include <immintrin.h>
#endif

/* As in qs_rounding_pad, but for each axis by itself, which is how a test of circles rounds. The
 * skin of `swept` is not by axis, but only holds contacts, which are kept whatever their boxes. */
static const float PAD = 0x1p-21F;
static const float LEAST_PAD = 1e-30F;
static const float LARGEST_PAD = 1e20F; /* any body that needs more is left to qs_fit_due */

typedef struct tight_fitting {
    qs_bodies bodies; /* a copy that stores cannot alias */
    qs_floats walls_min, walls_max;
    double frame_time;
} tight_fitting;

/* For a body and the next. A vector holds x and y of both. False if either is too far out. */
QS_INLINE bool fit_two(const tight_fitting *self, size_t body)
{
    const qs_bodies *bodies = &self->bodies;
    qs_xy first = qs_xy_load(&bodies->position[body]);
    qs_xy second = qs_xy_load(&bodies->position[body + 1]);
    qs_floats from = qs_xy_narrow(first, second);
    qs_floats to =
        qs_xy_narrow(first + qs_xy_load(&bodies->velocity[body]) * self->frame_time,
                     second + qs_xy_load(&bodies->velocity[body + 1]) * self->frame_time);
    qs_floats extent = qs_xy_narrow(qs_xy_load(&bodies->extent[body]), (qs_xy){0});
    extent = QS_SHUFFLE(extent, extent, 0, 0, 1, 1);
    qs_floats min = qs_floats_min(from, to);
    qs_floats max = qs_floats_max(from, to);
    qs_floats pad = (qs_floats_max(max, -min) + extent) * (2 * PAD) + LEAST_PAD;
    qs_floats reach = extent + pad;
    qs_floats_store(&bodies->safe_min[body], self->walls_min + reach);
    qs_floats_store(&bodies->safe_max[body], self->walls_max - reach);
    qs_floats_store(&bodies->box[body], QS_SHUFFLE(min - reach, max + reach, 0, 1, 4, 5));
    qs_floats_store(&bodies->box[body + 1], QS_SHUFFLE(min - reach, max + reach, 2, 3, 6, 7));
    return qs_floats_bits(pad < LARGEST_PAD) == 15;
}

QS_INLINE bool fit_four(const tight_fitting *self, size_t body)
{
    bool fits = fit_two(self, body);
    return fit_two(self, body + 2) && fits;
}

typedef bool four_fitter(const tight_fitting *self, size_t body);

QS_INLINE void mark_fitted(const qs_bodies *bodies, size_t body, uint8_t due)
{
    uint32_t bytes;
    memcpy(&bytes, &bodies->flags[body], sizeof bytes);
    bytes |= QS_IS_CHANGED * 0x01010101U;
    memcpy(&bodies->flags[body], &bytes, sizeof bytes);
    memset(&bodies->due[body], due, sizeof bytes);
}

/* Those that are not four in a row are left to qs_fit_due. */
QS_INLINE void fit_words(const qs_world *world, qs_slice words, four_fitter *fit)
{
    qs_xy_rect walls = qs_xy_rect_load(&world->bounds);
    const tight_fitting self = {world->bodies, qs_xy_narrow(walls.min, walls.min),
                                qs_xy_narrow(walls.max, walls.max), 1 / world->tick_rate};
    uint8_t due = (uint8_t)(world->stats.frame + 1);
    uint64_t starts = qs_are_all_plain(world) ? 0x1111111111111111 : 0;
    for (size_t at = words.begin; at < words.end; at++) {
        size_t word = self.bodies.moving_words.items[at];
        uint64_t moving = self.bodies.moving[word];
        uint64_t fours = moving & moving >> 1 & moving >> 2 & moving >> 3 & starts;
        uint64_t others = moving & ~(15 * fours);
        uint32_t body;
        QS_EACH_BIT (body, fours, word) {
            mark_fitted(&self.bodies, body, due);
            if (!fit(&self, body))
                others |= 15 * qs_bit(body);
        }
        uint32_t list[64];
        if (others)
            qs_fit_due(world, list, qs_list_bits(list, others, word));
    }
}

#ifdef QS_HAS_X86

/* Four points as floats. */
QS_AVX2 QS_INLINE __m256 narrow_four(__m256d first, __m256d second)
{
    return _mm256_set_m128(_mm256_cvtpd_ps(second), _mm256_cvtpd_ps(first));
}

/* The same bits as fit_four. */
QS_AVX2 QS_INLINE bool fit_four_avx2(const tight_fitting *self, size_t body)
{
    const qs_bodies *bodies = &self->bodies;
    __m256d first = _mm256_loadu_pd(&bodies->position[body].x);
    __m256d second = _mm256_loadu_pd(&bodies->position[body + 2].x);
    __m256 from = narrow_four(first, second);
    __m256 to =
        narrow_four(first + _mm256_loadu_pd(&bodies->velocity[body].x) * self->frame_time,
                    second + _mm256_loadu_pd(&bodies->velocity[body + 2].x) * self->frame_time);
    __m256 extent = _mm256_permutevar8x32_ps(
        _mm256_castps128_ps256(_mm256_cvtpd_ps(_mm256_loadu_pd(&bodies->extent[body]))),
        _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 3, 3));
    __m256 min = _mm256_min_ps(from, to);
    __m256 max = _mm256_max_ps(from, to);
    __m256 pad = (_mm256_max_ps(max, -min) + extent) * (2 * PAD) + LEAST_PAD;
    __m256 reach = extent + pad;
    _mm256_storeu_ps(&bodies->safe_min[body].x,
                     _mm256_set_m128(self->walls_min, self->walls_min) + reach);
    _mm256_storeu_ps(&bodies->safe_max[body].x,
                     _mm256_set_m128(self->walls_max, self->walls_max) - reach);
    _mm256_storeu2_m128(&bodies->box[body + 2].min_x, &bodies->box[body].min_x,
                        _mm256_shuffle_ps(min - reach, max + reach, 0x44));
    _mm256_storeu2_m128(&bodies->box[body + 3].min_x, &bodies->box[body + 1].min_x,
                        _mm256_shuffle_ps(min - reach, max + reach, 0xee));
    return _mm256_movemask_ps(_mm256_cmp_ps(pad, _mm256_set1_ps(LARGEST_PAD), _CMP_LT_OQ)) == 255;
}

QS_AVX2 static void fit_words_avx2(const qs_world *world, qs_slice words)
{
    fit_words(world, words, fit_four_avx2);
}

#endif

void qs_fit_tightly(const qs_world *world, qs_slice words)
{
#ifdef QS_HAS_X86
    if (world->vector_path == QS_PATH_AVX2) {
        fit_words_avx2(world, words);
        return;
    }
#endif
    fit_words(world, words, fit_four);
}
