/* What blockers do to the move of a body that touches them. */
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

/* A position on or outside a side of the box may not cross that side. */
static qs_vec2 clamp_to_box(qs_vec2 from, qs_vec2 to, qs_rect box)
{
    qs_vec2 most = {from.x <= box.min.x ? box.min.x : INFINITY,
                    from.y <= box.min.y ? box.min.y : INFINITY};
    qs_vec2 least = {from.x >= box.max.x ? box.max.x : -INFINITY,
                     from.y >= box.max.y ? box.max.y : -INFINITY};
    return qs_upper(qs_lower(to, most), least);
}

qs_vec2 qs_respond(const qs_world *world, uint32_t body, qs_vec2 from, qs_vec2 to, uint32_t moved)
{
    const qs_bodies *bodies = &world->bodies;
    const qs_link *link;
    QS_EACH_LINK (link, &world->blockers, body) {
        uint32_t blocker = link->other;
        const qs_vec2 *positions = blocker < moved ? bodies->next : bodies->position;
        if (bodies->flags[blocker] & QS_IS_ALIVE)
            to = clamp_to_box(from, to, qs_rect_shift(bodies->bounds[blocker], positions[blocker]));
    }
    return to;
}
