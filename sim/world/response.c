/* What blockers do to the move of a body that touches them. */
#include "base/lanes.h"
#include "geometry/cone.h"
#include "world/world.h"

static void link_word(qs_links *links, const qs_pairs *pairs, size_t word)
{
    qs_links local = *links; /* a copy that stores cannot alias */
    const qs_pair_bits *bits = &pairs->bits[word];
    uint32_t i;
    QS_EACH_BIT (i, bits->touching & bits->a_blocked, word)
        qs_links_add(&local, qs_key_a(pairs->keys[i]), qs_key_b(pairs->keys[i]), QS_NONE);
    QS_EACH_BIT (i, bits->touching & bits->b_blocked, word)
        qs_links_add(&local, qs_key_b(pairs->keys[i]), qs_key_a(pairs->keys[i]), QS_NONE);
    links->pool.count = local.pool.count;
}

void qs_link_blockers(qs_world *world)
{
    qs_links *links = &world->blockers;
    if (!qs_check_memory(world, qs_links_restart(links, world->bodies.count)) ||
        !(world->bodies.any_flags & QS_IS_BLOCKER) ||
        !qs_check_memory(world, QS_RESERVE(&links->pool, 1 + 2 * world->stats.contacts)))
        return;
    for (int list = 0; list < QS_LIST_COUNT; list++)
        for (size_t word = 0; word < qs_words_for(world->cache.lists[list].count); word++)
            link_word(links, &world->cache.lists[list], word);
}

static const qs_vec2 *present_position(const qs_bodies *bodies, uint32_t blocker, uint32_t moved)
{
    const qs_vec2 *const positions[] = {bodies->position, bodies->next};
    return &positions[blocker < moved][blocker];
}

typedef struct limits {
    qs_xy min, max;
} limits;

/* A position on or outside a side of the blocker's box may not cross that side. */
QS_INLINE limits narrowed(limits so_far, qs_xy from, const qs_rect *bounds, const qs_vec2 *position)
{
    const qs_xy none = {INFINITY, INFINITY};
    qs_xy min = qs_xy_load(position) + qs_xy_load(&bounds->min);
    qs_xy max = qs_xy_load(position) + qs_xy_load(&bounds->max);
    return (limits){qs_xy_max(so_far.min, qs_xy_choose((qs_xy_mask)(from >= max), max, -none)),
                    qs_xy_min(so_far.max, qs_xy_choose((qs_xy_mask)(from <= min), min, none))};
}

qs_rect qs_clamp_limits(const qs_world *world, qs_rect so_far, qs_vec2 from, uint32_t blocker)
{
    limits held =
        narrowed((limits){qs_xy_load(&so_far.min), qs_xy_load(&so_far.max)}, qs_xy_load(&from),
                 &world->bodies.bounds[blocker], &world->bodies.position[blocker]);
    return (qs_rect){qs_xy_vec2(held.min), qs_xy_vec2(held.max)};
}

QS_INLINE limits limits_of(const qs_world *world, uint32_t body, qs_xy from, uint32_t moved)
{
    const qs_bodies *bodies = &world->bodies;
    limits held = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    const qs_link *link;
    QS_EACH_LINK (link, &world->blockers, body)
        if (bodies->flags[link->other] & QS_IS_ALIVE)
            held = narrowed(held, from, &bodies->bounds[link->other],
                            present_position(bodies, link->other, moved));
    return held;
}

qs_rect qs_blocker_limits(const qs_world *world, uint32_t body, qs_vec2 from, uint32_t moved)
{
    limits held = limits_of(world, body, (qs_xy){from.x, from.y}, moved);
    return (qs_rect){qs_xy_vec2(held.min), qs_xy_vec2(held.max)};
}

/* A concave shape can touch in several places, and each has a normal. */
static void push_normals(qs_world *world, const qs_shape *own, const qs_shape *blocker)
{
    qs_gap closest = own->core || blocker->core ? qs_shape_gap(own, blocker)
                                                : qs_circle_gap(own->position, own->radius,
                                                                blocker->position, blocker->radius);
    qs_check_memory(world, QS_PUSH(&world->normals, closest.normal));
    if (qs_piece_count(own) == 1 && qs_piece_count(blocker) == 1)
        return;
    for (uint32_t i = 0; i < qs_piece_count(own); i++) {
        qs_hull own_piece = qs_piece_of(own, i);
        for (uint32_t j = 0; j < qs_piece_count(blocker); j++) {
            qs_hull piece = qs_piece_of(blocker, j);
            if (qs_rects_beyond(own_piece.box, piece.box, own->radius + blocker->radius))
                continue;
            qs_gap gap = qs_piece_gap(&own_piece, own->radius, &piece, blocker->radius);
            if (gap.distance <= 0)
                qs_check_memory(world, QS_PUSH(&world->normals, gap.normal));
        }
    }
}

uint32_t qs_push_blocker_normals(qs_world *world, uint32_t body, qs_vec2 from, uint32_t moved)
{
    const qs_bodies *bodies = &world->bodies;
    size_t before = world->normals.count;
    qs_shape own = qs_shape_at(bodies, body, from);
    /* In `swept`, static blockers are found afresh for each leg. */
    unsigned skipped = world->settings.motion == QS_SWEPT ? QS_IS_STATIC : 0;
    const qs_link *link;
    QS_EACH_LINK (link, &world->blockers, body) {
        if ((bodies->flags[link->other] & (QS_IS_ALIVE | skipped)) != QS_IS_ALIVE)
            continue;
        qs_shape blocker =
            qs_shape_at(bodies, link->other, *present_position(bodies, link->other, moved));
        push_normals(world, &own, &blocker);
    }
    return (uint32_t)(world->normals.count - before);
}

qs_vec2 qs_respond(qs_world *world, uint32_t body, qs_vec2 from, qs_vec2 to, uint32_t moved)
{
    if (world->settings.response != QS_SLIDE) {
        limits held = limits_of(world, body, (qs_xy){from.x, from.y}, moved);
        return qs_xy_vec2(qs_xy_max(qs_xy_min((qs_xy){to.x, to.y}, held.max), held.min));
    }
    world->normals.count = 0;
    uint32_t count = qs_push_blocker_normals(world, body, from, moved);
    qs_vec2 move = qs_sub(to, from);
    qs_vec2 slide = qs_slide_along(move, world->normals.items, count);
    return qs_equal(slide, move) ? to : qs_add(from, slide);
}
