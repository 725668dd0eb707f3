#include <string.h>

#include "geometry/distance.h"
#include "geometry/toi.h"
#include "world/world.h"

static double extent_of(const qs_shape *shape)
{
    return shape->radius + (shape->core ? shape->core->extent : 0);
}

/* A gap or an overlap below this is touching. It is above what any motion mode leaves. */
static double touch_tolerance(const qs_shape *a, const qs_shape *b)
{
    return 0x1p-24 *
               (qs_largest(a->position) + qs_largest(b->position) + extent_of(a) + extent_of(b)) +
           1e-100;
}

static bool has_face(const qs_shape *wall, qs_vec2 outward)
{
    for (uint32_t i = 0; i < qs_piece_count(wall); i++) {
        qs_hull piece = qs_piece_of(wall, i);
        if (qs_has_face(&piece, outward))
            return true;
    }
    return false;
}

/* Where two corners meet, the normal could be that of either side. So this asks instead whether a
 * small move along `one_way` parts the two. */
static bool is_at_face(const qs_shape *wall, qs_vec2 one_way, qs_shape other, double gap,
                       qs_vec2 move)
{
    double lift = 16 * touch_tolerance(wall, &other);
    other.position = qs_along(other.position, one_way, lift);
    qs_separation lifted = qs_shape_distance(wall, &other);
    double leaving = qs_dot(move, lifted.normal);
    double noise = 0x1p-20 * qs_largest(move);
    return lifted.distance - gap > 0x1p-10 * lift && leaving <= noise &&
           (qs_comes_down(one_way, move) || leaving >= -noise || has_face(wall, lifted.normal));
}

bool qs_is_behind_face(const qs_shape *wall, qs_vec2 one_way, const qs_shape *other, qs_vec2 move)
{
    double gap = qs_shape_distance(wall, other).distance;
    double tolerance = touch_tolerance(wall, other);
    return gap <= tolerance && (gap < -tolerance || !is_at_face(wall, one_way, *other, gap, move));
}

/* A step ends with the two overlapping, so this looks back along it to where they first touched. */
static bool stepped_behind_face(const qs_world *world, uint32_t wall_index, uint32_t other_index)
{
    const qs_bodies *bodies = &world->bodies;
    const qs_vec2 *starts = world->one_way.starts.items;
    qs_shape wall = qs_shape_at(bodies, wall_index, starts[wall_index]);
    qs_shape other = qs_shape_at(bodies, other_index, starts[other_index]);
    qs_vec2 move = qs_sub(qs_sub(bodies->position[other_index], other.position),
                          qs_sub(bodies->position[wall_index], wall.position));
    qs_moving_shape still = {bodies->body[wall_index].core, wall.radius, wall.position,
                             .extent = bodies->extent[wall_index]};
    qs_moving_shape moving = {bodies->body[other_index].core, other.radius, other.position, move,
                              .extent = bodies->extent[other_index]};
    double time = qs_time_of_impact(&moving, &still, 0, 1);
    other.position = qs_along(other.position, move, qs_min(time, 1));
    return qs_is_behind_face(&wall, bodies->body[wall_index].extras->one_way, &other, move);
}

static bool passes(const qs_world *world, uint32_t wall_index, uint32_t other_index)
{
    const qs_bodies *bodies = &world->bodies;
    if (!(bodies->traits[wall_index] & QS_IS_ONE_WAY))
        return false;
    if (world->settings.motion != QS_SWEPT)
        return stepped_behind_face(world, wall_index, other_index);
    qs_shape wall = qs_shape_at(bodies, wall_index, bodies->position[wall_index]);
    qs_shape other = qs_shape_at(bodies, other_index, bodies->position[other_index]);
    qs_vec2 one_way = bodies->body[wall_index].extras->one_way;
    double gap = qs_shape_distance(&wall, &other).distance;
    return gap < -touch_tolerance(&wall, &other) ||
           !is_at_face(&wall, one_way, other, gap,
                       qs_sub(bodies->velocity[other_index], bodies->velocity[wall_index]));
}

bool qs_is_passing(const qs_world *world, uint64_t key)
{
    return !world->is_external && (passes(world, qs_key_a(key), qs_key_b(key)) ||
                                   passes(world, qs_key_b(key), qs_key_a(key)));
}

/* ---- Stages ---- */

static bool is_put_behind(const qs_bodies *bodies, uint32_t wall_index, uint32_t other_index)
{
    if (!(bodies->traits[wall_index] & QS_IS_ONE_WAY))
        return false;
    qs_shape wall = qs_shape_at(bodies, wall_index, bodies->position[wall_index]);
    qs_shape other = qs_shape_at(bodies, other_index, bodies->position[other_index]);
    return qs_shape_distance(&wall, &other).distance < -touch_tolerance(&wall, &other);
}

/* Games drop a character through a floor by moving it a little way in. */
static void note_dropped_contacts(qs_world *world, const qs_pairs *pairs)
{
    const qs_bodies *bodies = &world->bodies;
    for (size_t word = 0; word < qs_words_for(pairs->count); word++) {
        uint32_t i;
        QS_EACH_BIT (i, pairs->bits[word].was, word) {
            uint32_t a = qs_key_a(pairs->keys[i]);
            uint32_t b = qs_key_b(pairs->keys[i]);
            if (((bodies->traits[a] | bodies->traits[b]) & QS_WAS_PLACED) &&
                (bodies->flags[a] & bodies->flags[b] & QS_IS_ALIVE) &&
                (is_put_behind(bodies, a, b) || is_put_behind(bodies, b, a)))
                qs_check_memory(
                    world, QS_PUSH_IN(world->allocator, &world->one_way.dropped, pairs->keys[i]));
        }
    }
}

void qs_remember_starts(qs_world *world)
{
    const qs_bodies *bodies = &world->bodies;
    if (!(bodies->any_traits & QS_IS_ONE_WAY) ||
        !qs_check_memory(
            world, QS_RESERVE_IN(world->allocator, &world->one_way.starts, bodies->count + 1)))
        return;
    memcpy(world->one_way.starts.items, bodies->position, bodies->count * sizeof(qs_vec2));
    for (int list = 0; list < QS_LIST_COUNT && world->lifecycle.placed.count > 0; list++)
        note_dropped_contacts(world, &world->cache.lists[list]);
}

static void end_contacts(const qs_pairs *pairs, const qs_keys *sorted)
{
    for (size_t word = 0; word < qs_words_for(pairs->count); word++) {
        uint32_t i;
        QS_EACH_BIT (i, pairs->bits[word].was, word) {
            if (qs_has_key(sorted, pairs->keys[i])) {
                pairs->bits[word].found &= ~qs_bit(i);
                pairs->bits[word].touching &= ~qs_bit(i);
            }
        }
    }
}

void qs_end_dropped_contacts(qs_world *world)
{
    qs_keys *dropped = &world->one_way.dropped;
    if (dropped->count == 0 ||
        !qs_check_memory(world, qs_sort_keys(world->allocator, dropped,
                                             &world->one_way.sort_scratch, world->bodies.count)))
        return;
    for (int list = 0; list < QS_LIST_COUNT; list++)
        end_contacts(&world->cache.lists[list], dropped);
    dropped->count = 0;
}
