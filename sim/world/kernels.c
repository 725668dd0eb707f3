#include "world/kernels.h"

static void integrate(const qs_bodies *bodies, qs_slice words, double tick_rate, double step)
{
    for (size_t at = words.begin; at < words.end; at++) {
        size_t word = bodies->moving_words.items[at];
        uint64_t slow_path = 0;
        uint32_t i;
        QS_EACH_BIT (i, bodies->moving[word], word) {
            qs_vec2 move = qs_divide(bodies->velocity[i], tick_rate);
            qs_vec2 next = qs_add(bodies->position[i], move);
            bodies->next[i] = next;
            if (qs_is_fast(move, step) || !qs_is_in_safe_range(bodies, i, next))
                slow_path |= qs_bit(i);
        }
        bodies->slow_path[word] = slow_path;
    }
}

static void circles(const qs_pairs *pairs, qs_slice words, const qs_vec2 *position)
{
    for (size_t word = words.begin; word < words.end; word++) {
        uint64_t touching = 0;
        for (size_t i = 64 * word; i < 64 * word + 64 && i < pairs->count; i++) {
            uint64_t key = pairs->keys[i];
            touching |= (uint64_t)qs_circles_touch(position[qs_key_a(key)], position[qs_key_b(key)],
                                                   pairs->reach[i])
                        << i % 64;
        }
        pairs->bits[word].touching = touching;
    }
}

qs_kernels qs_kernels_for(qs_vector_path path)
{
#ifdef QS_HAS_X86
    if (path == QS_PATH_AVX2)
        return qs_kernels_avx2;
#endif
    return path == QS_PATH_128 ? qs_kernels_128 : (qs_kernels){integrate, circles};
}
