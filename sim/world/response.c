/* What blockers do to the move of a body that touches them. */
#include "geometry/cone.h"
#include "world/world.h"

static void link_word(qs_links *links, const qs_pairs *pairs, size_t word)
{
    const qs_pair_bits *bits = &pairs->bits[word];
    uint32_t i;
    QS_EACH_BIT (i, bits->touching & bits->a_blocked, word)
        qs_links_add(links, qs_key_a(pairs->keys[i]), qs_key_b(pairs->keys[i]), QS_NONE);
    QS_EACH_BIT (i, bits->touching & bits->b_blocked, word)
        qs_links_add(links, qs_key_b(pairs->keys[i]), qs_key_a(pairs->keys[i]), QS_NONE);
}

void qs_link_blockers(qs_world *world)
{
    qs_links *links = &world->blockers;
    if (!qs_check_memory(world, qs_links_restart(links, world->bodies.count)) ||
        !(world->any_flags & QS_IS_BLOCKER) ||
        !qs_check_memory(world, QS_RESERVE(&links->pool, 1 + 2 * world->stats.contacts)))
        return;
    for (int list = 0; list < QS_LIST_COUNT; list++)
        for (size_t word = 0; word < qs_words_for(world->cache.lists[list].count); word++)
            link_word(links, &world->cache.lists[list], word);
}

static qs_vec2 present_position(const qs_bodies *bodies, uint32_t blocker, uint32_t moved)
{
    return (blocker < moved ? bodies->next : bodies->position)[blocker];
}

qs_rect qs_blocker_limits(const qs_world *world, uint32_t body, qs_vec2 from, uint32_t moved)
{
    const qs_bodies *bodies = &world->bodies;
    qs_rect limits = QS_EVERYWHERE;
    const qs_link *link;
    QS_EACH_LINK (link, &world->blockers, body)
        if (bodies->flags[link->other] & QS_IS_ALIVE)
            limits = qs_clamp_limits(limits, from,
                                     qs_rect_shift(bodies->bounds[link->other],
                                                   present_position(bodies, link->other, moved)));
    return limits;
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
            qs_shape_at(bodies, link->other, present_position(bodies, link->other, moved));
        push_normals(world, &own, &blocker);
    }
    return (uint32_t)(world->normals.count - before);
}

qs_vec2 qs_respond(qs_world *world, uint32_t body, qs_vec2 from, qs_vec2 to, uint32_t moved)
{
    if (world->settings.response != QS_SLIDE) {
        qs_rect limits = qs_blocker_limits(world, body, from, moved);
        return qs_upper(qs_lower(to, limits.max), limits.min);
    }
    world->normals.count = 0;
    uint32_t count = qs_push_blocker_normals(world, body, from, moved);
    qs_vec2 move = qs_sub(to, from);
    qs_vec2 slide = qs_slide_along(move, world->normals.items, count);
    return qs_equal(slide, move) ? to : qs_add(from, slide);
}
