/* The two loops that see every body and every pair. Each vector version gives the same bits as its
 * portable twin. */
#ifndef QS_WORLD_KERNELS_H
#define QS_WORLD_KERNELS_H

#include "base/cpu.h"
#include "world/pairs.h"

/* For the bodies in a slice of `moving_words`: sets `next` one frame along the velocity, and makes
 * `slow_path` the set of those that move further than `step`, or end outside their safe range. */
typedef void qs_integrate_kernel(const qs_bodies *bodies, qs_slice words, double tick_rate,
                                 double step);

/* For the pairs in some words: sets `touching` where the bounding circles touch. */
typedef void qs_circles_kernel(const qs_pairs *pairs, qs_slice words, const qs_vec2 *position);

typedef struct qs_kernels {
    qs_integrate_kernel *integrate;
    qs_circles_kernel *circles;
} qs_kernels;

qs_kernels qs_kernels_for(qs_vector_path path);

extern const qs_kernels qs_kernels_128, qs_kernels_avx2;

static inline bool qs_is_fast(qs_vec2 move, double step)
{
    return fabs(move.x) + fabs(move.y) > step;
}

static inline bool qs_circles_touch(qs_vec2 a, qs_vec2 b, double squared_reach)
{
    qs_vec2 offset = qs_sub(b, a);
    return qs_dot(offset, offset) <= squared_reach;
}

#endif
