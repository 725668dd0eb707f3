#include "geometry/distance.h"
#include "geometry/near_pieces.h"
#include "geometry/slide.h"
#include "world/world.h"

void qs_touched_blockers_free(const qs_allocator *allocator, qs_touched_blockers *blockers)
{
    qs_blocker_lists_free(allocator, &blockers->lists);
    QS_FREE_ALL_IN(allocator, blockers->blocked_by_later.items, blockers->blocked_by_earlier.items,
                   blockers->sort_scratch.items, blockers->normals.items);
}

/* Appends the pairs that touched at the last final test, and in which `a`, or else `b`, is blocked.
 */
static void list_blocked(qs_keys *blocked, const qs_pairs *pairs, bool a_is_blocked)
{
    uint64_t *next = blocked->items + blocked->count;
    for (size_t word = 0; word < qs_words_for(pairs->count); word++) {
        const qs_pair_bits *bits = &pairs->bits[word];
        uint32_t i;
        QS_EACH_BIT (i, bits->touching & (a_is_blocked ? bits->a_blocked : bits->b_blocked), word)
            *next++ = pairs->keys[i];
    }
    blocked->count = (size_t)(next - blocked->items);
}

/* After a teleport, two bodies no longer touch as they did. */
static void drop_placed(qs_keys *blocked, const uint16_t *traits)
{
    size_t count = 0;
    for (size_t i = 0; i < blocked->count; i++) {
        uint64_t key = blocked->items[count] = blocked->items[i];
        count += !((traits[qs_key_a(key)] | traits[qs_key_b(key)]) & QS_WAS_PLACED);
    }
    blocked->count = count;
}

void qs_find_blockers(qs_world *world)
{
    const qs_pairs *lists = world->cache.lists;
    qs_touched_blockers *blockers = &world->blockers;
    size_t most = (size_t)world->stats.contacts + 1;
    blockers->blocked_by_later.count = blockers->blocked_by_earlier.count = 0;
    if (!world->bodies.blocked_layers || world->settings.response == QS_BLOCK ||
        !qs_check_memory(world,
                         QS_RESERVE_IN(world->allocator, &blockers->blocked_by_later, most) &&
                             QS_RESERVE_IN(world->allocator, &blockers->blocked_by_earlier, most)))
        return;
    list_blocked(&blockers->blocked_by_later, &lists[QS_BASE_PAIRS], true);
    list_blocked(&blockers->blocked_by_later, &lists[QS_DELTA_PAIRS], true);
    list_blocked(&blockers->blocked_by_earlier, &lists[QS_BASE_PAIRS], false);
    list_blocked(&blockers->blocked_by_earlier, &lists[QS_DELTA_PAIRS], false);
    if (world->settings.response == QS_CLAMP && blockers->blocked_by_earlier.count > 1)
        qs_check_memory(world, qs_sort_field(world->allocator, &blockers->blocked_by_earlier,
                                             &blockers->sort_scratch, 32,
                                             qs_bits_in(world->bodies.count - 1)));
    if (world->lifecycle.any_teleports) {
        drop_placed(&blockers->blocked_by_later, world->bodies.traits);
        drop_placed(&blockers->blocked_by_earlier, world->bodies.traits);
    }
}

void qs_list_blockers(qs_world *world, unsigned flag)
{
    qs_blocker_lists *lists = &world->blockers.lists;
    const uint8_t *flags = world->bodies.flags;
    qs_keys by_later = world->blockers.blocked_by_later;
    qs_keys by_earlier = world->blockers.blocked_by_earlier;
    if (!qs_check_memory(world,
                         qs_blocker_lists_restart(world->allocator, lists, world->bodies.count) &&
                             QS_RESERVE_IN(world->allocator, &lists->pool,
                                           1 + by_later.count + by_earlier.count)))
        return;
    for (size_t i = 0; i < by_later.count; i++)
        if (flags[qs_key_a(by_later.items[i])] & flag)
            qs_blocker_lists_add(lists, qs_key_a(by_later.items[i]), qs_key_b(by_later.items[i]));
    for (size_t i = 0; i < by_earlier.count; i++)
        if (flags[qs_key_b(by_earlier.items[i])] & flag)
            qs_blocker_lists_add(lists, qs_key_b(by_earlier.items[i]),
                                 qs_key_a(by_earlier.items[i]));
}

qs_vec2 qs_clamp_for_blockers(const qs_world *world, uint32_t body, qs_vec2 from, qs_vec2 to)
{
    const qs_blocker_link *link;
    QS_EACH_BLOCKER (link, &world->blockers.lists, body)
        to = qs_clamp_for(world, link->other, from, to);
    return to;
}

static void push_piece_normals(qs_world *world, const qs_shape *own, const qs_shape *blocker,
                               double least_depth, qs_normals *normals)
{
    qs_near_pieces near;
    qs_find_near_pieces(&near, own, blocker, own->radius + blocker->radius);
    QS_EACH_NEAR_PIECE (i, &near) {
        qs_hull own_piece = qs_piece_of(own, i);
        QS_EACH_NEAR (j, &near.second, own_piece.box, own->radius + blocker->radius) {
            qs_hull piece = qs_piece_of(blocker, j);
            if (qs_rects_beyond(own_piece.box, piece.box, own->radius + blocker->radius))
                continue;
            qs_separation gap = qs_piece_distance(&own_piece, own->radius, &piece, blocker->radius);
            if (gap.distance <= -least_depth)
                qs_check_memory(world, QS_PUSH_IN(world->allocator, normals, gap.normal));
        }
    }
}

/* A concave shape can touch in several places, and each has a normal. */
static void push_normals(qs_world *world, const qs_shape *own, const qs_shape *blocker,
                         qs_normals *normals)
{
    qs_check_memory(world,
                    QS_PUSH_IN(world->allocator, normals, qs_shape_distance(own, blocker).normal));
    if (qs_piece_count(own) > 1 || qs_piece_count(blocker) > 1)
        push_piece_normals(world, own, blocker, 0, normals);
}

uint32_t qs_push_blocker_normals(qs_world *world, uint32_t body, qs_vec2 from, uint32_t moved,
                                 unsigned skipped, qs_normals *normals)
{
    const qs_bodies *bodies = &world->bodies;
    size_t before = normals->count;
    qs_shape own = qs_shape_at(bodies, body, from);
    const qs_blocker_link *link;
    QS_EACH_BLOCKER (link, &world->blockers.lists, body) {
        if ((bodies->flags[link->other] & (QS_IS_ALIVE | skipped)) != QS_IS_ALIVE)
            continue;
        qs_shape blocker =
            qs_shape_at(bodies, link->other,
                        (link->other < moved ? bodies->next : bodies->position)[link->other]);
        push_normals(world, &own, &blocker, normals);
    }
    return (uint32_t)(normals->count - before);
}

static bool any_opposed(const qs_vec2 *normals, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (qs_dot(normals[i], normals[j]) < -0.999)
                return true;
    return false;
}

/* Whether the body is deep in static blockers on opposite sides. */
static bool is_pinched(qs_world *world, uint32_t body, qs_vec2 at)
{
    const qs_bodies *bodies = &world->bodies;
    qs_shape own = qs_shape_at(bodies, body, at);
    double least_depth = 0x1p-30 * (fabs(at.x) + fabs(at.y) + bodies->extent[body]);
    world->blockers.normals.count = 0;
    const qs_blocker_link *link;
    QS_EACH_BLOCKER (link, &world->blockers.lists, body) {
        qs_shape blocker = qs_shape_at(bodies, link->other, bodies->position[link->other]);
        if ((bodies->flags[link->other] & (QS_IS_ALIVE | QS_IS_STATIC)) ==
            (QS_IS_ALIVE | QS_IS_STATIC))
            push_piece_normals(world, &own, &blocker, least_depth, &world->blockers.normals);
    }
    return any_opposed(world->blockers.normals.items, world->blockers.normals.count);
}

/* One step can take a body into a gap that is a little too narrow, where the normals point at each
 * other and no longer hold it back. It may then only move towards a way out that is near. */
static bool squeezes(qs_world *world, uint32_t body, qs_vec2 from, qs_vec2 move)
{
    qs_vec2 way = qs_unit(move, qs_length(move));
    return is_pinched(world, body, from) &&
           is_pinched(world, body, qs_along(from, way, world->bodies.extent[body]));
}

qs_vec2 qs_respond(qs_world *world, uint32_t body, qs_vec2 from, qs_vec2 to, uint32_t moved)
{
    if (world->settings.response != QS_SLIDE)
        return qs_clamp_for_blockers(world, body, from, to);
    world->blockers.normals.count = 0;
    uint32_t count = qs_push_blocker_normals(world, body, from, moved, 0, &world->blockers.normals);
    qs_vec2 move = qs_sub(to, from);
    qs_vec2 slide = qs_slide_along(move, world->blockers.normals.items, count);
    if (!qs_is_zero(slide) && any_opposed(world->blockers.normals.items, count) &&
        squeezes(world, body, from, slide))
        return from;
    return qs_equal(slide, move) ? to : qs_add(from, slide);
}
