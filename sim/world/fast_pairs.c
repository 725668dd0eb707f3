/* Under `substep`, the broadphase pairs a fast body with all that is in the box around its move,
 * and most of that is far from its line. So once the slow bodies have arrived, each such pair is
 * tested with the fast body's swept circle, and only those that pass are listed. */
#include "base/select.h"
#include "world/stepped.h"
#include "world/swept_bounds.h"

enum {
    CHUNK = 512 /* in pairs */
};

/* Far more than a million sub-steps can stray from a line by rounding, as a share of the largest
 * coordinate. */
static const double STRAYING = 0x1p-28;

/* Where it will end, to within rounding; or not a number, if a wall, a blocker or a hit may take it
 * off its line or stop it short. */
QS_INLINE qs_xy predict_end(const qs_world *world, uint32_t body, double frame_time)
{
    const qs_bodies *bodies = &world->bodies;
    qs_xy from = qs_xy_load(&bodies->position[body]);
    qs_xy to = from + qs_xy_load(&bodies->velocity[body]) * frame_time;
    qs_xy size = qs_xy_abs(from) + qs_xy_abs(to);
    qs_xy_rect line = {qs_xy_min(from, to) - size * STRAYING,
                       qs_xy_max(from, to) + size * STRAYING};
    qs_xy_rect shape = qs_xy_turning_bounds(bodies, body);
    qs_xy_rect walls = qs_xy_rect_load(&world->bounds);
    bool is_clear = (qs_xy_bits((qs_xy_mask)(walls.min - shape.min < line.min)) &
                     qs_xy_bits((qs_xy_mask)(line.max < walls.max - shape.max))) == 3 &&
                    !(world->grid.solid &&
                      qs_tiles_near(world, (qs_rect){qs_xy_vec2(line.min), qs_xy_vec2(line.max)},
                                    qs_turning_bounds(bodies, body)));
    bool keeps_line = (is_clear || (bodies->traits[body] & QS_IGNORES_WALLS)) &&
                      !(bodies->traits[body] & (QS_STOPS | QS_IS_ATTACHED)) &&
                      !qs_is_blockable(bodies, body) && size[0] + size[1] < 1e100;
    return keeps_line ? to : (qs_xy){NAN, NAN};
}

/* Fast bodies move one at a time. So `a` passes `b` where it is now, and `b` passes `a` where it
 * has ended. Each lane holds one of those two tests, and a lane that is not a number passes. */
QS_INLINE uint8_t sift_pair(const qs_bodies *bodies, uint64_t key, double slack)
{
    uint32_t a = qs_key_a(key);
    uint32_t b = qs_key_b(key);
    const qs_vec2 *const ends[] = {bodies->position, bodies->next};
    unsigned a_moves = (bodies->flags[a] & QS_IS_FAST) != 0;
    unsigned b_moves = (bodies->flags[b] & QS_IS_FAST) != 0;
    qs_xy a_from = qs_xy_load(&bodies->position[a]);
    qs_xy b_from = qs_xy_load(&bodies->position[b]);
    qs_xy a_to = qs_xy_load(&ends[a_moves][a]);
    qs_xy b_to = qs_xy_load(&ends[b_moves][b]);
    qs_xy moves[] = {a_to - a_from, b_to - b_from};
    /* An attached body moves in its root's turn, so without an end `b` may be anywhere. */
    qs_xy offsets[] = {b_from - a_from + 0 * b_to, a_to - b_from};
    qs_xy move_x = {moves[0][0], moves[1][0]};
    qs_xy move_y = {moves[0][1], moves[1][1]};
    qs_xy x = {offsets[0][0], offsets[1][0]};
    qs_xy y = {offsets[0][1], offsets[1][1]};
    qs_xy along = (x * move_x + y * move_y) / (move_x * move_x + move_y * move_y + 1e-200);
    along = qs_xy_min(qs_xy_max(along, (qs_xy){0, 0}), (qs_xy){1, 1});
    x -= move_x * along;
    y -= move_y * along;
    double reach = (bodies->extent[a] + bodies->extent[b]) * (1 + 0x1p-20) + slack;
    return (uint8_t)(~qs_xy_bits((qs_xy_mask)(x * x + y * y > reach * reach)) &
                     (a_moves * QS_SIDE_A + b_moves * QS_SIDE_B));
}

/* Puts each fast body's predicted end in `next`, and returns a bound on the rounding. */
static double predict_ends(const qs_world *world)
{
    const qs_bodies *bodies = &world->bodies;
    double frame_time = 1 / world->tick_rate;
    qs_xy largest = {0, 0};
    for (size_t i = 0; i < bodies->fast.count; i++) {
        uint32_t body = bodies->fast.items[i];
        qs_xy end = predict_end(world, body, frame_time);
        memcpy(&bodies->next[body], &end, sizeof end);
        largest =
            qs_xy_max(qs_xy_abs(end) + qs_xy_abs(qs_xy_load(&bodies->position[body])), largest);
    }
    return (largest[0] + largest[1]) * STRAYING + 1e-90;
}

/* Keeps the pairs that pass, and gives each its verdict in `reaches`. */
static void sift(const qs_world *world, qs_keys *pairs, uint8_t *reaches)
{
    const qs_bodies bodies = world->bodies; /* a copy that stores cannot alias */
    double slack = predict_ends(world);
    size_t kept = 0;
    for (size_t first = 0; first < pairs->count; first += CHUNK) {
        const uint64_t *keys = pairs->items + first;
        size_t count = pairs->count - first < CHUNK ? pairs->count - first : CHUNK;
        uint8_t verdicts[CHUNK + QS_SELECT_SLACK];
        uint16_t passed[CHUNK + QS_SELECT_SLACK];
        for (size_t i = 0; i < count; i++)
            verdicts[i] = sift_pair(&bodies, keys[i], slack);
        count = qs_select(passed, verdicts, count);
        for (size_t i = 0; i < count; i++, kept++) {
            pairs->items[kept] = keys[passed[i]];
            reaches[kept] = verdicts[passed[i]];
        }
    }
    pairs->count = kept;
}

void qs_list_fast_neighbours(qs_world *world, qs_stepped *stepped)
{
    qs_keys *pairs = qs_unlisted_fast_pairs(&world->cache);
    if (!qs_check_memory(world, QS_RESERVE_IN(world->allocator, &stepped->reaches, pairs->count)))
        return;
    sift(world, pairs, stepped->reaches.items);
    qs_list_fast_pairs(world);
    if (world->status == QS_OK)
        qs_check_memory(world, qs_neighbours_build_from(&stepped->neighbours, &world->cache,
                                                        &world->bodies, stepped->reaches.items));
}
