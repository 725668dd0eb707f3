/* Each body's candidates, for the bodies that must look around during their move. */
#include "world/world.h"

void qs_link_neighbours(qs_world *world, unsigned flag, bool any_kept)
{
    qs_links *links = &world->neighbours;
    const uint8_t *flags = world->bodies.flags;
    if (!qs_check_memory(world, qs_links_restart(links, world->bodies.count)))
        return;
    for (int list = any_kept ? QS_KEPT : QS_RECENT; list < QS_LIST_COUNT; list++) {
        const qs_pairs *pairs = &world->cache.lists[list];
        for (size_t i = 0; i < pairs->count; i++) {
            uint32_t a = qs_key_a(pairs->keys[i]);
            uint32_t b = qs_key_b(pairs->keys[i]);
            if (!((flags[a] | flags[b]) & flag))
                continue;
            if (!qs_check_memory(world, QS_RESERVE(&links->pool, links->pool.count + 2)))
                return;
            if (flags[a] & flag)
                qs_links_add(links, a, b, qs_pair_at(list, i));
            if (flags[b] & flag)
                qs_links_add(links, b, a, qs_pair_at(list, i));
        }
    }
}
