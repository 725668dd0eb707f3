/* The kernels of kernels.c, two bodies or pairs at a time. A register holds one point. */
#include "base/lanes.h"
#include "world/kernels.h"

/* x + y of each of two points. */
QS_INLINE qs_xy sums(qs_xy first, qs_xy second)
{
    return (qs_xy){first[0], second[0]} + (qs_xy){first[1], second[1]};
}

/* Returns a bit for each of two bodies that needs the slow path. One that is not moving is carried
 * along harmlessly: it has no velocity, or no position. */
QS_INLINE uint64_t integrate_two(const qs_bodies *bodies, size_t i, double tick_rate, double step)
{
    qs_xy moves[] = {qs_xy_load(&bodies->velocity[i]) / tick_rate,
                     qs_xy_load(&bodies->velocity[i + 1]) / tick_rate};
    qs_xy first = qs_xy_load(&bodies->position[i]) + moves[0];
    qs_xy second = qs_xy_load(&bodies->position[i + 1]) + moves[1];
    memcpy(&bodies->next[i], &first, sizeof first);
    memcpy(&bodies->next[i + 1], &second, sizeof second);
    unsigned fast = qs_xy_bits((qs_xy_mask)(sums(qs_xy_abs(moves[0]), qs_xy_abs(moves[1])) > step));

    qs_floats place = qs_xy_narrow(first, second);
    unsigned inside = qs_floats_bits((qs_floats_load(&bodies->safe_min[i]) < place) &
                                     (place < qs_floats_load(&bodies->safe_max[i])));
    return fast | (unsigned)((inside & 3) != 3) | (unsigned)(inside < 12) << 1;
}

static void integrate(const qs_bodies *bodies, qs_slice words, double tick_rate, double step)
{
    qs_bodies local =
        *bodies; /* a copy that stores cannot alias, so its pointers stay in registers */
    for (size_t at = words.begin; at < words.end; at++) {
        size_t word = local.moving_words.items[at];
        uint64_t moving = local.moving[word];
        uint64_t slow_path = 0;
        uint32_t i;
        QS_EACH_BIT (i, (moving | moving >> 1) & 0x5555555555555555, word)
            slow_path |= integrate_two(&local, i, tick_rate, step) << i % 64;
        local.slow_path[word] = slow_path & moving;
    }
}

QS_INLINE qs_xy squared_offset(uint64_t key, const qs_vec2 *position)
{
    qs_xy offset = qs_xy_load(&position[qs_key_b(key)]) - qs_xy_load(&position[qs_key_a(key)]);
    return offset * offset;
}

static void circles(const qs_pairs *pairs, qs_slice words, const qs_vec2 *position)
{
    for (size_t word = words.begin; word < words.end; word++) {
        const uint64_t *keys = pairs->keys + 64 * word;
        const double *reach = pairs->reach + 64 * word;
        uint64_t touching = 0;
        for (size_t i = 0, count = qs_pairs_in_word(pairs, word); i < count; i += 2) {
            qs_xy squared =
                sums(squared_offset(keys[i], position), squared_offset(keys[i + 1], position));
            touching |= (uint64_t)qs_xy_bits((qs_xy_mask)(squared <= qs_xy_load(reach + i))) << i;
        }
        pairs->bits[word].touching = touching;
    }
}

const qs_kernels qs_kernels_128 = {integrate, circles};
